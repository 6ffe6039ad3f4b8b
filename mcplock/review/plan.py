"""What waits in the lock, as the fewest decisions that still show every change."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mcplock.core import decide, verify
from mcplock.core.items import INSTRUCTIONS, LAUNCH, Definition, Item, may_write
from mcplock.core.lock import Pending, Variant
from mcplock.core.results import Difference, Finding
from mcplock.core.trust import Trust
from mcplock.diff import PathChange, changes
from mcplock.lint.rules import RANK
from mcplock.project import Project
from mcplock.reports import sharing
from mcplock.workflows import reporting
from mcplock.workflows.decisions import Reviewer


@dataclass(eq=False)
class Case:
    """One text of one item, or its removal. It is approved once each of its `parts` is."""

    trust: Trust
    difference: Difference
    findings: list[Finding] = field(default_factory=list)
    parts: int = 1  # the steps that its changes are spread over
    own_step: bool = True  # False if it shares all its changes with others

    @property
    def server(self) -> str:
        return self.trust.entry.name

    @property
    def item(self) -> Item:
        return self.difference.item

    @property
    def place(self) -> tuple[str, Item]:
        return self.server, self.item

    @property
    def text(self) -> Definition | None:
        return self.difference.new[0] if self.difference.new else None

    @property
    def approvable(self) -> bool:
        """Nobody can review a bare digest, or know which of two definitions a client would take."""
        return self.difference.change != "twice" and (self.text is None or self.text.known)

    @property
    def writes(self) -> bool:
        return self.item.kind == "tool" and any(may_write(text.value) for text in self.difference.new)

    @property
    def only_seen(self) -> bool:
        pending = self.trust.entry.pin(self.item).pending
        return Pending("seen", self.text) in pending and Pending("fetched", self.text) not in pending

    @property
    def frozen(self) -> tuple[str, ...]:
        """The paths that an approval would freeze."""
        if self.text is None or self.item == LAUNCH:
            return ()
        return decide.freezable(self.text, decide.frozen_paths(self.trust.entry.pin(self.item), self.text))


@dataclass(frozen=True, eq=False)
class Step:
    """One decision."""

    cases: tuple[Case, ...]
    changes: tuple[PathChange, ...] = ()  # empty: the whole difference

    @property
    def findings(self) -> list[Finding]:
        """In a shared step, not those that belong to an item's own."""
        places = tuple(f"{change.pointer}/" for change in self.changes)
        return [
            finding
            for case in self.cases
            for finding in case.findings
            if len(self.cases) == 1 or not case.own_step or f"{finding.pointer}/".startswith(places)
        ]

    @cached_property
    def risk(self) -> tuple[int, ...]:
        """Sorts launches first, then the riskiest."""
        first = self.cases[0]
        change = first.difference.change
        return (
            first.item != LAUNCH,
            -max((RANK[finding.severity] for finding in self.findings), default=0),
            change == "removed",
            not (first.only_seen or change == "twice" or first.item == INSTRUCTIONS),
            not any(case.writes for case in self.cases),
            change != "changed",
            -len(self.cases),
        )


def to_decide(project: Project, names: Sequence[str], reviewer: Reviewer) -> list[list[Case]]:
    """For each server. With a key and nothing pending, the reviewer has come to add a signature."""
    trusts = [project.trust(name) for name in names]
    pending = [waiting(trust, reviewer) for trust in trusts]
    if reviewer.signer and not any(pending):
        return [unsigned(trust, reviewer) for trust in trusts]
    return pending


def waiting(trust: Trust, reviewer: Reviewer) -> list[Case]:
    """Left out: a text that a later fetch has overtaken, and one that lacks only others' signatures."""
    cases = []
    for difference in verify.waiting(trust):
        pin = trust.entry.pin(difference.item)
        fetched = any(one.origin in ("fetched", "removed") for one in pin.pending)
        signed = (
            _has_signed(trust, difference.item, variant, reviewer)
            for variant in pin.variants
            if variant.definition in difference.new
        )
        if not ((difference.change == "unapproved" and fetched) or any(signed)):
            cases.append(Case(trust, difference))
    return cases


def unsigned(trust: Trust, reviewer: Reviewer) -> list[Case]:
    """What is approved, and could take this reviewer's signature as well."""
    reason = "it is approved already, and you have not signed it"
    return [
        Case(trust, Difference(item, "unapproved", None, (variant.definition,), reason))
        for item in sorted(trust.entry.pins, key=Item.order)
        for variant in trust.approved(item)
        if variant.definition.known and not _has_signed(trust, item, variant, reviewer)
    ]


def steps(project: Project, servers: Sequence[Sequence[Case]]) -> list[Step]:
    """The steps for each server's cases, in order. This is the slow part: it lints and compares."""
    cases = [case for of_server in servers for case in of_server]
    by_text = {(case.server, case.item, new.digest): case for case in cases for new in case.difference.new}
    for finding in reporting.findings_in(project, [(case.server, case.difference) for case in cases]):
        by_text[finding.server, finding.item, finding.digest].findings.append(finding)
    return by_risk(step for of_server in servers for step in _grouped(of_server))


def by_risk(unsorted: Iterable[Step]) -> list[Step]:
    return sorted(unsorted, key=lambda step: step.risk)


def _has_signed(trust: Trust, item: Item, variant: Variant, reviewer: Reviewer) -> bool:
    own = (one for one in trust.counted(item, variant) if one.by == reviewer.name)
    signer = reviewer.signer
    return signer is not None and any(signer.key in trust.signed.keys(item, variant, one) for one in own)


def _grouped(cases: Sequence[Case]) -> Iterator[Step]:
    if removed := tuple(case for case in cases if case.text is None):
        yield Step(removed)
    listed = [case for case in cases if case.text is not None]
    # Approving what only the proxy saw adds a variant, so it is never mixed with what replaces one.
    for only_seen in (False, True):
        yield from _shared([case for case in listed if case.only_seen == only_seen])


def _shared(cases: list[Case]) -> Iterator[Step]:
    compared = [sharing.Case(case.difference, _sharable_changes(case), []) for case in cases]
    groups, rests = sharing.split(compared)
    having: dict[object, list[Case]] = {}
    for case, found in zip(cases, compared, strict=True):
        for change in found.paths:
            having.setdefault(change.key, []).append(case)
    shared = [Step(tuple(having[group.paths[0].key]), tuple(group.paths)) for group in groups]
    parts = Counter(case for step in shared for case in step.cases)
    yield from shared
    for case, rest in zip(cases, rests, strict=True):
        if parts[case]:
            case.parts, case.own_step = parts[case] + bool(rest.paths), bool(rest.paths)
        if case.own_step:
            yield Step((case,), tuple(rest.paths) if parts[case] else ())


def _sharable_changes(case: Case) -> list[PathChange]:
    """Empty for a case that has to be read on its own."""
    old, new = case.difference.old, case.text
    if case.difference.change != "changed" or not (old and old.known and new and new.known):
        return []
    if case.item in (LAUNCH, INSTRUCTIONS) or case.frozen or case.trust.needs_single_approval(case.item, new):
        return []
    return changes(old.value, new.value)


def items_of(cases: Iterable[Case]) -> list[Item]:
    return list(dict.fromkeys(case.item for case in cases))
