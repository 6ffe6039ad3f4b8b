"""A launch: how a server is started or reached, as its config has it."""

from typing import NamedTuple

from mcplock.core.items import Definition
from mcplock.core.strictjson import Json


class Launch(NamedTuple):
    """Unexpanded and unmasked, with placeholders in our one syntax, whichever client it came from."""

    transport: str  # stdio, http or sse
    command: str = ""
    args: tuple[str, ...] = ()
    url: str = ""
    cwd: str = ""
    env_file: str = ""
    env: tuple[tuple[str, str], ...] = ()
    headers: tuple[tuple[str, str], ...] = ()

    def pinned(self) -> Definition:
        """The masked form that is stored, approved and compared. Empty fields are left out."""
        return Definition.of(self.as_json())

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
        lists = {"args": tuple(value.get("args", ()))}
        maps = {name: tuple(value.get(name, {}).items()) for name in ("env", "headers")}
        return cls(**(value | lists | maps))
