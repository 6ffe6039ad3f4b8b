"""`check`, `proxy_command`, and the import itself."""

import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters, types

import mcplock
from tests.api.helpers import DRIFTED, POISON, TOOLS, names, refused
from tests.support.workspace import tool


def loaded_by(code):
    program = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_importing_loads_nothing_else():
    assert loaded_by("import mcplock") == {"mcplock"}


def test_the_plain_functions_do_not_load_the_sdk():
    loaded = loaded_by("from mcplock import check, proxy_command, DriftError")
    assert "mcplock.api.drift" in loaded and not loaded & {"mcp", "pydantic", "anyio", "httpx2", "deepdiff"}


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(mcplock, name).__doc__ and name in dir(mcplock) for name in mcplock.__all__)
    assert not hasattr(mcplock, "gaurd")


def changes(*arguments, **options):
    with pytest.raises(mcplock.DriftError) as caught:
        mcplock.check(*arguments, **options)
    return {one.name: one.change for one in caught.value.differences}


def test_check_names_each_kind_of_drift_in_the_kind_that_it_was_given(work):
    prompts = [{"name": "greet"}]
    work.pin("srv", TOOLS, prompts=prompts, instructions="Be brief.")
    mcplock.check(TOOLS[::-1], "srv")
    mcplock.check(prompts, "srv", kind="prompt")
    assert changes([], "srv", kind="prompt") == {"greet": "removed"}
    assert changes([tool("read"), tool("read"), tool("write", POISON), tool("new")], "srv") == {
        "read": "twice",
        "write": "changed",
        "search": "removed",
        "new": "added",
    }


def test_check_enforces_denials_and_the_policy(work):
    work.pin("srv", TOOLS)
    work.run("deny", "srv", "write", "--by", "security", expect=0)
    assert changes(TOOLS, "srv") == {"write": "exposed"}
    mcplock.check([TOOLS[0], TOOLS[2]], "srv")
    (work.root / "mcplock.policy.yaml").write_text("require: [individual_write_tools]")
    assert changes([TOOLS[0], TOOLS[2]], "srv") == {"read": "unapproved", "search": "unapproved"}


def test_check_refuses_whatever_is_not_raw(work):
    work.pin("srv", TOOLS)
    models, cycle = [types.Tool.model_validate(one) for one in TOOLS], tool("read")
    cycle["self"] = cycle
    for definitions, said in [
        (models, "Definition 0 is a Tool object"),
        (types.ListToolsResult(tools=models), "must be a list"),
        ({"tools": TOOLS}, "must be a list"),
        ([tool("read", annotations=types.ToolAnnotations())], "ToolAnnotations is not a JSON type"),
        ([tool("read", default=float("nan"))], "finite"),
        ([tool("read", default={1: 2})], "key that is not text"),
        ([cycle], "nested too deeply"),
        ([{}] * 100_001, "limit of 100,000"),
        ([], "no tools at all"),
    ]:
        with pytest.raises(mcplock.McplockError, match=said) as caught:
            mcplock.check(definitions, "srv")
        assert not isinstance(caught.value, mcplock.DriftError)


@pytest.mark.parametrize("use", [mcplock.proxy_command, lambda name: mcplock.check(TOOLS, name)])
def test_a_missing_lock_or_server_is_named_safely_with_the_next_step(work, use):
    with pytest.raises(mcplock.McplockError, match=r"There is no lock.*`mcplock lock`"):
        use("srv")
    work.pin("srv", TOOLS)
    with pytest.raises(mcplock.McplockError, match=r'U\+001B.*Did you mean "srv"'):
        use("srv\x1b")


@pytest.mark.anyio
@pytest.mark.parametrize("name", ["srv", "-a name"])
async def test_the_proxy_command_runs_from_anywhere_with_a_bare_path(work, name):
    work.serve("srv", TOOLS)
    (work.root / "start.py").write_text(f"import os\nos.execv({sys.executable!r}, {work.argv()!r})\n")
    work.configure("srv", None)
    work.configure(name, {"command": sys.executable, "args": ["start.py"]})
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "security", expect=0)
    work.serve("srv", DRIFTED)
    for launch in ([], [sys.executable, "start.py"]):
        command, args = mcplock.proxy_command(name, launch, lock="mcplock.yaml", audit="log")
        async with Client(
            StdioServerParameters(command=command, args=args, cwd="/", env={"PATH": ""})
        ) as client:
            assert await names(client) == ["read", "search"]
            assert refused(await client.call_tool("write"))
    assert len(list((work.root / "log").rglob("*.jsonl"))) >= 2


def test_the_proxy_command_carries_its_options(work):
    work.pin("srv", TOOLS)
    _, args = mcplock.proxy_command("srv", policy="p.yaml", strict=True, confirm=True, audit=False)
    paths = ["--lock", str(work.lock_path), "--policy", str(work.root / "p.yaml")]
    assert args[args.index("proxy") :] == ["proxy", "srv", *paths, "--strict", "--confirm", "--no-audit"]
    with pytest.raises(mcplock.McplockError, match="list of strings"):
        mcplock.proxy_command("srv", "node server.js")
