"""Two threads, one for each direction, with the guard between them."""

import contextlib
import select
import signal
import sys
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import IO

from mcplock.alarms import Alarms
from mcplock.core import strictjson
from mcplock.core.events import Action, ToClient
from mcplock.core.results import UNCHECKED
from mcplock.enforcer import Enforcer, Outgoing
from mcplock.proxy.outbox import Outbox
from mcplock.transport import lines
from mcplock.transport.channel import Channel, Failure
from mcplock.transport.stdio import StdioChannel

TICK_SECONDS = 0.25
GRACE_SECONDS = 3.0  # for answers to a client that has closed its side but still reads

_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
]
_OTHER_SIGNALS = [getattr(signal, name) for name in ("SIGUSR1", "SIGUSR2") if hasattr(signal, name)]


class Relay:
    def __init__(
        self, enforcer: Enforcer, alarms: Alarms, channel: Channel, reader: IO[bytes], writer: IO[bytes]
    ) -> None:
        self._enforcer = enforcer
        self._guard = enforcer.guard
        self._alarms = alarms
        self._channel = channel
        self._stdio = channel if isinstance(channel, StdioChannel) else None
        self._reader, self._writer = reader, writer
        self._deciding = threading.Lock()
        self._to_client: Outbox[ToClient] = Outbox(self._write)
        self._to_server: Outbox[Outgoing] = Outbox(lambda outgoing: channel.send(*outgoing))
        self._endings: SimpleQueue[str | int | BaseException] = SimpleQueue()
        self._server_gone = threading.Event()

    def run(self) -> int:
        """Relay until either side ends. Returns the exit status, which is the server's where it has one."""
        for number in _ENDING_SIGNALS:
            signal.signal(number, lambda number, frame: self._endings.put(number))
        if stdio := self._stdio:
            for number in _OTHER_SIGNALS:
                signal.signal(number, lambda number, frame: stdio.child.signal(number))
        self._start(self._read_client, "the client closed")
        self._start(self._read_server, "the server ended")
        try:
            return self._end(self._wait())
        finally:
            self._channel.close()

    def _start(self, loop: Callable[[], None], ending: str) -> None:
        def run() -> None:
            try:
                loop()
                self._endings.put(ending)
            except BaseException as error:  # fail closed, never hang
                self._endings.put(error)

        threading.Thread(target=run, daemon=True).start()

    def _read_client(self) -> None:
        guard = self._guard
        with contextlib.suppress(ConnectionError):
            for line in lines.read_lines(self._reader):
                with self._deciding:
                    self._queue(self._enforcer.refresh())
                    if line is None:
                        self._queue(guard.unreadable_from_client(f"it is {lines.TOO_LARGE}"))
                    else:
                        self._queue(guard.from_client(line))
                self._to_client.flush_soon()
                self._to_server.flush()
        self._until(lambda: not guard.holding)
        self._to_server.flush()
        if self._stdio:
            self._stdio.hang_up()
        self._until(lambda: not guard.busy)

    def _read_server(self) -> None:
        while (received := self._channel.receive()) is not None:
            with self._deciding:
                if isinstance(received, Failure):
                    self._alarms.error(received.error)
                    self._queue(self._guard.fail(received.request_id, received.error.message))
                else:
                    self._queue(self._guard.from_server(received))
            self._to_server.flush_soon()
            self._to_client.flush()
        self._server_gone.set()

    def _queue(self, actions: list[Action]) -> None:
        for message in self._enforcer.carry_out(actions) if actions else ():
            if isinstance(message, ToClient):
                self._to_client.put(message)
            else:
                self._to_server.put(message)

    def _write(self, outgoing: ToClient) -> None:
        try:
            lines.write_line(self._writer, outgoing.line or strictjson.dumps(outgoing.message))
        except OSError:
            self._endings.put("the client stopped reading")

    def _wait(self) -> str | int | BaseException:
        hung_up_at = None
        while True:
            with contextlib.suppress(Empty):
                return self._endings.get(timeout=TICK_SECONDS)
            with self._deciding:
                self._queue(self._enforcer.refresh() + self._guard.tick())
                self._alarms.flush()
            self._to_client.wake()
            self._to_server.wake()
            # The thread that would read the end of input may be stuck on a server that has stopped reading.
            if _hung_up(self._reader):
                hung_up_at = hung_up_at or time.monotonic()
                if _hung_up(self._writer) or time.monotonic() - hung_up_at > 3 * GRACE_SECONDS:
                    return "the client closed"

    def _until(self, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline:
            with self._deciding:
                if done():
                    return
            if self._server_gone.wait(0.005):
                return

    def _end(self, ending: str | int | BaseException) -> int:
        child = self._stdio.child if self._stdio else None
        by_itself = self._server_gone.is_set()
        if child and isinstance(ending, int):
            child.signal(ending)
        cause = self._channel.ending() if by_itself else None
        self._channel.close()
        self._server_gone.wait(0.5)
        with self._deciding:
            if cause and (self._guard.busy or not child):
                self._alarms.error(cause)
            reason = cause.message if cause else "the connection is closing"
            self._queue(self._guard.fail(None, reason))
            self._enforcer.close(_described(ending))
            self._last_flush()
        if isinstance(ending, BaseException):
            raise ending
        status = child.process.returncode if child else UNCHECKED if by_itself else 0
        if status is None or (status < 0 and not by_itself):  # we ended it
            return 128 + ending if isinstance(ending, int) else 0
        return status if status >= 0 else 128 - status

    def _last_flush(self) -> None:
        flusher = threading.Thread(target=self._to_client.flush, daemon=True)
        flusher.start()
        flusher.join(GRACE_SECONDS)


def _described(ending: str | int | BaseException) -> str:
    if isinstance(ending, BaseException):
        return "mcplock failed"
    return ending if isinstance(ending, str) else f"signal {ending}"


def _hung_up(stream: IO[bytes]) -> bool:
    if sys.platform == "win32":
        return False
    poll = select.poll()
    poll.register(stream, getattr(select, "POLLRDHUP", 0))  # hang-ups and errors are always reported
    return bool(poll.poll(0))
