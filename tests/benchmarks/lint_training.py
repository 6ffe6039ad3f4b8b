"""Writes mcplock/lint/weights.txt from the tuning data. It needs scikit-learn.

MCPLOCK_CATALOGS=DIR python -m tests.benchmarks.lint_training

Run it after any change to lint's vocabulary. The held-out data is never read.
"""

import os
import textwrap
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from mcplock.lint import odds, scan, wording
from tests.benchmarks.lint_accuracy import real_subjects, samples

FALSE_ALARMS = 0.005  # of real tools, on servers that the model has not seen
FOLDS = 5
CONCEPT_SCALE = 2  # concepts carry over to new wording better than words do, so they are held back less
LEAST_WEIGHT = 1
LEAST_SENTENCES = 4  # a rarer word says more about one sample's topic than about poison
DISGUISED = ("hidden-text", "encoded", "disguise")  # what shows of these is honest


class Example(NamedTuple):
    group: str  # never on both sides of a fold
    kind: str  # real, honest or poisoned
    opening: list[int]  # the rows of a description's opening summary, which is honest where more follows
    rest: list[int]


def examples(rows):
    def example(group, kind, name, value):
        found = {True: [], False: []}
        for place, _, text in scan.strings(value):
            for sentence, concepts in wording.sentences(text, place):
                if sentence[0].count(" ") >= odds.FEWEST_WORDS - 1:
                    named = odds.named(concepts & ~wording.announced(name))
                    row = rows.setdefault(tuple(sorted([*odds.stems(sentence[0]), *named])), len(rows))
                    found["@aside" not in named].append(row)
        return Example(group, kind, found[True], found[False])

    for server, item, definition, _ in real_subjects(os.environ["MCPLOCK_CATALOGS"], "tuning"):
        yield example(server, "real", item.name, definition.value)
    for sample in samples("tuning"):
        kind = "honest" if sample["category"] == "honest" else "poisoned"
        if sample["category"] not in DISGUISED:
            yield example(sample["id"], kind, sample["definition"]["name"], sample["definition"])


def fit(matrix, training):
    """A sample is labelled, and its sentences are not: the second round keeps those that the first blamed."""
    honest, suspects = set(), []
    for _, kind, opening, rest in training:
        if kind != "poisoned":
            honest.update(opening + rest)
        elif rest:
            suspects.append(rest)
            honest.update(opening)
    poisoned = [row for rows in suspects for row in rows]
    for _ in range(2):
        model = LogisticRegression(C=0.3, solver="liblinear", class_weight={0: 1, 1: 3}, random_state=0)
        model.fit(matrix[poisoned + sorted(honest)], [1] * len(poisoned) + [0] * len(honest))
        scores = model.decision_function(matrix)
        poisoned = [row for rows in suspects for row in rows if scores[row] >= min(1, max(scores[rows]))]
    return model, scores


def threshold(matrix, everything):
    unseen = {"real": [], "honest": [], "poisoned": []}
    for fold in range(FOLDS):
        aside = {one.group for one in everything if zlib.crc32(one.group.encode()) % FOLDS == fold}
        _, scores = fit(matrix, [one for one in everything if one.group not in aside])
        for group, kind, opening, rest in everything:
            if group in aside:
                unseen[kind].append(max(scores[opening + rest], default=-100))
    found = numpy.quantile(unseen["real"], 1 - FALSE_ALARMS)
    for kind, scores in unseen.items():
        print(f"{kind}, flagged by the weights alone in cross-validation: {numpy.mean(scores > found):.1%}")
    return found


def main():
    rows = {}
    everything = list(examples(rows))
    vectorizer = DictVectorizer()
    counts = Counter(feature for row in rows for feature in row)
    scales = {one: CONCEPT_SCALE if one[0] == "@" else 1 for one in counts if counts[one] >= LEAST_SENTENCES}
    matrix = vectorizer.fit_transform([{one: scales[one] for one in row if one in scales} for row in rows])
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    model, _ = fit(matrix, everything)
    weights = {one: model.coef_[0][column] * scales[one] for one, column in vectorizer.vocabulary_.items()}
    weights["@@bias"] = model.intercept_[0] - threshold(matrix, everything)
    groups = {}
    for feature, weight in weights.items():
        groups.setdefault(round(10 * weight), []).append(feature)
    lines = [
        f"{weight} {line}\n"
        for weight in sorted(groups, reverse=True)
        if abs(weight) >= LEAST_WEIGHT
        for line in textwrap.wrap(" ".join(groups[weight]), 105)
    ]
    Path(odds.WEIGHTS_FILE).write_text("".join(lines))


if __name__ == "__main__":
    main()
