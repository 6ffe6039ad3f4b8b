"""`proxy --confirm`, with the SDK's own client."""

import asyncio
import json

import mcp
import pytest
from mcp import types
from mcp.client.stdio import stdio_client

from tests.guard.rig import READ, WRITE
from tests.support.workspace import MCPLOCK

ARGUMENTS = {"path": "notes.txt", "extra": "s3cret\u200b" + "x" * 5000 + "END"}


def call(work, era, answer, *options, name="write"):
    """The result, what the person was asked, and the answers in the log."""
    work.pin(tools=[READ, WRITE], era=era)
    questions = []

    async def elicit(context, params):
        questions.append(params.message)
        return await answer()

    async def talk():
        arguments = [*MCPLOCK[1:], "proxy", "srv", "--confirm", *options]
        proxy = mcp.StdioServerParameters(command=MCPLOCK[0], args=arguments, cwd=work.root, env=work.env)
        with open(work.home / "stderr", "w") as stderr:
            callback = {"elicitation_callback": elicit} if answer else {}
            async with asyncio.timeout(60), mcp.Client(stdio_client(proxy, stderr), **callback) as client:
                assert (client.protocol_version >= "2026") == (era == "modern")
                return await client.call_tool(name, ARGUMENTS)

    result = asyncio.run(talk())
    records = json.loads(work.run("audit", "show", "--format", "json", expect=0).stdout)["records"]
    return result, questions, [record["answer"] for record in records if record["event"] == "confirmed"]


def saying(action, run=None, after=0):
    async def answer():
        await asyncio.sleep(after)
        return types.ElicitResult(action=action, content=None if run is None else {"run": run})

    return answer


def test_a_yes_runs_exactly_what_was_shown(work, era):
    result, (question,), logged = call(work, era, saying("accept", True))
    assert not result.is_error and logged == ["yes"]
    assert "write" in question and "s3cret⟨U+200B ZERO WIDTH SPACE⟩" + "x" * 5000 + "END" in question
    (received,) = work.received(method="tools/call")
    assert received["params"]["arguments"] == ARGUMENTS and "mcplock-confirm" not in json.dumps(received)


@pytest.mark.parametrize(
    ("answer", "options", "expected"),
    [
        (saying("accept", False), [], "no"),
        (saying("decline"), [], "no"),
        (saying("cancel"), [], "cancel"),
        (saying("accept", True, after=1.5), ["--timeout", "0.2"], "timeout"),
        (None, [], "cannot-ask"),
    ],
)
def test_nothing_else_reaches_the_server(work, era, answer, options, expected):
    result, _, logged = call(work, era, answer, *options)
    assert result.is_error and "Blocked by mcplock" in result.content[0].text
    assert logged == [expected] and work.received(method="tools/call") == []


def test_a_read_only_tool_runs_unasked(work, era):
    result, questions, logged = call(work, era, saying("decline"), name="read")
    assert (result.is_error, questions, logged) == (False, [], [])
