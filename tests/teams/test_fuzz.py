"""Damaged signatures and statements, made from our own: none may count, and none may crash."""

import base64
import contextlib
import json
import random
from datetime import UTC, datetime

import pytest

from mcplock.core import sshsig, statements
from mcplock.core.items import Definition, Item
from mcplock.core.lock import Approval, Entry, Pin, Signature, Variant
from mcplock.core.policy import Policy
from mcplock.core.statements import Cover, Statement
from mcplock.core.trust import Trust
from tests.teams.team import READ, private_key, raw_key, signing_as

NOW = datetime(2027, 1, 1, tzinfo=UTC)
ITEM = Item("tool", "read")
APPROVAL = Approval("alice", NOW, True, "", NOW.replace(year=2028))
VARIANT = Variant(Definition.of(READ), (APPROVAL,), ("/description",), True)
COVERS = (statements.cover_of(ITEM, VARIANT, APPROVAL), Cover("deny", Item("prompt", "x")))
STATEMENTS = [Statement(name, "alice", NOW, COVERS) for name in ("srv", "b", "c")]
SAMPLE = statements.sign(STATEMENTS, signing_as("alice"))[0]
BEGIN, *BODY, END = SAMPLE.signature.splitlines()
BLOB = base64.b64decode("".join(BODY))


def counts(*signatures):
    entry = Entry("srv", {ITEM: Pin((VARIANT,))}, signatures=signatures)
    return bool(Trust(entry, Policy({"alice": frozenset([raw_key("alice")])}), NOW).approved(ITEM))


def armored(blob):
    return f"{BEGIN}\n{base64.b64encode(blob).decode()}\n{END}\n"


def damaged(data, rounds):
    chance = random.Random(6)
    for _ in range(rounds):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 4, 30, len(data)])
        other = chance.randrange(len(data))
        patch = chance.choice(
            [b"", chance.randbytes(1), b"\xff" * 4, data[other : other + chance.randrange(40)]]
        )
        if (changed := data[:start] + patch + data[end:]) != data:
            yield changed


def test_the_sample_counts_and_reads_back():
    assert counts(SAMPLE) and counts(SAMPLE._replace(signature=armored(BLOB)))
    assert statements.parse(SAMPLE.statement) == STATEMENTS[0]


def test_no_bit_of_a_signature_is_free():
    for position in range(len(BLOB) * 8):
        flipped = (int.from_bytes(BLOB) ^ (1 << position)).to_bytes(len(BLOB))
        assert not counts(SAMPLE._replace(signature=armored(flipped))), position


def test_damaged_signatures():
    for blob in damaged(BLOB, 2000):
        assert not counts(SAMPLE._replace(signature=armored(blob)))
    for text in damaged(SAMPLE.signature.encode(), 2000):
        if counts(SAMPLE._replace(signature=text.decode("latin-1"))):
            assert base64.b64decode("".join(text.decode("latin-1").strip().splitlines()[1:-1])) == BLOB
            assert BEGIN.encode() in text and END.encode() in text


def test_damaged_statements_and_paths():
    for text in damaged(SAMPLE.statement.encode(), 3000):
        with contextlib.suppress(ValueError):  # the lock's reader names these
            assert not counts(SAMPLE._replace(statement=text.decode("latin-1")))
    for text in damaged(" ".join(SAMPLE.path).encode(), 500):
        assert not counts(SAMPLE._replace(path=tuple(text.decode("latin-1").split(" "))))


@pytest.mark.parametrize("wrong", [None, 1, 1.5, [[]], {"a": 1}])
def test_every_field_of_a_statement_has_one_type(wrong):
    sample = json.loads(SAMPLE.statement)
    cover = sample["covers"][0]
    spoiled = [sample | {field: wrong} for field in [*sample, "unknown"]]
    spoiled += [sample | {"covers": [cover | {field: wrong}]} for field in [*cover, "unknown"]]
    for fields in [wrong, *spoiled]:
        with pytest.raises(ValueError):
            statements.parse(json.dumps(fields))


def test_an_inner_node_of_the_tree_is_no_statement():
    with pytest.raises(ValueError):
        statements.parse(statements.signed_message(SAMPLE).decode())


def test_a_weak_hash_is_refused_even_if_the_key_signed_it():
    message = statements.signed_message(SAMPLE)
    raw = private_key("alice").sign(sshsig._signed_data(message, b"sha1"))
    fields = sshsig._tag(raw_key("alice")), b"approval@mcplock", b"", b"sha1", sshsig._tag(raw)
    assert sshsig.signer(message, armored(BLOB[:10] + sshsig._pack(*fields))) is None


def test_a_denial_in_the_same_second_wins():
    (denial,) = statements.sign([Statement("srv", "alice", NOW, (Cover("deny", ITEM),))], signing_as("alice"))
    assert not counts(SAMPLE, denial)


def test_junk_beside_a_sound_signature_spoils_nothing():
    assert counts(
        Signature(SAMPLE.statement, "junk"), *statements.sign(STATEMENTS, signing_as("mallory")), SAMPLE
    )


def test_a_statement_that_cannot_be_read_is_named_in_the_lock(signed):
    with signed.by_hand() as servers:
        servers["srv"]["signatures"][0]["statement"] = "{}"
    assert "the signed statement cannot be read" in signed.run("diff", expect=2).text
