"""The gate: what a change undoes of the base branch's decisions.

A signature stays valid for ever, so one lock alone cannot show that an old approval was pasted back in.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from mcplock.core import statements, times, verify
from mcplock.core.decide import CLOCK_SKEW
from mcplock.core.items import Item
from mcplock.core.lock import Approval, Entry, Variant
from mcplock.core.policy import Policy
from mcplock.core.results import Difference
from mcplock.core.trust import Trust


class Decision(NamedTuple):
    at: datetime
    by: str
    sha256: str = ""  # of what was approved; empty for a denial or a removal


class History:
    """What was ever decided about one server on the base branch. Whoever signed: it can only make us stricter."""

    def __init__(self, now: datetime) -> None:
        self._horizon = now + CLOCK_SKEW  # a typed time far ahead must not bar every later approval
        self._read: set[str] = set()
        self._decisions: dict[Item, set[Decision]] = {}
        self.digests: set[tuple[Item, str]] = set()

    def add(self, entry: Entry) -> None:
        for item, pin in entry.pins.items():
            self.digests.update((item, variant.definition.digest) for variant in pin.variants)
            if pin.denial and pin.denial.at:
                self._note(item, Decision(pin.denial.at, pin.denial.by))
        for text in {signature.statement for signature in entry.signatures} - self._read:
            self._read.add(text)
            statement = statements.parse(text)
            for cover in statement.covers:
                self._note(cover.item, Decision(statement.at, statement.by, cover.sha256))

    def is_after(self, item: Item, approval: Approval, standing: set[Decision]) -> bool:
        """Whether the approval is newer than every decision on the item, those that are `standing` aside."""
        earlier = [decision.at for decision in self._decisions.get(item, set()) - standing]
        return max(earlier, default=times.EARLIEST) < (approval.at or times.EARLIEST) <= self._horizon

    def _note(self, item: Item, decision: Decision) -> None:
        if decision.at <= self._horizon:
            self._decisions.setdefault(item, set()).add(decision)


def newly_approved(base: Trust, head: Trust) -> list[tuple[Item, Variant]]:
    """The variants with a valid approval that the base lacks, whether or not they have enough of them."""
    if base.entry == head.entry:
        return []
    return [
        (item, variant)
        for item, pin in head.entry.pins.items()
        if not pin.denial
        for variant in pin.variants
        if len(_carried_over(base, head, item, variant)) < len(head.valid(item, variant))
    ]


def rollbacks(base: Trust, head: Trust, history: History) -> Iterator[Difference]:
    """Approvals that have come back. Those of an item that the base denies are for `lost_denials`."""
    for item, variant in newly_approved(base, head):
        if base.entry.pin(item).denial:
            continue
        if head.policy.reviewers:
            if not _rests_on_old_approvals(base, head, history, item, variant):
                continue
            reason = "a rollback: it was not signed between the base branch's last decision on it and now"
        elif _has_come_back(base, history, item, variant):
            reason = "a rollback: the base branch had replaced or dropped this text"
        else:
            continue
        yield Difference(item, "unapproved", verify.baseline(base, item), (variant.definition,), reason)


def lost_denials(base: Trust, head: Trust, history: History) -> Iterator[Difference]:
    """Denials that have gone, other than by enough reviewers signing for the item by name, and later."""
    for item, pin in base.entry.pins.items():
        if not pin.denial or head.entry.pin(item).denial:
            continue
        approved = head.approved(item)
        if head.policy.reviewers and approved and all(_lifts(head, history, item, one) for one in approved):
            continue
        reason = f"{pin.denial.by} denied it on the base branch, and that denial has gone"
        yield Difference(item, "decision", None, tuple(head.entry.pin(item).texts()[:1]), reason)


def successors(gone: Entry, new: Iterable[Entry]) -> list[str]:
    """The new servers that are the one that has gone, renamed: they share a launch or a text with it."""
    texts = {(item, text) for item, pin in gone.pins.items() for text in pin.texts()}
    denied = {item for item, pin in gone.pins.items() if pin.denial and item.name}
    return [
        entry.name
        for entry in new
        if not denied.isdisjoint(entry.pins)
        or any((item, text) in texts for item, pin in entry.pins.items() for text in pin.texts())
    ]


def weakenings(base: Policy, head: Policy) -> list[str]:
    """Each way in which `head` would count something that `base` does not."""
    found = []
    if base.reviewers and not head.reviewers:
        found.append("lists no reviewers any more")
    for name, keys in head.reviewers.items() if base.reviewers else ():
        if not keys <= base.reviewers.get(name, frozenset()):
            found.append(f"gives {name} a new key" if name in base.reviewers else f"adds the reviewer {name}")
    if head.reviewers and head.threshold < base.threshold:
        found.append(f"lowers the threshold from {base.threshold} to {head.threshold}")
    if not base.revoked_keys <= head.revoked_keys:
        found.append("takes a key off the revoked list")
    return found + [f"drops the requirement {demand}" for demand in sorted(base.require - head.require)]


def _carried_over(base: Trust, head: Trust, item: Item, variant: Variant) -> list[Approval]:
    """The variant's valid approvals that are valid on the base too, on the same terms."""
    pin = base.entry.pin(item)
    before = {
        (approval.by, approval.at, statements.cover_of(item, old, approval))
        for old in (() if pin.denial else pin.variants)
        for approval in base.valid(item, old)
    }
    return [
        approval
        for approval in head.valid(item, variant)
        if (approval.by, approval.at, statements.cover_of(item, variant, approval)) in before
    ]


def _rests_on_old_approvals(base: Trust, head: Trust, history: History, item: Item, variant: Variant) -> bool:
    """Below the threshold too, or two changes could each bring back half."""
    kept = _carried_over(base, head, item, variant)
    standing = {Decision(one.at or times.EARLIEST, one.by, variant.definition.digest) for one in kept}
    added = [one for one in head.valid(item, variant) if one not in kept]
    newer = [one for one in added if history.is_after(item, one, standing)]
    return newer != added and not _suffice(newer, head, item, variant)


def _has_come_back(base: Trust, history: History, item: Item, variant: Variant) -> bool:
    on_base = any(old.definition == variant.definition for old in base.entry.pin(item).variants)
    return not on_base and (item, variant.definition.digest) in history.digests


def _lifts(head: Trust, history: History, item: Item, variant: Variant) -> bool:
    newer = [one for one in variant.approvals if not one.bulk and history.is_after(item, one, set())]
    return _suffice(newer, head, item, variant)


def _suffice(approvals: list[Approval], head: Trust, item: Item, variant: Variant) -> bool:
    return not head.objection(item, variant._replace(approvals=tuple(approvals)))
