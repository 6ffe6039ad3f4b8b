"""A real server on the `mcp` SDK, which speaks both eras on every transport.

    python sdk_server.py stdio
    python sdk_server.py http     prints its address, and serves until its stdin closes

Over HTTP one process serves each transport under a path of `PATHS`. `--legacy` refuses the modern era,
as a server on an older SDK does; over HTTP the paths under /legacy do the same.
"""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
from typing import Annotated

INSTRUCTIONS = "Use echo to repeat text."
TOOLS = ("add", "ask", "count", "echo", "fill", "route", "wait")
PATHS = {
    "modern-sse-answers": "/stream/mcp",
    "modern-json-answers": "/json/mcp",
    "legacy-sse-answers": "/legacy/stream/mcp",
    "legacy-json-answers": "/legacy/json/mcp",
    "http+sse": "/old/sse",
}


def stdio_command(*, legacy=False):
    return [sys.executable, __file__, "stdio", *(["--legacy"] if legacy else [])]


@contextlib.contextmanager
def running(script=__file__):
    """Start the HTTP server on loopback, and give its address, to which one of `PATHS` is added."""
    command = [sys.executable, script, "http"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()


def build(**options):
    import anyio
    from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
    from pydantic import BaseModel, Field

    server = MCPServer(
        "sdk-server", version="1.0", instructions=INSTRUCTIONS, log_level="CRITICAL", **options
    )

    class Name(BaseModel):
        name: str

    @server.tool()
    async def echo(text: str) -> str:
        """Repeat the text."""
        return text

    @server.tool()
    async def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    @server.tool()
    async def route(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
        """Name the region, which modern clients repeat in a header."""
        return region

    @server.tool(structured_output=False)
    async def fill(size: int) -> str:
        """Return this many letters."""
        return "x" * size

    @server.tool()
    async def count(to: int, context: Context) -> str:
        """Report progress, step by step."""
        for step in range(1, to + 1):
            await context.report_progress(step, to)
        return "counted"

    @server.tool()
    async def wait(seconds: float) -> str:
        """Take some time."""
        await anyio.sleep(seconds)
        return "waited"

    def who():
        return Elicit("Who are you?", Name)

    @server.tool()
    async def ask(user: Annotated[Name, Resolve(who)]) -> str:
        """Ask the user for a name."""
        return f"Hello, {user.name}."

    @server.prompt()
    def greet(name: str) -> str:
        """Greet someone."""
        return f"Say hello to {name}."

    @server.resource("note://{title}")
    def note(title: str) -> str:
        """A note, by its title."""
        return f"The note on {title}."

    return server


def serve_stdio(build, legacy):
    if legacy:
        refuse_discovery_on_stdin()
    build().run("stdio")


def refuse_discovery_on_stdin():
    """The SDK commits to the first era that it sees, so the probe must not reach it."""
    outside, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    inner, feed = os.pipe()
    os.dup2(inner, 0)

    def pump():
        with os.fdopen(feed, "wb") as server:
            for line in outside:
                message = json.loads(line)
                if message.get("method") == "server/discover":
                    error = {"code": -32601, "message": "Method not found"}
                    reply = {"jsonrpc": "2.0", "id": message["id"], "error": error}
                    os.write(replies, json.dumps(reply).encode() + b"\n")
                else:
                    server.write(line)
                    server.flush()

    threading.Thread(target=pump, daemon=True).start()


def legacy_only(app):
    from starlette.responses import JSONResponse

    async def guarded(scope, receive, send):
        modern = dict(scope["headers"]).get(b"mcp-protocol-version", b"") >= b"2026"
        error = {"code": -32600, "message": "Bad Request: Missing session ID"}
        refusal = JSONResponse({"jsonrpc": "2.0", "id": "server-error", "error": error}, 400)
        await (refusal if modern else app)(scope, receive, send)

    return guarded


def serve_http(build):
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen(256)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0)), daemon=True).start()

    import uvicorn
    from starlette.applications import Starlette
    from starlette.routing import Mount

    streaming, plain, room = build(), build(), {"max_request_body_size": 2**26}
    apps = {
        "/stream": streaming.streamable_http_app(**room),
        "/json": plain.streamable_http_app(json_response=True, **room),
    }

    @contextlib.asynccontextmanager
    async def lifespan(_):
        async with streaming.session_manager.run(), plain.session_manager.run():
            yield

    routes = [Mount(path, app) for path, app in apps.items()]
    routes += [Mount(f"/legacy{path}", legacy_only(app)) for path, app in apps.items()]
    routes.append(Mount("/old", build().sse_app(**room)))
    config = uvicorn.Config(Starlette(routes=routes, lifespan=lifespan), log_level="critical")
    uvicorn.Server(config).run([listener])


def main(build):
    if sys.argv[1] == "http":
        serve_http(build)
    else:
        serve_stdio(build, "--legacy" in sys.argv)


if __name__ == "__main__":
    main(build)
