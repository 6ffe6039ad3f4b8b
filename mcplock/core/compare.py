"""One server in two locks."""

from mcplock.core import times, verify
from mcplock.core.items import Definition, Item
from mcplock.core.lock import Pending, Pin, Variant
from mcplock.core.results import Difference
from mcplock.core.trust import Trust

_REMOVAL = "pending removal"


def differences(old: Trust, new: Trust) -> list[Difference]:
    items = sorted(old.entry.pins.keys() | new.entry.pins.keys(), key=Item.order)
    return [found for item in items for found in _of_item(old, new, item)]


def _of_item(old: Trust, new: Trust, item: Item) -> list[Difference]:
    before, after = _states(old, item), _states(new, item)
    baseline = verify.baseline(old, item)
    approved, kept = ({variant.definition for variant in trust.approved(item)} for trust in (old, new))
    found = []
    for text, state in after.items():
        if before.get(text) == state:
            continue
        if text is None:
            found.append(
                Difference(item, "removed" if state == _REMOVAL else "decision", baseline, (), state)
            )
        elif text in approved:
            found.append(Difference(item, "decision", text, (text,), f"{state}; was {before[text]}"))
        else:
            also = "; the old text stays approved too" if {text, baseline} <= kept else ""
            found.append(
                Difference(item, "changed" if baseline else "added", baseline, (text,), state + also)
            )
    replaced = any(one.change == "changed" and one.new[0] in kept for one in found)
    for text, state in before.items():
        if text is None and text not in after and state != _REMOVAL:
            found.append(Difference(item, "decision", None, (), f"no longer {state}"))
        elif text is not None and text not in after and not (replaced and text == baseline):
            found.append(Difference(item, "removed", text, (), f"was {state}"))
    return found


def _states(trust: Trust, item: Item) -> dict[Definition | None, str]:
    """How the lock stands on each text. None is for what holds of the name as a whole."""
    pin = trust.entry.pin(item)
    states: dict[Definition | None, str] = {one.definition: "pending" for one in pin.pending}
    if Pending("removed") in pin.pending:
        states[None] = _REMOVAL
    states |= {variant.definition: standing(trust, item, variant) for variant in pin.variants}
    if pin.denial:
        states = dict.fromkeys(states, "denied") | {None: denial_text(pin)}
    return states


def standing(trust: Trust, item: Item, variant: Variant) -> str:
    """All that the lock says about a variant, in words."""
    approvals = [
        f"{approval.by}"
        + (f" at {times.text(approval.at)}" if approval.at else "")
        + (" in bulk" if approval.bulk else "")
        + (f" until {times.text(approval.expires)}" if approval.expires else "")
        + (f" ({approval.note})" if approval.note else "")
        for approval in variant.approvals
    ]
    parts = [f"approved by {', '.join(approvals)}" if approvals else "a bare url"]
    if variant.frozen:
        parts.append(f"frozen at {', '.join(variant.frozen)}")
    if variant.seen:
        parts.append("seen by the proxy only")
    if objection := trust.objection(item, variant):
        parts.append(f"pending, as {objection}")
    return "; ".join(parts)


def denial_text(pin: Pin) -> str:
    if not pin.denial:
        return ""
    by, at, note = pin.denial
    return f"denied by {by}" + (f" at {times.text(at)}" if at else "") + (f" ({note})" if note else "")
