"""JSON pointers (RFC 6901)."""

from collections.abc import Iterable

from mcplock.core.strictjson import Json


def join(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def get(document: Json, pointer: str) -> Json:
    """Raises LookupError where the document has no such place."""
    for step in _steps(pointer):
        document = document[_key(document, step)]
    return document


def replace(document: Json, pointer: str, value: Json) -> Json:
    """A copy with `value` at `pointer`. Raises LookupError where the document has no such place."""
    return _replace(document, _steps(pointer), value)


def _replace(node: Json, steps: list[str], value: Json) -> Json:
    if not steps:
        return value
    key = _key(node, steps[0])
    copy = node.copy()
    copy[key] = _replace(node[key], steps[1:], value)
    return copy


def _steps(pointer: str) -> list[str]:
    root, *steps = pointer.split("/")
    if root:
        raise LookupError(pointer)
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def _key(node: Json, step: str) -> str | int:
    if isinstance(node, dict):
        return step
    if isinstance(node, list) and step.isascii() and step.isdigit() and len(step) < 10:
        return int(step)
    raise LookupError(step)
