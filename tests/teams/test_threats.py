"""Each way to forge an approval, against the real `verify` and the real proxy."""

import json
from datetime import timedelta

import pytest

from mcplock.core import statements, times
from tests.support.client import refused
from tests.teams.team import NEWER, READ, WRITE, digest, public


def is_blocked(team, name, reason, server="srv"):
    """One tool fails everywhere, while the server's launch is in order."""
    assert reason in team.work.run("verify", expect=1).text
    assert reason in team.pending(server)[name]
    client = team.work.proxy(server)
    client.open()
    assert name not in client.names()
    assert refused(client.call(name))
    assert not team.work.received(server, "tools/call")
    return client


def is_not_started(team, reason, *argv, server="srv"):
    assert reason in team.work.run("verify", expect=1).text
    client = team.work.proxy(server, *argv)
    assert "error" in client.open()
    assert client.close() == 2
    assert team.work.started(server) is None


def test_signed_approvals_pass(signed):
    signed.work.run("verify", expect=0)
    client = signed.work.proxy()
    client.open()
    assert client.names() == ["read", "write"]
    assert not refused(client.call("write"))


def test_an_unsigned_approval(signed):
    signed.work.serve("srv", [NEWER, WRITE])
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["read"] |= {"sha256": digest(NEWER), "definition": json.dumps(NEWER)}
    assert is_blocked(signed, "read", "no signature by alice").names() == ["write"]
    assert NEWER["description"] in signed.run("diff", expect=1).text
    assert "pending" in signed.work.run("status").text


def test_a_lock_with_no_signatures(signed):
    with signed.by_hand() as servers:
        del servers["srv"]["signatures"]
    is_not_started(signed, "no signature by alice")


@pytest.mark.parametrize("holder", ["bob", "mallory"])
def test_a_listed_name_with_anothers_key(signed, holder):
    signed.resign(holder)
    is_not_started(signed, "not listed for alice")


def test_a_listed_key_under_a_name_that_is_not(signed):
    signed.policy(reviewers={"bob": [public("alice")]})
    is_not_started(signed, "alice is not a reviewer")


def test_a_signature_claimed_by_another_reviewer(signed):
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["read"]["approved_by"] = "bob"
    is_blocked(signed, "read", "no signature by bob")


def test_one_reviewer_twice(signed):
    signed.sign("bob", "srv", "launch")
    first = signed.work.lock()["servers"]["srv"]
    keys = {"alice": [public("alice"), public("spare")], "bob": [public("bob")]}
    signed.policy(reviewers=keys, threshold=2)
    signed.run("approve", "srv", "read", "--by", "alice", "--key", signed.key("spare"), expect=1)
    with signed.by_hand() as servers:
        pin = servers["srv"]["tools"]["read"]
        older = {key: first["tools"]["read"][key] for key in ("approved_by", "approved_at", "bulk")}
        pin["approvals"] = [older, {key: pin.pop(key) for key in ("approved_by", "approved_at")}]
    is_blocked(signed, "read", "needs 2 reviewers")


@pytest.mark.parametrize("bob_signs_with", ["alice", "bob"])
def test_one_key_under_two_names(signed, bob_signs_with):
    signed.policy(
        reviewers={"alice": [public("alice")], "bob": [public("alice"), public("bob")]}, threshold=2
    )
    signed.run("approve", "--all", "--by", "bob", "--key", signed.key(bob_signs_with), expect=1)
    is_not_started(signed, "needs 2 reviewers with distinct keys")


def test_a_revoked_key(signed):
    signed.run("reviewer", "revoke", public("alice"))
    is_not_started(signed, "revoked")


def test_a_key_revoked_while_the_proxy_runs(signed):
    signed.sign("bob", "srv", "launch", "write")
    client = signed.work.proxy()
    client.open()
    assert client.names() == ["read", "write"]
    signed.run("reviewer", "revoke", public("alice"))
    assert refused(client.call("read"))
    assert not refused(client.call("write"))


@pytest.fixture
def expired(signed):
    """`read` has a sound signature by alice, whose expiry has passed."""
    (signature,) = signed.entry().signatures
    statement = statements.parse(signature.statement)
    past = statement.at - timedelta(days=1)
    covers = [one._replace(expires=past) if one.item.name == "read" else one for one in statement.covers]
    signed.resign("alice", covers=tuple(covers))
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["read"]["expires"] = times.text(past)
    return signed


def test_an_expired_approval(expired):
    is_blocked(expired, "read", "expired at")


def test_an_edited_expiry(expired):
    with expired.by_hand() as servers:
        servers["srv"]["tools"]["read"]["expires"] = "2999-01-01T00:00:00Z"
    is_blocked(expired, "read", "no signature by alice")


def test_a_deleted_expiry(expired):
    with expired.by_hand() as servers:
        del servers["srv"]["tools"]["read"]["expires"]
    is_blocked(expired, "read", "no signature by alice")


