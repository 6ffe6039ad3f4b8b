"""What a user does: run commands in a project, and speak to the proxy as a client would."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

BROWSER = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("browser.py")), "%s"])
MCPLOCK = [sys.executable, "-m", "mcplock"]


def configure(folder, **servers):
    (folder / ".git").mkdir(exist_ok=True)
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": servers}))


def mcplock(folder, *arguments, **env):
    command, env = [*MCPLOCK, *arguments], os.environ | env
    return subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, text=True, timeout=120)


def pin(folder, **env):
    for command in (["lock", "--yes"], ["approve", "--all", "--by", "tester", "--accept-findings"]):
        done = mcplock(folder, *command, **env)
        assert done.returncode == 0, done.stdout + done.stderr


class ProxyClient:
    """Raw JSON-RPC over the proxy's stdio, one request at a time."""

    def __init__(self, process, version):
        self.process = process
        self.last_id = 0
        self.meta = {}
        about = {"name": "tester", "version": "1"}
        if version >= "2026":
            meta = {
                "protocolVersion": version,
                "clientCapabilities": {"elicitation": {}},
                "clientInfo": about,
            }
            self.meta = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
        else:
            self.ask("initialize", protocolVersion=version, capabilities={}, clientInfo=about)
            self.write({"method": "notifications/initialized"})

    def write(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.last_id += 1
        self.write({"id": self.last_id, "method": method, "params": params | self.meta})
        while "method" in (message := json.loads(self.process.stdout.readline())):
            pass
        assert message["id"] == self.last_id, message
        return message


@contextlib.contextmanager
def proxy_client(folder, server, version):
    command = [*MCPLOCK, "proxy", server]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield ProxyClient(process, version)
