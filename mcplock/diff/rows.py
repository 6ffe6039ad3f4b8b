"""Values and changes as rows of safe text, which every format for people is drawn from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.strictjson import Json
from mcplock.diff import words
from mcplock.diff.align import gaps
from mcplock.diff.outline import Line, outline, text_lines
from mcplock.diff.paths import ABSENT, PathChange
from mcplock.safe import marks, safe
from mcplock.safe.spans import Span, within

Sign: TypeAlias = Literal["-", "+", "|", "?"]  # old, new, in both, and a remark of ours

_FEW_LINES = 3  # in a longer stretch of wholly new or old lines, the signs say enough
_AROUND = 60  # characters on either side of an excerpt


class Row(NamedTuple):
    sign: Sign
    text: str  # safe
    spans: Sequence[Span] = ()  # of `text`, to highlight


def value_rows(sign: Sign, value: Json) -> list[Row]:
    """A whole definition. Instructions are a bare string, and need no quotes."""
    return _plain(sign, text_lines(value) if value and isinstance(value, str) else outline(value))


def change_rows(change: PathChange) -> list[Row]:
    """All of the old value and all of the new one. Lines that they share appear once."""
    old, new = change.old, change.new
    if old is ABSENT:
        return _plain("+", outline(new))
    if new is ABSENT:
        return _plain("-", outline(old))
    texts = isinstance(old, str) and isinstance(new, str) and old != "" and new != ""
    before, after = (text_lines(old), text_lines(new)) if texts else (outline(old), outline(new))
    rows, position = [], 0
    for a, b, c, d in gaps(before, after):
        rows += _plain("|", before[position:a])
        rows += _replaced(before[a:b], after[c:d], texts)
        position = b
    return rows + _plain("|", before[position:])


def excerpt(text: str, start: int, end: int) -> Row:
    """The span, highlighted, with some of the line around it."""
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    head, tail = before.rpartition("\n")[2], after.partition("\n")[0]
    lead = "…" if head == before and start > _AROUND else ""
    trail = "…" if tail == after and end + _AROUND < len(text) else ""
    head = head.partition(" ")[2] if lead and " " in head else head  # no half words
    tail = tail.rpartition(" ")[0] if trail and " " in tail else tail
    span = (len(head), len(head) + end - start)
    return _highlighted("|", (lead, head + text[start:end] + tail + trail), [span] if end > start else [])


def _plain(sign: Sign, lines: Iterable[Line]) -> list[Row]:
    return [Row(sign, indent + safe(text)) for indent, text in lines]


def _replaced(before: list[Line], after: list[Line], texts: bool) -> Iterator[Row]:
    old, new = ("\n".join(text for _, text in lines) for lines in (before, after))
    found = words.changed_words(old, new)
    merged = words.joined(found)
    yield from _side("-", before, [(a, b) for a, b, _, _ in merged], texts)
    yield from _side("+", after, [(c, d) for _, _, c, d in merged], texts)
    yield from (Row("?", remark) for remark in words.subtle_swaps(old, new, found))


def _side(sign: Sign, lines: list[Line], spans: list[Span], texts: bool) -> Iterator[Row]:
    """`spans` are offsets into the lines joined by line breaks."""
    offset = 0
    for line in lines:
        size = len(line[1])
        inside = [_trimmed(line[1], *span) for span in within(spans, offset, offset + size)]
        whole = inside == [(0, size)] and not (texts and len(lines) <= _FEW_LINES)
        yield _highlighted(sign, line, [] if whole else inside)
        offset += size + 1


def _trimmed(text: str, start: int, end: int) -> Span:
    """Without the single space that comes with a word."""
    if end - start > 1:
        start, end = start + _parts_words(text, start), end - _parts_words(text, end - 1)
    return start, end


def _parts_words(text: str, index: int) -> bool:
    return 0 < index < len(text) - 1 and text[index] == " " and " " not in (text[index - 1], text[index + 1])


def _highlighted(sign: Sign, line: Line, spans: list[Span]) -> Row:
    """Moves the spans to where `safe` puts their text. One that touches a marker takes all of it."""
    indent, text = line
    found = marks(text)
    if not found:
        return Row(sign, indent + text, [(start + len(indent), end + len(indent)) for start, end in spans])
    starts, ends = [start for start, _, _ in found], [end for _, end, _ in found]
    shifts = list(
        accumulate((len(shown) - (end - start) for start, end, shown in found), initial=len(indent))
    )
    moved: list[Span] = []
    for start, end in spans:
        first, last = bisect_right(ends, start), bisect_left(starts, end)
        if first < last:
            start, end = min(start, starts[first]), max(end, ends[last - 1])
        start, end = start + shifts[first], end + shifts[last]
        moved.append((moved.pop()[0] if moved and start <= moved[-1][1] else start, end))
    return Row(sign, indent + safe(text), moved)
