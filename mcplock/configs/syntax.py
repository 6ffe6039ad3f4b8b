"""A config's text as data: JSON with comments, TOML or YAML."""

import gc
import re
from typing import Literal, NoReturn, TypeAlias

from mcplock import files
from mcplock.core import strictjson
from mcplock.core.strictjson import BadJson, Json
from mcplock.errors import McplockError

Syntax: TypeAlias = Literal["json", "toml", "yaml"]
JSON_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'


def of(path: str) -> Syntax:
    ending = path.lower().rpartition(".")[2]
    return "toml" if ending == "toml" else "yaml" if ending in ("yaml", "yml") else "json"


def parse(data: bytes, syntax: Syntax, name: str) -> Json:
    """Raises McplockError with the line and column, but none of the text, which may be a secret."""
    if syntax == "json":
        collecting = gc.isenabled()
        gc.disable()  # it would scan the parts of a large ~/.claude.json again and again, and free none
        try:
            return strictjson.loads(data)
        except BadJson:
            pass  # comments, trailing commas or a byte order mark, if not a mistake
        finally:
            if collecting:
                gc.enable()
    text = files.decode(data, name)
    if syntax == "yaml":
        from mcplock.configs import yamldoc

        return yamldoc.read(text, name)[0]
    return _toml(text, name) if syntax == "toml" else _jsonc(text, name)


def without_comments(text: str) -> str:
    """Comments become spaces, so that every position stays as it is."""

    def blank(found: re.Match[str]) -> str:
        unclosed = found[0].startswith("/*") and not found[0].endswith("*/", 2)
        return found[0] if found[1] or unclosed else re.sub(r"[^\n]", " ", found[0])

    return re.sub(rf"({JSON_STRING})|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)", blank, text)


def fail(text: str, position: int, name: str, cause: str) -> NoReturn:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    if re.search(r"^<{7} ", text, re.MULTILINE):
        cause = "a merge conflict is not resolved"
    raise McplockError(f"{name}:{line}:{column}: {cause}.", "Correct the file.") from None


def _jsonc(text: str, name: str) -> Json:
    plain = re.sub(
        rf"({JSON_STRING}|[\[{{]\s*+,)|,(?=\s*+[\]}}])", lambda found: found[1] or " ", without_comments(text)
    )
    if not plain.strip():
        return None
    try:
        return strictjson.loads(plain.encode())
    except BadJson as error:
        cause = str(error)
    if placed := re.fullmatch(r"(.*?)(?: starting)?(?: at)?: line \d+ column \d+ \(char (\d+)\)", cause):
        fail(text, int(placed[2]), name, f"this is not valid JSON: {placed[1][0].lower()}{placed[1][1:]}")
    if "repeated" in cause:
        from mcplock.configs import layout

        fail(text, layout.first_repeat(plain), name, f"{cause}, and clients differ on which one counts")
    raise McplockError(f"{name}: {cause}.", "Correct the file.")


def _toml(text: str, name: str) -> Json:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise McplockError(f"{name}: it is nested too deeply.", "Correct the file.") from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
    line, column = re.findall(r"\d+", place) or (text.count("\n") + 1, len(text) - text.rfind("\n"))
    raise McplockError(f"{name}:{line}:{column}: this is not valid TOML: {cause}.", "Correct the file.")
