"""A report as separate alerts on the lock's lines, for SARIF and for workflow annotations."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.items import Item
from mcplock.core.results import DRIFT, Report, Severity
from mcplock.reports import summary
from mcplock.reports.entries import Block, blocks, finding_block
from mcplock.reports.terminal import Terminal
from mcplock.reports.text import block_lines
from mcplock.safe import safe

Level: TypeAlias = Literal["error", "warning", "note"]

LEVELS: dict[Severity, Level] = {"high": "error", "medium": "warning", "low": "note"}


class Alert(NamedTuple):
    rule: str
    level: Level
    server: str
    item: Item | None
    identity: str  # tells it from other alerts of this rule on this item
    title: str  # safe, as are the lines
    lines: list[str]


def alerts(report: Report) -> Iterator[Alert]:
    level: Level = "error" if report.exit_code == DRIFT else "warning"
    for server in report.servers:
        name = summary.name(server.name)
        for rule, message, hint in server.problems:
            lines = [f"hint: {safe(hint)}"] if hint else []
            yield Alert(rule, level, server.name, None, message, f"{name}: {safe(message)}", lines)
        for one in server.differences:
            title = f"{name}: {summary.VERBS[one.change]} {summary.title(one.item)}"
            lines = [] if report.command == "lock" else _lines(blocks(one))
            digests = " ".join(new.digest for new in one.new)
            yield Alert(f"drift/{one.change}", level, server.name, one.item, digests, title, lines)
    for finding in report.findings:
        title = f"{summary.name(finding.server)}: {safe(finding.rule)} in {summary.title(finding.item)}"
        identity = f"{finding.digest} {finding.pointer} {finding.start}"
        lines = _lines([finding_block(finding)])
        yield Alert(
            finding.rule, LEVELS[finding.severity], finding.server, finding.item, identity, title, lines
        )


def notices(report: Report) -> Iterator[tuple[Level, str | None, list[str]]]:
    """What is not about the lock's content: the level, the server if there is one, and safe lines."""
    for error in report.errors:
        yield "error", None, _remark("", summary.error_remark(error))
    for server in report.servers:
        lead = f"{summary.name(server.name)}: "
        for error in server.errors:
            yield "error", server.name, _remark(lead, summary.error_remark(error))
        for note in server.notes:
            yield "note", server.name, [lead + safe(note)]
        if server.unchecked:
            yield "note", server.name, [f"{lead}unchecked: {safe(server.unchecked)}"]


def _remark(lead: str, remark: summary.Remark) -> list[str]:
    hint = [f"hint: {remark.hint}"] if remark.hint else []
    return [lead + remark.message, *(f"| {line}" for line in remark.quoted), *hint]


def _lines(body: Iterable[Block]) -> list[str]:
    return list(block_lines(body, Terminal(), indent=""))
