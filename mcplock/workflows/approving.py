"""`approve`: decisions on exactly what the lock holds. It never fetches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mcplock.core import decide, verify
from mcplock.core.items import LAUNCH, Definition, Item
from mcplock.core.lock import Entry, Pin, Variant
from mcplock.core.results import Finding
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.workflows import reporting
from mcplock.workflows.decisions import Choice, NotApproved, Reviewer, Terms, find_item


class Request(NamedTuple):
    server: str | None  # None: all of them
    items: Sequence[str]
    terms: Terms
    expect: frozenset[str] = frozenset()
    accept_findings: bool = False


class Outcome(NamedTuple):
    approved: list[Choice]
    left: list[tuple[Choice, str]]  # still pending, and why
    findings: list[Finding]  # the high ones
    frozen: dict[Choice, tuple[str, ...]]  # the paths that were approved with a text, if any


def run(project: Project, reviewer: Reviewer, request: Request) -> Outcome:
    with project.editing() as (current, entries):
        reviewer.check_standing(current)
        trusts = {
            name: current.trust(name) for name in ([request.server] if request.server else current.lock.names)
        }
        items = {name: _items(trust.entry, request) for name, trust in trusts.items()}
        chosen = [
            Choice(name, item, definition)
            for name, trust in trusts.items()
            for item in items[name]
            for definition in _candidates(trust, item, reviewer, request)
        ]
        if absent := request.expect - {choice.definition.digest for choice in chosen if choice.definition}:
            raise NotApproved(
                f"Nothing was approved: the selection holds no text with sha256 {min(absent)}.",
                f"It may have changed since you read it; `{project.command('diff')}` shows what the lock holds.",
            )
        _check_freeze(trusts, items, request.terms.frozen or ())
        findings = _high_findings(current, trusts, chosen)
        held = _held_back(trusts, chosen, findings, reviewer, request)
        approved = [choice for choice in chosen if choice not in held]
        for name, choices in by_server(approved).items():
            entries[name] = _approve(reviewer, trusts[name].entry, choices, request)
        reviewer.seal(current, entries)
    for name, trust in trusts.items():
        for waiting in verify.waiting(current.trust(entries.get(name) or trust.entry)):
            if waiting.item in items[name]:
                choice = Choice(name, waiting.item, waiting.new[0] if waiting.new else None)
                held.setdefault(choice, waiting.reason or "it was not selected")
    return Outcome(approved, list(held.items()), findings, _frozen_with(approved, entries))


def _frozen_with(approved: list[Choice], entries: dict[str, Entry | None]) -> dict[Choice, tuple[str, ...]]:
    return {
        choice: variant.frozen
        for choice in approved
        if (entry := entries[choice.server])
        for variant in entry.pin(choice.item).variants
        if variant.frozen and variant.definition == choice.definition
    }


def by_server(choices: Iterable[Choice]) -> dict[str, list[Choice]]:
    grouped: dict[str, list[Choice]] = {}
    for choice in choices:
        grouped.setdefault(choice.server, []).append(choice)
    return grouped


def _items(entry: Entry, request: Request) -> dict[Item, None]:
    if request.items:
        return dict.fromkeys(find_item(entry, typed) for typed in request.items)
    return dict.fromkeys(sorted((item for item, pin in entry.pins.items() if not pin.denial), key=Item.order))


def _candidates(trust: Trust, item: Item, reviewer: Reviewer, request: Request) -> list[Definition | None]:
    """The pending texts; and the approved ones, where the command has something to add to them."""
    pin = trust.entry.pin(item)
    pending = list(dict.fromkeys(one.definition for one in pin.pending if one.origin != "twice"))
    if pin.denial and not pending:
        raise McplockError(
            f"The lock holds no single text of {item} to approve.",
            "Run `mcplock lock` once the server lists it.",
        )
    if request.expect:
        texts = [*pending, *(variant.definition for variant in pin.variants)]
        return list(dict.fromkeys(text for text in texts if text and text.digest in request.expect))
    if any(one.origin in ("fetched", "removed") for one in pin.pending):
        return pending
    return pending + [
        v.definition for v in pin.variants if _has_more_to_say(trust, item, v, reviewer, request)
    ]


def _has_more_to_say(
    trust: Trust, item: Item, variant: Variant, reviewer: Reviewer, request: Request
) -> bool:
    terms = request.terms
    if terms.note is not None or terms.expires:
        return True
    if (
        terms.frozen is not None
        and _frozen(trust.entry.pin(item), item, variant.definition, terms) != variant.frozen
    ):
        return True
    own = [approval for approval in trust.valid(item, variant) if approval.by == reviewer.name]
    if reviewer.signer:
        signed = any(reviewer.signer.key in trust.signed.keys(item, variant, approval) for approval in own)
        return not signed or bool(request.items)  # a newer signature is what the gate wants for a rollback
    return bool(trust.objection(item, variant)) or (bool(request.items) and (not own or own[0].bulk))


def _frozen(pin: Pin, item: Item, definition: Definition, terms: Terms) -> tuple[str, ...]:
    """`--freeze` adds to what is frozen already; an empty list of paths clears it."""
    if item == LAUNCH or not terms.frozen:
        return ()
    return decide.freezable(definition, [*decide.frozen_paths(pin, definition), *terms.frozen])


def _check_freeze(trusts: dict[str, Trust], items: dict[str, dict[Item, None]], paths: Sequence[str]) -> None:
    for path in paths:
        pins = (trusts[name].entry.pin(item) for name in items for item in items[name] if item != LAUNCH)
        if not any(decide.freezable(text, [path]) for pin in pins for text in pin.texts()):
            raise McplockError(
                f'"{path}" is not a path that can be frozen in what was selected.',
                "Give a JSON pointer as the diff shows it, such as /inputSchema/properties/fields/default. "
                "A name, or a whole definition, cannot be frozen.",
            )


def _high_findings(project: Project, trusts: dict[str, Trust], chosen: list[Choice]) -> list[Finding]:
    texts = [(name, item, text, verify.baseline(trusts[name], item)) for name, item, text in chosen if text]
    return [finding for finding in reporting.lint(project, texts) if finding.severity == "high"]


def _held_back(
    trusts: dict[str, Trust],
    chosen: list[Choice],
    findings: list[Finding],
    reviewer: Reviewer,
    request: Request,
) -> dict[Choice, str]:
    """What may not be approved in bulk. Naming an item is the deliberate way."""
    if request.items:
        return {}
    flagged = {(one.server, one.item, one.digest): one for one in findings if not request.accept_findings}
    held = {}
    for choice in chosen:
        trust, (name, item, text) = trusts[choice.server], choice
        if text and (finding := flagged.get((name, item, text.digest))):
            held[choice] = (
                f"high finding {finding.rule}: {finding.message} (--accept-findings overrides this)"
            )
        elif (
            text and not text.known and not request.accept_findings and _is_new_trust(trust, choice, reviewer)
        ):
            held[choice] = (
                "the lock holds only its digest, which nobody can read (`mcplock lock` fetches the text; "
                "naming the item or --accept-findings overrides this)"
            )
        elif trust.needs_single_approval(item, text):
            held[choice] = "it may write, and the policy wants such tools approved by name"
    return held


def _is_new_trust(trust: Trust, choice: Choice, reviewer: Reviewer) -> bool:
    """Anyone can type a digest into the lock, and wait for a reviewer to sign everything."""
    return bool(reviewer.signer) or all(
        one.definition != choice.definition for one in trust.approved(choice.item)
    )


def _approve(reviewer: Reviewer, entry: Entry, choices: list[Choice], request: Request) -> Entry:
    terms = request.terms._replace(bulk=not request.items)
    if not terms.frozen:
        return reviewer.approve(entry, choices, terms)
    by_paths: dict[tuple[str, ...], list[Choice]] = {}
    for choice in choices:
        paths = (
            _frozen(entry.pin(choice.item), choice.item, choice.definition, terms)
            if choice.definition
            else ()
        )
        by_paths.setdefault(paths, []).append(choice)
    for paths, alike in by_paths.items():
        entry = reviewer.approve(entry, alike, terms._replace(frozen=paths))
    return entry
