"""The places where two JSON values differ."""

import enum
import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import orjson

from mcplock.core import pointer
from mcplock.core.canonical import canonical
from mcplock.core.strictjson import Json
from mcplock.diff.align import shared_ends
from mcplock.diff.outline import reading_order


class _Missing(enum.Enum):
    ABSENT = enum.auto()


ABSENT = _Missing.ABSENT  # no value at all, which is not the same as null


class PathChange(NamedTuple):
    pointer: str
    old: Json  # ABSENT where something was added
    new: Json  # ABSENT where something was removed
    key: tuple[str, bytes, bytes]  # equal for the identical change in another item

    @property
    def verb(self) -> str:
        if self.old is ABSENT or self.new is ABSENT:
            return "added" if self.old is ABSENT else "removed"
        lists = isinstance(self.old, list) and isinstance(self.new, list)
        same = lists and sorted(map(canonical, self.old)) == sorted(map(canonical, self.new))
        return "reordered" if same else "changed"


def changes(old: Json, new: Json) -> list[PathChange]:
    """In reading order. Empty only if the two have the same digest."""
    suspects = [
        PathChange(at, before, after, (at, _form(before), _form(after)))
        for at, before, after in _branches("", old, new)
    ]
    changed = _changed_pointers(suspects) if suspects else set()
    return [suspect for suspect in suspects if suspect.pointer in changed]


def _changed_pointers(suspects: list[PathChange]) -> set[str]:
    """deepdiff gets flat maps from pointers to numbers that stand for canonical forms.

    Given the values themselves it would tell 1 from 1.0, run difflib over long strings in quadratic time,
    and overflow the stack within our nesting limit.
    """
    from deepdiff import DeepDiff

    numbers: dict[bytes, int] = {}
    keys = [suspect.key for suspect in suspects]
    old = {at: numbers.setdefault(form, len(numbers)) for at, form, _ in keys if form}
    new = {at: numbers.setdefault(form, len(numbers)) for at, _, form in keys if form}
    found = DeepDiff(old, new, view="tree", ignore_private_variables=False, threshold_to_diff_deeper=0)
    return {level.path(output_format="list")[0] for levels in found.values() for level in levels}


def _branches(at: str, old: Json, new: Json) -> Iterator[tuple[str, Json, Json]]:
    """The smallest pairs of subtrees that are not plainly the same."""
    if old == new and _spelling(old) == _spelling(new):  # to Python, 1 equals true
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in reading_order(old.keys() | new.keys()):
            yield from _branches(at + pointer.join([key]), old.get(key, ABSENT), new.get(key, ABSENT))
    elif isinstance(old, list) and isinstance(new, list):
        yield from _elements(at, old, new)
    else:
        yield at, old, new


def _elements(at: str, old: list[Json], new: list[Json]) -> Iterator[tuple[str, Json, Json]]:
    before, after = list(map(_spelling, old)), list(map(_spelling, new))
    head, tail = shared_ends(before, after)
    was, now = slice(head, len(old) - tail), slice(head, len(new) - tail)
    moved = {one for one, other in zip_longest(before[was], after[now]) if one != other}
    moved &= {other for one, other in zip_longest(before[was], after[now]) if one != other}
    # Element by element, a shift would look like a change to each.
    if moved:
        yield at, old, new
        return
    for index, pair in enumerate(zip_longest(old[was], new[now], fillvalue=ABSENT), head):
        yield from _branches(f"{at}/{index}", *pair)


def _spelling(value: Json) -> bytes:
    """Equal only for values with the same canonical form, and never as slow as that can be."""
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:  # an integer past 64 bits, or a lone surrogate
        return json.dumps(value, sort_keys=True).encode()


def _form(value: Json) -> bytes:
    return b"" if value is ABSENT else canonical(value)
