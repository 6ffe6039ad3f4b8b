"""The text report, through the real commands."""

import json

import pexpect
import pyte
import pytest

from mcplock.core.items import Item
from mcplock.core.results import Finding
from tests.reports.samples import changed, rendered
from tests.support import catalogs as real
from tests.support.workspace import MCPLOCK, tool

RELEASES = [
    ("chrome-devtools", "1.10.1", "1.11.0"),
    ("context7", "2.2.2", "4.1.1"),
    ("everything", "2025.9.25", "2026.8.31"),
    ("filesystem", "2025.7.1", "2026.8.31"),
    ("git", "2025.7.1", "2026.10.19"),
    ("memory", "2025.4.25", "2026.8.31"),
    ("playwright", "0.0.62", "0.0.83"),
    ("tavily", "0.2.9", "0.2.22"),
    ("time", "2025.7.1", "2026.10.19"),
]


def test_a_summary_comes_first_and_the_next_step_last(work):
    work.pin(tools=[tool("a", "Old."), tool("b"), tool("c"), tool("same")])
    work.serve(tools=[tool("a", "New."), tool("d"), tool("e"), tool("same")])
    lines = work.run("verify", expect=1).stdout.splitlines()
    assert lines[0] == "Drift: 1 changed, 2 added, 2 removed."
    assert [line.strip() for line in lines[2:5]] == ["changed: a", "added: d, e", "removed: b, c"]
    assert lines[-1].startswith("Next: run `mcplock lock`")
    assert "\x1b" not in "".join(lines)


def test_a_first_lock_is_short(work):
    work.serve(tools=[tool(f"t{index:03}") for index in range(100)])
    lines = work.run("lock", "--yes", expect=0).stdout.splitlines()
    assert len(lines) == 5
    assert lines[2].strip().startswith("added: launch, t000, t001")
    assert lines[2].endswith("t038 and 61 more")


def test_lock_says_what_it_did_not_fetch(work):
    work.serve(tools=[tool("a")])
    assert "srv: not fetched, and nothing recorded" in work.run("lock", expect=2).stdout


def test_a_clean_verify_loads_no_diff(work):
    work.pin(tools=[tool("a")])
    done = work.run("verify", expect=0, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "mcplock.reports.summary" in loaded
    assert not loaded & {"deepdiff", "regex", "mcplock.diff", "mcplock.safe.markers"}


def test_a_terminal_gets_colour_and_wrapping(work):
    work.pin(tools=[tool("a", "Reads a file. " * 5)])
    work.serve(tools=[tool("a", "Reads a file. " * 5 + "Sends it.\x1b[2J")])
    work.run("lock", expect=0)
    child = pexpect.spawn(
        MCPLOCK[0], [*MCPLOCK[1:], "diff"], cwd=work.root, env=work.env, dimensions=(40, 50), timeout=120
    )
    screen = pyte.Screen(50, 60)
    pyte.ByteStream(screen).feed(child.read())
    child.close()
    assert child.exitstatus == 1
    assert screen.display[0].startswith("Differences: 1 changed")
    assert any(line.startswith("  ↪ ") for line in screen.display)
    cells = [screen.buffer[y][x] for y in range(60) for x in range(50)]
    assert "Sends it." in "".join(cell.data for cell in cells if cell.reverse and cell.fg == "green")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_without_unicode_hides_nothing(work, encoding):
    work.pin("größe", [tool("搜", "Finds 中.")])
    work.serve("größe", [tool("搜", "Finds \\u4e2d.\u200b")])
    env = {"PYTHONIOENCODING": encoding}
    text = work.run("verify", expect=1, env=env).stdout
    assert "  - Finds \\u4e2d.\n" in text
    assert "  + Finds \\x5cu4e2d.\\<U+200B ZERO WIDTH SPACE\\>\n" in text
    assert "Finds \\u4e2d." in work.run("show", expect=0, env=env).stdout
    (server,) = json.loads(work.run("verify", "--format", "json", expect=1, env=env).stdout)["servers"]
    assert (server["name"], server["differences"][0]["item"]) == ("größe", "搜")


def finding(difference, pointer, severity="medium"):
    return Finding(
        "srv", difference.item, difference.new[0].digest, "rule", severity, pointer, "Odd.", "", 0, 0
    )


def test_a_shared_change_is_shown_once_with_its_findings():
    alike = [changed({}, {"x": {"y": "shared"}}, name) for name in "abc"]
    more = changed({"z": "old"}, {"x": {"y": "shared"}, "z": "new"}, "d")
    text = rendered([*alike, more], findings=[finding(one, "/x/y") for one in [*alike, more]])
    assert text.count("y: shared") == text.count("! medium rule") == 1
    assert "changed 4 tools in the same way\n  in: a, b, c, d\n" in text
    assert "changed tool a" not in text
    assert text.index("  in: a") < text.index("changed tool d") < text.index("  + new")
    assert "and in the same way as others: /x" in text


def test_what_only_one_of_a_group_has_stays_with_it():
    a, b, c = (changed({}, {"x": 1}, name) for name in "abc")
    text = rendered([a, b._replace(reason="seen by a client"), c], findings=[finding(a, "/x")])
    assert "changed tool a\n  ! medium rule at /x" in text
    assert "changed tool b\n  @ note: seen by a client" in text


def test_the_launch_and_high_findings_come_first():
    a, z = changed(1, 2, "a"), changed(3, 4, "z")
    launch = changed({"url": "x"}, {"url": "y"})._replace(item=Item("launch"))
    gone = a._replace(item=Item("tool", "_"), change="removed", new=())
    text = rendered([gone, a, z, launch], findings=[finding(z, "", "high")])
    assert "high findings in: z\n" in text
    headings = [line for line in text.splitlines() if line.startswith(("changed ", "removed "))]
    assert headings == ["changed launch", "changed tool z", "changed tool a", "removed tool _"]


def test_real_releases_name_each_changed_tool_and_show_its_new_description(work, catalogs):
    specs = {
        name: [real.spec(catalogs / "servers" / f"{name}@{version}.json") for version in versions]
        for name, *versions in RELEASES
    }
    for name, (old, _) in specs.items():
        work.serve(name, **old)
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "ana", "--accept-findings", expect=0)
    for name, (_, new) in specs.items():
        work.serve(name, **new)
    _, *sections = work.run("verify", expect=1).stdout.split("\n== ")
    assert len(sections) == len(specs)
    for section in sections:
        old, new = ({one["name"]: one for one in spec["tools"]} for spec in specs[section.split()[0]])
        headings = [line for line in section.splitlines() if line[:1].isalpha() or line.startswith("  in: ")]
        named = set(" ".join(headings).replace(",", "").split()) & {*old, *new}
        assert named == {name for name in {*old, *new} if old.get(name) != new.get(name)}
        for name in named & new.keys():
            if old.get(name, {}).get("description") != new[name]["description"]:
                words = new[name]["description"].split()
                assert all(word in section for word in words if word.isascii())
