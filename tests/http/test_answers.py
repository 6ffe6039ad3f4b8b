"""Every request ends in an answer or a failure, and answers come out as they were sent."""

import gzip
import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcplock import limits
from mcplock.core import protocol, strictjson
from mcplock.transport import http
from mcplock.transport.http import inbox
from mcplock.transport.http.envelope import answers_in
from tests.http.scripted import failed, modern, received, told
from tests.support.workspace import eventually


@pytest.fixture
def ask(serve, connect):
    def send(script):
        channel = connect(serve(script).url)
        channel.send(modern(1))
        return channel

    return send


def in_body(data):
    return lambda visit: visit.reply(200, data)


def in_event(data):
    lines = b"".join(b"data: " + line + b"\r\n" for line in data.splitlines())
    return lambda visit: visit.reply(
        200, b": hello\n\nid: 1\ndata:\n\n" + lines + b"\r\n", "text/event-stream"
    )


either_form = pytest.mark.parametrize("form", [in_body, in_event])


@either_form
def test_a_pretty_printed_answer_comes_out_on_one_line(ask, form):
    answer = protocol.result(1, {"text": "two\nlines"})
    line = ask(form(json.dumps(answer, indent=2).replace("\n", "\r\n").encode())).receive()
    assert line.splitlines() == [line]
    assert json.loads(line) == answer


@either_form
@pytest.mark.parametrize("result", [b'"a\nb"', b"1\n2", b'{"a":1,"a":2}', b'"\xff"', b"tr\nue"])
def test_an_answer_that_is_not_valid_stays_so(ask, form, result):
    channel = ask(form(b'{"jsonrpc":"2.0","id":1,"result":' + result + b"}"))
    with pytest.raises(strictjson.BadJson):
        strictjson.loads(channel.receive())


@either_form
@pytest.mark.parametrize("other", ["1", 2, True, 1.0])
def test_an_answer_with_another_id_does_not_answer(ask, form, other):
    channel = ask(form(json.dumps(protocol.result(other, {})).encode()))
    assert received(channel)["id"] == other
    assert failed(channel).request_id == 1


@either_form
def test_16_mb_pass(ask, form):
    data = json.dumps(protocol.result(1, {"text": "x" * 16 * limits.MIB})).encode()
    assert ask(form(data)).receive() == data


@pytest.mark.parametrize("kind", ["application/json", "text/event-stream"])
def test_the_size_limit_counts_what_is_unpacked(ask, monkeypatch, kind):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", limits.MIB)
    packed = gzip.compress(b"data: " + b" " * 8 * limits.MIB)
    channel = ask(lambda visit: visit.reply(200, packed, kind, Content_Encoding="gzip"))
    assert "limit of 1 MiB" in told(failed(channel))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (lambda visit: None, "broke off"),
        (lambda visit: visit.reply(202), "HTTP 202 with no JSON"),
        (lambda visit: visit.reply(200, b"<html>", "text/html"), "a web page"),
        (lambda visit: visit.start(), "without answering"),
        (lambda visit: visit.start(200, "application/json", Content_Length=9), "broke off"),
        (lambda visit: visit.reply(200, b"not gzip", Content_Encoding="gzip"), "broke off"),
        (
            lambda visit: visit.reply(503, b"Back at noon", "text/plain"),
            "503 Service Unavailable.\n\nBack at noon",
        ),
        (lambda visit: visit.reply(429), "HTTP 429"),
        (lambda visit: visit.reply(403), "HTTP 403"),
        (lambda visit: visit.reply(307, Location="/mcp"), "redirected more than 5 times"),
    ],
)
def test_a_request_that_gets_no_answer_fails_with_the_cause(ask, script, cause):
    failure = failed(ask(script))
    assert failure.request_id == 1
    assert cause in told(failure)


def test_a_server_that_is_down_is_named(serve, connect):
    server = serve(None)
    server.shutdown()
    server.socket.shutdown(2)  # stays bound, so that the port is nobody else's
    channel = connect(server.url)
    channel.send(modern(1))
    assert f"cannot be reached at {server.origin}: connection refused" in told(failed(channel))


@pytest.mark.parametrize("status", [400, 404, 429, 500, 503])
def test_an_error_for_this_request_is_delivered_whatever_its_status(ask, status):
    error = protocol.error(1, -32601, "no")
    assert received(ask(lambda visit: visit.reply(status, error))) == error


@pytest.mark.parametrize(
    "script",
    [
        lambda visit: visit.reply(400, protocol.error("server-error", -32600, "No session")),
        lambda visit: visit.reply(400, b"["),
        lambda visit: visit.reply(405),
        lambda visit: visit.reply(500, {"error": 1}),
        lambda visit: visit.reply(202),
        lambda visit: visit.start(),
    ],
)
def test_a_server_that_will_not_take_the_probe_does_not_know_the_method(serve, connect, script):
    channel = connect(serve(script).url)
    channel.send(modern(1, "server/discover"))
    assert received(channel)["error"]["code"] == protocol.METHOD_NOT_FOUND


