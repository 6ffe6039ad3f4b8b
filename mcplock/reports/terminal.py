"""Safe text on a terminal: colour, wrapping, and the line of carets where there is no colour.

A line that we wrap goes on behind `↪`, so no foreign text ever starts a line, as a line of ours does.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from mcplock.safe.spans import Span, marker_spans, runs, within

_STYLES = {"good": "32", "bad": "31", "warn": "33", "quiet": "2", "bold": "1", "place": "36", "": ""}
_MARKER, _HIGHLIGHT = "1;35", ";7"
_NARROWEST = 8  # columns for text, however small the window
_BRACKETS = {"⟨": "\\<", "⟩": "\\>", "\\": "\\x5c"}
_NOT_ASCII = r"[^\0-~]|\\(?=[<>]|[xuU][0-9a-f]{2})"  # and a backslash that would read as one of our escapes


class Terminal(NamedTuple):
    color: bool = False
    width: int | None = None  # None: never wrap
    encoding: str = ""  # of a console that cannot show all of Unicode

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
        """`lead` is ours, and ends in a space."""
        markers = marker_spans(text) if self.color else []
        if self.encoding:
            text, spans, markers = _encodable(text, self.encoding, spans, markers)
        if not (self.color or self.width or spans):
            yield (lead + text).rstrip(" ")
            return
        margin = min(max(len(lead), 2), max((self.width or 0) // 3, 4))
        for start, end, indent in self._pieces(text, len(lead), margin):
            gutter = ("> " if self.encoding else "↪ ").rjust(margin) + " " * indent if start else lead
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
            if end < len(text):
                end = _break(text, start + (end - start) // 2, end)
            yield start, end, indent
            if end == len(text):
                return
            start, indent, room = end, hanging, self.width - margin - hanging


def _encodable(
    text: str, encoding: str, spans: Sequence[Span], markers: Sequence[Span]
) -> tuple[str, list[Span], list[Span]]:
    """The text with escapes for what the console lacks, and where that puts the spans."""
    characters = list(text)
    for found in re.finditer(_NOT_ASCII, text):
        escaped = found[0].encode(encoding, "backslashreplace").decode(encoding)
        characters[found.start()] = _BRACKETS.get(found[0], escaped)
    offsets = list(accumulate(map(len, characters), initial=0))
    spans, markers = ([(offsets[start], offsets[end]) for start, end in some] for some in (spans, markers))
    return "".join(characters), spans, markers


def columns(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


@lru_cache(maxsize=8192)
def _columns(character: str) -> int:
    import unicodedata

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


def _break(text: str, earliest: int, end: int) -> int:
    """Before a marker that would be cut in two, or else after a space."""
    opening = text.rfind("⟨", earliest, end)
    if opening > text.rfind("⟩", earliest, end):
        return opening
    return text.rfind(" ", earliest, end) + 1 or end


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
