"""The report as one page that loads nothing, and runs nothing but its own script."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib import resources
from itertools import groupby

from mcplock.core.results import Report
from mcplock.diff.rows import Row
from mcplock.reports import summary
from mcplock.reports.entries import Block, Entry, sections
from mcplock.reports.summary import Remark
from mcplock.safe import safe
from mcplock.safe.spans import Span, marker_spans, runs

_SIGNS = {"-": "old", "+": "new", "|": "same", "?": "remark"}
_TOOLBAR = """<div id="toolbar" hidden>
<input id="filter" type="search" placeholder="Filter by server, name or text" aria-label="Filter">
<select id="verb" aria-label="Kind of entry"><option value="">everything</option></select>
<output id="shown"></output>
<button id="fold" type="button">Collapse all</button>
<button id="theme" type="button">Light / dark</button>
</div>
"""


def render(report: Report) -> Iterator[str]:
    style, script = (
        resources.files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    word, tone, detail = summary.headline(report)
    yield f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcplock {report.command}: {word}</title>
<style>{style}</style>
</head>
<body>
<header>
<p class="origin">mcplock {report.command} <code>{escape(safe(report.lock_path))}</code></p>
<h1><span class="{tone}">{word}:</span> {escape(detail)}</h1>
"""
    if report.next_step:
        yield f'<p class="next">{_commands(safe(report.next_step))}</p>\n'
    yield from _overview(report)
    yield from map(_remark, map(summary.error_remark, report.errors))
    yield f"</header>\n{_TOOLBAR}<main>\n"
    for section in sections(report):
        yield f'<section id="{_anchor(section.server)}"><h2>{_text(section.server)}</h2>\n'
        yield from map(_remark, section.remarks)
        yield from map(_entry, section.entries)
        yield "</section>\n"
    yield f"</main>\n<script>{script}</script>\n</body>\n</html>\n"


def _overview(report: Report) -> Iterator[str]:
    yield '<div class="overview"><table>\n'
    findings = summary.findings_by_server(report)
    for server, (word, tone, detail) in summary.statuses(report):
        name = summary.name(server.name)
        link = _text(name) if word in ("ok", "unchecked") else f'<a href="#{_anchor(name)}">{_text(name)}</a>'
        named = "".join(
            f'<p class="{color}"><span>{label}:</span> <code>{_text(names)}</code></p>'
            for label, color, names in summary.named(report, server, findings.get(server.name, []))
        )
        badge = f'<b class="badge {tone}">{word}</b>'
        yield f'<tr><td>{badge}<th scope="row">{link}<td>{escape(detail)}{named}</tr>\n'
    yield "</table></div>\n"


def _remark(remark: Remark) -> str:
    quoted = "".join(_row(Row("|", line)) for line in remark.quoted)
    hint = f"<p>{_commands(remark.hint)}</p>" if remark.hint else ""
    badge = f'<b class="badge {remark.tone}">{remark.word}</b>'
    return f'<aside class="{remark.tone}"><p>{badge} {_commands(remark.message)}</p>{quoted}{hint}</aside>\n'


def _entry(entry: Entry) -> str:
    tone = summary.tone_of(entry.verb)
    heading = f'<b class="badge {tone}">{entry.verb}</b> <code>{_text(entry.title)}</code>'
    if flagged := [block.tone for block in entry.blocks if block.tone]:
        heading += f' <b class="badge {flagged[0]}">{summary.count(len(flagged), "finding")}</b>'
    members = f'<p class="members">{_text(entry.members)}</p>' if entry.members else ""
    body = members + "".join(map(_block, entry.blocks))
    return (
        f'<details class="entry" data-verb="{entry.verb}" open><summary>{heading}</summary>{body}</details>\n'
    )


def _block(block: Block) -> str:
    caption = f'<p class="caption">{_text(block.caption)}</p>' if block.caption else ""
    if block.tone:
        return f'<div class="finding {block.tone}">{caption}{_rows(block.rows)}</div>'
    signs = {row.sign for row in block.rows}
    split = {"-", "+"} <= signs or ("|" in signs and len(signs) > 1)
    return caption + (_side_by_side(block.rows) if split else _rows(block.rows))


def _side_by_side(rows: Sequence[Row]) -> str:
    parts = []
    for kind, group in groupby(rows, lambda row: "-" if row.sign == "+" else row.sign):
        run = list(group)
        if kind == "?":
            parts.append(_rows(run))
        else:
            old, new = (_rows(row for row in run if row.sign != other) for other in "+-")
            parts.append(f'<div class="sides"><div>{old}</div><div>{new}</div></div>')
    return "".join(parts)


def _rows(rows: Iterable[Row]) -> str:
    return "".join(map(_row, rows))


def _row(row: Row) -> str:
    return f'<div class="{_SIGNS[row.sign]}">{_text(row.text, row.spans)}</div>'


def _text(text: str, spans: Sequence[Span] = ()) -> str:
    if not spans and "⟨" not in text:
        return escape(text)
    parts = []
    for piece, highlighted, marker in runs(text, spans, marker_spans(text)):
        shown = f'<span class="marker">{escape(piece)}</span>' if marker else escape(piece)
        parts.append(f"<mark>{shown}</mark>" if highlighted else shown)
    return "".join(parts)


def _commands(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _anchor(server: str) -> str:
    return f"s{sha256(server.encode()).hexdigest()[:12]}"


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
