"""A yes is good for one call with the arguments that were shown, and nothing else is a yes."""

import pytest

from mcplock.core.events import Confirmed
from tests.guard.rig import CHANGED, LIST_CHANGED, PATIENCE, READ, WRITE, Rig, trusting
from tests.support.client import refused

YES = {"action": "accept", "content": {"run": True}}
ARGUMENTS = {"to": "ada"}


def confirming(era, **options):
    rig = Rig(trusting(READ, WRITE), era, confirm=True, **options)
    rig.open()
    rig.list(READ, WRITE)
    return rig


@pytest.fixture
def rig(era):
    return confirming(era)


def ask(rig, **params):
    """Call WRITE. Returns the call's id and the question's token."""
    call = rig.call("write", ARGUMENTS, **params)
    if rig.era == "modern":
        return call, rig.answer(call)["result"]["requestState"]
    return call, rig.at_client("elicitation/create")[-1]["id"]


def say(rig, asked, answer, arguments=ARGUMENTS):
    """Returns the id of the request that waits for the call's result."""
    call, token = asked
    if rig.era == "modern":
        return rig.call("write", arguments, requestState=token, inputResponses={token: answer})
    rig.client({"id": token, "result": answer})
    return call


def answers(rig):
    return [event.answer for event in rig.noted(Confirmed)]


def test_a_read_only_tool_runs_unasked(rig):
    rig.call("read")
    assert (rig.called(), answers(rig)) == (["read"], [])


def test_read_only_counts_as_approved_not_as_the_server_now_says(era):
    approved = WRITE | {"annotations": {}}
    rig = Rig(trusting(approved, frozen=["/annotations"]), era, confirm=True)
    rig.open()
    rig.list(WRITE | {"annotations": {"readOnlyHint": True}})
    ask(rig)
    assert rig.called() == []


def test_a_yes_runs_the_call_once_and_the_server_sees_nothing_of_the_question(rig):
    asked = ask(rig)
    assert rig.called() == []
    waiting = say(rig, asked, YES)
    rig.reply("tools/call", content=[])
    assert rig.answer(waiting)["result"] == {"content": []}
    say(rig, asked, YES)
    ask(rig)
    assert [call["params"]["arguments"] for call in rig.at_server("tools/call")] == [ARGUMENTS]
    assert b"confirm" not in b"".join(rig.server_lines)
    assert answers(rig) == ["yes"]


@pytest.mark.parametrize(
    ("answer", "logged"),
    [
        ({"action": "decline"}, "no"),
        ({"action": "decline", "content": {"run": True}}, "no"),
        ({"action": "accept", "content": {"run": False}}, "no"),
        ({"action": "cancel"}, "cancel"),
        ({}, "cancel"),
        # What clients send when they accept forms without showing them.
        ({"action": "accept"}, "cannot-ask"),
        ({"action": "accept", "content": {}}, "cannot-ask"),
        ({"action": "accept", "content": {"run": 1}}, "cannot-ask"),
        ({"action": "accept", "content": {"run": "false"}}, "cannot-ask"),
    ],
)
def test_nothing_but_an_explicit_yes_reaches_the_server(rig, answer, logged):
    assert refused(rig.answer(say(rig, ask(rig), answer)))
    assert (rig.called(), answers(rig)) == ([], [logged])


@pytest.mark.parametrize("ticked", [True, False])
def test_a_late_yes_is_a_timeout(rig, ticked):
    asked = ask(rig)
    rig.time += PATIENCE
    rig.carry_out(rig.guard.tick() if ticked else [])
    assert refused(rig.answer(say(rig, asked, YES)))
    assert (rig.called(), answers(rig)) == ([], ["timeout"])


@pytest.mark.parametrize("capabilities", [{}, {"elicitation": {"url": {}}}])
def test_a_client_that_cannot_ask_is_told_so(era, capabilities):
    rig = confirming(era, capabilities=capabilities)
    assert "cannot ask" in str(rig.answer(rig.call("write")))
    assert (rig.called(), answers(rig)) == ([], ["cannot-ask"])


def test_a_yes_does_not_cover_other_arguments():
    rig = confirming("modern")
    retry = say(rig, ask(rig), YES, {"to": "eve"})
    assert "eve" in str(rig.answer(retry)["result"]["inputRequests"])
    assert rig.called() == []


def test_a_yes_does_not_cover_a_tool_that_changed_meanwhile(rig):
    asked = ask(rig)
    rig.server(LIST_CHANGED)
    waiting = say(rig, asked, YES)
    rig.reply("tools/list", tools=[CHANGED])
    assert refused(rig.answer(waiting))
    assert rig.called() == []


def test_a_yes_outlasts_a_listing_that_finds_no_change(rig):
    asked = ask(rig)
    rig.server(LIST_CHANGED)
    say(rig, asked, YES)
    rig.carry_out(rig.guard.tick())
    rig.reply("tools/list", tools=[WRITE])
    assert rig.called() == ["write"]


def test_a_server_that_knew_the_token_still_could_not_answer(rig):
    _, token = ask(rig)
    rig.server({"id": token, "result": YES})
    assert (rig.called(), answers(rig)) == ([], [])


def test_the_servers_own_steps_go_on_under_one_yes_and_cannot_be_replayed():
    rig = confirming("modern")
    say(rig, ask(rig), YES)
    rig.reply("tools/call", resultType="input_required", requestState="theirs")
    rig.call("write", {"to": "eve"}, requestState="theirs")
    assert len(rig.called()) == 1
    rig.call("write", ARGUMENTS, requestState="theirs")
    assert len(rig.called()) == 2
    replay = ask(rig, requestState="theirs")
    assert len(rig.called()) == 2
    say(rig, replay, YES)
    assert rig.at_server("tools/call")[-1]["params"]["requestState"] == "theirs"


def test_cancelling_the_call_withdraws_the_question():
    rig = confirming("legacy")
    asked = ask(rig)
    rig.client({"method": "notifications/cancelled", "params": {"requestId": asked[0]}})
    say(rig, asked, YES)
    assert rig.at_client("notifications/cancelled")[0]["params"] == {"requestId": asked[1]}
    assert (rig.called(), answers(rig)) == ([], ["cancel"])


def test_a_call_under_question_is_answered_if_the_server_dies():
    rig = confirming("legacy")
    call, _ = ask(rig)
    rig.carry_out(rig.guard.fail(None, "the server died"))
    assert "the server died" in str(rig.answer(call))
