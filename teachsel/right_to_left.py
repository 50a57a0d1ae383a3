"""Keep Hebrew and Arabic names from turning round the sentence or equation that holds them."""

import re

# Hebrew, Arabic and the other scripts that run from right to left, and their presentation forms.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_JOINERS = "\u200c\u200d"  # invisible, and inside many Persian words
_WORD = rf"{_LETTER}(?:{_LETTER}|[0-9_{_JOINERS}])*"
_GAP = "(?: +|[-./]|&#x27;|&quot;)"  # inside one name; Hebrew spells with both quotation marks
_WORDS = re.compile(f"{_WORD}(?:{_GAP}{_WORD})*")


def isolated(html: str, tag: str = "span") -> str:
    """Each run of such words in an element of its own. `html` has none inside its tags.

    A browser would otherwise show all that lies between two names from right to left.

    >>> isolated("2 גיל + 3").count("<span")
    1
    """
    return _WORDS.sub(rf'<{tag} style="unicode-bidi: isolate">\g<0></{tag}>', html)
