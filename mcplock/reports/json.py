"""The report for programs. Values are exact; only their spelling is escaped."""

import json
from collections.abc import Iterator

from mcplock.core.items import Definition
from mcplock.core.results import DRIFT, OK, Difference, Finding, Report, ServerResult
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.safe import escape_hidden


def render(report: Report) -> Iterator[str]:
    yield document(
        {
            "version": 1,
            "command": report.command,
            "lock": report.lock_path,
            "status": {OK: "ok", DRIFT: "drift"}.get(report.exit_code, "error"),
            "exit_code": report.exit_code,
            "servers": [_server(server, brief=report.command == "lock") for server in report.servers],
            "findings": list(map(_finding, report.findings)),
            "errors": list(map(_error, report.errors)),
            "next_step": report.next_step or None,
        }
    )


def document(value: Json) -> str:
    return escape_hidden(json.dumps(value, ensure_ascii=False, indent=2)) + "\n"


def _server(server: ServerResult, brief: bool) -> Json:
    if server.differences or server.problems:
        status = "drift"
    else:
        status = "error" if server.errors else "unchecked" if server.unchecked else "ok"
    return {
        "name": server.name,
        "status": status,
        "approved": server.approved,
        "unchecked": server.unchecked or None,
        "differences": [_difference(difference, brief) for difference in server.differences],
        "problems": [problem._asdict() for problem in server.problems],
        "errors": list(map(_error, server.errors)),
        "notes": server.notes,
    }


def _difference(difference: Difference, brief: bool) -> Json:
    old = difference.old
    return {
        "kind": difference.item.kind,
        "item": difference.item.name,
        "change": difference.change,
        "reason": difference.reason or None,
        "recorded": difference.recorded,
        "old": old and _definition(old, brief),
        "new": [_definition(new, brief) | ({} if brief else _changes(old, new)) for new in difference.new],
    }


def _definition(definition: Definition, brief: bool) -> Json:
    return {"sha256": definition.digest} | (
        {"definition": definition.value} if definition.known and not brief else {}
    )


def _changes(old: Definition | None, new: Definition) -> Json:
    from mcplock.diff import ABSENT
    from mcplock.reports.entries import compared

    return {
        "changes": [
            {"pointer": change.pointer}
            | {
                side: value
                for side, value in (("old", change.old), ("new", change.new))
                if value is not ABSENT
            }
            for change in compared(old, new)
        ]
    }


def _finding(finding: Finding) -> Json:
    return {
        "server": finding.server,
        "kind": finding.item.kind,
        "item": finding.item.name,
        "rule": finding.rule,
        "severity": finding.severity,
        "pointer": finding.pointer,
        "message": finding.message,
        "start": finding.start,
        "end": finding.end,
        "match": finding.text[finding.start : finding.end],
        "sha256": finding.digest,
    }


def _error(error: McplockError) -> Json:
    return {"message": error.message, "hint": error.hint, "quoted": error.quoted}
