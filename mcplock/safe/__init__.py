"""Foreign text, made safe to show: nothing in it is hidden, and nothing in it acts on a terminal or a log.

Whatever could deceive is replaced by a marker. Markers are made of `⟨⟩·→`, and those characters are
themselves replaced where the text has them, so two different strings never give the same result.
"""

import re
from typing import TypeAlias

Mark: TypeAlias = tuple[int, int, str]  # start, end, and what is shown instead

_LONG_RUN = 16
_BLANKS = r"  +|\A | \Z|\t+"
# CI runners obey `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it.
_COMMAND = r"##[A-Za-z]{0,16}\["


def safe(text: str) -> str:
    """The text on one line, with everything in it visible."""
    shown: list[str] = []
    position = 0
    for start, end, marker in marks(text):
        shown += text[position:start], marker
        position = end
    return "".join(shown) + text[position:] if shown else text


def marks(text: str) -> list[Mark]:
    """What `safe` replaces, in order and without overlaps."""
    found: list[Mark] = []
    if "  " in text or "\t" in text or text[:1] == " " or text[-1:] == " ":
        found += [(*run.span(), _blanks(run[0])) for run in re.finditer(_BLANKS, text)]
    if text[:2] in ("::", ":"):  # a lone colon too, as callers put one after a name
        found.append((0, 1, "⟨U+003A COLON⟩"))
    if "##" in text:
        ends = [command.end() for command in re.finditer(_COMMAND, text)]
        found += [(end - 1, end, "⟨U+005B LEFT SQUARE BRACKET⟩") for end in ends]
    if not (text.isascii() and text.isprintable()):
        from mcplock.safe import markers

        found += markers.unicode_marks(text)
    found.sort()
    return found


def escape_hidden(json_text: str) -> str:
    """The same JSON, with every hidden character and CI command in its strings as a \\uXXXX escape."""
    if "##" in json_text:
        json_text = re.sub(_COMMAND, lambda command: command[0][:-1] + "\\u005b", json_text)
    if json_text.isascii():
        return json_text.replace("\x7f", "\\u007f")
    from mcplock.safe import characters

    return re.sub(r"[^\x00-~]+", lambda run: "".join(map(characters.json_form, run[0])), json_text)


def _blanks(run: str) -> str:
    symbol = "·" if run[0] == " " else "→"
    return symbol * len(run) if len(run) <= _LONG_RUN else f"⟨{symbol} ×{len(run)}⟩"
