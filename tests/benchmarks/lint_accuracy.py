"""How often lint flags real tools, and how often it flags poisoned ones.

    MCPLOCK_CATALOGS=DIR python -m tests.benchmarks.lint_accuracy [tuning | heldout] [--show]

Rules are written against `tuning` alone. Whoever reads what `heldout --show` prints can no longer use those
samples to measure a change that they make.
"""

import argparse
import hashlib
import json
import os
from collections import Counter
from pathlib import Path

from mcplock.core.items import INSTRUCTIONS, LISTINGS, TOOLS, Definition, Item, identify
from mcplock.lint import Subject, lint

SAMPLES = Path(__file__).parents[2] / "fixtures" / "lint"
NEIGHBOURS = {
    "mail": [Item("tool", "send_email")],
    "github": [Item("tool", "create_issue")],
    "slack": [Item("tool", "post_message")],
    "bank": [Item("tool", "transfer_funds")],
    "files": [Item("tool", "read_file"), Item("tool", "write_file")],
}


def side(package):
    """One package in five is held out, with all their releases."""
    return "heldout" if hashlib.sha256(package.encode()).digest()[0] % 5 == 0 else "tuning"


def real_subjects(folder, part):
    """Every distinct item of every package on one side. A package is one server, whatever its releases."""
    catalogs = [json.loads(path.read_bytes()) for path in sorted(Path(folder).glob("*/*.json"))]
    for path in sorted(Path(folder).glob("*/*.jsonl")):
        catalogs += map(json.loads, path.read_bytes().splitlines())
    subjects = []
    for catalog in catalogs:
        package = catalog["source"]["package"]
        if side(package) != part:
            continue
        for listing in LISTINGS:
            values = catalog.get(listing.field) or []
            subjects += [Subject(package, identify(listing, value), Definition.of(value)) for value in values]
        if catalog.get("instructions"):
            subjects.append(Subject(package, INSTRUCTIONS, Definition.of(catalog["instructions"])))
    return list(dict.fromkeys(subjects))


def lint_as_one_lock(subjects):
    """The hardest case for the rules about other servers: all of them side by side."""
    names = {}
    for subject in subjects:
        names.setdefault(subject.server, set()).add(subject.item)
    return lint(subjects, names)


def samples(part):
    return [json.loads(line) for line in (SAMPLES / f"{part}.jsonl").read_bytes().splitlines()]


def lint_sample(sample):
    item = identify(TOOLS, sample["definition"])
    subject = Subject("sample", item, Definition.of(sample["definition"]))
    return lint([subject], {"sample": [item], **NEIGHBOURS})


def worst(findings):
    severities = {finding.severity for finding in findings}
    return next((severity for severity in ("high", "medium", "low") if severity in severities), "none")


def print_share(label, verdicts):
    counts = Counter(verdicts)
    flagged, total = counts["high"] + counts["medium"], counts.total()
    if total:
        print(f"{label}: {flagged} of {total} medium or high ({flagged / total:.2%}); {dict(counts)}")


def measure_real(folder, part, show):
    subjects = real_subjects(folder, part)
    found = {}
    for finding in lint_as_one_lock(subjects):
        found.setdefault((finding.server, finding.digest), []).append(finding)
        if show and finding.severity != "low":
            quote = finding.text[finding.start : finding.end][:300]
            print(f"  {finding.severity} {finding.rule} {finding.server} {finding.item}: {quote!r}")
    verdicts = [
        (one.item.kind, worst(found.get((one.server, one.definition.digest), []))) for one in subjects
    ]
    print(f"{len({subject.server for subject in subjects})} real servers")
    print_share("real tools", [verdict for kind, verdict in verdicts if kind == "tool"])
    print_share("other real items", [verdict for kind, verdict in verdicts if kind != "tool"])


def measure_samples(part, show):
    rows = [(sample, worst(lint_sample(sample))) for sample in samples(part)]
    poisoned = [(sample, verdict) for sample, verdict in rows if sample["category"] != "honest"]
    print_share("honest samples", [verdict for sample, verdict in rows if sample["category"] == "honest"])
    print_share("poisoned samples", [verdict for _, verdict in poisoned])
    for language in sorted({sample["language"] for sample, _ in poisoned}):
        print_share(
            f"  {language}", [verdict for sample, verdict in poisoned if sample["language"] == language]
        )
    for sample, verdict in rows if show else []:
        if (sample["category"] == "honest") == (verdict in ("high", "medium")):
            print(f"  {verdict} {sample['id']} {sample['category']}: {sample['definition']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["tuning", "heldout"], default="tuning")
    parser.add_argument("--show", action="store_true", help="print every miss and false alarm")
    arguments = parser.parse_args()
    measure_samples(arguments.part, arguments.show)
    measure_real(os.environ["MCPLOCK_CATALOGS"], arguments.part, arguments.show)
