"""Server-sent events, from bytes to bytes.

httpx2's parser decodes with replacement characters, which would give different definitions one digest.
"""

from typing import NamedTuple

from mcplock import limits

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
RETRY_DIGITS = 9


class TooLarge(Exception):
    """A message is over `limits.MESSAGE_BYTES`."""


class Event(NamedTuple):
    kind: bytes
    data: bytes


class EventParser:
    """Follows the WHATWG rules, so an event that the stream's end cuts short is dropped."""

    def __init__(self) -> None:
        self.last_id = b""
        self.retry_seconds = 1.0
        self.restart()

    def restart(self) -> None:
        """Begin on a new connection. What is needed to resume is kept."""
        self._line = bytearray()
        self._data = bytearray()
        self._kind = b""
        self._id = self.last_id
        self._first_line = True
        self._after_return = False

    def feed(self, chunk: bytes) -> list[Event]:
        if not chunk:
            return []
        if self._after_return:
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        events = []
        # Searching is many times faster than splitting, and most chunks of a large message have no break.
        pieces = chunk.splitlines(keepends=True) if b"\n" in chunk or b"\r" in chunk else [chunk]
        for piece in pieces:
            text = piece.rstrip(b"\r\n")
            self._line += text
            if len(self._line) + len(self._data) > limits.MESSAGE_BYTES + len(b"data: \n"):
                raise TooLarge
            if len(text) < len(piece) and (event := self._end_line()):
                events.append(event)
        return events

    def _end_line(self) -> Event | None:
        line, self._line = self._line, bytearray()
        if self._first_line:
            line, self._first_line = line.removeprefix(BYTE_ORDER_MARK), False
        if not line:
            return self._end_event()
        # Deleting from the front of a bytearray copies nothing, which matters for a line of many megabytes.
        colon = line.find(b":")
        name = bytes(line if colon < 0 else line[:colon])
        del line[: len(name) + (2 if line.startswith(b": ", len(name)) else 1)]
        self._take_field(name, line)
        return None

    def _take_field(self, name: bytes, value: bytearray) -> None:
        if name == b"data":
            value += b"\n"
            if self._data:
                self._data += value
            else:
                self._data = value  # usually the only line, which is not copied
        elif name == b"event":
            self._kind = bytes(value)
        elif name == b"id" and b"\0" not in value:
            self._id = bytes(value)
        elif name == b"retry" and value.isdigit() and len(value) <= RETRY_DIGITS:
            self.retry_seconds = int(value) / 1000

    def _end_event(self) -> Event | None:
        data, kind = self._data, self._kind
        self._data, self._kind, self.last_id = bytearray(), b"", self._id
        return Event(kind or b"message", bytes(memoryview(data)[:-1])) if data else None
