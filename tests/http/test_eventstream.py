import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcplock import limits
from mcplock.transport.http.eventstream import EventParser, TooLarge


def parse(chunks):
    parser = EventParser()
    return [tuple(event) for chunk in chunks for event in parser.feed(chunk)], parser.last_id


def by_the_standard(stream):
    events, data, kind, next_id, last_id = [], [], b"", b"", b""
    for line in re.split(rb"\r\n|\r|\n", stream.removeprefix(b"\xef\xbb\xbf"))[:-1]:
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if not line:
            events += [(kind or b"message", b"\n".join(data))] if data else []
            data, kind, last_id = [], b"", next_id
        elif name == b"data":
            data.append(value)
        elif name == b"event":
            kind = value
        elif name == b"id" and b"\0" not in value:
            next_id = value
    return events, last_id


PIECES = [
    b"data",
    b"data:",
    b"data: ",
    b"event:",
    b"id: ",
    b"retry:",
    b":",
    b" ",
    b"\n",
    b"\n\n",
    b"\r",
    b"\r\n",
]
ODDITIES = [
    b"\xef\xbb\xbf",
    b"\0",
    b"\xff",
    b"\x0b",
    b"\x0c",
    b"\x1c",
    b"\xc2\x85",
    b"\xe2\x80\xa8",
    b"7",
    b"{}",
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES * 2 + ODDITIES), min_size=5, max_size=40))
def test_any_stream_reads_as_the_standard_says_however_it_is_cut(pieces):
    stream = b"".join(pieces)
    expected = by_the_standard(stream)
    assert parse([stream]) == expected
    assert parse(pieces) == expected
    assert parse(part for byte in stream for part in (bytes([byte]), b"")) == expected


def test_bytes_that_are_not_utf8_come_out_as_they_went_in():
    assert parse([b'data: "\xff\xfe"\n\n'])[0] == [(b"message", b'"\xff\xfe"')]


def test_an_event_that_was_cut_short_leaves_neither_data_nor_its_id():
    parser = EventParser()
    parser.feed(b"id: 1\nretry: 250\n\nid: 2\ndata: half")
    parser.restart()
    assert parser.feed(b"data: whole\n\n") == [(b"message", b"whole")]
    assert (parser.last_id, parser.retry_seconds) == (b"1", 0.25)


@pytest.mark.parametrize("chunk", [b"x" * 10, b"data: x\n", b"data\n"])
def test_an_event_that_never_ends_is_refused(monkeypatch, chunk):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100)
    with pytest.raises(TooLarge):
        parse([chunk] * 200)


def test_an_event_of_exactly_the_limit_passes(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 100)
    assert parse([b"data: " + b"x" * 100 + b"\n\n"])[0] == [(b"message", b"x" * 100)]
