"""Project folders full of servers with real definitions, and a stopwatch for commands run in them."""

import functools
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import catalogs

SERVER = str(Path(__file__).with_name("quick_server.py"))

# A child's peak memory starts from its parent's, so a fresh, small process does the measuring.
STOPWATCH = """
import os, sys, time
started = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - started, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@functools.cache
def real_tools():
    """Every distinct tool that has a description and a schema, since one of the peers fails without."""
    found = catalogs.everything(Path(os.environ["MCPLOCK_CATALOGS"]))
    tools = {json.dumps(tool): tool for catalog in found for tool in catalog["tools"]}
    return [
        tool
        for tool in tools.values()
        if isinstance(tool.get("description"), str) and isinstance(tool.get("inputSchema"), dict)
    ]


class Fleet:
    """No two of its tools are alike, so nothing gains from having seen a text before."""

    def __init__(self, folder, servers, tools, *, delay=0, seed=0):
        self.root = folder / "project"
        for path in (self.root / ".git", folder / "home"):
            path.mkdir(parents=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), "LANG": "C.UTF-8"}
        pool = itertools.cycle(random.Random(seed).sample(real_tools(), len(real_tools())))
        numbered = (
            tool | {"name": f"{tool['name']}_{number}", "description": f"{tool['description']} ({number})"}
            for number, tool in enumerate(pool)
        )
        self.tools = {f"server{n}": list(itertools.islice(numbered, tools)) for n in range(servers)}
        self.commands = {
            name: [sys.executable, "-S", SERVER, str(folder / f"{name}.json"), str(delay)]
            for name in self.tools
        }
        entries = {name: {"command": argv[0], "args": argv[1:]} for name, argv in self.commands.items()}
        (self.root / ".mcp.json").write_text(json.dumps({"mcpServers": entries}, indent=2))
        self.serve()

    def serve(self, suffix=""):
        """With a suffix, every tool's description has changed, each in its own way."""
        for name, tools in self.tools.items():
            served = [
                tool | {"description": tool["description"] + suffix.format(tool["name"])} for tool in tools
            ]
            Path(self.commands[name][3]).write_text(json.dumps(served, separators=(",", ":")))

    def run(self, *command, expect=0):
        done = subprocess.run(
            [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
        )
        seconds, megabytes, status = done.stdout.split()
        if expect is not None and int(status) != expect:
            raise SystemExit(f"{command} exited with {status}, not {expect}:\n{done.stderr[-2000:]}")
        return Cost(float(seconds), float(megabytes))

    def pin(self, mcplock, *options):
        self.run(mcplock, "lock", "--yes")
        self.run(mcplock, "approve", "--all", "--by", "bench", "--accept-findings", *options)


def medians(rounds, **contestants):
    """Contestants take turns, so that a busy moment is no one's bad luck. Each returns a tuple of numbers."""
    results = [{name: run() for name, run in contestants.items()} for _ in range(rounds)]
    return {
        name: type(first)(*map(statistics.median, zip(*(one[name] for one in results), strict=True)))
        for name, first in results[0].items()
    }


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
