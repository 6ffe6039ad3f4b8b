import queue
import threading
import time

import pytest

from mcplock.core import protocol
from tests.http.scripted import OPENED, failed, legacy, modern, received, shake_hands, told
from tests.support.workspace import eventually

LIST = protocol.request(1, "tools/list", {})
CHANGED = protocol.notification("notifications/tools/list_changed")
BAD_HEADER = {"inputSchema": {"properties": {"a": {"type": "number", "x-mcp-header": "A"}}}}


def test_the_session_and_version_go_with_everything_after_the_handshake(serve, connect):
    server = serve(legacy(lambda visit: visit.answer()))
    channel = shake_hands(connect(server.url))
    channel.send(LIST)
    received(channel)
    channel.close()
    assert server.seen() == ["initialize", "notifications/initialized", "tools/list", "DELETE"]
    sent = [
        (visit.headers["Mcp-Session-Id"], visit.headers["MCP-Protocol-Version"]) for visit in server.visits
    ]
    assert sent == [(None, None)] + [("one", "2025-11-25")] * 3


def test_a_request_waits_until_the_notification_before_it_was_accepted(serve, connect):
    ready = []

    def script(visit):
        if visit.rpc == "notifications/initialized":
            time.sleep(0.1)
            ready.append(True)
        legacy(lambda visit: visit.answer({"ready": bool(ready)}))(visit)

    channel = shake_hands(connect(serve(script).url))
    channel.send(LIST)
    assert received(channel)["result"] == {"ready": True}


def test_a_request_of_the_server_can_be_answered_during_the_handshake(serve, connect):
    replies = queue.Queue()

    def script(visit):
        if visit.rpc == "initialize":
            visit.start(Mcp_Session_Id="one")
            visit.event(protocol.request(0, "ping", {}))
            visit.event(protocol.result(0, {"replied in": replies.get(timeout=20)}))
        else:
            replies.put(visit.headers["Mcp-Session-Id"])
            visit.reply(202)

    channel = connect(serve(script).url)
    channel.send(protocol.request(0, "initialize", {}))
    assert received(channel)["method"] == "ping"
    channel.send(protocol.result(0, {}))
    assert received(channel)["result"] == {"replied in": "one"}


@pytest.mark.parametrize("ending", [{}, {"Content_Length": 999}], ids=["closed", "broken"])
def test_a_stream_that_ends_early_is_resumed(serve, connect, ending):
    def script(visit):
        visit.start(**ending)
        if visit.command == "POST":
            visit.wfile.write(b"id: 41\nretry: 10\ndata:\n\n")
        else:
            visit.event(protocol.result(1, {"after": visit.headers["Last-Event-ID"]}))

    channel = shake_hands(connect(serve(legacy(script)).url))
    channel.send(LIST)
    assert received(channel)["result"] == {"after": "41"}


@pytest.mark.parametrize(
    "resumed", [lambda visit: visit.reply(405), lambda visit: visit.start(), lambda visit: None]
)
def test_resuming_gives_up_when_nothing_comes_of_it(serve, connect, resumed):
    def script(visit):
        if visit.command == "GET":
            return resumed(visit)
        return visit.reply(200, b"id: 1\nretry: 1\n\n", "text/event-stream")

    channel = shake_hands(connect(serve(legacy(script)).url))
    channel.send(LIST)
    assert "without answering" in told(failed(channel))


def test_a_modern_stream_is_not_resumed(serve, connect):
    server = serve(lambda visit: visit.reply(200, b"id: 1\nretry: 1\n\n", "text/event-stream"))
    channel = connect(server.url)
    channel.send(modern(1))
    assert failed(channel).request_id == 1
    assert server.seen() == ["tools/list"]


def test_a_proxy_listens_for_what_the_server_says_unasked_and_reconnects(serve, connect):
    def script(visit):
        visit.start()
        visit.wfile.write(b"retry: 1\nid: 7\n")
        visit.event(protocol.notification("n", {"after": visit.headers["Last-Event-ID"]}))

    channel = shake_hands(connect(serve(legacy(script)).url, proxying=True))
    assert [received(channel)["params"]["after"] for _ in range(2)] == [None, "7"]


def test_cancelling_is_posted(serve, connect):
    server = serve(legacy(lambda visit: (visit.start(), visit.hold())))
    channel = shake_hands(connect(server.url))
    channel.send(LIST)
    eventually(lambda: "tools/list" in server.seen())
    channel.send(protocol.notification("notifications/cancelled", {"requestId": 1}))
    eventually(lambda: "notifications/cancelled" in server.seen())


