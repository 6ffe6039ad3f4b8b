import json
import re

import pytest

from tests.review.stories import POISON, READS, blocked, changed, pending, pins, same_change, update
from tests.support import catalogs as real
from tests.support.workspace import tool


def test_without_a_terminal_it_names_the_alternatives(work):
    changed(work, "one")
    before = work.lock_path.read_bytes()
    done = work.run("review", "--by", "ana", input="a\n", expect=2)
    assert "mcplock diff" in done.stderr and "mcplock approve" in done.stderr
    assert work.lock_path.read_bytes() == before


def test_nothing_pending(work, review):
    work.pin(tools=[tool("one")])
    assert "Nothing is pending" in review().finish(expect=0)


@pytest.mark.parametrize(
    ("arguments", "said"), [(["srx"], 'Did you mean "srv"'), (["--expires", "soon"], "--expires cannot read")]
)
def test_bad_usage_is_told_before_the_first_screen(work, review, arguments, said):
    changed(work, "one")
    assert said in review(*arguments).finish(expect=2)


def test_the_launch_comes_first_and_then_the_riskiest(work, review):
    work.serve("alpha", [tool("a_reads", **READS), tool("b_writes"), tool("c_writes")])
    work.serve("omega", [tool("z_poisoned", POISON, **READS)])
    work.run("lock", "--yes", expect=0)
    ui = review()
    assert "added launch" in ui.see("1 of 6 | alpha")
    assert "added launch" in ui.press("a", "2 of 6 | omega")
    shown = ui.press("a", "3 of 6 | omega")
    assert "z_poisoned" in shown and "! high instruction-override" in shown and POISON in shown
    assert "It may write" in ui.press("d", "added tool b_writes")
    ui.press("a", "added tool c_writes")
    assert "It says that it only reads" in ui.press("s", "added tool a_reads")
    printed = ui.finish("a", expect=1)
    assert "Approved by ana, in alpha: launch, b_writes, a_reads" in printed
    assert "Denied by ana, in omega: z_poisoned" in printed and "1 left pending" in printed
    assert pending(work, "alpha") == ["c_writes"]
    assert "bulk" not in pins(work, "alpha")["b_writes"]


def test_each_decision_is_saved_before_the_next_screen(work, review):
    changed(work, "one", "two")
    ui = review("--expires", "2090-01-01")
    shown = ui.see("1 of 2")
    assert "- Does one thing." in shown and "+ Now does one." in shown
    ui.press("a", "2 of 2")
    assert pending(work) == ["two"]
    assert pins(work)["one"]["approved_by"] == "ana"
    assert pins(work)["one"]["expires"].startswith("2090-01-01")
    ui.finish("a", expect=0)
    work.run("verify", expect=0)


def test_only_the_named_servers(work, review):
    changed(work, "one")
    update(work, [tool("two")], [tool("two", "New.")], "other")
    ui = review("other")
    ui.see("1 of 1 | other")
    ui.finish("a", expect=0)
    assert (pending(work), pending(work, "other")) == (["one"], [])


@pytest.mark.parametrize("key", "avds")
def test_back_undoes(work, review, key):
    changed(work, "one", "two")
    before = work.lock_path.read_bytes()
    ui = review()
    ui.see("1 of 2")
    ui.press(key, "2 of 2")
    assert (work.lock_path.read_bytes() == before) == (key == "s")
    assert "changed tool one" in ui.press("b", "1 of 2")
    ui.finish("q", expect=1)
    assert work.lock_path.read_bytes() == before


def test_a_variant_keeps_the_old_text(work, review):
    changed(work, "one")
    ui = review()
    ui.see("1 of 1")
    ui.finish("v", expect=0)
    work.run("verify", expect=0)
    work.serve(tools=[tool("one")])
    work.run("verify", expect=0)


def test_a_high_finding_takes_a_second_key(work, review):
    update(work, [tool("one")], [tool("one", POISON)])
    ui = review()
    ui.see("1 of 1")
    for answer in "a\r":
        ui.press("a", "Approve it all the same?")
        ui.press(answer, "q quit")
    assert pending(work) == ["one"]
    ui.press("a", "Approve it all the same?")
    ui.finish("y", expect=0)


