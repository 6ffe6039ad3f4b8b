"""What the guard decides. Its driver carries these out in order, and logs the ones that are events."""

from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.items import Definition, Item, Kind
from mcplock.core.strictjson import Json

RequestId: TypeAlias = int | str


class ToClient(NamedTuple):
    message: Json
    line: bytes | None = None  # the bytes as they came, where the message is unchanged


class ToServer(NamedTuple):
    message: Json
    line: bytes | None = None


class Opened(NamedTuple):
    """The client has named itself."""

    client: str
    version: str
    protocol: str


class Served(NamedTuple):
    """One page of a list, or the instructions, exactly as the client gets it."""

    kind: Kind
    items: tuple[tuple[Item, Definition, tuple[str, ...]], ...]  # each with its approvers
    first_page: bool = True
    last_page: bool = True


class Blocked(NamedTuple):
    """Something was withheld or refused. The reason is our own wording and quotes no message."""

    what: Literal["definition", "call", "sampling", "message", "server"]
    reason: str
    item: Item | None = None
    definition: Definition | None = None  # the text that was withheld
    arguments: Json = None  # of a refused call


class Call(NamedTuple):
    """A `tools/call` or `prompts/get` that may pass. The driver logs it, and only then sends `request`."""

    id: RequestId
    item: Item
    definition: Definition  # as approved
    approvers: tuple[str, ...]
    arguments: Json
    request: ToServer


Outcome: TypeAlias = Literal["ok", "tool-error", "error", "input-required", "task", "cancelled", "failed"]


class Finished(NamedTuple):
    """The end of a `Call`. It has `failed` if the server died or its answer was refused."""

    id: RequestId
    outcome: Outcome
    code: int | None = None  # of a JSON-RPC error


class Confirmed(NamedTuple):
    """A person's answer under `--confirm`."""

    item: Item
    digest: str
    answer: Literal["yes", "no", "cancel", "timeout", "cannot-ask"]
    arguments: Json


Event: TypeAlias = Opened | Served | Blocked | Call | Finished | Confirmed
Action: TypeAlias = ToClient | ToServer | Event
