"""mcplock beside mcpseal and heldfast, each installed into an environment of its own.

MCPLOCK_CATALOGS=DIR python -m tests.benchmarks.peers [--keep DIR] [--seed N] [--only verify|proxy]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.fleet import Cost, Fleet, heading, medians, row

CHECKOUT = Path(__file__).parents[2]
PEERS = {"mcpseal": "mcpseal==0.1.4", "heldfast": "heldfast==0.2.3"}
HELDFAST_LOCAL = ("--probe", "--no-user-configs", "--no-skills", "--no-source")
CLIENT = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "b", "version": "1"}}


class Session(NamedTuple):
    start: float
    small: float
    large: float


def install(folder, name, requirement, *options):
    if not (folder / name).exists():
        subprocess.run([sys.executable, "-m", "venv", folder / name], check=True)
    subprocess.run([folder / name / "bin" / "pip", "-qq", "install", *options, requirement], check=True)
    return folder / name / "bin" / name


def floor(fleet):
    """Start the servers side by side, ask for the list, and read the bytes. Nothing is parsed."""
    started = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    servers = [subprocess.Popen(command, **pipes) for command in fleet.commands.values()]
    for server in servers:
        server.stdin.write(b'{"id":1,"method":"tools/list"}\n')
        server.stdin.close()
    for server in servers:
        server.stdout.read()
        server.wait()
    return Cost(time.perf_counter() - started, 0)


def compare_verify(programs, fleet, rounds, title):
    fleet.pin(programs["mcplock"])
    fleet.run(programs["mcpseal"], "init")
    ours, theirs, least = medians(
        rounds,
        ours=lambda: fleet.run(programs["mcplock"], "verify"),
        theirs=lambda: fleet.run(programs["mcpseal"], "scan"),
        least=lambda: floor(fleet),
    ).values()
    row(
        title,
        *(f"{cost.seconds * 1000:,.0f} ms, {cost.megabytes:.0f} MB" for cost in (ours, theirs)),
        f"{theirs.seconds / ours.seconds:.2f}×",
        f"{least.seconds * 1000:,.0f} ms",
    )


def session(fleet, command, small=1000, large=3):
    """Time to the first list of tools, and the median small and 1 MB call."""
    tools = fleet.tools["server0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=fleet.root, env=fleet.env, **pipes) as process:
        ids = iter(range(sys.maxsize))

        def ask(method, params, after=b""):
            request = json.dumps({"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params})
            asked = time.perf_counter()
            process.stdin.write(after + request.encode() + b"\n")
            process.stdin.flush()
            line = process.stdout.readline()
            return time.perf_counter() - asked, json.loads(line)["result"]

        def call(size):
            seconds, result = ask("tools/call", {"name": tools[0]["name"], "arguments": {"n": size}})
            assert result["content"][0]["text"].startswith("Some text."), (command, result)
            return seconds

        ask("initialize", CLIENT)
        _, listed = ask("tools/list", {}, after=b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        start = time.perf_counter() - started
        assert tools[0]["name"] in [tool["name"] for tool in listed["tools"]], command
        calls = [[call(size) for _ in range(count)] for size, count in ((22, small), (10**6, large))]
        return Session(start, *(statistics.median(times or [0]) for times in calls))


def proxied(mcplock, fleet):
    return [mcplock, "proxy", "server0", "--", *fleet.commands["server0"]]


def compare_proxies(programs, fleet, rounds):
    fleet.pin(programs["mcplock"])
    fleet.run(programs["mcpseal"], "init")
    fleet.run(programs["heldfast"], "approve", ".", *HELDFAST_LOCAL, expect=None)
    server = fleet.commands["server0"]
    direct, *others = medians(
        rounds,
        direct=lambda: session(fleet, server),
        mcplock=lambda: session(fleet, proxied(programs["mcplock"], fleet)),
        mcpseal=lambda: session(fleet, [programs["mcpseal"], "proxy", "server0", *server]),
        heldfast=lambda: session(fleet, [programs["heldfast"], "guard", "--name", "server0", "--", *server]),
    ).values()
    heading("Added by the proxy to", "mcplock", "mcpseal", "heldfast")
    for position, title in enumerate(("start-up, lock of 10 × 28", "a small call", "a 1 MB result")):
        ours, *theirs = (other[position] - direct[position] for other in others)
        row(title, f"{ours * 1000:.3g} ms", *(f"{one * 1000:.3g} ms, {one / ours:.2f}×" for one in theirs))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--keep", type=Path, help="a folder for the environments, to use them again")
    parser.add_argument("--seed", type=int, default=0, help="chooses the definitions")
    parser.add_argument("--only", choices=("verify", "proxy"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = options.keep or scratch
        programs = {name: install(folder, name, wanted) for name, wanted in PEERS.items()}
        programs["mcplock"] = install(folder, "mcplock", CHECKOUT)

        def fleet(servers, tools, delay=0):
            return Fleet(Path(tempfile.mkdtemp(dir=scratch)), servers, tools, delay=delay, seed=options.seed)

        if options.only != "proxy":
            heading("`verify` of", "mcplock", "mcpseal", "Ratio", "Floor")
            compare_verify(programs, fleet(10, 28, 0.5), 3, "10 × 28, each waiting 0.5 s")
            compare_verify(programs, fleet(1, 20), 31, "1 × 20")
            compare_verify(programs, fleet(60, 93), 9, "60 × 93")
        if options.only != "verify":
            compare_proxies(programs, fleet(10, 28), 11)


if __name__ == "__main__":
    main()
