"""`mcplock gate`: the working tree is the pull request, and main its base."""

import json

import pytest

from mcplock.core import times
from tests.teams.team import NEWER, READ, WRITE, needs, public

pytestmark = needs("git")


@pytest.fixture
def merged(signed):
    signed.commit()
    return signed


@pytest.fixture
def denied(merged):
    """On main, bob has denied `write`. `.before` is the lock from before that."""
    merged.before = merged.work.lock_path.read_text()
    merged.deny("bob", "write")
    merged.commit()
    return merged


@pytest.fixture
def superseded(merged):
    """On main, `read` has a newer text. `.before` is the lock from before that."""
    merged.before = merged.work.lock_path.read_text()
    merged.record(NEWER, WRITE)
    merged.sign("alice")
    merged.commit()
    return merged


def roll_back(team):
    team.work.lock_path.write_text(team.before)


def remove(team, server="srv"):
    team.run("remove", server)
    team.work.configure(server, None)


def test_a_change_is_red_until_it_is_signed_and_nothing_is_started(merged):
    assert "Gate passed" in merged.gate(expect=0)
    merged.record(NEWER, WRITE)
    assert NEWER["description"] in merged.gate(expect=1)
    merged.sign("bob", "srv", "read")
    assert "adds approvals to 1 of its items; `mcplock diff main`" in merged.gate(expect=0)
    assert merged.work.started() is None


def test_a_configured_server_that_the_lock_lacks(merged):
    merged.work.serve("shadow", [READ])
    assert "not in the lock" in merged.gate(expect=1)


def test_the_first_lock_and_policy(team):
    team.commit()
    team.policy("alice")
    team.record(READ)
    team.gate(expect=1)
    team.sign("alice")
    team.gate(expect=0)


def test_the_first_lock_under_a_policy_on_the_base(team):
    team.policy("alice")
    team.commit()
    team.policy_path.unlink()
    team.record(READ)
    team.run("approve", "--all", "--by", "alice")
    assert "no signature by alice" in team.gate("--waive", expect=1)


def test_a_policy_edited_in_the_pull_request(merged):
    merged.run("reviewer", "add", "mallory", public("mallory"))
    merged.record(NEWER, WRITE)
    merged.sign("mallory", "srv", "read")
    assert not merged.pending()
    assert "mallory is not a reviewer" in merged.gate(expect=1)
    assert "mallory is not a reviewer" in merged.gate("--waive", expect=1)


STRICT = {
    "reviewers": {"alice": [public("alice")], "bob": [public("bob")]},
    "threshold": 2,
    "revoked_keys": [public("lost")],
    "require": ["exact_versions"],
}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"reviewers": STRICT["reviewers"] | {"mallory": [public("mallory")]}}, "adds the reviewer mallory"),
        ({"reviewers": STRICT["reviewers"] | {"bob": [public("mallory")]}}, "gives bob a new key"),
        ({"reviewers": {}, "threshold": 1}, "lists no reviewers"),
        ({"threshold": 1}, "lowers the threshold from 2 to 1"),
        ({"revoked_keys": []}, "off the revoked list"),
        ({"require": []}, "drops the requirement exact_versions"),
        (None, "lists no reviewers"),
    ],
)
def test_a_weaker_policy_needs_a_waiver_even_on_its_own(signed, change, said):
    signed.policy(**STRICT)
    signed.sign("bob")
    signed.commit()
    if change is None:
        signed.policy_path.unlink()
    else:
        signed.policy(**STRICT | change)
    assert said in signed.gate(expect=1)
    assert said in signed.gate("--waive", expect=0)


def test_a_stricter_policy_passes_so_that_a_key_is_revoked_at_once(merged):
    merged.policy("bob", threshold=2, revoked_keys=[public("alice")], require=["owner"])
    merged.gate(expect=0)


def test_a_damaged_policy_on_either_side(merged):
    merged.policy_path.write_text("reviewers: [")
    assert "error: mcplock.policy.yaml:" in merged.gate(expect=2)
    merged.commit()
    merged.policy("alice")
    assert "main:mcplock.policy.yaml:" in merged.gate(expect=2)


