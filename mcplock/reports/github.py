"""GitHub's workflow commands, which put annotations on the lock's lines."""

import os
from collections.abc import Iterator

from mcplock import limits
from mcplock.core.results import Report
from mcplock.reports import LineOf
from mcplock.reports.alerts import Level, alerts, notices
from mcplock.safe import safe

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_CUT = "\n(Too long for an annotation. The job summary or the text report has all of it.)"
_TITLE = 200  # characters


def render(report: Report, line_of: LineOf) -> Iterator[str]:
    path = report.lock_path.replace(os.sep, "/")
    file = path if path.isprintable() else safe(path)
    for level, server, lines in notices(report):
        yield _command(level, file, 1 if server is None else line_of(server, None), "mcplock", lines)
    for alert in alerts(report):
        line = line_of(alert.server, alert.item)
        yield _command(alert.level, file, line, alert.title, [alert.title, *alert.lines])


def _command(level: Level, file: str, line: int, title: str, lines: list[str]) -> str:
    message = "\n".join(lines)
    if len(message) > limits.ANNOTATION_CHARACTERS:
        message = message[: limits.ANNOTATION_CHARACTERS - len(_CUT)] + _CUT
    place = f"file={file.translate(_PROPERTY)},line={line},title={title[:_TITLE].translate(_PROPERTY)}"
    return f"::{_COMMANDS[level]} {place}::{message.translate(_MESSAGE)}\n"
