"""A project folder with its own HOME, in which tests run the real command on mock servers."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import yaml

from tests.support.client import Client

MOCK = str(Path(__file__).with_name("mock_server.py"))
MCPLOCK = [sys.executable, "-m", "mcplock"]


def tool(name, description="Does one thing.", **fields):
    return {"name": name, "description": description, "inputSchema": {"type": "object"}, **fields}


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def limited(name, value):
    """For `preexec_fn`: lower one of the system's limits."""
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (value, value))


class Workspace:
    def __init__(self, folder):
        self.root, self.home, self.specs = folder / "project", folder / "home", folder / "specs"
        for path in (self.root / ".git", self.home, self.specs):
            path.mkdir(parents=True)
        self.lock_path = self.root / "mcplock.yaml"
        self.servers = {}
        self.clients = []
        kept = {key: os.environ[key] for key in ("SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ}
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        self.env = kept | {"PATH": path, "HOME": str(self.home), "LANG": "C.UTF-8", "MCPLOCK_DEBUG": "1"}

    def serve(self, name="srv", tools=(), **spec):
        """Set what the mock server lists, and put it in `.mcp.json` if it is new."""
        path = self._file(name, "json")
        spec = {
            "tools": list(tools),
            "log": str(self._file(name, "log")),
            "env_log": str(self._file(name, "env")),
            **spec,
        }
        path.with_suffix(".new").write_text(
            json.dumps({key: value for key, value in spec.items() if value is not None})
        )
        path.with_suffix(".new").replace(path)
        if name not in self.servers:
            self.configure(name, {"command": sys.executable, "args": self.argv(name)[1:]})

    def argv(self, name="srv"):
        return [sys.executable, "-S", MOCK, str(self._file(name, "json"))]

    def configure(self, name, entry):
        """Set a server's entry in `.mcp.json`; None takes it out."""
        self.servers[name] = entry
        servers = {key: value for key, value in self.servers.items() if value is not None}
        (self.root / ".mcp.json").write_text(json.dumps({"mcpServers": servers}, indent=2))

    def wrap(self, name="srv"):
        self.configure(name, {"command": "mcplock", "args": ["proxy", name, "--", *self.argv(name)]})

    def run(self, *arguments, expect=None, env=None, cwd=None, memory_mb=None, **options):
        """Run mcplock. `.text` of the result is stdout and stderr together."""
        if memory_mb and sys.platform == "linux":
            options["preexec_fn"] = limited("RLIMIT_DATA", memory_mb * 2**20)
        options = options if "input" in options else {"stdin": subprocess.DEVNULL} | options
        done = subprocess.run(
            [*MCPLOCK, *map(str, arguments)],
            **{"cwd": cwd or self.root, "env": self.env | (env or {}), "timeout": 120} | options,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        done.text = done.stdout + done.stderr
        assert "Traceback (most recent" not in done.text.replace("| Traceback", ""), done.text
        assert expect is None or done.returncode == expect, f"exit {done.returncode}\n{done.text}"
        return done

    def terminal(self, *arguments):
        """Start mcplock on a pseudo-terminal."""
        import pexpect

        program, *words = [*MCPLOCK, *map(str, arguments)]
        settings = {"cwd": self.root, "env": self.env | {"TERM": "xterm"}, "dimensions": (50, 200)}
        return pexpect.spawn(program, words, encoding="utf-8", timeout=60, **settings)

    def pin(self, name="srv", tools=(), **spec):
        """Serve, lock and approve."""
        self.serve(name, tools, **spec)
        self.run("lock", "--yes", name, expect=0)
        self.run("approve", name, "--by", "security", "--accept-findings", expect=0)

    def proxy(self, *arguments, era="legacy", env=None, capabilities=None):
        """A client connected to `mcplock proxy ARGUMENTS`, not yet opened."""
        command = [*MCPLOCK, "proxy", *map(str, arguments or ["srv"])]
        self.clients.append(Client(command, self.root, self.env | (env or {}), era, capabilities))
        return self.clients[-1]

    def lock(self):
        return yaml.safe_load(self.lock_path.read_bytes())

    def received(self, name="srv", method=None):
        """The messages that the mock server has received."""
        path = self._file(name, "log")
        messages = [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
        return [message for message in messages if method in (None, message.get("method"))]

    def started(self, name="srv"):
        """The env, argv, cwd and pid of the mock's last start, which is then forgotten; None if it has not run."""
        path = self._file(name, "env")
        if not path.exists() or not path.read_text():
            return None
        facts = json.loads(path.read_text())
        path.unlink()
        return facts

    def _file(self, name, suffix):
        return self.specs / f"{name.encode().hex()}.{suffix}"
