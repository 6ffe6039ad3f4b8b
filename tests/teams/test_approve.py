"""`approve`, `deny` and `discard`."""

import getpass
import json

import pexpect
import pytest

from mcplock.core import verify
from mcplock.core.items import Definition, Item
from mcplock.core.lock import Denial
from mcplock.signing import Signer
from mcplock.workflows.decisions import Choice, Reviewer, Terms
from tests.support.client import refused
from tests.teams.team import NEWER, POISONED, READ, WRITE, digest, raw_key, signing_as

OTHER = READ | {"description": "Reads a ticket for one client."}


def approve(team, *arguments, expect=0):
    return team.run("approve", *arguments, "--by", "alice", expect=expect).text


def approved(team, name="read"):
    with team.inside() as project:
        return [one.definition.value for one in project.trust("srv").approved(Item("tool", name))]


@pytest.fixture
def pinned(team):
    team.record(READ, WRITE)
    approve(team, "--all")
    return team


def test_it_approves_what_the_lock_holds_and_never_fetches(team):
    team.record(READ)
    team.work.serve("srv", [NEWER])
    approve(team, "--all")
    assert approved(team) == [READ] and team.work.started() is None
    assert team.tools()["read"]["approved_by"] == "alice" and team.tools()["read"]["bulk"]


def test_approving_again_leaves_the_bytes_alone(pinned):
    before = pinned.work.lock_path.read_bytes()
    assert "Nothing to approve" in pinned.run("approve", "--all", "--by", "bob").text
    assert pinned.work.lock_path.read_bytes() == before
    pinned.sign("alice")
    before = pinned.work.lock_path.read_bytes()
    assert "Nothing to approve" in pinned.sign("alice").text
    assert pinned.work.lock_path.read_bytes() == before


def test_a_selection_leaves_the_rest_pending(team):
    team.record(READ, WRITE)
    team.record(READ, server="other")
    approve(team, "srv", "read", "launch")
    assert list(team.pending()) == ["write"] and "bulk" not in team.tools()["read"]
    approve(team, "srv")
    assert not team.pending() and list(team.pending("other")) == ["launch", "read"]


def test_every_kind_of_item_has_a_name(team):
    template = {"name": "ticket", "uriTemplate": "tickets://{id}"}
    tools = [READ, READ | {"name": "instructions"}]
    team.work.serve(
        "srv", tools, instructions="Hi.", prompts=[{"name": "read"}], resourceTemplates=[template]
    )
    team.work.run("lock", "--yes", expect=0)
    assert "tool:instructions" in approve(team, "srv", "instructions", expect=2)
    approve(team, "srv", "prompt:read", "template:ticket", "instructions:", "launch")
    assert list(team.pending()) == ["tool:instructions", "read"]
    approve(team, "srv", "tool:instructions", "tool:read", "template:tickets://{id}")
    assert not team.pending()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--by", "a"], "either --all"),
        (["--all", "srv", "--by", "a"], "either --all"),
        (["", "--by", "a"], "either --all"),
        (["--all"], "--by NAME"),
        (["--all", "--by", " "], "--by needs a name"),
        (["--all", "--by", "a\nb"], "--by needs a name"),
        (["srw", "--by", "a"], 'Did you mean "srv"'),
        (["srv", "read", "reed", "--by", "a"], 'Did you mean "read"'),
        (["--all", "--by", "a", "--expect", digest(READ)[:12]], "all 64 hex digits"),
        (["--all", "--by", "a", "--freeze", "/description", "--unfreeze"], "either --freeze"),
        (["--all", "--by", "a", "--key", ""], "Cannot read"),
        (["--all", "--by", "a", "--expires", ""], "--expires"),
        *(
            (["srv", "read", "--by", "a", "--freeze", path], "can be frozen")
            for path in ("", "/name", "/no", "x")
        ),
        (["srv", "launch", "--by", "a", "--freeze", "/args"], "can be frozen"),
    ],
)
def test_bad_usage_changes_nothing(team, arguments, said):
    team.record(READ)
    before = team.work.lock_path.read_bytes()
    assert said in team.run("approve", *arguments, expect=2).text
    assert team.work.lock_path.read_bytes() == before


def test_by_has_a_default_on_a_terminal(team):
    team.record(READ)
    team.work.env["LOGNAME"] = getpass.getuser()
    with team.work.terminal("approve", "--all") as terminal:
        terminal.expect(pexpect.EOF)
    assert team.tools()["read"]["approved_by"] == getpass.getuser()


@pytest.mark.parametrize(
    ("by", "key", "said"),
    [("alice", None, "only signed"), ("carol", "alice", "not a reviewer"), ("alice", "bob", "not listed")],
)
def test_an_approval_that_would_not_count_replaces_nothing(signed, by, key, said):
    signed.record(NEWER, WRITE)
    before = signed.work.lock_path.read_bytes()
    options = ["--key", signed.key(key)] if key else []
    assert said in signed.run("approve", "--all", "--by", by, *options, expect=1).text
    assert signed.work.lock_path.read_bytes() == before


