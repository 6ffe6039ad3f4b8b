"""One spelling for all the ways to write a word."""

import unicodedata
from functools import lru_cache

from mcplock.safe.characters import combining, hidden

# What the letters of other scripts pass for. Unicode's own compatibility forms need no entry.
_TWINS = {
    "a": "аАαΑɑᎪꓮ", "b": "ВΒЬьвβᏴꓐ", "c": "сСϲϹᏟꓚ", "d": "ԁᎠꓓ", "e": "еЕεΕєᎬꓰ", "f": "Ϝꓝ", "g": "ɡցԌᏀꓖ",
    "h": "һҺНнΗհᎻꓧ", "i": "іІιΙӀıɩꓲ", "j": "јЈϳͿᎫꓙ", "k": "кКκΚᏦꓗ", "l": "ӏǀᏞꓡ", "m": "мМΜᎷꓟ",
    "n": "пηΝոꓠ", "o": "оОοΟσօՕꓳ", "p": "рРρΡᏢꓑ", "q": "ԛԚզ", "r": "гᎡꓣ", "s": "ѕЅՏᏚꓢ", "t": "тТτΤᎢꓔ",
    "u": "υսՍʋꓴ", "v": "νѵѴᏙꓦ", "w": "ԝԜѡωᎳꓪ", "x": "хХχΧꓫ", "y": "уУүҮγΥꓬ", "z": "ΖᏃꓜ",
    "'": "’ʼ", "-": "‐‑",
}  # fmt: skip
_LATIN = {twin: letter for letter, twins in _TWINS.items() for twin in twins}


def fold(text: str) -> str:
    """Without accents, hidden characters and look-alike letters. Case is left to the caller."""
    return text if text.isascii() and text.isprintable() else "".join(map(_plain, text))


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if character.isspace():
        return " "
    parts = character if character in _LATIN else unicodedata.normalize("NFKD", character)
    return "".join(_letter(part) for part in parts if not hidden(part) and not combining(part))


def _letter(character: str) -> str:
    if character.isascii() or character in _LATIN:
        return _LATIN.get(character, character)
    # Such as LATIN LETTER SMALL CAPITAL A, or LATIN SMALL LETTER O WITH STROKE.
    name = unicodedata.name(character, "").partition(" WITH ")[0].split()
    if "LATIN" in name and len(name[-1]) == 1:
        return name[-1].lower()
    return character


def spelling(word: str) -> str:
    """A folded word in lower case, and the same whether its umlauts were written `ü` or `ue`."""
    return word.casefold().replace("ae", "a").replace("oe", "o").replace("ue", "u")
