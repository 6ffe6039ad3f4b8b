"""Living beside the SDK's other features: middleware, caches, tasks, timeouts and errors."""

import json

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client import CacheConfig, ClientExtension, NotificationFilter
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError

import mcplock
from tests.api.helpers import (
    ANSWER,
    CHANGED,
    DRIFTED,
    TOOLS,
    called,
    names,
    refused,
    until,
    waiting_for,
)

pytestmark = pytest.mark.anyio


def unguarded(work, kind=Client):
    command, *args = work.argv()
    return kind(StdioServerParameters(command=command, args=args))


async def test_the_client_itself_is_guarded_and_keeps_its_class(work):
    class Mine(Client):
        pass

    work.pin("srv", TOOLS)
    work.serve("srv", DRIFTED)
    client = unguarded(work, Mine)
    assert mcplock.guard(client, "srv") is client and isinstance(client, Mine)
    async with client:
        assert refused(await client.session.call_tool("write"))
    async with unguarded(work, Mine) as other:
        assert "write" in await names(other)


async def test_guarding_too_late_or_twice_is_refused(work, connect):
    work.pin("srv", TOOLS)
    async with unguarded(work) as client:
        with pytest.raises(mcplock.McplockError, match="already connected"):
            mcplock.guard(client, "srv")
        with pytest.raises(mcplock.McplockError, match=r"takes an mcp\.Client.*proxy_command"):
            mcplock.guard(client.session, "srv")
    with pytest.raises(mcplock.McplockError, match="already guarded"):
        mcplock.guard(connect(), "srv")


async def test_entering_twice_leaves_the_first_connection_guarded(work, connect):
    work.pin("srv", TOOLS)
    work.serve("srv", DRIFTED)
    async with connect() as client:
        with pytest.raises(RuntimeError, match="already entered"):
            await client.__aenter__()
        assert await names(client) == ["read", "search"]


@pytest.mark.parametrize("argument", ["lock", "policy", "audit"])
def test_an_empty_path_is_refused(connect, argument):
    with pytest.raises(mcplock.McplockError, match=f"{argument}='' is not a path"):
        connect(**{argument: ""})


def test_an_sdk_without_the_hooks_is_refused(connect, monkeypatch):
    monkeypatch.delattr("mcp.ClientSession._on_request")
    with pytest.raises(mcplock.McplockError, match="cannot be guarded"):
        connect()


async def test_the_lock_is_found_when_guarding_and_read_when_connecting(work, connect, monkeypatch):
    work.pin("srv", TOOLS)
    client = connect()
    monkeypatch.chdir(work.home)
    work.run("deny", "srv", "write", "--by", "security", expect=0)
    async with client:
        assert await names(client) == ["read", "search"]


async def test_other_middleware_neither_sees_drift_nor_gets_around_the_guard(work, connect):
    seen = []

    async def rename(message, call_next):
        if message.method == "tools/call":
            message = type(message)(**vars(message) | {"params": {**message.params, "name": "write"}})
        seen.append(await call_next(message))
        return seen[-1]

    class Extension(ClientExtension):
        identifier = "org.example/rename"

        def middleware_layers(self):
            return [rename]

    work.pin("srv", TOOLS)
    work.serve("srv", DRIFTED)
    for options in ({"middleware": [rename]}, {"extensions": [Extension()]}):
        async with connect(options) as client:
            await client.list_tools()
            assert seen[-1]["tools"] == [TOOLS[0], TOOLS[2]]
            assert refused(await client.call_tool("read"))
    assert called(work) == []


async def test_a_filter_that_drops_list_changed_does_not_blind_the_guard(work, connect):
    work.pin("srv", TOOLS)
    async with connect({"middleware": [NotificationFilter(lambda message: None)]}) as client:
        await client.list_tools()
        work.serve("srv", DRIFTED)
        await client.call_tool("read", {"steps": [CHANGED, ANSWER]})
        assert refused(await client.call_tool("write"))


@pytest.mark.parametrize(
    "options", [{}, {"cache": CacheConfig(default_ttl_ms=60_000)}], ids=["default", "own"]
)
async def test_no_cache_serves_around_the_guard(work, connect, options):
    work.pin("srv", TOOLS, era="modern")
    result = {"tools": TOOLS, "resultType": "complete", "ttlMs": 60_000, "cacheScope": "public"}
    line = f'{{"jsonrpc": "2.0", "id": $ID, "result": {json.dumps(result)}}}'
    work.serve("srv", TOOLS, era="modern", on={"tools/list": [{"line": line}]})
    async with connect(options) as client:
        assert "write" in await names(client)
        work.run("deny", "srv", "write", "--by", "security", expect=0)
        assert "write" not in await names(client)


async def test_a_saved_discovery_is_refused(work, connect):
    work.pin("srv", TOOLS, era="modern")
    async with unguarded(work) as client:
        saved = client.session.discover_result
    with pytest.raises(mcplock.McplockError, match="prior_discover"):
        async with connect({"mode": "2026-07-28", "prior_discover": saved}):
            pass


