"""A lock is read one way, however it was saved, and damage is named with its line."""

import codecs
import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mcplock.core import strictjson
from mcplock.core.items import INSTRUCTIONS, TOOLS, Definition, identify
from mcplock.core.lock import Approval, Denial, Entry, Pending, Pin, Variant
from mcplock.errors import McplockError
from mcplock.lockfile.document import LockDocument
from tests.support import values
from tests.support.workspace import tool

STORED = (Path(__file__).parents[2] / "fixtures/format-1/mcplock.yaml").read_bytes()
TEXT = STORED.decode()


def read(data):
    return LockDocument(data, "mcplock.yaml").entries()


def redumped(**style):
    return yaml.dump(yaml.safe_load(STORED), Dumper=yaml.CSafeDumper, **style).encode()


SAVED = {
    "CRLF": STORED.replace(b"\n", b"\r\n"),
    "byte order mark": codecs.BOM_UTF8 + STORED,
    "no final newline": STORED.rstrip(),
    "blank lines and comments": re.sub(rb"\n(  \w+:|      \w+:)\n", rb"\n\n  # Why.\n\1  # More.\n", STORED),
    "document markers": b"---\n" + STORED + b"...\n",
    "version last": STORED.replace(b"version: 1\n", b"") + b"version: 1\n",
    "single quotes": re.sub(rb'(sha256|approved_at): "(.*)"', rb"\1: '\2'", STORED),
    "no quotes": re.sub(rb'(sha256|approved_at): "(.*)"', rb"\1: \2", STORED),
    "digests in capitals": re.sub(rb'(?<=sha256: ")\w+', lambda digest: digest[0].upper(), STORED),
    "another YAML writer": redumped(),
    "indented by four": redumped(indent=4),
    "flow style": redumped(default_flow_style=True),
    "JSON": json.dumps(yaml.safe_load(STORED), indent=2, ensure_ascii=False).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(form):
    assert SAVED[form] != STORED
    entries, expected = read(SAVED[form]), read(STORED)
    if form == "no final newline":  # which was the end of the last signature's armor
        entries[-1], expected[-1] = (one[-1]._replace(signatures=()) for one in (entries, expected))
    assert entries == expected
    lock = LockDocument(SAVED[form], "mcplock.yaml")
    assert read(lock.with_entries({"wiki": None})) == expected[:-1]


def test_a_rewrite_keeps_comments_and_line_ends():
    data = STORED.replace(b"  clock:\n", b"  # Ask ops first.\n  clock:\n").replace(b"\n", b"\r\n")
    lock = LockDocument(data, "mcplock.yaml")
    assert lock.with_entries({"clock": lock.entry("clock")}) == data


DAMAGE = [
    ('"Be brief."', '"Be rude."', "does not match its sha256"),
    ('"Changed."', '"Edited."', "does not match its sha256"),
    ('"tickets.json"', '"other.json"', "does not match its sha256"),
    ('"name": "triage"', '"name": "triage", "name": "triage"', "repeated"),
    ("      triage:", "      renamed:", "has another name"),
    ("    owner: support-team", "    ownr: support-team", 'unknown key "ownr"'),
    ("version: 1", "version: 1\nextra: 1", 'unknown key "extra"'),
    ("version: 1", "version: 2", "upgrade"),
    ("    owner: support-team", "    owner: a\n    owner: b", "repeated"),
    ("  wiki:", "  clock:", "repeated"),
    ("      odd:", "      fields:", "repeated"),
    ("owner: support-team", "owner: &a team", "aliases"),
    ("owner: support-team", "owner: !!python/name:os.system ''", "tags"),
    (
        "    owner: support-team",
        "<<<<<<< HEAD\n    owner: a\n=======\n    owner: b\n>>>>>>> x",
        "merge conflict",
    ),
    ("    owner: support-team", "\towner: support-team", "not valid YAML"),
    ("owner: support-team", "owner: [a]", "must be text"),
    ("owner: support-team", "owner: " + "[" * 100 + "]" * 100, "deeper than the limit"),
    ("owner: support-team", "owner: a\0", "not plain UTF-8"),
    ("owner: support-team", "owner: a\u2028  smuggled:", "another server"),
    ('expires: "2999-01-01T00:00:00Z"', "expires: soon", "must be a time"),
    ('expires: "2999-01-01T00:00:00Z"', "expires:", "must be a time"),
    ("seen: true", "seen: perhaps", "true or false"),
    ("change: removed", "change: gone", '"change" must be'),
    ('"/inputSchema/properties/fields/default"\n', '"/name"\n', "can be frozen"),
    ('url: "https://mcp.example.org/wiki"', "url: https://other.example.org", "not the URL of the approved"),
    ("approved_by: platform-review", "approved_by:", '"approved_by" is missing'),
]


@pytest.mark.parametrize(("old", "new", "cause"), DAMAGE, ids=lambda text: text[:30])
def test_damage_is_named_with_its_line(old, new, cause):
    with pytest.raises(McplockError) as caught:
        read(TEXT.replace(old, new, 1).encode())
    assert cause in caught.value.message + caught.value.hint
    line = int(re.match(r"mcplock\.yaml:(\d+): ", caught.value.message)[1])
    damaged_line = 1 + TEXT.count("\n", 0, TEXT.index(old))
    assert abs(line - damaged_line) <= 5 or (cause == "another server" and line < damaged_line)


@pytest.mark.parametrize(
    "data", [b"", b"# nothing\n", b"[]", b"version: 1\n", b"\xff\xfes\0", STORED + b"---\n"]
)
def test_what_is_no_lock_at_all(data):
    with pytest.raises(McplockError, match=r"mcplock\.yaml:\d+: "):
        read(data)


@pytest.mark.parametrize("options", [[], ["--offline"], ["--skip", "srv"], ["other"], ["--allow-pending"]])
def test_verify_checks_all_stored_text_on_every_run(work, options):
    work.pin("srv", [tool("a", "As served.")])
    work.pin("other", [tool("b")])
    work.lock_path.write_text(work.lock_path.read_text().replace("As served.", "As the reviewer sees it."))
    assert "does not match its sha256" in work.run("verify", *options, expect=2).text


def test_a_damaged_lock_is_never_rewritten(work):
    work.pin("srv", [tool("a")])
    damaged = work.lock_path.read_text().replace("approved_at", "approved_on")
    work.lock_path.write_text(damaged)
    for command in (["lock", "--yes"], ["approve", "--all", "--by", "me"], ["owner", "srv", "me"]):
        work.run(*command, expect=2)
        assert work.lock_path.read_text() == damaged


@st.composite
def entries(draw):
    names = values.text | st.sampled_from(["on", "1.10", "~", "a: b", "- x", "#", "2027-01-01", "é" * 600])
    approvals = st.builds(
        Approval,
        names.filter(str.strip),
        st.none() | st.just(datetime(2027, 1, 1, tzinfo=UTC)),
        st.booleans(),
        names,
        st.none(),
    )
    pins = {}
    for value in draw(st.lists(st.fixed_dictionaries({"name": names, "x": values.any_json}), max_size=3)):
        variant = Variant(Definition.of(value), tuple(draw(st.lists(approvals, min_size=1, max_size=2))))
        pending = (Pending("seen", Definition.of(value | {"y": 1})),) if draw(st.booleans()) else ()
        pins[identify(TOOLS, value)] = Pin((variant,), pending, draw(st.none() | st.just(Denial("no"))))
    pins[INSTRUCTIONS] = Pin(pending=(Pending("fetched", Definition.of(draw(values.any_json))),))
    return Entry(draw(names), pins, tuple(draw(st.lists(names, max_size=2))), draw(names))


@settings(max_examples=150)
@given(st.lists(entries(), min_size=1, max_size=2, unique_by=lambda entry: entry.name))
def test_whatever_is_written_is_read_back_by_us_and_by_plain_yaml(written):
    data = LockDocument.empty("x").with_entries({entry.name: entry for entry in written})
    assert read(data) == sorted(written, key=lambda entry: entry.name)
    assert not set(data.decode()) & set("\0\t\r\x1b\x7f\x85\u200b\u2028\u202e\ufeff\U000e0041")
    plain = yaml.safe_load(data)["servers"]
    for entry in written:
        for item, pin in entry.pins.items():
            if item.kind == "tool":
                text = plain[entry.name]["tools"][item.name]["definition"]
                assert Definition.of(strictjson.loads(text.encode())) == pin.variants[0].definition


PIECES = [
    b"\n",
    b"  ",
    b"\r",
    b'"',
    b"'",
    b"#",
    b": ",
    b"- ",
    b"|",
    b"{",
    b"? ",
    b"\xc2\x85",
    b"  x:\n",
    b"---\n",
]


@settings(max_examples=1200)
@given(values.mutations([STORED], PIECES))
def test_a_mutated_lock_is_refused_or_read_as_plain_yaml_reads_it(data):
    """Reading one server's section must give what reading the whole file would."""
    data += b"\n"
    try:
        lock = LockDocument(data, "mcplock.yaml")
        named = {name: tuple(lock.configs(name)) for name in lock.names}
        found = lock.entries()
    except McplockError as error:
        assert re.match(r"mcplock\.yaml:\d+: ", error.message)
        return
    whole = yaml.load(data, yaml.CBaseLoader)
    assert list(whole["servers"]) == lock.names
    assert named == {entry.name: entry.configs for entry in found}
    for entry in found:
        tools = (whole["servers"][entry.name] or {}).get("tools") or {}
        assert list(tools) == [item.name for item in entry.pins if item.kind == "tool"]
    assert {one.name: one for one in read(lock.with_entries({}))} == {one.name: one for one in found}


def stored(value):
    return {"sha256": Definition.of(value).digest, "definition": json.dumps(value)}


APPROVED = {"sha256": "0" * 64, "approved_by": "ada"}
FETCHED = {"change": "fetched", **stored(tool("a"))}
STDIO = stored({"transport": "stdio", "command": "x"})


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        ({"tools": {"a": {}}}, 'needs "sha256" and "approved_by"'),
        ({"tools": {"a": {"sha256": "0" * 64}}}, '"approved_by" is missing'),
        ({"tools": {"a": APPROVED | {"sha256": "0" * 63}}}, "64 hex digits"),
        ({"tools": {"a": {"variants": [APPROVED, APPROVED]}}}, "same variant twice"),
        ({"tools": {"a": APPROVED | {"variants": [APPROVED]}}}, "cannot stand beside"),
        ({"tools": {"a": {"pending": [FETCHED, {"change": "removed"}]}}}, "more than one pending"),
        (
            {"tools": {"a": {"pending": [{"change": "fetched", "sha256": "0" * 64}]}}},
            '"definition" is missing',
        ),
        ({"launch": APPROVED}, '"definition" is missing'),
        ({"launch": APPROVED | stored({"transport": "pigeon"})}, '"transport" must be'),
        ({"launch": APPROVED | STDIO, "command": "y"}, 'cannot stand beside "launch"'),
        ({"url": "https://a.example", "command": "x"}, "not both"),
        ({"url": "https://a.example", "args": ["x"]}, "not both"),
        ({"args": ["x"]}, '"command" is missing'),
    ],
)
def test_an_entry_that_contradicts_itself_is_refused(server, cause):
    with pytest.raises(McplockError, match=cause):
        read(json.dumps({"servers": {"srv": server}}).encode())
