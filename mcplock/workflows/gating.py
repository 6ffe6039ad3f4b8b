"""`gate`: the working tree against a base revision, under the base's policy. It starts nothing."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from mcplock import files, limits
from mcplock.configs import discover, places
from mcplock.core import gate
from mcplock.core.lock import Entry
from mcplock.core.policy import Policy
from mcplock.core.results import DRIFT, Difference, Problem, Report, ServerResult
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.files import LOCK_NAME, POLICY_NAME
from mcplock.lockfile import policy as policy_file
from mcplock.lockfile.document import LockDocument
from mcplock.project import Project
from mcplock.revisions import Revision
from mcplock.workflows import inventory, reporting, verifying

_WAIVE = "A maintainer who agrees lets it pass with `mcplock gate --waive`."


class Base:
    """The lock and the policy as the base revision has them."""

    def __init__(self, project: Project, name: str) -> None:
        # From the working directory: the change under test decides what the lock's folder is.
        self.revision = Revision(os.getcwd(), name)
        for path in (project.lock_path, project.policy_path):
            self._refuse_link(path)
        if not places.inside(project.lock_path, self.revision.top):
            raise McplockError(
                f"{project.lock_path} is outside this repository.", "Run the gate in the lock's repository."
            )
        self.lock_path = self._find_lock(project)
        data, shown = self.revision.read(self.lock_path), f"{name}:{files.shown(self.lock_path)}"
        self.lock = LockDocument.empty(shown) if data is None else LockDocument(data, shown)
        self.has_lock = data is not None
        self.policy = self._policy(project)

    def histories(self, names: set[str], project: Project) -> dict[str, gate.History]:
        histories = {name: gate.History(project.now) for name in names}
        for data in self.revision.versions(self.lock_path) if names else ():
            # What could not be read then, as with a merge conflict, approved nothing.
            with contextlib.suppress(McplockError):
                lock = LockDocument(data, "")
                for name in names.intersection(lock.names):
                    with contextlib.suppress(McplockError):
                        histories[name].add(lock.entry_to_launch(name))
        return histories

    def _find_lock(self, project: Project) -> str:
        """Where the base keeps this lock. A new one stands in for one that has gone, or that it shadows."""
        known = self.revision.files_named(LOCK_NAME, POLICY_NAME, os.path.basename(project.lock_path))
        if project.lock_path in known:
            return project.lock_path
        locks = [path for path in known if os.path.basename(path) != POLICY_NAME]
        gone = [path for path in locks if not os.path.lexists(path)]
        if not gone and os.path.join(project.root, POLICY_NAME) in known:
            gone = [path for path in locks if os.path.dirname(path) == project.root] or [project.lock_path]
        folders = [os.path.dirname(path) for path in known if os.path.basename(path) == POLICY_NAME]
        above = [folder for folder in folders if places.inside(project.root, folder)]
        shadowed = [os.path.join(folder, LOCK_NAME) for folder in sorted(above, reverse=True)]
        gone.sort(key=lambda path: os.path.dirname(path) not in folders)  # one with a policy first
        return [*gone, *shadowed, project.lock_path][0]

    def _policy(self, project: Project) -> Policy:
        path = project.named_policy or os.path.join(os.path.dirname(self.lock_path), POLICY_NAME)
        if not places.inside(path, self.revision.top):
            return project.policy
        data, shown = self.revision.read(path), f"{self.revision.name}:{files.shown(path)}"
        if data is None and project.named_policy:
            raise McplockError(f"There is no policy at {shown}.", "Merge it into the base branch first.")
        return Policy() if data is None else policy_file.parse(data, shown)

    def _refuse_link(self, path: str) -> None:
        """Git would compare one file while clients read another."""
        real, top = os.path.realpath(path), self.revision.top
        if real != path and (places.inside(path, top) or places.inside(real, top)):
            raise McplockError(
                f"{files.shown(path)} is, or is reached through, a symbolic link.",
                "The gate needs plain files, named by their real path.",
            )


def run(project: Project, base_name: str, configs: Sequence[str] = (), *, waive: bool = False) -> Report:
    base = Base(project, base_name)
    signed = bool(base.policy.reviewers)
    if signed and base.revision.is_shallow:
        raise McplockError(
            "This clone is shallow, so a rollback could not be seen.",
            "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab).",
        )
    if base.has_lock and not project.has_lock:
        project.or_empty()
    file_problems = _file_problems(project, base)
    project.policy = base.policy
    options = verifying.Options(configs=_configs(project, base, configs), offline=True)
    verified = verifying.run(project, options, lambda done, waiting: None)
    results = {
        server.name: server._replace(unchecked=server.unchecked.removeprefix(verifying.OFFLINE))
        for server in verified.servers
    }

    failures = []
    for was, now, undone in _compare(project, base):
        name = now.entry.name
        result = results.get(name, ServerResult(name))
        notes = dict.fromkeys([*result.notes, *_news(project, base, was, now)])
        results[name] = result._replace(differences=(*undone, *result.differences), notes=tuple(notes))
        if undone and signed and not (waive and was.entry.name not in project.lock):
            failures.append(_remedy(project, base, was.entry.name))
    servers = [results[name] for name in sorted(results)]
    for path, problems in file_problems.items():
        if signed and not waive:
            servers.append(ServerResult(path, problems=tuple(problems)))
            failures.append(f"undo the change to {path}. {_WAIVE}")
        else:
            servers.append(ServerResult(path, notes=tuple(problem.message for problem in problems)))
    if base.revision.is_shallow:
        servers.append(ServerResult(base_name, unchecked="the clone is shallow, so a rollback may go unseen"))

    report = verified._replace(command="gate", servers=tuple(servers))
    if failures:
        behind = f"bring this branch up to date with {base_name}. If that is not enough, "
        step = ("" if base.revision.is_in_head else behind) + failures[0]
        report = report._replace(exit_code=DRIFT, next_step=f"Next: {step}")
    return reporting.with_findings(project, report)


def _file_problems(project: Project, base: Base) -> dict[str, list[Problem]]:
    """Changes to the lock's place, and to the policy, that the next change could profit from."""
    lock, policy = files.shown(base.lock_path), files.shown(project.policy_path)
    found = {}
    if base.has_lock and not os.path.lexists(base.lock_path):
        found[lock] = [
            Problem("lock-moved", "The lock is deleted or moved, and its history with it.", _WAIVE)
        ]
    elif base.lock_path != project.lock_path:
        found[lock] = [Problem("lock-moved", f"{files.shown(project.lock_path)} takes its place.", _WAIVE)]
    proposed = Policy()
    if os.path.lexists(project.policy_path):
        proposed = policy_file.parse(files.read_bytes(project.policy_path, limits.CONFIG_BYTES), policy)
    if weaker := gate.weakenings(base.policy, proposed):
        found[policy] = [Problem("policy-weakened", f"The new policy {how}.", _WAIVE) for how in weaker]
    return found


