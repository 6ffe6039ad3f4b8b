"""What the fetcher and the proxy need from any transport."""

from typing import NamedTuple, Protocol

from mcplock.core import strictjson
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError


class Endpoint(NamedTuple):
    """A launch with every placeholder filled in. It holds secrets, and is never stored or shown."""

    server: str
    transport: str  # stdio; http, which falls back to HTTP+SSE; or sse
    argv: tuple[str, ...]
    cwd: str | None
    env: dict[str, str]  # the child's whole environment
    url: str
    headers: dict[str, str]
    private: tuple[str, ...] = ()  # every value that the lock does not keep
    secrets: tuple[str, ...] = ()  # those among them that are credentials beyond doubt
    oauth: Json = None  # the config's client_id, client_secret, scopes and redirect_uri, where it has any

    def __repr__(self) -> str:
        return f"<Endpoint {self.server!r}>"

    def redact(self, text: str) -> str:
        """Foreign text, such as stderr or a connection error, without the private values."""
        for value in sorted({*self.private, *self.secrets}, key=len, reverse=True):
            text = text.replace(value, "***")
        return text

    def echoed_in(self, value: Json) -> bool:
        """Whether the server has put one of its credentials into `value`."""
        text = strictjson.dumps(value) if self.secrets else b""
        return any(strictjson.dumps(secret)[1:-1] in text for secret in self.secrets)


class Failure(NamedTuple):
    """A request will get no answer, or a message was too large to read."""

    request_id: int | str | None  # None where it cannot be told
    error: McplockError  # says what the server did ("answered HTTP 404"), already redacted
    rejected: bool = False  # an HTTP status that may only mean "wrong era": 4xx, except for authorization


class Channel(Protocol):
    def send(self, message: Json, line: bytes | None = None, tool: Json = None) -> None:
        """Send a message, as `line` if given. `tool` is the definition of the tool that it calls.

        Safe from any thread, keeps order, and never raises: what goes wrong comes out of `receive`.
        It may block while the server is not reading.
        """

    def receive(self) -> bytes | Failure | None:
        """Block for the next message, unparsed and on one line. None once the channel has ended."""

    def carries(self, tool: Json) -> bool:
        """False for a tool that the specification forbids on this transport and era."""

    def close(self) -> None:
        """End the channel and wait until it has ended. Safe from any thread, and more than once."""

    def ending(self) -> McplockError:
        """Why `receive` returned None, already redacted."""


def connect(endpoint: Endpoint, *, proxying: bool = False) -> Channel:
    """Start the server, or prepare to call it. Raises McplockError if it cannot be started.

    When `proxying`, a child's stderr passes through, and a legacy HTTP server's GET stream is opened.
    """
    if endpoint.transport == "stdio":
        from mcplock.transport.stdio import StdioChannel

        return StdioChannel(endpoint, proxying=proxying)
    from mcplock.transport.http import HttpChannel

    return HttpChannel(endpoint, proxying=proxying)
