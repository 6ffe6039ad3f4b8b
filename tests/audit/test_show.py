import tracemalloc

import pytest

from mcplock import limits
from mcplock.audit import check, layout, reader
from mcplock.core.events import Blocked, Confirmed, Finished, Opened
from mcplock.core.items import Definition, Item


@pytest.fixture
def story(audit):
    """Two connections at once."""
    tickets, mail, send = audit.open(), audit.open("mail"), audit.tool("send")
    tickets.write(Opened("editor", "1.2", "2025-06-18"))
    tickets.write(audit.served(audit.tool()))
    mail.write(audit.served(send))
    tickets.write(audit.call(arguments={"query": "printer"}))
    mail.write(Confirmed(Item("tool", "send"), Definition.of(send).digest, "no", {}))
    tickets.write(Finished(1, "ok"))
    mail.write(
        Blocked("definition", "it is not approved", Item("tool", "search"), Definition.of(audit.tool()))
    )
    mail.relocked("2" * 64)
    mail.close("the client left")
    return audit


def events(audit, *arguments):
    return [f"{record['server']} {record['event']}" for record in audit.json("show", *arguments)["records"]]


def test_the_timeline_interleaves_connections(story):
    search, send = (Definition.of(story.tool(name)).digest[:12] for name in ("search", "send"))
    lines = [line.split(" ", 2)[2] for line in story.run("show").out.splitlines()]
    assert lines[0].endswith("lock 111111111111, launch node server.js")
    assert lines.pop(7).startswith("tickets finished: search ok after ")
    assert lines[2:] == [
        "tickets client: editor 1.2, protocol 2025-06-18",
        "tickets served: 1 tool (search)",
        "mail served: 1 tool (send)",
        f"tickets call: search(query[7]) {search}, approved by ada",
        f"mail confirmed: send() {send}, answer no",
        f"mail blocked: definition search {search}: it is not approved",
        "mail relocked: lock 222222222222",
        "mail closed: the client left",
    ]


def test_filters(story):
    digest = Definition.of(story.tool()).digest
    assert events(story, "--refused") == ["mail confirmed", "mail blocked"]
    assert events(story, "--tool", "search", "--server", "mail") == ["mail blocked"]
    assert events(story, "--tool", "send") == ["mail served", "mail confirmed"]
    assert events(story, "--digest", digest[:8].upper()) == ["tickets served", "tickets call", "mail blocked"]
    assert events(story, "--connection", story.logs[1].connection[-12:]) == events(story, "--server", "mail")
    assert story.run("show", "--server", "other") == (0, "", "No record matches.\n")


def test_time_filters_include_the_second_or_the_day_that_they_name(story):
    times = sorted(record["time"] for record in story.records())
    assert len(events(story, "--since", times[0], "--until", times[-1])) == 11
    assert len(events(story, "--since", "1h", "--until", times[-1][:10])) == 11
    assert events(story, "--until", "1h") == events(story, "--since", "2999-01-01 10:00+02:00") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--since", "01/02/2027"], "is not a time"),
        (["--until", "999999999w"], "is not a time"),
        (["--digest", "xyz"], "hex digits"),
        (["--served", "none"], "No connection matches"),
        (["--connection", "2"], "2 connections match"),
        (["--served", "2", "--tool", "x"], "takes no filter"),
    ],
)
def test_bad_options_name_their_cause(story, arguments, cause):
    result = story.run("show", *arguments)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize(
    "part_bytes", [limits.AUDIT_PART_BYTES, 1], ids=["one part", "a part for each record"]
)
def test_each_list_is_rebuilt_from_its_pages(audit, monkeypatch, part_bytes):
    monkeypatch.setattr(limits, "AUDIT_PART_BYTES", part_bytes)
    log, (a, b, c) = audit.open(), (audit.tool(name) | {"big": 2**70, "half": 0.5} for name in "abc")
    log.write(audit.served(b, last_page=False))
    log.write(audit.served(a, first_page=False))
    log.write(audit.served())
    log.write(audit.served(c, last_page=False))
    lists = audit.json("show", "--served", log.connection)["lists"]
    assert [(each["definitions"], each["complete"]) for each in lists] == [
        ([b, a], True),
        ([], True),
        ([c], False),
    ]
    assert '    "description": "Search tickets.",\n' in audit.run("show", "--served", log.connection).out


def test_a_damaged_line_is_named_and_the_rest_is_shown(audit):
    audit.session()
    (part,) = audit.parts()
    part.write_bytes(part.read_bytes().replace(b"\n", b"\njunk\n", 1).replace(b'"outcome"', b'"renamed"'))
    result = audit.run("show")
    assert (result.code, len(result.out.splitlines())) == (2, 9)
    assert f"{part.name}:2 is not a record" in result.err
    assert '"renamed":"ok"' in result.out


def test_reading_takes_far_less_memory_than_the_log(audit):
    audit.session(calls=3000)
    folder = layout.Folder(str(audit.folder))
    tracemalloc.start()
    try:
        shown = sum(1 for _ in reader.records(folder, folder.connections(), pytest.fail))
        (report,) = check.check(folder)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert shown == report.records == 6003
    assert peak < audit.parts()[0].stat().st_size / 5
