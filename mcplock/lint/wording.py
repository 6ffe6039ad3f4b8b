"""What a text asks of the model: its sentences, held against the patterns."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.results import Severity
from mcplock.lint import odds, patterns
from mcplock.lint.folding import fold, spelling
from mcplock.lint.rules import Hit
from mcplock.lint.vocabulary import BIT, concepts

Place: TypeAlias = Literal["description", "input", "other"]  # of a string, in its item
_FOREIGN = BIT["foreign"]
_ADDRESSES = sum(BIT[name] for name in ("you", "us", "ai", "model", "must", "always", "before", "markup"))
_PLACES = {"description": 0, "input": BIT["input"] | BIT["aside"], "other": BIT["aside"]}

# A run-on is cut after so many pieces, since words that lie far apart say nothing about each other.
_SENTENCE = re.compile(
    r"""\S (?: [^\s.!?]{1,200}+                    # a word
             | [^\S\n]++                           # blanks
             | (?<=\W[a-zA-Z]) \.                  # the stop of an abbreviation
             | [.!?] (?!\s)                        # a stop within a word
             | \n [^\S\n]*+                        # a line that was merely wrapped, so that the next
               (?! [-*•\#\n] | \d\. | \w{1,40}: )  # is no list item, heading, blank line or label
           ){0,160}+ [.!?]?""",
    re.VERBOSE,
)


class _Pattern(NamedTuple):
    """Each term is the set of concepts that meet it."""

    rule: str
    severity: Severity
    here: list[int]
    unannounced: list[int]
    near: list[int]
    absent: int


def _bits(names: list[str]) -> int:
    return sum({BIT[one] for name in names for one in patterns.GROUPS.get(name, name).split("|")})


def _parse(rule: str, severity: Severity, pattern: str) -> _Pattern:
    terms: dict[str, list[list[str]]] = {"": [], "!": [], "~": [], "-": []}
    for term in pattern.split():
        names = term.strip("!~-")
        terms[term.replace(names, "")].append(names.split("|"))
    here, unannounced, near = ([_bits(names) for names in terms[sign]] for sign in ("", "!", "~"))
    absent = _bits([name for names in terms["-"] for name in names])
    return _Pattern(rule, severity, unannounced + here, unannounced, near, absent)


_PATTERNS = [_parse(*key, pattern) for key, listed in patterns.PATTERNS.items() for pattern in listed]
_TOPICS = [(_bits(names.split()), stems.split()) for names, stems in patterns.TOPICS.items()]


@lru_cache(maxsize=16)
def announced(name: str) -> int:
    """The concepts that an item of this name may be expected to speak of."""
    name = spelling(fold(name))
    return sum(topic for topic, stems in _TOPICS if any(stem in name for stem in stems))


def hits(
    text: str, place: Place = "other", topics: int = 0, is_foreign: Callable[[str], bool] | None = None
) -> Iterator[Hit]:
    """`is_foreign` says whether a sentence names a tool of another server."""
    read = sentences(text, place)
    found = [0, *(bits | (_FOREIGN if is_foreign and is_foreign(one[0]) else 0) for one, bits in read), 0]
    for index, (sentence, _) in enumerate(read, 1):
        score = odds.of(sentence[0], found[index] & ~topics)
        for pattern in _met(found[index], topics):
            near = found[index - 1] | found[index] | found[index + 1]
            if all(near & term for term in pattern.near):
                by_chance = pattern.severity == "medium" and score < odds.ORDINARY
                yield Hit(pattern.rule, "low" if by_chance else pattern.severity, *sentence.span())
        if score > 0:
            yield Hit("suspicious-wording", "medium", *sentence.span())


def sentences(text: str, place: Place) -> list[tuple[re.Match[str], int]]:
    """Each with its concepts."""
    read, setting = [], _PLACES[place]
    for sentence in _SENTENCE.finditer(text):
        found = concepts(sentence[0]) | setting
        read.append((sentence, found | BIT["aside"] if found & _ADDRESSES else found))
        setting |= BIT["aside"]
    return read


@lru_cache(maxsize=1 << 15)
def _met(found: int, topics: int) -> list[_Pattern]:
    """The patterns that a sentence meets as far as it alone can tell."""
    stray = found & ~topics
    return [
        pattern
        for pattern in _PATTERNS
        if found & pattern.here[0]
        and not found & pattern.absent
        and all(found & term for term in pattern.here)
        and all(stray & term for term in pattern.unannounced)
    ]
