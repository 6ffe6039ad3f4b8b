"""A reviewer's decisions, as changes to a pin. They name the digest that was read, never "the latest"."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from mcplock.core import pointer, statements, times
from mcplock.core.items import Definition
from mcplock.core.lock import Approval, Denial, Entry, Pending, Pin, Signature, Variant
from mcplock.core.trust import stands_for

# Freezing these would let one tool pose as another, or pin nothing at all.
UNFREEZABLE = ("", "/name", "/uriTemplate")
CLOCK_SKEW = timedelta(minutes=5)  # how far ahead of ours a colleague's clock may be


def approve(
    pin: Pin,
    definition: Definition,
    approval: Approval,
    *,
    also: bool = False,
    frozen: Sequence[str] | None = None,
    enough: bool = True,
) -> tuple[Pin, Variant]:
    """Approve a pending change or a variant, lifting any denial. Raises LookupError if the pin has neither.

    A fetched change replaces the other variants, unless `also`. `frozen` defaults to what was frozen before.
    Until there are `enough` approvals it stays pending too, so that the guard goes on serving the old text.
    """
    origins = {pending.origin for pending in pin.pending if pending.definition == definition} - {"twice"}
    before = next((variant for variant in pin.variants if variant.definition == definition), None)
    if before is None and not origins:
        raise LookupError(definition.digest)
    paths = freezable(definition, frozen_paths(pin, definition) if frozen is None else frozen)
    # What others approved was the text together with its frozen paths.
    others = [a for a in before.approvals if a.by != approval.by] if before and before.frozen == paths else []
    variant = Variant(
        definition,
        tuple(sorted([*others, approval], key=lambda one: one.by)),
        paths,
        seen=before.seen if before else origins == {"seen"},
    )
    kept = [other for other in pin.variants if other is not before]
    replaces = "fetched" in origins and not also
    if replaces and enough:
        kept = [other for other in kept if _just_approved(other, approval)]
    variants = sorted([*kept, variant], key=lambda one: (one.seen, one.definition.digest))
    pending = [
        p
        for p in pin.pending
        if p.origin == "twice"
        or (p.origin == "fetched" and replaces and kept and not enough)
        or not (p.definition and stands_for(variant, p.definition))
    ]
    return Pin(tuple(_settled(other, approval) for other in variants), tuple(pending)), variant


def approve_removal(pin: Pin, approval: Approval) -> Pin:
    """Drop the item's approvals, never its denial. Raises LookupError unless a removal is pending."""
    if Pending("removed") not in pin.pending:
        raise LookupError("removal")
    return pin._replace(
        variants=tuple(variant for variant in pin.variants if _just_approved(variant, approval)),
        pending=tuple(pending for pending in pin.pending if pending.origin != "removed"),
    )


def deny(pin: Pin, denial: Denial) -> Pin:
    """Drop every approval, so that deleting the denial by hand leaves the item pending. One text is kept."""
    texts = [pending for pending in pin.pending if pending.definition]
    texts += [Pending("fetched", variant.definition) for variant in pin.variants if variant.definition.known]
    return Pin((), tuple(texts[:1]), denial)


def discard(pin: Pin, unwanted: Sequence[Definition]) -> Pin:
    """Forget these texts, approved or not, without denying the name."""
    return pin._replace(
        variants=tuple(variant for variant in pin.variants if variant.definition not in unwanted),
        pending=tuple(pending for pending in pin.pending if pending.definition not in unwanted),
    )


def frozen_paths(pin: Pin, definition: Definition) -> tuple[str, ...]:
    """The variant's own, or for a new text those of the variants that it follows."""
    variants = [variant for variant in pin.variants if variant.definition == definition] or pin.variants
    return tuple(path for variant in variants for path in variant.frozen)


def freezable(definition: Definition, paths: Sequence[str]) -> tuple[str, ...]:
    """Those of the paths that the definition has, and that may be frozen."""
    found = set()
    for path in set(paths).difference(UNFREEZABLE):
        try:
            pointer.get(definition.value, path)
        except LookupError:
            continue
        found.add(path)
    return tuple(sorted(found))


def with_signatures(entry: Entry, *added: Signature) -> Entry:
    """The entry with these added, and without those that no longer back anything."""
    signatures = dict.fromkeys((*entry.signatures, *added))
    kept = [one for one in signatures if statements.in_force(entry, statements.parse(one.statement))]
    return entry._replace(signatures=tuple(kept))


def decision_time(entries: Sequence[Entry], now: datetime) -> datetime:
    """Now, or just after the last signature or denial: their order counts, and clocks differ a little."""
    signed = [statements.parse(one.statement).at for entry in entries for one in entry.signatures]
    denied = [pin.denial.at for entry in entries for pin in entry.pins.values() if pin.denial]
    latest = max((at for at in signed + denied if at and at < now + CLOCK_SKEW), default=times.EARLIEST)
    return max(now, latest + timedelta(seconds=1))


def _just_approved(variant: Variant, approval: Approval) -> bool:
    return variant.seen and any(
        (other.by, other.at) == (approval.by, approval.at) for other in variant.approvals
    )


def _settled(variant: Variant, approval: Approval) -> Variant:
    """A bare url cannot stand beside other launches, so the reviewer who keeps it approves it."""
    return Variant(variant.definition, (approval,)) if variant.bare else variant
