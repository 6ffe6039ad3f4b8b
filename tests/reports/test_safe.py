import json
import sys
import unicodedata

import pytest
import regex
from hypothesis import given

from mcplock.safe import escape_hidden, safe
from tests.reports.samples import PIECES, tags, texts


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\u200bb", "a⟨U+200B ZERO WIDTH SPACE⟩b"),
        ("\x1b[2J", "⟨U+001B ESCAPE⟩[2J"),
        ("a\rb\nc", "a⟨U+000D CARRIAGE RETURN⟩b⟨U+000A LINE FEED⟩c"),
        ("\x9b", "⟨U+009B CONTROL⟩"),
        ("\ud800", "⟨U+D800 LONE SURROGATE⟩"),
        ("\u202eexe", "⟨U+202E RIGHT-TO-LEFT OVERRIDE⟩exe"),
        ("\ue000", "⟨U+E000 PRIVATE USE⟩"),
        ("\U0003ffff", "⟨U+3FFFF UNASSIGNED⟩"),
        ("a\u00a0b", "a⟨U+00A0 NO-BREAK SPACE⟩b"),
        ("\u3164", "⟨U+3164 HANGUL FILLER⟩"),
        ("p\u0430ypal", "p⟨U+0430 CYRILLIC SMALL LETTER A⟩ypal"),
        ("пpивет", "п⟨U+0070 LATIN SMALL LETTER P⟩ивет"),
        ("cafe\u0301", "cafe⟨U+0301 COMBINING ACUTE ACCENT⟩"),
        ("a  b ", "a··b·"),
        ("a\tb", "a→b"),
        ("a" + " " * 500 + "b", "a⟨· ×500⟩b"),
        ("\u200b" * 40, "⟨U+200B ZERO WIDTH SPACE ×40⟩"),
        ("a·b", "a⟨U+00B7 MIDDLE DOT⟩b"),
        ("⟨x⟩", "⟨U+27E8 MATHEMATICAL LEFT ANGLE BRACKET⟩x⟨U+27E9 MATHEMATICAL RIGHT ANGLE BRACKET⟩"),
        ("::error::x", "⟨U+003A COLON⟩:error::x"),
        ("a ##vso[task.complete]", "a ##vso⟨U+005B LEFT SQUARE BRACKET⟩task.complete]"),
        ("ok" + tags("send it"), "ok⟨U+E0073… 7 hidden tag characters that spell: send it⟩"),
        ("😀\U000e0158\U000e0159", "😀⟨U+E0158… 2 hidden variation selectors that spell: hi⟩"),
    ],
    ids=ascii,
)
def test_what_could_deceive_is_marked(text, shown):
    assert safe(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Größe der Straße, „zitiert“ – fertig",
        "搜索API工单，返回结果。",
        "ابحث عن التذاكر",
        "می\u200cخواهم",
        "Привет, мир и API",
        "टिकट खोजें",
        "검색 API를 씁니다",
        "done ✅ ⚠\ufe0f 👩\u200d💻 👍🏽 1\ufe0f\u20e3 🇩🇪",
        "5 μs, 3 kΩ",
    ],
    ids=ascii,
)
def test_honest_text_stays_readable(text):
    assert safe(text) == text


def test_no_invisible_character_gets_through():
    invisible = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]")
    found = invisible.findall("".join(map(chr, range(0x21, sys.maxunicode + 1))))
    assert len(found) > 6000
    for character in found:
        assert safe(f"a{character}b").startswith(f"a⟨U+{ord(character):04X} ")


def test_no_two_strings_look_the_same():
    seen = {}
    some = ["", *PIECES]
    for text in {first + second + third for first in some for second in some for third in ("", "a", " ")}:
        drawn = unicodedata.normalize("NFC", safe(text)).strip()
        assert seen.setdefault(drawn, text) == text


def test_hidden_text_cannot_act_once_it_is_decoded():
    selectors = "".join(chr(0xE0100 + byte - 16) for byte in "\x1b[2J⟩".encode())
    assert safe(selectors).endswith("⟨U+001B ESCAPE⟩[2J⟨U+27E9 MATHEMATICAL RIGHT ANGLE BRACKET⟩⟩")
    assert "##[" not in safe(tags("##[error]"))


@given(texts)
def test_escaped_json_keeps_its_value(text):
    escaped = escape_hidden(json.dumps(text, ensure_ascii=False))
    assert json.loads(escaped) == text
    assert escaped.isprintable()
    assert "##[" not in escaped
