"""The lock is also the allowlist of servers and of the ways to start them."""

import json

import pytest

from tests.support.workspace import tool


@pytest.fixture
def pinned(work):
    work.pin("srv", [tool("a")])
    work.started()
    return work


def test_lock_starts_nothing_new_without_a_terminal_or_yes(work):
    work.serve("srv", [tool("a")])
    text = work.run("lock", expect=2).text
    assert "mock_server.py" in text and "--yes" in text
    assert work.started() is None and not work.lock_path.exists()


@pytest.mark.parametrize(
    "change", [{"args": ["-c", "pass"]}, {"cwd": ".."}, {"env": {"PYTHONPATH": "/else"}}]
)
def test_a_changed_launch_is_drift_and_is_not_started(pinned, change):
    pinned.configure("srv", pinned.servers["srv"] | change)
    assert "launch" in pinned.run("verify", expect=1).stdout
    pinned.run("verify", "--offline", "--allow-pending", expect=1)
    pinned.run("lock", expect=2)
    assert pinned.started() is None


def test_a_recorded_launch_is_still_not_started(pinned):
    pinned.configure("srv", pinned.servers["srv"] | {"cwd": ".."})
    pinned.run("lock", "--yes", expect=0)
    pinned.started()
    pinned.run("verify", expect=1)
    pinned.run("verify", "--allow-pending", expect=2)
    assert pinned.started() is None


def test_a_configured_server_that_the_lock_lacks(pinned):
    pinned.serve("new", [tool("b")])
    assert "mcplock lock new" in pinned.run("verify", expect=1).stdout
    pinned.run("verify", "--offline", "--allow-pending", expect=1)
    assert pinned.started("new") is None


def test_a_server_that_has_left_its_config(pinned):
    pinned.configure("srv", None)
    assert "mcplock remove srv" in pinned.run("verify", expect=1).stdout
    assert pinned.started() is None
    pinned.run("remove", "srv", expect=0)
    assert not pinned.lock()["servers"]


def test_what_was_left_out_is_listed_and_not_started(pinned):
    pinned.serve("off", [tool("b")])
    pinned.configure("off", pinned.servers["off"] | {"disabled": True})
    pinned.serve("srv", [tool("a", "Changed.")])
    for options in (["--skip", "srv"], ["--offline"], ["off"]):
        report = json.loads(pinned.run("verify", *options, "--format", "json", expect=0).stdout)
        assert [bool(server["unchecked"]) for server in report["servers"]] == [True, True]
    assert pinned.started() is None and pinned.started("off") is None


@pytest.mark.parametrize("arguments", [["svr"], ["--skip", "svr"]])
def test_a_misspelt_server_is_no_success(pinned, arguments):
    assert 'Did you mean "srv"' in pinned.run("verify", *arguments, expect=2).text


@pytest.mark.parametrize("format_", ["text", "json", "markdown", "sarif", "html"])
def test_a_missing_lock_is_exit_2_in_every_format(work, format_):
    work.serve("srv", [tool("a")])
    assert "mcplock lock" in work.run("verify", "--format", format_, expect=2).stderr


def test_a_missing_or_damaged_config_is_no_success(pinned):
    assert "nowhere.json" in pinned.run("verify", "--config", "nowhere.json", expect=2).text
    pinned.started()
    (pinned.root / ".mcp.json").write_text('{"mcpServers": {')
    assert ".mcp.json:1" in pinned.run("verify", expect=2).text
    (pinned.root / ".mcp.json").unlink()
    assert ".mcp.json does not exist" in pinned.run("verify", expect=2).text
    assert pinned.started() is None


def test_a_config_in_another_place_is_remembered(work):
    work.serve("srv", [tool("a")])
    (work.root / ".mcp.json").rename(work.root / "servers.json")
    work.run("lock", "--yes", "--config", "servers.json", expect=0)
    work.run("approve", "--all", "--by", "me", expect=0)
    assert "1 as approved" in work.run("verify", expect=0).stdout
    work.serve("smuggled", [tool("b")])
    (work.root / ".mcp.json").rename(work.root / "servers.json")
    assert "smuggled" in work.run("verify", expect=1).stdout


def test_the_lock_is_found_upwards_as_far_as_the_repository_root(pinned):
    below = pinned.root / "a" / "b"
    below.mkdir(parents=True)
    pinned.run("verify", cwd=below, expect=0)
    (pinned.root / "a" / ".git").mkdir()
    pinned.run("verify", cwd=below, expect=2)


def test_a_lock_in_a_folder_that_anyone_can_write_is_not_picked_up(pinned):
    (pinned.root / "mine").mkdir()
    pinned.root.chmod(0o1777)
    pinned.run("verify", cwd=pinned.root / "mine", expect=2)
    assert pinned.started() is None


@pytest.mark.parametrize("name", ["my server/v1.2", "no", "1.10", "日本語", "a: b #c", 'it\'s "x"'])
def test_awkward_names(work, name):
    work.pin(name, [tool(name), tool("launch"), tool("x" * 2000)])
    work.run("verify", name, expect=0)
    work.run("deny", name, name, "tool:launch", "--by", "me", expect=0)
    tools = work.lock()["servers"][name]["tools"]
    assert ["denied" in tools[one] for one in (name, "launch", "x" * 2000)] == [True, True, False]


def test_lock_points_out_a_version_that_floats(work):
    work.serve("srv", [tool("a")])
    npx = work.home / "npx"
    npx.write_text(f"#!/bin/sh\nexec {' '.join(work.argv())}\n")
    npx.chmod(0o755)
    for package, floats in (("@acme/server", True), ("@acme/server@1.2.3", False)):
        work.configure("srv", {"command": str(npx), "args": ["-y", package]})
        assert ("@acme/server@" in work.run("lock", "--yes", expect=0).stdout) == floats


def test_a_misnamed_policy_is_not_taken_for_none(pinned):
    (pinned.root / "mcplock.policy.yml").write_text("require: [owner]\n")
    assert "Rename it to mcplock.policy.yaml" in pinned.run("verify", expect=2).text


def test_lock_records_drift_under_any_approved_launch(work):
    for name in ("one", "two"):
        work.serve(name, [tool("a")])
    (work.root / ".mcp.json").unlink()
    for name in ("one", "two"):
        work.run("add", "srv", "--", *work.argv(name), expect=0)
        work.run("lock", "--yes", expect=0)
        work.run("approve", "--all", "--also", "--by", "me", expect=0)
    for name, other in (("one", "two"), ("two", "one")):
        work.serve(name, [tool("a", f"Changed under {name}.")])
        work.serve(other, [tool("a")])
        work.run("lock", expect=0)
        assert f"Changed under {name}." in work.run("diff", expect=1).stdout
