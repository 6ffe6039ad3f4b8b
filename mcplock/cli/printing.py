"""Running a check, and printing its report."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from mcplock import files
from mcplock.cli import console
from mcplock.core.results import UNCHECKED, Report
from mcplock.errors import McplockError
from mcplock.project import Project

if TYPE_CHECKING:
    from mcplock.workflows.verifying import Options


def verify(project: Project, options: "Options", format_: str) -> int:
    return print_report(project, "verify", format_, lambda: verified(project, options))


def verified(project: Project, options: "Options") -> Report:
    from mcplock.workflows import reporting, verifying

    with console.running_servers() as progress:
        report = verifying.run(project, options, progress)
    return reporting.with_findings(project, report)


def print_report(
    project: Project,
    command: Literal["verify", "diff", "lint", "lock", "gate"],
    format_: str,
    make: Callable[[], Report],
) -> int:
    """Print what `make` returns. A program that asked for a format gets a document even if that fails."""
    from mcplock.reports import render

    try:
        report = make()
    except McplockError as error:
        if format_ == "text":
            raise
        report = Report(command, files.shown(project.lock_path), errors=(error,), exit_code=UNCHECKED)
    if format_ != "text":
        for failure in report.errors:
            console.error(failure)
    text = format_ == "text"
    chunks = render(
        report,
        format_,
        color=text and console.colored(sys.stdout),
        width=console.width(sys.stdout) if text else None,
        line_of=lambda server, item: project.lock.line_of(server, item),
    )
    console.write(chunks, document=not text)
    return report.exit_code
