"""One step as lines of safe text."""

from collections.abc import Iterator

from mcplock.core.items import LAUNCH
from mcplock.core.launch import Launch
from mcplock.core.protocol import dig
from mcplock.core.results import Finding
from mcplock.diff.rows import change_rows
from mcplock.lint.rules import RANK
from mcplock.reports import entries, summary
from mcplock.reports.terminal import Terminal
from mcplock.reports.text import block_lines, difference_lines
from mcplock.review.plan import Case, Step, items_of
from mcplock.safe import safe


def subject(step: Step) -> str:
    """`tool search`, or `30 tools`."""
    items = items_of(step.cases)
    kinds = {item.kind for item in items}
    if len(items) == 1:
        return summary.title(items[0])
    return summary.count(len(items), kinds.pop() if len(kinds) == 1 else "item")


def lines(step: Step, terminal: Terminal) -> list[str]:
    first, several = step.cases[0], len(step.cases) > 1
    verb = summary.VERBS[first.difference.change]
    title = subject(step) + (" in the same way" if several and step.changes else "")
    found = [*terminal.lines(f"{verb} ", title, "bold", lead_style=summary.tone_of(verb))]
    if several:
        found += terminal.lines("  in: " if step.changes else "  ", summary.names(items_of(step.cases)))
    for text, tone in _remarks(step):
        found += terminal.lines("  ", text, tone)
    found += _findings(step, terminal)
    found.append("")
    if step.changes:
        blocks = (entries.Block(safe(f"{one.verb} {one.pointer}"), change_rows(one)) for one in step.changes)
        found += block_lines(blocks, terminal)
    elif not several:
        found += difference_lines(
            first.difference._replace(reason=""), color=terminal.color, width=terminal.width
        )
    return found


def whole(step: Step, terminal: Terminal) -> list[str]:
    blocks = (entries.whole("|", case.text, summary.title(case.item)) for case in step.cases if case.text)
    return list(block_lines(blocks, terminal, ""))


def _remarks(step: Step) -> Iterator[tuple[str, str]]:
    first = step.cases[0]
    if reason := first.difference.reason:
        yield safe(f"Note: {reason}."), "warn"
    if first.text is None:
        yield "The server no longer lists this. Approving the removal drops the approval.", ""
        return
    if not first.text.known:
        yield "A digest cannot be reviewed. `mcplock lock` fetches its text.", "warn"
        return
    if first.item == LAUNCH:
        launch = Launch.from_json(first.text.value)
        yield (
            f"Once approved, `verify` and `proxy` {'call' if launch.url else 'run'} this without asking.",
            "",
        )
        if floating := launch.floating():
            yield safe(floating), "warn"
    if first.only_seen and first.difference.old:
        yield "Approved, it is one more variant. For a real update, run `mcplock lock` instead.", "warn"
    yield from _writing(step)
    if first.frozen:
        yield (
            safe(f"Frozen, so the guard serves this value whatever is listed: {', '.join(first.frozen)}"),
            "warn",
        )
    if spread := sum(case.parts > 1 for case in step.cases):
        who = "It has" if len(step.cases) == 1 else f"{spread} of them {'has' if spread == 1 else 'have'}"
        yield (
            f"{who} more changes, in other decisions. An item is approved once all its changes are.",
            "quiet",
        )


def _writing(step: Step) -> Iterator[tuple[str, str]]:
    tools = [case for case in step.cases if case.item.kind == "tool"]
    if len(step.cases) == 1:
        yield from map(_claim, tools)
    elif writers := sum(case.writes for case in tools):
        yield f"{writers} of them may write.", "warn"
    elif tools:
        yield "They say that they only read.", "good"


def _claim(tool: Case) -> tuple[str, str]:
    if not tool.writes:
        return "It says that it only reads.", "good"
    annotations = dig(tool.text and tool.text.value, "annotations")
    if dig(annotations, "destructiveHint") is True:
        return "It says that it writes, and may destroy data.", "bad"
    if dig(annotations, "readOnlyHint") is False:
        return "It says that it writes.", "warn"
    return "It may write: it does not say that it only reads.", "warn"


def _findings(step: Step, terminal: Terminal) -> Iterator[str]:
    """Above the text, so that it is read with them in mind. One that several items have appears once."""
    alike: dict[object, list[Finding]] = {}
    for one in sorted(step.findings, key=lambda finding: -RANK[finding.severity]):
        alike.setdefault((one.rule, one.pointer, one.message, one.text, one.start), []).append(one)
    if alike:
        yield ""
    for same in alike.values():
        yield from block_lines([entries.finding_block(same[0])], terminal)
        if len(step.cases) > 1:
            where = "all of them" if len(same) == len(step.cases) else summary.names(one.item for one in same)
            yield from terminal.lines("    in: ", where, "quiet")
