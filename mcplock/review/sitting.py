"""One walk through the steps: where we are, what was answered, and the way back."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.items import LAUNCH
from mcplock.project import Project
from mcplock.review import plan
from mcplock.review.ledger import Act, Ledger
from mcplock.review.plan import Case, Step
from mcplock.workflows.decisions import Terms

# Items planned before the first screen. The rest are planned while the reviewer reads, and sorted in.
PLANNED_FIRST = 500

Answer: TypeAlias = Literal["approve", "also", "deny", "discard", "skip", "split"]


class Answered(NamedTuple):
    step: Step
    answer: Answer
    acts: list[Act]  # none for a skip, or where each item has changes still to be read
    ahead: list[Step]  # as it was before, where the answer can change the steps that follow


class Sitting:
    def __init__(
        self, project: Project, servers: Sequence[Sequence[Case]], ledger: Ledger, terms: Terms
    ) -> None:
        self.history: list[Answered] = []
        self._ledger = ledger
        self._terms = terms
        launches = [Step((case,)) for cases in servers for case in cases if case.item == LAUNCH]
        others = [[case for case in cases if case.item != LAUNCH] for cases in servers]
        first, planned = 0, 0
        while first < len(others) and planned + len(others[first]) <= PLANNED_FIRST:
            planned += len(others[first])
            first += 1
        if not (launches or planned):  # there has to be something to show
            first += 1
        self._ahead = launches + plan.steps(project, others[:first])
        self._later: Future[list[Step]] | None = None
        if others[first:]:
            self._later = ThreadPoolExecutor(1).submit(plan.steps, project, others[first:])

    @property
    def planning(self) -> bool:
        return self._later is not None

    @property
    def total(self) -> int:
        return len(self.history) + len(self._ahead)

    def current(self) -> Step | None:
        """None at the end. It stays the same until it is answered, whatever is planned meanwhile."""
        if self._later and (self._later.done() or not self._ahead):
            later, self._later = self._later.result(), None
            for one in self.history:
                if one.ahead:
                    one.ahead[:] = _merged(one.ahead, later)
                if one.answer == "deny":
                    later = _without(later, one.step, "deny")
            self._ahead = _merged(self._ahead, later)
        return self._ahead[0] if self._ahead else None

    def answers(self, step: Step) -> list[Answer]:
        """Those that make sense for the step."""
        first = step.cases[0]
        changed = first.difference.change == "changed"
        offered: dict[Answer, bool] = {
            "approve": first.approvable,
            "also": changed and not first.only_seen,
            "deny": True,
            "discard": first.only_seen,
            "split": len(step.cases) > 1,
            "skip": True,
        }
        return [answer for answer, sensible in offered.items() if sensible]

    def answer(self, answer: Answer) -> None:
        """Raises McplockError, and stays on the step, if it cannot be saved."""
        step, ahead = self._ahead[0], self._ahead[1:]
        acts = []
        if answer in ("approve", "also"):
            acts = self._approvals(step, answer)
        elif answer in ("deny", "discard"):
            acts = [Act(answer, case) for case in step.cases]
            ahead = _without(ahead, step, answer)
        elif answer == "split":
            ahead = [Step((case,), step.changes) for case in step.cases] + ahead
        if acts:
            self._ledger.save(acts)
        plain = answer in ("approve", "also", "skip")
        self.history.append(Answered(step, answer, acts, [] if plain else self._ahead))
        self._ahead = ahead

    def back(self) -> Answered:
        """Undo the last answer. Raises McplockError if someone else has decided the same item since."""
        step, _, acts, ahead = self.history[-1]
        if acts:
            self._ledger.undo()
        self._ahead = ahead or [step, *self._ahead]
        return self.history.pop()

    def half_approved(self) -> list[Case]:
        """Some of their changes were approved, and others not."""
        decided = {act.case.place for one in self.history for act in one.acts}
        approved = (case for one in self._approved() for case in one.step.cases)
        return [case for case in dict.fromkeys(approved) if case.place not in decided]

    def _approved(self) -> list[Answered]:
        return [one for one in self.history if one.answer in ("approve", "also")]

    def _approvals(self, step: Step, answer: Answer) -> list[Act]:
        """For those cases whose last open change this is."""
        given = [(one.step, one.answer) for one in self._approved() if one.step.changes] + [(step, answer)]
        parts = Counter(case for one, _ in given for case in one.cases)
        singly = {one.cases[0] for one, _ in given if len(one.cases) == 1}
        also = {case for one, said in given if said == "also" for case in one.cases}
        return [
            Act(
                "approve",
                case,
                self._terms._replace(bulk=case not in singly, also=case in also, frozen=case.frozen),
            )
            for case in step.cases
            if parts[case] == case.parts
        ]


def _merged(ahead: list[Step], later: list[Step]) -> list[Step]:
    return ahead[:1] + plan.by_risk(ahead[1:] + later)


def _without(ahead: list[Step], step: Step, answer: Answer) -> list[Step]:
    """A discard settles one text, a denial every text of the item, and a denied launch the whole server."""
    first = step.cases[0]
    if first.item == LAUNCH:
        return [other for other in ahead if other.cases[0].server != first.server]
    settled = set(step.cases)
    denied = {case.place for case in step.cases if answer == "deny"}
    remaining = []
    for other in ahead:
        cases = tuple(case for case in other.cases if case not in settled and case.place not in denied)
        if cases:
            remaining.append(other if cases == other.cases else Step(cases, other.changes))
    return remaining
