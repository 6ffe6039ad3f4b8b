import hashlib
import json
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given, settings

from mcplock import limits
from mcplock.core import canonical, strictjson
from tests.support import catalogs as real
from tests.support.values import any_json, floats, plain_json

VECTORS = json.loads((Path(__file__).parents[2] / "fixtures/format-1/digests.json").read_bytes())


def digest(text):
    return canonical.digest(strictjson.loads(text.encode()))


@settings(max_examples=600)
@given(plain_json)
def test_agrees_with_an_independent_library(value):
    assert canonical.canonical(value) == canonical.exact(value) == rfc8785.dumps(value)


@settings(max_examples=1000)
@given(floats)
def test_numbers_agree_with_an_independent_library(number):
    for value in (number, [number], {"a": number, "b": 0}):
        assert canonical.canonical(value) == rfc8785.dumps(value)


@settings(max_examples=400)
@given(any_json)
def test_the_fast_path_agrees_with_the_exact_one(value):
    assert canonical.canonical(value) == canonical.exact(value)


@given(any_json)
def test_a_digest_survives_being_written_and_read(value):
    for pretty in (False, True):
        again = strictjson.loads(strictjson.dumps(value, pretty=pretty))
        assert canonical.digest(again) == canonical.digest(value)


def test_real_definitions_agree_with_an_independent_library(catalogs):
    tools = [tool for catalog in real.everything(catalogs) for tool in catalog["tools"]]
    assert len(tools) > 2000
    assert [canonical.canonical(tool) for tool in tools] == [rfc8785.dumps(tool) for tool in tools]


@pytest.mark.parametrize("astral", ["😀", '😀"x', "😀\\", "😀😀 and more"])
def test_keys_sort_by_utf16_code_units(astral):
    value = {"\uffff": 1, astral: 2}
    assert list(json.loads(canonical.canonical(value))) == [astral, "\uffff"]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["about"])
def test_published_vectors(vector):
    if "sha256" not in vector:
        with pytest.raises(strictjson.BadJson):
            digest(vector["json"])
        return
    assert hashlib.sha256(vector["canonical"].encode()).hexdigest() == vector["sha256"]
    assert digest(vector["json"]) == vector["sha256"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("9007199254740992", "9007199254740993"),
        ("18446744073709551616", "18446744073709551617"),
        ('"\\ud800"', '"\\ud801"'),
        ('"\\ud800"', '"\\\\ud800"'),
        ('"\\ud800"', '"\\ufffd"'),
        ('"\\u00e9"', '"e\\u0301"'),
        ('"a"', '"a "'),
        ('"a\\n"', '"a\\r\\n"'),
        ('{"a":null}', "{}"),
        ("1", "true"),
        ("1", '"1"'),
        ("[1,2]", "[2,1]"),
    ],
)
def test_nothing_is_rounded_trimmed_or_normalised(one, other):
    assert digest(one) != digest(other)


@pytest.mark.parametrize("surrogate", ["", '"s":"\\ud800",'])  # which takes the other parser
@pytest.mark.parametrize(
    "member",
    ['"a":1,"a":1', '"a":1,"\\u0061":2', '"a":{"b":1,"b":2}', '"a":NaN', '"a":-Infinity', '"a":1e999'],
)
def test_ambiguous_json_is_refused(surrogate, member):
    with pytest.raises(strictjson.BadJson):
        digest(f"{{{surrogate}{member}}}")


@pytest.mark.parametrize("leaf", ["1.5", '"\\ud800"'])
def test_nesting_up_to_the_limit_and_no_further(leaf):
    def nested(depth):
        return "[" * depth + leaf + "]" * depth

    assert digest(nested(limits.NESTING)) != digest(nested(limits.NESTING - 1))
    for depth in (limits.NESTING + 2, 1_000_000):
        with pytest.raises(strictjson.BadJson, match="deeper than the limit"):
            digest(f"[{leaf},{nested(depth)}]")
