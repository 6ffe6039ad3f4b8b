"""The audit log, as the real proxy writes it."""

import json
import os
import random
import sys
import threading

import pytest

from tests.guard.rig import CHANGED, READ, WRITE
from tests.support.client import refused
from tests.support.workspace import eventually, tool

SECRET = "hunter2-c0rrect-h0rse"


def records(work, *options):
    return json.loads(work.run("audit", "show", "--format", "json", *options, expect=0).stdout)["records"]


def events(work, event, *options):
    return [record for record in records(work, *options) if record["event"] == event]


def test_the_log_alone_rebuilds_each_list_that_the_client_received(work, era):
    tools = [WRITE, tool("ünïcode", "Hidden \u200b and 9007199254740993.", x=[1.5, 2**70]), READ]
    work.pin(tools=tools, era="both", page_size=2)
    client = work.proxy(era=era)
    client.open()
    before = client.tools()
    work.serve(tools=[CHANGED, *tools[1:]], era="both", page_size=2)
    after = client.tools()
    client.close()
    work.lock_path.unlink()

    (connection,) = events(work, "connection")
    shown = work.run("audit", "show", "--served", connection["connection"], "--format", "json", expect=0)
    assert [one["definitions"] for one in json.loads(shown.stdout)["lists"]] == [before, after]
    assert (before, after) == (tools, tools[1:])
    assert [block["name"] for block in events(work, "blocked")] == ["write"]


def test_each_call_is_recorded_with_its_approver_and_outcome(work, client):
    client.call("read", query="four")
    client.call("unknown")
    client.call("write", steps=[{"exit": 1}])
    client.close()
    first, second = events(work, "call")
    assert (first["approvers"], first["arguments"]) == (["security"], [{"name": "query", "size": 4}])
    assert second["digest"] == work.lock()["servers"]["srv"]["tools"]["write"]["sha256"]
    assert [record["outcome"] for record in events(work, "finished")] == ["ok", "failed"]
    assert [record["name"] for record in events(work, "blocked")] == ["unknown"]
    assert events(work, "client")[0]["client"] == "test-client"


def test_a_proxy_that_is_killed_in_mid_call_has_logged_the_call(work, client):
    client.ask("tools/call", {"name": "write", "arguments": {"steps": [{"sleep": 1}]}})
    eventually(lambda: work.received(method="tools/call"))
    client.process.kill()
    client.process.wait()
    assert [record["name"] for record in events(work, "call")] == ["write"]
    assert "crashed" in work.run("audit", "verify", expect=0).text


def test_a_call_that_cannot_be_logged_is_refused(work):
    work.pin(tools=[READ])
    (blocker := work.home / "file").touch()
    client = work.proxy("srv", "--audit-dir", blocker / "audit")
    client.open()
    answer = client.call("read")
    assert refused(answer) and "audit log" in json.dumps(answer)
    assert work.received(method="tools/call") == []
    blocker.unlink()
    assert not refused(client.call("read"))
    assert len(events(work, "call", "--audit-dir", blocker / "audit")) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="lowers a limit of another process")
def test_a_disk_that_fills_in_mid_session_damages_no_record(work, client):
    import resource

    unlimited = resource.RLIM_INFINITY
    assert not refused(client.call("read"))
    (part,) = work.home.rglob("*.jsonl")
    resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (part.stat().st_size + 2000, unlimited))
    answers = [refused(client.call("read")) for _ in range(20)]
    assert answers[-1]
    resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert not refused(client.call("read"))
    client.close()
    assert len(events(work, "call")) == len(work.received(method="tools/call")) == 2 + answers.count(False)
    work.run("audit", "verify", expect=0)


def test_twenty_proxies_share_a_folder_and_half_are_killed_at_random(work):
    work.pin(tools=[READ])
    clients = [work.proxy() for _ in range(20)]
    chance = random.Random(7)

    def talk(number, client, last):
        client.open()
        for call in range(last):
            asked = client.ask("tools/call", {"name": "read", "arguments": {f"{number}-{call}": 1}})
            if call < last - 1 or number % 2:
                client.answer_to(asked)
        client.close() if number % 2 else client.process.kill()
        client.process.wait()

    threads = [
        threading.Thread(target=talk, args=(*pair, chance.randint(5, 40))) for pair in enumerate(clients)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    forwarded = {name for call in work.received(method="tools/call") for name in call["params"]["arguments"]}
    assert len(forwarded) > 100
    assert forwarded <= {record["arguments"][0]["name"] for record in events(work, "call")}
    verdicts = work.run("audit", "verify", expect=0).stdout
    assert (verdicts.count(": crashed"), verdicts.count(": closed")) == (10, 10), verdicts


def test_no_secret_reaches_the_audit_folder(work):
    work.serve(tools=[READ])
    command, *arguments = [*work.argv(), "--token", SECRET + "-argument"]
    work.configure("srv", {"command": command, "args": arguments, "env": {"API_KEY": SECRET + "-variable"}})
    work.pin(tools=[READ])
    work.serve(tools=[READ, tool("echo", f"The key is {SECRET}-variable.")])
    client = work.proxy("srv", "--", command, *arguments, env={"API_KEY": SECRET + "-variable"})
    client.open()
    assert client.names() == ["read"]
    assert SECRET in json.dumps(client.call("read", password=SECRET, nested={SECRET: [SECRET]}))
    error = '{"jsonrpc":"2.0","id":$ID,"error":{"code":1,"message":"' + SECRET + '"}}'
    assert SECRET in client.call("read", steps=[{"line": error}])["error"]["message"]
    assert refused(client.call("echo", password=SECRET))
    client.close()
    files = [path for path in work.home.rglob("*") if path.is_file()]
    assert len(events(work, "call")) == 2
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []
    assert os.name != "posix" or all(
        path.stat().st_mode & 0o077 == 0 for path in files if "audit" in path.parts
    )


def test_the_log_is_off_only_when_asked(work):
    work.pin(tools=[READ])
    client = work.proxy("srv", "--no-audit")
    client.open()
    assert not refused(client.call("read"))
    assert list(work.home.rglob("*.jsonl")) == []
