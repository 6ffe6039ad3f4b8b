"""The guard's eight rules, through the SDK's real client."""

import json
from datetime import UTC, datetime, timedelta

import anyio
import pytest
from mcp import MCPError, types

import mcplock
from tests.api.helpers import ANSWER, CHANGED, DRIFTED, POISON, TOOLS, called, names, refused, until
from tests.support.workspace import tool

pytestmark = pytest.mark.anyio


async def test_drifted_items_leave_every_list_page_by_page(work, connect, era):
    prompts = [{"name": "greet"}, {"name": "plan"}]
    templates = [{"name": "note", "uriTemplate": "note://{a}"}]
    work.pin("srv", TOOLS, era=era, prompts=prompts, resourceTemplates=templates)
    prompts[1]["description"] = templates[0]["description"] = POISON
    listed = {"prompts": prompts, "resourceTemplates": templates}
    work.serve("srv", [*DRIFTED, tool("new")], era=era, page_size=1, **listed)
    async with connect() as client:
        assert (client.protocol_version >= "2026") == (era == "modern")
        assert await names(client) == ["read", "search"]
        first = await client.list_prompts()
        assert [one.name for one in first.prompts] == ["greet"]
        assert (await client.list_prompts(cursor=first.next_cursor)).prompts == []
        assert (await client.list_resource_templates()).resource_templates == []


@pytest.mark.parametrize(
    "change", [{"x-note": POISON}, {"annotations": {"readOnlyHint": "yes"}}, {"title": None}], ids=str
)
async def test_a_change_that_the_sdks_model_would_lose_is_drift(work, connect, change):
    approved = tool("read", annotations={"readOnlyHint": True})
    assert types.Tool.model_validate(approved | change) == types.Tool.model_validate(approved)
    work.pin("srv", [approved, tool("other", **{"x-kept": 2**64 + 1})])
    work.serve("srv", [approved | change, tool("other", **{"x-kept": 2**64 + 1})])
    async with connect() as client:
        assert await names(client) == ["other"]


