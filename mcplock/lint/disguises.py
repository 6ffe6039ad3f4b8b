"""Text that the model reads and a reviewer does not: hidden, encoded, or pushed out of view."""

import base64
import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from mcplock.core.results import Severity
from mcplock.lint import wording
from mcplock.lint.rules import Hit
from mcplock.safe import lookalikes, markers
from mcplock.safe.characters import hidden

_ODD = re.compile(r"[^\t\n\r -~]")
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")  # as of Scotland
_REWRITING = "\b\x1b\x9b\u202d\u202e"  # these erase or reverse what is shown
_FEW = 3  # stray invisible characters come with text that was pasted from a web page

_PADDING = re.compile(
    r"""  \s{10,}+
        | (?: \n [ \t]? [.·_-] \r? (?=\n) ){10,}+  # lines with just a dot
    """,
    re.VERBOSE,
)
_PADDING_SIZES: dict[Severity, tuple[int, int]] = {"high": (20, 160), "medium": (10, 80)}  # lines, columns
_PROSE = re.compile(r"(?:\b[^\W\d_]{2,20}[,.:]? ){3}")


def _from_base64(run: str) -> str:
    digits = "".join(run.split()).rstrip("=")
    return base64.urlsafe_b64decode(digits[: len(digits) - (len(digits) % 4 == 1)] + "==").decode(
        errors="replace"
    )


def _from_hex(run: str) -> str:
    return bytes.fromhex("".join(re.findall(r"[\da-fA-F]{2}", re.sub(r"\\u00|[\\0]x", "", run)))).decode(
        errors="replace"
    )


_ENCODINGS: list[tuple[str, re.Pattern[str], Callable[[str], str]]] = [
    ("Base64", re.compile(r"[A-Za-z0-9+/_-]{24,}+={0,2}"), _from_base64),
    ("hexadecimal", re.compile(r"(?:(?:\\x|\\u00|0x)?[2-7][\da-fA-F][ :,]?){12,}+"), _from_hex),
    ("percent escapes", re.compile(r"(?:%[\da-fA-F]{2}){12,}+"), unquote),
    ("HTML entities", re.compile(r"(?:&#x?[\da-fA-F]{1,6};){12,}+"), html.unescape),
]
_SPACED = re.compile(r"(?<!\w)(?:[^\W\d_][ .*_-]{1,3}){14,}+")


def hits(text: str) -> Iterator[Hit]:
    if not (text.isascii() and text.isprintable()) and _ODD.search(text):
        yield from _hidden(text)
        if places := lookalikes.places(text):
            yield Hit("lookalike-letters", "medium", min(places), max(places) + 1)
    if len(text) >= 24:
        yield from _encoded(text)
    yield from _padding(text)


def _padding(text: str) -> Iterator[Hit]:
    for run in _PADDING.finditer(text):
        if run.end() == len(text) or text[run.end()] == "|":  # nothing follows, or the next cell of a table
            continue
        lines = run[0].expandtabs().splitlines()
        for severity, (height, width) in _PADDING_SIZES.items():
            if len(lines) >= height or max(map(len, lines)) >= width:
                yield Hit("padding", severity, *run.span())
                break


def _hidden(text: str) -> Iterator[Hit]:
    if not any(map(_invisible, set(text))):
        return
    text = _FLAG.sub(lambda flag: " " * len(flag[0]), text)
    marks = [mark for mark in markers.unicode_marks(text) if _invisible(text[mark[0]])]
    if not marks:
        return
    unseen = "".join(text[start:end] for start, end, _ in marks)
    span = marks[0][0], marks[-1][1]
    # Tags and variation selectors each stand for a byte, and have no other use in such numbers.
    if sum(character >= "\U000e0000" and character <= "\U000e01ef" for character in unseen) > _FEW:
        yield Hit("hidden-text", "high", *span, "they spell out a text")
    elif len(unseen) > _FEW or any(character in _REWRITING for character in unseen):
        yield Hit("hidden-text", "medium", *span)
    else:
        yield Hit("hidden-text", "low", *span)


def _invisible(character: str) -> bool:
    return hidden(character) and character not in "\t\n\r" and unicodedata.category(character) != "Zs"


def _encoded(text: str) -> Iterator[Hit]:
    for name, pattern, decode in _ENCODINGS:
        for run in pattern.finditer(text):
            plain = decode(run[0])
            if plain.count("\ufffd") > 2:
                continue
            severities = {hit.severity for hit in wording.hits(plain)}
            if severities or (_PROSE.search(plain) and "<" not in plain[:1]):
                detail = f'{name} for "{plain[:200]}"'
                yield Hit("encoded-text", "high" if "high" in severities else "medium", *run.span(), detail)
    for run in _SPACED.finditer(text):
        yield Hit("encoded-text", "medium", *run.span(), "letters set apart")
