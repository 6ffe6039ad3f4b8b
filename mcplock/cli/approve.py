import re

import click

from mcplock.cli import console, options, signer
from mcplock.core import decide, verify
from mcplock.core.results import DRIFT, OK
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe
from mcplock.workflows import approving
from mcplock.workflows.decisions import Choice, NotApproved, Terms, find_item


def _digests(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> frozenset[str]:
    digests = frozenset(value.lower().removeprefix("sha256:") for value in values)
    if not all(re.fullmatch("[0-9a-f]{64}", digest) for digest in digests):
        raise click.BadParameter(
            "give all 64 hex digits, as `mcplock show` prints them; a prefix can be forged."
        )
    return digests


@click.command("approve")
@click.argument("server", required=False, shell_complete=options.complete_server)
@click.argument("items", metavar="[ITEM]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Everything pending, on every server.")
@signer.by
@signer.key
@signer.expires
@click.option("--note", metavar="TEXT", help="Why, for the record.")
@click.option(
    "--expect", metavar="SHA256", multiple=True, callback=_digests, help="Only the text with this digest."
)
@click.option("--also", is_flag=True, help="Keep what was approved before, as another variant.")
@click.option(
    "--freeze", metavar="POINTER", multiple=True, help="Have the guard serve the approved value at this path."
)
@click.option("--unfreeze", is_flag=True, help="Freeze no path any more.")
@click.option("--accept-findings", is_flag=True, help="Approve in bulk even what has a high lint finding.")
@options.output_format()
@options.with_project
def approve_command(
    project: Project,
    server: str | None,
    items: tuple[str, ...],
    everything: bool,
    by: str | None,
    key: str | None,
    expires: str | None,
    note: str | None,
    expect: frozenset[str],
    also: bool,
    freeze: tuple[str, ...],
    unfreeze: bool,
    accept_findings: bool,
    format_: str,
) -> int:
    """Approve what the lock holds, without prompts.

    An ITEM is a tool's name, prompt:NAME, template:URI, instructions or launch. It never fetches, and
    exits 1 if part of the selection is left pending.
    """
    if everything == (server is not None) or server == "":
        raise click.UsageError("Give either --all, or a SERVER and perhaps some of its items.")
    if freeze and unfreeze:
        raise click.UsageError("Give either --freeze or --unfreeze.")
    terms = Terms(False, also, () if unfreeze else freeze or None, note, signer.expiry(expires, project.now))
    reviewer = signer.reviewer(project, by, key)
    try:
        outcome = approving.run(
            project, reviewer, approving.Request(server, items, terms, expect, accept_findings)
        )
    except NotApproved as refusal:
        console.error(refusal)
        return DRIFT
    if format_ == "json":
        left = [_json(choice) | {"reason": why} for choice, why in outcome.left]
        console.out_json(
            {"approved": list(map(_json, outcome.approved)), "pending": left, "signed": bool(key)}
        )
    else:
        _print(
            project,
            outcome,
            f"{'Signed' if key else 'Approved'} by {safe(reviewer.name)}",
            each=bool(key or items),
        )
    return DRIFT if outcome.left else OK


def _json(choice: Choice) -> dict[str, Json]:
    digest = choice.definition and choice.definition.digest
    return {"server": choice.server, "kind": choice.item.kind, "item": choice.item.name, "sha256": digest}


def _print(project: Project, outcome: approving.Outcome, done_by: str, *, each: bool) -> None:
    lines = []
    for name, choices in approving.by_server(outcome.approved).items():
        lines.append(
            f"{done_by}: {console.count(len(choices), 'item')} of {console.styled(safe(name), 'bold')}"
        )
        for choice in choices:
            text, frozen = choice.definition, outcome.frozen.get(choice)
            what = f"{choice.item}, frozen at {', '.join(frozen)}" if frozen else str(choice.item)
            if each or frozen or not text:
                lines.append(f"  {text.digest[:12] if text else 'removed'.ljust(12)}  {safe(what)}")
    approved = {(name, item, text.digest) for name, item, text in outcome.approved if text}
    lines += [
        console.styled(
            safe(f"Approved despite {one.rule} in {one.server} {one.item}: {one.message}"), "yellow"
        )
        for one in outcome.findings
        if (one.server, one.item, one.digest) in approved
    ]
    lines += [
        f"{console.styled('Left pending:', 'yellow')} {safe(f'{choice.server} {choice.item}: {why}')}"
        for choice, why in outcome.left
    ]
    next_step = safe(f"Next: run `{project.command('review' if outcome.left else 'verify')}`.")
    console.out(*([*lines, next_step] if lines else ["Nothing to approve: all of that is approved already."]))


@click.command("deny")
@click.argument("server", shell_complete=options.complete_server)
@click.argument("items", metavar="ITEM...", nargs=-1, required=True)
@signer.by
@signer.key
@click.option("--note", metavar="TEXT", default="", help="Why, for the record.")
@options.with_project
def deny_command(
    project: Project, server: str, items: tuple[str, ...], by: str | None, key: str | None, note: str
) -> None:
    """Keep items out until someone approves them by name.

    This protects only clients that go through the guard; see `mcplock wrap`.
    """
    reviewer = signer.reviewer(project, by, key)
    with project.editing() as (current, entries):
        entry = current.entry(server)
        denied = [find_item(entry, typed) for typed in items]
        entries[server] = reviewer.deny(entry, denied, note)
        reviewer.seal(current, entries)
    console.out(
        *(safe(f"Denied by {reviewer.name}: {server} {item}") for item in denied),
        safe(f"Only the guard keeps a denied item from the model; `{project.command('wrap')}` sets it up."),
    )


@click.command("discard")
@click.argument("server", shell_complete=options.complete_server)
@click.argument("items", metavar="ITEM...", nargs=-1, required=True)
@click.option(
    "--expect", metavar="SHA256", multiple=True, callback=_digests, help="This text, approved or not."
)
@options.with_project
def discard_command(project: Project, server: str, items: tuple[str, ...], expect: frozenset[str]) -> None:
    """Drop an item's pending texts, and keep what is approved.

    For a text that the proxy saw once, or a variant that has expired. The name is not denied, and the
    text stays blocked.
    """
    lines = []
    with project.editing() as (current, entries):
        trust = current.trust(server)
        entry, waiting = trust.entry, verify.waiting(trust)
        for item in [find_item(entry, typed) for typed in items]:
            pin = entry.pin(item)
            undecided = [verify.pending_for(one.new).definition for one in waiting if one.item == item]
            unwanted = [
                text for text in pin.texts() if (text.digest in expect if expect else text in undecided)
            ]
            if not unwanted:
                raise McplockError(f"{item} of {server} has no such text to discard.", "See `mcplock show`.")
            entry = entry.with_pins({item: decide.discard(pin, unwanted)})
            lines += [safe(f"Discarded {text.digest[:12]} of {server} {item}") for text in unwanted]
        entries[server] = decide.with_signatures(entry)
    console.out(*lines)
