"""Keys, and signatures both ways with the real ssh-keygen."""

import os
import subprocess
import tempfile
from unittest import mock

import pexpect
import pytest

from mcplock import signing
from mcplock.core import sshsig, statements
from mcplock.core.items import Item
from mcplock.errors import McplockError
from tests.support.workspace import eventually
from tests.teams.team import NEWER, READ, WRITE, needs, public, raw_key

with_openssh = needs("ssh-keygen", "ssh-agent", "ssh-add")
PASSPHRASE = "correct horse ü"


def keygen(*arguments, given=b""):
    return subprocess.run(["ssh-keygen", *map(str, arguments)], input=given, capture_output=True)


def new_key(team, kind="ed25519", passphrase=""):
    path = team.work.home / f"id {kind}"
    assert keygen("-q", "-t", kind, "-a", "1", "-N", passphrase, "-f", path).returncode == 0
    return path


@pytest.fixture
def agent(team):
    """An agent of this test's own, at a path short enough for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        socket = os.path.join(folder, "agent")
        with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as process:
            env = team.work.env
            env["SSH_AUTH_SOCK"] = socket
            try:
                eventually(
                    lambda: subprocess.run(["ssh-add", "-l"], env=env, capture_output=True).returncode == 1
                )
                yield lambda key: subprocess.run(["ssh-add", "-q", key], env=env, check=True)
            finally:
                process.terminate()


@with_openssh
@pytest.mark.parametrize("servers", [1, 3])
def test_ssh_keygen_accepts_our_signatures(team, servers):
    for number in range(servers):
        team.record(READ, server=f"srv{number}")
    team.sign("alice")
    allowed, armored = team.work.home / "allowed", team.work.home / "armored"
    allowed.write_text(f"alice {public('alice')}\n")
    command = ["-Y", "verify", "-f", allowed, "-I", "alice", "-n", "approval@mcplock", "-s", armored]
    for number in range(servers):
        (signature,) = team.entry(f"srv{number}").signatures
        armored.write_text(signature.signature)
        message = signature.statement.encode() if servers == 1 else statements.signed_message(signature)
        assert keygen(*command, given=message).returncode == 0
        assert keygen(*command, given=message + b" ").returncode != 0


@with_openssh
@pytest.mark.parametrize(
    ("options", "counts"),
    [
        (["-n", "approval@mcplock"], True),
        (["-n", "approval@mcplock", "-O", "hashalg=sha256"], True),
        (["-n", "git"], False),
    ],
)
def test_we_accept_ssh_keygens_signatures_in_our_namespace(signed, options, counts):
    with signed.by_hand() as servers:
        (stored,) = servers["srv"]["signatures"]
        made = keygen("-Y", "sign", "-f", signed.key("alice"), *options, given=stored["statement"].encode())
        assert (made.stdout.decode() == stored["signature"]) == (options == ["-n", "approval@mcplock"])
        stored["signature"] = made.stdout.decode()
    assert bool(signed.pending()) != counts


@with_openssh
def test_a_key_with_a_passphrase_is_asked_for_once(team):
    key = new_key(team, passphrase=PASSPHRASE)
    team.run("reviewer", "add", "carol", f"{key}.pub")
    team.record(READ)
    team.record(WRITE, server="other")
    for typed, code, said in (("wrong", 2, "passphrase is wrong"), (PASSPHRASE, 0, "Signed by carol")):
        with team.work.terminal("approve", "--all", "--key", key) as terminal:
            terminal.expect("Passphrase for")
            terminal.sendline(typed)
            terminal.expect(pexpect.EOF)
        assert terminal.exitstatus == code and said in terminal.before and PASSPHRASE not in terminal.before
        assert bool(team.pending()) == bool(team.pending("other")) == bool(code)


@with_openssh
def test_a_key_with_a_passphrase_and_no_terminal_or_agent(team):
    key = new_key(team, passphrase=PASSPHRASE)
    team.record(READ)
    command = ("approve", "--all", "--by", "carol", "--key", key)
    assert "ssh-agent" in team.work.run(*command, expect=2, start_new_session=True).text
    os.unlink(f"{key}.pub")
    assert "no terminal" in team.run(*command, expect=2).text
    assert "approved_by" not in team.work.lock_path.read_text()


@with_openssh
@pytest.mark.parametrize("named", ["public", "locked"])
def test_a_key_in_ssh_agent(team, agent, named):
    team.policy("alice")
    team.record(READ)
    key = team.key("alice")
    agent(key)
    if named == "locked":
        assert keygen("-p", "-a", "1", "-P", "", "-N", PASSPHRASE, "-f", key).returncode == 0
    else:
        key.unlink()
        key = key.with_suffix(".pub")
    team.work.run("approve", "--all", "--by", "alice", "--key", key, expect=0, start_new_session=True)
    assert not team.pending()


@with_openssh
def test_an_agent_without_the_key_changes_nothing(team, agent):
    team.record(READ)
    agent(team.key("bob"))
    team.key("alice").unlink()
    before = team.work.lock_path.read_bytes()
    said = team.run("approve", "--all", "--by", "alice", "--key", team.work.home / "alice.pub", expect=2).text
    assert "ssh-add -l" in said and team.work.lock_path.read_bytes() == before


def test_without_ssh_keygen(team, monkeypatch):
    monkeypatch.setenv("PATH", str(team.root))
    with pytest.raises(McplockError, match="Cannot run ssh-keygen"):
        signing.load(f"{team.key('alice')}.pub", None).sign(b"text")


@with_openssh
@pytest.mark.parametrize("kind", ["rsa", "ecdsa"])
def test_other_key_types_get_a_clear_message(team, kind):
    key = new_key(team, kind)
    team.record(READ)
    for command in (["approve", "--all", "--by", "a", "--key"], ["reviewer", "add", "a"]):
        said = team.run(*command, f"{key}.pub", expect=2).text
        assert kind in said and "not supported" in said and "ssh-keygen -t ed25519" in said
    assert f"type {kind.upper()}" in team.run("approve", "--all", "--by", "a", "--key", key, expect=2).text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("sk-ssh-ed25519@openssh.com AAAA", "not supported"),
        ("ssh-ed25519-cert-v01@openssh.com AAAA", "not supported"),
        (public("alice")[:-4], "cut short"),
        (f"{public('alice')}\n{public('bob')}\n", "several keys"),
        ("", "not an SSH public key"),
        (
            "-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n-----END OPENSSH PRIVATE KEY-----\n",
            "OpenSSH's format",
        ),
    ],
)
def test_files_that_are_no_usable_key(team, text, said):
    team.record(READ)
    (team.root / "key").write_text(text)
    assert said in team.run("approve", "--all", "--by", "a", "--key", "key", expect=2).text


def test_a_private_key_saved_on_windows(team):
    key = team.key("alice")
    key.write_bytes(b"\xef\xbb\xbf" + key.read_bytes().replace(b"\n", b"\r\n"))
    assert signing.load(str(key), None).key == raw_key("alice")


def test_one_signing_operation_covers_every_server_and_each_stands_alone(team):
    team.policy("alice")
    names = [f"srv{number}" for number in range(5)]
    for name in names:
        team.record(READ, WRITE, server=name)
    with mock.patch.object(sshsig, "sign", wraps=sshsig.sign) as sign:
        team.sign("alice")
    assert sign.call_count == 1
    for name in names:
        assert not team.pending(name)
        team.run("remove", name)


def test_changing_one_tool_or_the_launch_leaves_the_other_approvals_valid(signed):
    write = signed.tools()["write"]
    signed.work.configure("srv", signed.work.servers["srv"] | {"env": {"MODE": "${MODE}"}})
    signed.record(NEWER, WRITE)
    assert list(signed.pending()) == ["launch", "read"]
    signed.sign("alice")
    assert not signed.pending() and signed.tools()["write"] == write
    covered = [
        {cover.item for cover in statements.parse(one.statement).covers} for one in signed.entry().signatures
    ]
    assert covered[1] == {Item("launch"), Item("tool", "read")}


def test_signatures_that_back_nothing_are_dropped(signed):
    signed.deny("alice", "write")
    signed.sign("alice", "srv", "write")
    assert len(signed.entry().signatures) == 2
    signed.sign("alice", "--all", "--note", "again")
    assert len(signed.entry().signatures) == 1 and not signed.pending()


def test_a_second_reviewer_adds_their_signature(signed):
    signed.policy("alice", "bob", "carol", threshold=2)
    assert signed.pending()["read"] == "it needs 2 reviewers with distinct keys, and has alice"
    signed.sign("alice", expect=1)
    said = signed.sign("bob").text
    assert all(f"{signed.tools()[name]['sha256'][:12]}  {name}" in said for name in ("read", "write"))
    assert not signed.pending()
    signed.sign("carol")
    signed.run("reviewer", "revoke", public("alice"))
    assert not signed.pending()
    signed.run("reviewer", "revoke", public("bob"))
    assert "revoked" in signed.pending()["read"]


def test_a_denial_by_someone_unlisted_voids_no_signature(signed):
    before = signed.tools()["write"]
    signed.deny("mallory", "write")
    with signed.by_hand() as servers:
        servers["srv"]["tools"]["write"] = before
    assert not signed.pending()


def test_names_that_need_escaping_are_signed_as_they_are(team):
    team.policy("Zoë: security")
    odd = READ | {"name": 'a "b"\n\u202e\U000e0041 é'}
    team.record(odd, server="my server/1.0")
    team.sign("Zoë: security")
    assert not team.pending("my server/1.0")
    assert team.entry("my server/1.0").signatures[0].statement.isascii()


def test_a_signed_lock_survives_a_checkout_with_crlf(signed):
    signed.work.lock_path.write_bytes(signed.work.lock_path.read_bytes().replace(b"\n", b"\r\n"))
    assert not signed.pending()
