"""The report for a terminal or a log: a summary, the details, and what to run next."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from mcplock.core.items import Definition
from mcplock.core.results import Difference, Finding, Report
from mcplock.reports import summary
from mcplock.reports.summary import Remark
from mcplock.reports.terminal import Terminal
from mcplock.safe import safe

if TYPE_CHECKING:  # a clean run has no use for the diff, and does not load it
    from mcplock.reports.entries import Block, Entry

_SIGNS = {"-": "bad", "+": "good", "|": "", "?": "warn"}
_FEW = 3  # differences; the details of more than these do not fit on the summary's screen


def render(report: Report, color: bool, width: int | None) -> Iterator[str]:
    terminal = stdout_terminal(color, width)
    yield _chunk(_summary(report, terminal))
    if report.findings or any(
        one.differences or one.problems or one.errors or one.notes for one in report.servers
    ):
        yield from _details(report, terminal)
    if report.next_step:  # never wrapped, so that its commands can be copied
        yield _chunk(["", *stdout_terminal(color, None).lines("", safe(report.next_step), "bold")])


def stdout_terminal(color: bool, width: int | None) -> Terminal:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return Terminal(color, width, "" if encoding.lower().startswith("utf") else encoding)


def difference_lines(
    difference: Difference, findings: Iterable[Finding] = (), *, color: bool, width: int | None
) -> list[str]:
    """One item's body, without a heading."""
    from mcplock.reports.entries import blocks

    return list(block_lines(blocks(difference, findings), stdout_terminal(color, width)))


def definition_lines(definition: Definition, *, color: bool, width: int | None) -> list[str]:
    from mcplock.reports.entries import whole

    return list(block_lines([whole("|", definition)], stdout_terminal(color, width)))


def block_lines(blocks: Iterable["Block"], terminal: Terminal, indent: str = "  ") -> Iterator[str]:
    for block in blocks:
        if block.tone:
            yield from terminal.lines(f"{indent}! ", block.caption, block.tone)
        elif block.caption:
            yield from terminal.lines(f"{indent}@ ", block.caption, "place")
        for sign, text, spans in block.rows:
            style = _SIGNS[sign]
            yield from terminal.lines(
                f"{indent}{sign} ", text, style, lead_style=style or "quiet", spans=spans
            )


def remark_lines(remarks: Iterable[Remark], terminal: Terminal) -> Iterator[str]:
    for remark in remarks:
        yield from terminal.lines(f"{remark.word}: ", remark.message, lead_style=remark.tone)
        for line in remark.quoted:
            yield from terminal.lines("  | ", line, "quiet")
        if remark.hint:
            yield from terminal.lines("  hint: ", remark.hint, lead_style="quiet")


def _summary(report: Report, terminal: Terminal) -> Iterator[str]:
    word, tone, detail = summary.headline(report)
    yield from terminal.lines(f"{word}: ", detail, "bold", lead_style=tone)
    statuses = summary.statuses(report)
    column = max((len(status.word) for _, status in statuses), default=0)
    differences = sum(len(server.differences) for server in report.servers)
    findings = summary.findings_by_server(report)
    for server, (word, tone, detail) in statuses:
        text = summary.name(server.name) + (f": {detail}" if detail else "")
        yield from terminal.lines(f"  {word:{column}}  ", text, lead_style=tone)
        if differences > _FEW or report.command in ("lock", "lint"):
            for label, tone, names in summary.named(report, server, findings.get(server.name, [])):
                yield from terminal.lines(f"{'':{column + 4}}{label}: ", names, "quiet", lead_style=tone)
    if report.errors:
        yield ""
        yield from remark_lines(map(summary.error_remark, report.errors), terminal)


def _details(report: Report, terminal: Terminal) -> Iterator[str]:
    from mcplock.reports.entries import sections

    for section in sections(report):
        yield _chunk(
            ["", *terminal.lines("== ", section.server, "bold"), *remark_lines(section.remarks, terminal)]
        )
        for entry in section.entries:
            yield _chunk(_entry(entry, terminal))


def _entry(entry: "Entry", terminal: Terminal) -> Iterator[str]:
    yield ""
    yield from terminal.lines(f"{entry.verb} ", entry.title, "bold", lead_style=summary.tone_of(entry.verb))
    if entry.members:
        yield from terminal.lines("  in: ", entry.members, lead_style="quiet")
    yield from block_lines(entry.blocks, terminal)


def _chunk(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"
