"""The report for a pull request or a job summary.

Foreign text only ever stands in a code span or a fence, where no link, mention, image or tag works.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcplock import limits
from mcplock.core.results import Report
from mcplock.reports import summary
from mcplock.reports.entries import Entry, sections
from mcplock.reports.terminal import Terminal
from mcplock.reports.text import block_lines, remark_lines
from mcplock.safe import safe

_ICONS = {"good": "✅", "bad": "❌", "warn": "⚠", "quiet": "➖"}
_NOTICE_BYTES = 20_000  # kept free for saying what did not fit
_NAMED_BYTES = 15_000


class _Piece(NamedTuple):
    label: str  # names it, should it not fit
    text: str


def render(report: Report) -> Iterator[str]:
    word, tone, detail = summary.headline(report)
    head = f"## {_ICONS[tone]} mcplock {report.command}: {word}\n\n{_prose(detail)}\n\n"
    last = [_Piece("the next step", f"\n{_prose(safe(report.next_step))}\n")] if report.next_step else []
    last, lost = _fitting(last, _NOTICE_BYTES)
    room = limits.MARKDOWN_BYTES - _NOTICE_BYTES - _size(head) - sum(_size(piece.text) for piece in last)
    shown, left_out = _fitting(_pieces(report), room)
    yield head
    if left_out or lost:
        yield _notice(report, left_out + lost)
    yield from (piece.text for piece in shown + last)


def _pieces(report: Report) -> Iterator[_Piece]:
    findings = summary.findings_by_server(report)
    for server, (word, tone, detail) in summary.statuses(report):
        name = summary.name(server.name)
        told = _code(detail) if server.unchecked else detail  # only that part can be foreign
        lines = [f"- {_ICONS[tone]} **{word}** {_code(name)}{': ' if told else ''}{told}\n"]
        for label, _, names in summary.named(report, server, findings.get(server.name, [])):
            lines.append(f"  - {label}: {_code(names)}\n")
        yield _Piece(name, "".join(lines))
    for error in report.errors:
        yield _Piece("an error", _fenced(remark_lines([summary.error_remark(error)], Terminal()), "text"))
    for section in sections(report):
        remarks = _fenced(remark_lines(section.remarks, Terminal()), "text")
        yield _Piece(section.server, f"\n### {_code(section.server)}\n{remarks}\n")
        yield from (_Piece(f"{section.server}: {one.title}", _entry(one)) for one in section.entries)


def _entry(entry: Entry) -> str:
    members = f"\n{_code(entry.members)}\n" if entry.members else ""
    body = _fenced(block_lines(entry.blocks, Terminal(), indent=""), "diff")
    return f"\n#### {entry.verb} {_code(entry.title)}\n{members}{body}"


def _fitting(pieces: Iterable[_Piece], room: int) -> tuple[list[_Piece], list[str]]:
    """A piece is shown whole or not at all, and a large one does not push out those after it."""
    shown, left_out = [], []
    for piece in pieces:
        if _size(piece.text) <= room:
            room -= _size(piece.text)
            shown.append(piece)
        else:
            left_out.append(piece.label)
    return shown, left_out


def _notice(report: Report, left_out: list[str]) -> str:
    named, unnamed = _fitting((_Piece("", f"> - {_code(label)}\n") for label in left_out), _NAMED_BYTES)
    more = f"> - and {len(unnamed):,} more\n" if unnamed else ""
    return (
        f"> **This report is not complete.** GitHub shows at most 1 MiB, and {len(left_out):,} of its parts "
        f"did not fit. To see everything, run `mcplock {report.command}` with `--format text` or "
        f"`--format html`. Left out:\n>\n{''.join(piece.text for piece in named)}{more}\n"
    )


def _size(text: str) -> int:
    return len(text.encode())


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks = _ticks(text, 1)
    if len(ticks) > 64:  # parsers give up on a span between very many
        return _code(text.replace("`", "⟨U+0060 GRAVE ACCENT⟩"))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _fenced(lines: Iterable[str], language: str) -> str:
    """Every line starts with a sign or a word of ours, so none can close the fence, however long."""
    body = "\n".join(lines)
    ticks = _ticks(body, 3)[:64]
    return f"\n{ticks}{language}\n{body}\n{ticks}\n" if body else ""


def _prose(text: str) -> str:
    """A sentence of ours with its `commands`. If anything else in it could be markup, all of it is code."""
    parts = re.split(r"(`[^`]+`)", text)
    if any("`" in part for part in parts[::2]) or "``" in text:
        return _code(text)
    words = r"\(?[A-Za-z0-9,]+[).:;]*"
    plain = all(re.fullmatch(f"{words}|[.,;]?", word) for part in parts[::2] for word in part.split(" "))
    return text if plain else _code(text)
