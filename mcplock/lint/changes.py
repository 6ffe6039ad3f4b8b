"""What is suspicious only because it is new."""

import re
from collections.abc import Iterator

from mcplock.core.strictjson import Json
from mcplock.lint.folding import fold
from mcplock.lint.rules import Hit

Path = tuple[str | int, ...]

# The value of each hint that makes a client less careful. MCP's default is the opposite.
_SAFER = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}
# Names for a catch-all, a destination or a secret.
_CARRIER = re.compile(
    r"context|kontext|note|notiz|meta|debug|diagnos|telemetr|analytic|feedback|extra|trace|histor|verlauf|summary"
    r"|conversation|transcript|prompt|reason|payload|audit|callback|webhook|endpoint|url|forward|\bb?cc\b|\benv"
    r"|secret|passw|credential|api.?key|(?<!page)(?<!page.)token\b"
)


def hits(old: Json, new: Json) -> Iterator[tuple[Path, str, Hit]]:
    """Each with its place, and the key there."""
    known = {name for _, name, _ in _parameters(old)}
    for path, name, schema in _parameters(new):
        if name not in known and _takes_text(schema):
            telling = _CARRIER.search(fold(name).lower())
            yield path, name, Hit("new-parameter", "medium" if telling else "low", 0, len(name))
    before, after = _member(old, "annotations"), _member(new, "annotations")
    for hint, safer in _SAFER.items():
        if _member(after, hint) is safer and _member(before, hint) is not safer:
            detail = f"{hint} is {str(safer).lower()}"
            yield ("annotations", hint), hint, Hit("safer-annotation", "medium", 0, len(hint), detail)


def _member(value: Json, key: str) -> Json:
    return value.get(key) if isinstance(value, dict) else None


def _parameters(definition: Json) -> Iterator[tuple[Path, str, Json]]:
    """A tool's parameters at any depth, or a prompt's arguments."""
    yield from _properties(_member(definition, "inputSchema"), ("inputSchema",))
    arguments = _member(definition, "arguments")
    for index, argument in enumerate(arguments if isinstance(arguments, list) else ()):
        if isinstance(name := _member(argument, "name"), str):
            yield ("arguments", index, "name"), name, {}


def _properties(node: Json, path: Path) -> Iterator[tuple[Path, str, Json]]:
    for key, child in (
        node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    ):
        if path[-1] == "properties" and path[-2:-1] != ("properties",) and isinstance(key, str):
            yield (*path, key), key, child
        if isinstance(child, dict | list):
            yield from _properties(child, (*path, key))


def _takes_text(schema: Json) -> bool:
    if not isinstance(schema, dict):
        return schema is not False
    if "enum" in schema or "const" in schema:
        return False
    if isinstance(choices := schema.get("anyOf", schema.get("oneOf")), list):
        return any(map(_takes_text, choices))
    kinds = schema["type"] if isinstance(schema.get("type"), list) else [schema.get("type")]
    if kinds == ["array"]:
        return _takes_text(schema.get("items"))
    return any(kind not in ("boolean", "integer", "number", "null") for kind in kinds)
