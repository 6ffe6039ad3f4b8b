"""Corners of the guard, each of which one condition decides."""

import pytest

from mcplock import limits
from mcplock.core import protocol
from mcplock.core.events import Opened, Served
from mcplock.core.guard import confirm
from tests.guard.rig import CHANGED, LIST_CHANGED, PATIENCE, READ, WRITE, Rig, trusting
from tests.guard.test_confirm import ARGUMENTS, YES, ask, confirming, say
from tests.support.client import refused
from tests.support.workspace import tool

CANCELLED = "notifications/cancelled"


def reason(rig, asked):
    return str(rig.answer(asked))


def test_a_call_must_name_its_tool_exactly(era):
    rig = Rig(trusting(tool("a\ud800"), {"x": 1}), era)
    rig.open()
    rig.list(tool("a\ud800"))
    assert "names no tool" in reason(rig, rig.ask("tools/call", name=5))
    assert refused(rig.answer(rig.call("a\\ud800"))) and rig.called() == []


def test_a_refusal_says_when_the_tool_is_denied():
    rig = Rig(trusting(WRITE, denied=["write"]))
    assert "it is denied" in reason(rig, rig.call("write"))


def test_both_twins_are_kept_for_review_though_each_is_approved():
    rig = Rig(trusting(WRITE, CHANGED))
    rig.list(WRITE, CHANGED)
    assert [block.definition.value for block in rig.noted()] == [WRITE, CHANGED]


def test_a_last_page_alone_is_not_the_whole_list():
    rig = Rig(trusting(READ, WRITE))
    rig.list(READ, cursor="from an earlier connection")
    assert not rig.guard.screen.drifted
    rig.call("write")
    assert len(rig.at_server("tools/list")) == 2


def test_what_the_guard_lists_for_itself_is_not_logged_as_served(rig):
    rig.call("read")
    rig.reply("tools/list", tools=[READ, WRITE])
    assert rig.noted(Served) == [] and len(rig.noted(Opened)) == 1


def test_the_guard_lists_again_after_a_change_in_mid_list(rig):
    rig.call("read")
    rig.server(LIST_CHANGED)
    rig.reply("tools/list", tools=[READ])
    rig.reply("tools/list", tools=[READ])
    assert rig.called() == ["read"]


def test_a_twin_that_the_guard_finds_is_announced():
    rig = Rig(trusting(READ, WRITE))
    rig.open()
    rig.call("read")
    rig.reply("tools/list", tools=[WRITE], nextCursor="2")
    rig.reply("tools/list", tools=[READ, CHANGED])
    assert rig.at_client(LIST_CHANGED["method"])


@pytest.mark.parametrize(
    ("code", "page", "cause"),
    [(-32601, 1, "does not list"), (-32601, 2, "an error"), (-32000, 1, "an error")],
)
def test_only_an_unknown_method_on_the_first_page_is_an_empty_list(rig, code, page, cause):
    asked = rig.call("read")
    if page == 2:
        rig.reply("tools/list", tools=[], nextCursor="2")
    rig.server({"id": rig.at_server("tools/list")[-1]["id"], "error": {"code": code, "message": "no"}})
    assert cause in reason(rig, asked)


def test_strict_mode_lists_prompts_that_the_server_did_not_declare():
    rig = Rig(trusting(), strict=True)
    rig.open()
    rig.ask("prompts/get", name="greet")
    assert rig.at_server("prompts/list")


def test_the_id_of_a_waiting_call_is_in_use(rig):
    waiting = rig.call("read")
    rig.client({"id": waiting, "method": "ping"})
    assert "already in use" in reason(rig, waiting) and not rig.at_server("ping")


def test_the_server_hears_of_no_cancellation_but_of_what_it_was_sent_by_the_client(rig):
    waiting = rig.call("read")
    own = rig.at_server("tools/list")[0]["id"]
    for request_id in (own, waiting):
        rig.client({"method": CANCELLED, "params": {"requestId": request_id}})
    assert not rig.at_server(CANCELLED)


def test_the_clients_answer_passes_only_with_the_exact_id_of_an_open_request(rig):
    rig.client({"id": 7, "result": {}})
    assert len(rig.noted()) == 1
    rig.server({"id": 7, "method": "roots/list"})
    rig.client({"id": "7", "result": {}})
    assert ["error" in answer for answer in rig.at_server(None)] == [True]


