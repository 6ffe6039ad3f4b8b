"""Where configs are found on each system, and how Windows finds a command."""

import os
import subprocess
import sys

import pytest

from mcplock.configs import environment, places
from mcplock.configs.clients import CLIENTS
from tests.configs.standins import launches, pin_all, put, script
from tests.support.workspace import tool

MAC, ROAMING = "Library/Application Support", "AppData/Roaming"
DESKTOP = "Claude/claude_desktop_config.json"
PERSONAL = {
    "linux": {
        f"xdg/{DESKTOP}": "Claude Desktop",
        "xdg/Code/User/profiles/-5a1/mcp.json": "VS Code",
        "xdg/goose/config.yaml": "Goose",
        "xdg/zed/settings.json": "Zed",
    },
    "darwin": {
        f"{MAC}/{DESKTOP}": "Claude Desktop",
        f"{MAC}/Code/User/mcp.json": "VS Code",
        ".config/goose/config.yaml": "Goose",
        ".config/zed/settings.json": "Zed",
    },
    "win32": {
        f"{ROAMING}/{DESKTOP}": "Claude Desktop",
        f"AppData/Local/Packages/Claude_pzs8/LocalCache/Roaming/{DESKTOP}": "Claude Desktop",
        f"{ROAMING}/Code/User/mcp.json": "VS Code",
        f"{ROAMING}/Block/goose/config/config.yaml": "Goose",
        f"{ROAMING}/Zed/settings.json": "Zed",
    },
}
EVERYWHERE = {".claude.json": "Claude Code", ".cursor/mcp.json": "Cursor", "moved/config.toml": "Codex"}


@pytest.mark.parametrize("platform", PERSONAL)
def test_personal_configs_are_found_at_their_systems_paths(tmp_path, monkeypatch, platform):
    monkeypatch.setenv("HOME", str(tmp_path))
    for paths in (*PERSONAL.values(), EVERYWHERE, [".codex/config.toml"]):
        for path in paths:
            put(tmp_path / path, "")
    folders = {"APPDATA": ROAMING, "LOCALAPPDATA": "AppData/Local", "CODEX_HOME": "moved"}
    folders["XDG_CONFIG_HOME"] = "xdg" if platform == "linux" else "unused"
    found = places.personal({name: str(tmp_path / folder) for name, folder in folders.items()}, platform)
    expected = {f"~/{path}": client for path, client in (PERSONAL[platform] | EVERYWHERE).items()}
    assert {place.source("/project"): place.client.name for place in found} == expected


@pytest.mark.parametrize(
    "command, found",
    [
        ("npx", "node/npx.cmd"),
        ("npx.cmd", "node/npx.cmd"),
        ("uv", "uv/uv.exe"),
        ("./run", "run.bat"),
        ("no", ""),
    ],
)
def test_windows_finds_a_command_by_pathext_and_never_in_the_project(tmp_path, command, found):
    for path in ("node/npx", "node/npx.cmd", "uv/uv.exe", "uv/uv.cmd", "run.bat", "npx.exe"):
        put(tmp_path / path, "")
    env = {"Path": f"{tmp_path / 'node'};;{tmp_path / 'uv'}", "PATHEXT": ".COM;.EXE;.BAT;.CMD"}
    result = environment.executable(command, env, str(tmp_path), "win32")
    assert os.path.normpath(result) == (str(tmp_path / found) if found else command)


def test_a_config_in_another_folder_starts_its_servers_there(tmp_path):
    config = put(tmp_path / "app/.mcp.json", {"mcpServers": {"s": {"command": "node", "args": ["s.js"]}}})
    assert launches(tmp_path, explicit=[str(config)])["s"]["cwd"] == "app"


def test_personal_servers_stay_out_of_the_projects_lock(work):
    server = script(work, work.home / "server.py")
    put(
        work.home / ".cursor/mcp.json",
        {"mcpServers": {"mine": {"command": "python3", "args": [str(server)]}}},
    )
    work.pin("ours", [tool("a")])
    pin_all(work, "--user")
    assert list(work.lock()["servers"]) == ["ours"]
    assert "ours" not in work.run("verify", "--user", expect=0).stdout


def test_the_manual_lists_every_client_and_project_file():
    manual = (os.path.dirname(__file__), "../../docs/clients.md")
    with open(os.path.join(*manual), encoding="utf-8") as file:
        text = file.read()
    assert [word for client in CLIENTS for word in (client.name, *client.project) if word not in text] == []


@pytest.mark.parametrize("command", ["verify", "proxy"])
def test_a_plain_run_imports_no_parser_or_editor_that_it_does_not_need(work, command):
    work.pin("srv", [tool("a")])
    arguments = ["srv", "--", *work.argv()] if command == "proxy" else []
    argv = [sys.executable, "-X", "importtime", "-m", "mcplock", command, *arguments]
    run = subprocess.run(
        argv, cwd=work.root, env=work.env, input="", capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    unneeded = ["wrapping", "wrapped", "layout", "yamldoc", *["clients" if command == "proxy" else "asked"]]
    assert "mcplock.configs.resolve" in imported
    assert not imported & {"tomllib", "dotenv", "glob", *(f"mcplock.configs.{name}" for name in unneeded)}