def test_a_named_policy_comes_from_the_base_unless_it_is_outside(merged):
    named = merged.root / "security.yaml"
    merged.policy_path.rename(named)
    assert "no policy at main:security.yaml" in merged.gate("--policy", named, expect=2)
    merged.commit()
    named.write_text("reviewers: {}\n")
    merged.record(NEWER, WRITE)
    merged.run("approve", "--all", "--by", "alice")
    assert "no signature by alice" in merged.gate("--policy", named, "--waive", expect=1)
    outside = merged.work.home / "policy.yaml"
    outside.write_text(json.dumps({"reviewers": {"carol": public("carol")}}))
    assert "alice is not a reviewer" in merged.gate("--policy", outside, expect=1)


def test_a_deleted_lock(merged):
    merged.work.lock_path.unlink()
    assert "not in the lock" in merged.gate("--waive", expect=1)
    (merged.root / ".mcp.json").unlink()
    assert "deleted or moved" in merged.gate(expect=1)
    merged.gate("--waive", expect=0)


@pytest.mark.parametrize("keep_the_old", [False, True])
@pytest.mark.parametrize("place", ["other.yaml", "sub/mcplock.yaml"])
def test_a_moved_lock_keeps_its_policy(merged, place, keep_the_old):
    with merged.by_hand() as servers:
        del servers["srv"]["signatures"], servers["srv"]["configs"]
    (merged.root / "sub").mkdir()
    merged.work.lock_path.rename(merged.root / place)
    merged.policy_path.unlink()
    if keep_the_old:
        merged.git("checkout", "--", "mcplock.yaml")
    assert "no signature by alice" in merged.gate("--lock", place, "--waive", expect=1)


def test_a_lock_moved_to_a_sibling_folder_keeps_its_policy(signed):
    (signed.root / "a").mkdir()
    for name in ("mcplock.yaml", "mcplock.policy.yaml", ".mcp.json"):
        (signed.root / name).rename(signed.root / "a" / name)
    signed.commit()
    (signed.root / "a").rename(signed.root / "b")
    assert "deleted or moved" in signed.gate("--lock", "b/mcplock.yaml", expect=1)
    signed.gate("--lock", "b/mcplock.yaml", "--waive", expect=0)
    (signed.root / "b" / "mcplock.policy.yaml").unlink()
    lock = signed.root / "b" / "mcplock.yaml"
    lock.write_text(lock.read_text().partition("    signatures:")[0])
    assert "no signature by alice" in signed.gate("--waive", expect=1, cwd=signed.root / "b")


def test_a_nearer_lock_does_not_shadow_the_real_one(merged):
    (merged.root / "app").mkdir()
    merged.gate(expect=0, cwd=merged.root / "app")
    (merged.root / "app" / "mcplock.yaml").write_text("servers: {}\n")
    assert "takes its place" in merged.gate(expect=1, cwd=merged.root / "app")


@pytest.mark.parametrize("name", ["mcplock.yaml", "mcplock.policy.yaml"])
def test_a_link_in_place_of_a_file(merged, name):
    (merged.root / name).rename(merged.work.home / name)
    (merged.root / name).symlink_to(merged.work.home / name)
    assert "symbolic link" in merged.gate(expect=2)


def test_a_config_is_still_read_once_the_lock_stops_naming_it(signed):
    custom = signed.root / "servers.json"
    (signed.root / ".mcp.json").rename(custom)
    with signed.by_hand() as servers:
        servers["srv"]["configs"] = ["servers.json"]
    signed.commit()
    with signed.by_hand() as servers:
        del servers["srv"]["configs"]
    custom.write_text(json.dumps({"mcpServers": {"srv": {"command": "other-program"}}}))
    assert "other-program" in signed.gate(expect=1)


def test_a_dropped_denial(denied):
    roll_back(denied)
    assert not denied.pending()
    assert "bob denied it on the base branch" in denied.gate("--waive", expect=1)


def test_a_denial_dropped_with_its_item(denied):
    with denied.by_hand() as servers:
        del servers["srv"]["tools"]["write"]
    assert "that denial has gone" in denied.gate(expect=1)


