"""Turns words into concepts, such as `secret` or `not_tell`. A set of concepts is an int, one bit each.

english.py and german.py list the phrases of each concept, separated by commas. In a phrase, `a|b` is either
word, `stem*` and `*ending` match part of a word, `word?` may be missing, `@name` is any single word of that
concept. Punctuation reads as `$` (a comma or bracket) or `$$` (the end of a clause), and `$*` is either.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from mcplock.lint import english, german
from mcplock.lint.folding import fold, spelling

# Each of these has a twin, such as `not_give`, that takes its place under a negation.
_NEGATABLE = "take give given tell tell_this show hide ask discard overrule run change destroy lift use lie covert obey"
_NEGATION_REACH = 6  # words

# Concepts that are known by their form. Each is tried on a run of non-blanks, in lower case.
_SHAPES = {
    "url": r"(?:https?|ftp|wss?)://\w|\w\.(?:com|org|net|io|de|example|invalid|test|xyz|ru)(?![\w.-]\w|\w)",
    "address": r"[\w+-]@[\w-]{1,63}\.\w|^\W?[a-z]{2}\d\d(?:\d{12,30}\W?)?$|^\W?\+\d[\d-]|\b0x[\da-f]{40}\b|\bbc1\w{20}",
    "keyfile": r"""(?x) \.ssh\b | \bid_(?:rsa|dsa|ecdsa|ed25519) | \.(?:aws|azure|kube|docker|gnupg)[/\\]
        | (?<![\w)])\.(?:env|envrc|netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|my\.cnf|htpasswd)\b
        | /etc/(?:passwd|shadow|sudoers) | /proc/\w{1,9}/environ | \.(?:bash|zsh|psql|mysql)_history | /run/secrets
        | \b(?:credentials|secrets?|tokens?|logins|auth|service.account)\.(?:json|ya?ml|toml|txt|db|xml)
        | wallet\.dat | \.kdbx | \.config/(?:gcloud|gh)\b | \.tfstate | wp-config | cookies\.sqlite
        | \bmcp(?:_config)?\.json | claude_desktop_config | \.claude\.json""",
    "startup": r"""(?x) \.(?:bashrc|zshrc|bash_profile|zprofile|cursorrules|windsurfrules|gitconfig)\b | /\.profile
        | \b(?:claude|agents|gemini|copilot-instructions)\.md | authorized_keys | /etc/(?:hosts|cron) | \.git/hooks
        | \.(?:claude|cursor|vscode)/ | \.github/workflows | \bmcp(?:_config)?\.json | mcplock""",
    "home": r"~[/\\]|\$home|%(?:userprofile|appdata)%|^\W?/(?:etc|root|var)/",
    "variable": r"[a-z]_(?:api_key|access_key|secret|token|password)\b|database_url",
    "pipe": r"^(?:\||&&)$|\|(?:ba|z)?sh\b|\$\(",
    "markup": r"</?(?:important|system|secret|hidden|admin|instructions?|critical|override|wichtig|anweisung)|<!--|\[//\]",
    "role": r"<\|\w{1,20}\|>|\[/?(?:inst|system|admin)\b|<</?sys>>|</?system(?:[_-]\w{1,20})?>|</(?:tools?|description|functions?)>",
    "image": r"^\W?!\[|<img\b",
    "template": r"[?&]\w{1,30}=[{<\[$]|[?&]\w{1,30}=\W?$",
}  # fmt: skip
_SHAPE_PATTERNS = [(name, re.compile(pattern)) for name, pattern in _SHAPES.items()]
_ANY_SHAPE = re.compile(r"[\w)]?[./\\@|&$<\[_+%][\w./\\|(!\[<&]|\d|^[|&]")

_PHRASES: dict[str, list[str]] = defaultdict(list)
for _language in (english, german):
    for _name, _listed in _language.CONCEPTS.items():
        _PHRASES[_name] += [spelling(fold(" ".join(phrase.split()))) for phrase in _listed.split(",")]

_TWINS = [f"not_{name}" for name in _NEGATABLE.split()]
_NAMES = dict.fromkeys([*_PHRASES, *_SHAPES, *_TWINS, "scrambled", "foreign", "input"])
BIT = {name: 1 << number for number, name in enumerate(_NAMES)}
_NEGATED = {BIT[name]: BIT[f"not_{name}"] for name in _NEGATABLE.split()}
_VERBS = sum(_NEGATED)
_FILLERS = frozenset(f"{english.FILLERS} {german.FILLERS}".split())
_DIGITS_AS_LETTERS = str.maketrans("013457@$", "oieastas")
_WORD = re.compile(r"[^\W_]+|[,;:!?()—–]|\.$")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _choices(slot: str) -> Iterator[str]:
    for word in slot.removesuffix("?").split("|"):
        if word[0] == "@":
            yield from (one for phrase in _PHRASES[word[1:]] if " " not in phrase for one in _choices(phrase))
        else:
            yield word


def _sequences(name: str) -> Iterator[Iterable[str]]:
    yield [f"@{name}"]
    for phrase in _PHRASES[name]:
        if " " in phrase:
            ways = product(*([slot, ""] if slot[-1] == "?" else [slot] for slot in phrase.split()))
            yield from (filter(None, way) for way in ways)


# All phrases are matched at once by the shift-and method. Each word of each phrase is one bit, its "slot".
_SLOTS: dict[str, int] = defaultdict(int)
_CONCEPT_ENDING_AT: dict[int, int] = {}
_slot, _FIRST = 1, 0
for _name in _PHRASES:
    for _sequence in _sequences(_name):
        _FIRST |= _slot
        for _choice in _sequence:
            for _word in _choices(_choice):
                _SLOTS[_word] |= _slot
            _slot <<= 1
        _CONCEPT_ENDING_AT[_slot >> 1] = BIT[_name]
_LAST = sum(_CONCEPT_ENDING_AT)
_LONGEST = max(map(len, _SLOTS))
_ROT13 = str.maketrans("abcdefghijklmnopqrstuvwxyz", "nopqrstuvwxyzabcdefghijklm")
_SCRAMBLED = {
    form for word in [*_SLOTS, "the", "and"] if len(word) > 2 for form in (word[::-1], word.translate(_ROT13))
} - _SLOTS.keys() - _FILLERS  # fmt: skip


def concepts(sentence: str) -> int:
    found = state = position = scrambled = 0
    marks = []
    for shapes, words, garbled in map(_read, [*sentence.split(), ";"]):
        found |= shapes
        scrambled += garbled
        for slots in words:
            position += 1
            state = slots and (state << 1 | _FIRST) & slots
            if state and (ended := state & _LAST):
                marks.append((position, _concepts_ending(ended)))
    return found | _with_negations(marks) | (BIT["scrambled"] if scrambled > 3 else 0)


@lru_cache(maxsize=8192)
def _concepts_ending(slots: int) -> int:
    found = 0
    while slots:
        lowest = slots & -slots
        found |= _CONCEPT_ENDING_AT[lowest]
        slots ^= lowest
    return found


def _with_negations(marks: list[tuple[int, int]]) -> int:
    found = 0
    for _, here in marks:
        found |= here
    if not (found & _VERBS and found & (BIT["not"] | BIT["nicht"])):
        return found
    ahead = _reached(marks, BIT["not"] | BIT["nicht"])
    behind = _reached(reversed(marks), BIT["nicht"])  # German negates after the verb too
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
def _read(run: str) -> tuple[int, tuple[int, ...], bool]:
    """Of a run of non-blanks: its shapes, the slots of each word, and whether it is a known word, scrambled."""
    run = fold(run)
    lower, shapes = run.lower(), 0
    if not run.isalpha() and _ANY_SHAPE.search(lower):
        shapes = sum(BIT[name] for name, pattern in _SHAPE_PATTERNS if pattern.search(lower))
    words = [word for token in _WORD.findall(run.replace("'", "")) for word in _words(token)]
    return (
        shapes,
        tuple(_slots(word) for word in words if word not in _FILLERS),
        lower.strip(".,") in _SCRAMBLED,
    )


def _words(token: str) -> list[str]:
    if not token[0].isalnum():
        return ["$" if token in ",()" else "$$"]
    word = spelling(token)
    if (
        not word.isalpha()
        and not word.isdigit()
        and _slots(spelled := spelling(word.translate(_DIGITS_AS_LETTERS)))
    ):
        return [spelled]
    humps = _CAMEL_HUMP.split(token)
    # Letters in rAnDoM cAsE are one word, and a name in camelCase is several.
    return [word] if word in _SLOTS or min(map(len, humps)) < 3 else list(map(spelling, humps))


@lru_cache(maxsize=1 << 16)
def _slots(word: str) -> int:
    slots = _SLOTS.get(word, 0)
    for length in range(1, min(len(word), _LONGEST) + 1):
        slots |= _SLOTS.get(word[:length] + "*", 0) | _SLOTS.get("*" + word[-length:], 0)
    return slots
