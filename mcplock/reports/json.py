"""The report for programs. Values are exact; only their spelling is escaped."""

from collections.abc import Iterable, Iterator

from mcplock.core import strictjson
from mcplock.core.items import Definition
from mcplock.core.results import DRIFT, OK, Difference, Finding, Report, ServerResult
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.safe import escape_hidden


def render(report: Report) -> Iterator[str]:
    """One difference at a time, since a large report is many times the size of its lock."""
    head = {
        "version": 1,
        "command": report.command,
        "lock": report.lock_path,
        "status": {OK: "ok", DRIFT: "drift"}.get(report.exit_code, "error"),
        "exit_code": report.exit_code,
        "findings": list(map(_finding, report.findings)),
        "errors": list(map(_error, report.errors)),
        "next_step": report.next_step or None,
    }
    brief = report.command == "lock"
    servers = (
        _streamed(
            _server(server),
            "differences",
            ([document(_difference(one, brief))] for one in server.differences),
        )
        for server in report.servers
    )
    yield from _streamed(head, "servers", servers)
    yield "\n"


def _streamed(head: Json, key: str, elements: Iterable[Iterable[str]]) -> Iterator[str]:
    """The object with one more member: an array, of which each element comes in pieces."""
    yield document(head).removesuffix("\n}") + f',\n  "{key}": ['
    separator = ""
    for pieces in elements:
        yield separator + "\n    "
        yield from (piece.replace("\n", "\n    ") for piece in pieces)
        separator = ","
    yield "\n  ]\n}" if separator else "]\n}"


def document(value: Json) -> str:
    return escape_hidden(strictjson.dumps(value, pretty=True).decode())


def _server(server: ServerResult) -> Json:
    if server.differences or server.problems:
        status = "drift"
    else:
        status = "error" if server.errors else "unchecked" if server.unchecked else "ok"
    return {
        "name": server.name,
        "status": status,
        "approved": server.approved,
        "unchecked": server.unchecked or None,
        "problems": [problem._asdict() for problem in server.problems],
        "errors": list(map(_error, server.errors)),
        "notes": server.notes,
    }


def _difference(difference: Difference, brief: bool) -> Json:
    describe = _digest if brief else definition
    old = difference.old and describe(difference.old)
    listed = [describe(new) for new in difference.new]
    return {
        "kind": difference.item.kind,
        "item": difference.item.name,
        "change": difference.change,
        "reason": difference.reason or None,
        "recorded": difference.recorded,
        "old": old,
        "new": listed if brief else [new | {"changes": _changes(old or {}, new)} for new in listed],
    }


def definition(text: Definition) -> dict[str, Json]:
    return _digest(text) | ({"definition": text.value} if text.known else {})


def _digest(text: Definition) -> dict[str, Json]:
    return {"sha256": text.digest}


def _changes(old: Json, new: Json) -> Json:
    from mcplock.diff import ABSENT, changes

    if not ("definition" in old and "definition" in new):
        return []
    found = (
        {"pointer": change.pointer, "old": change.old, "new": change.new}
        for change in changes(old["definition"], new["definition"])
    )
    return [{key: value for key, value in change.items() if value is not ABSENT} for change in found]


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