def test_a_bad_header_annotation_matters_only_in_the_modern_era(serve, connect):
    channel = connect(serve(legacy(lambda visit: visit.answer())).url)
    channel.send(modern(1))
    received(channel)
    assert (channel.carries(BAD_HEADER), channel.carries({"inputSchema": {}})) == (False, True)
    assert shake_hands(channel).carries(BAD_HEADER)


def forgetful():
    """A server whose first session is gone after its handshake."""
    sessions = iter(["old", "new"])

    def script(visit):
        if visit.rpc == "initialize":
            visit.answer(OPENED, Mcp_Session_Id=next(sessions))
        elif "id" not in visit.message:
            visit.reply(405 if visit.command == "GET" else 202)
        elif visit.headers["Mcp-Session-Id"] == "old":
            visit.reply(404, protocol.error(visit.message["id"], -32001, "Session not found"))
        else:
            visit.answer()

    return script


def test_a_proxy_renews_an_expired_session_once_and_announces_that_lists_may_differ(serve, connect):
    server = serve(forgetful())
    channel = shake_hands(connect(server.url, proxying=True))
    for number in (1, 2, 3):
        channel.send(protocol.request(number, "tools/list", {}))
    assert received(channel) == CHANGED
    assert sorted(received(channel)["id"] for _ in range(3)) == [1, 2, 3]
    assert server.seen().count("initialize") == server.seen().count("notifications/initialized") == 2


def test_a_call_that_was_checked_in_one_session_is_not_run_in_the_next(serve, connect):
    server = serve(forgetful())
    channel = shake_hands(connect(server.url, proxying=True))
    channel.send(protocol.request(1, "tools/call", {"name": "t"}))
    assert received(channel) == CHANGED
    assert "was not run" in told(failed(channel))
    assert server.seen().count("tools/call") == 1


def test_a_fetch_does_not_continue_in_another_session(serve, connect):
    channel = shake_hands(connect(serve(forgetful()).url))
    channel.send(LIST)
    assert "ended its session" in told(failed(channel))


def old_server(address=b"/messages?session=1"):
    """HTTP+SSE. It answers `initialize`, and closes its stream on any other request."""
    requests = queue.Queue()

    def script(visit):
        if visit.command == "GET":
            visit.start()
            visit.wfile.write(b"event: endpoint\ndata: " + address + b"\n\n")
            while (message := requests.get())["method"] == "initialize":
                visit.event(protocol.result(message["id"], OPENED))
        elif visit.path == "/messages?session=1":
            visit.reply(202)
            if "id" in visit.message:
                requests.put(visit.message)
        else:
            visit.reply(405)

    return script


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_http_sse_is_found_and_its_end_fails_what_is_open(serve, connect, transport):
    channel = connect(serve(old_server()).url, transport=transport)
    channel.send(modern(9, "server/discover"))
    assert received(channel)["error"]["code"] == protocol.METHOD_NOT_FOUND
    shake_hands(channel).send(LIST)
    assert failed(channel).request_id == 1
    assert channel.receive() is None
    assert "closed its event stream" in channel.ending().message


@pytest.mark.parametrize("transport", ["http", "sse"])
def test_an_endpoint_at_another_origin_is_not_called(serve, connect, transport):
    other = serve(lambda visit: visit.reply(202))
    channel = connect(serve(old_server(other.url.encode())).url, transport=transport)
    channel.send(protocol.request(0, "initialize", {}))
    assert f"another origin, {other.origin}" in told(failed(channel))
    assert other.visits == []


def test_a_stream_that_names_no_endpoint_is_given_up(serve, connect, monkeypatch):
    monkeypatch.setattr("mcplock.transport.http.httpsse.ENDPOINT_SECONDS", 0.05)
    channel = connect(serve(lambda visit: (visit.start(), visit.hold())).url, transport="sse")
    channel.send(protocol.request(0, "initialize", {}))
    assert "named no endpoint" in told(failed(channel))


def test_a_wrong_url_is_reported_by_its_first_refusal(serve, connect):
    channel = connect(serve(lambda visit: visit.reply(404 if visit.command == "POST" else 500)).url)
    channel.send(protocol.request(0, "initialize", {}))
    assert told(failed(channel)) == "The server answered HTTP 404 Not Found.\nCheck the server's URL."


def test_closing_does_not_wait_for_a_server_that_ignores_the_goodbye(serve, connect, monkeypatch):
    monkeypatch.setattr("mcplock.transport.http.streamable.GOODBYE_SECONDS", 0.1)
    server = serve(lambda visit: visit.hold() if visit.command == "DELETE" else legacy(None)(visit))
    channel = shake_hands(connect(server.url))
    threading.Thread(target=channel.close).start()
    assert channel.receive() is None
    assert server.hung_up.wait(20)