def test_an_identical_change_is_one_decision(work, review):
    same_change(work)
    ui = review()
    shown = ui.see("1 of 1")
    assert "4 tools in the same way" in shown and "t1, t2, t3, t4" in shown and "4 of them may write" in shown
    assert "name: t2" in ui.press("w", "The whole new text")
    ui.press("q", "1 of 1")
    ui.finish("a", expect=0)
    assert all(pin["bulk"] for pin in pins(work).values())
    work.run("verify", expect=0)


@pytest.mark.parametrize(("keys", "left"), [("as", ["t2"]), ("sa", ["t1", "t2", "t3", "t4"]), ("aa", [])])
def test_a_tool_is_approved_only_with_all_its_changes(work, review, keys, left):
    same_change(work, t2="Has news of its own.")
    ui = review()
    assert "news of its own" not in ui.see("1 of 2")
    assert "news of its own" in ui.press(keys[0], "2 of 2")
    printed = ui.finish(keys[1], expect=int(bool(left)))
    assert pending(work) == left
    assert ("only some of their changes were: srv t2" in printed) == bool(left)


def test_a_denied_tool_leaves_the_shared_decision(work, review):
    same_change(work, t2=POISON)
    ui = review()
    ui.see("changed tool t2")
    assert "in: t1, t3, t4" in ui.press("d", "3 tools in the same way")
    ui.finish("a", expect=0)
    assert pins(work)["t2"]["denied"]["denied_by"] == "ana"


def test_a_shared_decision_can_be_taken_one_by_one(work, review):
    same_change(work)
    ui = review()
    ui.see("1 of 1")
    ui.press("d", "Deny all 4 tools")
    ui.press("n", "q quit")
    ui.press("o", "changed tool t1")
    ui.press("b", "4 tools in the same way")
    ui.press("o", "changed tool t1")
    ui.press("a", "changed tool t2")
    ui.finish("q", expect=1)
    assert pending(work) == ["t2", "t3", "t4"]


def test_the_policy_takes_tools_that_write_out_of_a_shared_decision(work, review):
    before = [tool(f"r{n}", **READS) for n in range(3)] + [tool(f"w{n}") for n in range(3)]
    update(work, before, [one | {"title": "Shared"} for one in before])
    (work.root / "mcplock.policy.yaml").write_text("require: [individual_write_tools]\n")
    ui = review()
    ui.see("1 of 4")
    for name in ("w0", "w1", "w2"):
        assert f"tool {name}" in ui.prose
        ui.press("a")
    ui.see("in: r0, r1, r2")
    ui.finish("a", expect=0)
    work.run("verify", expect=0)


def test_removals_are_one_decision_and_come_last(work, review):
    update(work, [tool("gone1"), tool("gone2"), tool("stays")], [tool("stays"), tool("new", **READS)])
    ui = review()
    ui.see("added tool new")
    assert "gone1, gone2" in ui.press("a", "removed 2 tools")
    assert "gone1 (its removal)" in ui.finish("a", expect=0)
    assert sorted(pins(work)) == ["new", "stays"]


def test_a_name_listed_twice_can_only_be_denied(work, review):
    update(work, [tool("one")], [tool("one"), tool("one", "Its twin.")])
    ui = review()
    shown = ui.see("listed twice tool one")
    assert "Its twin." in shown and "a approve" not in shown
    ui.press("a", "cannot be approved")
    ui.finish("d", expect=0)
    assert "denied" in pins(work)["one"]


def test_a_denied_launch_settles_its_server(work, review):
    for name in ("bad", "good"):
        work.serve(name, [tool(f"{name}_tool")])
    work.run("lock", "--yes", expect=0)
    ui = review()
    ui.see("1 of 4 | bad")
    ui.press("d", "2 of 3 | good")
    ui.press("b", "1 of 4 | bad")


def test_an_expired_approval_is_shown_whole_with_its_frozen_paths(work, review):
    work.pin(tools=[tool("one")])
    work.run(
        "approve", "srv", "one", "--freeze", "/description", "--expires", "2090-01-01", "--by", "security"
    )
    work.lock_path.write_text(work.lock_path.read_text().replace("2090-01-01", "2020-01-01"))
    ui = review()
    shown = ui.see("unapproved tool one")
    assert "expired" in shown and "Does one thing." in shown and re.search("Frozen.*/description", shown)
    ui.finish("a", expect=0)
    assert pins(work)["one"]["frozen"] == ["/description"]


