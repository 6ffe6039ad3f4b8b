"""`status`: the inventory, offline."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from mcplock import seen
from mcplock.core import record, verify
from mcplock.core.items import LAUNCH, Item
from mcplock.core.results import Problem, Report, ServerResult
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.workflows import inventory, verifying
from mcplock.workflows.inventory import Server

WARN_AHEAD = timedelta(days=14)


class Row(NamedTuple):
    server: Server
    result: ServerResult  # of an offline verify
    approved: dict[str, int] = {}  # by kind  # noqa: RUF012
    pending: tuple[Item, ...] = ()
    denied: tuple[Item, ...] = ()
    expiring: tuple[tuple[Item, datetime], ...] = ()
    blocked: tuple[Item, ...] = ()  # by the proxy, and not yet in the lock

    @property
    def failures(self) -> list[McplockError | Problem]:
        return [*self.result.errors, *self.result.problems]

    @property
    def state(self) -> str:
        if self.result.errors:
            return "error"
        if self.server.disabled:
            return "disabled"
        if self.server.entry is None:
            return "not pinned"
        if LAUNCH in self.denied:
            return "denied"
        if self.server.left and not self.server.configured:
            return "left config"
        if any(not one.recorded for one in self.result.differences):
            return "launch changed"
        return "pending" if self.pending else "not approved" if self.result.problems else "pinned"


def take(project: Project, configs: Sequence[str]) -> tuple[list[Row], Report]:
    found = inventory.take(project, configs)
    report = verifying.check(project, found, verifying.Options(offline=True), lambda done, waiting: None)
    return [_row(project, found.servers[result.name], result) for result in report.servers], report


def newly_blocked(project: Project, name: str) -> list[Item]:
    """The items for which the proxy blocked a text that the lock does not hold, pending or approved."""
    entry = project.entry(name)
    news = {
        item
        for item, text in seen.blocked(project.lock_path, name)
        if record.is_news(entry.pin(item), text) and text not in entry.pin(item).texts()
    }
    return sorted(news, key=Item.order)


def _row(project: Project, server: Server, result: ServerResult) -> Row:
    try:
        trust = project.trust(server.name)
    except McplockError:
        return Row(server, result)
    items = sorted(trust.entry.pins, key=Item.order)
    return Row(
        server,
        result,
        Counter(item.kind for item in items if item != LAUNCH and trust.approved(item)),
        tuple(dict.fromkeys(one.item for one in verify.waiting(trust))),
        tuple(item for item in items if trust.entry.pin(item).denial),
        _expiring(trust),
        tuple(newly_blocked(project, server.name)),
    )


def _expiring(trust: Trust) -> tuple[tuple[Item, datetime], ...]:
    """What counts today and would not a fortnight from now, the soonest first."""
    later = Trust(trust.entry, trust.policy, trust.now + WARN_AHEAD)
    if (trust.next_expiry() or later.now + WARN_AHEAD) > later.now:
        return ()
    found = [
        (item, min(approval.expires for approval in trust.counted(item, variant) if approval.expires))
        for item in trust.entry.pins
        for variant in trust.approved(item)
        if not variant.bare and later.objection(item, variant)
    ]
    return tuple(sorted(found, key=lambda pair: pair[1]))
