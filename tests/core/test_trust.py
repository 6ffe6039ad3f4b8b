"""Corners of the verdict and of the gate, each of which one condition decides."""

from datetime import timedelta

import pytest

from mcplock.core import gate, messages, sshsig, verify
from mcplock.core.items import INSTRUCTIONS, LAUNCH, TOOLS, Definition, Item, catalog_of
from mcplock.core.lock import Approval, Denial, Entry, Pin, Variant
from mcplock.core.policy import Policy
from mcplock.core.trust import Trust
from tests.guard.rig import CHANGED, NOW, READ, WRITE, trusting

ITEM = Item("tool", "write")
VALID, EXPIRED = Approval("ada"), Approval("ada", expires=NOW - timedelta(days=1))
DENIED = Pin(denial=Denial("ada"))


def variant(value, approval=VALID, **fields):
    return Variant(Definition.of(value), (approval,), **fields)


def holding(pins):
    return Trust(Entry("srv", pins), Policy(), NOW)


def changes(trust, *tools, **options):
    return [one.change for one in verify.drift(trust, catalog_of(TOOLS, tools), **options)]


def test_a_server_that_never_had_tools_need_list_none():
    assert changes(trusting()) == []
    assert changes(trusting(instructions="Hi")) == ["removed"]


def test_the_approved_value_at_a_frozen_path_needs_no_guard():
    trust = trusting(WRITE, frozen=["/description"])
    assert changes(trust, WRITE, guarded=False) == []
    assert changes(trust, CHANGED, guarded=False) == ["exposed"]


def test_an_exact_match_comes_before_a_frozen_one():
    frozen, exact = variant(WRITE, frozen=("/description",)), variant(CHANGED)
    assert holding({ITEM: Pin((frozen, exact))}).match(ITEM, exact.definition) is exact


def test_an_expired_text_is_told_apart_from_a_changed_one():
    trust = holding({ITEM: Pin((variant(WRITE, EXPIRED),))})
    assert (changes(trust, WRITE), changes(trust, CHANGED)) == (["unapproved"], ["added"])


def test_only_the_variant_that_does_not_count_is_waiting():
    trust = holding({ITEM: Pin((variant(WRITE), variant(CHANGED, EXPIRED)))})
    assert [one.new for one in verify.waiting(trust)] == [(Definition.of(CHANGED),)]


def test_a_denied_item_is_not_missed():
    assert changes(trusting(READ, WRITE, denied=["write"]), READ) == []


def test_a_bare_url_stands_for_either_http_transport_and_no_more():
    url = {"transport": "http", "url": "https://a.example"}
    trust = holding(
        {LAUNCH: Pin((Variant(Definition.of(url), (), bare=True),)), ITEM: Pin((variant(WRITE),))}
    )
    sse = Definition.of(url | {"transport": "sse"})
    assert trust.match(LAUNCH, sse) and verify.judge(trust, LAUNCH, [sse], guarded=False) is None
    assert not trust.match(LAUNCH, Definition.of(url | {"headers": {"A": "***"}}))


def test_a_removal_needs_no_single_approval():
    trust = Trust(Entry("srv", {}), Policy(require=frozenset(["individual_write_tools"])), NOW)
    assert trust.needs_single_approval(ITEM, Definition.of(WRITE))
    assert not trust.needs_single_approval(ITEM, None)


def test_a_public_key_of_another_length_is_refused():
    with pytest.raises(ValueError, match="cut short"):
        sshsig.parse_public_key(sshsig.public_key_line(b"x" * 31))


def test_keys_that_differ_only_in_case_are_ambiguous_whatever_they_are():
    with pytest.raises(messages.Unreadable):
        messages.read(b'{"jsonrpc":"2.0","id":1,"result":{"other":1,"Other":2}}')


@pytest.mark.parametrize("line", [b'{"id":1,"level":"info"}', b'{"method":"GET"}', b'[{"level":"info"},5]'])
def test_a_line_of_json_logging_is_nobodys_message(line):
    assert list(messages.salvage(line)) == []


@pytest.mark.parametrize(
    ("gone", "new", "renamed"),
    [
        ({ITEM: DENIED}, {ITEM: Pin((variant(CHANGED),))}, True),
        ({ITEM: Pin((variant(WRITE),))}, {ITEM: Pin((variant(WRITE),))}, True),
        ({ITEM: Pin((variant(WRITE),))}, {ITEM: Pin((variant(CHANGED),))}, False),
        ({INSTRUCTIONS: DENIED}, {INSTRUCTIONS: Pin((variant("Hi"),))}, False),
    ],
)
def test_a_renamed_server_is_known_by_a_denied_name_or_a_shared_text(gone, new, renamed):
    assert gate.successors(Entry("old", gone), [Entry("new", new)]) == ["new"] * renamed


def test_a_lifted_denial_is_reported_once_and_also_without_reviewers():
    base, head = holding({ITEM: DENIED}), holding({ITEM: Pin((variant(WRITE, Approval("ada", NOW)),))})
    history = gate.History(NOW)
    history.add(head.entry)
    assert len(list(gate.lost_denials(base, head, history))) == 1
    assert list(gate.rollbacks(base, head, history)) == []
    assert (
        gate.newly_approved(holding({}), holding({ITEM: DENIED._replace(variants=(variant(WRITE),))})) == []
    )


def test_the_first_reviewers_weaken_nothing_and_losing_all_is_said_once():
    listed = Policy({"ada": frozenset([b"a"]), "bob": frozenset([b"b"])}, 2)
    assert gate.weakenings(Policy(), listed) == gate.weakenings(Policy(), Policy()) == []
    assert gate.weakenings(listed, Policy()) == ["lists no reviewers any more"]
