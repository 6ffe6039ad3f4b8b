import hashlib
import json
import shutil
import subprocess

import pytest

from mcplock import limits


def rewrite(audit, change):
    (part,) = audit.parts()
    lines = part.read_bytes().splitlines(keepends=True)
    change(lines)
    part.write_bytes(b"".join(lines))


def resealed(line, previous=None):
    body = line.rstrip()[:-75]
    body = body[:-65] + previous.encode() + b'"' if previous else body
    return body + b',"hash":"%b"}\n' % hashlib.sha256(body).hexdigest().encode()


def test_closed_crashed_and_running_connections_are_told_apart(audit):
    audit.session(server="closed")
    audit.crash(audit.open("crashed"))
    audit.open("running")
    reports = audit.json("verify")["connections"]
    assert sorted(report["state"] for report in reports) == ["closed", "crashed", "running"]
    assert all(report["state"] == report["server"] for report in reports)


@pytest.mark.parametrize("index", range(9))
def test_an_edited_record_is_named(audit, index):
    audit.session()
    rewrite(audit, lambda lines: lines.insert(index, lines.pop(index).replace(b"tickets", b"tockets")))
    assert audit.faults() == [("edited", f"jsonl:{index + 1}")]
    assert f"{audit.parts()[0].name}:{index + 1}: " in audit.run("verify").out


def test_no_changed_byte_goes_unnoticed(audit):
    audit.session(calls=0)
    (part,) = audit.parts()
    data = part.read_bytes()
    for offset in [*range(0, len(data), 11), len(data) - 1]:
        part.write_bytes(data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :])
        assert audit.run("verify").code == 1, offset


@pytest.mark.parametrize(("index", "line"), [(0, 1), (4, 5), (7, 8), (8, 8)])
def test_a_removed_record_is_named(audit, index, line):
    audit.session()
    rewrite(audit, lambda lines: lines.pop(index))
    assert audit.faults() == [("removed", f"jsonl:{line}")]


@pytest.mark.parametrize("index", [0, 3, 7])
def test_reordered_records_are_named(audit, index):
    audit.session()
    rewrite(audit, lambda lines: lines.insert(index, lines.pop(index + 1)))
    assert audit.faults() == [("reordered", f"jsonl:{max(index + 1, 2)}")]


@pytest.mark.parametrize("index", [3, 9])
def test_a_repeated_record_is_named(audit, index):
    audit.session()
    rewrite(audit, lambda lines: lines.insert(index, lines[2]))
    assert audit.faults() == [("inserted", f"jsonl:{index + 1}")]


@pytest.mark.parametrize("junk", [b"{}\n", b"[1]\n", b"\xff\x00\n", b'"x"\n', b"{"])
def test_anything_added_after_the_close_is_named(audit, junk):
    audit.session()
    rewrite(audit, lambda lines: lines.append(junk))
    assert audit.faults() == [("edited", "jsonl:10")]


def test_a_record_from_another_connection_is_named(audit):
    audit.session()
    foreign = audit.parts()[0].read_bytes().splitlines(keepends=True)[2]
    shutil.rmtree(audit.folder)
    audit.session()
    rewrite(audit, lambda lines: lines.insert(2, foreign))
    assert audit.faults() == [("inserted", "jsonl:3")]


@pytest.mark.parametrize(("index", "fault"), [(2, ("edited", "jsonl:4")), (8, ("head", "jsonl:9"))])
def test_an_edit_with_a_fresh_hash_is_found(audit, index, fault):
    audit.session()
    rewrite(
        audit, lambda lines: lines.insert(index, resealed(lines.pop(index).replace(b"tickets", b"other")))
    )
    assert audit.faults() == [fault]


@pytest.mark.parametrize("cut", [lambda line: b"", lambda line: line[:50]], ids=["whole", "half"])
def test_the_last_record_of_a_crashed_connection_cannot_be_dropped(audit, cut):
    log = audit.open()
    log.write(audit.call())
    audit.crash(log)
    rewrite(audit, lambda lines: lines.append(cut(lines.pop())))
    assert audit.faults() == [("removed", "jsonl:1")]


def test_a_crash_in_the_middle_of_a_write_is_no_fault(audit):
    audit.crash(audit.open())
    rewrite(audit, lambda lines: lines.append(b'{"time":"20'))
    report = audit.report()
    assert (report["state"], report["records"]) == ("crashed", 1)
    assert "never finished" in report["notes"][0]
    assert audit.run("show").code == 0


@pytest.mark.parametrize("index", [0, 1, -1])
def test_a_removed_part_is_found(audit, monkeypatch, index):
    monkeypatch.setattr(limits, "AUDIT_PART_BYTES", 1000)
    audit.session(calls=6)
    audit.parts()[index].unlink()
    assert [fault for fault, _ in audit.faults()] == ["removed"]


