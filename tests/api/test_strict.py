import pickle

import pytest
from mcp import MCPError

import mcplock
from tests.api.helpers import ANSWER, CHANGED, DRIFTED, POISON, TOOLS, called, names, refused
from tests.support.workspace import alive, tool

pytestmark = pytest.mark.anyio


async def failure(client, expected=mcplock.DriftError):
    with pytest.raises(mcplock.McplockError) as caught:
        async with client:
            pytest.fail("the client connected")
    assert type(caught.value) is expected
    return caught.value


async def test_a_clean_server_connects(work, connect, era):
    work.pin("srv", TOOLS, era=era, page_size=2, instructions="Be brief.", prompts=[{"name": "greet"}])
    async with connect(strict=True) as client:
        assert await names(client) == ["read", "write", "search"]
    assert not [one for one in work.received() if "mcplock" in one.get("method", "")]


async def test_the_error_carries_every_difference_and_the_diff(work, connect, era, caplog):
    work.pin("srv", [*TOOLS, tool("old")], era=era, prompts=[{"name": "greet"}])
    hidden = tool("new", "Hi\u200b\x1b[2J")
    served = [*DRIFTED, hidden, tool("read", "A twin.")]
    work.serve("srv", served, era=era, page_size=1, prompts=[{"name": "greet", "title": "Hello"}])
    error = await failure(connect(strict=True))
    assert [(one.kind, one.name, one.change) for one in error.differences] == [
        ("tool", "new", "added"),
        ("tool", "old", "removed"),
        ("tool", "read", "twice"),
        ("tool", "write", "changed"),
        ("prompt", "greet", "changed"),
    ]
    assert (error.differences[3].old, error.differences[3].new) == (tool("write"), (tool("write", POISON),))
    assert not alive(work.started()["pid"])
    assert error.diff.partition("== srv")[2] == work.run("verify", expect=1).stdout.partition("== srv")[2]
    assert POISON in error.diff and "⟨U+200B ZERO WIDTH SPACE⟩" in error.diff and "\x1b" not in error.diff
    assert "5 items" in str(error) and POISON not in str(error) + repr(error)
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.server, copy.differences, copy.diff) == ("srv", error.differences, error.diff)


@pytest.mark.parametrize("mode", ["auto", "legacy", "2026-07-28"])
@pytest.mark.parametrize(("now", "change"), [(POISON, "changed"), (None, "removed")])
async def test_drifted_instructions_end_the_handshake(work, connect, mode, now, change):
    work.pin("srv", TOOLS, era="both", instructions="Be brief.")
    work.serve("srv", TOOLS, era="both", instructions=now)
    error = await failure(connect({"mode": mode}, strict=True))
    assert [(one.kind, one.change) for one in error.differences] == [("instructions", change)]
    assert "Be brief." in error.diff


async def test_a_list_that_cannot_be_read_is_an_error_but_not_drift(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    line = '{"jsonrpc": "2.0", "id": $ID, "error": {"code": -32603, "message": "down"}}'
    work.serve("srv", TOOLS, era=era, on={"tools/list": [{"line": line}]})
    error = await failure(connect(strict=True), mcplock.McplockError)
    assert "could not be checked" in str(error) and "Do not try" not in str(error)
    assert not alive(work.started()["pid"])


async def test_no_tools_at_all_points_to_credentials(work, connect):
    work.pin("srv", TOOLS)
    work.serve("srv", [])
    assert "credentials" in str(await failure(connect(strict=True), mcplock.McplockError))


async def test_later_drift_refuses_the_whole_server(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    async with connect(strict=True) as client:
        await client.list_tools()
        work.serve("srv", DRIFTED, era=era)
        await client.call_tool("read", {"steps": [CHANGED, ANSWER]})
        assert refused(await client.call_tool("search"))
        with pytest.raises(MCPError, match="strict mode"):
            await client.list_tools()
    assert called(work) == ["read"]
