import copy
import functools
import tracemalloc

import pytest
from hypothesis import given, settings

from mcplock import limits
from mcplock.core import pointer
from mcplock.core.canonical import digest
from mcplock.diff import ABSENT, changes
from tests.reports.samples import lines, pairs, values


def found(old, new):
    return [change[:3] for change in changes(old, new)]


def patched(old, found_changes):
    """Removals go first and from the back, so that the indexes of an array hold."""
    holder = {"": copy.deepcopy(old)}
    removals = [change for change in reversed(found_changes) if change.new is ABSENT]
    for change in removals + [change for change in found_changes if change.new is not ABSENT]:
        above, _, last = f"/{change.pointer}".rpartition("/")
        parent = pointer.get(holder, above)
        key = int(last) if isinstance(parent, list) else last.replace("~1", "/").replace("~0", "~")
        if change.new is ABSENT:
            del parent[key]
        elif change.old is ABSENT and isinstance(parent, list):
            parent.insert(key, change.new)
        else:
            parent[key] = change.new
    return holder[""]


@settings(max_examples=600)
@given(pairs)
def test_the_changes_turn_the_old_value_into_the_new(pair):
    old, new = pair
    assert digest(patched(old, changes(old, new))) == digest(new)
    assert bool(changes(old, new)) == (digest(old) != digest(new))


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return list(map(reversed_keys, value)) if isinstance(value, list) else value


@given(values, values)
def test_key_order_changes_nothing(value, other):
    assert changes(value, reversed_keys(value)) == []
    assert lines(value, other) == lines(reversed_keys(value), reversed_keys(other))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"__a": 1, "b": {}}, {"__a": 2, "b": {"__c": 3}}, [("/__a", 1, 2), ("/b/__c", ABSENT, 3)]),
        ({"a": 1, "b": [0]}, {"a": 1.0, "b": [-0.0]}, []),
        ({"a": {"b": [1]}}, {"a": {"b": [True]}}, [("/a/b/0", 1, True)]),
        ({"a": 2**70}, {"a": 2**70 + 1}, [("/a", 2**70, 2**70 + 1)]),
        ({"a": None}, {}, [("/a", None, ABSENT)]),
        ({"a": []}, {"a": {}}, [("/a", [], {})]),
        ({"a": 1}, {"b": 1}, [("/a", 1, ABSENT), ("/b", ABSENT, 1)]),
        ({"a/~'\"]": {"": 1}}, {"a/~'\"]": {"": 2}}, [("/a~1~0'\"]/", 1, 2)]),
        (["a", "c"], ["a", "b", "c"], [("/1", ABSENT, "b")]),
        ([{"a": 1}, {"a": 2}], [{"a": 3}, {"a": 4}], [("/0/a", 1, 3), ("/1/a", 2, 4)]),
        (["a", "b"], ["x", "y"], [("", ["a", "b"], ["x", "y"])]),
    ],
)
def test_each_change_has_its_pointer(old, new, expected):
    assert found(old, new) == expected


def test_a_reordered_array_is_one_change():
    (change,) = changes({"enum": [1, 2, 3]}, {"enum": [3, 1, 2]})
    assert (change.pointer, change.verb) == ("/enum", "reordered")


def test_changes_come_in_reading_order():
    old = {"annotations": 0, "description": 0, "x": [{"a": index} for index in range(11)]}
    new = {"annotations": 1, "description": 1, "x": [{"a": "x"}] * 11}
    expected = ["/description", "/annotations", *(f"/x/{index}/a" for index in range(11))]
    assert [change.pointer for change in changes(old, new)] == expected


@pytest.mark.parametrize(
    ("wrap", "step"), [(lambda v: [v], "/0"), (lambda v: {"": v}, "/"), (lambda v: {"items": v}, "/items")]
)
def test_the_deepest_nesting_keeps_its_pointer(wrap, step):
    old, new = (functools.reduce(lambda v, _: wrap(v), range(limits.NESTING), leaf) for leaf in "ab")
    assert found(old, new) == [(step * limits.NESTING, "a", "b")]
    assert "b" in "".join(lines(0, new))


def test_a_huge_key_is_not_repeated_for_every_change_below_it():
    key = "k" * 100_000
    old, new = ({key: {f"p{index}": f"{word}{index}" for index in range(500)}} for word in ("old", "new"))
    text = "\n".join(lines(old, new))
    assert text.count(key) == 1
    assert all(f"+ p{index}: new{index}" in text for index in range(500))


def test_one_change_in_a_huge_array():
    old = list(range(50_000))
    assert found(old, [*old[:777], "x", *old[778:]]) == [("/777", 777, "x")]


def test_changes_in_a_wide_object():
    old = {f"p{index}": {"type": "string"} for index in range(100)}
    new = old | {"p7": {"type": "number"}, "__q": 1}
    expected = [("/properties/__q", ABSENT, 1), ("/properties/p7/type", "string", "number")]
    assert found({"properties": old}, {"properties": new}) == expected


def test_memory_stays_near_the_size_of_an_array():
    old = list(range(5000))
    changes(0, 1)  # the import is not to be counted
    tracemalloc.start()
    changes(old, old[::-1])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000 * len(old)
