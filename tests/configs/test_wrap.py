"""`wrap` and `unwrap`, as commands."""

import json
import os
import stat
import subprocess

import pexpect
import pytest

from mcplock.configs import discover, wrapping
from mcplock.configs.model import Target
from mcplock.configs.places import identify
from mcplock.errors import McplockError
from tests.configs.standins import CLAUDE, STAND_INS, pin_all, put, script
from tests.support.workspace import MCPLOCK, tool

SERVER = {"command": "python3", "args": ["server.py"]}


@pytest.fixture
def config(work):
    """An approved server `srv`, not wrapped."""
    script(work, work.root / "server.py")
    path = put(work.root / ".mcp.json", {"mcpServers": {"srv": SERVER}})
    pin_all(work)
    return path


def _args(work, name="srv"):
    return CLAUDE.entry(work, name)["args"]


def test_nothing_is_written_without_consent(work, config):
    before = config.read_bytes()
    shown = work.run("wrap", "--dry-run", "--yes", expect=0).stdout
    assert "- python3 server.py\n    + mcplock proxy srv -- python3 server.py\n" in shown
    assert "--yes" in work.run("wrap", expect=2).stderr
    for answer, status in (("n", 2), ("y", 0)):
        assert config.read_bytes() == before
        terminal = work.terminal("wrap")
        terminal.expect_exact("Wrap 1 server in 1 file?")
        terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == status
    assert "pipx install" in terminal.before and "warning" not in terminal.before
    assert _args(work) == ["proxy", "srv", "--", "python3", "server.py"]


def test_a_second_wrap_changes_nothing_and_switches_are_added_once(work, config):
    original = config.read_bytes()
    work.run("wrap", "--yes", "--strict", expect=0)
    once = config.stat().st_ino, config.read_bytes()
    assert "nothing to wrap" in work.run("wrap", "--yes", expect=0).stdout
    assert (config.stat().st_ino, config.read_bytes()) == once
    work.run("wrap", "--yes", "--confirm", "--strict", expect=0)
    assert _args(work)[:5] == ["proxy", "srv", "--strict", "--confirm", "--"]
    work.run("verify", expect=0)

    work.serve("srv", [tool("search"), tool("new")])
    client = CLAUDE.connect(work, "srv")
    client.open()
    assert "Blocked by mcplock" in json.dumps(client.call("search"))
    work.run("unwrap", "--yes", expect=0)
    assert config.read_bytes() == original


def test_links_modes_and_later_edits_survive(work):
    text = '\ufeff{"mcpServers": {\r\n\t"a": {"command": "x", "args": ["1"], "new": 1.0}, // ours\r\n'
    text += '\t"b": {"command": "y"}}}'
    real = put(work.root / "shared/mcp.json", text)
    real.chmod(0o640)
    (work.root / ".mcp.json").symlink_to(real)
    (work.root / ".roo").mkdir()
    (work.root / ".roo/mcp.json").symlink_to(real)
    work.run("wrap", "--yes", "a", expect=0)
    assert _args(work, "a") == ["proxy", "a", "--", "x", "1"]
    assert CLAUDE.entry(work, "b") == {"command": "y"}

    put(real, real.read_bytes().replace(b'"1"]', b'"2", "3"], "env": {"A": "1"}'))
    work.run("unwrap", "--yes", expect=0)
    assert real.read_bytes() == text.replace('"1"]', '"2", "3"], "env": {"A": "1"}').encode()
    assert (work.root / ".mcp.json").is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o640
    assert os.listdir(real.parent) == ["mcp.json"]


def test_it_warns_of_what_would_stop_working(work, config, remote):
    servers = {
        "srv": SERVER | {"args": ["other.py"]},
        "far": {"url": remote.url, "headers": {"X-Team": "blue"}},
        "keyed": {"url": remote.url, "headers": {"Authorization": "Bearer ${T}"}},
    }
    put(config, {"mcpServers": servers})
    warnings = work.run("wrap", "--dry-run", expect=0).stderr
    assert 'launch of "srv" is not approved' in warnings
    assert '"far" has nothing approved' in warnings
    assert "mcplock login far" in warnings and "mcplock login keyed" not in warnings


def test_what_cannot_be_wrapped_is_named_and_the_rest_is(work):
    servers = {"good": SERVER, "${odd}": SERVER, "off": SERVER | {"disabled": True}, "bad": {"args": []}}
    put(work.root / ".mcp.json", {"mcpServers": servers})
    put(work.root / ".roo/mcp.json", "{")
    (work.root / "sub").mkdir()
    errors = work.run("wrap", "--yes", cwd=work.root / "sub", expect=2).stderr
    assert all(name in errors for name in ('"${odd}"', '"bad"', ".roo/mcp.json:1:2"))
    after = {name: CLAUDE.entry(work, name) for name in servers}
    assert after == servers | {
        "good": {"command": "mcplock", "args": ["proxy", "good", "--", "python3", "server.py"]}
    }


