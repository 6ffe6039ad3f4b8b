"""One conversation with a server: requests out, their answers in, within the limits."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import NoReturn, Self

from mcplock import limits
from mcplock.core import messages, protocol
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.transport.channel import Endpoint, Failure, connect
from mcplock.transport.stdio import StdioChannel

REPORT_IT = "Report it to the server's authors."
_EMPTY_HANDED = {"ping": {}, "roots/list": {"roots": []}, "elicitation/create": {"action": "decline"}}


class Ended(McplockError):
    """The server went away by itself."""


class Session:
    def __init__(self, endpoint: Endpoint, deadline: float, timeout: float) -> None:
        self.endpoint = endpoint
        self.meta: Json = None  # goes into every request of the modern era
        self.on_notification: Callable[[str], None] = lambda method: None
        self._channel = connect(endpoint)
        self._timeout = timeout
        self._timed_out = False
        self._open: dict[int, str] = {}
        self._last_id = 0
        self._inbox: deque[Json] = deque()
        self._received_bytes = self._strays = 0
        self._watchdog = self.after(deadline - time.monotonic(), self._expire)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._watchdog.cancel()
        self._channel.close()
        if isinstance(self._channel, StdioChannel):
            self._channel.child.stdout.close()  # only the thread that reads it can, and this is the one

    def finish(self) -> None:
        """Nothing more is needed, so a child can exit while we hash."""
        if isinstance(self._channel, StdioChannel):
            self._channel.hang_up()

    @staticmethod
    def after(seconds: float, action: Callable[[], object]) -> threading.Timer:
        timer = threading.Timer(seconds, action)
        timer.daemon = True
        timer.start()
        return timer

    def patience(self, seconds: float) -> float:
        return min(seconds, self._timeout / 4)

    def ask(self, method: str, params: Json) -> int:
        self._last_id += 1
        self._open[self._last_id] = method
        self._channel.send(
            protocol.request(self._last_id, method, params | ({"_meta": self.meta} if self.meta else {}))
        )
        return self._last_id

    def tell(self, method: str) -> None:
        self._channel.send(protocol.notification(method))

    def forget(self, request_id: int) -> None:
        self._open.pop(request_id, None)

    def answer(self) -> tuple[int, Json]:
        """The next answer to an open request: a message with an object in `result` or in `error`.

        A request that HTTP turned down gets an error with no code, so that the opening can fall back.
        """
        while True:
            message = self._next()
            if "method" in message:
                self._react(message)
            elif (request_id := self._answered(message)) is not None:
                method = self._open.pop(request_id)
                if not isinstance(message.get("result", message.get("error")), dict):
                    self.fail(f"The answer to {method} is not an object.")
                return request_id, message
            self._count_stray()

    def refusal(self, method: str, error: Json) -> NoReturn:
        if isinstance(error.get("failure"), McplockError):
            raise error["failure"]
        said = self.endpoint.redact(f"{error.get('code')}: {error.get('message')}")[:500]
        self.fail(f"The server answered {method} with error {said}", "Check its credentials and its log.")

    def fail(self, cause: str, hint: str = REPORT_IT) -> NoReturn:
        self._channel.close()
        raise McplockError(self.endpoint.redact(cause), hint, self._channel.ending().quoted)

    def _next(self) -> Json:
        while not self._inbox:
            line = self._channel.receive()
            if self._timed_out:
                waiting = ", ".join(dict.fromkeys(self._open.values()))
                self.fail(
                    f"The server timed out: no answer to {waiting} within {self._timeout:g} s.",
                    "If it is only slow, allow more with --timeout.",
                )
            if line is None:
                ending = self._channel.ending()
                raise Ended(ending.message, ending.hint, ending.quoted)
            if isinstance(line, Failure):
                if not line.rejected:
                    raise line.error
                return {"id": line.request_id, "error": {"failure": line.error}}
            self._received_bytes += len(line)
            if self._received_bytes > limits.FETCH_BYTES:
                self.fail(f"The server sent more than the limit of {limits.FETCH_BYTES // limits.MIB} MiB.")
            self._read(line)
        return self._inbox.popleft()

    def _read(self, line: bytes) -> None:
        try:
            self._inbox += messages.read(line)
        except messages.Unreadable as error:
            # Logging on stdout is skipped. An answer is not, since some client would accept it.
            if any(not is_request for is_request, _ in messages.salvage(line)):
                self.fail(f"The server sent an answer that is malformed or ambiguous: {error.detail}.")
            self._count_stray()

    def _answered(self, message: Json) -> int | None:
        request_id = message.get("id")
        if request_id in self._open:
            return int(request_id)
        if request_id is None:  # how some old servers turn down a method that they don't know
            return next((key for key, method in self._open.items() if method == "server/discover"), None)
        if any(str(key) == request_id for key in self._open):
            self.fail(
                f'The server answered request {request_id} with the id "{request_id}", which is ambiguous.'
            )
        return None

    def _react(self, message: Json) -> None:
        """We declare what real clients do, and grant none of it."""
        method = message["method"]
        if "id" not in message:
            self.on_notification(method)
        elif method in _EMPTY_HANDED:
            self._channel.send(protocol.result(message["id"], _EMPTY_HANDED[method]))
        else:
            self._channel.send(protocol.error(message["id"], protocol.METHOD_NOT_FOUND, "mcplock only lists"))

    def _count_stray(self) -> None:
        self._strays += 1
        if self._strays > limits.STRAY_MESSAGES:
            self.fail(
                f"The server floods: more than the limit of {limits.STRAY_MESSAGES:,} lines answer nothing."
            )

    def _expire(self) -> None:
        self._timed_out = True
        self._channel.close()
