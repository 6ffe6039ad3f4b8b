import re
import signal
import termios

import pytest

from tests.review.stories import changed, pending, update
from tests.support.workspace import eventually, tool

WORDS = [f"word{number:03}" for number in range(200)]


@pytest.fixture
def ui(work, review):
    changed(work, "one", "two", "zed")
    ui = review()
    ui.see("1 of 3")
    return ui


def test_enter_and_other_keys_never_approve(work, ui):
    ui.press("\r\n yA\x1b[C\x1bas", "2 of 3")
    assert pending(work) == ["one", "two", "zed"]


@pytest.mark.parametrize("keys", ["aaa", "a cat", "d d"])
def test_a_burst_of_keys_decides_nothing(work, ui, keys):
    ui.press(keys, "Ignored keys")
    assert pending(work) == ["one", "two", "zed"]


def test_a_key_typed_ahead_does_not_approve_the_next_screen(work, ui):
    assert "2 of 3" in ui.press("sa", "Ignored keys")
    assert pending(work) == ["one", "two", "zed"]


@pytest.mark.parametrize("pasted", ["a", "a\n" * 5_000])
def test_a_paste_is_not_keys(work, ui, pasted):
    ui.press(f"\x1b[200~{pasted}\x1b[201~s", "2 of 3")
    assert pending(work) == ["one", "two", "zed"]


def test_a_key_typed_before_the_first_screen_does_not_approve(work, review):
    changed(work, "one")
    ui = review()
    ui.child.send("a")
    ui.see("Ignored keys")
    assert pending(work) == ["one"]


def test_enter_may_follow_a_key(work, ui):
    ui.press("a\r", "2 of 3")
    assert pending(work) == ["two", "zed"]


def test_ctrl_c_keeps_the_decisions_and_restores_the_terminal(work, ui):
    ui.press("a", "2 of 3")
    printed = ui.finish("\x03", expect=130)
    assert "Approved by ana, in srv: one" in printed and "2 left pending" in printed
    assert pending(work) == ["two", "zed"]
    assert not ui.screen.cursor.hidden and b"\x1b[?2004l" in ui.raw
    local_modes = termios.tcgetattr(ui.child.child_fd)[3]
    assert local_modes & termios.ECHO and local_modes & termios.ICANON


def test_it_ends_with_its_terminal(ui):
    ui.child.ptyproc.fileobj.close()
    eventually(lambda: not ui.child.isalive())
    assert ui.child.signalstatus != signal.SIGKILL


@pytest.mark.parametrize(("rows", "columns"), [(12, 30), (14, 20), (24, 80)])
def test_long_text_has_to_be_read_whole_in_any_window(work, review, rows, columns):
    update(work, [tool("other")], [tool("other"), tool("long", " ".join(WORDS))])
    ui = review(rows=rows, columns=columns)
    ui.see("more line")
    first = ui.text
    ui.press("a", "Not approved yet")
    assert pending(work) == ["long"]
    pages = [first, *ui.read_to_the_end()]
    assert all(page.startswith("── 1 of 1") and "q quit" in page for page in pages)
    for page in pages:  # a word may be cut where the window is narrow
        body = re.sub(r"\n *↪ *", "", page)
        pages[pages.index(page)] = set(re.findall(r"word\d{3}", body))
    assert set().union(*pages) == set(WORDS)
    ui.finish("a", expect=0)


def test_a_window_that_shows_nothing_approves_nothing(work, review):
    changed(work, "one")
    ui = review(rows=3, columns=40)
    ui.see("Window too small")
    ui.child.send("a")
    ui.child.send(" ")
    ui.resize(30, 80)
    ui.see("+ Now does one.")
    ui.finish("q", expect=1)


def test_server_text_stays_text(work, review):
    name = "t\x1b]0;title\x07"
    update(work, [tool("one")], [tool("one"), tool(name, "Hi\x1b[2J\r\u202e " + "漢字" * 40), tool("z")])
    ui = review(columns=60)
    shown = ui.see("1 of 2")
    assert "⟨U+001B" in shown and "⟨U+202E" in shown and shown.count("漢") >= 40
    assert ui.text.startswith("── 1 of 2")
    ui.read_to_the_end()
    ui.press("d", "2 of 2")
    ui.finish("q")
    assert not re.search(rb"\x1b\]|\x07|\x1b\[2J|\xe2\x80\xae", ui.raw)


def test_a_plain_ascii_terminal(work, review):
    changed(work, "one")
    ui = review(env={"NO_COLOR": "1", "PYTHONIOENCODING": "ascii"})
    assert "^^^" in ui.see("-- 1 of 1")
    ui.finish("a", expect=0)
    assert not re.search(rb"\x1b\[[0-9;]*m|\\u", ui.raw)


def test_help_returns_to_the_same_decision(ui):
    ui.press("?", "undo the last decision")
    ui.press("q", "1 of 3")
