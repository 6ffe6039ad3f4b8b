"""A JSON value as lines that read like text. No two values have the same outline."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from mcplock.core.canonical import canonical
from mcplock.core.strictjson import Json

Line: TypeAlias = tuple[str, str]  # our indentation, and foreign text that is not safe yet

_FIRST = ("name", "uriTemplate", "title", "type", "description", "transport", "command", "args", "url")
_RANK = {key: rank for rank, key in enumerate((*_FIRST, "inputSchema", "properties", "required"))}
_PADDING = 5  # line breaks in a row; from here on they are counted


def reading_rank(key: str) -> tuple[int, int, str]:
    """Sorts what a reader looks for first to the top, and indexes by their number."""
    return _RANK.get(key, len(_RANK)), len(key) if key.isdigit() else 0, key


def text_lines(text: str, indent: str = "") -> list[Line]:
    """Line breaks that one could overlook or lose count of stay in the line, to be marked there."""
    parts = re.split(r"(\n+)", text)
    lines = [parts[0]]
    for breaks, following in zip(parts[1::2], parts[2::2], strict=True):
        if len(breaks) >= _PADDING or not following:
            lines[-1] += breaks
        else:
            lines += [""] * (len(breaks) - 1)
        if following:
            lines.append(following)
    return [(indent, line) for line in lines]


def outline(value: Json) -> list[Line]:
    return list(_lines(value, ""))


def _lines(value: Json, indent: str) -> Iterator[Line]:
    if (short := _inline(value)) is not None:
        yield indent, short
    elif isinstance(value, str):
        yield from text_lines(value, indent + "| ")
    elif isinstance(value, dict):
        for key in sorted(value, key=reading_rank):
            member = value[key]
            if (short := member if _bare(member) else _inline(member)) is None:
                yield indent, f"{_key(key)}:"
                yield from _lines(member, indent + "  ")
            else:
                yield indent, f"{_key(key)}: {short}"
    else:
        for element in value:
            lines = _lines(element, indent + "  ")
            deeper, first = next(lines)
            yield f"{indent}* {deeper[len(indent) + 2 :]}", first
            yield from lines


def _inline(value: Json) -> str | None:
    """A string ends with its line, so the quotes inside it need no escape."""
    if isinstance(value, str):
        return None if "\n" in value else f'"{value}"'
    if isinstance(value, dict):
        return None if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(str(_inline(one)) for one in value)}]" if all(map(_simple, value)) else None
    return canonical(value).decode()


def _simple(value: Json) -> bool:
    if isinstance(value, str):
        return '"' not in value and "\n" not in value
    return not isinstance(value, dict | list)


def _bare(value: Json) -> bool:
    """A string that cannot be taken for another type goes without quotes."""
    if not isinstance(value, str):
        return False
    return value[:1].isalpha() and "\n" not in value and value not in ("true", "false", "null")


def _key(key: str) -> str:
    if re.fullmatch(r"[\w$@][\w$@./-]*", key):
        return key
    return '"' + key.replace("\\", "\\\\").replace('"', '\\"') + '"'
