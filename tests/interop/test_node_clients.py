"""Clients written in TypeScript get the same through the proxy as directly."""

import contextlib
import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.workspace import MCPLOCK, eventually

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

TOUR = Path(__file__).with_name("tour.cjs")
LOOPBACK = Path(__file__).parents[1] / "http" / "loopback.cjs"
EVERYTHING = "@modelcontextprotocol/server-everything/dist/index.js"


@contextlib.contextmanager
def everything(work, script, transport):
    """The config entry of a running reference server."""
    if transport == "stdio":
        yield {"command": "node", "args": [str(script), transport]}
        return
    log = work.specs / "everything.log"
    command = ["node", "-r", LOOPBACK, script, transport]
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=work.env | {"PORT": "0"}, stdout=output, stderr=output) as server,
    ):
        try:
            port = eventually(lambda: re.search(r"loopback port (\d+)\n", log.read_text()), 60)[1]
            yield {"url": f"http://127.0.0.1:{port}/{'sse' if transport == 'sse' else 'mcp'}"}
        finally:
            server.kill()


def node(work, node_modules, *arguments):
    env = work.env | {"MODULES": str(node_modules)}
    done = subprocess.run(
        ["node", *arguments], cwd=work.root, env=env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "mcplock:" not in done.stderr, done.stderr
    return json.loads(done.stdout)


def by_proxy(name):
    return {"command": MCPLOCK[0], "args": [*MCPLOCK[1:], "proxy", name]}


@pytest.mark.parametrize("transport", ["stdio", "streamableHttp", "sse"])
def test_the_typescript_sdk_on_the_reference_server(work, node_modules, transport):
    with everything(work, node_modules / EVERYTHING, transport) as entry, ThreadPoolExecutor() as pool:
        work.configure("everything", entry)
        work.run("lock", "--yes", expect=0)
        work.run("approve", "--all", "--by", "security", "--accept-findings", expect=0)
        ways = map(json.dumps, [entry, by_proxy("everything")])
        direct, proxied = pool.map(lambda way: node(work, node_modules, TOUR, way), ways)
        work.run("verify", expect=0)
    assert proxied == direct
    expected = {
        "sampling": "A VERSE",
        "elicitation": "Ada",
        "roots": "file:///work",
        "progress": '"progress": 1',
        "cancellation": "enough",
        "subscription": "resources/updated",
        "task": "snake",
        "unknownMethod": "-32601",
    }
    assert [name for name, text in expected.items() if text not in json.dumps(direct[name])] == []


@pytest.mark.parametrize(
    ("name", "era"), [("modern-sse-answers", "modern"), ("legacy-sse-answers", "legacy")]
)
def test_the_inspector_on_the_python_server(pinned, node_modules, tmp_path, name, era):
    servers = {"direct": {"type": "http", **pinned.servers[name]}, "proxied": by_proxy(name)}
    (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": servers}))
    command = [node_modules / ".bin" / "mcp-inspector", "--cli", "--config", tmp_path / "servers.json"]
    command += ["--protocol-era", era, "--format", "json"]
    command += ["--method", "tools/call", "--tool-name", "route", "--tool-arg", "region=Zürich"]
    direct, proxied = (node(pinned, node_modules, *command, "--server", way) for way in servers)
    assert proxied == direct
    assert direct["result"]["content"][0]["text"] == "Zürich"
