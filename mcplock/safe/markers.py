"""Markers for controls and for everything beyond ASCII."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from mcplock.safe import Mark, lookalikes, safe
from mcplock.safe.characters import combining, hidden, label

# Our own symbols, and what could pass for them.
_SYMBOLS = "⟨⟩·→\u3008\u3009\u276c\u276d\u2770\u2771\u29fc\u29fd\u2219\u22c5\u2e31\u1427\ua78f"
_STACK = 4  # combining marks on one letter; more would pile up over the lines around it
_NOT_PLAIN = re.compile(r"[^\t -~]+")

# Where a joiner or a selector changes what is drawn, and so is not hidden.
_AT_WORK = r"""(?x)
    (?<=[^\P{Emoji}\p{Emoji_Presentation}\p{ASCII}]) \ufe0f (?![\ufe00-\ufe0f\U000e0100-\U000e01ef])
  | (?<=[0-9\#*]) \ufe0f \u20e3
  | (?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?) \u200d (?=\p{Extended_Pictographic})
  | (?<=\p{Joining_Type=D}[\u064b-\u0652]?) \u200c (?=[\p{Joining_Type=D}\p{Joining_Type=R}])
  | (?<=\p{Canonical_Combining_Class=Virama}) [\u200c\u200d] (?=\p{L})
  | (?=[\U0001f6d0-\U0001faff]) \p{Emoji_Presentation}  # emoji that are newer than Python's tables
"""


def unicode_marks(text: str) -> Iterator[Mark]:
    suspects = set(filter(_suspect, set(text)))
    marked = lookalikes.places(text)
    if suspects:
        honest = _at_work(text) if any(map(_may_work, suspects)) else set()
        for run in _NOT_PLAIN.finditer(text):
            for index, character in enumerate(run[0], run.start()):
                if character in suspects and index not in honest and _deceives(text, index, marked):
                    marked.add(index)
    for _, group in groupby(enumerate(sorted(marked)), lambda at: (at[1] - at[0], _family(text[at[1]]))):
        places = [index for _, index in group]
        start, end = places[0], places[-1] + 1
        yield start, end, _marker(text[start:end])


@lru_cache(maxsize=8192)
def _suspect(character: str) -> bool:
    jamo = "\u1100" <= character <= "\u11ff"
    return _always_marked(character) or combining(character) or jamo


@lru_cache(maxsize=8192)
def _always_marked(character: str) -> bool:
    return hidden(character) or character in _SYMBOLS or not unicodedata.is_normalized("NFC", character)


def _may_work(character: str) -> bool:
    return character in "\ufe0f\u200c\u200d" or "\U0001f6d0" <= character <= "\U0001faff"


def _at_work(text: str) -> set[int]:
    import regex

    return {index for found in regex.finditer(_AT_WORK, text) for index in range(*found.span())}


def _deceives(text: str, index: int, marked: set[int]) -> bool:
    """Of the spellings that draw the same letter, only the composed one (NFC) is shown as it is."""
    if _always_marked(text[index]):
        return True
    if combining(text[index]) and (index == 0 or index - 1 in marked or text[index - 1].isascii()):
        return True
    base = index - 1
    while base > 0 and combining(text[base]):
        base -= 1
        if index - base > _STACK:
            return True
    return not unicodedata.is_normalized("NFC", text[max(base, 0) : index + 1])


def _family(character: str) -> str:
    """Neighbours of one family share a marker."""
    if "\U000e0020" <= character <= "\U000e007e":
        return "tag characters"
    if "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef":
        return "variation selectors"
    return character


def _marker(run: str) -> str:
    if len(run) == 1:
        return f"⟨{label(run)}⟩"
    if run == run[0] * len(run):
        return f"⟨{label(run[0])} ×{len(run)}⟩"
    # A tag mirrors an ASCII character, and each of the 256 selectors can stand for a byte.
    family, codes = _family(run[0]), map(ord, run)
    if family == "tag characters":
        data = bytes(code - 0xE0000 for code in codes)
    else:
        data = bytes(code - 0xFE00 if code < 0xE0100 else code - 0xE0100 + 16 for code in codes)
    spelled = safe(data.decode(errors="surrogateescape"))
    return f"⟨U+{ord(run[0]):04X}… {len(run)} hidden {family} that spell: {spelled}⟩"