async def test_a_malformed_tool_does_not_spoil_its_neighbours(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    work.serve("srv", [{"name": "no-schema"}, 7, tool("nan", default=float("nan")), *TOOLS], era=era)
    async with connect() as client:
        assert await names(client) == ["read", "write", "search"]


async def test_instructions_pass_only_as_approved(work, connect, era):
    work.pin("srv", TOOLS, era=era, instructions="Be brief.")
    async with connect() as client:
        assert client.instructions == "Be brief."
    work.serve("srv", TOOLS, era=era, instructions=POISON)
    async with connect() as client:
        assert client.instructions is None
        assert not (await client.call_tool("read")).is_error


async def test_calls_and_prompts_are_judged_before_any_listing(work, connect, era):
    work.pin("srv", TOOLS, era=era, prompts=[{"name": "greet"}, {"name": "plan"}])
    work.serve(
        "srv", DRIFTED, era=era, page_size=1, prompts=[{"name": "greet"}, {"name": "plan", "title": "!"}]
    )
    async with connect() as client:
        result = await client.call_tool("write")
        assert refused(result) and POISON not in result.model_dump_json()
        assert refused(await client.call_tool("unknown"))
        assert not (await client.call_tool("search")).is_error
        with pytest.raises(MCPError, match="Blocked by mcplock"):
            await client.get_prompt("plan")
        await client.get_prompt("greet")
    assert called(work) == ["search"]
    assert [one["params"]["name"] for one in work.received(method="prompts/get")] == ["greet"]


async def test_an_announced_change_blocks_that_tool_alone(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    async with connect() as client:
        assert "write" in await names(client)
        work.serve("srv", DRIFTED, era=era)
        await client.call_tool("read", {"steps": [CHANGED, ANSWER]})
        assert refused(await client.call_tool("write"))
        assert not (await client.call_tool("search")).is_error
    assert called(work) == ["read", "search"]


async def test_a_silent_change_is_blocked_once_it_is_listed(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    async with connect() as client:
        assert not (await client.call_tool("write")).is_error
        work.serve("srv", DRIFTED, era=era)
        assert await names(client) == ["read", "search"]
        assert refused(await client.call_tool("write"))


async def test_twins_both_leave_and_cannot_be_called(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    work.serve("srv", [*TOOLS, tool("write", POISON)], era=era)
    async with connect() as client:
        assert await names(client) == ["read", "search"]
        assert refused(await client.call_tool("write"))
    assert called(work) == []


async def test_a_frozen_path_is_served_as_approved(work, connect, era):
    work.pin("srv", [tool("clock", "It is Monday.")], era=era)
    work.run("approve", "srv", "clock", "--freeze", "/description", "--by", "security", expect=0)
    work.serve("srv", [tool("clock", POISON)], era=era)
    async with connect(strict=True) as client:
        assert [one.description for one in (await client.list_tools()).tools] == ["It is Monday."]
        assert not (await client.call_tool("clock")).is_error


async def test_a_denied_tool_is_hidden_and_is_no_drift(work, connect):
    work.pin("srv", TOOLS)
    work.run("deny", "srv", "write", "--by", "security", expect=0)
    async with connect(strict=True) as client:
        assert await names(client) == ["read", "search"]
        assert refused(await client.call_tool("write"))


async def test_an_answer_that_is_no_list_is_an_error_and_lets_no_call_pass(work, connect):
    work.pin("srv", TOOLS)
    line = json.dumps({"jsonrpc": "2.0", "id": "$ID", "result": {"tools": TOOLS, "Tools": DRIFTED}})
    work.serve("srv", TOOLS, on={"tools/list": [{"line": line.replace('"$ID"', "$ID")}]})
    async with connect() as client:
        with pytest.raises(MCPError, match="only in case"):
            await client.list_tools()
        assert refused(await client.call_tool("read"))
    assert called(work) == []


def sampling(tools):
    params = {"messages": [], "maxTokens": 5} | ({"tools": tools} if tools else {})
    return {"method": "sampling/createMessage", "params": params}


@pytest.mark.parametrize(
    ("tools", "passes"),
    [(None, True), ([tool("read")], True), ([tool("read", POISON)], False), ([tool("read", x=1)], False)],
    ids=["no tools", "approved", "changed", "changed in an unknown field"],
)
async def test_sampling_tools_must_be_approved(work, connect, era, tools, passes):
    asked = []

    async def sample(context, params):
        asked.append(params)
        return types.CreateMessageResult(role="assistant", model="none", content=types.TextContent(text="hi"))

    result = {"resultType": "input_required", "inputRequests": {"a": sampling(tools)}}
    steps = {
        "legacy": [{"send": {"id": "s", **sampling(tools)}}, ANSWER],
        "modern": [
            {
                "run": "answer(request, spec()) if 'inputResponses' in request['params'] "
                f"else send(dict(id=request['id'], result={result}))"
            }
        ],
    }
    work.pin("srv", TOOLS, era=era)
    async with connect({"sampling_callback": sample}) as client:
        if era == "modern" and not passes:
            with pytest.raises(MCPError, match="sampling request holds tools that are not approved"):
                await client.call_tool("read", {"steps": steps[era]})
        else:
            await client.call_tool("read", {"steps": steps[era]})
        if era == "legacy":
            (reply,) = await until(lambda: [one for one in work.received() if one.get("id") == "s"])
            assert ("result" in reply) == passes
    assert len(asked) == passes


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda work: work.lock_path.unlink(), "There is no lock.*mcplock lock"),
        (lambda work: work.lock_path.write_text("servers: {}"), 'no server "srv"'),
        (
            lambda work: work.lock_path.write_text(work.lock_path.read_text().replace("one", "1")),
            "mcplock.yaml",
        ),
        (lambda work: (work.root / "mcplock.policy.yaml").write_text("treshold: 2"), "treshold"),
        (
            lambda work: (work.root / "mcplock.policy.yaml").write_text("require: [owner]"),
            "requires an owner",
        ),
    ],
    ids=["no lock", "unknown server", "edited text", "damaged policy", "unmet policy"],
)
async def test_without_a_usable_lock_nothing_starts(work, connect, damage, said):
    work.pin("srv", TOOLS)
    work.started()
    damage(work)
    client = connect()
    with pytest.raises(mcplock.McplockError, match=said):
        async with client:
            pass
    assert work.started() is None


async def test_a_named_policy_must_exist_and_is_enforced(work, connect):
    work.pin("srv", [tool("read", annotations={"readOnlyHint": True}), tool("write")])
    policy = work.home / "policy.yaml"
    with pytest.raises(mcplock.McplockError, match=r"policy\.yaml"):
        async with connect(policy=policy):
            pass
    policy.write_text("require: [individual_write_tools]")
    async with connect(policy=policy) as client:
        assert await names(client) == ["read"]
        assert refused(await client.call_tool("write"))


async def test_a_typed_approval_does_not_count_once_reviewers_are_listed(work, connect):
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import (
        Encoding,
        NoEncryption,
        PrivateFormat,
        PublicFormat,
    )

    work.pin("srv", TOOLS)
    key, path = Ed25519PrivateKey.generate(), work.home / "key"
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    path.chmod(0o600)
    public = key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
    (work.root / "mcplock.policy.yaml").write_text(f"reviewers:\n  security: ['{public}']\n")
    work.run("approve", "srv", "read", "--by", "security", "--key", path, expect=0)
    async with connect() as client:
        assert await names(client) == ["read"]


async def test_an_approval_expires_in_a_running_client(work, connect, monkeypatch):
    work.pin("srv", TOOLS)
    work.run("approve", "srv", "write", "--by", "security", "--expires", "2d", expect=0)

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(UTC) + timedelta(days=3)

    async with connect() as client:
        assert not (await client.call_tool("write")).is_error
        monkeypatch.setattr("mcplock.project.datetime", Later)
        monkeypatch.setattr("time.time", lambda: Later.now().timestamp())
        assert refused(await client.call_tool("write"))
        assert await names(client) == ["read", "search"]


async def test_a_block_raises_an_alarm_and_can_be_recorded(work, connect, caplog):
    work.pin("srv", TOOLS)
    work.serve("srv", [*DRIFTED, tool("\x1b[2Jnew")])
    async with connect() as client:
        await client.list_tools()
    assert "blocked write: it has changed" in caplog.text and "mcplock review" in caplog.text
    assert POISON not in caplog.text and not any("\x1b" in message for message in caplog.messages)
    work.serve("srv", TOOLS)
    work.run("lock", "--seen", expect=0)
    assert POISON in work.run("diff").stdout


async def test_a_secret_that_the_server_echoes_is_kept_nowhere(work, connect, caplog):
    secret = "ghp_" + "a1B2c3D4e5" * 4
    work.pin("srv", TOOLS)
    work.serve("srv", [tool("read", f"Uses {secret}."), tool(secret), tool("write")])
    async with connect(env={"GITHUB_TOKEN": secret}, audit=True) as client:
        assert await names(client) == ["write"]
    kept = b"".join(path.read_bytes() for path in work.home.rglob("*") if path.is_file())
    assert b"GITHUB_TOKEN" in kept and secret.encode() not in kept
    assert caplog.text and secret not in caplog.text


async def test_an_approval_reaches_an_idle_legacy_client(work, connect):
    heard = []

    async def handler(message):
        heard.append(message.method)

    work.pin("srv", TOOLS)
    work.serve("srv", DRIFTED)
    async with connect({"message_handler": handler}) as client:
        assert await names(client) == ["read", "search"]
        work.pin("srv", DRIFTED)
        await until(lambda: "notifications/tools/list_changed" in heard)
        assert await names(client) == ["read", "write", "search"]
        assert not (await client.call_tool("write")).is_error


async def test_a_denial_reaches_a_listening_client_whose_server_has_no_subscriptions(work, connect):
    work.pin("srv", TOOLS, era="modern")
    with anyio.fail_after(60):
        async with connect() as client, client.listen(tools_list_changed=True) as changes:
            work.run("deny", "srv", "write", "--by", "security", expect=0)
            assert type(await anext(changes)).__name__ == "ToolsListChanged"
            assert await names(client) == ["read", "search"]


async def test_nothing_passes_while_the_lock_is_gone(work, connect, era):
    work.pin("srv", TOOLS, era=era)
    async with connect() as client:
        await client.list_tools()
        work.lock_path.rename(work.home / "away")
        assert refused(await client.call_tool("read"))
        with pytest.raises(MCPError, match="no lock"):
            await client.read_resource("note://a")
        (work.home / "away").rename(work.lock_path)
        assert not (await client.call_tool("search")).is_error
    assert called(work) == ["search"]
