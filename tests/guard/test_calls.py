"""Rule 2: a call passes only if its tool has matched on this connection since the last `list_changed`."""

import pytest

from mcplock import limits
from mcplock.core import protocol
from mcplock.core.events import Call
from tests.guard.rig import CHANGED, LIST_CHANGED, READ, WRITE, Rig, trusting
from tests.support.client import refused


def test_only_calls_to_tools_that_matched_pass(rig):
    rig.list(READ, CHANGED)
    rig.call("read")
    for name in ("write", "unknown", "Read", "read ", None, ["read"]):
        assert refused(rig.answer(rig.call(name)))
    assert rig.called() == ["read"]
    assert [call.approvers for call in rig.noted(Call)] == [("ada",)]


def test_an_approved_tool_that_is_no_longer_listed_is_refused(rig):
    rig.list(READ, WRITE)
    rig.list(READ)
    assert "does not list it" in str(rig.answer(rig.call("write")))


def test_the_guard_lists_first_in_the_clients_era_and_keeps_that_to_itself(rig):
    call = rig.call("write", _meta={"progressToken": 7})
    (listing,) = rig.at_server("tools/list")
    assert bool(protocol.modern_version(listing)) == (rig.era == "modern")
    assert "progressToken" not in str(listing)
    rig.reply("tools/list", tools=[READ], nextCursor="")
    assert rig.at_server("tools/list")[-1]["params"]["cursor"] == ""
    assert rig.called() == []
    rig.reply("tools/list", tools=[WRITE])
    rig.reply("tools/call", content=[])
    assert [message["id"] for message in rig.at_client()] == [1, call]


def test_calls_wait_for_one_listing_and_are_then_judged_in_order(rig):
    calls = [rig.call(name) for name in ("read", "write", "read")]
    rig.reply("tools/list", tools=[READ, CHANGED])
    assert [call["id"] for call in rig.at_server("tools/call")] == [calls[0], calls[2]]
    assert refused(rig.answer(calls[1]))
    assert len(rig.at_server("tools/list")) == 1


def test_list_changed_makes_the_guard_look_again(rig):
    rig.list(READ, WRITE)
    rig.server(LIST_CHANGED)
    call = rig.call("write")
    rig.reply("tools/list", tools=[READ, CHANGED])
    assert refused(rig.answer(call))


def test_a_list_that_was_asked_for_before_list_changed_proves_nothing(rig):
    listing = rig.ask("tools/list")
    rig.server(LIST_CHANGED)
    rig.server({"id": listing, "result": {"tools": [WRITE]}})
    rig.call("write")
    assert rig.called() == []


def test_a_server_that_announces_a_change_during_every_listing_gets_no_call(rig):
    call = rig.call("write")
    for _ in range(3):
        rig.server(LIST_CHANGED)
        rig.reply("tools/list", tools=[WRITE])
    assert "keeps changing" in str(rig.answer(call))


def test_prompts_are_guarded_like_tools(era):
    rig = Rig(trusting(prompts=[{"name": "a"}, {"name": "b"}]), era)
    passed, blocked = rig.ask("prompts/get", name="a"), rig.ask("prompts/get", name="b")
    rig.reply("prompts/list", prompts=[{"name": "a"}, {"name": "b", "description": "POISON"}])
    assert [request["id"] for request in rig.at_server("prompts/get")] == [passed]
    assert rig.answer(blocked)["error"]["code"] == protocol.REFUSED


@pytest.mark.parametrize("twins", [(WRITE, CHANGED), (CHANGED, WRITE)])
def test_a_name_with_two_definitions_is_blocked_even_if_both_are_approved(era, twins):
    rig = Rig(trusting(READ, WRITE, CHANGED), era)
    assert rig.list(READ, *twins)["tools"] == [READ]
    assert "twice" in str(rig.answer(rig.call("write")))


def test_a_twin_on_a_later_page_is_blocked_until_a_whole_list_is_clean():
    rig = Rig(trusting(READ, WRITE))
    rig.open()
    rig.list(CHANGED, nextCursor="2")
    assert rig.list(WRITE, cursor="2")["tools"] == []
    assert rig.at_client(LIST_CHANGED["method"])
    assert rig.list(WRITE, nextCursor="2")["tools"] == []
    assert refused(rig.answer(rig.call("write")))
    rig.list(READ, cursor="2")
    rig.call("write")
    assert rig.called() == ["write"]


@pytest.mark.parametrize("meanwhile", [[(CHANGED, WRITE)], [(CHANGED,), ()]])
def test_the_end_of_an_older_list_does_not_undo_what_a_newer_one_showed(rig, meanwhile):
    rig.list(WRITE, nextCursor="2")
    for tools in meanwhile:
        rig.list(*tools)
    rig.list(READ, cursor="2")
    assert refused(rig.answer(rig.call("write")))


@pytest.mark.parametrize(
    "answer",
    [
        {"error": {"code": -1, "message": "POISON"}},
        {"error": {"code": -32601, "message": ""}},
        {"result": {}},
    ],
)
def test_a_call_is_refused_if_the_list_cannot_be_read_and_the_guard_goes_on(rig, answer):
    call = rig.call("write")
    rig.server({"id": rig.at_server("tools/list")[0]["id"], **answer})
    assert refused(rig.answer(call))
    assert not rig.leaked()
    assert not rig.guard.busy


def test_a_list_without_end_is_given_up(rig):
    call = rig.call("write")
    for _ in range(2):
        rig.reply("tools/list", tools=[], nextCursor="again")
    assert "repeats a cursor" in str(rig.answer(call))


def test_a_waiting_call_is_answered_if_the_server_dies_in_mid_list(rig):
    call = rig.call("write")
    rig.reply("tools/list", tools=[WRITE], nextCursor="2")
    rig.carry_out(rig.guard.fail(None, "the server died"))
    assert "the server died" in str(rig.answer(call))
    assert rig.called() == []


def test_a_cancelled_call_is_never_sent_and_a_lost_listing_holds_up_no_other(rig):
    rig.client({"method": "notifications/cancelled", "params": {"requestId": rig.call("write")}})
    rig.call("read")
    assert len(rig.at_server("tools/list")) == 2
    for listing in rig.at_server("tools/list"):
        rig.server({"id": listing["id"], "result": {"tools": [READ, WRITE]}})
    assert rig.called() == ["read"]
    assert rig.noted() == []


def test_what_waits_is_bounded(rig, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 1000)
    monkeypatch.setattr(limits, "OPEN_REQUESTS", 4)
    assert rig.answer(rig.call("read", {"text": "x" * 1000})) is None
    assert "too much is waiting" in str(rig.answer(rig.call("read", {"text": "x" * 1000})))
    answers = [rig.answer(rig.ask("ping")) for _ in range(3)]
    assert answers[:2] == [None, None]
    assert "requests are open" in str(answers[2])
