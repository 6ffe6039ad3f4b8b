"""Verify: what a server lists, and what waits in the lock, against what is approved."""

from collections.abc import Container

from mcplock.core.items import LAUNCH, Catalog, Definition, Item
from mcplock.core.lock import Pending
from mcplock.core.results import Difference
from mcplock.core.trust import Trust, stands_for
from mcplock.errors import McplockError


def drift(trust: Trust, catalog: Catalog, *, guarded: bool = True) -> list[Difference]:
    """Every way in which a whole catalog differs from the approvals.

    Raises McplockError if it has no tools where some are approved, which is seldom a real change.
    """
    gone = missing(trust, catalog)
    if any(item.kind == "tool" for item in gone) and not any(item.kind == "tool" for item in catalog):
        raise McplockError(
            "The server lists no tools at all, though some are approved.",
            "That usually means missing credentials: check its variables and headers.",
        )
    listed = (judge(trust, item, definitions, guarded=guarded) for item, definitions in catalog.items())
    return [*filter(None, listed), *(_difference(trust, item, Pending("removed")) for item in gone)]


def judge(trust: Trust, item: Item, listed: list[Definition], *, guarded: bool = True) -> Difference | None:
    """The verdict on one item: None if it is as approved. `guarded`: every client goes through the guard."""
    live, pin = listed[0], trust.entry.pin(item)
    if pin.denial:
        reason = f"{pin.denial.by} denied it, but a client starts this server without the guard"
        return None if guarded else Difference(item, "exposed", None, tuple(listed), reason)
    if len(listed) > 1:
        return _difference(trust, item, pending_for(listed))
    variant = trust.match(item, live)
    if variant is None:
        for variant in pin.variants:
            if stands_for(variant, live):
                shown = variant.definition if variant.definition.known else live
                reason = trust.objection(item, variant)
                return Difference(item, "unapproved", baseline(trust, item), (shown,), reason, recorded=True)
        return _difference(trust, item, Pending("fetched", live))
    if variant.frozen and variant.definition != live and not guarded:
        reason = "a frozen path has another value, and a client starts this server without the guard"
        return Difference(item, "exposed", variant.definition, (live,), reason)
    return None


def missing(trust: Trust, listed: Container[Item]) -> list[Item]:
    """Items that the server should have listed. One that only the proxy ever saw need not be."""
    return [
        item
        for item, pin in trust.entry.pins.items()
        if item not in listed and item != LAUNCH and not pin.denial
        if any(not variant.seen for variant in pin.variants)
    ]


def waiting(trust: Trust) -> list[Difference]:
    """What the lock holds for review: pending changes, and approvals that do not count."""
    found = []
    for item, pin in trust.entry.pins.items():
        if pin.denial:
            continue
        found += [_difference(trust, item, pending) for pending in pin.pending]
        if len(trust.approved(item)) < len(pin.variants):
            old = baseline(trust, item)
            found += [
                Difference(item, "unapproved", old, (variant.definition,), reason, recorded=True)
                for variant in pin.variants
                if (reason := trust.objection(item, variant))
            ]
    return merged(found)


def merged(*groups: list[Difference]) -> list[Difference]:
    """In the lock's order, each difference once; the first to name it wins."""
    unique: dict[object, Difference] = {}
    for group in groups:
        for found in group:
            unique.setdefault((found.item, found.new), found)
    return sorted(unique.values(), key=lambda found: found.item.order())


def baseline(trust: Trust, item: Item) -> Definition | None:
    """What to show a change against. Never text that is not approved, or the diff would hide it."""
    variants = sorted(trust.approved(item), key=lambda variant: variant.seen)
    return variants[0].definition if variants else None


def pending_for(listed: list[Definition] | tuple[Definition, ...]) -> Pending:
    """How the lock records what a fetch listed under one name."""
    if len(listed) > 1:
        return Pending(
            "twice", Definition.of([twin.value for twin in sorted(listed, key=lambda d: d.digest)])
        )
    return Pending("fetched", listed[0]) if listed else Pending("removed")


def _difference(trust: Trust, item: Item, pending: Pending) -> Difference:
    pin, old = trust.entry.pin(item), baseline(trust, item)
    recorded = pending in pin.pending
    if pending.definition is None:
        return Difference(
            item, "removed", old or next((v.definition for v in pin.variants), None), (), "", recorded
        )
    if pending.origin == "twice":
        twins = tuple(map(Definition.of, pending.definition.value))
        return Difference(
            item, "twice", old, twins, "a name that is listed twice can only be denied", recorded
        )
    reason = "a client was served this, and the proxy blocked it" if pending.origin == "seen" else ""
    for variant in pin.variants:
        if variant.definition == pending.definition:
            reason = trust.objection(item, variant)
    return Difference(item, "changed" if old else "added", old, (pending.definition,), reason, recorded)
