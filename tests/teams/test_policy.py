"""The policy file, the commands that edit it, its requirements, and expiry."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from mcplock.cli.signer import expiry
from mcplock.core import times
from mcplock.core.items import Item
from mcplock.core.policy import Policy
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.lockfile import policy
from tests.support.client import refused
from tests.teams.team import READ, WRITE, public, raw_key

A, B, C = public("alice"), public("bob"), public("carol")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", ":1: it is empty"),
        ("# only a comment\n", ":1: it is empty"),
        ("- alice\n", ":1: expected one YAML document"),
        (f"reviewer:\n  alice: [{A}]\n", ':1: unknown key "reviewer"'),
        (f"reviewers:\nalice: [{A}]\n", ':2: unknown key "alice"'),
        ("reviewers:\n", ':1: "reviewers" is empty'),
        (f"reviewers: [{A}]\n", ':1: "reviewers" must hold keys'),
        (f"reviewers:\n  alice: [{A}]\n  alice: [{B}]\n", ':3: the key "alice" is repeated'),
        (f"reviewers:\n  alice: [{A[:-1]}]\n", ":2: a key under"),
        (f'reviewers:\n  "alice ": [{A}]\n', ":2: the name"),
        ("reviewers:\n  alice: [ssh-rsa AAAA]\n", "ssh-rsa keys are not supported"),
        (f"reviewers: {{alice: [{A}]}}\nrevoked_keys:\n  {B}\n  {A}\n", ':2: a key under "revoked_keys"'),
        (f"reviewers: {{alice: [{A}]}}\nrevoked_keys:\n  - {B}\n    {A}\n", "several keys"),
        (f"reviewers: {{alice: [{A}]}}\nrevoked_keys: [SHA256:abc]\n", "not an SSH public key"),
        *((f"reviewers: {{a: [{A}]}}\nthreshold: {n}\n", ':2: "threshold"') for n in (0, -1, 1.5, "two", "")),
        ("threshold: 2\n", ":1: a threshold needs reviewers"),
        ("require: [owners]\n", ':1: unknown requirement "owners"'),
        ("require: owner\n", ':1: "require" must be a list'),
        (f"reviewers: {{}}\n---\nreviewers: {{alice: [{A}]}}\n", "one YAML document"),
    ],
)
def test_a_damaged_policy_names_the_place(text, said):
    with pytest.raises(McplockError) as error:
        policy.parse(text.encode(), "p.yaml")
    assert error.value.message.startswith("p.yaml:") and said in error.value.message


LAYOUTS = [
    f"# Head\nreviewers:  # who\n  # Lead\n  alice:\n    - {A} alice@example.org  # laptop\n\n# Tail\nthreshold: 1\n",
    f"reviewers:\n    alice:  # lead\n    - {A}",
    f'reviewers:\n  alice: ["{A}"]  # é\nrevoked_keys: []  # none\nrequire: [owner]\n',
    f"reviewers:\n  alice: {A}  # one key\nrevoked_keys:  # none yet\n",
    f"revoked_keys:\n  - {public('lost')}\nreviewers:\n  alice:\n  dave: []\n",
    f"\ufeff# Saved on Windows\r\nreviewers:\r\n  alice:\r\n    - {A}\r\n",
    json.dumps({"reviewers": {"alice": [A]}}, indent=2),
    "reviewers: {}  # nobody\n",
    "---\nrequire:\n  - owner\n...\n",
    "{}",
]


@pytest.mark.parametrize("text", LAYOUTS)
@pytest.mark.parametrize("reviewer", ["alice", "no: 1", None])
def test_a_key_is_added_to_any_layout_and_comments_stay(text, reviewer):
    before = policy.parse(text.encode(), "p")
    changed = policy.with_key(text.encode(), "p", raw_key("carol"), reviewer=reviewer)
    after = policy.parse(changed, "p")
    assert after.accepts(reviewer, raw_key("carol")) if reviewer else raw_key("carol") in after.revoked_keys
    assert all(keys <= after.reviewers[name] for name, keys in before.reviewers.items())
    for line in text.removeprefix("\ufeff").splitlines():
        if "#" in line:
            first_word, comment = line.split()[0], line[line.index("#") :]
            assert any(first_word in new and comment in new for new in changed.decode().splitlines())
    assert changed.count(b"\r\n") == (changed.count(b"\n") if "\r" in text else 0)


def test_a_layout_that_cannot_be_edited_is_refused():
    with pytest.raises(McplockError, match="cannot be edited safely"):
        policy.with_key(
            f"reviewers:\n  alice: >\n    {A}\nthreshold: 1\n".encode(), "p", b"k" * 32, reviewer="alice"
        )


def test_adding_and_revoking_reviewers(team):
    assert "No reviewers" in team.run("reviewer", "revoke", A, expect=2).text
    team.run("reviewer", "add", "alice", f"{team.key('alice')}.pub")
    team.run("reviewer", "add", "bob", f"{B} bob@example.org")
    before = team.policy_path.read_bytes()
    team.run("reviewer", "add", "alice", A)
    assert "listed for alice" in team.run("reviewer", "add", "bob", A, expect=2).text
    assert "is a private key" in team.run("reviewer", "add", "carol", team.key("carol"), expect=2).text
    assert "Cannot read" in team.run("reviewer", "add", "carol", "absent key.pub", expect=2).text
    team.run("reviewer", "add", "a\u200b", C, expect=2)
    assert team.policy_path.read_bytes() == before
    assert "The key of bob is revoked" in team.run("reviewer", "revoke", B).text
    assert "no reviewer had it" in team.run("reviewer", "revoke", C).text
    assert "revoked" in team.run("reviewer", "add", "carol", C, expect=2).text
    keys = {name: frozenset([raw_key(name)]) for name in ("alice", "bob", "carol")}
    assert policy.parse(team.policy_path.read_bytes(), "p") == Policy(
        {"alice": keys["alice"], "bob": keys["bob"]}, 1, keys["bob"] | keys["carol"]
    )


def test_require_owner(signed):
    signed.policy("alice", require=["owner"])
    assert "requires an owner" in signed.work.run("verify", expect=1).text
    assert "error" in signed.work.proxy().open() and signed.work.started() is None
    signed.run("owner", "srv", "platform team")
    signed.work.run("verify", expect=0)


@pytest.mark.parametrize(("package", "code"), [("tickets-mcp@latest", 1), ("tickets-mcp@1.2.3", 0)])
def test_require_exact_versions(team, package, code):
    team.run("add", "srv", "--", "npx", "-y", package)
    team.run("approve", "--all", "--by", "alice")
    team.policy(require=["exact_versions"])
    assert ("exact versions" in team.work.run("verify", "--offline", expect=code).text) == bool(code)


def test_require_individual_write_tools(signed):
    signed.policy("alice", require=["individual_write_tools"])
    assert list(signed.pending()) == ["write"]
    assert "approved by name" in signed.sign("alice", "--all", "--accept-findings", expect=1).text
    client = signed.work.proxy()
    client.open()
    assert refused(client.call("write")) and not refused(client.call("read"))
    signed.sign("alice", "srv", "write")
    assert not signed.pending()


NOW = datetime(2027, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-06-30", "2027-06-30T00:00:00Z"),
        ("2027-06-30T12:00+02:00", "2027-06-30T10:00:00Z"),
        ("90d", "2027-04-01T12:00:00Z"),
        ("90 Days", "2027-04-01T12:00:00Z"),
        ("2w", "2027-01-15T12:00:00Z"),
        ("36h", "2027-01-03T00:00:00Z"),
        ("5 minutes", "2027-01-01T12:05:00Z"),
        ("1y", "2028-01-01T12:00:00Z"),
    ],
)
def test_expiries_as_people_type_them(typed, meant):
    assert expiry(typed, NOW) == (times.parse(meant),)


@pytest.mark.parametrize("typed", ["", "3m", "90", "0d", "-1d", "01/02/2027", "2027-01-01", "9" * 30 + "y"])
def test_expiries_that_are_unclear_or_past(typed):
    with pytest.raises(McplockError, match="--expires"):
        expiry(typed, NOW)


def test_an_approval_counts_until_the_second_that_it_expires(team):
    team.record(READ, WRITE)
    team.run("approve", "srv", "read", "--by", "alice", "--expires", "2998-01-01")
    team.run("approve", "srv", "write", "--by", "alice", "--expires", "2999-01-01")
    end, read = times.parse("2998-01-01"), Item("tool", "read")
    before, then = (Trust(team.entry(), Policy(), now) for now in (end - timedelta(seconds=1), end))
    assert before.approved(read) and before.next_expiry() == end
    assert not then.approved(read) and then.next_expiry().year == 2999


def test_status_warns_ahead_of_an_expiry(signed):
    signed.sign("alice", "srv", "read", "--expires", "60d")
    assert "expire" not in signed.work.run("status", expect=0).text
    signed.sign("alice", "srv", "read", "--expires", "3d")
    said = signed.work.run("status", expect=0).text
    assert "expire" in said and signed.tools()["read"]["expires"][:10] in said