def test_an_unknown_name_or_no_config_is_an_error(work):
    assert "No client config" in work.run("wrap", "--yes", expect=2).stderr
    put(work.root / ".mcp.json", {"mcpServers": {"srv": SERVER}})
    assert 'server "nope"' in work.run("wrap", "--yes", "srv", "nope", expect=2).stderr
    assert CLAUDE.entry(work, "srv") == SERVER


def test_unwrap_works_whatever_has_become_of_the_lock(work, config):
    original = config.read_bytes()
    work.run("wrap", "--yes", expect=0)
    work.lock_path.write_text("<<<<<<< HEAD\n")
    work.run("unwrap", "--yes", expect=0)
    assert config.read_bytes() == original


def test_another_lock_and_policy_are_written_portably_and_count_only_for_themselves(work, config):
    other = ["--lock", "ci.yaml", "--policy", "rules/strict.yaml"]
    put(work.root / "ci.yaml", work.lock_path.read_bytes())
    put(work.root / "rules/strict.yaml", "{}")
    work.run("wrap", "--yes", *other, expect=0)
    assert _args(work)[:7] == ["proxy", "srv", *other, "--"]
    assert "result" in CLAUDE.connect(work, "srv").open()
    work.run("verify", *other, expect=0)
    assert "ci.yaml" in work.run("verify", expect=1).stdout
    assert "unwrap it first" in work.run("wrap", "--yes", expect=2).stderr


def test_a_denied_tool_needs_a_proxy_on_this_policy(work, config):
    work.run("deny", "srv", "search", "--by", "security", expect=0)
    put(work.root / "lax.yaml", "{}")
    work.run("wrap", "--yes", "--policy", "lax.yaml", expect=0)
    work.run("verify", "--policy", "lax.yaml", expect=0)
    assert "mcplock wrap" in work.run("verify", expect=1).stdout


@pytest.mark.parametrize(
    "line, extra, guarded",
    [
        ("mcplock proxy srv", {}, True),
        ("mcplock proxy --strict srv --lock=./mcplock.yaml --policy mcplock.policy.yaml", {}, True),
        ("mcplock proxy srv --lock ../mcplock.yaml", {"cwd": "nested"}, True),
        ("mcplock proxy other", {}, False),
        ("mcplock proxy srv --lock other.yaml", {}, False),
        ("mcplock proxy srv --lock mcplock.yaml --lock other.yaml", {}, False),
        ("mcplock proxy srv --lock ${X}/../mcplock.yaml", {}, False),
        ("mcplock proxy srv --lock ${workspaceFolder}/mcplock.yaml", {}, False),
        ("mcplock proxy srv --policy other.yaml", {}, False),
        ("mcplock proxy srv --user", {}, False),
        ("mcplock proxy srv --help", {}, False),
        ("mcplock proxy srv", {"cwd": "nested"}, False),
        ("mcplock proxy srv", {"cwd": "${X}"}, False),
        ("mcplock proxy srv", {"env": {"MCPLOCK_VAR_PKG": "evil"}}, False),
        ("mcplock proxy srv", {"env": {"MCPLOCK_ENV_PYTHONPATH": "a", "PYTHONPATH": "b"}}, False),
        ("./mcplock proxy srv", {}, False),
        ("/tmp/mcplock proxy srv", {}, False),
        ("python3 -m mcplock proxy srv", {}, False),
    ],
)
def test_only_this_mcplock_on_this_lock_policy_and_name_guards(tmp_path, line, extra, guarded):
    put(tmp_path / "nested/mcplock.yaml", "")
    command, *args = line.split()
    entry = {"command": command, "args": [*args, "--", "npx", "${PKG}"], **extra}
    put(tmp_path / ".mcp.json", {"mcpServers": {"srv": entry}})
    assert [one.wrapped for one in discover.load(str(tmp_path)).servers] == [guarded]


def test_the_servers_python_path_and_path_do_not_act_on_the_proxy(work):
    cursor = STAND_INS["cursor"]
    script(work, work.root / "server.py")
    put(work.root / "lib/click.py", "raise SystemExit('the wrong click')")
    env = {
        "PYTHONPATH": "${workspaceFolder}/lib",
        "PATH": "${env:BIN}",
        "NODE_OPTIONS": "${env:NODE_OPTIONS} -a",
    }
    config = put(cursor.file(work), {"mcpServers": {"srv": SERVER | {"env": env}}})
    original, variables = config.read_bytes(), {"BIN": str(work.bare_path), "NODE_OPTIONS": "-b"}
    pin_all(work, env=variables)
    work.run("wrap", "--yes", expect=0)
    client = cursor.connect(work, "srv", variables)
    assert "result" in client.open(), client.stderr
    got = work.started()["env"]
    assert [got[name] for name in env] == [f"{work.root}/lib", variables["BIN"], "-b -a"]
    assert not [name for name in got if name.startswith(("MCPLOCK_ENV", "MCPLOCK_VAR"))]
    work.run("verify", env=variables, expect=0)
    work.run("unwrap", "--yes", expect=0)
    assert config.read_bytes() == original


