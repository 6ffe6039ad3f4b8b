"""The code blocks of docs/python.md, run as they stand."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.api.helpers import POISON, called
from tests.support.workspace import tool

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"^#+ ([^\n]+)\n(?:(?!^#).)*?```python\n(.*?)```", PAGE, re.S | re.M))
LISTED, DIFFERENCES = "['search', 'close']", "[('close', 'changed')]"
# For each block: the package that it needs, and its first lines of output when clean and when drifted.
EXPECTED = {
    "Guard a client": ("mcp", [LISTED, "called"], ["['search']", "refused"]),
    "Strict mode": ("mcp", [LISTED], [DIFFERENCES]),
    "OpenAI Agents SDK": ("agents", [LISTED, "called"], ["['search']", "refused"]),
    "Pydantic AI": ("pydantic_ai", [LISTED, "called"], ["['search']", "refused"]),
    "LangChain": ("langchain", [LISTED, "called"], ["['search']"]),
    "Check raw definitions": ("mcp", [LISTED], [DIFFERENCES]),
}
NO_TELEMETRY = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "OTEL_SDK_DISABLED": "true",
}


def test_every_block_is_run():
    assert BLOCKS.keys() == EXPECTED.keys() and len(BLOCKS) == PAGE.count("```python")


@pytest.mark.parametrize("title", EXPECTED)
def test_a_block_on_a_clean_and_on_a_drifted_server(work, title):
    package, clean, drifted = EXPECTED[title]
    if not find_spec(package):
        pytest.skip(f"{package} is not installed")

    def serve(close):
        tools = [tool("search"), close]
        work.serve("srv", tools, era="both")
        work.configure("srv", None)
        (work.root / "tools-list.json").write_text(json.dumps({"result": {"tools": tools}}))

    def output():
        command = [sys.executable, "-c", BLOCKS[title]]
        done = subprocess.run(
            command, env=work.env | NO_TELEMETRY, capture_output=True, text=True, timeout=240
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    serve(tool("close"))
    (work.root / "tickets.py").write_text(f"import os\nos.execv({sys.executable!r}, {work.argv()!r})\n")
    work.run("add", "tickets", "--", "python", "tickets.py", expect=0)
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "security", expect=0)
    assert output().splitlines() == clean
    serve(tool("close", POISON))
    printed = output()
    assert printed.splitlines()[: len(drifted)] == drifted
    assert (POISON in printed) == (drifted == [DIFFERENCES])
    assert called(work) == ["close"] * clean.count("called")


MISTAKES = """
import mcplock
from mcp import Client

mcplock.gaurd
mcplock.guard("https://example.org", "tickets")
mcplock.guard(Client("https://example.org"), "tickets").no_such_method()
mcplock.check([], "tickets", kind="tools")
mcplock.proxy_command("tickets").args + 1
"""


def test_strict_mypy_accepts_the_blocks_and_sees_mistakes(work):
    pytest.importorskip("mypy")
    programs = [BLOCKS[title] for title, (package, *_) in EXPECTED.items() if package == "mcp"]
    for number, program in enumerate(programs):
        (work.root / f"program{number}.py").write_text(program)
    (work.root / "mistakes.py").write_text(MISTAKES)
    # On PYTHONPATH it counts as installed, so it needs its py.typed.
    env = work.env | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", str(work.home), "."]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    places = set(re.findall(r"^(\S+): error", done.stdout, re.M))
    assert places == {f"mistakes.py:{line}" for line in range(5, 10)}, done.stdout + done.stderr
