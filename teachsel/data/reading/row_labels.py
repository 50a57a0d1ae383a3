"""R's write.table gives its row labels no place in the header, not even an empty one."""

from itertools import pairwise

from teachsel.data.left_out import is_label_name
from teachsel.data.numerals import is_number
from teachsel.data.reading.separators import SPACES


def has_bare_row_labels(top: list[list[str]], separator: str, is_quoted: bool) -> bool:
    """Whether the first row of a file names every column but the first."""
    rows = [row for row in top[1:] if row]
    if not rows or not top[0]:
        return False
    names = top[0]
    if not all(len(row) == len(names) + 1 and row[-1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    if len(set(labels)) < len(labels):
        return False
    if is_quoted:
        return True
    if not any(is_number(cell) for row in rows for cell in row[1:]):
        return False

    # Without R's quotes, the extra cell could come from a decimal comma or a name of two words.
    are_words = not any(map(is_number, labels))
    has_points = any("." in cell and is_number(cell) for row in rows for cell in row)
    if separator == "," and not has_points:
        are_counted = labels == [str(i + 1) for i in range(len(labels))]
        return (are_counted or are_words) and not is_label_name(names[0])
    if separator == SPACES and is_label_name(names[0]):
        is_word = [not is_number(cell) for cell in rows[0]]
        if any(map(all, pairwise(is_word))):
            return False
    return are_words or all(map(str.isdigit, labels))
