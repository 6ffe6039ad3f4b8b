import sys
from collections.abc import Iterator

import click

from mcplock.cli import console, options
from mcplock.core import compare, times, verify
from mcplock.core.items import Definition, Item
from mcplock.core.lock import Approval, Denial
from mcplock.core.strictjson import Json
from mcplock.core.trust import Trust
from mcplock.project import Project
from mcplock.reports import json, summary, text
from mcplock.safe import safe
from mcplock.workflows.decisions import find_item

_PENDING = {
    "fetched": "pending",
    "seen": "pending; a client was served this, and the proxy blocked it",
    "removed": "pending removal",
    "twice": "pending; listed more than once",
}


@click.command("show")
@click.argument("server", required=False, shell_complete=options.complete_server)
@click.argument("items", metavar="[ITEM]...", nargs=-1)
@options.output_format()
@options.with_project
def show_command(project: Project, server: str | None, items: tuple[str, ...], format_: str) -> None:
    """Print whole definitions from the lock, with who approved each."""
    selected = []
    for name in project.lock.names if server is None else [server]:
        trust = project.trust(name)
        named = [find_item(trust.entry, typed) for typed in items]
        selected.append((trust, named or sorted(trust.entry.pins, key=Item.order)))
    if format_ == "json":
        console.out_json({"servers": [_server_json(trust, chosen) for trust, chosen in selected]})
    else:
        console.write(line + "\n" for line in _lines(project, selected))


def _lines(project: Project, selected: list[tuple[Trust, list[Item]]]) -> Iterator[str]:
    from mcplock.reports.entries import Block, whole

    terminal = text.stdout_terminal(console.colored(sys.stdout), console.width(sys.stdout))
    waiting = 0
    for trust, chosen in selected:
        owner = f" (owner: {safe(trust.entry.owner)})" if trust.entry.owner else ""
        yield from terminal.lines("== ", summary.name(trust.entry.name) + owner, "bold")
        for item in chosen:
            yield ""
            yield from terminal.lines("", summary.title(item), "bold")
            for standing, definition in _standings(trust, item):
                blocks = [Block(safe(standing))]
                if definition:
                    blocks.append(whole("|", definition, f"sha256 {definition.digest}"))
                yield from text.block_lines(blocks, terminal)
        yield ""
        waiting += len({one.item for one in verify.waiting(trust)}.intersection(chosen))
    last = f"{summary.count(sum(len(chosen) for _, chosen in selected), 'item')} shown, "
    if waiting:
        last += f"{waiting:,} pending. Next: run `{project.command('review')}` to decide."
    else:
        last += "none pending."
    yield from terminal._replace(width=None).lines("", safe(last), "bold")


def _standings(trust: Trust, item: Item) -> Iterator[tuple[str, Definition | None]]:
    pin = trust.entry.pin(item)
    if pin.denial:
        yield compare.denial_text(pin), None
    for variant in pin.variants:
        yield compare.standing(trust, item, variant), variant.definition
    for one in pin.pending:
        yield "as last listed" if pin.denial else _PENDING[one.origin], one.definition


def _server_json(trust: Trust, chosen: list[Item]) -> Json:
    items = [_item_json(trust, item) for item in chosen]
    return {"name": trust.entry.name, "owner": trust.entry.owner or None, "items": items}


def _item_json(trust: Trust, item: Item) -> Json:
    pin = trust.entry.pin(item)
    variants = [
        json.definition(variant.definition)
        | {
            "approved": variant in trust.approved(item),
            "objection": trust.objection(item, variant) or None,
            "approvals": list(map(_decision, variant.approvals)),
            "frozen": list(variant.frozen),
            "seen": variant.seen,
        }
        for variant in pin.variants
    ]
    pending = [
        {"change": one.origin} | (json.definition(one.definition) if one.definition else {})
        for one in pin.pending
    ]
    denied = pin.denial and _decision(pin.denial)
    return {"kind": item.kind, "item": item.name, "variants": variants, "pending": pending, "denied": denied}


def _decision(decision: Approval | Denial) -> Json:
    return {
        key: times.text(v) if key in ("at", "expires") and v else v for key, v in decision._asdict().items()
    }
