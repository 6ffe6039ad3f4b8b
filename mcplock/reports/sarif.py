"""SARIF 2.1.0, for code scanning. Every result points at a line of the lock."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from mcplock import __version__
from mcplock.core import canonical
from mcplock.core.results import Report
from mcplock.core.strictjson import Json
from mcplock.lint.rules import RULES
from mcplock.reports import LineOf
from mcplock.reports.alerts import LEVELS, Alert, alerts, notices
from mcplock.reports.json import document

_DRIFT = {
    "drift/added": "An item that nobody approved is listed.",
    "drift/changed": "An item is not as it was approved.",
    "drift/removed": "An approved item is no longer listed.",
    "drift/twice": "A name is listed more than once.",
    "drift/unapproved": "An approval does not count.",
    "drift/exposed": "A denied or frozen item reaches a client that does not use the guard.",
    "drift/decision": "An item has other approvals, denials or frozen paths.",
}
# In a SARIF message, braces make a placeholder and brackets a link (sections 3.11.5 and 3.11.6).
_LITERAL = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}


def render(report: Report, line_of: LineOf) -> Iterator[str]:
    path = Path(report.lock_path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    found = list(alerts(report))
    rules = {rule: index for index, rule in enumerate(sorted({alert.rule for alert in found}))}
    told = [{"level": level, "message": _message(lines)} for level, _, lines in notices(report)]
    invocation = {
        "executionSuccessful": all(notice["level"] != "error" for notice in told),
        "exitCode": report.exit_code,
        "toolExecutionNotifications": told,
    }
    run = {
        "tool": {"driver": {"name": "mcplock", "version": __version__, "rules": list(map(_rule, rules))}},
        "invocations": [invocation],
        "results": [_result(one, rules[one.rule], uri, line_of(one.server, one.item)) for one in found],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield document({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(name: str) -> Json:
    if name in RULES:
        text, level = RULES[name].summary, LEVELS[RULES[name].severity]
    else:
        text, level = _DRIFT.get(name, f"A server fails the check {name}."), "error"
    return {"id": name, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}


def _result(alert: Alert, rule: int, uri: str, line: int) -> Json:
    item = {"kind": alert.item.kind, "item": alert.item.name} if alert.item else {}
    return {
        "ruleId": alert.rule,
        "ruleIndex": rule,
        "level": alert.level,
        "message": _message([alert.title, *alert.lines]),
        "locations": [
            {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}
        ],
        "partialFingerprints": {
            "mcplock/v1": canonical.digest([alert.rule, alert.server, item, alert.identity])
        },
        "properties": {"server": alert.server} | item,
    }


def _message(lines: list[str]) -> Json:
    text = "\n".join(lines)
    for character, literal in _LITERAL.items():
        text = text.replace(character, literal)
    return {"text": text}
