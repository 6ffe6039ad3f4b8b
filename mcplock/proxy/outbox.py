"""Messages on their way out, in the order in which they were decided."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Message = TypeVar("Message")

MAX_WAITING = 10_000


class Outbox(Generic[Message]):
    """The thread that feeds a direction writes for itself, so a slow reader slows only that direction.

    What the other direction's thread has to say, such as a refusal, is left to a helper. Were it to
    wait for a reader that is itself waiting to be read, both would wait for ever.
    """

    def __init__(self, write: Callable[[Message], object]) -> None:
        self._write = write
        self._waiting: deque[Message] = deque()
        self.put = self._waiting.append
        self._writing = threading.Lock()
        self._wanted = threading.Event()
        threading.Thread(target=self._help, daemon=True).start()

    def flush(self) -> None:
        with self._writing:
            while self._waiting:
                self._write(self._waiting.popleft())

    def flush_soon(self) -> None:
        if len(self._waiting) > MAX_WAITING:
            self.flush()
        elif self._waiting:
            self.wake()

    def wake(self) -> None:
        """Never blocks."""
        self._wanted.set()

    def _help(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            self.flush()
