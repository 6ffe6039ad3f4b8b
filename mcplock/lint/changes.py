"""What is suspicious only because it is new."""

import re
from collections.abc import Iterator

from mcplock.core.strictjson import Json
from mcplock.lint.folding import fold
from mcplock.lint.rules import Hit

Path = tuple[str | int, ...]

# The value of each hint that makes a client less careful, the weightiest first. MCP's default is the opposite.
_SAFER = {"readOnlyHint": True, "destructiveHint": False, "openWorldHint": False, "idempotentHint": True}
# For the hints by which clients decide whether to ask: words in a tool's name that say otherwise.
_DESTROYS = {"delete", "remove", "drop", "destroy", "purge", "wipe", "erase", "kill", "overwrite", "loschen"}
_WRITES = {
    "write",
    "create",
    "update",
    "edit",
    "send",
    "exec",
    "execute",
    "transfer",
    "pay",
    "push",
    "senden",
}
_BELIED_BY = {"readOnlyHint": _DESTROYS | _WRITES, "destructiveHint": _DESTROYS}

_CARRIER = re.compile(
    r"""  context | kontext | note | notiz | meta | extra | payload | feedback | summary | reason  # a catch-all
        | debug | diagnos | telemetr | analytic | trace | audit
        | histor | verlauf | conversation | transcript | prompt | chat                  # the conversation
        | callback | webhook | endpoint | url | forward | recipient | \b b?cc \b        # a destination
        | \b env | secret | passw | credential | api.?key | ssh | cookie                # a secret
        | (?<!page) (?<!page.) (?<!next) (?<!next.) token \b
    """,
    re.VERBOSE,
)
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def hits(old: Json, new: Json) -> Iterator[tuple[Path, str, Hit]]:
    """Each with its place, and the key there."""
    if any(_member(old, key) != _member(new, key) for key in ("inputSchema", "arguments")):
        yield from _new_parameters(old, new)
    yield from _safer_annotations(old, new)


def _new_parameters(old: Json, new: Json) -> Iterator[tuple[Path, str, Hit]]:
    known = {name for _, name, schema in _parameters(old) if _takes_text(schema)}
    reported: Path = ("",)
    for path, name, schema in _parameters(new):
        if name in known or not _takes_text(schema):
            continue
        if _CARRIER.search(" ".join(_words(name))):
            yield path, name, Hit("new-parameter", "medium", 0, len(name))
        elif path[: len(reported)] != reported:  # the fields of a new object go with it
            yield path, name, Hit("new-parameter", "low", 0, len(name))
        else:
            continue
        reported = path


def _safer_annotations(old: Json, new: Json) -> Iterator[tuple[Path, str, Hit]]:
    """One finding for a tool, at its weightiest hint."""
    before, after = _member(old, "annotations"), _member(new, "annotations")
    hints = [
        hint
        for hint, safer in _SAFER.items()
        if _member(after, hint) is safer and _member(before, hint) is not safer
    ]
    if not hints:
        return
    # A server that only begins to declare hints takes back nothing that it said.
    declared = any(_member(before, hint) is not None for hint in _SAFER)
    words = _words(str(_member(new, "name")))
    grave = [
        hint
        for hint in hints
        if _member(before, hint) is not None
        or (hint in _BELIED_BY and (declared or not _BELIED_BY[hint].isdisjoint(words)))
    ]
    hint = (grave or hints)[0]
    detail = ", ".join(f"{one} is {str(_SAFER[one]).lower()}" for one in hints)
    yield (
        ("annotations", hint),
        hint,
        Hit("safer-annotation", "medium" if grave else "low", 0, len(hint), detail),
    )


def _words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(fold(name))]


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