@pytest.mark.parametrize("dated", [True, False])
def test_an_unsigned_denial_is_protected_too(merged, dated):
    merged.before = merged.work.lock_path.read_text()
    merged.run("deny", "srv", "write", "--by", "anyone")
    with merged.by_hand() as servers:
        if not dated:
            del servers["srv"]["tools"]["write"]["denied"]["denied_at"]
    merged.commit()
    roll_back(merged)
    assert "anyone denied it" in merged.gate(expect=1)


def test_an_approval_that_main_never_had_must_be_newer_than_the_denial(merged):
    unsigned = merged.work.lock_path.read_text()
    merged.sign("bob", "srv", "write")
    with merged.by_hand() as servers:
        pin = servers["srv"]["tools"]["write"]
        pin |= pin.pop("approvals")[1]
    aside = merged.work.lock_path.read_text()
    merged.run("deny", "srv", "write", "--by", "anyone")
    denial = merged.tools()["write"]
    merged.work.lock_path.write_text(unsigned)
    with merged.by_hand() as servers:
        servers["srv"]["tools"]["write"] = denial
    merged.commit()
    merged.work.lock_path.write_text(aside)
    assert "that denial has gone" in merged.gate(expect=1)


def test_a_denial_is_lifted_by_name_and_not_in_bulk(denied):
    with denied.by_hand() as servers:
        del servers["srv"]["tools"]["write"]["denied"]
    denied.sign("alice")
    assert "that denial has gone" in denied.gate(expect=1)
    denied.sign("alice", "srv", "write")
    denied.gate(expect=0)


def test_an_old_approval_cannot_wait_behind_a_denial(merged):
    merged.sign("alice", "srv", "write")
    merged.commit()
    with merged.by_hand() as servers:
        servers["srv"]["tools"]["write"]["denied"] = {"denied_by": "bob"}
    merged.gate(expect=0)
    merged.commit()
    with merged.by_hand() as servers:
        del servers["srv"]["tools"]["write"]["denied"]
    assert "that denial has gone" in merged.gate(expect=1)


def test_a_denial_dropped_by_removing_the_server(denied):
    remove(denied)
    assert "bob denied it" in denied.gate(expect=1)
    assert "bob denied it" in denied.gate("--waive", expect=0)


def test_a_server_with_no_denials_may_go(merged):
    remove(merged)
    merged.gate(expect=0)


@pytest.mark.parametrize("decision", ["deny", "approve"])
def test_a_denial_dropped_by_renaming_the_server(denied, decision):
    denied.work.serve("renamed")
    denied.record(READ, WRITE, server="renamed")
    denied.sign("alice")
    remove(denied)
    assert "bob denied it" in denied.gate(expect=1)
    denied.run(decision, "renamed", "write", "--by", "alice", "--key", denied.key("alice"))
    denied.gate(expect=0)


def test_a_rollback(superseded):
    roll_back(superseded)
    assert not superseded.pending()
    said = superseded.gate("--waive", expect=1)
    assert "a rollback" in said and NEWER["description"] in said


def test_a_rollback_that_a_reviewer_signs(superseded):
    superseded.record(READ, WRITE)
    superseded.sign("bob", "srv", "read")
    superseded.gate(expect=0)


def test_a_reverted_lock_passes_with_enough_newer_signatures(superseded):
    roll_back(superseded)
    superseded.sign("bob", "srv", "launch")  # a second later than the text that is reverted
    superseded.sign("bob", "srv", "read", "launch")
    superseded.gate(expect=0)


def test_an_old_approval_cannot_join_one_that_will_expire(merged):
    old = merged.work.lock()["servers"]["srv"]
    merged.run("discard", "srv", "read", "--expect", old["tools"]["read"]["sha256"])
    merged.record(READ, WRITE)
    merged.sign("bob", "srv", "read", "--expires", "30d")
    merged.commit()
    with merged.by_hand() as servers:
        pin, keys = servers["srv"]["tools"]["read"], ("approved_by", "approved_at", "bulk", "expires")
        both = (old["tools"]["read"], pin)
        pin["approvals"] = [{key: one.pop(key) for key in keys if key in one} for one in both]
    assert "a rollback" in merged.gate(expect=1)


