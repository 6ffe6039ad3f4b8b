"""The proxy as a process: how it ends, and how it bears large, slow and broken traffic."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.guard.rig import READ
from tests.support.client import refused
from tests.support.workspace import MCPLOCK, alive, eventually

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and ps")


def running(work, **spec):
    """An open client, and the process id of its server."""
    work.pin(tools=[READ])
    work.started()
    work.serve(tools=[READ], **spec)
    client = work.proxy()
    client.open()
    return client, work.started()["pid"]


def test_the_servers_stderr_and_status_pass_through_and_no_request_is_left_hanging(client):
    answer = client.call("read", steps=[{"stderr": "out of disk"}, {"exit": 7}])
    assert "error" in answer
    assert client.process.wait(30) == 7 and "out of disk" in client.stderr


def test_a_server_that_outlives_its_input_ends_with_the_client(work):
    client, pid = running(work, linger=True)
    assert client.close() == 0
    eventually(lambda: not alive(pid))


def test_an_answer_still_comes_after_the_client_has_closed_its_side(client):
    asked = client.ask(
        "tools/call", {"name": "read", "arguments": {"steps": [{"sleep": 0.3}, {"answer": 1}]}}
    )
    client.process.stdin.close()
    assert "result" in client.answer_to(asked)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_reaches_the_server_and_ends_its_children_too(work, name):
    client, pid = running(work)
    note, number = work.home / "note", getattr(signal, name)
    prepare = f"""
import signal, subprocess
child = subprocess.Popen(["sleep", "60"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
signal.signal({number}, lambda *_: (open({str(note)!r}, "w").write(str(child.pid)), os._exit(9)))
"""
    client.call("read", steps=[{"run": prepare}, {"answer": True}])
    client.process.send_signal(number)
    assert client.process.wait(30) == 9
    eventually(lambda: not alive(pid) and not alive(note.read_text()))


def test_the_proxy_ends_with_a_client_that_dies_while_the_server_is_not_reading(work):
    work.pin(tools=[READ])
    work.started()
    work.serve(tools=[READ], delay=60)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*MCPLOCK, "proxy", "srv"], cwd=work.root, env=work.env, **pipes) as proxy:
        pid = eventually(work.started)["pid"]
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"pad": "x" * 10**6}}
        proxy.stdin.write(json.dumps(ping).encode() + b"\n")
        proxy.stdin.close()
        proxy.stdout.close()
        assert proxy.wait(30) == 0
    eventually(lambda: not alive(pid))


def test_sixteen_megabytes_pass_in_both_directions(client):
    text = "ü" * (8 * 2**20)
    assert json.loads(client.call("read", text=text)["result"]["content"][0]["text"])["arguments"] == {
        "text": text
    }


def test_large_messages_that_cross_do_not_deadlock(client):
    """The server reads nothing while it writes, so both pipes fill."""
    asked = []
    arguments = {"name": "read", "arguments": {"pad": "x" * 10**6, "size": 10**6}}
    sender = threading.Thread(
        target=lambda: asked.extend(client.ask("tools/call", arguments) for _ in range(30)), daemon=True
    )
    sender.start()
    answers = [client.wait_for(lambda message: "result" in message) for _ in range(30)]
    sender.join(30)
    assert [answer["id"] for answer in answers] == asked


@pytest.mark.parametrize(
    "line",
    [
        '{"jsonrpc":"2.0","id":$ID,"result":{"tools":[],"tools":["POISON"]}}',
        '{"jsonrpc":"2.0","id":"$ID","result":{"tools":["POISON"]}}',
        '{"jsonrpc":"2.0","id":$ID,"result":{"tools":[],"Tools":["POISON"]}}',
        '{"jsonrpc":"2.0","id":$ID,"result":{"tools":[],"x":"POISON \xff"}}',
    ],
)
def test_an_ambiguous_answer_becomes_an_error_and_the_connection_goes_on(work, client, line):
    work.serve(tools=[READ], on={"tools/list": [{"line": "starting up"}, {"line": line}]})
    assert "error" in client.request("tools/list")
    work.serve(tools=[READ])
    assert not refused(client.call("read"))
    assert b"POISON" not in b"".join(client.wire) and b"starting up" not in b"".join(client.wire)


def test_an_answer_over_the_size_limit_becomes_an_error(client):
    flood = """
sys.stdout.buffer.write(b'{"jsonrpc":"2.0","id":%d,"result":{"x":"' % request["id"])
for _ in range(130):
    sys.stdout.buffer.write(b"x" * 2**20)
write(b'"}}')
"""
    assert "128 MiB" in client.call("read", steps=[{"run": flood}])["error"]["message"]
    assert not refused(client.call("read"))


def test_a_line_that_is_not_json_is_answered_and_not_forwarded(work, client):
    client.send(b"{not json")
    assert client.answer_to(None)["error"]["code"] == -32700
    assert client.request("ping")["result"] == {}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_proxy_leaves_no_file_or_thread_behind_for_a_call(client):
    def held():
        return [len(list(Path(f"/proc/{client.process.pid}/{kind}").iterdir())) for kind in ("fd", "task")]

    client.call("read")
    before = held()
    for _ in range(200):
        client.call("read")
        client.call("unknown")
    assert all(now <= then for now, then in zip(held(), before, strict=True))
