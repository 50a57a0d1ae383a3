"""Find the cells that may label a row of totals, means and the like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from teachsel.data.reading.file_column import FileColumn

_SUM = "totals?|subtotals?|sum|overall|totale|totaal|summe|gesamt|insgesamt|celkem|razem"
_MEAN = "means?|averages?|avg|lgavg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
_WHOSE = "((grand|sub|overall|league|lg|class|team|column|national|sample|weighted) )?"
# Matched with a whole label, in lower case and without punctuation. The first match wins.
_PATTERNS = {
    "mean": rf"(.* )?({_MEAN})( .*)?",
    "sum": rf"(.* )?({_SUM})( .*)?|all( \w+)?",
    "median": f"{_WHOSE}median",
    "sd": f"{_WHOSE}(s ?d|std|(st|std|standard) ?dev(iation)?)",
    "variance": f"{_WHOSE}var(iance)?",
    "se": "s ?e|sem|(std|standard) ?err(or)?",
    "min": "min(imum)?",
    "max": "max(imum)?",
    "count": "n|count",
}
_STATISTIC = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _PATTERNS.items()))
# Labels that are nothing but a total or a mean, unlike "Mean Girls".
_PLAIN = re.compile(rf"{_WHOSE}({_SUM}|{_MEAN})( n \d+)?")
_RATINGS = ("average", "overall")
_LONGEST_LABEL = 60
_FEWEST_NAMES = 10
# In a column with more distinct texts than this, only the first and last rows are examined.
_MOST_TEXTS = 20_000
EDGE_ROWS = 10


@dataclass
class Label:
    """A text that names a statistic, and the rows that have it."""

    rows: np.ndarray
    statistic: str
    is_certain: bool  # These rows are summaries, whatever their numbers are.
    is_certain_at_edge: bool  # The same, if they are at the top or bottom of the table.


def summary_labels(column: FileColumn) -> Iterator[Label]:
    cells = column.words
    if cells is None:
        return
    among_numbers = column.numbers is not None
    among_names = len(cells.texts) >= _FEWEST_NAMES and cells.are_labels()
    codes = np.arange(len(cells.texts))
    if len(codes) > _MOST_TEXTS:
        codes = np.unique([cells.codes[:EDGE_ROWS], cells.codes[-EDGE_ROWS:]])

    for code in codes[codes >= 0].tolist():
        text = cells.texts[code]
        if len(text) > _LONGEST_LABEL:
            continue
        words = " ".join(re.findall(r"[^\W_]+", text.lower()))
        match = _STATISTIC.fullmatch(words)
        if not match:
            continue
        statistic = str(match.lastgroup)
        rows = np.flatnonzero(cells.codes == code)
        is_plain = bool(_PLAIN.fullmatch(words))
        stands_out = is_plain and len(rows) == 1
        # Among names, a company can be called Total, but nothing is called Mean.
        is_odd_name = stands_out and among_names and statistic == "mean"
        yield Label(
            rows,
            statistic,
            is_certain=(is_plain and among_numbers) or is_odd_name,
            is_certain_at_edge=stands_out and words not in _RATINGS,
        )
