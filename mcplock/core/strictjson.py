"""JSON that can be read one way only."""

import json
from typing import Any, NoReturn, TypeAlias

import jiter
import orjson

from mcplock import limits

Json: TypeAlias = Any


class BadJson(ValueError):
    """Malformed, ambiguous or too deeply nested."""


def loads(data: bytes) -> Json:
    """Parse UTF-8 JSON, refusing repeated keys, NaN, Infinity and nesting past the limit."""
    try:
        return jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=True, cache_mode="keys")
    except ValueError as error:
        if "recursion limit" in str(error):
            raise _too_deep() from None
    # jiter also refuses lone surrogates, which JavaScript servers do send and clients do accept.
    try:
        value = json.loads(data.decode(), object_pairs_hook=_unique_keys, parse_constant=_no_constant)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise BadJson(str(error)) from None
    _check_nesting(value)
    return value


def dumps(value: Json, *, pretty: bool = False) -> bytes:
    """UTF-8 JSON that `loads` reads back as `value`: one line, or indented with sorted keys."""
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS if pretty else 0)
    except orjson.JSONEncodeError:  # an integer past 64 bits, or a lone surrogate
        text = json.dumps(value, ensure_ascii=False, indent=2 if pretty else None, sort_keys=pretty)
        return text.encode(errors="backslashreplace")


def _unique_keys(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    members: dict[str, Json] = {}
    for key, value in pairs:
        if key in members:
            raise BadJson(f'the key "{key[:80]}" is repeated')
        members[key] = value
    return members


def _no_constant(name: str) -> NoReturn:
    raise BadJson(f"{name} is not a finite number")


def _check_nesting(value: Json) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        containers = [node for node in level if isinstance(node, dict | list)]
        level = [
            child for node in containers for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return
    raise _too_deep()


def _too_deep() -> BadJson:
    return BadJson(f"it is nested deeper than the limit of {limits.NESTING} levels")
