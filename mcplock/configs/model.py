"""A server as one config has it."""

from typing import NamedTuple, TypeAlias

from mcplock.core.launch import Launch
from mcplock.core.strictjson import Json

KeyPath: TypeAlias = tuple[str | int, ...]


class Target(NamedTuple):
    """What a wrapped entry's proxy must enforce."""

    lock: str
    policy: str | None = None  # where one was named with --policy


class Configured(NamedTuple):
    name: str
    launch: Launch  # seen through any `mcplock proxy` around it
    path: str  # absolute path of the config
    source: str  # the config as the lock names it: relative to the lock's folder, or under `~/`
    client: str
    disabled: bool = False
    may_start: bool = True  # also where it is disabled with a key that this client is not known to read
    wrapped: bool = False  # in a proxy that enforces the target
    oauth: Json = None  # as Endpoint.oauth, but unexpanded
    verbatim: frozenset[str] = frozenset()  # variables whose `${NAME}` the client leaves in the arguments
