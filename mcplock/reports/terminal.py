"""Safe text on a terminal: colour, wrapping, and the line of carets where there is no colour.

A line that we wrap goes on behind `↪`, so no foreign text ever starts a line, as a line of ours does.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mcplock.safe.spans import Span, marker_spans, runs, within

_STYLES = {"good": "32", "bad": "31", "warn": "33", "quiet": "2", "bold": "1", "place": "36", "": ""}
_MARKER, _HIGHLIGHT = "1;35", ";7"
_NARROWEST = 8  # columns for text, however small the window


class Terminal(NamedTuple):
    color: bool = False
    width: int | None = None  # None: never wrap

    def paint(self, text: str, style: str) -> str:
        return _painted(text, _STYLES[style]) if self.color else text

    def lines(
        self,
        lead: str,
        text: str,
        style: str = "",
        *,
        lead_style: str = "",
        spans: Sequence[Span] = (),
    ) -> Iterator[str]:
        """`lead` is ours, at least two columns wide, and ends in a space."""
        if not (self.color or self.width or spans):
            yield (lead + text).rstrip(" ")
            return
        margin = min(len(lead), max((self.width or 0) // 4, 4))
        markers = marker_spans(text) if self.color else []
        for start, end, indent in self._pieces(text, len(lead), margin):
            gutter = "↪ ".rjust(margin) + " " * indent if start else lead
            piece, inside = text[start:end], within(spans, start, end)
            if self.color:
                colored = _colored(runs(piece, inside, within(markers, start, end)), _STYLES[style])
                yield self.paint(gutter, lead_style or style) + colored
            else:
                yield (gutter + piece).rstrip(" ")
                if inside:
                    yield " " * len(gutter) + _carets(piece, inside)

    def _pieces(self, text: str, first: int, margin: int) -> Iterator[tuple[int, int, int]]:
        """Start, end and indentation of each line that the text takes."""
        if self.width is None:
            yield 0, len(text), 0
            return
        hanging = min(len(text) - len(text.lstrip(" ")), self.width // 3)
        start, indent, room = 0, 0, self.width - first
        while True:
            end = _fitting(text, start, max(room, _NARROWEST))
            if end < len(text) and (space := text.rfind(" ", start + (end - start) // 2, end)) > 0:
                end = space + 1
            yield start, end, indent
            if end == len(text):
                return
            start, indent, room = end, hanging, self.width - margin - hanging


def columns(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


@lru_cache(maxsize=8192)
def _columns(character: str) -> int:
    if character == "\ufe0f":  # makes a narrow symbol a wide emoji
        return 1
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _fitting(text: str, start: int, room: int) -> int:
    if text[start : start + room + 1].isascii():
        return min(start + room, len(text))
    for index in range(start, len(text)):
        room -= _columns(text[index])
        if room < 0:
            return index
    return len(text)


def _carets(text: str, spans: list[Span]) -> str:
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += " " * columns(text[position:start]), "^" * max(columns(text[start:end]), 1)
        position = end
    return "".join(parts)


def _colored(pieces: Iterator[tuple[str, bool, bool]], code: str) -> str:
    return "".join(
        _painted(piece, ((_MARKER if marker else code) + (_HIGHLIGHT if highlighted else "")).lstrip(";"))
        for piece, highlighted, marker in pieces
    )


def _painted(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if code and text else text
