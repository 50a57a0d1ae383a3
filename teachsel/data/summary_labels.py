"""The words that label a row of totals, means and the like."""

import re
from typing import NamedTuple

_WORDS = {
    "sum": "totals?|subtotals?|sum|all|overall|totale|totaal|summe|gesamt|insgesamt|celkem|razem",
    "mean": "means?|averages?|avg|lgavg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde",
    "median": "median",
    "sd": "sd|s d|std|stdev|stddev|st dev|std dev|std deviation|standard deviation",
    "variance": "var|variance",
    "se": "se|sem|std err|std error|standard error",
    "min": "min|minimum",
    "max": "max|maximum",
    "count": "n|count",
}
_STATISTICS = {name: re.compile(rf"\b({words})\b") for name, words in _WORDS.items()}
_ANY_STATISTIC = re.compile(rf"\b({'|'.join(_WORDS.values())})\b")
_QUALIFIER = "(grand|sub|overall|league|lg|class|team|column|national|sample|weighted)"
# Labels that are nothing but a total or a mean. "Mean Girls" and "All" could be names.
_CLEAR = re.compile(rf"(?!all$)({_QUALIFIER} )?({_WORDS['sum']}|{_WORDS['mean']})( n \d+)?")


class Label(NamedTuple):
    statistic: str
    is_clear: bool


def summary_label(text: str) -> Label | None:
    """What a cell says that its row is, if it mentions a statistic.

    >>> summary_label("Grand Total:"), summary_label("Mean Girls"), summary_label("Boston")
    (Label(statistic='sum', is_clear=True), Label(statistic='mean', is_clear=False), None)
    """
    words = " ".join(re.findall(r"[^\W_]+", text.lower()))
    if not _ANY_STATISTIC.search(words):
        return None
    # The last in the list wins, so "overall mean" is a mean.
    named = [name for name, pattern in _STATISTICS.items() if pattern.search(words)]
    if named[-1] == "count":  # "Total (n = 30)"
        named = named[:1]
    return Label(named[-1], bool(_CLEAR.fullmatch(words)))
