"""The examples in docs/reports.md are real output."""

import json
import re
from pathlib import Path

from tests.support.workspace import tool

PAGE = (Path(__file__).parents[2] / "docs" / "reports.md").read_text("utf-8")


def test_the_text_example(work):
    more = "\nReturns at most 20 results."
    old = tool("search", f"Searches tickets by text.{more}", inputSchema={"properties": {}})
    schema = {"properties": {"limit": {"type": "integer"}}}
    work.pin("tickets", [old, tool("close")])
    work.serve(
        "tickets",
        [tool("search", f"Searches all tickets by text. {more}", inputSchema=schema), tool("close")],
    )
    assert work.run("verify", expect=1).stdout in PAGE


def test_the_json_example(work):
    work.pin("tickets", [{"name": "search", "description": "Old."}])
    work.serve("tickets", [{"name": "search", "description": "New."}])
    printed = re.sub("[0-9a-f]{64}", "…", work.run("verify", "--format", "json", expect=1).stdout)
    assert json.loads(printed) == json.loads(PAGE.split("```json")[1].split("```")[0])