def test_an_expiry_edited_in_the_statement_too(expired):
    past = expired.tools()["read"]["expires"]
    text = expired.work.lock_path.read_text()
    expired.work.lock_path.write_text(text.replace(past, "2999-01-01T00:00:00Z"))
    is_not_started(expired, "no signature by alice")


def test_a_signature_moved_to_another_tool(signed):
    other = READ | {"name": "other"}
    signed.work.serve("srv", [READ, WRITE, other])
    with signed.by_hand() as servers:
        tools = servers["srv"]["tools"]
        tools["other"] = tools["read"] | {"sha256": digest(other), "definition": json.dumps(other)}
    is_blocked(signed, "other", "no signature by alice")


def test_a_signature_moved_to_another_kind(signed):
    with signed.by_hand() as servers:
        servers["srv"]["prompts"] = {"read": servers["srv"]["tools"]["read"]}
    assert list(signed.pending()) == ["prompt:read"]


@pytest.mark.parametrize("statement_too", [False, True])
def test_a_signature_moved_to_another_server(signed, statement_too):
    signed.work.configure("copy", signed.work.servers["srv"])
    signed.work.configure("srv", None)
    with signed.by_hand() as servers:
        servers["copy"] = servers.pop("srv")
        if statement_too:
            signature = servers["copy"]["signatures"][0]
            signature["statement"] = signature["statement"].replace('"srv"', '"copy"')
    is_not_started(signed, "no signature by alice", server="copy")
    assert signed.work.started("srv") is None


def test_a_changed_launch(signed):
    argv = [*signed.work.argv(), "--other"]
    signed.work.configure("srv", {"command": argv[0], "args": argv[1:]})
    is_not_started(signed, "--other", "--", *argv)


def test_a_changed_launch_typed_into_the_lock(signed):
    argv = [*signed.work.argv(), "--other"]
    signed.work.configure("srv", {"command": argv[0], "args": argv[1:]})
    with signed.by_hand() as servers:
        launch = json.loads(servers["srv"]["launch"]["definition"])
        launch["args"].append("--other")
        servers["srv"]["launch"] |= {"sha256": digest(launch), "definition": json.dumps(launch)}
    is_not_started(signed, "no signature by alice")
    assert list(signed.pending()) == ["launch"]


def test_a_bare_url_beside_signed_tools(signed):
    with signed.by_hand() as servers:
        del servers["srv"]["launch"]
        servers["srv"]["url"] = "https://mcp.example.org/"
    assert signed.pending() == {"launch": "no reviewer has signed the URL"}


def test_an_added_frozen_path(signed):
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["read"]["frozen"] = ["/description"]
    signed.work.serve("srv", [NEWER, WRITE])
    is_blocked(signed, "read", "no signature by alice")


@pytest.mark.parametrize(
    "edit",
    [{"seen": True}, {"bulk": False}, {"approved_at": "2020-01-01T00:00:00Z"}],
    ids=lambda one: min(one),
)
def test_other_edited_terms(signed, edit):
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["read"] |= edit
    assert list(signed.pending()) == ["read"]


def test_a_dropped_denial(signed):
    signed.deny("bob", "write")
    with signed.by_hand() as servers:
        del servers["srv"]["tools"]["write"]["denied"]
    is_blocked(signed, "write", "")


def test_a_dropped_denial_with_the_old_approval_put_back(signed):
    before = signed.tools()["write"]
    signed.deny("bob", "write")
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["write"] = before
    is_blocked(signed, "write", "denied or removed it after alice")


def test_a_denial_beside_a_valid_approval_wins(signed):
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["write"]["denied"] = {"denied_by": "anyone"}
    client = signed.work.proxy()
    client.open()
    assert client.names() == ["read"]


def test_a_rollback_of_a_removal(signed):
    before = signed.tools()["write"]
    signed.record(READ)
    signed.sign("bob")
    signed.work.serve("srv", [READ, WRITE])
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["write"] = before
    is_blocked(signed, "write", "denied or removed it after alice")


def test_a_rollback_without_its_statement(team):
    team.policy("alice")
    team.record(READ)
    team.sign("alice", "srv", "launch")
    team.sign("alice", "srv", "read")
    before = team.tools()["read"]
    team.record(NEWER)
    team.sign("alice")
    team.work.serve("srv", [READ])
    with team.by_hand() as servers:
        servers["srv"]["tools"]["read"] = before
    is_blocked(team, "read", "no signature by alice")


@pytest.mark.parametrize("damage", ["reviewers: [", "reviewers: {}\ntreshold: 2\n", "", None])
def test_a_damaged_or_missing_policy_passes_nothing(signed, damage):
    options = ["--policy", "absent.yaml"] if damage is None else []
    signed.policy_path.write_text(damage or "")
    assert ("absent.yaml" if options else "policy.yaml:") in signed.work.run(
        "verify", *options, expect=2
    ).text
    client = signed.work.proxy("srv", *options)
    assert "error" in client.open()
    assert signed.work.started() is None
