"""A server that is built on the SDK, on every transport and in both eras."""

import anyio
import pytest
import yaml
from mcp import Client, StdioServerParameters, types
from mcp.client.sse import sse_client

import mcplock
from tests.api.helpers import names, refused
from tests.support import sdk_server
from tests.support.workspace import Workspace

pytestmark = pytest.mark.anyio
WAYS = [*sdk_server.PATHS, "legacy-stdio", "modern-stdio", "legacy-in-process", "modern-in-process"]


@pytest.fixture(scope="module")
def address():
    with sdk_server.running() as address:
        yield address


@pytest.fixture(scope="module")
def locked(tmp_path_factory, address):
    work = Workspace(tmp_path_factory.mktemp("sdk"))
    work.configure("sdk", {"type": "http", "url": address + sdk_server.PATHS["modern-json-answers"]})
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "security", "--accept-findings", expect=0)
    return work.lock_path.read_text()


@pytest.fixture(params=WAYS)
def client_for(request, address):
    way = request.param

    async def elicit(context, params):
        return types.ElicitResult(action="accept", content={"name": "Ada"})

    def client():
        command, *args = sdk_server.stdio_command()
        if way in sdk_server.PATHS:
            url = address + sdk_server.PATHS[way]
            target = sse_client(url) if way == "http+sse" else url
        else:
            target = (
                StdioServerParameters(command=command, args=args) if "stdio" in way else sdk_server.build()
            )
        return Client(target, mode="auto" if "modern" in way else "legacy", elicitation_callback=elicit)

    # A legacy server has no way to ask anything within a plain JSON answer.
    client.can_be_asked = way != "legacy-json-answers"
    return client


async def tour(client, can_be_asked):
    steps = []

    async def progress(done, total, message):
        steps.append(done)

    results = [
        await client.call_tool("route", {"region": "north"}),
        await client.call_tool("add", {"a": 2**60, "b": 1}),
        await client.call_tool("count", {"to": 2}, progress_callback=progress),
        await client.call_tool("ask") if can_be_asked else None,
        await client.get_prompt("greet", {"name": "Ada"}),
        await client.read_resource("note://a"),
        (await client.list_tools()).tools,
        (await client.list_prompts()).prompts,
        (await client.list_resource_templates()).resource_templates,
    ]
    assert not any(getattr(result, "is_error", False) for result in results)
    return client.protocol_version, client.instructions, results, steps


async def test_an_honest_server_behaves_as_without_the_guard(work, locked, client_for, caplog):
    work.lock_path.write_text(locked)
    async with client_for() as client:
        direct = await tour(client, client_for.can_be_asked)
    async with mcplock.guard(client_for(), "sdk", strict=True) as client:
        assert await tour(client, client_for.can_be_asked) == direct
    assert not [record for record in caplog.records if record.name == "mcplock"]


async def test_a_tool_that_differs_is_refused_before_any_listing(work, locked, client_for):
    lock = yaml.safe_load(locked)
    lock["servers"]["sdk"]["tools"]["add"] = {"sha256": "0" * 64, "approved_by": "security"}
    work.lock_path.write_text(yaml.safe_dump(lock))
    async with mcplock.guard(client_for(), "sdk") as client:
        assert refused(await client.call_tool("add", {"a": 1, "b": 2}))
        assert (await client.call_tool("echo", {"text": "hi"})).content[0].text == "hi"
        assert set(await names(client)) == set(sdk_server.TOOLS) - {"add"}
    with pytest.raises(mcplock.DriftError, match="1 item"):
        async with mcplock.guard(client_for(), "sdk", strict=True):
            pass


async def test_a_changed_lock_arrives_on_the_servers_own_subscription(work, locked, address):
    work.lock_path.write_text(locked)
    client = mcplock.guard(Client(address + sdk_server.PATHS["modern-sse-answers"]), "sdk")
    with anyio.fail_after(60):
        async with client, client.listen(tools_list_changed=True) as changes:
            work.run("deny", "sdk", "add", "--by", "security", expect=0)
            assert type(await anext(changes)).__name__ == "ToolsListChanged"
            assert "add" not in await names(client)
