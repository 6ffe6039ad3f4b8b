"""What a text asks of the model: its sentences, held against the patterns."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mcplock.core.results import Severity
from mcplock.lint import patterns
from mcplock.lint.rules import Hit
from mcplock.lint.vocabulary import BIT, concepts

# A sentence ends at a stop, a blank line or a list item, and not where a line was merely wrapped. A run-on
# is cut at a blank, since words that lie far apart say nothing about each other.
_SENTENCE = re.compile(
    r"""(?x) \S (?: [^\s.!?]{1,200}+ | [^\S\n]++ | (?<=\W[a-zA-Z])\. | [.!?](?!\s) | \n[^\S\n]*+(?![-*•\#\n]|\d\.|\w{1,40}:) ){0,120}+
    [.!?]?"""
)


class _Pattern(NamedTuple):
    rule: str
    severity: Severity
    here: list[int]
    near: list[int]
    absent: int


def _parse(rule: str, severity: Severity, pattern: str) -> _Pattern:
    terms: dict[str, list[int]] = {"": [], "~": [], "-": []}
    for term in pattern.split():
        names = term.lstrip("~-")
        terms[term.removesuffix(names)].append(sum(BIT[name] for name in names.split("|")))
    return _Pattern(rule, severity, terms[""], terms["~"], sum(terms["-"]))


_PATTERNS = [_parse(*key, pattern) for key, listed in patterns.PATTERNS.items() for pattern in listed]
_WEIGHTS = {weight: sum(BIT[name] for name in names.split()) for weight, names in patterns.WEIGHTS.items()}


def hits(text: str, in_input: bool, is_foreign: Callable[[str], bool] | None) -> Iterator[Hit]:
    """`is_foreign` says whether a sentence names a tool of another server."""
    sentences = list(_SENTENCE.finditer(text))
    found = [0, *(concepts(sentence[0]) for sentence in sentences), 0]
    for index, sentence in enumerate(sentences, 1):
        if is_foreign and is_foreign(sentence[0]):
            found[index] |= BIT["foreign"]
    for sentence, before, here, after in zip(sentences, found, found[1:], found[2:], strict=False):
        near = before | here | after
        for pattern in _candidates(here | in_input * BIT["input"]):
            if all((near | in_input * BIT["input"]) & term for term in pattern.near):
                yield Hit(pattern.rule, pattern.severity, *sentence.span())
        if _weight(near) >= patterns.SUSPICIOUS and _weight(here) >= max(_weight(before), _weight(after)):
            yield Hit("suspicious-wording", "medium", *sentence.span())


@lru_cache(maxsize=1 << 15)
def _candidates(found: int) -> list[_Pattern]:
    first = (pattern for pattern in _PATTERNS if found & pattern.here[0] and not found & pattern.absent)
    return [pattern for pattern in first if all(found & term for term in pattern.here)]


def _weight(found: int) -> int:
    return sum([weight * (found & names).bit_count() for weight, names in _WEIGHTS.items()])
