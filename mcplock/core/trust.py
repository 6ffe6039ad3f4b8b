"""Which of an entry's approvals count, under a policy and at one moment.

`verify`, the proxy and the Python wrapper all ask `Trust.match`, so they cannot disagree.
"""

from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from mcplock.core import canonical, pointer, times
from mcplock.core.items import LAUNCH, Definition, Item, may_write
from mcplock.core.launch import Launch
from mcplock.core.lock import Approval, Entry, Variant
from mcplock.core.policy import Policy
from mcplock.core.results import Problem

if TYPE_CHECKING:
    from mcplock.core.signed import Signed


class Trust:
    def __init__(self, entry: Entry, policy: Policy, now: datetime) -> None:
        self.entry = entry
        self.policy = policy
        self.now = now
        self._approved: dict[Item, list[Variant]] = {}

    def match(self, item: Item, live: Definition) -> Variant | None:
        """The approved variant that `live` is, its frozen paths aside. An exact match comes first."""
        variants = self.approved(item)
        for variant in variants:
            if variant.definition.digest == live.digest:
                return variant
        return next((variant for variant in variants if stands_for(variant, live)), None)

    def approved(self, item: Item) -> list[Variant]:
        found = self._approved.get(item)
        if found is None:
            pin, found = self.entry.pin(item), []
            for variant in () if pin.denial else pin.variants:
                if self._counts(item, variant):
                    found.append(variant)
            self._approved[item] = found
        return found

    def launches(self) -> list[Launch]:
        return [Launch.from_json(variant.definition.value) for variant in self.approved(LAUNCH)]

    def objection(self, item: Item, variant: Variant) -> str:
        """Why the variant is not approved; empty if it is."""
        if self._counts(item, variant):
            return ""
        if variant.bare:
            return self._objection_to_bare_url()
        reasons = [self._objection_to(item, variant, approval) for approval in variant.approvals]
        if approvals := self.counted(item, variant):
            names = ", ".join(approval.by for approval in approvals)
            reasons.insert(
                0, f"it needs {self.policy.threshold} reviewers with distinct keys, and has {names}"
            )
        return "; ".join(filter(None, reasons)) or "nobody has approved it"

    def valid(self, item: Item, variant: Variant) -> list[Approval]:
        return [approval for approval in variant.approvals if not self._objection_to(item, variant, approval)]

    def counted(self, item: Item, variant: Variant) -> list[Approval]:
        """The valid approvals, one for each person: names that share a listed key are one reviewer."""
        counted = []
        keys_used: set[bytes] = set()
        for approval in self.valid(item, variant):
            keys = self.policy.reviewers.get(approval.by, frozenset())
            if keys_used.isdisjoint(keys):
                counted.append(approval)
            keys_used |= keys
        return counted

    def problems(self) -> list[Problem]:
        """What the policy demands of the server as a whole. With any of these, nothing may start or pass."""
        problems = []
        if "owner" in self.policy.require and not self.entry.owner.strip():
            problems.append(
                Problem(
                    "no-owner", "The policy requires an owner.", "Set one with `mcplock owner SERVER NAME`."
                )
            )
        if "exact_versions" in self.policy.require:
            floating = filter(None, (launch.floating() for launch in self.launches()))
            problems += [
                Problem("floating-version", "The policy requires exact versions.", how) for how in floating
            ]
        return problems

    def needs_single_approval(self, item: Item, definition: Definition | None) -> bool:
        return (
            "individual_write_tools" in self.policy.require
            and item.kind == "tool"
            and definition is not None
            and may_write(definition.value)
        )

    def next_expiry(self) -> datetime | None:
        """When this object stops being right."""
        variants = [variant for pin in self.entry.pins.values() for variant in pin.variants]
        expiries = [approval.expires for variant in variants for approval in variant.approvals]
        return min((expiry for expiry in expiries if expiry and expiry > self.now), default=None)

    @cached_property
    def signed(self) -> "Signed":
        from mcplock.core.signed import Signed

        return Signed(self.entry, self.policy)

    def _counts(self, item: Item, variant: Variant) -> bool:
        if variant.bare:
            return not self._objection_to_bare_url()
        if self.policy.threshold == len(variant.approvals) == 1:  # nearly always, and asked for every item
            return not self._objection_to(item, variant, variant.approvals[0])
        return len(self.counted(item, variant)) >= self.policy.threshold

    def _objection_to(self, item: Item, variant: Variant, approval: Approval) -> str:
        if approval.expires and approval.expires <= self.now:
            return f"the approval by {approval.by} expired at {times.text(approval.expires)}"
        if approval.bulk and self.needs_single_approval(item, variant.definition):
            return f"{approval.by} approved it in bulk, and the policy wants tools that write approved singly"
        return self.signed.objection(item, variant, approval) if self.policy.reviewers else ""

    def _objection_to_bare_url(self) -> str:
        if self.policy.reviewers:
            return "no reviewer has signed the URL"
        if any(self.approved(item) for item in self.entry.pins if item != LAUNCH):
            return ""
        return "a bare url counts only where the server has an approved item"


def stands_for(variant: Variant, live: Definition) -> bool:
    """Whether the variant, approved or not, accounts for `live`."""
    if variant.definition.digest == live.digest:
        return True
    if variant.bare:  # says nothing about which HTTP transport
        return canonical.digest(live.value | {"transport": "http"}) == variant.definition.digest
    if not variant.frozen:
        return False
    approved, value = variant.definition.value, live.value
    try:
        for path in variant.frozen:
            value = pointer.replace(value, path, pointer.get(approved, path))
    except LookupError:
        return False
    return canonical.digest(value) == variant.definition.digest
