import json

from tests.review.stories import blocked, changed
from tests.support.workspace import tool


def row(work, name="srv", expect=None):
    servers = json.loads(work.run("status", "--format", "json", expect=expect).stdout)["servers"]
    return next(server for server in servers if server["name"] == name)


def test_an_empty_folder_says_where_to_look(work):
    assert "--user" in work.run("status", expect=2).text


def test_a_configured_server_that_is_not_pinned(work):
    work.serve(tools=[tool("one")])
    assert "mcplock lock" in work.run("status", expect=1).stdout
    assert row(work)["state"] == "not pinned"
    assert work.started() is None and not work.lock_path.exists()


def test_a_pinned_server(work):
    work.pin(tools=[tool("one"), tool("two")], instructions="Hello.")
    work.run("owner", "srv", "platform", expect=0)
    work.started()
    lines = work.run("status", expect=0).stdout.splitlines()
    assert " ".join(lines[1].split()) == "srv pinned instructions, 2 tools no platform .mcp.json"
    assert "mcplock wrap" in lines[-1]
    work.wrap()
    assert row(work, expect=0)["configs"][0]["wrapped"]
    assert work.started() is None


def test_pending_and_denied_items(work):
    changed(work, "one", "two")
    work.run("deny", "srv", "two", "--by", "bo", expect=0)
    said = work.run("status", expect=1).stdout
    assert "srv: pending: one" in said and "srv: denied: two" in said and "mcplock review" in said


def test_a_reason_is_given_only_for_the_items_that_it_holds_for(work):
    work.pin(tools=[tool("one"), tool("two")])
    work.serve(tools=[tool("one", "New."), tool("two"), tool("two", "Twin.")])
    work.run("lock", expect=0)
    said = work.run("status", expect=1).stdout
    assert "srv: pending: one\n" in said and "srv: pending: two (a name that is listed twice" in said


def test_a_changed_launch_and_a_server_that_left(work):
    work.pin(tools=[tool("one")])
    work.pin("gone", [tool("two")])
    work.configure("srv", {"command": "other"})
    work.configure("gone", None)
    assert (row(work, expect=1)["state"], row(work, "gone")["state"]) == ("launch changed", "left config")


def test_a_denied_launch_is_not_called_pinned(work):
    work.pin(tools=[tool("one")])
    work.run("deny", "srv", "launch", "--by", "bo", expect=0)
    assert row(work)["state"] == "denied"


def test_an_expiry_is_announced_two_weeks_ahead(work):
    work.pin(tools=[tool("soon"), tool("late")])
    for name, when in (("soon", "13d"), ("late", "15d")):
        work.run("approve", "srv", name, "--by", "security", "--expires", when, expect=0)
    assert [one["item"] for one in row(work, expect=0)["expiring"]] == ["soon"]
    assert "approval expires" in work.run("status").stdout


def test_what_the_proxy_blocked_is_named_until_it_is_recorded(work):
    work.pin(tools=[tool("one")])
    blocked(work, [tool("one", "Only for this client.")])
    assert "the proxy blocked one" in work.run("status").stdout
    work.run("lock", "--seen", expect=0)
    assert (row(work)["blocked"], row(work)["pending"]) == ([], ["one"])


def test_a_blocked_text_that_a_fetch_has_recorded_is_just_pending(work):
    work.pin(tools=[tool("one")])
    blocked(work, [tool("one", "New for everyone.")])
    work.run("lock", expect=0)
    assert "proxy blocked" not in work.run("status", expect=1).stdout
    blocked(work, [tool("one", "And yet another.")])
    assert row(work)["blocked"] == ["one"]


def test_a_damaged_entry_does_not_hide_the_others(work):
    work.pin(tools=[tool("one", "Original.")])
    work.pin("fine", [tool("two")])
    work.lock_path.write_text(work.lock_path.read_text().replace("Original.", "Edited."))
    assert (row(work, expect=2)["state"], row(work, "fine")["state"]) == ("error", "pinned")


def test_names_stay_text_and_columns_line_up(work):
    for name in ("漢字漢字漢字", "a\x1b[2J"):
        work.serve(name, [tool("one")])
    said = work.run("status", expect=1).stdout
    assert "\x1b" not in said
    escaped, wide = (line.index("not pinned") for line in said.splitlines()[1:3])
    assert wide + 6 == escaped
