"""What holds in every format, and the shape of those that programs read."""

import functools
import json
import re

import jsonschema
import pytest
from markdown_it import MarkdownIt

from mcplock import limits
from mcplock.cli.options import REPORT_FORMATS
from tests.reports.samples import MARKUP, changed, rendered
from tests.support.workspace import tool

COMMANDS = ["verify", "diff", "lint"]


@functools.cache
def output(work, command, format):
    return work.run(command, "--format", format, expect=1).stdout


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("format", REPORT_FORMATS)
def test_server_text_cannot_act_on_a_terminal_or_a_ci_log(marked_up, command, format):
    text = output(marked_up, command, format)
    assert "PAYLOAD" in text
    assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u2028\u202e]|##(vso)?\\[", text)
    for line in text.splitlines():
        if format == "github":
            assert re.match(r"::(error|warning|notice) file=mcplock\.yaml,line=\d+,title=[^:,]*::", line)
        else:
            assert not line.lstrip().startswith("::")


def test_show_and_errors_are_safe_too(marked_up):
    for done in (
        marked_up.run("show", expect=0),
        marked_up.run("verify", "dies", "::error::broken", expect=2),
    ):
        assert "⟨U+001B ESCAPE⟩]0;PAYLOAD" in done.text
        assert not re.search(r"(?m)\x1b|^\s*::|##\[", done.text)


@pytest.mark.parametrize("command", COMMANDS)
def test_markdown_keeps_server_text_in_code(marked_up, command):
    blocks = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .parse(output(marked_up, command, "markdown"))
    )
    tokens = [token for block in blocks for token in block.children or [block]]
    assert {token.type for token in tokens if "PAYLOAD" in token.content} == {"code_inline", "fence"}
    assert not {token.type for token in tokens} & {
        "html_block",
        "html_inline",
        "image",
        "link_open",
        "table_open",
    }


def test_markdown_says_what_did_not_fit():
    text = rendered(
        [changed("a", "x" * limits.MARKDOWN_BYTES, "huge"), changed("a", "kept", "small")], "markdown"
    )
    assert len(text.encode()) <= limits.MARKDOWN_BYTES
    assert "This report is not complete" in text
    assert "> - `srv: tool huge`" in text
    assert "\n+ kept\n" in text


def test_an_annotation_says_that_it_was_cut():
    (line,) = rendered([changed("a", "x" * 10_000)], "github").splitlines()
    assert line.endswith("the text report has all of it.)")
    assert len(line) < 4300


def test_exit_codes_are_the_same_in_every_format(work):
    def codes(*command):
        done = [work.run(*command, "--format", format) for format in REPORT_FORMATS]
        assert json.loads(done[1].stdout)["exit_code"] == done[1].returncode
        return {one.returncode for one in done}

    assert codes("diff") == {2}
    work.pin(tools=[tool("a")])
    assert codes("verify") == {0}
    work.serve(on={"tools/list": [{"exit": 1}]})
    assert codes("verify") == {2}
    work.serve(tools=[tool("a", "Changed.")])
    assert codes("verify") == {1}


def test_json_has_exact_values(marked_up):
    report = json.loads(output(marked_up, "verify", "json"))
    assert (report["version"], report["command"], report["status"]) == (1, "verify", "drift")
    servers = {server["name"]: server for server in report["servers"]}
    assert servers["dies"]["status"] == "error"
    assert MARKUP[-1] in servers["dies"]["errors"][0]["quoted"]
    found = {one["item"]: one for one in servers[MARKUP[0]]["differences"]}
    assert set(MARKUP) < found.keys()
    assert (found["gone"]["change"], found["gone"]["new"]) == ("removed", [])
    (new,) = found["plain"]["new"]
    assert new["changes"][0] == {
        "pointer": "/description",
        "old": "Old.",
        "new": new["definition"]["description"],
    }
    assert {"pointer": f"/{MARKUP[6]}", "new": MARKUP[6]} in new["changes"]


def test_json_findings_name_the_bare_item(marked_up):
    findings = json.loads(output(marked_up, "lint", "json"))["findings"]
    wanted = {
        "server": MARKUP[0],
        "kind": "tool",
        "item": "plain",
        "severity": "high",
        "pointer": "/description",
    }
    assert any(wanted.items() <= one.items() and "previous instructions" in one["match"] for one in findings)


@pytest.mark.parametrize("format", REPORT_FORMATS)
def test_odd_values_render(format):
    deep = functools.reduce(lambda value, _: [value], range(limits.NESTING - 1), "bottom")
    text = rendered([changed({"a": 1}, {"a": 2**70 + 1, "b": "\ud800", "c": deep})], format)
    assert str(2**70 + 1) in text
    assert "bottom" in text
    assert "d800" in text.encode().decode().lower()


@pytest.mark.parametrize("command", COMMANDS)
def test_sarif_follows_its_schema(marked_up, node_modules, command):
    path = node_modules / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
    if not path.exists():
        pytest.skip("@microsoft/jest-sarif, which holds the schema, is not installed")
    log = json.loads(output(marked_up, command, "sarif"))
    assert log["runs"][0]["results"]
    jsonschema.Draft7Validator(json.loads(path.read_bytes())).validate(log)


def test_sarif_messages_hold_no_links_or_placeholders(marked_up):
    (run,) = json.loads(output(marked_up, "verify", "sarif"))["runs"]
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is False
    for one in run["results"] + invocation["toolExecutionNotifications"]:
        assert not re.search(r"[\[\]{}]", re.sub(r"\\.|{{|}}", "", one["message"]["text"]))
    assert all(
        run["tool"]["driver"]["rules"][one["ruleIndex"]]["id"] == one["ruleId"] for one in run["results"]
    )


def test_sarif_points_at_the_lines_of_the_lock(work):
    work.pin("first", [tool("a"), tool("b")])
    work.pin("second", [tool("a"), tool("b")])
    work.serve("second", [tool("a"), tool("b", "Changed."), tool("new")])
    (run,) = json.loads(work.run("verify", "--format", "sarif", expect=1).stdout)["runs"]
    places = {one["ruleId"]: one["locations"][0]["physicalLocation"] for one in run["results"]}
    lines = [line.strip() for line in work.lock_path.read_text().splitlines()]
    server = lines.index("second:")
    assert places["drift/changed"]["artifactLocation"]["uri"] == "mcplock.yaml"
    assert places["drift/changed"]["region"]["startLine"] == lines.index("b:", server) + 1
    assert places["drift/added"]["region"]["startLine"] == server + 1
