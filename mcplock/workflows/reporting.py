"""From results to a report: lint findings beside the changes, and what to run next."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from mcplock import files
from mcplock.core.items import LAUNCH, Definition, Item
from mcplock.core.results import OK, Difference, Finding, Report, ServerResult
from mcplock.errors import McplockError
from mcplock.project import Project

Text: TypeAlias = tuple[str, Item, Definition, Definition | None]  # server, item, text, approved text


def report(
    project: Project,
    command: Literal["verify", "diff", "lock"],
    servers: tuple[ServerResult, ...],
    errors: tuple[McplockError, ...],
    code: int,
) -> Report:
    return Report(
        command, files.shown(project.lock_path), servers, errors, (), _next_step(project, servers, code), code
    )


def with_findings(project: Project, report: Report) -> Report:
    changes = [(server.name, difference) for server in report.servers for difference in server.differences]
    return report._replace(findings=tuple(findings_in(project, changes)))


def findings_in(project: Project, changes: Iterable[tuple[str, Difference]]) -> list[Finding]:
    return lint(project, [(server, one.item, new, one.old) for server, one in changes for new in one.new])


def lint(project: Project, texts: list[Text]) -> list[Finding]:
    """Findings in the texts, knowing every other name in the lock."""
    texts = [text for text in texts if text[1] != LAUNCH and text[2].known]
    if not texts:
        return []
    from mcplock import lint as rules

    names: dict[str, set[Item]] = {}
    for server in project.lock.names:
        try:
            names[server] = project.lock.entry_to_launch(server).pins.keys() - {LAUNCH}
        except McplockError:
            continue  # reported with that server
    for server, item, *_ in texts:
        names.setdefault(server, set()).add(item)
    return rules.lint([rules.Subject(*text) for text in texts], names)


def _next_step(project: Project, servers: tuple[ServerResult, ...], code: int) -> str:
    differences = [difference for server in servers for difference in server.differences]
    problems = [problem for server in servers for problem in server.problems]
    review = f"`{project.command('review')}`"
    if any(not one.recorded and one.change != "exposed" for one in differences):
        return f"Next: run `{project.command('lock')}` to record this, then {review} to decide."
    if any(one.recorded for one in differences):
        return f"Next: run {review} to decide, or `{project.command('approve', '--all', '--by', 'NAME')}`."
    if differences:
        return f"Next: run `{project.command('wrap')}`, so that clients get only what is approved."
    if problems:
        return f"Next: {problems[0].hint[:1].lower()}{problems[0].hint[1:]}"
    if code != OK:
        return "Next: fix the errors above and run this again."
    return ""