def test_only_a_cancellation_closes_the_servers_request(rig):
    rig.server({"id": 7, "method": "roots/list"})
    rig.server({"method": "notifications/progress", "params": {"requestId": 7}})
    rig.client({"id": 7, "result": {}})
    assert rig.at_server(None) == [{"jsonrpc": "2.0", "id": 7, "result": {}}]


def test_the_servers_open_requests_are_distinct_and_bounded(rig, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_REQUESTS", 2)
    for request_id in (1, 1, 2, 3):
        rig.server({"id": request_id, "method": "roots/list"})
    assert [request["id"] for request in rig.at_client("roots/list")] == [1, 2]
    assert [answer["id"] for answer in rig.at_server(None)] == [1, 3]


def test_a_list_without_bound_is_refused(rig, monkeypatch):
    monkeypatch.setattr(limits, "ITEMS", 2)
    assert "limit" in str(rig.exchange("tools/list", {"tools": [tool(str(n)) for n in range(5)]})["error"])


def test_initialized_passes_a_lockout(rig):
    rig.carry_out(rig.guard.lock_out("no lock"))
    rig.client({"method": "notifications/initialized"})
    assert rig.at_server("notifications/initialized")


@pytest.mark.parametrize(("code", "passes"), [(protocol.METHOD_NOT_FOUND, False), (-32000, True)])
def test_the_guard_stands_in_only_for_a_server_without_subscriptions(code, passes):
    rig = Rig(trusting(READ), "modern")
    rig.open()
    for wanted, through in (({"toolsListChanged": True}, passes), ({}, True)):
        asked = rig.ask("subscriptions/listen", notifications=wanted)
        rig.server({"id": asked, "error": {"code": code, "message": "no"}})
        assert bool(rig.answer(asked)) == through


def test_tools_outside_a_sampling_request_are_none_of_our_business(rig):
    rig.server({"method": "notifications/other", "params": {"tools": [CHANGED]}})
    assert rig.at_client("notifications/other")


def test_a_prompt_needs_no_confirmation(era):
    rig = Rig(trusting(prompts=[{"name": "greet"}]), era, confirm=True)
    rig.open()
    rig.exchange("prompts/list", {"prompts": [{"name": "greet"}]})
    rig.ask("prompts/get", name="greet")
    assert rig.at_server("prompts/get")


def test_a_client_with_forms_and_urls_is_asked_and_has_its_time(era):
    rig = confirming(era, capabilities={"elicitation": {"form": {}, "url": {}}})
    asked = ask(rig)
    rig.time = PATIENCE - 1
    rig.carry_out(rig.guard.tick())
    say(rig, asked, YES)
    assert rig.called() == ["write"]


def test_questions_are_bounded_in_size_and_number(era, monkeypatch):
    monkeypatch.setattr(confirm, "MAX_QUESTIONS", 1)
    monkeypatch.setattr(limits, "CONFIRM_BYTES", 1000)
    rig = confirming(era)
    assert "too much" in reason(rig, rig.call("write", {"text": "x" * 1000}))
    ask(rig)
    assert "too much" in reason(rig, rig.call("write"))


def test_a_request_that_bears_a_questions_id_is_no_answer():
    rig = confirming("legacy")
    asked = ask(rig)
    rig.client({"id": asked[1], "method": "ping"})
    say(rig, asked, YES)
    assert rig.called() == ["write"]


def test_a_token_is_spent_only_by_a_call():
    rig = confirming("modern")
    asked = ask(rig)
    rig.ask("resources/read", requestState=asked[1], inputResponses={asked[1]: YES})
    rig.client({"method": "tools/call", "params": {"requestState": asked[1]}})
    rig.client({"method": CANCELLED, "params": {"requestId": asked[0]}})
    say(rig, asked, YES)
    assert rig.called() == ["write"]


def test_a_step_of_a_confirmed_call_cannot_be_taken_late():
    rig = confirming("modern")
    say(rig, ask(rig), YES)
    rig.reply("tools/call", resultType="input_required", requestState="theirs")
    rig.time = PATIENCE
    assert "mcplock-confirm" in reason(rig, rig.call("write", ARGUMENTS, requestState="theirs"))