def test_a_digest_without_text_cannot_be_approved(work, review):
    pin = {"sha256": "0" * 64, "approved_by": "bo", "expires": "2020-01-01T00:00:00Z"}
    work.lock_path.write_text(json.dumps({"servers": {"srv": {"tools": {"one": pin}}}}))
    shown = review().see("A digest cannot be reviewed")
    assert "a approve" not in shown


class TestWhatTheProxyBlocked:
    @pytest.fixture
    def ui(self, work, review):
        work.pin(tools=[tool("one")])
        blocked(work, [tool("one", "Only for this client.")])
        ui = review()
        assert "srv: one" in ui.see("Blocked by the proxy")
        return ui

    def test_is_recorded_on_request_and_approved_as_a_variant(self, work, ui):
        assert "+ Only for this client." in ui.press("y", "1 of 1")
        ui.finish("a", expect=0)
        assert len(pins(work)["one"]["variants"]) == 2

    def test_can_be_discarded(self, work, ui):
        ui.press("y", "x discard")
        ui.finish("x", expect=0)
        assert (pending(work), pins(work)["one"]["approved_by"]) == ([], "security")

    def test_can_be_left(self, work, ui):
        assert "lock --seen" in ui.finish("n")
        assert pending(work) == []


class TestAnotherWriter:
    @pytest.fixture
    def ui(self, work, review):
        changed(work, "one", "two")
        ui = review()
        ui.see("+ Now does one.")
        return ui

    def relock(self, work):
        work.serve(tools=[tool("one", "Never shown."), tool("two", "Now does two."), tool("three")])
        work.run("lock", expect=0)

    def test_cannot_swap_the_text_that_is_on_the_screen(self, work, ui):
        self.relock(work)
        ui.press("a", "Not saved: The lock no longer holds what was shown")
        ui.press("s", "2 of 2")
        ui.finish("a", expect=1)
        assert pending(work) == ["one", "three"]
        assert pins(work)["one"]["approved_by"] == "security"

    def test_keeps_its_denial(self, work, ui):
        work.run("deny", "srv", "one", "--by", "bo", expect=0)
        ui.press("a", "bo has denied one")
        assert "denied" in pins(work)["one"]

    def test_keeps_what_it_recorded_through_an_undo(self, work, ui):
        ui.press("a", "2 of 2")
        self.relock(work)
        ui.press("b", "1 of 2")
        pin = pins(work)["one"]
        assert pin["approved_by"] == "security"
        assert [json.loads(one["definition"])["description"] for one in pin["pending"]] == ["Never shown."]

    def test_keeps_its_decision_through_an_undo(self, work, ui):
        ui.press("a", "2 of 2")
        work.run("deny", "srv", "one", "--by", "bo", expect=0)
        ui.press("b", "Someone else has decided")
        assert "denied" in pins(work)["one"]


def test_a_large_lock_is_sorted_in_while_the_first_screen_is_up(work, review):
    work.serve("big", [tool(f"tool{number}") for number in range(501)])
    work.serve("last", [tool("plain"), tool("poisoned", POISON)])
    work.run("lock", "--yes", expect=0)
    ui = review()
    ui.see("1 of 505 | big")
    ui.press("a", "2 of 505 | last")
    ui.press("a", "added tool poisoned")


def test_the_chrome_devtools_release_takes_a_handful_of_decisions(work, review, catalogs):
    work.pin(**real.spec(catalogs / "servers/chrome-devtools@1.10.1.json"))
    work.serve(**real.spec(catalogs / "servers/chrome-devtools@1.11.0.json"))
    work.run("lock", expect=0)
    ui = review()
    total = int(re.search(r"1 of (\d+)", ui.see("1 of "))[1])
    assert total == 9  # one change that all 30 tools share, six tools with more, and two new tools
    for number in range(2, total + 1):
        ui.read_to_the_end()
        ui.press("a", f"{number} of {total}")
    ui.read_to_the_end()
    ui.finish("a", expect=0)
    work.run("verify", expect=0)
