import os
import time

import pytest

from mcplock import limits
from mcplock.audit import layout, retention
from mcplock.core.events import Blocked
from mcplock.core.items import Definition, Item


def age(audit, days):
    for path in audit.folder.rglob("*"):
        then = path.stat().st_mtime - days * layout.DAY
        os.utime(path, (then, then))


def sweep(audit):
    retention.sweep(layout.Folder(str(audit.folder)))


def servers(audit):
    return sorted(report["server"] for report in audit.json("verify")["connections"])


def test_a_new_connection_clears_out_old_ones_with_the_texts_that_only_they_used(audit):
    old = audit.session(server="old", tool=audit.tool(description="Only old."))
    audit.session(server="old too")
    age(audit, 2)
    audit.session(server="recent")
    (audit.folder / "notes.jsonl").write_text("")
    age(audit, limits.AUDIT_DAYS - 1)
    audit.open("new").close("done")
    assert servers(audit) == ["new", "recent"]
    assert b"Only old." not in audit.everything()
    assert not list(audit.folder.rglob(f"{old.connection}*"))
    assert (audit.folder / "notes.jsonl").exists()


def test_the_oldest_connections_make_way_when_the_folder_is_full(audit, monkeypatch):
    for number in range(5):
        audit.session(server=str(number), tool=audit.tool(description=str(number) * 100_000))
        age(audit, 1)
    monkeypatch.setattr(limits, "AUDIT_BYTES", 250_000)
    sweep(audit)
    assert servers(audit) == ["3", "4"]
    assert len(audit.everything()) < 250_000


def test_a_running_connection_is_kept_however_old_and_large(audit, monkeypatch):
    log = audit.open()
    log.write(audit.served(audit.tool()))
    age(audit, 1000)
    monkeypatch.setattr(limits, "AUDIT_BYTES", 1)
    sweep(audit)
    assert (audit.report()["state"], audit.report()["records"]) == ("running", 2)


def test_one_long_connection_stays_within_its_bound_and_keeps_its_list(audit, monkeypatch):
    monkeypatch.setattr(limits, "AUDIT_PART_BYTES", 20_000)
    monkeypatch.setattr(limits, "AUDIT_CONNECTION_BYTES", 100_000)
    log = audit.open()
    log.write(audit.served(audit.tool()))
    early = audit.report()["head"]
    for number in range(200):
        restless = Definition.of(audit.tool(description=f"{number:5000}"))
        log.write(Blocked("definition", "it changed", Item("tool", "other"), restless))
    log.close("done")
    age(audit, 1)
    sweep(audit)
    assert len(audit.everything()) < 120_000
    assert "Retention has removed the records before" in audit.report()["notes"][0]
    assert [each["definitions"] for each in audit.json("show", "--served", log.connection)["lists"]] == [
        [audit.tool()]
    ]
    assert "cannot be checked" in audit.report("--head", early, code=2)["unchecked"][0]
    audit.parts()[0].unlink()
    assert audit.faults() == [("removed", "jsonl:1")]


def test_a_connection_that_runs_for_months_drops_its_old_parts(audit, monkeypatch):
    log, now = audit.open(), time.time()
    monkeypatch.setattr(retention, "sweep", lambda folder: None)
    for days in (2, 4, limits.AUDIT_DAYS + 3):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * layout.DAY)
        log.write(audit.call())
    assert [part.name.split(".")[1] for part in audit.parts()] == ["000002", "000003", "000004"]
    assert audit.report()["problems"] == []


def test_a_kept_head_that_retention_removed_is_neither_a_pass_nor_tampering(audit):
    audit.session()
    head = audit.report()["head"]
    age(audit, limits.AUDIT_DAYS + 1)
    sweep(audit)
    assert audit.report("--head", head, code=2)["state"] == "expired"


def test_a_sweep_that_was_cut_short_is_no_fault_and_is_finished_later(audit, monkeypatch):
    old = audit.session(server="old")
    age(audit, limits.AUDIT_DAYS + 1)
    audit.open("new")

    def interrupted(path):
        os.unlink(path)
        raise InterruptedError

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(retention, "_unlink", interrupted)
        sweep(audit)
    assert {each["state"] for each in audit.json("verify")["connections"]} == {"expired", "running"}
    sweep(audit)
    assert not list(audit.folder.rglob(f"{old.connection}*"))


def test_a_text_that_is_taken_up_during_a_sweep_stays(audit, monkeypatch):
    audit.session(server="old")
    age(audit, limits.AUDIT_DAYS + 1)
    log, replace = audit.open("new"), os.replace

    def just_before(source, target):
        if target.endswith("removing.tmp"):
            log.write(audit.served(audit.tool()))
        replace(source, target)

    monkeypatch.setattr(os, "replace", just_before)
    sweep(audit)
    assert audit.report()["records"] == 2
