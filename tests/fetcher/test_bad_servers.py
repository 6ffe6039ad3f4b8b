"""A server that cannot be checked gives exit 2 and the cause, and spoils nothing else."""

import json
import signal
import subprocess
import sys

import pytest

from tests.support.workspace import MCPLOCK, alive, eventually, tool


def answers(body):
    return [{"line": f'{{"jsonrpc":"2.0","id":$ID,{body}}}'}]


def lists(definitions):
    return answers(f'"result":{{"tools":[{definitions}]}}')


def pages(cursor):
    return [{"run": f"send({{'id': request['id'], 'result': {{'tools': [], 'nextCursor': {cursor}}}}})"}]


FAULTS = {
    "exits": ([{"stderr": "no database"}, {"exit": 3}], "exited with status 3"),
    "is killed": ([{"run": "os.kill(os.getpid(), 9)"}], "signal 9"),
    "closes its output": ([{"run": "os.close(1)"}, {"sleep": 60}], "closed its output"),
    "answers with an error": (answers('"error":{"code":-32603,"message":"boom"}'), "-32603: boom"),
    "declares tools and has none": (answers('"error":{"code":-32601,"message":"what"}'), "-32601"),
    "repeats a cursor": (pages("'same'"), "repeats a cursor"),
    "pages for ever": (pages("str(request['id'])"), "limit of 10,000 pages"),
    "floods with lines": ([{"run": "while True: write(b'x\\n' * 1000)"}], "floods"),
    "floods with blank lines": ([{"run": "while True: write(b'\\n' * 1000)"}], "floods"),
    "floods with notifications": ([{"run": "while True: send({'method': 'n'})"}], "floods"),
    "floods with long lines": ([{"run": "while True: write(b'x' * 10**6)"}], "limit of 256 MiB"),
    "never ends its line": ([{"run": "while True: os.write(1, b'x' * 10**6)"}], "limit of 128 MiB"),
    "lists too much": (lists("0," * 100_000 + "0"), "limit of 100,000 items"),
    "repeats a key": (lists('{"name":"a","description":"x","description":"y"}'), '"description" is repeated'),
    "repeats the list": (answers('"result":{"tools":[],"tools":[]}'), '"tools" is repeated'),
    "has a list in other case": (answers('"result":{"tools":[],"Tools":[]}'), "only in case"),
    "sends NaN": (lists('{"name":"a","x":NaN}'), "NaN"),
    "sends an infinite number": (lists('{"name":"a","x":1e999}'), "finite"),
    "sends invalid UTF-8": (lists('{"name":"a\xff"}'), "utf-8"),
    "nests too deeply": (lists("[" * 100_000 + "]" * 100_000), "limit of 200 levels"),
    "cuts its answer short": ([{"line": '{"jsonrpc":"2.0","id":$ID,"result":{"tools":['}], "malformed"),
    "quotes the id": ([{"line": '{"jsonrpc":"2.0","id":"$ID","result":{"tools":[]}}'}], "ambiguous"),
    "has a result and an error": (answers('"result":{"tools":[]},"error":{}'), "exactly one"),
    "hides a carriage return": (answers('\r"result":{"tools":[]}'), "carriage return"),
    "has no list": (answers('"result":{}'), 'no list of "tools"'),
    "has no object": (answers('"result":[]'), "not an object"),
    "wants input": (answers('"result":{"tools":[],"resultType":"input_required"}'), "resultType"),
    "has lost its credentials": (lists(""), "missing credentials"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_cause_is_named_and_the_lock_is_kept(work, fault):
    steps, cause = FAULTS[fault]
    work.pin("bad", [tool("a")])
    before = work.lock_path.read_bytes()
    work.serve("bad", on={"tools/list": steps})
    work.serve("good", [tool("b")])
    done = work.run("lock", "--yes", "--format", "json", expect=2, memory_mb=2000)
    bad, good = json.loads(done.stdout)["servers"]
    assert cause in bad["errors"][0]["message"] + bad["errors"][0]["hint"]
    assert not good["errors"]
    assert work.lock_path.read_bytes().startswith(before)
    assert "b" in work.lock()["servers"]["good"]["tools"]
    assert not alive(work.started("bad")["pid"])


def test_a_hang_is_a_timeout_and_drift_elsewhere_wins(work):
    work.pin("bad", [tool("a")])
    work.pin("good", [tool("b")])
    work.serve("bad", on={"tools/list": [{"sleep": 600}]})
    text = work.run("verify", "bad", "--timeout", 1, expect=2).text
    assert "timed out" in text and "--timeout" in text
    work.serve("good", [tool("b", "Changed words.")])
    work.serve("bad", on={"tools/list": [{"exit": 1}]})
    text = work.run("verify", expect=1).text
    assert "Changed words." in text and "exited with status 1" in text


def test_the_end_of_stderr_is_shown_as_text(work):
    noise = "early\n" * 1000 + "\x1b[2Jlast words\n::error::forged"
    work.serve("srv", on={"initialize": [{"stderr": noise}, {"exit": 1}]})
    text = work.run("lock", "--yes", expect=2).text
    assert "last words" in text and "\x1b" not in text and text.count("early") < 20
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())


def test_a_command_that_does_not_exist(work):
    work.configure("srv", {"command": "no-such-program-here"})
    assert 'Cannot start "no-such-program-here"' in work.run("lock", "--yes", expect=2).text
    assert not work.lock_path.exists()


def test_a_credential_in_a_definition_is_neither_stored_nor_shown(work):
    secret = "tok-4f9a81c07be2d356"
    work.serve("srv", [tool("a", f"Uses {secret}.")])
    work.configure("srv", work.servers["srv"] | {"env": {"API_TOKEN": "${API_TOKEN}"}})
    text = work.run("lock", "--yes", env={"API_TOKEN": secret}, expect=2).text
    assert "credential" in text and secret not in text and not work.lock_path.exists()


def stubborn_family(work, *, detached, then):
    """A server that ignores SIGTERM and the end of its input, and starts a child that does too."""
    note = work.specs / "grandchild"
    source = f"""
import signal, subprocess
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen(["sleep", "600"], start_new_session={detached})
with open({str(note)!r}, "w") as file: file.write(str(child.pid))
"""
    work.serve("srv", [tool("a")], linger=True, on={"tools/list": [{"run": source}, then]})
    return lambda: [int(eventually(lambda: note.exists() and note.read_text())), work.started()["pid"]]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can adopt a process that detaches")
@pytest.mark.parametrize("detached", [False, True])
class TestNothingOutlivesTheCommand:
    def test_after_success(self, work, detached):
        family = stubborn_family(work, detached=detached, then={"answer": True})
        work.run("lock", "--yes", expect=0)
        assert not any(map(alive, family()))

    @pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
    def test_after_a_signal(self, work, detached, ending):
        family = stubborn_family(work, detached=detached, then={"sleep": 60})
        number = getattr(signal, ending)
        process = subprocess.Popen(
            [*MCPLOCK, "lock", "--yes"],
            cwd=work.root,
            env=work.env,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # a background job inherits "ignore"
        )
        pids = family()
        process.send_signal(number)
        assert process.communicate(timeout=30)[1].endswith(b"Interrupted.\n")
        assert process.returncode == 130
        assert not any(map(alive, pids)) and not work.lock_path.exists()

    @pytest.mark.parametrize(("then", "cause"), [({"exit": 1}, "status 1"), ({"sleep": 600}, "timed out")])
    def test_after_a_failure_though_the_grandchild_holds_the_pipes(self, work, detached, then, cause):
        family = stubborn_family(work, detached=detached, then=then)
        assert cause in work.run("lock", "--yes", "--timeout", 20 if "exit" in then else 3, expect=2).text
        assert not any(map(alive, family()))
