"""What a check found. Every output format is rendered from these, and none of their text is escaped yet."""

from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.items import Definition, Item
from mcplock.errors import McplockError

OK, DRIFT, UNCHECKED = 0, 1, 2  # the exit codes

Change: TypeAlias = Literal[
    "added",
    "changed",
    "removed",
    "twice",  # listed more than once
    "unapproved",  # in the lock as approved, but the approval does not count
    "exposed",  # denied or frozen, but a client reaches the server without the guard
    "decision",  # between two locks: the same text, with other approvals, denials or frozen paths
]


class Difference(NamedTuple):
    """One item that is not as it was approved."""

    item: Item
    change: Change
    old: Definition | None = None  # may hold a digest alone; the new text is then shown whole
    new: tuple[Definition, ...] = ()  # none when removed, several when listed twice
    reason: str = ""  # a remark for the reader, such as "the approval expired on 2027-01-01"
    recorded: bool = False  # the lock holds it, so it can be reviewed offline


class Problem(NamedTuple):
    """A failure of a server as a whole, such as having no entry in the lock. It counts as drift."""

    rule: str  # a stable name
    message: str
    hint: str = ""


class ServerResult(NamedTuple):
    name: str
    differences: tuple[Difference, ...] = ()
    problems: tuple[Problem, ...] = ()
    errors: tuple[McplockError, ...] = ()  # the check could not finish
    unchecked: str = ""  # what the user left out on purpose, and why
    notes: tuple[str, ...] = ()  # advice that does not change the verdict
    approved: int = 0  # items that were found as approved


Severity: TypeAlias = Literal["high", "medium", "low"]


class Finding(NamedTuple):
    """A lint finding. `start` and `end` are code point offsets into `text`."""

    server: str
    item: Item
    digest: str  # of the definition that it was found in
    rule: str
    severity: Severity
    pointer: str
    message: str
    text: str  # the whole string or key at `pointer`
    start: int
    end: int


class Report(NamedTuple):
    command: Literal["verify", "diff", "lint", "lock", "gate"]
    lock_path: str  # as users should see it; relative to the working directory where it can be
    servers: tuple[ServerResult, ...] = ()
    errors: tuple[McplockError, ...] = ()  # not of any one server
    findings: tuple[Finding, ...] = ()
    next_step: str = ""  # the last line of the output
    exit_code: int = OK


def exit_code(
    servers: tuple[ServerResult, ...], errors: tuple[McplockError, ...], *, allow_pending: bool = False
) -> int:
    """Drift wins over an error, and a check that could not finish is never 0."""
    for server in servers:
        if server.problems or any(not (allow_pending and found.recorded) for found in server.differences):
            return DRIFT
    return UNCHECKED if errors or any(server.errors for server in servers) else OK
