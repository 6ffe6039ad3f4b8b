"""Decisions on their way into the lock: each is saved as it is made, and all are signed at the end."""

import contextlib
import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from mcplock import files
from mcplock.core import decide, record
from mcplock.core.items import Item
from mcplock.core.lock import Entry, Pin
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.review.plan import Case
from mcplock.workflows.decisions import Choice, Reviewer, Terms

Verdict: TypeAlias = Literal["approve", "deny", "discard"]
Pins: TypeAlias = dict[Item, Pin]


class Act(NamedTuple):
    verdict: Verdict
    case: Case
    terms: Terms = Terms()


class Receipt(NamedTuple):
    """One key press."""

    saved: list[Act]
    held: list[Act]  # until they can be saved with their signature
    before: Entry  # with the pins that were changed, and no others
    after: Pins


class Ledger:
    def __init__(self, project: Project, reviewer: Reviewer) -> None:
        self.reviewer = reviewer
        self.lost: dict[Case, McplockError] = {}  # held for so long that the lock had moved on
        self._project = project
        # A Reviewer signs all that it ever decided, so the one that signs learns only what stands.
        self._draft = copy.deepcopy(reviewer)
        self._receipts: list[Receipt] = []

    def standing(self) -> list[Act]:
        """All that was decided, and neither undone nor overruled by a denial."""
        acts = [act for receipt in self._receipts for act in (*receipt.saved, *receipt.held)]
        denied = {act.case.place for act in acts if act.verdict == "deny"}
        return [
            act
            for act in acts
            if act.case not in self.lost and (act.verdict == "deny" or act.case.place not in denied)
        ]

    def save(self, acts: Sequence[Act]) -> None:
        """Decisions on one server. Raises McplockError, with nothing saved, if the lock has moved on."""
        with self._editing(acts[0].case.server) as (entry, write):
            held = [act for act in acts if self._must_wait(entry, act)]
            saved = [act for act in acts if not self._must_wait(entry, act)]
            _decided(self._draft, entry, held)  # only to refuse now what could not be saved later
            after = _decided(self._draft, entry, saved)
            write(entry.with_pins(after))
        before = entry._replace(pins={item: entry.pin(item) for item in after})
        self._receipts.append(Receipt(saved, held, before, after))

    def undo(self) -> None:
        _, _, before, after = self._receipts[-1]
        if after:
            with self._editing(before.name) as (now, write):
                pins = {item: _undone(item, before.pin(item), made, now) for item, made in after.items()}
                signatures = tuple(dict.fromkeys((*before.signatures, *now.signatures)))
                write(now.with_pins(pins)._replace(signatures=signatures))
        self._receipts.pop()

    def seal(self) -> None:
        """The one signing operation. If it fails, nothing has changed and it can be tried again."""
        if not self._receipts:
            return
        reviewer, self.lost = copy.deepcopy(self.reviewer), {}
        standing = {act.case for act in self.standing()}
        with self._project.editing() as (current, entries):
            for saved, held, before, _ in self._receipts:
                _decided(reviewer, before, [act for act in saved if act.case in standing])
                if waiting := [act for act in held if act.case in standing]:
                    try:
                        entry = entries.get(before.name) or current.entry(before.name)
                        _decided(self._draft, entry, waiting)
                        entries[entry.name] = entry.with_pins(_decided(reviewer, entry, waiting))
                    except McplockError as error:
                        self.lost |= {act.case: error for act in waiting}
            reviewer.seal(current, entries)

    def _must_wait(self, entry: Entry, act: Act) -> bool:
        """Unsigned, it would not count, and a killed run would leave the item with no approval at all."""
        replaces = any(one.definition != act.case.text for one in entry.pin(act.case.item).variants)
        return act.verdict == "approve" and replaces and bool(self._project.policy.reviewers)

    @contextlib.contextmanager
    def _editing(self, server: str) -> Iterator[tuple[Entry, Callable[[Entry], None]]]:
        """`Project.editing` parses every server, which in a large lock is too slow for a key press."""

        def write(changed: Entry) -> None:
            if changed != entry:
                files.replace(current.lock_path, current.lock.with_entries({server: changed}))

        with files.exclusive(self._project.lock_path):
            current = self._project.again()
            entry = current.entry(server)
            yield entry, write


def _decided(reviewer: Reviewer, entry: Entry, acts: Sequence[Act]) -> Pins:
    pins: Pins = {}
    for verdict, case, terms in acts:
        item = case.item
        pin = pins.get(item, entry.pin(item))
        alone = entry._replace(pins={item: pin})
        if verdict == "deny":
            pins[item] = reviewer.deny(alone, [item]).pin(item)
        elif pin.denial:
            raise McplockError(f"{pin.denial.by} has denied {item} of {entry.name} in the meantime.")
        elif verdict == "discard":
            pins[item] = decide.discard(pin, case.difference.new)
        else:
            pins[item] = reviewer.approve(alone, [Choice(entry.name, item, case.text)], terms).pin(item)
    return pins


def _undone(item: Item, was: Pin, made: Pin, now: Entry) -> Pin:
    """The pin as it was, with whatever a `lock` has recorded since."""
    found = now.pin(item)
    if (found.variants, found.denial) != (made.variants, made.denial):
        raise McplockError(f"Someone else has decided on {item} of {now.name} since, so that stands.")
    recorded = [one for one in found.pending if one not in made.pending and one not in was.pending]
    fetched_anew = any(one.origin != "seen" for one in recorded)
    kept = [one for one in was.pending if one.origin == "seen" or not fetched_anew]
    return was._replace(pending=record.in_order([*kept, *recorded]))