def test_expect_approves_only_the_text_that_was_read(pinned):
    pinned.record(NEWER, WRITE)
    pinned.seen(OTHER)
    approve(pinned, "srv", "read", "--expect", digest(NEWER), "--expect", digest(WRITE), expect=1)
    assert approved(pinned) == [READ]
    approve(pinned, "srv", "read", "--expect", "sha256:" + digest(NEWER).upper(), expect=1)
    assert approved(pinned) == [NEWER] and list(pinned.pending()) == ["read"]


def test_a_change_replaces_the_old_text_unless_also(pinned):
    pinned.record(NEWER, WRITE)
    approve(pinned, "srv", "read", "--also")
    assert sorted(approved(pinned), key=str) == sorted([READ, NEWER], key=str)
    pinned.record(OTHER, WRITE)
    approve(pinned, "srv", "read")
    assert approved(pinned) == [OTHER]


def test_a_text_that_the_proxy_saw_is_one_more_variant(signed):
    signed.seen(OTHER)
    signed.sign("alice")
    assert approved(signed) == [READ, OTHER]
    assert [one.get("seen") for one in signed.tools()["read"]["variants"]] == [None, True]


@pytest.mark.parametrize("served", [[NEWER], []], ids=["changed", "removed"])
def test_a_seen_text_and_a_fetched_change_are_signed_together(signed, served):
    signed.seen(OTHER)
    signed.record(*served, WRITE)
    signed.sign("alice")
    assert approved(signed) == [*served, OTHER] and not signed.pending()


def test_a_note_and_an_expiry_can_be_added_and_keep_each_other(pinned):
    approve(pinned, "srv", "read", "--expires", "2999-01-01")
    approve(pinned, "srv", "read", "--note", "TICKET-1: ok\n# really")
    assert pinned.tools()["read"]["expires"] == "2999-01-01T00:00:00Z"
    approve(pinned, "srv", "read", "--expires", "never")
    assert (
        pinned.tools()["read"]["note"] == "TICKET-1: ok\n# really" and "expires" not in pinned.tools()["read"]
    )


def test_an_expired_approval_can_be_given_again(pinned):
    with pinned.by_hand() as servers:
        servers["srv"]["tools"]["read"]["expires"] = "2020-01-01"
    assert "expired" in pinned.pending()["read"]
    approve(pinned, "--all")
    assert not pinned.pending()


def test_freeze_adds_up_follows_the_item_and_can_be_cleared(pinned):
    approve(pinned, "srv", "read", "--freeze", "/description")
    approve(pinned, "srv", "read", "--freeze", "/inputSchema/type")
    pinned.record(NEWER, WRITE)
    assert not pinned.pending()
    pinned.record(NEWER | {"title": "Read"}, WRITE)
    assert "read, frozen at /description, /inputSchema/type" in approve(pinned, "--all")
    approve(pinned, "srv", "read", "--unfreeze")
    assert "frozen" not in pinned.tools()["read"]


def test_a_frozen_path_hides_no_other_change(pinned):
    approve(pinned, "srv", "read", "--freeze", "/description")
    without = {key: value for key, value in READ.items() if key != "description"}
    with pinned.inside() as project:
        trust, read = project.trust("srv"), Item("tool", "read")
        assert trust.match(read, Definition.of(NEWER))
        assert not trust.match(read, Definition.of(NEWER | {"title": "Read"}))
        assert not trust.match(read, Definition.of(without))


def test_new_frozen_paths_need_every_reviewer_again(signed):
    signed.sign("bob", "srv", "read", "--freeze", "/description")
    assert signed.tools()["read"]["approved_by"] == "bob"


def test_a_typed_frozen_path_is_shown_to_whoever_signs(signed):
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["read"]["frozen"] = ["/description"]
    assert "read, frozen at /description" in signed.sign("alice").text


@pytest.mark.parametrize("deliberately", [["--all", "--accept-findings"], ["srv", "helper"]])
def test_a_high_finding_is_not_approved_in_bulk(team, deliberately):
    team.record(READ, POISONED)
    assert "high finding" in approve(team, "--all", expect=1)
    assert list(team.pending()) == ["helper"]
    assert "Approved despite" in approve(team, *deliberately)
    assert not team.pending()


def test_what_is_approved_already_gets_the_same_lint_check_before_it_is_signed(team):
    team.record(READ, POISONED)
    approve(team, "--all", "--accept-findings")
    assert "high finding" in team.sign("bob", expect=1).text
    team.policy("bob")
    assert list(team.pending()) == ["helper"]


