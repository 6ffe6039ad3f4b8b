"""The commands against a real server on the `mcp` SDK, on every HTTP transport and in both eras."""

import asyncio
import os

import mcp
import pytest
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult

from tests.http.users import MCPLOCK, configure, mcplock, pin
from tests.support import sdk_server

SIXTEEN_MB = 16 * 1024 * 1024
OLD = "http+sse"


@pytest.fixture(scope="module")
def project(sdk_address, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    servers = {name: {"url": sdk_address + path} for name, path in sdk_server.PATHS.items()}
    configure(folder, **servers, declared={"type": "sse", **servers[OLD]})
    pin(folder, HOME=str(folder), XDG_STATE_HOME=str(folder), NO_PROXY="*")
    return folder


def test_every_transport_locks_everything_and_verifies(project):
    done = mcplock(project, "verify")
    assert done.returncode == 0, done.stdout + done.stderr
    lock = (project / "mcplock.yaml").read_text()
    for text in ("Repeat the text.", "Greet someone.", "A note, by its title.", sdk_server.INSTRUCTIONS):
        assert lock.count(text) == len(sdk_server.PATHS) + 1


async def tour(target, mode, can_ask):
    progress = []

    async def answer(context, params):
        return ElicitResult(action="accept", content={"name": "Ada"})

    async def note(done, total, message):
        progress.append(done)

    async with mcp.Client(target, mode=mode, elicitation_callback=answer, read_timeout_seconds=60) as client:
        results = [
            await client.list_tools(),
            await client.list_prompts(),
            await client.list_resource_templates(),
            await client.get_prompt("greet", {"name": "Ada"}),
            await client.read_resource("note://cats"),
            await client.call_tool("route", {"region": " Zürich "}),
            await client.call_tool("add", {"a": "one"}),
            await client.call_tool("count", {"to": 3}, progress_callback=note),
            await client.call_tool("fill", {"size": SIXTEEN_MB}),
            *await asyncio.gather(*(client.call_tool("add", {"a": n, "b": n}) for n in range(10))),
            *([await client.call_tool("ask", {})] if can_ask else []),
        ]
        assert results[5].content[0].text == " Zürich "
        return client.protocol_version, client.instructions, progress, results


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("modern-sse-answers", "auto"),
        ("modern-sse-answers", "legacy"),
        ("modern-json-answers", "2026-07-28"),
        ("legacy-json-answers", "auto"),
        (OLD, "legacy"),
    ],
)
def test_the_sdk_client_gets_the_same_through_the_proxy_as_directly(project, sdk_address, name, mode):
    url = sdk_address + sdk_server.PATHS[name]
    direct = (sse_client if name == OLD else streamable_http_client)(url, max_sse_event_size=None)
    proxied = mcp.StdioServerParameters(
        command=MCPLOCK[0], args=[*MCPLOCK[1:], "proxy", name], cwd=project, env=dict(os.environ)
    )
    can_ask = name != "legacy-json-answers"  # a legacy question needs a stream to travel on
    same = asyncio.run(tour(direct, mode, can_ask)) == asyncio.run(tour(proxied, mode, can_ask))
    assert same  # a comparison in the assertion would print 16 MB
