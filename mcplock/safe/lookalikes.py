"""Letters that pass for those of another script."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_LATIN, _IMITATION = "LATIN", "imitation"
_IMITATIONS = "ɑɡɩɪǀǃʋʏᴄᴏᴜᴠᴡᴢꜱ"  # Latin by name, but next to no language is written with them
# Letters that most fonts draw just like a Latin one, and the Latin letters that have such a twin.
_TWINS = frozenset("аеорсухіјѕһԁԛԝӏүѵАВЕКМНОРСТХУІЈЅԚԜӀҮονιϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹͿօոսհզցՕՏՍ")
_TWIN_SCRIPTS = ("CHEROKEE", "LISU", "COPTIC")
_LATIN_TWINS = frozenset("aeopcyxijsvABEKMHOPCTXYIJSZN")
# Written without spaces, or with endings that are joined to a Latin word.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "HALFWIDTH", "THAI", "LAO")
_PREFIXING = ("ARABIC", "HEBREW")  # join an article or a conjunction to a Latin word
_SIGNS = "ªºµℹ"
_UNITS = "μΩΔπ"  # as in μs and kΩ
_NEARBY = 40  # characters


def places(text: str) -> set[int]:
    """The indexes of the look-alike letters."""
    if not {_script(character) for character in set(text)} - {"", _LATIN}:
        return set()
    words = (word for word in re.finditer(r"[^\W\d_]+", text) if not word[0].isascii())
    return {word.start() + index for word in words for index in _in_word(word)}


def _in_word(match: re.Match[str]) -> Iterable[int]:
    word = match[0]
    scripts = list(map(_script, word))
    present = set(scripts) - {""}
    foreign = [index for index, script in enumerate(scripts) if script not in ("", _LATIN)]
    if not foreign or present == {_IMITATION}:
        return foreign
    if _LATIN not in present:
        if len(present) > 1:
            main = max(sorted(present), key=scripts.count)
            return [index for index in foreign if scripts[index] != main]
        alone = all(_twin(word[index]) for index in foreign) and not _in_use(present.pop(), match)
        return foreign if alone else ()
    latin = [index for index, script in enumerate(scripts) if script == _LATIN]
    if len(word) <= 3 and all(word[index] in _UNITS for index in foreign):
        return ()
    if len(latin) < len(foreign) and all(word[index] in _LATIN_TWINS for index in latin):
        cased = [word[index] for index in foreign if scripts[index] in ("CYRILLIC", "GREEK")]
        if not all(map(_twin, cased)):
            return latin
    return [index for index in foreign if index > latin[0] or scripts[index] not in _PREFIXING]


def _in_use(script: str, word: re.Match[str]) -> bool:
    """Whether the text around the word is really written in this script."""
    around = word.string[max(word.start() - _NEARBY, 0) : word.end() + _NEARBY]
    return any(_script(letter) == script and not _twin(letter) for letter in around)


def _twin(letter: str) -> bool:
    return letter in _TWINS or _script(letter) in _TWIN_SCRIPTS


@lru_cache(maxsize=8192)
def _script(character: str) -> str:
    """The first word of a letter's name. Empty for what may stand in any word."""
    if unicodedata.category(character) not in ("Lu", "Ll", "Lt", "Lo", "Nl") or character in _SIGNS:
        return ""
    if character.isascii():
        return _LATIN
    script = unicodedata.name(character, "").partition(" ")[0]
    if script in _UNSPACED:
        return ""
    if script not in ("FULLWIDTH", "ROMAN") and unicodedata.normalize("NFKC", character).isascii():
        return _IMITATION
    return _IMITATION if character in _IMITATIONS else script
