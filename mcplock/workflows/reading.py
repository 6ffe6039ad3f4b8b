"""`diff` and `lint`: reports from locks alone."""

import os
from collections.abc import Sequence

from mcplock import files, limits, revisions
from mcplock.core import compare, verify
from mcplock.core.items import LAUNCH
from mcplock.core.lock import Entry
from mcplock.core.results import DRIFT, OK, Report, ServerResult, Severity, exit_code
from mcplock.errors import McplockError
from mcplock.lockfile.document import LockDocument
from mcplock.project import Project
from mcplock.workflows import reporting

SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


def pending(project: Project, names: Sequence[str] = ()) -> Report:
    servers = tuple(
        ServerResult(name, tuple(verify.waiting(project.trust(name)))) for name in _selected(project, names)
    )
    return reporting.report(project, "diff", servers, (), exit_code(servers, ()))


def between(project: Project, old: str, new: str | None, names: Sequence[str] = ()) -> Report:
    """Two lockfiles or git revisions. Without `new`, the lock as it is now."""
    path = files.shown(project.lock_path)
    found = [_document(project, old), project.lock if new is None else _document(project, new)]
    if found == [None, None]:
        raise McplockError(f"Neither {old} nor {new} has a lock at {path}.", "Name the lock with --lock.")
    before, after = (LockDocument.empty(path) if lock is None else lock for lock in found)
    known = sorted({*before.names, *after.names})
    for name in set(names).difference(known):
        raise project.unknown(name, known)
    servers = tuple(_between(project, name, before, after) for name in dict.fromkeys(names) or known)
    project.lock = after  # for the names that lint compares with, and the lines that SARIF points at
    if new and os.path.isfile(new):
        path = files.shown(os.path.abspath(new))
    if not any(server.differences or server.notes for server in servers):
        return Report("diff", path, servers)
    next_step = f"Next: `{project.command('status')}` says what is still to decide in the lock as it is now."
    return Report("diff", path, servers, next_step=next_step, exit_code=DRIFT)


def lint(project: Project, names: Sequence[str], fail_on: Severity) -> Report:
    texts: list[reporting.Text] = []
    servers = []
    for name in _selected(project, names):
        trust = project.trust(name)
        pins = {item: pin for item, pin in trust.entry.pins.items() if item != LAUNCH and not pin.denial}
        texts += [
            (name, item, variant.definition, None)
            for item in sorted(pins)
            for variant in trust.approved(item)
        ]
        texts += [(name, one.item, new, one.old) for one in verify.waiting(trust) for new in one.new]
        bare = sum(not text.known for pin in pins.values() for text in pin.texts())
        servers.append(
            ServerResult(name, unchecked=f"the lock holds no text for {bare} of its items" if bare else "")
        )
    findings = tuple(reporting.lint(project, texts))
    failed = any(SEVERITIES.index(finding.severity) <= SEVERITIES.index(fail_on) for finding in findings)
    next_step = (
        f"Next: read these with `{project.command('show', 'SERVER', 'ITEM')}`, and `deny` what is not honest."
    )
    path = files.shown(project.lock_path)
    return Report(
        "lint", path, tuple(servers), (), findings, next_step if failed else "", DRIFT if failed else OK
    )


def _selected(project: Project, names: Sequence[str]) -> list[str]:
    project.lock.entries()  # damage anywhere in the lock is an error
    return list(dict.fromkeys(names)) or project.lock.names


def _document(project: Project, named: str) -> LockDocument | None:
    """None for a revision that has no lock."""
    if os.path.isfile(named):
        return LockDocument(files.read_bytes(named, limits.LOCK_BYTES), named)
    try:
        data = revisions.read(project.lock_path, named)
    except McplockError as error:
        if not _names_a_server(project, named):
            raise
        hint = f"For that server's pending changes, run `{project.command('diff', '--server', named)}`."
        raise McplockError(error.message, hint) from None
    return None if data is None else LockDocument(data, f"{named}:{files.shown(project.lock_path)}")


def _names_a_server(project: Project, name: str) -> bool:
    try:
        return name in project.lock
    except McplockError:  # two revisions can be compared in the middle of a merge conflict
        return False


def _between(project: Project, name: str, before: LockDocument, after: LockDocument) -> ServerResult:
    old, new = (lock.entry(name) if name in lock else Entry(name, {}) for lock in (before, after))
    notes = [
        f"Its {called} changed from {was or 'none'} to {now or 'none'}."
        for called, was, now in (
            ("owner", old.owner, new.owner),
            ("configs", *(", ".join(e.configs) for e in (old, new))),
        )
        if was != now and name in before and name in after
    ]
    differences = compare.differences(project.trust(old), project.trust(new))
    if not differences and old.signatures != new.signatures:
        notes.append("Its signatures changed.")
    return ServerResult(name, tuple(differences), notes=tuple(notes))