def test_a_bare_digest_is_not_signed_in_bulk(signed):
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["helper"] = {"sha256": digest(POISONED), "approved_by": "alice"}
    assert "only its digest" in signed.sign("alice", expect=1).text
    signed.record(READ, WRITE, POISONED)
    assert "high finding" in signed.sign("alice", expect=1).text


def test_a_hand_written_lock_can_be_signed_deliberately(team):
    entry = {
        "url": "https://mcp.example.org/",
        "tools": {"read": {"sha256": digest(READ), "approved_by": "a"}},
    }
    team.work.lock_path.write_text(json.dumps({"servers": {"srv": entry}}))
    assert not team.pending()
    approve(team, "--all", "--note", "No text is needed for a note.")
    team.sign("alice", expect=1)
    team.policy("alice")
    team.sign("alice", "--all", "--accept-findings")
    assert not team.pending()


def test_a_bare_url_needs_an_approved_item(team):
    tools = {"read": {"sha256": digest(READ), "approved_by": "a", "expires": "2020-01-01"}}
    team.work.lock_path.write_text(
        json.dumps({"servers": {"srv": {"url": "https://example.org/", "tools": tools}}})
    )
    assert "a bare url" in team.pending()["launch"]


def test_a_removal_drops_the_approval(pinned):
    pinned.record(READ)
    assert "removed" in approve(pinned, "--all")
    assert list(pinned.tools()) == ["read"]


def test_a_name_listed_twice_can_only_be_denied(team):
    team.record(READ, NEWER, WRITE)
    assert "listed twice" in approve(team, "--all", expect=1)
    approve(team, "srv", "read", expect=1)
    team.run("deny", "srv", "read", "--by", "alice")
    approve(team, "--all")
    assert "no single text" in approve(team, "srv", "read", expect=2)


def test_json_output(team):
    team.record(READ, POISONED)
    result = json.loads(team.run("approve", "--all", "--by", "a", "--format", "json", expect=1).stdout)
    assert {"server": "srv", "kind": "tool", "item": "read", "sha256": digest(READ)} in result["approved"]
    assert [one["item"] for one in result["pending"]] == ["helper"] and result["signed"] is False


def test_a_denial_holds_by_name_until_the_item_is_approved_by_name(pinned):
    pinned.run("deny", "srv", "read", "--by", "bob", "--note", "Too wide.")
    assert pinned.entry().pin(Item("tool", "read")).denial._replace(at=None) == Denial(
        "bob", None, "Too wide."
    )
    assert not pinned.entry().pin(Item("tool", "read")).variants
    for served in ([WRITE], [NEWER, WRITE]):
        pinned.record(*served)
        approve(pinned, "--all", "--accept-findings")
        approve(pinned, "srv")
        assert not approved(pinned) and "denied" in pinned.tools()["read"]
    client = pinned.work.proxy()
    client.open()
    assert client.names() == ["write"] and refused(client.call("read"))
    approve(pinned, "srv", "read")
    assert approved(pinned) == [NEWER]


def test_deny_changes_nothing_if_one_name_is_wrong(pinned):
    pinned.run("deny", "srv", "read", "wirte", "--by", "bob", expect=2)
    pinned.run("deny", "srv", "read", expect=2)
    assert approved(pinned) == [READ]


def test_a_reviewer_may_change_their_mind_in_one_sitting(signed):
    read = Item("tool", "read")
    with signed.inside() as project, project.editing() as (current, entries):
        reviewer = Reviewer(current, "alice", Signer(raw_key("alice"), signing_as("alice")))
        entry = reviewer.deny(current.entry("srv"), [read])
        entries["srv"] = reviewer.approve(entry, [Choice("srv", read, Definition.of(READ))], Terms())
        reviewer.seal(current, entries)
    assert not verify.waiting(current.trust(entries["srv"]))


def test_discard_drops_pending_texts_and_keeps_approvals(signed):
    before = signed.work.lock_path.read_bytes()
    signed.seen(OTHER)
    signed.record(NEWER, WRITE)
    signed.run("discard", "srv", "read", "--expect", digest(OTHER))
    assert [text.value for text in signed.entry().pin(Item("tool", "read")).texts()] == [NEWER, READ]
    signed.run("discard", "srv", "read")
    assert signed.work.lock_path.read_bytes() == before
    assert "no such text" in signed.run("discard", "srv", "read", expect=2).text


def test_discard_drops_an_approved_text_only_by_its_digest_and_never_a_denial(pinned):
    pinned.run("discard", "srv", "read", "--expect", digest(READ))
    pinned.run("deny", "srv", "write", "--by", "bob")
    pinned.run("discard", "srv", "write", "--expect", digest(WRITE))
    assert {name: list(pin) for name, pin in pinned.tools().items()} == {"write": ["denied"]}
