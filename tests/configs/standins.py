"""Stand-ins for the clients: each reads its own config and starts an entry, with none of mcplock's code."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

import yaml

from mcplock.configs import discover
from tests.support.client import Client
from tests.support.workspace import MOCK, tool

FIXTURES = Path(__file__).parents[2] / "fixtures" / "clients"
BRACED = r"\$\{(\w+)(?::-([^}]*))?\}"
PREFIXED = r"\$\{(?:env:|input:|(?=workspaceFolder))([\w-]+)()\}"


class StandIn(NamedTuple):
    fixture: str
    path: str  # from the project, or from `~`
    key: str = "mcpServers"
    placeholder: str = ""  # a pattern with the name and the default
    inherits: bool = False  # it gives servers its whole environment
    starts_in_project: bool = True

    @property
    def personal(self):
        return self.path.startswith("~")

    def file(self, work):
        return work.home / self.path[2:] if self.personal else work.root / self.path

    def entry(self, work, name):
        document = parse(self.file(work).read_text(encoding="utf-8-sig"), self.path)
        servers = document[self.key] if self.key else document
        entry = servers[name] if isinstance(servers, dict) else next(s for s in servers if s["name"] == name)
        nested = [entry[key] for key in ("transport", "command") if isinstance(entry.get(key), dict)]
        return nested[0] if nested else entry

    def connect(self, work, name, variables=None):
        """`variables` are those of the client's process, and the answers to its questions."""
        entry, variables = self.entry(work, name), variables or {}
        known = work.env | variables | {"workspaceFolder": str(work.root)}

        def expand(text):
            return re.sub(self.placeholder or "(?!)", lambda m: known.get(m[1], m[2] or m[0]), str(text))

        assert not entry.keys() & {"url", "uri", "httpUrl", "serverUrl"}
        assert entry.get("type", "stdio") in ("stdio", "local")
        command = entry.get("command") or entry.get("cmd") or entry["path"]
        argv = [*(command if isinstance(command, list) else [command]), *entry.get("args", ())]
        env = work.env | (variables if self.inherits else {})
        if self.personal:
            env |= {"PATH": str(work.bare_path)}
        env |= {name: variables[name] for name in entry.get("env_vars") or entry.get("env_keys") or ()}
        own = entry.get("env") or entry.get("environment") or entry.get("envs") or {}
        env |= {name: expand(value) for name, value in own.items()}
        start = work.root if self.starts_in_project and not self.personal else work.home
        work.clients.append(Client(list(map(expand, argv)), start / expand(entry.get("cwd", ".")), env))
        return work.clients[-1]


STAND_INS = {
    "amazon-q": StandIn(
        "amazon-q.json", ".amazonq/cli-agents/helper.json", placeholder=PREFIXED, inherits=True
    ),
    "claude-code": StandIn("claude-code.json", ".mcp.json", placeholder=BRACED, inherits=True),
    "claude-code-user": StandIn("claude-code.json", "~/.claude.json", placeholder=BRACED, inherits=True),
    "claude-desktop": StandIn("claude-desktop.json", "~/.config/Claude/claude_desktop_config.json"),
    "cline": StandIn("cline.json", "~/.cline/data/settings/cline_mcp_settings.json", placeholder=PREFIXED),
    "codex": StandIn("codex.toml", ".codex/config.toml", "mcp_servers"),
    "continue": StandIn(
        "continue.yaml", ".continue/mcpServers/team.yaml", placeholder=r"\$\{\{ secrets\.(\w+)() \}\}"
    ),
    "copilot": StandIn("copilot.json", ".github/mcp.json", "", BRACED),
    "cursor": StandIn("cursor.json", ".cursor/mcp.json", placeholder=PREFIXED, starts_in_project=False),
    "gemini": StandIn("gemini.jsonc", ".gemini/settings.json", placeholder=r"\$\{?(\w+)()\}?"),
    "goose": StandIn("goose.yaml", "~/.config/goose/config.yaml", "extensions"),
    "kiro": StandIn("kiro.json", ".kiro/settings/mcp.json", placeholder=BRACED),
    "opencode": StandIn("opencode.jsonc", "opencode.jsonc", "mcp", r"\{env:(\w+)()\}", inherits=True),
    "roo": StandIn("roo.json", ".roo/mcp.json", placeholder=PREFIXED),
    "vscode": StandIn("vscode.jsonc", ".vscode/mcp.json", "servers", PREFIXED, inherits=True),
    "windsurf": StandIn("windsurf.json", "~/.codeium/windsurf/mcp_config.json", placeholder=PREFIXED),
    "zed": StandIn("zed.jsonc", ".zed/settings.json", "context_servers", inherits=True),
}
CLAUDE = STAND_INS["claude-code"]


def parse(text, path):
    if path.endswith((".toml", ".yaml")):
        return tomllib.loads(text) if path.endswith(".toml") else yaml.safe_load(text)
    for noise in (r"//[^\n]*|/\*[\s\S]*?\*/", r",(?=\s*[\]}])"):
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{noise}', lambda found: found[1] or "", text)
    return json.loads(text)


def fixture_text(name, server="server.py", url="https://tickets.example/mcp"):
    text = (FIXTURES / name).read_text(encoding="utf-8")
    return text.replace("@SERVER@", str(server)).replace("@URL@", url)


def put(path, content):
    """Bytes, text, or data to be written as JSON."""
    text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def script(work, path):
    """A Python file that serves one tool, `search`, whatever its arguments. `work.started()` tells of it."""
    work.servers.setdefault("srv", None)
    work.serve("srv", [tool("search")])
    source = f"import runpy, sys\nsys.argv[1:1] = [{work.argv()[-1]!r}]\n"
    source += f"runpy.run_path({MOCK!r}, run_name='__main__')\n"
    work.bare_path = work.specs / "bin"  # as a desktop client's: it has Python, and no mcplock
    if not work.bare_path.exists():
        work.bare_path.mkdir()
        (work.bare_path / "python3").symlink_to(os.path.realpath(work.argv()[0]))
    return put(path, source)


def pin_all(work, *options, env=None):
    work.run("lock", "--yes", *options, env=env, expect=0)
    work.run("approve", "--all", "--by", "security", *[o for o in options if o == "--user"], expect=0)


def launches(root, **options):
    """What mcplock reads from the configs in `root`, as the lock would keep it."""
    found = discover.load(str(root), **options)
    for error in (*found.errors, *found.broken.values()):
        raise error
    return {one.name: one.launch.pinned().value for one in found.servers if not one.disabled}
