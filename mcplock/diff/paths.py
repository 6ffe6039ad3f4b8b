"""The places where two JSON values differ."""

import enum
import json
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

import orjson

from mcplock.core import pointer
from mcplock.core.canonical import canonical
from mcplock.core.strictjson import Json
from mcplock.diff.align import shared_ends
from mcplock.diff.outline import reading_rank

if TYPE_CHECKING:
    from deepdiff.model import DiffLevel

# Both in characters of a pointer.
_STRIDE = 100  # deepdiff recurses, and copies its path at every step, so it starts afresh this far down
_LONGEST = 4096  # every change repeats its pointer, so what lies below a longer one is one change
_WIDE = 20  # members of an object, from which on it pays to start afresh with the unequal ones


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
        lists = isinstance(self.old, list) and isinstance(self.new, list) and len(self.old) == len(self.new)
        same = lists and sorted(map(_form, self.old)) == sorted(map(_form, self.new))
        return "reordered" if same else "changed"


def changes(old: Json, new: Json) -> list[PathChange]:
    """In reading order. Empty only if the two have the same digest."""
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    judge = _Judge()
    judge.waiting.append(("", old, new))
    while judge.waiting:
        judge.root, before, after = judge.waiting.pop()
        tree = DeepDiff(
            *_unequal_members(before, after),
            view="tree",
            custom_operators=[judge],
            ignore_private_variables=False,  # or it skips keys that start with __
            threshold_to_diff_deeper=0,  # or it gives up on objects that share few keys
        )
        for level in (level for levels in tree.values() for level in levels):
            sides = (ABSENT if side is notpresent else side for side in (level.t1, level.t2))
            judge.record(judge.root + _pointer(level), *sides)
    return sorted(judge.found, key=lambda change: list(map(reading_rank, change.pointer.split("/"))))


class _Judge:
    """A deepdiff operator. deepdiff walks the objects; this says what counts as a change, as the digest does.

    Left alone, deepdiff tells 1 from 1.0, and runs difflib in quadratic time over strings and arrays.
    """

    def __init__(self) -> None:
        self.root = ""
        self.waiting: list[tuple[str, Json, Json]] = []
        self.found: list[PathChange] = []

    def match(self, level: "DiffLevel") -> bool:
        return True

    def give_up_diffing(self, level: "DiffLevel", diff_instance: object) -> bool:
        old, new = level.t1, level.t2
        if _same(old, new):
            return True
        below = _pointer(level)
        at = self.root + below
        if type(old) is not type(new) or not isinstance(old, dict | list) or len(at) > _LONGEST:
            self.record(at, old, new)
        elif isinstance(old, list):
            self._arrays(at, old, new)
        elif len(below) > _STRIDE or (level.up and len(old) > _WIDE):
            self.waiting.append((at, old, new))
        else:
            return False
        return True

    def record(self, at: str, old: Json, new: Json) -> None:
        before, after = (b"" if side is ABSENT else _form(side) for side in (old, new))
        if before != after:
            self.found.append(PathChange(at, old, new, (at, before, after)))

    def _arrays(self, at: str, old: list[Json], new: list[Json]) -> None:
        """deepdiff gets the elements that differ, by index, unless the array reads better as a whole."""
        before, after = list(map(_spelling, old)), list(map(_spelling, new))
        head, tail = shared_ends(before, after)
        pairs = zip_longest(before[head : len(old) - tail], after[head : len(new) - tail])
        unequal = {index: pair for index, pair in enumerate(pairs, head) if pair[0] != pair[1]}
        was, now = ({str(i): side[i] for i in unequal if i < len(side) - tail} for side in (old, new))
        shifted = {one for one, _ in unequal.values()} & {other for _, other in unequal.values()}
        plain = not any(isinstance(element, dict | list) for element in (*was.values(), *now.values()))
        if shifted or (plain and len(unequal) > 1):
            self.record(at, old, new)
        else:
            self.waiting.append((at, was, now))


def _unequal_members(old: Json, new: Json) -> tuple[Json, Json]:
    """deepdiff takes ten times as long to pass over an equal member."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old, new
    equal = {key for key, member in old.items() if key in new and _same(member, new[key])}
    before, after = ({key: side[key] for key in side.keys() - equal} for side in (old, new))
    return before, after


def _pointer(level: "DiffLevel") -> str:
    return pointer.join(level.path(output_format="list")) if level.up else ""


def _same(old: Json, new: Json) -> bool:
    """Plainly so. To Python, 1 equals true."""
    return bool(old == new) and _spelling(old) == _spelling(new)


def _spelling(value: Json) -> bytes:
    """Equal only for values with the same canonical form, and never as slow as that can be."""
    try:
        return _compact(orjson.dumps(value, option=orjson.OPT_SORT_KEYS))
    except orjson.JSONEncodeError:  # an integer past 64 bits, or a lone surrogate
        return json.dumps(value, sort_keys=True).encode()


def _form(value: Json) -> bytes:
    return _compact(canonical(value))


def _compact(data: bytes) -> bytes:
    """A copy. What orjson returns holds on to a buffer of 4 KB, however short it is."""
    return memoryview(data).tobytes()
