"""Recording what was fetched or blocked as pending. Nothing here adds or removes an approval."""

from collections.abc import Iterable

from mcplock.core import verify
from mcplock.core.items import LAUNCH, Catalog, Definition, Item
from mcplock.core.lock import Entry, Pending, Pin
from mcplock.core.trust import Trust, stands_for


def fetched(trust: Trust, catalog: Catalog) -> Entry:
    """The entry with this fetch in place of the last one. The catalog includes the launch."""
    found = {
        difference.item: verify.pending_for(difference.new)
        for difference in verify.drift(trust, catalog)
        if difference.change != "unapproved"
    }
    pins = {}
    for item in trust.entry.pins.keys() | found.keys():
        pin, listed = trust.entry.pin(item), catalog.get(item)
        if pin.denial:  # its text is kept current, so that it can be approved by name
            pins[item] = _with_fetched(pin, verify.pending_for(listed)) if listed else pin
        elif item in found or not _awaits_signatures(trust, item, listed or []):
            pins[item] = _with_fetched(_with_text(trust, item, listed or []), found.get(item))
    return trust.entry.with_pins(pins)


def launch(trust: Trust, definition: Definition) -> Entry:
    """The entry with a launch that nobody has used yet."""
    pin = trust.entry.pin(LAUNCH)
    known = any(stands_for(variant, definition) for variant in pin.variants)
    return trust.entry.with_pins(
        {LAUNCH: _with_fetched(pin, None if known else Pending("fetched", definition))}
    )


def seen(trust: Trust, blocked: Iterable[tuple[Item, Definition]]) -> Entry:
    """The entry with what the proxy blocked, each as one more pending change."""
    pins: dict[Item, Pin] = {}
    for item, definition in blocked:
        pin = pins.get(item, trust.entry.pin(item))
        if is_news(pin, definition):
            pins[item] = pin._replace(pending=in_order([*pin.pending, Pending("seen", definition)]))
    return trust.entry.with_pins(pins)


def is_news(pin: Pin, blocked: Definition) -> bool:
    return not (
        pin.denial
        or Pending("seen", blocked) in pin.pending
        or any(stands_for(variant, blocked) for variant in pin.variants)
    )


def in_order(pending: Iterable[Pending]) -> tuple[Pending, ...]:
    return tuple(
        sorted(pending, key=lambda one: (one.origin == "seen", one.definition and one.definition.digest))
    )


def _with_fetched(pin: Pin, pending: Pending | None) -> Pin:
    if pending in pin.pending:
        return pin
    kept = [earlier for earlier in pin.pending if earlier.origin == "seen"]
    return pin._replace(pending=(pending, *kept) if pending else tuple(kept))


def _awaits_signatures(trust: Trust, item: Item, listed: list[Definition]) -> bool:
    """A change that some reviewers have approved stays pending, and so still replaces the old text."""
    pin = trust.entry.pin(item)
    return any(
        Pending("fetched", variant.definition) in pin.pending and stands_for(variant, live)
        for variant in pin.variants
        for live in listed
        if variant not in trust.approved(item)
    )


def _with_text(trust: Trust, item: Item, listed: list[Definition]) -> Pin:
    """A bare digest that has to be reviewed gets its text, since nobody can review a digest."""
    pin = trust.entry.pin(item)
    if len(listed) != 1 or not any(
        v.definition == listed[0] and not v.definition.known for v in pin.variants
    ):
        return pin
    if trust.match(item, listed[0]):
        return pin
    variants = [v._replace(definition=listed[0]) if v.definition == listed[0] else v for v in pin.variants]
    return pin._replace(variants=tuple(variants))
