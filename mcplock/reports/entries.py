"""The body of a report, before it gets the form of a terminal, Markdown or HTML. All of it is safe."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcplock.core.items import LAUNCH, Definition, Item
from mcplock.core.results import Difference, Finding, Report, ServerResult
from mcplock.diff import PathChange, changes
from mcplock.diff.rows import Row, Sign, change_rows, excerpt, value_rows
from mcplock.reports import summary
from mcplock.reports.summary import Remark, Tone
from mcplock.safe import safe

_MANY = 3  # items with the identical change, from which on it is shown once


class Block(NamedTuple):
    caption: str
    rows: Sequence[Row] = ()
    tone: Tone | None = None  # for a finding, by its severity


class Entry(NamedTuple):
    verb: str
    title: str
    blocks: Sequence[Block] = ()
    members: str = ""  # the names of the items that share this change


class Section(NamedTuple):
    server: str
    remarks: list[Remark]
    entries: Iterator[Entry]


def sections(report: Report) -> Iterator[Section]:
    """One for each server that there is something to say about."""
    findings = summary.findings_by_server(report)
    servers = {server.name: server for server in report.servers}
    for name in servers | findings:
        server, found = servers.get(name) or ServerResult(name), findings.get(name, [])
        remarks = summary.remarks(server)
        if report.command == "lock":
            if remarks or server.differences:
                yield Section(summary.name(name), remarks, map(_brief, server.differences))
        elif remarks or server.differences or found:
            yield Section(summary.name(name), remarks, _entries(server, found))


def compared(old: Definition | None, new: Definition) -> list[PathChange]:
    """Empty where there are not two texts to compare."""
    return changes(old.value, new.value) if old and old.known and new.known and old != new else []


def blocks(difference: Difference, findings: Iterable[Finding] = ()) -> list[Block]:
    """All that there is to say about one difference."""
    return [*_reason(difference), *_texts(difference), *_finding_blocks(findings)]


def whole(sign: Sign, definition: Definition, caption: str = "") -> Block:
    if definition.known:
        return Block(caption, value_rows(sign, definition.value))
    return Block(
        "the lock holds no text for it, only a digest", [Row(sign, f"sha256 {safe(definition.digest)}")]
    )


def _entries(server: ServerResult, findings: list[Finding]) -> Iterator[Entry]:
    unplaced: dict[tuple[Item, str], list[Finding]] = {}
    for finding in findings:
        unplaced.setdefault((finding.item, finding.digest), []).append(finding)
    found = [(one, compared(one.old, one.new[0]) if _may_share(one) else []) for one in server.differences]
    shared = _shared(found)
    for difference, paths in found:
        flagged = [one for new in difference.new for one in unplaced.pop((difference.item, new.digest), [])]
        own = [change for change in paths if change.key not in shared]
        if not paths:
            body = blocks(difference, flagged)
        elif own or flagged or difference.reason:
            others = ", ".join(safe(change.pointer) for change in paths if change.key in shared)
            also = [Block(f"and, as shown below for several items: {others}")] if others else []
            body = [*_reason(difference), *map(_change_block, own), *also, *_finding_blocks(flagged)]
        else:
            continue
        yield Entry(summary.VERBS[difference.change], summary.title(difference.item), body)
    yield from _shared_entries(shared.values())
    for (item, _), flagged in unplaced.items():
        yield Entry("flagged", summary.title(item), _finding_blocks(flagged))


def _may_share(difference: Difference) -> bool:
    return difference.change == "changed" and len(difference.new) == 1 and bool(difference.item.name)


def _shared(found: list[tuple[Difference, list[PathChange]]]) -> dict[object, tuple[PathChange, list[Item]]]:
    by_key: dict[object, tuple[PathChange, list[Item]]] = {}
    for difference, paths in found:
        for change in paths:
            by_key.setdefault(change.key, (change, []))[1].append(difference.item)
    return {key: (change, items) for key, (change, items) in by_key.items() if len(set(items)) >= _MANY}


def _shared_entries(shared: Iterable[tuple[PathChange, list[Item]]]) -> Iterator[Entry]:
    by_items: dict[tuple[Item, ...], list[Block]] = {}
    for change, items in shared:
        by_items.setdefault(tuple(dict.fromkeys(items)), []).append(_change_block(change))
    for members, body in by_items.items():
        kinds = {item.kind for item in members}
        counted = summary.count(len(members), kinds.pop() if len(kinds) == 1 else "item")
        yield Entry("changed", f"{counted} in the same way", body, summary.names(members))


def _brief(difference: Difference) -> Entry:
    reason = f" ({safe(difference.reason)})" if difference.reason else ""
    return Entry(summary.VERBS[difference.change], summary.title(difference.item) + reason)


def _reason(difference: Difference) -> list[Block]:
    return [Block(f"note: {safe(difference.reason)}")] if difference.reason else []


def _texts(difference: Difference) -> Iterator[Block]:
    old, listed = difference.old, difference.new
    if difference.change == "decision":
        return
    if old and not listed:
        yield whole("-", old)
    elif old and not old.known and old not in listed:
        yield whole("-", old)._replace(caption="the lock holds only a digest of the approved text")
    for number, new in enumerate(listed, 1):
        if len(listed) > 1:
            yield Block(f"definition {number} of {len(listed)}" + (", as approved" if new == old else ""))
        if paths := compared(old, new):
            yield from map(_change_block, paths)
            if difference.item == LAUNCH:  # an argument means little without its command
                yield whole("|", new, "the whole launch is now")
        else:
            if old and old.known and not new.known and old != new:
                yield whole("-", old)
            yield whole("|" if new == old else "+", new)


def _change_block(change: PathChange) -> Block:
    return Block(f"{change.verb} {safe(change.pointer)}" if change.pointer else "", change_rows(change))


def _finding_blocks(findings: Iterable[Finding]) -> list[Block]:
    order = list(summary.SEVERITIES)
    return list(map(finding_block, sorted(findings, key=lambda one: order.index(one.severity))))


def finding_block(finding: Finding) -> Block:
    place = f" at {safe(finding.pointer)}" if finding.pointer else ""
    caption = f"{finding.severity} {safe(finding.rule)}{place}: {safe(finding.message)}"
    rows = [excerpt(finding.text, finding.start, finding.end)] if finding.text else []
    return Block(caption, rows, summary.SEVERITIES[finding.severity])
