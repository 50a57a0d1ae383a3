"""The HTML that explorers show. Every piece of text passes through `escape` here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from teachsel.plots import style


@dataclass(frozen=True)
class Tile:
    """One number on the scoreboard. `tone` is good, bad, model, held-out or nothing."""

    label: str
    value: str
    note: str = ""
    tone: str = ""


def stylesheet() -> str:
    names = ("INK", "FAINT", "MODEL", "HELD_OUT", "GOOD", "BAD")
    palette = "".join(f"--{n.lower().replace('_', '-')}: {getattr(style, n)};" for n in names)
    rules = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    return f"<style>.ts-explorer {{{palette}}} {rules}</style>"


def text(words: str, classes: str = "", tag: str = "div") -> str:
    return f'<{tag} class="{classes}">{escape(words)}</{tag}>'


def group(pieces: Iterable[str], classes: str = "", css: str = "") -> str:
    """Pieces of HTML from this module, in one box."""
    return f'<div class="{classes}" style="{css}">{"".join(pieces)}</div>'


def headline(sentence: str, tiles: Sequence[Tile] = (), problem: bool = False) -> str:
    classes = "ts-sentence ts-problem" if problem else "ts-sentence"
    spoken = f'<div class="{classes}" role="status">{escape(sentence)}</div>'
    board = [group(map(_tile, tiles), "ts-tiles")] if tiles else []
    return group([spoken, *board], "ts-headline")


def _tile(tile: Tile) -> str:
    lines = [text(tile.label, tag="span"), text(tile.value, tag="b"), text(tile.note, tag="small")]
    title = escape(f"{tile.label}: {tile.value} {tile.note}")
    return f'<div class="ts-tile ts-{tile.tone}" title="{title}">{"".join(lines)}</div>'


def table(header: Sequence[str], rows: Iterable[Sequence[str]], classes: str = "") -> str:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(c)}</td>' for c in row)}</tr>" for row in rows)
    return f'<table class="{classes}"><tr>{head}</tr>{body}</table>'


def footer(details: str, height: int, notes: Sequence[str], code: str, alt: str) -> str:
    return "".join(
        [
            f'<div class="ts-spoken" role="img" aria-label="{escape(alt)}"></div>',
            group([details], "ts-details", f"height: {height}px") if height else "",
            text(" ".join(dict.fromkeys(notes)), "ts-note"),
            text(code, "ts-code"),
        ]
    )
