"""A launch: how a server is started or reached, as its config has it."""

import re
from typing import NamedTuple

from mcplock import limits
from mcplock.core.items import Definition
from mcplock.core.launch import masking, placeholders, urls
from mcplock.core.strictjson import Json

_LOCAL = ("command", "args", "cwd", "env_file", "env")
_REMOTE = ("url", "headers")
_FIELDS = {"stdio": _LOCAL, "http": _REMOTE, "sse": _REMOTE}


class Launch(NamedTuple):
    """Unexpanded and unmasked, with placeholders in our one syntax, whichever client it came from."""

    transport: str  # stdio, http or sse
    command: str = ""
    args: tuple[str, ...] = ()
    url: str = ""
    cwd: str = ""  # a relative one starts at the lock's folder, as does a relative env_file
    env_file: str = ""
    env: tuple[tuple[str, str], ...] = ()
    headers: tuple[tuple[str, str], ...] = ()

    @property
    def argv(self) -> tuple[str, ...]:
        return (self.command, *self.args) if self.command else ()

    def pinned(self) -> Definition:
        """The masked form that is stored, approved and compared. Empty fields are left out."""
        return Definition.of(masking.masked(self).as_json())

    def command_line(self) -> str:
        """The masked command or URL, for display."""
        masked = masking.masked(self)
        return masked.url or " ".join(map(quoted, masked.argv))

    def floating(self) -> str:
        """One sentence on a package or image whose version is not fixed; empty if there is none."""
        from mcplock.core.launch import floating

        return floating.advice(masking.masked(self).argv)

    def unkept(self) -> list[str]:
        """One sentence for each value that the lock would not keep. None of them holds the value."""
        return [_advice(field) for field in masking.fields(self) if field.masked() != field.text]

    def as_json(self) -> Json:
        fields = self._asdict() | {
            "args": list(self.args),
            "env": dict(self.env),
            "headers": dict(self.headers),
        }
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_json(cls, value: Json) -> "Launch":
        """Raises ValueError, with the cause, unless `value` has the shape of `as_json`."""
        if not isinstance(value, dict):
            raise ValueError("a launch must be an object")
        transport = value.get("transport")
        if not isinstance(transport, str) or transport not in _FIELDS:
            raise ValueError('"transport" must be stdio, http or sse')
        if unknown := sorted(value.keys() - {"transport", *_FIELDS[transport]}):
            raise ValueError(f'"{unknown[0]}" does not belong in a launch over {transport}')
        if sum(_size(name, field) for name, field in value.items()) > limits.LAUNCH_CHARACTERS:
            raise ValueError(f"it is longer than the limit of {limits.LAUNCH_CHARACTERS:,} characters")
        maps = {name: tuple(value.get(name, {}).items()) for name in ("env", "headers")}
        fields: Json = value | {"args": tuple(value.get("args", ()))} | maps
        launch = cls(**fields)
        _check(launch)
        return launch


def _size(name: str, field: Json) -> int:
    texts: list[Json]
    if name == "args":
        texts, shape = field if isinstance(field, list) else [None], "a list of texts"
    elif name in ("env", "headers"):
        texts, shape = [*field, *field.values()] if isinstance(field, dict) else [None], "an object of texts"
    else:
        texts, shape = [field], "text"
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f'"{name}" must be {shape}')
    if any("\0" in text for text in texts):
        raise ValueError(f'"{name}" holds a NUL character')
    return sum(len(text) + 1 for text in texts)


def _check(launch: Launch) -> None:
    if launch.transport == "stdio":
        if not launch.command.strip():
            raise ValueError('"command" is empty')
    elif not launch.url.startswith("${"):
        url = urls.parse(placeholders.filled(launch.url))
        if not url or url.host == url.rest or not launch.url.lower().startswith(("http://", "https://")):
            raise ValueError("the URL must begin with http:// or https:// and a host")
    # A malformed name is not repeated here: it may be `NAME=secret`, written in the wrong place.
    if any(not name or "=" in name for name, _ in launch.env):
        raise ValueError('the name of a variable is empty or has "=" in it')
    if not all(re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", name) for name, _ in launch.headers):
        raise ValueError("the name of a header is empty or has a character that HTTP forbids")
    if len({name.lower() for name, _ in launch.headers}) < len(launch.headers):
        raise ValueError("two headers have the same name")


def quoted(word: str) -> str:
    if word and not any(character in word for character in " \t\n'\"`;&|<>()"):
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def _advice(field: masking.Field) -> str:
    variable = placeholders.variable_name(field.name.lstrip("-")) if len(field.name) > 2 else "TOKEN"
    if field.kind == "variable":
        return f"The lock does not keep the value of {field.name}; write '{field.name}=${{{field.name}}}'."
    if field.kind == "header":
        value = "Bearer ${TOKEN}" if variable == "AUTHORIZATION" else f"${{{variable}}}"
        return f"The lock does not keep the value of the header {field.name}; write '{field.name}: {value}'."
    form = field.masked().replace(":-" + masking.MASK, "").replace(masking.MASK, f"${{{variable}}}")
    place = (
        "The URL" if field.kind == "url" else f"The value of {field.name}" if field.name else "An argument"
    )
    return f"{place} holds a secret, which the lock does not keep; write '{form}'."
