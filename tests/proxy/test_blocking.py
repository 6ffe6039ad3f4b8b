"""What a client behind the real proxy gets when a server or the lock changes."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from mcplock import limits, seen
from mcplock.core.items import Definition, Item
from mcplock.errors import McplockError
from tests.guard.rig import CHANGED, LIST_CHANGED, READ, WRITE
from tests.support.client import refused
from tests.support.workspace import eventually, tool


def called(work):
    return [message["params"]["name"] for message in work.received(method="tools/call")]


def test_a_drifted_tool_is_hidden_and_refused_and_its_neighbour_works(work, era):
    work.pin(tools=[READ, WRITE], era="both", instructions="Be brief.")
    work.serve(tools=[READ, CHANGED], era="both", instructions="POISON", page_size=1)
    client = work.proxy(era=era)
    assert "instructions" not in client.open()["result"]
    assert client.tools() == [READ]
    assert refused(client.call("write")) and not refused(client.call("read"))
    assert client.close() == 0
    assert called(work) == ["read"]
    assert b"POISON" not in b"".join(client.wire) and "POISON" not in client.stderr
    assert "blocked write: it has changed since it was approved" in client.stderr
    assert "mcplock review" in client.stderr


def test_a_change_in_mid_session_is_blocked_once_it_is_announced(work, client):
    assert not refused(client.call("write"))
    work.serve(tools=[READ, CHANGED])
    client.call("read", steps=[{"send": LIST_CHANGED}, {"answer": True}])
    assert refused(client.call("write")) and not refused(client.call("read"))
    assert called(work) == ["write", "read", "read"]


def test_a_change_in_mid_session_is_blocked_once_it_is_listed(work, client):
    assert client.names() == ["read", "write"]
    work.serve(tools=[READ, CHANGED])
    assert client.names() == ["read"]
    assert refused(client.call("write")) and not refused(client.call("read"))


def test_what_was_blocked_is_found_recorded_and_approved_without_a_restart(work, client):
    shown_to_this_client = tool("write", "Writes, for this client.")
    work.serve(tools=[READ, shown_to_this_client])
    assert client.names() == ["read"]
    work.serve(tools=[READ, WRITE])
    assert "write" in work.run("status").stdout and "blocked" in work.run("status").stdout
    work.run("lock", "--seen", expect=0)
    work.run("lock", expect=0)  # a fetch that does not see it leaves it pending
    assert "Writes, for this client." in work.run("verify", expect=1).stdout
    work.serve(tools=[READ, shown_to_this_client])
    assert refused(client.call("write"))

    client.others.clear()
    work.run("approve", "srv", "write", "--by", "ada", expect=0)
    client.notified(LIST_CHANGED["method"])
    assert client.tools() == [READ, shown_to_this_client] and not refused(client.call("write"))
    work.serve(tools=[READ, WRITE])
    work.run("verify", expect=0)


def test_a_denial_takes_effect_before_the_next_call(work, client):
    assert not refused(client.call("write"))
    work.run("deny", "srv", "write", "--by", "ada", expect=0)
    assert refused(client.call("write")) and client.names() == ["read"]


def test_a_lock_that_is_damaged_in_mid_session_stops_everything_until_it_is_whole(work, client):
    whole = work.lock_path.read_bytes()
    work.lock_path.write_bytes(whole + b"<<<<<<< HEAD\n")
    assert refused(client.call("read")) and "error" in client.request("tools/list")
    work.lock_path.write_bytes(whole)
    assert not refused(client.call("read"))
    assert called(work) == ["read"]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda lock: None, "There is no lock"),
        (lambda lock: lock.replace("  srv:", "  other:"), 'no server "srv"'),
        (lambda lock: lock.replace("Does one thing.", "Does two things.", 1), "does not match"),
        (lambda lock: lock.replace("version: 1", "version: 99"), "version"),
    ],
)
def test_without_a_usable_lock_the_client_is_told_why(work, era, harm, cause):
    work.pin(tools=[READ], era="both")
    damaged = harm(work.lock_path.read_text())
    work.lock_path.write_text(damaged) if damaged else work.lock_path.unlink()
    before = len(work.received())
    client = work.proxy(era=era)
    assert cause in client.open()["error"]["message"]
    assert refused(client.call("read"))
    assert client.close() == 2 and cause in client.stderr
    assert len(work.received()) == before


def test_a_command_that_is_not_the_approved_one_is_never_started(work):
    work.pin(tools=[READ])
    work.started()
    client = work.proxy("srv", "--", *work.argv(), "--more")
    assert "error" in client.open()
    assert client.close() == 2 and work.started() is None


def test_strict_mode_refuses_the_whole_server(work, era):
    work.pin(tools=[READ, WRITE], era="both")
    work.serve(tools=[READ, CHANGED], era="both")
    client = work.proxy("srv", "--strict", era=era)
    client.open()
    assert refused(client.call("read")) and "strict" in json.dumps(client.request("tools/list")["error"])
    assert called(work) == []


def test_an_approval_that_expires_in_mid_session_stops_counting(work):
    work.pin(tools=[READ, WRITE])
    client = work.proxy()
    client.open()
    soon = (datetime.now(UTC) + timedelta(seconds=4)).strftime("%Y-%m-%dT%H:%M:%SZ")
    work.run("approve", "srv", "write", "--by", "security", "--expires", soon, expect=0)
    eventually(lambda: refused(client.call("write")))
    assert not refused(client.call("read"))


def test_many_blocked_tools_are_one_alarm_and_their_names_stay_text(work, client):
    work.serve(tools=[READ, *(tool(f"\x1b[2Jnew\n::error::{number}") for number in range(40))], page_size=7)
    assert client.names() == ["read"]
    client.close()
    assert client.stderr.count("\n") == 1 and "blocked 40 items" in client.stderr
    assert "\x1b" not in client.stderr


def test_a_large_blocked_text_can_be_reviewed(work, client):
    work.serve(tools=[READ, tool("write", _meta={"padding": "x" * 5_000_000})])
    assert client.names() == ["read"]
    assert "write" in work.run("lock", "--seen", expect=0).stdout


def test_what_is_kept_of_a_restless_server_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr("mcplock.folders.state_folder", lambda *parts: str(tmp_path.joinpath(*parts)))
    monkeypatch.setattr(limits, "SEEN_BYTES", 4096 * (limits.SEEN_TEXTS + 1))
    keeper = seen.Keeper("lock", "srv")

    def keep(name, text=""):
        keeper.keep(Item("tool", name), Definition.of(tool(name, text)))

    for number in range(20):
        keep("clock", str(number))
    keep("other")
    with pytest.raises(McplockError, match="too much"):
        keep("third")
    kept = seen.blocked("lock", "srv")
    assert {text.value["description"] for _, text in kept} == {"15", "16", "17", "18", "19", ""}
    seen.forget("lock", "srv", kept)
    keep("third")
    assert len(seen.blocked("lock", "srv")) == 1


def test_the_advice_to_review_leads_to_a_personal_lock(work):
    work.run("add", "--user", "srv", "--", *work.argv(), expect=0)
    assert "add --user" in work.run("diff", expect=2).text
