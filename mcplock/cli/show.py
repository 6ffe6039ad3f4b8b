import sys
from collections.abc import Iterator

import click

from mcplock.cli import console, options
from mcplock.core import compare, times
from mcplock.core.items import Definition, Item
from mcplock.core.lock import Approval, Denial
from mcplock.core.strictjson import Json
from mcplock.core.trust import Trust
from mcplock.project import Project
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
    trusts = [project.trust(name) for name in (project.lock.names if server is None else [server])]
    selected = [
        (
            trust,
            [find_item(trust.entry, typed) for typed in items] or sorted(trust.entry.pins, key=Item.order),
        )
        for trust in trusts
    ]
    if format_ == "json":
        servers = [
            {
                "name": trust.entry.name,
                "owner": trust.entry.owner or None,
                "items": [_json(trust, i) for i in chosen],
            }
            for trust, chosen in selected
        ]
        console.out_json({"servers": servers})
    else:
        console.write(
            line + "\n" for trust, chosen in selected for item in chosen for line in _lines(trust, item)
        )


def _lines(trust: Trust, item: Item) -> Iterator[str]:
    from mcplock.reports.text import definition_lines

    pin = trust.entry.pin(item)
    texts: list[tuple[str, Definition | None]] = [
        (compare.standing(trust, item, v), v.definition) for v in pin.variants
    ]
    texts += [(compare.denial_text(pin) or _PENDING[one.origin], one.definition) for one in pin.pending]
    for standing, text in texts or [(compare.denial_text(pin), None)]:
        yield console.styled(f"{safe(trust.entry.name)}  {safe(str(item))}", "bold")
        yield f"  {safe(standing)}"
        if text:
            yield console.styled(f"  sha256 {text.digest}", "dim")
            yield from definition_lines(
                text, color=console.colored(sys.stdout), width=console.width(sys.stdout)
            )
        yield ""


def _json(trust: Trust, item: Item) -> Json:
    pin = trust.entry.pin(item)
    variants = [
        _text(variant.definition)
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
        {"change": one.origin} | (_text(one.definition) if one.definition else {}) for one in pin.pending
    ]
    denied = pin.denial and _decision(pin.denial)
    return {"kind": item.kind, "item": item.name, "variants": variants, "pending": pending, "denied": denied}


def _text(definition: Definition) -> dict[str, Json]:
    return {"sha256": definition.digest} | ({"definition": definition.value} if definition.known else {})


def _decision(decision: Approval | Denial) -> Json:
    return {
        key: times.text(v) if key in ("at", "expires") and v else v for key, v in decision._asdict().items()
    }
