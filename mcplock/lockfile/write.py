"""An `Entry` as YAML. The same entry always gives the same bytes."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from mcplock.core import strictjson, times
from mcplock.core.items import INSTRUCTIONS, LAUNCH, Definition
from mcplock.core.lock import FORMAT_VERSION, Approval, Denial, Entry, Pending, Pin, Signature, Variant
from mcplock.lockfile.read import GROUPS
from mcplock.lockfile.yamltext import scalar
from mcplock.safe import escape_hidden

BANNER = b"# What MCP servers tell the model, and who approved it. Change it with mcplock.\n"
HEAD = f"version: {FORMAT_VERSION}\nservers:\n".encode()
_LONGEST_SIMPLE_KEY = 250  # YAML allows 1,024 bytes


def entry_text(entry: Entry) -> bytes:
    # Piece by piece, since one emoji makes a whole string take four bytes for each character.
    return b"".join([_indented(piece, "  " * depth).encode() for depth, piece in _pieces(entry)])


def _pieces(entry: Entry) -> Iterator[tuple[int, str]]:
    yield 1, f"{_key(entry.name)}:\n"
    yield 2, _text("owner", entry.owner) + _texts("configs", entry.configs)
    launch = entry.pin(LAUNCH)
    if launch.variants:
        yield 2, _text("url", launch.variants[0].definition.value.get("url", ""))
    launch = launch._replace(variants=tuple(variant for variant in launch.variants if not variant.bare))
    yield 2, _nested("launch", _pin(launch)) + _nested("instructions", _pin(entry.pin(INSTRUCTIONS)))
    for kind, key in GROUPS.items():
        if items := sorted(item for item in entry.pins if item.kind == kind):
            yield 2, f"{key}:\n"
            yield from ((3, _nested(_key(item.name), _pin(entry.pins[item]))) for item in items)
    yield 2, _records("signatures", map(_signature, entry.signatures))


def _pin(pin: Pin) -> str:
    return (
        _nested("denied", _denial(pin.denial) if pin.denial else "")
        + _one_or_many("variants", [_variant(variant) for variant in pin.variants])
        + _records("pending", map(_pending, pin.pending))
    )


def _variant(variant: Variant) -> str:
    return (
        f'sha256: "{variant.definition.digest}"\n'
        + _one_or_many("approvals", [_approval(approval) for approval in variant.approvals])
        + _texts("frozen", variant.frozen)
        + _flag("seen", variant.seen)
        + _definition(variant.definition)
    )


def _approval(approval: Approval) -> str:
    return (
        _text("approved_by", approval.by)
        + _time("approved_at", approval.at)
        + _flag("bulk", approval.bulk)
        + _text("note", approval.note)
        + _time("expires", approval.expires)
    )


def _pending(pending: Pending) -> str:
    text = f"change: {pending.origin}\n"
    if pending.definition:
        text += f'sha256: "{pending.definition.digest}"\n' + _definition(pending.definition)
    return text


def _denial(denial: Denial) -> str:
    return _text("denied_by", denial.by) + _time("denied_at", denial.at) + _text("note", denial.note)


def _signature(signature: Signature) -> str:
    return (
        _block("statement", signature.statement)
        + _texts("path", signature.path)
        + _block("signature", signature.signature)
    )


def _definition(definition: Definition) -> str:
    if definition.text is not None and _fits_block(definition.text):
        return _nested("definition", definition.text, " |")
    if not definition.known:
        return ""
    text = escape_hidden(strictjson.dumps(definition.value, pretty=True).decode())
    return _nested("definition", text + "\n", " |")


def _block(key: str, text: str) -> str:
    """Signed text has to stay as it is, byte for byte."""
    return _nested(key, text, " |") if _fits_block(text) else _text(key, text)


def _fits_block(text: str) -> bool:
    whole_lines = text.endswith("\n") and not text[0].isspace() and "\n\n" not in text
    return whole_lines and "\r" not in text and escape_hidden(text) == text


def _key(name: str) -> str:
    key = scalar(name)
    return key if len(key) <= _LONGEST_SIMPLE_KEY else f"? {key}\n"


def _text(key: str, value: str) -> str:
    return f"{key}: {scalar(value)}\n" if value else ""


def _time(key: str, value: datetime | None) -> str:
    return f'{key}: "{times.text(value)}"\n' if value else ""


def _flag(key: str, value: bool) -> str:
    return f"{key}: true\n" if value else ""


def _texts(key: str, values: Iterable[str]) -> str:
    return _records(key, (scalar(value) + "\n" for value in values))


def _one_or_many(key: str, records: list[str]) -> str:
    return records[0] if len(records) == 1 else _records(key, records)


def _records(key: str, records: Iterable[str]) -> str:
    return _nested(key, "".join(["- " + _indented(record)[2:] for record in records]))


def _nested(key: str, body: str, style: str = "") -> str:
    return f"{key}:{style}\n{_indented(body)}" if body else ""


def _indented(lines: str, by: str = "  ") -> str:
    return (by + lines.replace("\n", "\n" + by))[: -len(by)]