@pytest.mark.parametrize(("pattern", "fault"), [("*.jsonl", "removed"), ("index/*.head", "head")])
def test_a_removed_file_is_found(audit, pattern, fault):
    audit.session()
    next(audit.folder.glob(pattern)).unlink()
    assert [found for found, _ in audit.faults()] == [fault]


@pytest.mark.parametrize("text", [None, "", '{"name": "search"}'])
def test_a_stored_definition_that_is_missing_or_edited_is_named(audit, text):
    log = audit.session()
    (stored,) = audit.folder.glob("definitions/*")
    stored.unlink() if text is None else stored.write_text(text)
    assert audit.faults() == [("definition", "jsonl:2")]
    shown = audit.run("show", "--served", log.connection)
    assert (shown.code, shown.out) == (2, "")
    assert stored.name in shown.err


@pytest.mark.parametrize(
    "copy",
    [lambda data: data.replace(b"\n", b"\r\n"), lambda data: b"\xef\xbb\xbf" + data, bytes.rstrip],
    ids=["CRLF", "BOM", "no last line break"],
)
def test_a_copy_made_by_an_editor_has_the_same_head(audit, copy):
    audit.session()
    before = audit.report()
    audit.parts()[0].write_bytes(copy(audit.parts()[0].read_bytes()))
    assert audit.report() == before


def test_a_kept_head_still_matches_after_the_chain_has_grown(audit):
    log = audit.open()
    head = audit.report()["head"]
    log.write(audit.call())
    assert audit.report("--head", head)["head"] != head


@pytest.mark.parametrize("keep", [9, 4], ids=["rewritten", "cut short"])
def test_only_a_kept_head_finds_a_thorough_forgery(audit, keep):
    log = audit.session()
    head = audit.report()["head"]

    def forge(lines):
        del lines[keep:]
        for index in range(2, keep):
            lines[index] = resealed(
                lines[index].replace(b'"ada"', b'"eve"'), json.loads(lines[index - 1])["hash"]
            )
        noted = audit.folder / "index" / f"{log.connection}.head"
        noted.write_text(f"{keep}:{json.loads(lines[-1])['hash']}\n")

    rewrite(audit, forge)
    assert audit.report()["problems"] == []
    assert audit.faults("--head", head) == [("head", f"jsonl:{keep}")]


@pytest.mark.parametrize("format_", ["text", "json"])
def test_kept_output_finds_a_connection_removed_without_trace(audit, tmp_path, format_):
    audit.session()
    log, kept = audit.session(), tmp_path / "kept"
    kept.write_text(audit.run("verify", "--format", format_).out)
    assert "2 kept heads matched" in audit.run("verify", "--heads", str(kept)).out
    for path in list(audit.folder.rglob(f"{log.connection}*")):
        path.unlink()
    assert audit.run("verify").code == 0
    result = audit.run("verify", "--heads", str(kept))
    assert result.code == 1
    assert f"FAILED {log.connection}: missing" in result.out


@pytest.mark.parametrize(
    "spoil", [lambda head: "", lambda head: head[:-1], lambda head: f"{head} {head[:-9]}"]
)
def test_a_head_that_is_not_whole_is_refused(audit, spoil):
    audit.session()
    result = audit.run("verify", "--head", spoil(audit.report()["head"]))
    assert result.code == 2
    assert "CONNECTION:NUMBER:HASH" in result.err


def test_nothing_to_check_is_not_a_pass(audit):
    assert "no audit folder" in audit.run("verify").err
    audit.folder.mkdir()
    assert audit.run("verify").code == 2


def test_an_emptied_head_file_does_not_pass_a_cut_chain_off_as_a_crash(audit):
    audit.session()
    rewrite(audit, lambda lines: lines.pop())
    next(audit.folder.glob("index/*.head")).write_text("")
    assert audit.faults() == [("head", "head")]


def test_records_that_verify_passes_over_as_expired_are_not_shown_either(audit):
    log = audit.session()
    (audit.folder / "index" / "expired").write_text(log.connection)
    assert audit.report()["state"] == "expired"
    assert audit.json("show")["records"] == []


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_script_in_the_manual_finds_the_same_head(audit, pytestconfig):
    audit.session(tool=audit.tool("Größe 😀\u2028"))
    manual = (pytestconfig.rootpath / "docs" / "audit.md").read_text(encoding="utf-8")
    command = ["node", "--input-type=module", "-e", manual.partition("```js")[2].partition("```")[0]]
    printed = subprocess.check_output(command, input=audit.parts()[0].read_bytes())
    assert printed.decode().strip() == audit.report()["head"]
