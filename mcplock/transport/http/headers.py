"""The headers in which the modern era repeats parts of a message, for gateways to route by."""

import base64
import string
from collections.abc import Iterator

from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json

ANNOTATION = "x-mcp-header"
TOKEN_CHARACTERS = frozenset(string.ascii_letters + string.digits + "!#$%&'*+-.^_`|~")
NAMED_BY = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    "tasks/get": "taskId",
    "tasks/update": "taskId",
    "tasks/cancel": "taskId",
}

# The JSON Schema keywords that hold schemas. Others, such as `default`, hold data that may look like one.
SCHEMAS_BY_NAME = frozenset({"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"})
SCHEMAS = frozenset(
    {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contentSchema"}
    | {"items", "prefixItems", "contains", "unevaluatedItems"}
    | {"additionalProperties", "unevaluatedProperties", "propertyNames"}
)

Path = tuple[str, ...]


def modern_headers(message: Json, version: str, tool: Json) -> dict[str, str]:
    method = dig(message, "method")
    values = {"MCP-Protocol-Version": version, "Mcp-Method": method}
    if isinstance(method, str) and method in NAMED_BY:
        values["Mcp-Name"] = dig(message, "params", NAMED_BY[method])
    if method == "tools/call":
        for path, name in (mirrored_arguments(tool) or {}).items():
            values[f"Mcp-Param-{name}"] = dig(message, "params", "arguments", *path)
    return {name: _encode(value) for name, value in values.items() if isinstance(value, str | int | float)}


def mirrored_arguments(tool: Json) -> dict[Path, str] | None:
    """The header that each annotated argument goes to, or None if an annotation is not valid."""
    names: dict[Path, str] = {}
    for path, schema in _annotated(dig(tool, "inputSchema"), ()):
        name = schema[ANNOTATION]
        if not (path and is_token(name) and schema.get("type") in ("string", "integer", "boolean")):
            return None
        names[path] = name
    return names if len({name.lower() for name in names.values()}) == len(names) else None


def is_token(name: Json) -> bool:
    return isinstance(name, str) and bool(name) and TOKEN_CHARACTERS.issuperset(name)


def _annotated(schema: Json, path: Path | None) -> Iterator[tuple[Path | None, Json]]:
    """Each annotated schema with its path, which is None unless it leads through `properties` alone."""
    if not isinstance(schema, dict):
        return
    if ANNOTATION in schema:
        yield path, schema
    for keyword, value in schema.items():
        if keyword in SCHEMAS_BY_NAME and isinstance(value, dict):
            for name, child in value.items():
                direct = keyword == "properties"
                yield from _annotated(child, (*path, name) if direct and path is not None else None)
        elif keyword in SCHEMAS:
            for child in value if isinstance(value, list) else [value]:
                yield from _annotated(child, None)


def _encode(value: str | int | float) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    looks_encoded = text.startswith("=?base64?") and text.endswith("?=")
    if text.isascii() and text.isprintable() and text == text.strip() and not looks_encoded:
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="
