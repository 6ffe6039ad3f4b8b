"""Every command and format, from 20 tools to 55,900, as many servers and as one.

MCPLOCK_CATALOGS=DIR python -m tests.benchmarks.scale [--mcplock PROGRAM] [--sizes 1x20,60x93] [--seed N]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pexpect

from tests.benchmarks.fleet import Cost, Fleet, heading, medians, row
from tests.benchmarks.peers import proxied, session

SIZES = "1x20,65x86,650x86,1x5590,1x55900"
FORMATS = ("text", "json", "markdown", "sarif", "html")


def first_screen(fleet, mcplock):
    started = time.perf_counter()
    terminal = pexpect.spawn(
        str(mcplock), ["review"], cwd=fleet.root, env=fleet.env | {"TERM": "xterm"}, timeout=600
    )
    terminal.expect("skip")
    seconds = time.perf_counter() - started
    peak = Path(f"/proc/{terminal.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    terminal.close()
    return Cost(seconds, int(peak) / 1024)


def story(fleet, mcplock):
    """Each step's title and cost, in the order in which users meet them."""

    def run(*arguments, expect=0):
        return fleet.run(mcplock, *arguments, expect=expect)

    def steady(*arguments, expect=0):
        first = run(*arguments, expect=expect)
        rounds = min(9, int(3 / first.seconds))
        return medians(rounds, one=lambda: run(*arguments, expect=expect))["one"] if rounds > 1 else first

    yield "first `lock`", run("lock", "--yes")
    yield "`review`, first screen", first_screen(fleet, mcplock)
    yield "`approve --all`", run("approve", "--all", "--by", "bench", "--accept-findings")
    yield "`verify`", steady("verify")
    yield "`verify --offline`", steady("verify", "--offline")
    yield "`lock`, nothing new", steady("lock")
    yield "`status`", steady("status")
    yield "`show SERVER`", steady("show", "server0")
    yield "`lint`", steady("lint", expect=None)
    yield "`wrap`", run("wrap", "--yes")
    yield "`unwrap`", run("unwrap", "--yes")
    yield "`proxy`, to the first list", Cost(session(fleet, proxied(mcplock, fleet), 0, 0).start, 0)
    shutil.copy(fleet.root / "mcplock.yaml", fleet.root / "before.yaml")
    fleet.serve(" See also {}.")
    yield "`verify`, all changed", steady("verify", expect=1)
    yield "`lock`, all changed", run("lock")
    for format_ in FORMATS:
        yield f"`diff`, all changed, {format_}", steady("diff", "--format", format_, expect=1)
    yield "`diff OLD`, all changed", steady("diff", "before.yaml", expect=1)
    key = fleet.root / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    run("reviewer", "add", "bench", f"{key}.pub")
    yield "`approve --all --key`", run("approve", "--all", "--by", "bench", "--accept-findings", "--key", key)
    yield "`verify`, signed", steady("verify")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--mcplock", default=os.path.join(os.path.dirname(sys.executable), "mcplock"))
    parser.add_argument("--sizes", default=SIZES, help="SERVERSxTOOLS, with commas between")
    parser.add_argument("--seed", type=int, default=0, help="chooses the definitions")
    options = parser.parse_args()
    columns = {}
    for size in options.sizes.split(","):
        with tempfile.TemporaryDirectory() as folder:
            fleet = Fleet(Path(folder), *map(int, size.split("x")), seed=options.seed)
            columns[size.replace("x", " × ")] = dict(story(fleet, options.mcplock))
    print("Time as a multiple of a clean `verify` of the same size, and peak memory.")
    heading("", *columns)
    row("Seconds for `verify`", *(f"{costs['`verify`'].seconds:.2f}" for costs in columns.values()))
    for title in next(iter(columns.values())):
        row(title, *(cell(costs[title], costs["`verify`"]) for costs in columns.values()))


def cell(cost, unit):
    return f"{cost.seconds / unit.seconds:.2f}×" + (f", {cost.megabytes:,.0f} MB" if cost.megabytes else "")


if __name__ == "__main__":
    main()
