"""What a review leaves on the screen: what was decided, what is left, and what to run next. All of it is safe."""

from collections.abc import Iterator, Sequence

from mcplock.core import verify
from mcplock.core.results import DRIFT, OK
from mcplock.project import Project
from mcplock.reports import summary
from mcplock.review import plan
from mcplock.review.ledger import Ledger, Verdict
from mcplock.review.plan import Case
from mcplock.safe import safe
from mcplock.workflows import status

_DONE = {"approve": "Approved", "deny": "Denied", "discard": "Discarded"}


def decided(project: Project, ledger: Ledger, half_approved: Sequence[Case]) -> Iterator[str]:
    done: dict[tuple[Verdict, str], list[str]] = {}
    for verdict, case, _ in ledger.standing():
        removal = " (its removal)" if verdict == "approve" and case.text is None else ""
        done.setdefault((verdict, case.server), []).append(summary.names([case.item]) + removal)
    for (verdict, server), items in sorted(done.items()):
        signed = " and signed" if ledger.reviewer.signer and verdict != "discard" else ""
        who = safe(ledger.reviewer.name)
        yield f"{_DONE[verdict]}{signed} by {who}, in {summary.name(server)}: {', '.join(items)}"
    for case, error in ledger.lost.items():
        yield safe(f"Not saved: {case.server} {case.item}. {error.message}")
    if half_approved:
        items = [safe(f"{case.server} {case.item}") for case in half_approved]
        yield f"Not approved, as only some of their changes were: {', '.join(items)}"
    if any(verdict == "deny" for verdict, _ in done):
        yield safe(
            f"Only the guard keeps a denied item from the model; `{project.command('wrap')}` sets it up."
        )


def left(project: Project, names: Sequence[str], ledger: Ledger) -> tuple[list[str], int]:
    """The lines, and the exit code."""
    reviewer, review = ledger.reviewer, project.command("review")
    trusts = [project.trust(name) for name in names if name in project.lock]
    pending = sum(len(verify.waiting(trust)) for trust in trusts)
    problems = [f"{t.entry.name}: {one.message} {one.hint}" for t in trusts for one in t.problems()]
    lines = [*problems]
    if any(status.newly_blocked(project, trust.entry.name) for trust in trusts):
        lines.append(
            f"What the proxy blocked is not recorded; `{project.command('lock', '--seen')}` does that."
        )
    if any(plan.waiting(trust, reviewer) for trust in trusts):
        lines.append(f"{pending:,} left pending. Next: run `{review}` to go on.")
    elif pending:
        lines.append(
            f"{pending:,} signed by you, and waiting for another reviewer to run `{review} --key FILE`."
        )
    else:
        if reviewer.signer and (unsigned := sum(len(plan.unsigned(trust, reviewer)) for trust in trusts)):
            lines.append(f"{unsigned:,} approved without your signature; review again to add it.")
        lines.append(f"Nothing is pending. Next: run `{project.command('verify')}`.")
    return list(map(safe, lines)), DRIFT if pending or problems else OK
