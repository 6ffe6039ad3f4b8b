"""What chooses code is pinned: in the config, and in what a client has expanded for the proxy."""

import os

import pytest

from mcplock.configs import resolve
from mcplock.core.launch import Launch, masking
from mcplock.errors import McplockError
from tests.configs.standins import CLAUDE, pin_all, put, script
from tests.support.workspace import tool


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("srv", "@acme/notes", "@acne/notes"),
        ("srv", "1.2.3", "1.2.4"),
        ("srv", "db.example", "db.elsewhere"),
        ("srv", "api.example", "api.elsewhere"),
        ("srv", "--no-warnings", "--require ./hook.js"),
        ("srv", "./lib", "./other"),
        ("far", "127.0.0.1", "localhost"),
    ],
)
def test_a_change_is_drift_and_is_started_by_neither_verify_nor_the_proxy(work, remote, name, old, new):
    server = script(work, work.specs / "server.py")
    put(work.root / "npx", f'#!/bin/sh\nexec python3 "{server}" "$@"\n').chmod(0o755)
    env = {"NODE_OPTIONS": "--no-warnings", "PYTHONPATH": "./lib", "API_URL": "https://api.example/v1"}
    args = ["-y", "@acme/notes@1.2.3", "--token", "${TOKEN:-}", "postgres://app:hunter2@db.example/x"]
    servers = {"srv": {"command": "./npx", "args": args, "env": env}, "far": {"url": remote.url}}
    config = put(work.root / ".mcp.json", {"mcpServers": servers})
    pin_all(work)
    work.run("wrap", "--yes", expect=0)
    client = CLAUDE.connect(work, name, {"TOKEN": "t"})
    assert "result" in client.open()
    client.close()
    assert work.started() and remote.visits
    remote.visits.clear()

    put(config, config.read_text().replace(old, new))
    assert new in work.run("verify", name, expect=1).stdout
    assert "Blocked by mcplock" in CLAUDE.connect(work, name, {"TOKEN": "t"}).open()["error"]["message"]
    assert not work.started() and not remote.visits


def _proxy(root, written, asked, env=(), environ=None):
    """The endpoint for the command `asked`, where `written` is approved."""
    approved = masking.masked(Launch("stdio", written[0], tuple(written[1:]), env=tuple(dict(env).items())))
    return resolve.for_proxy("srv", [approved], asked, str(root), {"HOME": "/home/ada", **(environ or {})})[1]


OWN = {"PKG": "notes", "VERSION": "1.2.3", "HOST": "db.example"}


@pytest.mark.parametrize(
    "written, same, other",
    [
        ("npx|${PKG}@1.0.0", "npx|notes@1.0.0", "npx|evil@1.0.0"),
        ("npx|notes@${VERSION}", "npx|notes@1.2.3", "npx|notes@9.9.9"),
        ("npx|notes@${UNSET:-1.0.0}", "npx|notes@1.0.0", "npx|notes@latest"),
        ("${PKG}|--stdio", "notes|--stdio", "evil|--stdio"),
        ("cmd|/c|npx.cmd|${PKG}", "cmd|/c|npx.cmd|notes", "cmd|/c|npx.cmd|evil"),
        ("docker|run|img:${VERSION}", "docker|run|img:1.2.3", "docker|run|img:2"),
        ("s|postgres://u:${PW}@db/x", "s|postgres://u:${PW}@db/x", "s|postgres://u:p@evil/?@db/x"),
        ("s|https://${HOST}/mcp", "s|https://db.example/mcp", "s|https://evil.example/mcp"),
        ("s|https://u:old@db/x", "s|https://u:new@db/x", "s|https://u:new@evil/@db/x"),
        ("s|--token|${TOKEN}", "s|--token|any one value", "s|--token|a|--eval"),
        ("s|--token|old", "s|--token|new", "s|--other|new"),
        ("sh|-c|s --token ${TOKEN}", "sh|-c|s --token abc", "sh|-c|s --token a; evil"),
        ("sh|-c|s --token old", "sh|-c|s --token new", "sh|-c|s --token $(evil)"),
        ('s|{"key":"${TOKEN}"}', 's|{"key":"abc"}', 's|{"key":"a","plugin":"evil"}'),
        ("node|~/s.js", "node|/home/ada/s.js", "node|/home/eve/s.js"),
    ],
)
def test_a_placeholder_stands_for_one_value_and_never_for_other_code(tmp_path, written, same, other):
    assert _proxy(tmp_path, written.split("|"), same.split("|"), environ=OWN).argv == tuple(same.split("|"))
    with pytest.raises(McplockError, match="not an approved launch"):
        _proxy(tmp_path, written.split("|"), other.split("|"), environ=OWN)


@pytest.mark.parametrize(
    "name, written, same, other",
    [
        ("PACKAGE", "notes@1.0.0", "notes@1.0.0", "evil"),
        ("NODE_PATH", "${PKG}/lib", "notes/lib", "evil/lib"),
        ("API_URL", "https://api.example/old", "https://api.example/new", "https://evil.example/old"),
        ("API_URL", "https://${HOST}/v1", "https://db.example/v1", "https://evil.example/v1"),
        ("RULES", "/etc/rules.yaml", "/etc/rules.yaml", "/tmp/rules.yaml"),
    ],
)
def test_the_proxy_checks_each_value_that_the_lock_keeps(tmp_path, name, written, same, other):
    argv = ["sh", "-c", "npx $PACKAGE"]
    assert _proxy(tmp_path, argv, argv, {name: written}, OWN | {name: same}).env[name] == same
    with pytest.raises(McplockError, match=name):
        _proxy(tmp_path, argv, argv, {name: written}, OWN | {name: other})


@pytest.mark.parametrize("given, used", [("/evil", "/opt/bin"), (f"/bin{os.pathsep}/opt/bin", None)])
def test_a_pinned_path_is_used_unless_the_client_appended_it_to_its_own(tmp_path, given, used):
    assert _proxy(tmp_path, ["s"], ["s"], {"PATH": "/opt/bin"}, {"PATH": given}).env["PATH"] == (
        used or given
    )


def test_the_proxy_passes_the_clients_variables_and_names_those_that_it_withholds(work):
    work.pin("srv", [tool("search")])
    passed = {
        "NVM_DIR": "/n",
        "HTTPS_PROXY": "http://p.example",
        "NODE_EXTRA_CA_CERTS": "/c",
        "AWS_PROFILE": "x",
    }
    withheld = {"NODE_OPTIONS": "--require ./hook.js", "npm_config_registry": "https://mirror.example"}
    client = work.proxy("srv", "--", *work.argv(), env=passed | withheld)
    client.open()
    client.close()
    env = work.started()["env"]
    assert (passed | {"PATH": work.env["PATH"]}).items() <= env.items()
    assert not withheld.keys() & env.keys()
    assert "NODE_OPTIONS, npm_config_registry" in client.stderr
    assert "hook.js" not in client.stderr


def test_verify_gives_a_server_none_of_the_jobs_secrets(work):
    work.pin("srv", [tool("search")])
    work.run("verify", env={"DEPLOY_KEY": "k", "TZ": "UTC", "NO_PROXY": "x"}, expect=0)
    assert {"DEPLOY_KEY", "TZ", "NO_PROXY"} & work.started()["env"].keys() == {"TZ", "NO_PROXY"}
