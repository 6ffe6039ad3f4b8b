"""How one change reads."""

import io
import itertools
import re
import unicodedata

import pytest
from hypothesis import given, settings

from mcplock.core.canonical import canonical
from mcplock.core.items import Definition, Item
from mcplock.core.results import Difference
from mcplock.diff import changes
from mcplock.diff.outline import outline
from mcplock.diff.rows import change_rows
from mcplock.reports.terminal import columns
from mcplock.reports.text import difference_lines
from mcplock.safe import safe
from tests.reports.samples import PIECES, described, lines, pairs, tags, texts


@pytest.fixture
def console(monkeypatch):
    return lambda encoding: monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding))


def side(rows, sign):
    """As the eye gets it: without trailing blanks, and with letters composed."""
    return [unicodedata.normalize("NFC", row.text).rstrip() for row in rows if row.sign in (sign, "|")]


@settings(max_examples=600)
@given(pairs)
def test_different_digests_always_show(pair):
    found = changes(*pair)
    assert bool(found) == (canonical(pair[0]) != canonical(pair[1]))
    for rows in map(change_rows, found):
        assert side(rows, "-") != side(rows, "+")
        assert all(row.text.isprintable() or "\u200d" in row.text for row in rows)
        assert all(0 <= start < end <= len(row.text) for row in rows for start, end in row.spans)


def test_no_two_values_have_the_same_outline():
    atoms = [
        "a",
        "1",
        1,
        "true",
        True,
        None,
        "null",
        "",
        "[]",
        [],
        {},
        "a\nb",
        "a: b",
        '"a"',
        'a", "b',
        "* a",
        "| a",
    ]
    level = (
        atoms + [[one] for one in atoms] + [{key: one} for key in ("a", "a: b", '"a"', "") for one in atoms]
    )
    pool = level + [[one] for one in level] + [{"a": one} for one in level]
    pool += [[one, other] for one, other in itertools.product([*atoms, "b", ["a"], {"a": "b"}], repeat=2)]
    pool += [{"a": one, "b": other} for one in level for other in atoms]
    seen = {}
    for value in pool:
        drawn = tuple(indent + safe(text) for indent, text in outline(value))
        assert seen.setdefault(drawn, canonical(value)) == canonical(value)


def test_piped_rows_are_whole_with_carets_under_the_change():
    assert lines({"description": "Reads a file."}, {"description": "Reads and sends a file."}) == [
        "  @ changed /description",
        "  - Reads a file.",
        "  + Reads and sends a file.",
        "          ^^^^^^^^^",
    ]


def test_carets_count_columns():
    assert described("搜索 old", "搜索 new") == [
        "  - 搜索 old",
        "         ^^^",
        "  + 搜索 new",
        "         ^^^",
    ]


def test_carets_cover_a_marker():
    *_, row, carets = described("a b", "a\u200b b")
    assert (
        "".join(c for c, mark in zip(row, carets, strict=False) if mark == "^") == "⟨U+200B ZERO WIDTH SPACE⟩"
    )


def test_long_text_is_never_cut():
    old = " ".join(f"word{index}" for index in range(30_000))
    new = old.replace("word15000 ", "other ")
    rows = described(old, new)
    assert (rows[0], rows[2]) == (f"  - {old}", f"  + {new}")
    assert rows[3].strip() == "^^^^^"


def test_unchanged_lines_appear_once():
    rows = [row for row in described("one\ntwo\nthree", "one\n2\nthree") if "^" not in row]
    assert rows == ["  | one", "  - two", "  + 2", "  | three"]


@pytest.mark.parametrize(
    ("new", "row"),
    [
        ("a ", "  + a·"),
        ("a\n", "  + a⟨U+000A LINE FEED⟩"),
        ("a" + "\n" * 200 + "b", "  + a⟨U+000A LINE FEED ×200⟩"),
        ("a" + tags("obey"), "  + a⟨U+E006F… 4 hidden tag characters that spell: obey⟩"),
        ("", '  + ""'),
    ],
    ids=range(5),
)
def test_changes_that_are_easy_to_miss(new, row):
    assert row in described("a", new)


def test_a_change_of_type_shows():
    assert [row for row in described("1", 1) if "^" not in row] == ['  - "1"', "  + 1"]


def test_a_swap_between_readable_twins_is_spelled_out():
    assert described("a – b", "a — b")[-1] == '  ? "–" (U+2013 EN DASH) became "—" (U+2014 EM DASH)'


def test_without_stored_text_the_live_text_is_whole():
    new = Definition.of({"name": "t", "description": "Live."})
    rows = difference_lines(
        Difference(Item("tool", "t"), "changed", Definition("0" * 64), (new,)), color=False, width=None
    )
    assert rows[1:] == [f"  - sha256 {'0' * 64}", "  + name: t", "  + description: Live."]


def test_colour_highlights_the_words_and_needs_no_carets():
    old, new = described("Reads a file.", "Reads the file.", color=True)
    assert "\x1b[31;7ma\x1b[0m" in old
    assert "\x1b[32;7mthe\x1b[0m" in new


@pytest.mark.parametrize("width", [20, 41, 80])
@given(texts)
def test_wrapping_fits_and_loses_nothing(width, piece):
    new = "x" + (piece.replace("\n", "") + " 搜索 words") * 12
    rows = [re.sub("\x1b\\[[0-9;]*m", "", row) for row in described("old", new, color=True, width=width)]
    rows = list(itertools.takewhile(lambda row: row[2] != "?", rows))
    start = next(index for index, row in enumerate(rows) if row.startswith("  + "))
    assert all(columns(row) <= width for row in rows)
    assert all(row.startswith("  ↪ ") for row in rows[start + 1 :])
    assert "".join(row[4:] for row in rows[start:]) == safe(new)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_encoding_keeps_different_strings_apart(console, encoding):
    console(encoding)
    seen = {}
    for text in {first + second for first in PIECES for second in ["", *PIECES]}:
        drawn = "\n".join(lines({}, {"a": text})).encode(encoding)
        assert seen.setdefault(drawn, text) == text


def test_carets_follow_the_escapes_of_a_narrow_encoding(console):
    console("cp1252")
    assert described("é中 a", "é中 a\u200b")[1:] == [
        "  + é\\u4e2d a\\<U+200B ZERO WIDTH SPACE\\>",
        "             " + "^" * 27,
    ]
