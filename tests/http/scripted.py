"""An HTTP server on loopback that answers with a function, and helpers for talking to it."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mcplock.core import protocol
from mcplock.transport.channel import Endpoint, Failure

META = {"_meta": {protocol.VERSION_KEY: "2026-07-28", protocol.CAPABILITIES_KEY: {}}}
OPENED = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}
INITIALIZED = protocol.notification("notifications/initialized")


class Visit(BaseHTTPRequestHandler):
    """One request, with the means to answer it. A script that gives no answer drops the connection."""

    protocol_version = "HTTP/1.0"

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_json = self.headers.get("Content-Type") == "application/json"
        self.message = json.loads(self.body) if is_json else {}
        self.rpc = self.message.get("method")
        self.server.visits.append(self)
        with contextlib.suppress(OSError):
            self.server.script(self)

    do_GET = do_DELETE = do_CONNECT = do_POST

    def reply(self, status=200, body=b"", kind="application/json", **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.start(status, kind, Content_Length=len(data), **headers)
        self.wfile.write(data)

    def answer(self, result=None, **headers):
        self.reply(200, protocol.result(self.message["id"], result or {}), **headers)

    def start(self, status=200, kind="text/event-stream", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def event(self, message):
        self.wfile.write(b"data: " + json.dumps(message).encode() + b"\n\n")

    def hold(self):
        """Keep the connection open until the client closes it."""
        self.rfile.read()
        self.server.hung_up.set()

    def log_message(self, *_):
        pass


class Scripted(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script, tls=None):
        super().__init__(("127.0.0.1", 0), Visit)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.script = script
        self.visits = []
        self.hung_up = threading.Event()
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = self.origin + "/mcp"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def seen(self):
        return [visit.rpc or visit.command for visit in self.visits]


def legacy(script, session="one"):
    """A script that sees to the handshake and the goodbye, and leaves the rest to `script`."""

    def handle(visit):
        if visit.rpc == "initialize":
            visit.answer(OPENED, Mcp_Session_Id=session)
        elif visit.command == "DELETE" or (
            visit.command == "POST" and not (visit.rpc and "id" in visit.message)
        ):
            visit.reply(202)
        else:
            script(visit)

    return handle


def endpoint(url, name="tickets", transport="http", headers=None, **more):
    return Endpoint(name, transport, (), None, {}, url, headers or {}, **more)


def modern(request_id, method="tools/list", **params):
    return protocol.request(request_id, method, params | META)


def shake_hands(channel):
    channel.send(protocol.request(0, "initialize", {}))
    channel.send(INITIALIZED)
    assert received(channel)["result"] == OPENED
    return channel


def received(channel):
    line = channel.receive()
    assert isinstance(line, bytes), line
    return json.loads(line)


def failed(channel):
    failure = channel.receive()
    assert isinstance(failure, Failure), failure
    return failure


def told(failure):
    """Everything that a person would be shown."""
    error = failure.error if isinstance(failure, Failure) else failure
    return "\n".join([error.message, error.hint, *error.quoted])