def _configs(project: Project, base: Base, explicit: Sequence[str]) -> Sequence[str]:
    """A config that only the lock names is still read after a change has dropped its name."""
    if base.lock_path != project.lock_path:
        return explicit
    dropped = inventory.named_configs(base.lock) - inventory.named_configs(project.lock)
    if not dropped:
        return explicit
    found, _ = discover.locate(project.root, explicit, dropped, user=False)
    return [place.path for place in found.values()]


def _compare(project: Project, base: Base) -> Iterator[tuple[Trust, Trust, list[Difference]]]:
    """Each server that changed, before and after, with the decisions that are undone."""
    pairs = [(project.trust(old), project.trust(new)) for old, new in _pairs(project, base) if old != new]
    asked = {was.entry.name for was, now in pairs if gate.newly_approved(was, now)}
    histories = base.histories(asked, project)
    for was, now in pairs:
        history = histories.get(was.entry.name) or gate.History(project.now)
        undone = list(gate.lost_denials(was, now, history))
        if was.entry.name == now.entry.name:
            undone += gate.rollbacks(was, now, history)
        yield was, now, undone


def _pairs(project: Project, base: Base) -> list[tuple[Entry, Entry]]:
    """Each entry on the base with what became of it. Denials follow a server that is renamed."""
    before = {name: base.lock.entry_to_launch(name) for name in base.lock.names}
    after: dict[str, Entry] = {}
    for name in project.lock.names:
        with contextlib.suppress(McplockError):  # `verify` has reported it
            after[name] = project.lock.entry(name)
    added = [entry for name, entry in after.items() if name not in before]
    pairs = [(before.get(name, Entry(name, {})), entry) for name, entry in after.items()]
    for name, entry in before.items():
        if name not in project.lock:
            renamed = [after[successor] for successor in gate.successors(entry, added)]
            denials = entry._replace(pins={item: pin for item, pin in entry.pins.items() if pin.denial})
            pairs += [(denials, successor) for successor in renamed or [Entry(name, {})]]
    return pairs


def _news(project: Project, base: Base, was: Trust, now: Trust) -> list[str]:
    count = len({item for item, _ in gate.newly_approved(was, now)})
    diff = project.command("diff", base.revision.name)
    return [f"This change adds approvals to {count:,} of its items; `{diff}` shows them."] if count else []


def _remedy(project: Project, base: Base, name: str) -> str:
    if name not in project.lock:
        return f"keep the denials of {name}, under its new name if it has one. {_WAIVE}"
    approve = project.command("approve", name, "ITEM", "--key", "FILE")
    return f"restore what {base.revision.name} decided, or have a reviewer decide anew with `{approve}`."
