"""What `mcplock.guard` adds to the SDK's client: `python -m tests.benchmarks.python_api [TOOLS...]`.

Times are the client's own CPU time, so the server's share does not flatter the ratios.
"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from mcp import Client, StdioServerParameters
from mcp_types.methods import validate_server_result

import mcplock
from tests.benchmarks.fleet import Fleet, heading, medians, row

SIZES = (20, 5_590, 55_900)
CALLS, LARGE_CALLS = 1000, 20


class Seconds(NamedTuple):
    connect: float
    list: float
    small_call: float
    large_call: float


def as_the_sdk_accepts(tool):
    """One real tool with an odd schema would make the SDK refuse the whole list."""
    try:
        validate_server_result("tools/list", "2025-11-25", {"tools": [tool]})
    except ValueError:
        return {"name": tool["name"], "description": tool["description"], "inputSchema": {"type": "object"}}
    return tool


def pinned(folder, size):
    fleet = Fleet(folder, 1, size)
    fleet.tools = {name: list(map(as_the_sdk_accepts, tools)) for name, tools in fleet.tools.items()}
    fleet.serve()
    fleet.pin(os.path.join(os.path.dirname(sys.executable), "mcplock"))
    return fleet


async def session(fleet, **settings):
    ((name, (command, *args)),) = fleet.commands.items()
    # The server's results do not follow the tools' output schemas.
    client = Client(StdioServerParameters(command=command, args=args), validate_tool_results=False)
    marks = [time.process_time()]
    async with mcplock.guard(client, name, **settings) if settings else client:
        marks.append(time.process_time())
        tools = (await client.list_tools()).tools
        marks.append(time.process_time())
        assert len(tools) == len(fleet.tools[name])
        for count, size in ((CALLS, 100), (LARGE_CALLS, 1_000_000)):
            for _ in range(count):
                assert not (await client.call_tool(tools[-1].name, {"n": size})).is_error
            marks.append(time.process_time())
    started, connected, listed, small, large = marks
    return Seconds(
        connected - started, listed - connected, (small - listed) / CALLS, (large - small) / LARGE_CALLS
    )


def compare(fleet, rounds):
    lock = fleet.root / "mcplock.yaml"
    return medians(
        rounds,
        unguarded=lambda: asyncio.run(session(fleet)),
        guarded=lambda: asyncio.run(session(fleet, lock=lock)),
        strict=lambda: asyncio.run(session(fleet, lock=lock, strict=True)),
        audited=lambda: asyncio.run(session(fleet, lock=lock, audit=fleet.root / "audit")),
    )


def main(sizes=SIZES):
    heading("Tools", "Step", "Unguarded", "Guarded", "Strict", "With the audit log")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            results = compare(pinned(Path(folder), size), rounds=3 if size > 1000 else 7)
        steps = {
            "connect and list": lambda one: one.connect + one.list,
            "list": lambda one: one.list,
            "small call": lambda one: one.small_call,
            "1 MB result": lambda one: one.large_call,
        }
        for step, seconds in steps.items():
            plain, *others = map(seconds, results.values())
            row(f"{size:,}", step, f"{plain * 1000:,.2f} ms", *(f"{one / plain:.2f}×" for one in others))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
