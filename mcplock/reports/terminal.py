"""Safe text on a terminal: colour, wrapping, and the line of carets where there is no colour.

A line that we wrap goes on behind `↪`, so no foreign text ever starts a line, as a line of ours does.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_STYLES = {"good": "32", "bad": "31", "warn": "33", "quiet": "2", "bold": "1", "place": "36", "": ""}
_MARKER = r"⟨[^⟨⟩]*⟩?|⟩"
_MARKER_STYLE, _HIGHLIGHT = "1;35", "7"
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
        spans: Sequence[tuple[int, int]] = (),
    ) -> Iterator[str]:
        """`lead` is ours, at least two columns wide, and ends in a space."""
        if not (self.color or self.width or spans):
            yield (lead + text).rstrip(" ")
            return
        margin = min(len(lead), max((self.width or 0) // 4, 4))
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        markers = [found.span() for found in re.finditer(_MARKER, text)] if self.color else []
        marker_starts, marker_ends = [start for start, _ in markers], [end for _, end in markers]
        for start, end, indent in self._pieces(text, len(lead), margin):
            gutter = "↪ ".rjust(margin) + " " * indent if start else lead
            shown = self.paint(gutter, lead_style or style)
            inside = _within(spans, starts, ends, start, end)
            if self.color:
                marked = _within(markers, marker_starts, marker_ends, start, end)
                yield shown + _colored(text[start:end], _STYLES[style], inside, marked)
            else:
                yield (shown + text[start:end]).rstrip(" ")
                if inside:
                    yield " " * len(gutter) + _carets(text[start:end], inside)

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


def _within(
    spans: Sequence[tuple[int, int]], starts: list[int], ends: list[int], start: int, end: int
) -> list[tuple[int, int]]:
    near = spans[bisect_right(ends, start) : bisect_left(starts, end)]
    return [(max(a, start) - start, min(b, end) - start) for a, b in near]


def _carets(text: str, spans: list[tuple[int, int]]) -> str:
    parts, position = [], 0
    for start, end in spans:
        parts += " " * columns(text[position:start]), "^" * max(columns(text[start:end]), 1)
        position = end
    return "".join(parts)


def _colored(text: str, code: str, spans: list[tuple[int, int]], markers: list[tuple[int, int]]) -> str:
    lit, marked = ([edge for span in some for edge in span] for some in (spans, markers))
    parts = []
    for start, end in pairwise(sorted({0, len(text), *lit, *marked})):
        codes = [_MARKER_STYLE if bisect_right(marked, start) % 2 else code]
        codes += [_HIGHLIGHT] * (bisect_right(lit, start) % 2)
        parts.append(_painted(text[start:end], ";".join(filter(None, codes))))
    return "".join(parts)


def _painted(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if code and text else text
