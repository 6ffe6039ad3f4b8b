"""Facts about single characters."""

import unicodedata
from functools import lru_cache

# Python calls these printable, but they draw nothing: default-ignorable marks and letters, and blanks.
_BLANK_RANGES = (
    *((code, code) for code in (0x034F, 0x2800, 0x3164, 0xFFA0, 0xFFFC, 0x16FE4, 0x1D159)),
    (0x115F, 0x1160),
    (0x17B4, 0x17B5),
    (0x180B, 0x180F),
    (0xFE00, 0xFE0F),
    (0x13441, 0x13442),
    (0xE0100, 0xE01EF),
)
_BLANK = frozenset(chr(code) for first, last in _BLANK_RANGES for code in range(first, last + 1))

# Unicode gives controls no name.
_CONTROLS = {
    "\x00": "NULL",
    "\x07": "BELL",
    "\x08": "BACKSPACE",
    "\t": "TAB",
    "\n": "LINE FEED",
    "\x0b": "VERTICAL TAB",
    "\x0c": "FORM FEED",
    "\r": "CARRIAGE RETURN",
    "\x1b": "ESCAPE",
    "\x7f": "DELETE",
    "\x85": "NEXT LINE",
}
_NAMELESS = {"Cc": "CONTROL", "Cs": "LONE SURROGATE", "Co": "PRIVATE USE", "Cn": "UNASSIGNED"}


def hidden(character: str) -> bool:
    return not character.isprintable() or character in _BLANK


def combining(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


@lru_cache(maxsize=4096)
def label(character: str) -> str:
    """Such as `U+200B ZERO WIDTH SPACE`."""
    name = unicodedata.name(character, "") or _CONTROLS.get(character)
    return f"U+{ord(character):04X} {name or _NAMELESS.get(unicodedata.category(character), 'UNNAMED')}"


@lru_cache(maxsize=8192)
def json_form(character: str) -> str:
    if not hidden(character):
        return character
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)
