"""The HTML report in a browser."""

import re
import shutil

import pytest

from tests.reports.browser import Browser
from tests.reports.samples import MARKUP, changed, rendered

VISIBLE = """[...document.querySelectorAll('.entry summary code')]
    .filter(node => !node.closest('[hidden]')).map(node => node.textContent)"""
BACKGROUND = "getComputedStyle(document.body).backgroundColor"
WHITE = "rgb(255, 255, 255)"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or pytest.skip("chromium is not installed")
    running = Browser(program, tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture
def visit(browser, tmp_path):
    def open_page(html, scheme="light"):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        browser.open(path, scheme)
        return path

    return open_page


def page(count):
    hidden = changed({"description": "Plain."}, {"description": "Plain.\u200b"}, "hidden")
    others = (
        changed({"description": "Reads it."}, {"description": f"Reads n{n}x."}, f"t{n}")
        for n in range(count - 1)
    )
    return rendered([hidden, *others], "html")


@pytest.mark.parametrize("policy", ["kept", "stripped"])
def test_server_text_neither_runs_nor_loads(browser, visit, marked_up, policy):
    html = marked_up.run("verify", "--format", "html", expect=1).stdout
    if policy == "stripped":  # the escaping must hold by itself
        html, stripped = re.subn('<meta http-equiv="Content-Security-Policy".*', "", html)
        assert stripped == 1
    path = visit(html)
    assert browser.js("window.ran") is None
    assert browser.js("document.querySelectorAll('script').length") == 1
    assert (
        browser.js("document.querySelectorAll('img, [onerror], [onfocus], a:not([href^=\"#\"])').length") == 0
    )
    assert all(text in browser.js("document.body.textContent") for text in MARKUP[:3])
    assert [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")] == [path.as_uri()]
    assert browser.seen("Runtime.exceptionThrown") == browser.seen("Log.entryAdded") == []
    assert browser.js("[...document.links].every(link => document.querySelector(link.hash))")


def test_the_policy_stops_any_other_script(browser, visit):
    visit(page(3).replace("</main>", "<script>window.ran = 1</script></main>"))
    assert browser.js("window.ran") is None
    assert browser.js("document.getElementById('shown').textContent") == "3 of 3 shown"


def test_the_filter_narrows_500_changes(browser, visit):
    visit(page(500))
    assert len(browser.js(VISIBLE)) == 500
    browser.js("document.getElementById('filter').focus()")
    browser.call("Input.insertText", text="SRV n417x")
    assert browser.js(VISIBLE) == ["tool t417"]
    assert browser.js("document.getElementById('shown').textContent") == "1 of 500 shown"
    browser.js("filter.value = ''; verb.value = 'with markers'; verb.dispatchEvent(new Event('change'))")
    assert browser.js(VISIBLE) == ["tool hidden"]


def test_the_filter_never_hides_an_error(browser, visit, marked_up):
    visit(marked_up.run("verify", "--format", "html", expect=1).stdout)
    browser.js("filter.value = 'matches-nothing'; filter.dispatchEvent(new Event('input'))")
    assert browser.js(VISIBLE) == []
    assert browser.js("[...document.querySelectorAll('aside')].map(n => n.checkVisibility())") == [True, True]


def test_entries_collapse_and_expand(browser, visit):
    visit(page(3))
    toggle = "document.getElementById('fold').click(); document.querySelectorAll('.entry[open]').length"
    assert [browser.js(toggle), browser.js(toggle)] == [0, 3]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_until_it_is_switched(browser, visit, scheme):
    visit(page(3), scheme)
    assert (browser.js(BACKGROUND) == WHITE) == (scheme == "light")
    browser.js("document.getElementById('theme').click()")
    assert (browser.js(BACKGROUND) == WHITE) == (scheme == "dark")


def test_old_and_new_stand_side_by_side_with_their_marks(browser, visit):
    visit(page(3))
    old, new = (
        browser.js(f"document.querySelector('.{side}').getBoundingClientRect().toJSON()")
        for side in ("old", "new")
    )
    assert old["top"] == new["top"]
    assert 0 < old["right"] <= new["left"]
    assert (
        browser.js("document.querySelector('.new mark .marker').textContent") == "⟨U+200B ZERO WIDTH SPACE⟩"
    )
