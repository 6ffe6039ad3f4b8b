"""The body of a report, before it gets the form of a terminal, Markdown or HTML. All of it is safe."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcplock.core.items import LAUNCH, Definition, Item
from mcplock.core.results import Difference, Finding, Report, ServerResult
from mcplock.diff import PathChange, changes
from mcplock.diff.rows import Row, Sign, change_rows, excerpt, value_rows
from mcplock.reports import summary
from mcplock.reports.sharing import Case, Group, split
from mcplock.reports.summary import Remark, Tone
from mcplock.safe import safe


class Block(NamedTuple):
    caption: str
    rows: Sequence[Row] = ()
    tone: Tone | None = None  # for a finding, by its severity


class Entry(NamedTuple):
    verb: str
    title: str
    blocks: Sequence[Block]
    members: str = ""  # the names of the items that share this change


class Section(NamedTuple):
    server: str
    remarks: list[Remark]
    entries: list[Entry]


def sections(report: Report) -> Iterator[Section]:
    """One for each server that there is something to say about."""
    findings = summary.findings_by_server(report)
    servers = {server.name: server for server in report.servers}
    for name in servers | findings:
        server, found = servers.get(name) or ServerResult(name), findings.get(name, [])
        remarks = summary.remarks(server)
        if report.command == "lock":  # the summary names what was recorded, and `diff` shows it
            remarks += [_reason_remark(one) for one in server.differences if one.reason]
            if remarks:
                yield Section(summary.name(name), remarks, [])
        elif remarks or server.differences or found:
            yield Section(summary.name(name), remarks, sorted(_entries(server, found), key=_urgency))


def _compared(old: Definition | None, new: Definition) -> list[PathChange]:
    """Empty where there are not two texts to compare."""
    return changes(old.value, new.value) if old and old.known and new.known and old != new else []


def blocks(difference: Difference, findings: Iterable[Finding] = ()) -> list[Block]:
    """All that there is to say about one difference."""
    return [*_reason(difference.reason), *_texts(difference), *_finding_blocks(findings)]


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
    cases = [
        Case(
            difference,
            _compared(difference.old, difference.new[0]) if _may_share(difference) else [],
            [one for new in difference.new for one in unplaced.pop((difference.item, new.digest), [])],
        )
        for difference in server.differences
    ]
    groups, rests = split(cases)
    yield from map(_group_entry, groups)
    for case, rest in zip(cases, rests, strict=True):
        if body := _own_blocks(case, rest):
            yield Entry(summary.VERBS[case.difference.change], summary.title(case.difference.item), body)
    texts = Counter(item for item, _ in unplaced)
    for (item, digest), flagged in unplaced.items():
        which = [Block(f"in its text with sha256 {safe(digest)}")] if texts[item] > 1 else []
        yield Entry("flagged", summary.title(item), which + _finding_blocks(flagged))


def _group_entry(group: Group) -> Entry:
    items = dict.fromkeys(member.item for member in group.members)
    kinds = {item.kind for item in items}
    counted = summary.count(len(items), kinds.pop() if len(kinds) == 1 else "item")
    body = [*_reason(group.reason), *map(_change_block, group.paths), *_finding_blocks(group.findings)]
    return Entry("changed", f"{counted} in the same way", body, summary.names(items))


def _may_share(difference: Difference) -> bool:
    return difference.change == "changed" and len(difference.new) == 1 and bool(difference.item.name)


def _own_blocks(case: Case, rest: Case) -> list[Block]:
    """Empty if all of it is shown with other items."""
    if not case.paths:
        return blocks(case.difference, case.findings)
    body = [
        *_reason(rest.difference.reason),
        *map(_change_block, rest.paths),
        *_finding_blocks(rest.findings),
    ]
    if body and len(rest.paths) < len(case.paths):
        own = {change.pointer for change in rest.paths}
        others = ", ".join(safe(change.pointer) for change in case.paths if change.pointer not in own)
        body.append(Block(f"and in the same way as others: {others}"))
    return body


def _urgency(entry: Entry) -> tuple[bool, bool, bool, int]:
    """The launch, then what lint fears most, then what most items share. Removed text can do least harm."""
    alarming = any(block.tone == "bad" for block in entry.blocks)
    verbs = [*summary.VERBS.values(), "flagged"]
    rank = len(verbs) if entry.verb == "removed" else verbs.index(entry.verb)
    return entry.title != LAUNCH.kind, not alarming, not entry.members, rank


def _reason_remark(difference: Difference) -> Remark:
    return Remark("note", "quiet", f"{summary.title(difference.item)}: {safe(difference.reason)}")


def _reason(reason: str) -> list[Block]:
    return [Block(f"note: {safe(reason)}")] if reason else []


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
        if paths := _compared(old, new):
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
    named = finding.pointer.endswith(f"/{finding.text}")  # a key, which the caption shows already
    rows = [excerpt(finding.text, finding.start, finding.end)] if finding.text and not named else []
    return Block(caption, rows, summary.SEVERITIES[finding.severity])
