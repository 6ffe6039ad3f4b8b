"""What signatures, a large lock, a large config and a long session cost, each against the same run without.

MCPLOCK_CATALOGS=DIR python -m tests.benchmarks.overheads [MCPLOCK]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.fleet import Fleet, heading, medians, row
from tests.benchmarks.peers import proxied, session
from tests.support.client import Client


def pinned(mcplock, scratch, servers, tools, *, signed=False):
    fleet = Fleet(Path(tempfile.mkdtemp(dir=scratch)), servers, tools)
    key = fleet.root / "key"
    if signed:
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        fleet.run(mcplock, "reviewer", "add", "bench", f"{key}.pub")
    fleet.pin(mcplock, *(["--key", key] if signed else []))
    return fleet


def personal(mcplock, scratch, megabytes):
    """One server in ~/.claude.json, among the histories that Claude Code keeps there."""
    fleet = Fleet(Path(tempfile.mkdtemp(dir=scratch)), 1, 20)
    config = json.loads((fleet.root / ".mcp.json").read_bytes())
    history = [{"display": f"Prompt {n}: " + "some words " * 12, "pastedContents": {}} for n in range(100)]
    project = {"allowedTools": [], "history": history, "mcpServers": {}}
    count = int(megabytes * 1e6 / len(json.dumps(project, indent=2)))
    config["projects"] = {f"/home/user/project{number}": project for number in range(count)}
    Path(fleet.env["HOME"], ".claude.json").write_text(json.dumps(config, indent=2))
    fleet.run(mcplock, "lock", "--user", "--yes")
    fleet.run(mcplock, "approve", "--user", "--all", "--by", "bench", "--accept-findings")
    return fleet


def compare(title, rounds, measure, plain, other):
    without, with_ = medians(rounds, plain=lambda: measure(plain), other=lambda: measure(other)).values()
    row(title, f"{without[0] * 1000:,.0f} ms", f"{with_[0] * 1000:,.0f} ms", f"{with_[0] / without[0]:.2f}×")


def memory_over_calls(mcplock, fleet):
    client = Client(proxied(mcplock, fleet), fleet.root, fleet.env)
    client.open()
    name, sizes = client.names()[0], []
    for calls in (1_000, 99_000):
        for _ in range(calls):
            assert "isError" not in client.call(name, n=22)["result"]
            client.wire.clear()
        status = Path(f"/proc/{client.process.pid}/status").read_text()
        sizes.append(int(status.partition("VmRSS:")[2].split()[0]) / 1024)
    client.close()
    row(
        "Proxy's memory, 1,000 → 100,000 calls",
        *(f"{size:.1f} MB" for size in sizes),
        f"{sizes[1] / sizes[0]:.2f}×",
    )


def main(mcplock):
    def start(fleet):
        return session(fleet, proxied(mcplock, fleet), 0, 0)

    with tempfile.TemporaryDirectory() as scratch:
        one, ten, sixty = (pinned(mcplock, scratch, *size) for size in ((1, 93), (10, 28), (60, 93)))
        signed = [pinned(mcplock, scratch, *size, signed=True) for size in ((10, 28), (60, 93))]
        heading("Work", "Before", "After", "Ratio")
        compare(
            "`verify` of 60 × 93, unsigned → signed", 11, lambda f: f.run(mcplock, "verify"), sixty, signed[1]
        )
        compare("Proxy's start, 10 × 28, unsigned → signed", 31, start, ten, signed[0])
        compare("Proxy's start, 60 × 93, unsigned → signed", 31, start, sixty, signed[1])
        compare("Proxy's start, lock of 1 × 93 → 60 × 93", 31, start, one, sixty)
        configs = [personal(mcplock, scratch, megabytes) for megabytes in (0, 5)]
        title = "`verify --user` of 1 × 20, `~/.claude.json` tiny → 5 MB"
        compare(title, 31, lambda fleet: fleet.run(mcplock, "verify", "--user"), *configs)
        memory_over_calls(mcplock, ten)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else os.path.join(os.path.dirname(sys.executable), "mcplock"))
