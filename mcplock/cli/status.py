from collections.abc import Iterator, Sequence

import click

from mcplock import files
from mcplock.cli import console, options
from mcplock.cli.lock import beside_configs
from mcplock.core import times
from mcplock.core.items import Item
from mcplock.core.results import UNCHECKED
from mcplock.core.strictjson import Json
from mcplock.project import Project
from mcplock.reports.terminal import columns
from mcplock.safe import safe
from mcplock.workflows import status
from mcplock.workflows.status import Row

_COLORS = {"pinned": "green", "disabled": "dim", "error": "red"}


@click.command("status")
@options.config
@options.output_format()
@options.with_project
def status_command(project: Project, configs: tuple[str, ...], format_: str) -> int:
    """List the servers: from which file, pinned, wrapped, and whose.

    It also names what is pending, what expires within two weeks, and what the proxy has blocked. It
    starts nothing, and exits as `verify --offline` does.
    """
    if not (project.has_lock or configs):
        project = beside_configs(project)
    rows, report = status.take(project.or_empty(), configs)
    for error in report.errors:
        console.error(error)
    if format_ == "json":
        console.out_json({"lock": files.shown(project.lock_path), "servers": list(map(_json, rows))})
    elif rows:
        remarks = [safe(f"{row.server.name}: {remark}") for row in rows for remark in _remarks(project, row)]
        remarks += filter(None, [safe(report.next_step or _next_step(project, rows))])
        console.out(*_table(rows), *([""] if remarks else []), *remarks)
    elif not report.errors:
        console.out(
            "No MCP servers are configured or locked here. Try --user, --config FILE or `mcplock add`."
        )
    return report.exit_code if rows or project.has_lock else UNCHECKED


def _table(rows: list[Row]) -> Iterator[str]:
    cells = [("SERVER", "STATE", "APPROVED", "WRAPPED", "OWNER", "FROM")]
    for row in rows:
        server = row.server
        approved = ", ".join(
            kind if kind == "instructions" else console.count(n, kind) for kind, n in row.approved.items()
        )
        wrapped = {frozenset({True}): "yes", frozenset({False}): "no", frozenset(): "-"}
        cells.append(
            (
                safe(server.name),
                row.state,
                approved or "-",
                wrapped.get(frozenset(one.wrapped for one in server.configured), "partly"),
                safe(server.entry.owner if server.entry and server.entry.owner else "-"),
                safe(", ".join(dict.fromkeys(one.source for one in server.configured)) or "the lock"),
            )
        )
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]
    for position, line in enumerate(cells):
        padded = [cell + " " * (width - columns(cell)) for cell, width in zip(line, widths, strict=True)]
        if position:
            padded[1] = console.styled(padded[1], _COLORS.get(line[1], "yellow"))
        text = "  ".join(padded).rstrip()
        yield text if position else console.styled(text, "dim")


def _remarks(project: Project, row: Row) -> Iterator[str]:
    for failure in row.failures:
        yield f"{failure.message} {failure.hint}"
    reasons = {one.item: one.reason for one in row.result.differences}
    by_reason: dict[str, list[Item]] = {}
    for item in row.pending:
        by_reason.setdefault(reasons.get(item, ""), []).append(item)
    for reason, items in by_reason.items():
        yield f"pending: {_names(items)}" + (f" ({reason})" if reason else "")
    if row.denied:
        yield f"denied: {_names(row.denied)}"
    if row.expiring:
        yield f"approval expires from {times.text(row.expiring[0][1])}: {_names([item for item, _ in row.expiring])}"
    if row.blocked:
        yield f"the proxy blocked {_names(row.blocked)}; `{project.command('lock', '--seen')}` records what it saw"


def _next_step(project: Project, rows: list[Row]) -> str:
    if any(row.blocked for row in rows):
        return f"Next: run `{project.command('review')}` to read what was blocked."
    if any(not (one.wrapped or one.disabled) for row in rows for one in row.server.configured):
        return f"Next: run `{project.command('wrap')}` to have your clients refuse drifted tools."
    return ""


def _names(items: Sequence[Item], most: int = 8) -> str:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def _json(row: Row) -> Json:
    server = row.server
    return {
        "name": server.name,
        "state": row.state,
        "owner": server.entry and (server.entry.owner or None),
        "configs": [
            {"source": one.source, "client": one.client, "wrapped": one.wrapped, "disabled": one.disabled}
            for one in server.configured
        ],
        "approved": dict(row.approved),
        "pending": list(map(str, row.pending)),
        "denied": list(map(str, row.denied)),
        "blocked": list(map(str, row.blocked)),
        "expiring": [{"item": str(item), "expires": times.text(moment)} for item, moment in row.expiring],
        "problems": [failure.message for failure in row.failures],
    }
