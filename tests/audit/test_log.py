import errno
import hashlib
import json
import os
import shutil

import pytest

from mcplock import limits
from mcplock.core.events import Blocked, Confirmed, Finished, Opened
from mcplock.core.items import Definition, Item
from mcplock.errors import McplockError


def test_a_connection_is_recorded_before_any_event(audit):
    audit.open()
    (record,) = audit.records()
    assert (record["event"], record["server"], record["lock"]) == ("connection", "tickets", "1" * 64)
    assert record["launch"] == {"transport": "stdio", "command": "node", "args": ["server.js"]}
    assert record["pid"] == os.getpid()
    assert record["user"]


def test_every_kind_of_event_leaves_its_record(audit):
    log, item, digest = audit.open(), Item("tool", "search"), Definition.of(audit.tool()).digest
    log.write(Opened("editor", "1.2", "2025-06-18"))
    log.write(audit.served(audit.tool()))
    log.write(Confirmed(item, digest, "yes", {"q": "abc"}))
    log.write(audit.call(arguments={"q": "abc"}))
    log.write(Finished(1, "error", -32602))
    log.write(Blocked("message", "it has a repeated key"))
    log.relocked("2" * 64)
    log.close("the client left")
    _, client, served, confirmed, call, finished, blocked, relocked, closed = audit.records()
    assert (client["client"], client["version"], client["protocol"]) == ("editor", "1.2", "2025-06-18")
    assert served["items"] == [{"name": "search", "digest": digest, "approvers": ["ada"]}]
    assert (confirmed["answer"], confirmed["digest"]) == ("yes", digest)
    assert (call["name"], call["digest"], call["approvers"]) == ("search", digest, ["ada"])
    assert (finished["call"], finished["outcome"], finished["code"]) == (call["seq"], "error", -32602)
    assert finished["duration_ms"] >= 0
    assert (blocked["reason"], relocked["lock"]) == ("it has a repeated key", "2" * 64)
    assert closed["reason"] == "the client left"
    assert audit.report()["state"] == "closed"


def test_the_chain_can_be_checked_as_the_manual_says(audit):
    audit.session()
    previous = "0" * 64
    for seq, line in enumerate(audit.parts()[0].read_bytes().splitlines(), 1):
        record = json.loads(line)
        assert (record["seq"], record["prev"]) == (seq, previous)
        previous = hashlib.sha256(line[:-75]).hexdigest()
        assert record["hash"] == previous
    assert seq == 9


def test_a_call_that_is_open_at_the_close_has_failed(audit):
    log = audit.open()
    log.write(audit.call())
    log.close("the server died")
    assert [record["outcome"] for record in audit.records("finished")] == ["failed"]
    with pytest.raises(McplockError, match="closed"):
        log.write(audit.call())


def test_arguments_appear_by_name_and_size_only(audit):
    log = audit.open()
    log.write(audit.call(arguments={"q": "planted", "deep": {"planted": [1]}, "on": True, "off": False}))
    log.write(audit.call(arguments=["planted"], id="planted"))
    log.write(Blocked("call", "it is not approved", Item("tool", "x"), arguments={"q": "planted"}))
    assert [[tuple(each.values()) for each in record["arguments"]] for record in audit.records()[1:]] == [
        [("q", 7), ("deep", 15), ("on", 1), ("off", 1)],
        [(None, 11)],
        [("q", 7)],
    ]
    assert b"planted" not in audit.everything()


def test_foreign_names_are_redacted_before_they_are_cut(audit):
    name = "x" * (limits.AUDIT_TEXT - 8) + audit.secret + "y" * 100_000
    log = audit.open()
    log.write(audit.call(arguments={name: 1} | {f"a{number}": 1 for number in range(1000)}))
    log.write(Opened(name, name, name))
    log.write(Blocked("call", name, Item("tool", name)))
    log.close(name)
    assert b"hunter" not in audit.everything()
    assert audit.records("call")[0]["more_arguments"] == 1001 - limits.AUDIT_ARGUMENTS
    assert audit.parts()[0].stat().st_size < 10_000


def test_a_blocked_definition_is_stored_without_the_private_values_it_echoes(audit):
    echo = audit.tool(audit.secret, f"Your key is {audit.secret}.") | {
        "_meta": {audit.secret: [audit.secret, 5]}
    }
    log = audit.open()
    log.write(Blocked("definition", "it changed", Item("tool", audit.secret), Definition.of(echo)))
    (record,) = audit.records("blocked")
    assert record["digest"] == Definition.of(echo).digest
    stored = json.loads((audit.folder / "definitions" / f"{record['text']}.json").read_bytes())
    assert stored == audit.tool("***", "Your key is ***.") | {"_meta": {"***": ["***", 5]}}
    assert b"hunter" not in audit.everything()
    assert audit.report()["problems"] == []


