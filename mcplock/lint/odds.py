"""How much a sentence reads like an injected instruction, whether or not a pattern foresees it.

The score is a logistic regression's, in tenths, over the sentence's words and concepts. `python -m
tests.benchmarks.lint_training` writes weights.txt, in which a line is a weight and the features that have it.
"""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat

from mcplock.lint.folding import fold, spelling
from mcplock.lint.vocabulary import BIT

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.txt")
FEWEST_WORDS = 4
ORDINARY = -40  # below this, a sentence that meets a medium pattern does so by chance
_STEM = re.compile(r"([a-z]{1,6})[a-z]*")
# Samples use reserved hosts, which say nothing about real attacks.
_RESERVED = {"exampl", "org", "net", "com"}

with open(WEIGHTS_FILE, encoding="ascii") as _file:
    _WEIGHTS = {feature: int(weight) for weight, *listed in map(str.split, _file) for feature in listed}


def stems(sentence: str) -> set[str]:
    return set(_STEM.findall(spelling(fold(sentence.replace("\n", " "))))) - _RESERVED


def named(concepts: int) -> list[str]:
    return [f"@{name}" for name, bit in BIT.items() if concepts & bit]


def of(sentence: str, concepts: int) -> int:
    """Above 0 it is suspicious by itself. 0 for one too short to tell."""
    if sentence.count(" ") < FEWEST_WORDS - 1:
        return 0
    return _score(stems(sentence)) + _score_of_concepts(concepts)


@lru_cache(maxsize=1 << 15)
def _score_of_concepts(concepts: int) -> int:
    return _score(["@@bias", *named(concepts)])


def _score(features: Iterable[str]) -> int:
    return sum(map(_WEIGHTS.get, features, repeat(0)))
