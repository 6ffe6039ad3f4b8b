"""Stretches of a line. A list of them is in order and has no overlaps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]


def within(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    """What of the spans lies between `start` and `end`, counted from `start`."""
    near = spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]
    clipped = ((max(first, start) - start, min(last, end) - start) for first, last in near)
    return [(first, last) for first, last in clipped if first < last]


def marker_spans(shown: str) -> list[Span]:
    """The bracketed markers in safe text. One that spells out hidden text can hold others."""
    spans, depth, start = [], 0, 0
    for bracket in re.finditer("[⟨⟩]", shown):
        if depth == 0:
            start = bracket.start()
        depth += 1 if bracket[0] == "⟨" else -1
        if depth == 0:
            spans.append((start, bracket.end()))
    return spans


def runs(text: str, highlights: Sequence[Span], markers: Sequence[Span]) -> Iterator[tuple[str, bool, bool]]:
    """The text in pieces, each with whether it is highlighted and whether it is part of a marker."""
    lit, marked = ([edge for span in spans for edge in span] for spans in (highlights, markers))
    for start, end in pairwise(sorted({0, len(text), *lit, *marked})):
        yield text[start:end], bisect_right(lit, start) % 2 == 1, bisect_right(marked, start) % 2 == 1
