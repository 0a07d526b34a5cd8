"""Breaks code into lines of at most 100 columns, as the usual formatters do."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH = 100
INDENT = "    "


@dataclass(frozen=True)
class Listing:
    """Comma-separated items in brackets. If too long, the items move to their own lines."""

    opening: str
    items: Sequence["Text"]
    closing: str


@dataclass(frozen=True)
class Chain:
    """Operands, each after its operator. If it is too long, lines break before operators."""

    links: Sequence[tuple[str, "Text"]]
    needs_brackets: bool = False
    """Whether it needs brackets of its own to continue over several lines."""


Text = str | Listing | Chain | tuple["Text", ...]


def flat(text: Text) -> str:
    if isinstance(text, str):
        return text
    if isinstance(text, Listing):
        return text.opening + ", ".join(map(flat, text.items)) + text.closing
    if isinstance(text, Chain):
        return " ".join(op + flat(operand) for op, operand in text.links)
    return "".join(map(flat, text))


def lines_of(text: Text, depth: int) -> list[str]:
    return _extended(INDENT * depth, text, depth, 0, False).split("\n")


def comment_lines(text: str, marker: str, depth: int) -> list[str]:
    """Wraps prose again. Equations and lists keep their line breaks."""
    lead, lines = f"{INDENT * depth}{marker} ", []
    for paragraph in text.split("\n\n"):
        rows = paragraph.splitlines()
        is_prose = not any(row[:1] in " -" or row[1:2] == "." or " = " in row for row in rows[1:])
        for row in [" ".join(rows)] if is_prose else rows:
            lines += textwrap.wrap(row, WIDTH - len(lead), break_on_hyphens=False)
        lines.append("")
    return [(lead + line).rstrip() for line in lines[:-1]]


def _extended(done: str, text: Text, depth: int, tail: int, is_enclosed: bool) -> str:
    """Appends `text` to `done`, leaving `tail` columns free at the end of the line."""
    if isinstance(text, str) or _fits(done, text, tail):
        return done + flat(text)
    outer, inner = "\n" + INDENT * depth, "\n" + INDENT * (depth + 1)
    if isinstance(text, Listing):
        done += text.opening
        if _fits(inner, Listing("", text.items, ""), 0):
            return done + inner + ", ".join(map(flat, text.items)) + outer + text.closing
        for number, item in enumerate(text.items, 1):
            done = _extended(done + inner, item, depth + 1, 1, True)
            done += "," * (number < len(text.items))
        return done + outer + text.closing
    if isinstance(text, Chain):
        if text.needs_brackets and not is_enclosed:
            return _extended(done, Listing("(", [text], ")"), depth, tail, True)
        done = _extended(done, text.links[0][1], depth, 0, is_enclosed)
        is_aligned = is_enclosed and text.needs_brackets
        for op, operand in text.links[1:]:
            start = (outer if is_aligned else inner) + op
            done = _extended(done + start, operand, depth + (not is_aligned), tail, is_enclosed)
        return done
    for index, part in enumerate(text):
        rest = len(flat(text[index + 1 :])) + tail
        done = _extended(done, part, depth, rest if rest < 20 else 0, is_enclosed)
    return done


def _fits(done: str, text: Text, tail: int) -> bool:
    return len(done.rpartition("\n")[2]) + len(flat(text)) + tail <= WIDTH
