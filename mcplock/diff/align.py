"""Where two sequences differ, in O(n log n): patience diff with a bound on its depth.

difflib finds a smaller diff now and then, but takes quadratic time on text that a server chooses.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeAlias

Gap: TypeAlias = tuple[int, int, int, int]  # start and end in the old sequence, then in the new

_DEPTH = 5


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Gap]:
    """In order. Everything outside them is the same in both."""
    return list(_gaps(old, new, 0, 0, _DEPTH))


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many elements the two have in common at the start, and of the rest at the end."""
    head, tail, shortest = 0, 0, min(len(old), len(new))
    while head < shortest and old[head] == new[head]:
        head += 1
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, tail


def _gaps(
    old: Sequence[Hashable], new: Sequence[Hashable], left: int, right: int, depth: int
) -> Iterator[Gap]:
    head, tail = shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    left, right = left + head, right + head
    anchors = _rising(_pairs(old, new)) if old and new and depth else []
    if not anchors:
        if old or new:
            yield left, left + len(old), right, right + len(new)
        return
    i = j = 0
    for next_i, next_j in [*anchors, (len(old), len(new))]:
        if old[i:next_i] != new[j:next_j]:
            yield from _gaps(old[i:next_i], new[j:next_j], left + i, right + j, depth - 1)
        i, j = next_i + 1, next_j + 1


def _pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Places of the elements that both have equally often or, failing that, of all that they share."""
    before, after = Counter(old), Counter(new)
    shared = before.keys() & after.keys() - {" ", ""}
    steady = {element for element in shared if before[element] == after[element]}
    chosen = {element for element in steady if before[element] == 1} or steady or shared
    places: dict[Hashable, list[int]] = defaultdict(list)
    for j in reversed(range(len(new))):
        if new[j] in chosen:
            places[new[j]].append(j)
    return [(i, places[element].pop()) for i, element in enumerate(old) if places.get(element)]


def _rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest run of the pairs that is in order on both sides."""
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(run):
            run.append(pair)
    return run[::-1]