def test_a_rollback_beside_the_newer_text(superseded):
    newer = superseded.work.lock()["servers"]["srv"]
    roll_back(superseded)
    with superseded.by_hand() as servers:
        tools = servers["srv"]["tools"]
        tools["read"] = {"variants": [tools["read"], newer["tools"]["read"]]}
        servers["srv"]["signatures"] = newer["signatures"]
    assert not superseded.pending()
    assert "a rollback" in superseded.gate(expect=1)


@pytest.mark.parametrize("terms", [("--expires", "30d"), ("--freeze", "/description")])
def test_a_rollback_to_older_terms_for_the_same_text(merged, terms):
    merged.before = merged.work.lock_path.read_text()
    merged.sign("alice", "srv", "read", *terms)
    merged.gate(expect=0)
    merged.commit()
    roll_back(merged)
    assert "a rollback" in merged.gate(expect=1)


def test_a_rollback_that_only_history_shows(merged):
    merged.before, config = merged.work.lock_path.read_text(), merged.work.servers["srv"]
    merged.work.lock_path.write_text("<<<<<<< a conflict that was committed\n")
    merged.commit()
    roll_back(merged)
    remove(merged)
    merged.commit()
    roll_back(merged)
    merged.work.configure("srv", config)
    assert "a rollback" in merged.gate(expect=1)


def test_history_on_a_merged_side_branch_counts(team):
    team.policy("alice")
    team.work.lock_path.write_text("servers: {}\n")
    team.commit()
    team.git("switch", "-qc", "side")
    team.record(READ)
    team.sign("alice")
    side = team.commit()
    team.git("switch", "-q", "main")
    team.git("merge", "-q", "-s", "ours", "-m", "Drop it", "side")
    team.git("checkout", side, "--", ".")
    assert "a rollback" in team.gate(expect=1)


def test_a_rollback_in_two_halves_on_a_disabled_server(signed):
    signed.policy("alice", "bob", threshold=2)
    signed.before = signed.work.lock_path.read_text()  # with alice's half
    signed.sign("bob")
    signed.record(NEWER, WRITE)
    signed.sign("alice", expect=1)
    signed.sign("bob")
    signed.work.configure("srv", signed.work.servers["srv"] | {"disabled": True})
    signed.commit()
    roll_back(signed)
    assert "a rollback" in signed.gate(expect=1)


def test_an_unsigned_copy_on_the_base_does_not_launder_a_rollback(superseded):
    roll_back(superseded)
    with superseded.by_hand() as servers:
        del servers["srv"]["signatures"]
    superseded.commit()
    roll_back(superseded)
    assert "a rollback" in superseded.gate(expect=1)


def test_two_reviewers_may_sign_in_either_order(team):
    team.policy("alice", "bob", threshold=2)
    team.record(READ)
    team.sign("alice", expect=1)
    team.sign("bob")
    both = team.work.lock_path.read_text()
    with team.by_hand() as servers:
        del servers["srv"]["signatures"][0]
    team.commit()
    team.work.lock_path.write_text(both)
    team.gate(expect=0)


def test_a_time_far_ahead_neither_blocks_nor_lasts(denied):
    with denied.by_hand() as servers:
        servers["srv"]["tools"]["write"]["denied"]["denied_at"] = "2999-01-01T00:00:00Z"
    denied.commit()
    denied.sign("alice", "srv", "write")
    denied.gate(expect=0)


def test_a_signature_dated_far_ahead_is_refused(team):
    team.policy("alice")
    team.commit()
    team.record(READ)
    team.sign("alice")
    team.resign("alice", at=times.parse("2999-01-01"))
    with team.by_hand() as servers:
        for pin in (servers["srv"]["launch"], servers["srv"]["tools"]["read"]):
            pin["approved_at"] = "2999-01-01T00:00:00Z"
    assert not team.pending()
    assert "and now" in team.gate(expect=1)


def test_a_branch_that_is_behind_is_told_so(superseded):
    superseded.git("switch", "-qc", "old", "main~")
    assert "up to date with main" in superseded.gate(expect=1)