@pytest.mark.parametrize("status", [401, 403, 429, 502, 503])
def test_a_passing_fault_is_not_taken_for_the_legacy_era(serve, connect, status):
    channel = connect(serve(lambda visit: visit.reply(status, protocol.error(1, -32000, "no"))).url)
    channel.send(modern(1, "server/discover"))
    assert f"HTTP {status}" in told(failed(channel))


@either_form
def test_an_answer_may_come_in_a_batch(serve, connect, form):
    def script(visit):
        batch = [protocol.notification("notifications/message"), protocol.result(visit.message["id"], {})]
        form(json.dumps(batch).encode())(visit)

    channel = connect(serve(script).url)
    for request_id in range(3):
        channel.send(modern(request_id))
        assert received(channel)[1]["id"] == request_id


@given(st.integers() | st.text('a1-é"', max_size=3), st.permutations(["jsonrpc", "id", "result"]))
def test_the_shortcut_to_an_id_agrees_with_the_parser(request_id, order):
    message = protocol.result(request_id, {"result": {}, "jsonrpc": "2.0", "id": 7})
    assert answers_in(strictjson.dumps({key: message[key] for key in order})) == [(request_id, False)]


def test_a_modern_error_with_no_id_reaches_its_request(ask):
    channel = ask(lambda visit: visit.reply(400, protocol.error(None, protocol.UNSUPPORTED_VERSION, "no")))
    assert received(channel) == protocol.error(1, protocol.UNSUPPORTED_VERSION, "no")


def test_a_stream_that_outlives_its_answer_is_closed(serve, connect):
    server = serve(lambda visit: (visit.start(), visit.event(protocol.result(1, {})), visit.hold()))
    channel = connect(server.url)
    channel.send(modern(1))
    assert received(channel)["id"] == 1
    assert server.hung_up.wait(20)


def test_calls_run_side_by_side(serve, connect):
    everyone = threading.Barrier(20, timeout=20)
    channel = connect(serve(lambda visit: (everyone.wait(), visit.answer())).url)
    for number in range(20):
        channel.send(modern(number))
    assert {received(channel)["id"] for _ in range(20)} == set(range(20))


def test_cancelling_a_modern_request_closes_its_stream_and_posts_nothing(serve, connect):
    server = serve(
        lambda visit: visit.answer() if visit.message["id"] == 2 else (visit.start(), visit.hold())
    )
    channel = connect(server.url)
    channel.send(modern(1))
    eventually(lambda: server.visits)
    channel.send(protocol.notification("notifications/cancelled", {"requestId": 1}))
    assert server.hung_up.wait(20)
    channel.send(modern(2))
    assert received(channel)["id"] == 2
    assert server.seen() == ["tools/list", "tools/list"]


def test_closing_from_another_thread_ends_a_wait_and_the_connection(serve, connect):
    server = serve(lambda visit: (threading.Thread(target=channel.close).start(), visit.hold()))
    channel = connect(server.url)
    channel.send(modern(1))
    assert channel.receive() is None
    assert server.hung_up.wait(20)
    channel.close()
    channel.send(modern(2))
    assert channel.receive() is None


def test_a_slow_reader_holds_the_server_back_and_loses_nothing(ask, monkeypatch):
    monkeypatch.setattr(inbox, "BACKLOG_BYTES", 1000)
    note, stalled = protocol.notification("n", {"text": "x" * limits.MIB}), threading.Event()

    def flood(visit):
        visit.start()
        visit.connection.settimeout(0.3)
        data = memoryview((b"data: " + json.dumps(note).encode() + b"\n\n") * 64)
        while data:
            try:
                data = data[visit.connection.send(data) :]
            except TimeoutError:
                stalled.set()
        visit.event(protocol.result(1, {}))

    channel = ask(flood)
    assert stalled.wait(20)
    assert all(received(channel) == note for _ in range(64))
    assert received(channel)["id"] == 1


def test_sending_waits_for_a_server_that_takes_nothing_until_the_channel_closes(serve, connect, monkeypatch):
    monkeypatch.setattr(http, "UNSENT_BYTES", 1)
    channel = connect(serve(lambda visit: visit.hold()).url)
    sender = threading.Thread(target=lambda: [channel.send(modern(number)) for number in range(3)])
    sender.start()
    sender.join(0.2)
    assert sender.is_alive()
    channel.close()
    sender.join(20)
    assert not sender.is_alive()
