"""The words that head a report, in every format for people. All that is returned is safe."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.items import INSTRUCTIONS, LAUNCH, Item
from mcplock.core.results import DRIFT, OK, Change, Finding, Report, ServerResult, Severity
from mcplock.errors import McplockError
from mcplock.safe import safe

Tone: TypeAlias = Literal["good", "bad", "warn", "quiet"]

VERBS: dict[Change, str] = {
    "changed": "changed",
    "added": "added",
    "removed": "removed",
    "twice": "listed twice",
    "unapproved": "unapproved",
    "exposed": "exposed",
    "decision": "decided anew",
}
SEVERITIES: dict[Severity, Tone] = {"high": "bad", "medium": "warn", "low": "quiet"}
_HIGH = "high findings in"
_NAMED = 40  # items in one line of the summary


class Status(NamedTuple):
    word: str
    tone: Tone
    detail: str


class Remark(NamedTuple):
    """An error, a problem or a note."""

    word: str
    tone: Tone
    message: str
    hint: str = ""
    quoted: tuple[str, ...] = ()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tone_of(verb: str) -> Tone:
    return "good" if verb == "added" else "bad" if verb in ("removed", _HIGH) else "warn"


def name(text: str) -> str:
    """Quoted where it could pass for more than a name."""
    shown = safe(text)
    return f'"{shown}"' if not text or " " in text or "," in text or '"' in text else shown


def title(item: Item) -> str:
    return item.kind if item in (LAUNCH, INSTRUCTIONS) else f"{item.kind} {name(item.name)}"


def names(items: Iterable[Item]) -> str:
    return ", ".join(name(str(item)) for item in items)


def headline(report: Report) -> Status:
    servers = report.servers
    failed = len(report.errors) + sum(len(server.errors) for server in servers)
    errors = [count(failed, "error")] if failed else []
    if report.command == "lint":
        found = _findings(report.findings) or ([] if failed else ["no findings"])
        detail = f"{'; '.join(found + errors)} in {count(len(servers), 'server')}"
        bare = sum(bool(server.unchecked) for server in servers)
        detail += f"; {bare:,} not read in full." if bare else "."
        return Status("Lint", "bad" if report.exit_code else "warn" if report.findings else "good", detail)
    affected = sum(bool(server.differences or server.problems) for server in servers)
    parts = _findings(report.findings) + errors
    if affected:
        where = f" in {affected:,} of {count(len(servers), 'server')}" if len(servers) > 1 else ""
        parts.insert(0, ", ".join(_tally(servers)) + where)
    elif not failed:
        parts.insert(0, _all_well(report))
    if left_out := sum(bool(server.unchecked) for server in servers):
        parts.append(f"{count(left_out, 'server')} {'left out' if report.command == 'lock' else 'unchecked'}")
    return Status(*_verdict(report, bool(affected)), "; ".join(parts) + ".")


def statuses(report: Report) -> list[tuple[ServerResult, Status]]:
    """Offline commands have nothing to say about a server in which they found nothing."""
    findings = findings_by_server(report)
    found = [(server, _status(report, server, findings.get(server.name, []))) for server in report.servers]
    return [pair for pair in found if report.command in ("verify", "lock") or pair[1].word != "ok"]


def findings_by_server(report: Report) -> dict[str, list[Finding]]:
    found: dict[str, list[Finding]] = {}
    for finding in report.findings:
        found.setdefault(finding.server, []).append(finding)
    return found


def remarks(server: ServerResult) -> list[Remark]:
    return [
        *map(error_remark, server.errors),
        *(Remark("problem", "bad", safe(one.message), safe(one.hint)) for one in server.problems),
        *(Remark("note", "quiet", safe(note)) for note in server.notes),
    ]


def error_remark(error: McplockError) -> Remark:
    return Remark("error", "bad", safe(error.message), safe(error.hint), tuple(map(safe, error.quoted)))


def named(report: Report, server: ServerResult, findings: Iterable[Finding]) -> Iterator[Status]:
    """The names of the items that have a high finding, and then of those that differ, by what happened."""
    groups = {_HIGH: dict.fromkeys(one.item for one in findings if one.severity == "high")}
    for change, verb in VERBS.items():
        groups[verb] = dict.fromkeys(one.item for one in server.differences if one.change == change)
    for label, items in groups.items():
        more = len(items) - _NAMED
        # Where details follow, some of many names only get in the way.
        if items and (len(items) <= _NAMED // 2 or label == _HIGH or report.command == "lock"):
            shown = names(list(items)[:_NAMED]) + (f" and {more:,} more" if more > 0 else "")
            yield Status(label, tone_of(label), shown)


def _verdict(report: Report, affected: bool) -> tuple[str, Tone]:
    if report.exit_code == DRIFT:
        return {"diff": "Differences", "gate": "Gate failed"}.get(report.command, "Drift"), "bad"
    if report.exit_code != OK:
        return "Incomplete", "warn"
    if report.command == "gate":
        return "Gate passed", "warn" if affected else "good"
    return ("Pending", "warn") if affected else ("OK", "good")


def _all_well(report: Report) -> str:
    if report.command == "lock":
        return f"nothing is pending in {safe(report.lock_path)}"
    if report.command == "gate":
        return "nothing is unapproved, and no decision was undone"
    if report.command != "verify":
        noted = any(server.notes for server in report.servers)
        return "no definition differs, but see the notes" if noted else "no differences"
    checked = [server for server in report.servers if not server.unchecked]
    if not checked:
        return "nothing wrong found"
    approved = sum(server.approved for server in checked)
    return f"{count(approved, 'item')} of {count(len(checked), 'server')} as approved"


def _status(report: Report, server: ServerResult, findings: list[Finding]) -> Status:
    parts = [", ".join(_tally([server])), *_findings(findings)]
    if server.errors:
        parts.append(
            "not fetched, and nothing recorded" if report.command == "lock" else "could not be checked"
        )
    elif server.approved or (report.command == "verify" and not (server.unchecked or any(parts))):
        parts.append(f"{server.approved:,} as approved")
    detail = "; ".join(filter(None, [*parts, safe(server.unchecked)]))
    if server.problems:
        return Status("failed", "bad", detail)
    if server.differences and report.command in ("diff", "gate"):
        return Status("differs", "bad" if report.exit_code == DRIFT else "warn", detail)
    if server.differences:
        waiting = all(one.recorded for one in server.differences)
        return Status("pending", "warn", detail) if waiting else Status("drift", "bad", detail)
    if server.errors:
        return Status("error", "bad", detail)
    if findings:
        return Status("flagged", "warn", detail)
    return Status("unchecked", "quiet", detail) if server.unchecked else Status("ok", "good", detail)


def _tally(servers: Sequence[ServerResult]) -> list[str]:
    tally = Counter(one.change for server in servers for one in server.differences)
    parts = [f"{tally[change]:,} {verb}" for change, verb in VERBS.items() if tally[change]]
    problems = sum(len(server.problems) for server in servers)
    return [*parts, count(problems, "problem")] if problems else parts


def _findings(findings: Sequence[Finding]) -> list[str]:
    tally = Counter(finding.severity for finding in findings)
    severities = ", ".join(f"{tally[severity]:,} {severity}" for severity in SEVERITIES if tally[severity])
    return [f"{count(len(findings), 'finding')} ({severities})"] if findings else []