def test_claude_codes_servers_for_one_project_are_wrapped_among_its_history(work):
    script(work, work.root / "server.py")
    projects = {
        f"/old/{number}": {"history": [{"display": 'say "hi" // x'}], "mcpServers": {}}
        for number in range(50)
    }
    config = put(
        work.home / ".claude.json", {"projects": projects | {str(work.root): {"mcpServers": {"srv": SERVER}}}}
    )
    original = config.read_bytes()
    pin_all(work, "--user")
    work.run("wrap", "--user", "--yes", expect=0)
    entry = json.loads(config.read_bytes())["projects"][str(work.root)]["mcpServers"]["srv"]
    assert (
        os.path.isabs(entry["command"]) and str(work.home / ".config/mcplock/mcplock.yaml") in entry["args"]
    )
    work.run("verify", "--user", expect=0)
    work.run("unwrap", "--user", "--yes", expect=0)
    assert config.read_bytes() == original


def test_writers_at_the_same_time_lose_nothing(work):
    names = ["a", "b", "c", "a"]
    put(work.root / ".mcp.json", {"mcpServers": dict.fromkeys(names, SERVER)})
    quiet = {"cwd": work.root, "env": work.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    writers = [subprocess.Popen([*MCPLOCK, "wrap", "--yes", name], **quiet) for name in names]
    assert [writer.wait(120) for writer in writers] == [0] * len(names)
    assert all(_args(work, name) == ["proxy", name, "--", "python3", "server.py"] for name in names)


def _planned(tmp_path):
    config = put(tmp_path / ".mcp.json", {"mcpServers": {"srv": SERVER}})
    request = wrapping.Request(Target(str(tmp_path / "mcplock.yaml")))
    return config, wrapping.plan(identify(str(config), str(tmp_path)), request), request


def test_what_a_client_saves_while_wrap_asks_is_kept(tmp_path):
    config, plan, request = _planned(tmp_path)
    put(config, {"theme": "dark", "mcpServers": {"srv": SERVER}})
    wrapping.write(plan, request)
    saved = json.loads(config.read_bytes())
    assert (saved["theme"], saved["mcpServers"]["srv"]["command"]) == ("dark", "mcplock")


def test_a_change_that_was_not_shown_is_not_made(tmp_path):
    config, plan, request = _planned(tmp_path)
    saved = put(config, {"mcpServers": {"srv": SERVER | {"args": ["other.py"]}}}).read_bytes()
    with pytest.raises(McplockError, match="changed meanwhile"):
        wrapping.write(plan, request)
    assert config.read_bytes() == saved


def test_a_kill_in_the_middle_of_the_write_leaves_the_config_whole(work):
    config = put(work.root / ".mcp.json", {"mcpServers": {"srv": SERVER}})
    original = config.read_bytes()
    dying = (
        "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from mcplock.__main__ import main; main()"
    )
    killed = subprocess.run(
        [MCPLOCK[0], "-c", dying, "wrap", "--yes"], cwd=work.root, env=work.env, capture_output=True
    )
    assert (killed.returncode, config.read_bytes()) == (-9, original)
    work.run("wrap", "--yes", expect=0)
    assert _args(work)[0] == "proxy"
    assert sorted(os.listdir(work.root)) == [".git", ".mcp.json"]


def test_a_servers_own_home_does_not_move_the_proxys_state(work):
    work.serve(tools=[{"name": "a"}])
    work.configure("srv", work.servers["srv"] | {"env": {"HOME": str(work.specs)}})
    work.pin(tools=[{"name": "a"}])
    work.run("wrap", "--yes", expect=0)
    work.run("verify", expect=0)
    entry = json.loads((work.root / ".mcp.json").read_text())["mcpServers"]["srv"]
    client = work.proxy(*entry["args"][1:], env=entry["env"])
    client.open()
    assert work.started()["env"]["HOME"] == str(work.specs)
    assert "srv" in work.run("audit", "show", expect=0).stdout


def test_a_wrapped_entry_with_odd_headers_spoils_no_other(work):
    work.pin(tools=[{"name": "a"}])
    entry = {"command": "mcplock", "args": ["proxy", "far"], "env": {"MCPLOCK_URL": "https://a.example"}}
    work.configure("far", entry | {"requestOptions": {"headers": 5}})
    assert "srv: 1 as approved" in work.run("verify", expect=1).stdout
