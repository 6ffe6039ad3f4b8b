import json
import os
import shutil
import signal
import subprocess

import pytest

from tests.review.stories import pending, pins
from tests.support.workspace import eventually, tool

pytestmark = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
OLD = [tool("one"), tool("two")]
NEW = [tool("one", "Now one."), tool("two", "Now two."), tool("zed")]


@pytest.fixture
def keys(work):
    """Two reviewers are listed. Bo has signed OLD, and NEW is pending."""
    keys = {name: work.home / name for name in ("ana", "bo")}
    for path in keys.values():
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    policy(work)
    work.serve(tools=OLD)
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "bo", "--key", keys["bo"], expect=0)
    work.serve(tools=NEW)
    work.run("lock", expect=0)
    return keys


def policy(work, threshold=1):
    reviewers = {path.stem: [path.read_text().strip()] for path in work.home.glob("*.pub")}
    (work.root / "mcplock.policy.yaml").write_text(
        json.dumps({"reviewers": reviewers, "threshold": threshold})
    )


def signed_by(work, name):
    statements = [json.loads(one["statement"]) for one in work.lock()["servers"]["srv"]["signatures"]]
    covers = [cover for one in statements if one["by"] == name for cover in one["covers"]]
    return sorted(f"{cover['decision']} {cover.get('name', cover['kind'])}" for cover in covers)


def waiting(work):
    return json.loads(work.run("status", "--format", "json").stdout)["servers"][0]["pending"]


def approve_all(ui, total, expect):
    ui.see(f"1 of {total}")
    for number in range(2, total + 1):
        ui.press("a", f"{number} of {total}")
    return ui.finish("a", expect=expect)


def through_ssh_keygen(work, script):
    """Signing with a .pub file runs ssh-keygen. This one runs the script, then signs with Ana's own key."""
    path = work.home / "bin" / "ssh-keygen"
    path.parent.mkdir()
    real = f'"{shutil.which("ssh-keygen")}" "$1" "$2" "$3" "$4" -f "$HOME/ana"'
    path.write_text(f"#!/bin/sh\n{script}\nexec {real}\n")
    path.chmod(0o755)
    return {"PATH": f"{path.parent}{os.pathsep}{work.env['PATH']}"}


def test_one_signing_operation_covers_the_sitting(work, review, keys):
    work.serve("second", [tool("other")])
    work.run("lock", "--yes", expect=0)
    ui = review(
        "--key", f"{keys['ana']}.pub", by=None, env=through_ssh_keygen(work, 'echo >> "$HOME/signed"')
    )
    assert "Approved and signed by ana, in srv: one, two, zed" in approve_all(ui, 5, expect=0)
    assert (work.home / "signed").read_text() == "\n"
    work.run("verify", expect=0)
    work.serve(tools=OLD + NEW[2:])
    work.run("verify", expect=1)


def test_without_a_listed_key_it_refuses_up_front(review, keys):
    assert "--key" in review().finish(expect=1)
    assert "not listed for ana" in review("--key", keys["bo"]).finish(expect=1)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_sitting_is_signed(work, review, keys, ending):
    ui = review("--key", keys["ana"])
    ui.see("changed tool one")
    ui.press("a", "2 of 3")
    ui.press("d", "3 of 3")
    ui.child.kill(ending)
    ui.child.kill(ending)
    ui.finish(expect=130)
    assert signed_by(work, "ana") == ["approve one", "deny two"]
    assert waiting(work) == ["zed"]


def test_a_closed_window_is_signed(work, review, keys):
    ui = review("--key", keys["ana"])
    ui.see("changed tool one")
    ui.press("a", "2 of 3")
    ui.child.ptyproc.fileobj.close()
    eventually(lambda: not ui.child.isalive())
    assert signed_by(work, "ana") == ["approve one"]


def test_a_killed_sitting_has_replaced_no_signed_approval(work, review, keys):
    ui = review("--key", keys["ana"])
    ui.see("changed tool one")
    ui.press("a", "2 of 3")
    ui.child.kill(signal.SIGKILL)
    ui.finish()
    assert pending(work) == ["one", "two", "zed"]
    work.serve(tools=OLD)
    client = work.proxy()
    client.open()
    assert client.names() == ["one", "two"]


def test_what_was_undone_is_not_signed(work, review, keys):
    ui = review("--key", keys["ana"])
    ui.see("changed tool one")
    ui.press("d", "2 of 3")
    ui.press("a", "3 of 3")
    ui.press("b", "2 of 3")
    ui.press("b", "1 of 3")
    ui.press("s", "2 of 3")
    ui.press("s", "3 of 3")
    ui.finish("a", expect=1)
    assert signed_by(work, "ana") == ["approve zed"]
    assert pins(work)["one"]["approved_by"] == "bo"
    assert waiting(work) == ["one", "two"]


def test_a_failed_signature_can_be_tried_again(work, review, keys):
    env = through_ssh_keygen(work, 'test -e "$HOME/unlocked" || exit 1')
    ui = review("--key", f"{keys['ana']}.pub", env=env)
    ui.see("changed tool one")
    ui.press("a", "2 of 3")
    ui.child.send("q")
    ui.see("Try again?")
    assert pins(work)["one"]["approved_by"] == "bo"
    (work.home / "unlocked").touch()
    ui.finish("y\r", expect=1)
    assert signed_by(work, "ana") == ["approve one"]


def test_a_text_that_was_swapped_before_signing_is_not_signed(work, review, keys):
    ui = review("--key", keys["ana"])
    ui.see("changed tool one")
    ui.press("a", "2 of 3")
    ui.press("a", "3 of 3")
    work.serve(tools=[tool("one", "Never shown."), *NEW[1:]])
    work.run("lock", expect=0)
    assert "Not saved: srv one" in ui.finish("a", expect=1)
    assert signed_by(work, "ana") == ["approve two", "approve zed"]


def test_a_typed_approval_hides_nothing(work, review, keys):
    (work.root / "mcplock.policy.yaml").unlink()
    work.run("approve", "--all", "--by", "bo", expect=0)
    policy(work)
    ui = review("--key", keys["ana"])
    shown = ui.see("unapproved tool one")
    assert "no signature by bo" in shown and "Now one." in shown
    approve_all(ui, 3, expect=0)
    work.run("verify", expect=0)


def test_two_reviewers_each_see_what_they_have_not_signed(work, review, keys):
    policy(work, threshold=2)
    assert "waiting for another reviewer" in approve_all(review("--key", keys["ana"]), 4, expect=1)
    approve_all(review("--key", keys["bo"], by="bo"), 3, expect=0)
    work.run("verify", expect=0)


def test_with_nothing_pending_it_signs_what_is_approved(work, review, keys):
    work.run("approve", "--all", "--by", "bo", "--key", keys["bo"], expect=0)
    approve_all(review("--key", keys["ana"]), 4, expect=0)
    assert signed_by(work, "ana") == ["approve launch", "approve one", "approve two", "approve zed"]
    assert [one["approved_by"] for one in pins(work)["one"]["approvals"]] == ["ana", "bo"]
