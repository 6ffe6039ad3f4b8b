"""`verify` and the proxy over HTTP on loopback, beside a bare `http.client` that only reads the bytes.

MCPLOCK_CATALOGS=DIR python -m tests.benchmarks.remote
"""

import contextlib
import functools
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.benchmarks.fleet import Fleet, heading, medians, row

MCPLOCK = (sys.executable, "-m", "mcplock")
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
DISCOVERED = b'{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}'
BARE_LISTER = """
import http.client, sys
connection = http.client.HTTPConnection(sys.argv[1])
for name in sys.argv[2:]:
    connection.request("POST", f"/{name}", b'{"id":1,"method":"tools/list"}')
    connection.getresponse().read()
"""


class Handler(BaseHTTPRequestHandler):
    """Answers in an event stream, as the SDKs do by default."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request_id = json.dumps(request["id"]).encode()
        body = b'data: {"jsonrpc":"2.0","id":%s,"result":%s}\n\n' % (request_id, self.result(request))
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: %d\r\n\r\n"
        self.wfile.write(head % len(body) + body)

    def result(self, request):
        if request["method"] == "tools/list":
            return b'{"tools":%s}' % (self.server.folder / f"{self.path[1:]}.json").read_bytes()
        if request["method"] == "tools/call":
            text = b"Some text. " * (request["params"]["arguments"]["n"] // 11)
            return b'{"content":[{"type":"text","text":"%s"}]}' % text
        return DISCOVERED


class Server(ThreadingHTTPServer):
    request_queue_size = 256


@contextlib.contextmanager
def pinned_fleet(servers, tools):
    with tempfile.TemporaryDirectory() as folder, Server(("127.0.0.1", 0), Handler) as server:
        server.folder, address = Path(folder), f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        fleet = Fleet(server.folder, servers, tools)
        entries = {name: {"url": f"http://{address}/{name}"} for name in fleet.tools}
        (fleet.root / ".mcp.json").write_text(json.dumps({"mcpServers": entries}))
        fleet.run(*MCPLOCK, "lock", "--yes")
        fleet.run(*MCPLOCK, "approve", "--all", "--by", "bench", "--accept-findings")
        yield fleet, address
        server.shutdown()


def compare_verify(servers, tools, rounds):
    with pinned_fleet(servers, tools) as (fleet, address):
        ours, bare = medians(
            rounds,
            ours=lambda: fleet.run(*MCPLOCK, "verify"),
            bare=lambda: fleet.run(sys.executable, "-c", BARE_LISTER, address, *fleet.tools),
        ).values()
    row(
        f"{servers} × {tools}",
        f"{ours.seconds * 1000:,.0f} ms, {ours.megabytes:.0f} MB",
        f"{bare.seconds * 1000:,.0f} ms",
        f"{ours.seconds / bare.seconds:.1f}×",
    )


def post(connection, request):
    connection.request("POST", "/server0", request)
    return connection.getresponse().read().removeprefix(b"data: ")


def pipe(process, request):
    process.stdin.write(request + b"\n")
    process.stdin.flush()
    return process.stdout.readline()


def call_seconds(exchange, tool, size, rounds):
    params = {"name": tool, "arguments": {"n": size}, "_meta": META}
    times = []
    for number in range(rounds):
        request = json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params})
        started = time.perf_counter()
        answer = exchange(request.encode())
        times.append(time.perf_counter() - started)
        if len(json.loads(answer)["result"]["content"][0]["text"]) != size // 11 * 11:
            raise SystemExit(f"The call failed: {answer[:300]}")
    return statistics.median(times)


def compare_calls():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        pinned_fleet(1, 20) as (fleet, address),
        subprocess.Popen([*MCPLOCK, "proxy", "server0"], cwd=fleet.root, env=fleet.env, **pipes) as proxy,
        contextlib.closing(http.client.HTTPConnection(address)) as connection,
    ):
        tool = fleet.tools["server0"][0]["name"]
        for size, rounds in ((100, 1000), (1_000_000, 50), (16_000_000, 5)):
            ours = call_seconds(functools.partial(pipe, proxy), tool, size, rounds)
            bare = call_seconds(functools.partial(post, connection), tool, size, rounds)
            row(f"{size:,} bytes", f"{ours * 1000:.2f} ms", f"{bare * 1000:.2f} ms", f"{ours / bare:.1f}×")


def main():
    heading("Servers × tools", "`verify`", "Bare client", "Ratio")
    for servers, tools, rounds in ((1, 20, 9), (60, 93, 5), (60, 932, 3)):
        compare_verify(servers, tools, rounds)
    heading("Result", "Through the proxy", "Bare client", "Ratio")
    compare_calls()


if __name__ == "__main__":
    main()