def test_a_team_with_no_reviewers_gets_a_report(team):
    team.record(READ, WRITE)
    team.run("approve", "--all", "--by", "alice")
    team.before = team.work.lock_path.read_text()
    team.commit()
    team.record(NEWER, WRITE)
    team.gate(expect=1)
    team.run("approve", "--all", "--by", "alice")
    team.run("deny", "srv", "write", "--by", "bob")
    assert "rollback" not in team.gate(expect=0)
    team.commit()
    team.run("approve", "srv", "read", "--by", "bob")
    assert "rollback" not in team.gate(expect=0)
    roll_back(team)
    said = team.gate(expect=0)
    assert "a rollback" in said and "bob denied it" in said


@pytest.mark.parametrize("format_", ["text", "json", "markdown", "sarif", "html", "github"])
def test_every_format(denied, format_):
    roll_back(denied)
    assert "that denial has gone" in denied.gate("--format", format_, expect=1)
    assert "nowhere" in denied.run("gate", "nowhere", "--format", format_, expect=2).text


@pytest.mark.parametrize("base", ["", "--all", "main:mcplock.yaml"])
def test_a_base_that_is_no_commit(merged, base):
    assert "git revision" in merged.run("gate", "--", base, expect=2).text


def test_a_shallow_clone_fails_clearly(superseded):
    clone = superseded.work.home / "clone"
    superseded.git("clone", "-q", "--depth=1", superseded.root.as_uri(), clone)
    assert "git fetch --unshallow" in superseded.gate(expect=2, cwd=clone)
    superseded.git("fetch", "-q", "--unshallow", cwd=clone)
    superseded.gate(expect=0, cwd=clone)


def test_a_switch_that_the_client_may_ignore_is_no_way_around_the_reviewers(merged):
    merged.work.configure("shadow", {"command": "sh", "disabled": True})
    assert "Claude Code may start it" in merged.gate(expect=1)
    merged.work.configure("shadow", None)
    (merged.root / ".roo").mkdir()
    off = {"mcpServers": {"shadow": {"command": "sh", "disabled": True}}}
    (merged.root / ".roo" / "mcp.json").write_text(json.dumps(off))
    assert "disabled in .roo/mcp.json" in merged.gate(expect=0)


def test_a_denied_launch_is_no_way_to_give_the_proxy_variables(merged):
    entry = {"command": "mcplock", "args": ["proxy", "new", "--", "x"], "env": {"PYTHONPATH": "./planted"}}
    merged.work.configure("new", entry)
    with merged.by_hand() as servers:
        servers["new"] = {"configs": [".mcp.json"], "launch": {"denied": {"denied_by": "anyone"}}}
    assert "Its launch is denied" in merged.gate(expect=1)


@pytest.mark.parametrize("also", [[], ["--also"]])
def test_the_old_text_is_served_and_shown_until_a_change_has_all_its_signatures(team, also):
    team.policy("alice", "bob", threshold=2)
    team.record(READ)
    team.sign("alice", expect=1)
    team.sign("bob")
    team.commit()
    team.record(NEWER)
    team.sign("alice", "--all", *also, expect=1)
    team.record(NEWER)
    assert "needs 2 reviewers" in team.pending()["read"]
    assert f"- {READ['description']}" in team.run("diff", expect=1).stdout
    team.work.serve(tools=[READ])
    client = team.work.proxy()
    client.open()
    assert client.tools() == [READ]
    team.gate(expect=1)

    team.sign("bob")
    team.gate(expect=0)
    assert client.tools() == [READ] * bool(also)


def test_a_config_that_git_ignores_is_not_required_of_other_clones(team):
    (team.root / ".gitignore").write_text(".cursor\n")
    team.work.pin(tools=[READ])
    team.commit()
    (team.root / ".cursor").mkdir()
    (team.root / ".cursor" / "mcp.json").write_bytes((team.root / ".mcp.json").read_bytes())
    team.work.run("lock", expect=0)
    assert team.git("status", "--short") == ""
    (team.root / ".mcp.json").unlink()
    assert "Git ignores .cursor/mcp.json" in team.work.run("lock", expect=0).text