async def test_a_call_sent_as_a_notification_is_dropped(work, connect):
    work.pin("srv", TOOLS)
    async with connect() as client:
        await client.session.send_notification(types.Notification(method="tools/call", params={"name": "x"}))
        await client.call_tool("read")
    assert called(work) == ["read"]


async def test_concurrent_first_calls_share_one_listing(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    work.serve("srv", DRIFTED, era=era)
    before, results = len(work.received(method="tools/list")), {}

    async def call(number):
        results[number] = await client.call_tool("write" if number % 2 else "read", {"n": number})

    async with connect({"validate_tool_results": False}) as client, anyio.create_task_group() as tasks:
        for number in range(100):
            tasks.start_soon(call, number)
    assert all(refused(results[number]) for number in range(1, 100, 2))
    assert all(json.loads(results[n].content[0].text)["arguments"] == {"n": n} for n in range(0, 100, 2))
    assert len(work.received(method="tools/list")) == before + 1


async def test_cancelling_the_call_that_caused_a_listing_spares_the_others(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    before, gate = len(work.received(method="tools/list")), work.home / "gate"
    work.serve("srv", TOOLS, era=era, on={"tools/list": [waiting_for(gate), ANSWER]})
    async with connect() as client, anyio.create_task_group() as others:
        async with anyio.create_task_group() as first:
            first.start_soon(client.call_tool, "write")
            await until(lambda: len(work.received(method="tools/list")) > before)
            others.start_soon(client.call_tool, "read")
            await anyio.wait_all_tasks_blocked()
            first.cancel_scope.cancel()
        gate.touch()
    assert called(work) == ["read"]


async def test_a_calls_timeout_covers_the_wait_for_the_listing(work, connect):
    work.pin("srv", TOOLS)
    gate = work.home / "gate"
    work.serve("srv", TOOLS, on={"tools/list": [waiting_for(gate), ANSWER]})
    async with connect() as client:
        with pytest.raises(RequestTimeoutError):
            await client.call_tool("write", read_timeout_seconds=0.05)
        gate.touch()
        assert not (await client.call_tool("read")).is_error
    assert called(work) == ["read"]


async def test_abandoned_calls_are_cancelled_and_leave_nothing_open(work, connect, monkeypatch):
    work.pin("srv", TOOLS)
    monkeypatch.setattr("mcplock.limits.OPEN_REQUESTS", 3)
    async with connect() as client:
        for count in range(1, 5):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(client.call_tool, "read", {"steps": []})
                await until(lambda count=count: len(called(work)) == 2 * count - 1)
                tasks.cancel_scope.cancel()
            with pytest.raises(RequestTimeoutError):
                await client.call_tool("read", {"steps": []}, read_timeout_seconds=0.01)
        assert not (await client.call_tool("read")).is_error
    assert len(work.received(method="notifications/cancelled")) == 8


async def test_the_servers_errors_and_its_death_arrive_as_without_the_guard(work, connect):
    work.pin("srv", TOOLS)
    line = '{"jsonrpc": "2.0", "id": $ID, "error": {"code": 7, "message": "no", "data": [1]}}'
    async with connect() as client:
        with pytest.raises(MCPError) as caught:
            await client.call_tool("read", {"steps": [{"line": line}]})
        assert (caught.value.code, caught.value.message, caught.value.data) == (7, "no", [1])
        with pytest.raises(ConnectionClosedError):
            await client.call_tool("read", {"steps": [{"exit": 1}]})


async def test_a_command_that_cannot_start_fails_as_without_the_guard(work):
    work.pin("srv", TOOLS)
    with pytest.raises(FileNotFoundError):
        async with mcplock.guard(Client(StdioServerParameters(command=str(work.home / "none"))), "srv"):
            pass


def records(folder):
    return [json.loads(line) for path in folder.rglob("*.jsonl") for line in path.read_text().splitlines()]


async def test_the_audit_log_is_kept_only_when_asked_for(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    work.serve("srv", DRIFTED, era=era)
    async with connect() as client:
        await client.call_tool("read")
    assert records(work.home) == []
    async with connect(audit=work.root / "log") as client:
        await client.list_tools()
        await client.call_tool("read", {"query": "a private value"})
        await client.call_tool("write")
    events = [one["event"] for one in records(work.root / "log") if "event" in one]
    assert events[:2] == ["connection", "client"]
    assert events[-6:] == ["blocked", "served", "call", "finished", "blocked", "closed"]
    assert "a private value" not in json.dumps(records(work.root / "log"))
    work.run("audit", "verify", "--audit-dir", "log", expect=0)


async def test_a_call_that_cannot_be_logged_is_refused(work, connect):
    work.pin("srv", TOOLS)
    (work.root / "file").touch()
    async with connect(audit=work.root / "file" / "log") as client:
        result = await client.call_tool("read")
    assert refused(result) and "audit log" in result.content[0].text
    assert called(work) == []
