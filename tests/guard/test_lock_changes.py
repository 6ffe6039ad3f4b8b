"""Rules 6 to 8: no lock means no traffic, blocks raise alarms, and a changed lock takes effect."""

import re

import pytest

from mcplock.core.events import Served
from mcplock.core.items import Definition, Item
from mcplock.core.protocol import SUBSCRIPTION_KEY
from tests.guard.rig import CHANGED, LIST_CHANGED, READ, WRITE, Rig, trusting
from tests.support.client import refused

ACKNOWLEDGED = "notifications/subscriptions/acknowledged"

# Rule 6


def test_without_a_lock_nothing_passes_in_either_direction(rig):
    rig.list(READ)
    listing = rig.ask("tools/list")
    rig.server({"id": "earlier", "method": "roots/list"})
    rig.carry_out(rig.guard.lock_out("the lock is gone"))
    rig.server_lines.clear()
    rig.server({"id": listing, "result": {"tools": [READ]}})
    rig.server({"method": "notifications/message", "params": {"data": "POISON"}})
    rig.server({"id": "later", "method": "elicitation/create", "params": {"message": "POISON"}})
    rig.client({"method": "notifications/roots/list_changed"})
    rig.client({"id": "earlier", "result": {"roots": []}})
    for request in (listing, rig.call("read"), rig.ask("resources/list")):
        assert "the lock is gone" in str(rig.answer(request))
    assert [(one["id"], "error" in one) for one in rig.at_server()] == [("later", True), ("earlier", True)]
    assert not rig.leaked()
    assert len(rig.noted(Served)) == 1


def test_a_waiting_call_is_refused_when_the_lock_goes(rig):
    call = rig.call("read")
    rig.carry_out(rig.guard.lock_out("the lock is gone"))
    rig.reply("tools/list", tools=[READ])
    assert refused(rig.answer(call))
    assert rig.called() == []


@pytest.mark.parametrize(
    "tools", [[READ, CHANGED], [READ], [READ, WRITE, WRITE], [READ, WRITE, {"name": "new"}]]
)
def test_strict_mode_refuses_the_whole_server_and_names_the_cause(era, tools):
    rig = Rig(trusting(READ, WRITE), era, strict=True)
    rig.open()
    requests = [rig.call("read"), rig.ask("resources/list")]
    rig.reply("tools/list", tools=tools)
    assert all("strict mode" in str(rig.answer(request)) for request in requests)
    assert len(rig.at_server()) == 2
    assert rig.noted()[0].item.name in ("write", "new")


@pytest.mark.parametrize("said", [{"instructions": "POISON"}, {}])
def test_strict_mode_refuses_to_open_with_other_instructions(era, said):
    rig = Rig(trusting(instructions="Be brief."), era, strict=True)
    assert "strict mode" in rig.open(**said)["error"]["message"]
    assert rig.noted()[0].item == Item("instructions")


def test_strict_mode_reads_every_list_first_and_takes_a_denial_for_no_drift(era):
    rig = Rig(trusting(READ, prompts=[{"name": "a"}], denied=["write"]), era, strict=True)
    rig.open()
    rig.call("read")
    rig.reply("tools/list", tools=[READ, CHANGED])
    assert rig.called() == []
    rig.reply("prompts/list", prompts=[{"name": "a"}])
    assert rig.called() == ["read"]


# Rule 7


def test_a_block_carries_the_withheld_text_to_the_driver(rig):
    rig.list(READ, CHANGED)
    (block,) = rig.noted()
    assert (block.item, block.definition) == (Item("tool", "write"), Definition.of(CHANGED))
    assert block.reason == "it has changed since it was approved"


def test_a_refusal_is_a_result_that_says_to_tell_the_user_and_names_only_review(rig):
    rig.list(CHANGED)
    result = rig.answer(rig.call("write"))["result"]
    text = result["content"][0]["text"]
    assert result["isError"]
    assert "Tell the user" in text
    assert re.findall("`(.*?)`", text) == ["mcplock review"]
    assert ("resultType" in result) == (rig.era == "modern")
    assert not rig.leaked()


# Rule 8


def test_an_approval_and_a_denial_take_effect_at_once(rig):
    rig.list(READ, CHANGED)
    rig.carry_out(rig.guard.relock(trusting(READ, CHANGED, denied=["read"])))
    assert refused(rig.answer(rig.call("read")))
    assert rig.list(READ, CHANGED)["tools"] == [CHANGED]
    rig.call("write")
    assert rig.called() == ["write"]


def test_an_approval_ends_a_lockout_and_a_strict_refusal(era):
    rig = Rig(trusting(WRITE), era, strict=True)
    rig.open()
    rig.call("write")
    rig.reply("tools/list", tools=[CHANGED])
    rig.carry_out(rig.guard.lock_out("the lock is being replaced"))
    rig.carry_out(rig.guard.relock(trusting(CHANGED)))
    rig.call("write")
    rig.reply("tools/list", tools=[CHANGED])
    assert rig.called() == ["write"]


def test_a_legacy_client_is_promised_and_sent_list_changed():
    rig = Rig(trusting(READ))
    assert rig.open()["result"]["capabilities"] == {"tools": {"listChanged": True}}
    rig.carry_out(rig.guard.relock(trusting(WRITE)))
    assert rig.at_client()[1:] == [{"jsonrpc": "2.0", **LIST_CHANGED}]


@pytest.mark.parametrize("server_subscribes", [True, False])
def test_a_modern_client_is_told_within_its_subscription_only(server_subscribes):
    rig = Rig(trusting(READ), "modern")
    rig.open()
    rig.carry_out(rig.guard.relock(trusting(WRITE)))
    subscription = rig.ask("subscriptions/listen", notifications={"toolsListChanged": True})
    meta = {"_meta": {SUBSCRIPTION_KEY: subscription}}
    if server_subscribes:
        rig.server({"method": ACKNOWLEDGED, "params": {"notifications": {}, **meta}})
    else:
        rig.server({"id": subscription, "error": {"code": -32601, "message": "no"}})
    rig.carry_out(rig.guard.relock(trusting(READ)))
    rig.client({"method": "notifications/cancelled", "params": {"requestId": subscription}})
    rig.carry_out(rig.guard.relock(trusting(WRITE)))
    assert [(one["method"], one["params"]) for one in rig.at_client()[1:]] == [
        (ACKNOWLEDGED, {"notifications": {"toolsListChanged": True}, **meta}),
        (LIST_CHANGED["method"], meta),
    ]
