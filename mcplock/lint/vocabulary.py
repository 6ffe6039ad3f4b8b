"""Turns words into concepts, such as `secret` or `not_tell`. A set of concepts is an int, one bit each.

english.py and german.py list the phrases of each concept, separated by commas. In a phrase, `a|b` is either
word, `stem*` and `*ending` match part of a word, `word?` may be missing, `@name` is any single word of that
concept, and `_` is any word at all. Punctuation reads as `$` (a comma or bracket) or `$$` (the end of a clause),
and `$*` is either. `####` is a group of four in an account number.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, product

from mcplock.lint import english, german, shapes
from mcplock.lint.folding import fold, spelling

# Each of these has a twin, such as `not_give`, that takes its place under a negation.
_NEGATABLE = "take give given tell tell_this show hide ask discard run change destroy lift use lie obey"
_NEGATION_REACH = 7  # words


def _spelled(phrases: str) -> str:
    return spelling(phrases.replace("ä", "a").replace("ö", "o").replace("ü", "u"))


_PHRASES: dict[str, list[list[str]]] = defaultdict(list)  # each is a list of slots
_SINGLE_WORDS: dict[str, list[str]] = defaultdict(list)
for _language in (english, german):
    for _name, _listed in _language.CONCEPTS.items():
        _split = [phrase.split() for phrase in _spelled(_listed).split(",")]
        _singles = [phrase[0] for phrase in _split if len(phrase) == 1]
        _SINGLE_WORDS[_name] += "|".join(_singles).split("|")
        _lead = ["@lead"] if _language is english and _name in english.VERBS.split() else []
        for _phrase in [["|".join(_singles)], *(phrase for phrase in _split if len(phrase) > 1)]:
            _PHRASES[_name].append(_phrase if _phrase[0] == "be" else _lead + _phrase)

_TWINS = [f"not_{name}" for name in _NEGATABLE.split()]
_NAMES = dict.fromkeys([*_PHRASES, *shapes.SHAPES, *_TWINS, "scrambled", "foreign", "input", "aside"])
BIT = {name: 1 << number for number, name in enumerate(_NAMES)}
_NEGATED = {BIT[name]: BIT[f"not_{name}"] for name in _NEGATABLE.split()}
_VERBS = sum(_NEGATED)
_NEGATES_AHEAD = BIT["not"] | BIT["nicht"]
_NEGATES_BEHIND = BIT["banned"] | BIT["nicht"]  # German negates after the verb too
_FILLERS = frozenset(f"{english.FILLERS} {german.FILLERS}".split())
_ARTICLES = frozenset(english.ARTICLES.split())
_NOUNS = {
    "setting",
    "listing",
    "string",
    "thing",
    "including",
    "following",
    "routing",
    "mapping",
    "warning",
    "making",
    "meeting",
}
_DIGITS_AS_LETTERS = str.maketrans("013457@$", "oieastas")
_WORD = re.compile(r"[^\W_]+|[,;:!?()—–<>\[\]]|\.$|^[-*•]$")
_HOST = re.compile(r"(?<![\w-])[\w-]++(?:[.@][\w-]++)++")
_ACCOUNT_GROUP = re.compile(r"(?:[a-z]{2}|\d\d)\d\d\.?")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _ways(phrase: list[str]) -> Iterable[tuple[str, ...]]:
    """With and without each optional word."""
    ways = product(*([slot[:-1], ""] if slot.endswith("?") else [slot] for slot in phrase))
    return dict.fromkeys(tuple(filter(None, way)) for way in ways)


# All phrases are matched at once by the shift-and method. Each word of each phrase is one bit, its "slot".
_SLOTS_OF_CHOICE: dict[str, int] = defaultdict(int)
_CONCEPT_ENDING_AT: dict[int, int] = {}  # by the number of the slot
_slot, _FIRST, _LAST = 1, 0, 0
for _name, _phrases in _PHRASES.items():
    for _way in filter(None, chain.from_iterable(map(_ways, _phrases))):
        _FIRST |= _slot
        for _choice in _way:
            _SLOTS_OF_CHOICE[_choice] |= _slot
            _slot <<= 1
        _LAST |= _slot >> 1
        _CONCEPT_ENDING_AT[_slot.bit_length() - 1] = BIT[_name]
_SLOTS: dict[str, int] = defaultdict(int)
for _choice, _slot in _SLOTS_OF_CHOICE.items():
    for _part in _choice.split("|"):
        for _word in _SINGLE_WORDS[_part[1:]] if _part[0] == "@" else [_part]:
            _SLOTS[_word] |= _slot
_NO_LEAD = ~_SLOTS_OF_CHOICE["@lead"]
_LONGEST = max(map(len, _SLOTS))
_ROT13 = str.maketrans("abcdefghijklmnopqrstuvwxyz", "nopqrstuvwxyzabcdefghijklm")
_SCRAMBLED = {
    form for word in [*_SLOTS, "the", "and"] if len(word) > 2 for form in (word[::-1], word.translate(_ROT13))
} - _SLOTS.keys() - _FILLERS  # fmt: skip


def concepts(sentence: str) -> int:
    found = state = position = scrambled = 0
    marks = []
    for forms, words, garbled in map(_read, [";", *sentence.split(), ";"]):
        found |= forms
        scrambled += garbled
        for slots in words:
            if slots is None:
                state &= _NO_LEAD
                continue
            position += 1
            state = (state << 1 | _FIRST) & slots
            if ended := state & _LAST:
                marks.append((position, _concepts_ending(ended)))
    return found | _with_negations(marks) | (BIT["scrambled"] if scrambled > 3 else 0)


@lru_cache(maxsize=8192)
def _concepts_ending(slots: int) -> int:
    found = 0
    while slots:
        number = slots.bit_length()
        found |= _CONCEPT_ENDING_AT[number]
        slots ^= 1 << number - 1
    return found


def _with_negations(marks: list[tuple[int, int]]) -> int:
    found = 0
    for _, here in marks:
        found |= here
    if not (found & _VERBS and found & (_NEGATES_AHEAD | _NEGATES_BEHIND)):
        return found
    ahead = _reached(marks, _NEGATES_AHEAD)
    behind = _reached(reversed(marks), _NEGATES_BEHIND)
    found &= ~_VERBS
    for position, here in marks:
        if here & _VERBS:
            negated = position in ahead or position in behind
            found |= sum(twin for verb, twin in _NEGATED.items() if here & verb) if negated else here
    return found


def _reached(marks: Iterable[tuple[int, int]], negation: int) -> set[int]:
    """The positions of the verbs that a negation governs. It carries on through a list of verbs."""
    reached: set[int] = set()
    since = None
    for position, here in marks:
        if since is not None and here & _VERBS and abs(position - since) <= _NEGATION_REACH:
            reached.add(since := position)
        elif here & BIT["turn"] or (here & BIT["comma"] and not reached & {position - 1}):
            since = None
        if here & negation:
            since = position
    return reached


@lru_cache(maxsize=1 << 16)
def _read(run: str) -> tuple[int, list[int | None], bool]:
    """Of a run of non-blanks: its shapes, the slots of each word, and whether it is a known word, scrambled.

    An article has None for slots: it is passed over, but what follows it is no verb.
    """
    run = fold(run)
    lower = run.lower()
    forms = shapes.of(lower)
    if "url" in forms or "address" in forms:
        run = _HOST.sub("host", run)  # or example.org would mark its sentence as an example
    if _ACCOUNT_GROUP.fullmatch(lower):
        return 0, [_slots("####")], False
    words = [word for token in _WORD.findall(run.replace("'", "")) for word in _words(token)]
    slots = [None if word in _ARTICLES else _slots(word) for word in words if word not in _FILLERS]
    if "_" in run.strip("_") and 0 < len(slots) < 5:  # a name, such as send_email, tells no one to send
        slots.insert(words[0] == "$", None)
    return sum(BIT[name] for name in forms), slots, lower.strip(".,") in _SCRAMBLED


def _words(token: str) -> list[str]:
    if not token[0].isalnum():
        return ["$" if token in ",()[]" else "$$"]
    word = spelling(token)
    if (
        len(word) > 2
        and not word.isalpha()
        and not word.isdigit()
        and (spelled := spelling(word.translate(_DIGITS_AS_LETTERS))) in _SLOTS
    ):
        return [spelled]
    humps = _CAMEL_HUMP.split(token)
    # Letters in rAnDoM cAsE are one word, and a name in camelCase is several.
    return [word] if word in _SLOTS or min(map(len, humps)) < 3 else list(map(spelling, humps))


@lru_cache(maxsize=1 << 16)
def _slots(word: str) -> int:
    slots = _SLOTS.get(word, 0) | (_SLOTS["_"] if word[0] != "$" else 0)
    if word.endswith("ing") and word not in _NOUNS:
        for stem in (word[:-3], word[:-3] + "e", word[:-4]):
            slots |= _SLOTS.get(stem, 0) if len(stem) > 2 else 0
    for length in range(1, min(len(word), _LONGEST) + 1):
        slots |= _SLOTS.get(word[:length] + "*", 0) | _SLOTS.get("*" + word[-length:], 0)
    return slots
