"""`mcplock audit show` and `mcplock audit verify`."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

import click

from mcplock import files, limits
from mcplock.audit import check, heads, query, reader, timeline
from mcplock.audit.chain import encode
from mcplock.cli import console, options
from mcplock.core import strictjson, times
from mcplock.core.results import DRIFT, UNCHECKED
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.safe import safe

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}

audit_dir = click.option("--audit-dir", metavar="DIR", help="The log's folder, if the proxy was given one.")


def _moment(context: click.Context, option: click.Parameter, typed: str | None) -> str | None:
    if typed is None:
        return None
    try:
        if ago := re.fullmatch(r"(\d{1,9}) ?([smhdw])", typed.strip()):
            moment = datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        else:
            moment = times.parse(typed.strip())
    except (ValueError, OverflowError):
        raise click.BadParameter(
            f'"{typed}" is not a time. Write 2027-01-31, 2027-01-31T14:05Z, or an age such as 30m or 7d.'
        ) from None
    if option.name == "until" and re.fullmatch(r"\d{4}-?\d\d-?\d\d", typed.strip()):
        moment = moment.replace(hour=23, minute=59, second=59)
    return times.text(moment).removesuffix("Z")


def _digest(context: click.Context, option: click.Parameter, typed: str | None) -> str | None:
    digest = typed and typed.strip().lower().removeprefix("sha256:")
    if digest is not None and not re.fullmatch("[0-9a-f]{6,64}", digest):
        raise click.BadParameter("give a SHA-256 digest, or at least its first 6 hex digits.")
    return digest


@click.group("audit")
def audit_command() -> None:
    """Read and check the log of what was served and called."""


@audit_command.command()
@click.option("--server", metavar="NAME", help="Only this server.")
@click.option("--tool", metavar="NAME", help="Only this tool, or prompt:NAME and the like.")
@click.option(
    "--digest", metavar="SHA256", callback=_digest, help="Every connection that saw this definition."
)
@click.option("--connection", metavar="ID", help="Only this connection.")
@click.option(
    "--since", metavar="TIME", callback=_moment, help="A date or time in UTC, or 30m, 12h or 7d ago."
)
@click.option(
    "--until", metavar="TIME", callback=_moment, help="Up to and including this second, or this day."
)
@click.option("--refused", is_flag=True, help="Only blocks, and calls that a person did not allow.")
@click.option("--served", metavar="ID", help="Print the exact lists that this connection was served.")
@audit_dir
@options.output_format()
def show(
    connection: str | None, served: str | None, audit_dir: str | None, format_: str, **given: Json
) -> int:
    """Print a timeline of connections, lists, blocks and calls."""
    wanted, damaged = query.Filter(**given), Counter[str]()
    if served is not None and (connection or wanted != query.Filter(since=wanted.since, until=wanted.until)):
        raise click.UsageError("--served prints whole lists, so it takes no filter but --since and --until.")

    def skip(line: reader.Line) -> None:
        damaged["lines"] += 1
        if damaged["lines"] <= check.PROBLEMS_LISTED:
            console.say(f"{safe(line.place)} is not a record.")

    def chunks() -> Iterator[str]:
        with reader.reading(audit_dir) as folder:
            typed = connection if served is None else served
            names = folder.connections() if typed is None else query.one_connection(folder, typed)
            records = reader.records(folder, names, skip)
            if served is None:
                yield from _timeline(filter(wanted.passes, records), wanted, format_)
            else:
                lists = query.served_lists(folder, records)
                yield from _lists((each for each in lists if wanted.in_time(each.time)), format_)

    console.write(chunks(), document=format_ == "json")
    if damaged:
        raise McplockError(
            f"The log is damaged: {console.count(damaged['lines'], 'line')} could not be shown.",
            "Run `mcplock audit verify`.",
        )
    return 0


@audit_command.command()
@click.option("--head", "typed", metavar="HEAD", multiple=True, help="A head that you kept. Repeatable.")
@click.option("--heads", "path", type=options.FILE, help="A file of kept heads, such as an earlier output.")
@audit_dir
@options.output_format()
def verify(typed: tuple[str, ...], path: str | None, audit_dir: str | None, format_: str) -> int:
    """Check every chain, and print each one's head to keep elsewhere.

    Exits 1 if a record or a stored definition was edited, removed, inserted or reordered.
    """
    kept = [head for text in typed for head in _heads(text, f'"{text}"')]
    if path is not None:
        kept += _heads(files.decode(files.read_bytes(path, limits.CONFIG_BYTES), path), path)
    with reader.reading(audit_dir) as folder:
        reports = list(check.check(folder, kept))
    if not reports:
        raise McplockError(
            f"There is no log in {files.shown(folder.path)}.", "Check that the proxy uses this folder."
        )
    code = (
        DRIFT if any(r.problems for r in reports) else UNCHECKED if any(r.unchecked for r in reports) else 0
    )
    if format_ == "json":
        console.out_json({"exit_code": code, "connections": [_report_json(report) for report in reports]})
    else:
        console.out(*(line for report in reports for line in _report_text(report)), _summary(reports, kept))
    return code


def _timeline(records: Iterable[Json], wanted: query.Filter, format_: str) -> Iterator[str]:
    if format_ == "json":
        yield from _json_array("records", records)
        return
    record, colored = None, console.colored(sys.stdout)
    for record in records:
        line = safe(timeline.line(record, wanted))
        yield (console.styled(line, "red") if colored and query.is_refusal(record) else line) + "\n"
    if record is None:
        console.say("No record matches.")


def _lists(lists: Iterable[query.ServedList], format_: str) -> Iterator[str]:
    if format_ == "json":
        yield from _json_array("lists", (each._asdict() for each in lists))
        return
    served = None
    for served in lists:
        amount = console.count(len(served.definitions), "definition")
        title = (
            f"{served.time} {served.kind} list, {amount}{'' if served.complete else ', not read to its end'}"
        )
        yield console.styled(safe(title), "bold") + "\n"
        for line in strictjson.dumps(served.definitions, pretty=True).decode().split("\n"):
            text = line.lstrip(" ")
            yield " " * (len(line) - len(text)) + safe(text) + "\n"
    if served is None:
        console.say("No list matches.")


def _json_array(name: str, values: Iterable[Json]) -> Iterator[str]:
    """One JSON document, a value to a line, without holding them all."""
    yield f'{{"{name}": ['
    separator = "\n"
    for value in values:
        yield separator + encode(value).decode()
        separator = ",\n"
    yield "\n]}\n"


def _heads(text: str, source: str) -> list[heads.Head]:
    try:
        return heads.find(text)
    except ValueError as error:
        hint = "A head is CONNECTION:NUMBER:HASH, as `mcplock audit verify` prints it."
        raise McplockError(f"{source}: {error}.", hint) from None


def _report_json(report: check.Report) -> Json:
    problems = [problem._asdict() for problem in report.problems]
    return report._asdict() | {"head": report.head and str(report.head), "problems": problems}


def _report_text(report: check.Report) -> Iterator[str]:
    verdict = (
        ("FAILED", "red")
        if report.problems
        else ("unchecked", "yellow")
        if report.unchecked
        else ("ok", "green")
    )
    facts = " ".join(filter(None, [report.connection, report.server]))
    length = console.count(report.records, "record")
    yield f"{console.styled(*verdict)} {safe(facts)}: {report.state}, {length}"
    yield from (f"  {safe(problem.place)}: {safe(problem.message)}" for problem in report.problems)
    if report.more_problems:
        yield f"  and {report.more_problems:,} more"
    yield from (f"  {safe(text)}" for text in (*report.unchecked, *report.notes))
    if report.head:
        yield f"  head {report.head}"


def _summary(reports: list[check.Report], kept: list[heads.Head]) -> str:
    total = console.count(len(reports), "connection")
    if failed := sum(bool(report.problems) for report in reports):
        return f"{failed:,} of {total} failed. Compare with a copy that was kept elsewhere."
    if unchecked := sum(len(report.unchecked) for report in reports):
        return f"No fault found, but {console.count(unchecked, 'kept head')} could not be checked."
    if kept:
        return f"{total} intact, and {console.count(len(kept), 'kept head')} matched."
    return f"{total} intact. Keep this output on another machine, and check against it with --heads FILE."
