"""The commands against a server on the `mcp` SDK, and that SDK's client through the proxy."""

import asyncio
import uuid

import mcp
import pytest
from mcp import types
from mcp.client.extension import ClientExtension, ResultClaim
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from tests.interop.tour_server import GET_TASK, PAGE, TASKS, Task, TaskId
from tests.support import sdk_server
from tests.support.workspace import MCPLOCK

SIXTEEN_MB = 16 * 1024 * 1024
LIST_CHANGED = {kind: {"list_changed"} for kind in ("tools", "prompts", "resources")}
NOTE = "note://cats"
UNKNOWN = mcp.Method("example/unknown", types.RequestParams, types.EmptyResult)


def test_every_transport_locks_everything_and_verifies(pinned):
    pinned.run("verify", expect=0)
    lock = pinned.lock_path.read_text()
    on_the_last_page = "Run as a task"
    for text in (
        "Repeat the text.",
        on_the_last_page,
        "Greet someone.",
        "A note, by its",
        sdk_server.INSTRUCTIONS,
    ):
        assert lock.count(text) == len(pinned.servers)


class Tasks(ClientExtension):
    identifier = TASKS

    def claims(self):
        async def resolve(task, context):
            state = await context.session.request(GET_TASK, TaskId(task_id=task.task_id))
            return types.CallToolResult.model_validate(state.result)

        return [ResultClaim(result_type="task", model=Task, resolve=resolve)]


class Tour:
    """Uses every feature, and keeps what came back."""

    def __init__(self, transport, mode, *, streams):
        self.streams = streams  # whether anything but the answer can come back during a call
        self.updates = asyncio.Queue()
        self.client = mcp.Client(
            transport,
            mode=mode,
            elicitation_callback=self.elicit,
            sampling_callback=self.sample,
            list_roots_callback=self.roots,
            message_handler=self.updates.put,
            extensions=[Tasks()],
        )

    async def elicit(self, context, params):
        return types.ElicitResult(action="accept", content={"topic": "cats"})

    async def sample(self, context, params):
        text = types.TextContent(type="text", text=params.messages[0].content.text.upper())
        return types.CreateMessageResult(role="assistant", model="none", content=text)

    async def roots(self, context):
        return types.ListRootsResult(roots=[types.Root(uri="file:///work")])

    async def take(self):
        async with asyncio.timeout(120), self.client as client:
            self.modern = client.protocol_version >= "2026"
            seen = {
                "opening": (client.protocol_version, client.instructions, client.server_info),
                # The proxy adds list_changed, since an approval can change a list.
                "capabilities": client.server_capabilities.model_dump(exclude=LIST_CHANGED),
                "call before listing": await self.text("add", a=1, b=2),
                "pages": await self.pages(),
                "prompts": (await client.list_prompts(), await client.get_prompt("greet", {"name": "Ada"})),
                "resources": (await client.list_resource_templates(), await client.read_resource(NOTE)),
                "header": await self.text("route", region=" Zürich "),
                "bad arguments": await client.call_tool("add", {"a": "one"}),
                "large result": await self.text("fill", size=SIXTEEN_MB) == "x" * SIXTEEN_MB,
                "concurrent": await asyncio.gather(*(self.text("add", a=n, b=n) for n in range(20))),
                "task": await self.text("later"),
                "unknown method": await self.unknown_method(),
            }
            if self.streams or self.modern:
                seen["multi-step"] = await self.text("compose")
                seen["subscription"] = await self.subscription()
            if self.streams:
                seen["progress"] = await self.progress()
                seen["cancellation"] = await self.cancellation()
            return seen

    async def text(self, name, **arguments):
        return (await self.client.call_tool(name, arguments)).content[0].text

    async def pages(self):
        pages = [await self.client.list_tools()]
        while pages[-1].next_cursor is not None:
            pages.append(await self.client.list_tools(cursor=pages[-1].next_cursor))
        return pages

    async def unknown_method(self):
        with pytest.raises(mcp.MCPError) as caught:
            await self.client.request(UNKNOWN, types.RequestParams())
        return caught.value.code, caught.value.message

    async def subscription(self):
        if self.modern:
            async with self.client.listen(resource_subscriptions=[NOTE]) as events:
                await self.text("touch", uri=NOTE)
                return (await anext(events)).uri
        await self.text("touch", uri=NOTE)
        while not isinstance(update := await self.updates.get(), types.ResourceUpdatedNotification):
            pass
        return str(update.params.uri)

    async def progress(self):
        steps = asyncio.Queue()
        await self.client.call_tool("count", {"to": 3}, progress_callback=lambda *step: steps.put(step[0]))
        return sorted([await steps.get() for _ in range(3)])

    async def cancellation(self):
        key, steps = uuid.uuid4().hex, asyncio.Queue()
        call = self.client.call_tool("hang", {"key": key}, progress_callback=lambda *step: steps.put(step))
        running = asyncio.create_task(call)
        await steps.get()
        running.cancel()
        await asyncio.wait([running])
        return await self.text("await_cancellation", key=key)


def directly(entry):
    if "command" in entry:
        return stdio_client(mcp.StdioServerParameters(**entry))
    connect = sse_client if entry["url"].endswith("/sse") else streamable_http_client
    return connect(entry["url"], max_sse_event_size=None)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("stdio", "auto"),
        ("legacy-stdio", "auto"),
        ("modern-sse-answers", "auto"),
        ("modern-json-answers", "2026-07-28"),
        ("legacy-sse-answers", "auto"),
        ("legacy-json-answers", "legacy"),
        ("http+sse", "legacy"),
    ],
)
def test_the_client_gets_the_same_through_the_proxy_as_directly(pinned, tmp_path, name, mode):
    streams = "json" not in name
    direct = asyncio.run(Tour(directly(pinned.servers[name]), mode, streams=streams).take())
    proxy = mcp.StdioServerParameters(
        command=MCPLOCK[0], args=[*MCPLOCK[1:], "proxy", name], cwd=pinned.root, env=pinned.env
    )
    with open(tmp_path / "stderr", "w") as stderr:
        proxied = asyncio.run(Tour(stdio_client(proxy, stderr), mode, streams=streams).take())
    assert proxied == direct
    assert "mcplock" not in (tmp_path / "stderr").read_text()

    modern = not name.startswith(("legacy", "http+sse"))
    assert (direct["opening"][0] == "2026-07-28") == modern
    assert [len(page.tools) for page in direct["pages"]] == [PAGE] * 3
    assert direct["large result"] and direct["header"] == " Zürich "
    assert direct["task"] == ("tâche 1 is done" if modern else "at once")
    if streams:
        assert direct["multi-step"] == "WRITE ON CATS. in file:///work"
        assert (direct["progress"], direct["subscription"]) == ([1, 2, 3], NOTE)