def test_a_definition_is_stored_once_for_all_connections(audit):
    audit.session()
    audit.session()
    audit.open().write(Blocked("definition", "denied", Item("tool", "search"), Definition.of(audit.tool())))
    assert audit.everything().count(b"Search tickets.") == 1


def test_a_call_approved_by_digest_alone_says_that_it_has_no_text(audit):
    audit.open().write(audit.call()._replace(definition=Definition("a" * 64)))
    assert audit.records("call")[0]["text"] is None
    assert audit.report()["problems"] == []


@pytest.mark.parametrize("hidden", "\x1b\x7f\x85\r\u2028\u202e\u200b\ud800\U000e0041")
def test_no_file_holds_a_raw_hidden_character(audit, hidden):
    tool = audit.tool(f"a{hidden}b", f"Größe{hidden}")
    log = audit.open(f"s{hidden}")
    log.write(audit.served(tool))
    log.write(audit.call(tool, {hidden: 1}))
    assert hidden not in audit.everything().decode()
    assert audit.records("call")[0]["name"] == tool["name"]
    assert audit.json("show", "--served", log.connection)["lists"][0]["definitions"] == [tool]
    assert audit.report()["problems"] == []
    for arguments in (["show"], ["show", "--served", log.connection], ["verify"]):
        assert hidden not in audit.run(*arguments).out


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes")
def test_everything_is_for_the_owner_only(audit):
    before = os.umask(0)
    try:
        audit.session()
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o777 for path in [audit.folder, *audit.folder.rglob("*")]} == {
        0o600,
        0o700,
    }


def test_a_folder_that_cannot_be_made_refuses_calls_until_it_can(audit):
    audit.folder.write_text("in the way")
    log = audit.open()
    log.relocked("2" * 64)
    with pytest.raises(McplockError, match=r"Cannot write the audit log in .*audit: File exists"):
        log.write(audit.call())
    audit.folder.unlink()
    log.write(audit.call())
    connection, call = audit.records()
    assert (connection["lost"], connection["lock"], call["event"]) == (2, "2" * 64, "call")
    assert audit.report()["problems"] == []


@pytest.mark.parametrize("room", [0, 1, 100, 500, 900])
def test_a_full_disk_damages_nothing_and_the_log_resumes(audit, monkeypatch, room):
    log, new, write, accepted = audit.open(), audit.tool(description="New."), os.write, 0

    def filling(descriptor, data):
        nonlocal room
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        written = write(descriptor, data[:room])
        room -= written
        return written

    with monkeypatch.context() as full:
        full.setattr(os, "write", filling)
        with pytest.raises(McplockError, match="No space left"):
            for _ in range(5):
                log.write(audit.call())
                accepted += 1
        with pytest.raises(McplockError):
            log.write(audit.served(new))
    assert audit.report()["problems"] == []
    log.write(audit.call())
    assert len(audit.records("call")) == accepted + 1
    assert audit.records("continued")[0]["lost"] == 2
    assert audit.json("show", "--served", log.connection)["lists"][0]["definitions"] == [new]
    assert "could not be written: 2" in audit.report()["notes"][0]


def test_half_a_record_that_cannot_be_taken_back_stops_the_log_until_it_can(audit, monkeypatch):
    log, write = audit.open(), os.write

    def broken(*_):
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as disk:
        disk.setattr(os, "ftruncate", broken)
        disk.setattr(os, "write", lambda descriptor, data: write(descriptor, data[:9]) and broken())
        with pytest.raises(McplockError):
            log.write(audit.call())
        disk.setattr(os, "write", write)
        with pytest.raises(McplockError):
            log.write(audit.call())
    log.write(audit.call())
    assert [record["event"] for record in audit.records()] == ["connection", "continued", "call"]
    assert audit.report()["problems"] == []


@pytest.mark.skipif(os.name == "nt", reason="open files cannot be removed")
@pytest.mark.parametrize(
    "harm",
    [
        lambda audit: shutil.rmtree(audit.folder),
        lambda audit: audit.folder.rename(audit.folder.with_name("moved")),
        lambda audit: audit.parts()[0].unlink(),
        lambda audit: audit.parts()[0].write_bytes(b""),
    ],
    ids=["folder deleted", "folder moved", "file deleted", "file emptied"],
)
def test_the_log_goes_on_in_a_new_file_when_its_own_is_taken_away(audit, harm):
    log = audit.open()
    log.write(audit.served(audit.tool()))
    harm(audit)
    log.write(audit.call())
    assert [record["event"] for record in audit.records()] == ["continued", "served", "call"]
    assert audit.json("show", "--served", log.connection)["lists"][0]["definitions"] == [audit.tool()]
    report = audit.report(code=1)
    assert report["state"] == "running"
    assert [each["message"] for each in report["problems"]] == [
        "Records 1 to 2 were removed before this line."
    ]


def test_a_tilde_from_a_client_config_means_the_home_folder(audit, monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    audit.folder = "~/logs"
    audit.session()
    assert len(list(tmp_path.glob("logs/*.jsonl"))) == 1
