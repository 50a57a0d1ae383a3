"""The HTML that explorers show. Every piece of text passes through `escape` here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

from teachsel.plots import style
from teachsel.right_to_left import isolated

_COLORS = {
    "ink": style.INK,
    "faint": style.FAINT,
    "model": style.MODEL,
    "held-out": style.HELD_OUT,
    "good": style.GOOD,
    "bad": style.BAD,
}
_LINE_HEIGHT = 1.35  # of the details, as in content.css


@dataclass(frozen=True)
class Tile:
    """One of the main numbers. `tone` is good, bad, model, held-out or nothing."""

    label: str
    value: str
    note: str = ""
    tone: str = ""


def text(words: str, classes: str = "", tag: str = "div") -> str:
    return f'<{tag} class="{classes}">{_shown(words)}</{tag}>'


def group(pieces: Iterable[str], classes: str = "", css: str = "") -> str:
    """Pieces of HTML from this module, in one box."""
    return f'<div class="{classes}" style="{css}">{"".join(pieces)}</div>'


def table(header: Sequence[str], rows: Iterable[Sequence[str]], classes: str = "") -> str:
    lines = [_table_row(header, "th"), *(_table_row(row, "td") for row in rows)]
    return f'<table class="{classes}">{"".join(lines)}</table>'


def image(png: str, width: int, alt: str) -> str:
    """`png` is in base64."""
    return f'<img src="data:image/png;base64,{png}" width="{width}" alt="{escape(alt)}">'


def headline(sentence: str, tiles: Sequence[Tile] = (), problem: bool = False) -> str:
    classes = "ts-sentence ts-problem" if problem else "ts-sentence"
    spoken = f'<div class="{classes}" role="status">{_shown(sentence)}</div>'
    board = [group(map(_tile, tiles), "ts-tiles")] if tiles else []
    return group([spoken, *board], "ts-headline")


def picture(svg: str, alt: str) -> str:
    return f'<div class="ts-picture" role="img" aria-label="{escape(alt)}">{svg}</div>'


def footer(details: str, lines: int, notes: Sequence[str], code: str) -> str:
    room = f"--room: calc({lines * _LINE_HEIGHT:.2f}em + 2px)"
    parts = [
        group([details], "ts-details", room) if details or lines else "",
        text(" ".join(dict.fromkeys(notes)), "ts-note"),
        text(code, "ts-code"),
    ]
    return group(parts, "ts-foot")


def step(steps: Sequence[str], shown: int) -> str:
    """One step. The others lie unseen beneath it, so that its box is as high as the longest."""
    lines = [text(words, "" if i == shown else "ts-unseen") for i, words in enumerate(steps)]
    return group(lines, "ts-step")


def all_steps(steps: Sequence[str]) -> str:
    if not steps:
        return ""
    items = "".join(text(words, tag="li") for words in steps)
    return group([text("Try this", tag="b"), f"<ol>{items}</ol>"], "ts-steps")


def stylesheet(more_rules: str) -> str:
    """For a live explorer."""
    return f"<style>{_rules('content.css')}{_rules('widgets.css')}{more_rules}</style>"


def still(parts: Sequence[str], name: str) -> str:
    """An explorer without its controls. The last two classes keep MathJax from users' names."""
    advice = text("This is a saved picture. To use the controls, run this cell.", "ts-advice")
    body = group([advice, *parts], f"ts-still {name} tex2jax_ignore mathjax_ignore")
    return f"<style>{_rules('content.css')}</style>{body}"


@cache
def _rules(file: str) -> str:
    palette = "".join(f"--{name}: {color};" for name, color in _COLORS.items())
    rules = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return rules.replace("/* palette */", palette)


def _shown(words: str) -> str:
    return isolated(escape(words))


def _tile(tile: Tile) -> str:
    lines = [text(tile.label, tag="span"), text(tile.value, tag="b"), text(tile.note, tag="small")]
    return group([" ".join(lines)], f"ts-tile ts-{tile.tone}")


def _table_row(cells: Sequence[str], tag: str) -> str:
    return f"<tr>{''.join(f'<{tag}>{_shown(cell)}</{tag}>' for cell in cells)}</tr>"
