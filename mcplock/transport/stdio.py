"""A server as a child process."""

import contextlib
import os
import threading
from typing import IO

from mcplock.core import strictjson
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.transport import lines
from mcplock.transport.channel import Endpoint, Failure
from mcplock.transport.children import Child

_STDERR_KEPT = 64 * 1024
_STDERR_LINES, _STDERR_WIDTH = 12, 400


class StdioChannel:
    def __init__(self, endpoint: Endpoint, *, proxying: bool = False) -> None:
        self._endpoint = endpoint
        # A server that only listed has nothing to save. One that ran calls gets longer, though less
        # than the two seconds that clients give us.
        self._patience = 1.0 if proxying else 0.2
        self.child = Child(endpoint, proxying=proxying)
        self._lines = lines.read_lines(self.child.stdout, keep_blank=not proxying)  # a fetch counts them
        self._writing = threading.Lock()
        self._stderr = b""
        self._draining = None
        if stderr := self.child.process.stderr:
            self._draining = threading.Thread(target=self._drain, args=(stderr,), daemon=True)
            self._draining.start()

    def send(self, message: Json, line: bytes | None = None, tool: Json = None) -> None:
        with self._writing:
            try:
                lines.write_line(self.child.stdin, line or strictjson.dumps(message))
            except (OSError, ValueError):
                return  # it has gone, and `receive` will say so

    def receive(self) -> bytes | Failure | None:
        line = next(self._lines, b"")
        if line is None:
            return Failure(
                None, McplockError(f"The server sent {lines.TOO_LARGE}.", "Report it to its authors.")
            )
        return line or None

    def carries(self, tool: Json) -> bool:
        return True

    def hang_up(self) -> None:
        """Close the server's input, which asks it to exit."""
        if self._writing.acquire(timeout=self._patience):  # a write may be stuck until the server is killed
            with contextlib.suppress(OSError):
                self.child.stdin.close()
            self._writing.release()

    def close(self) -> None:
        self.hang_up()
        self.child.stop(self._patience)

    def ending(self) -> McplockError:
        status = self.child.process.returncode if self.child.ended.wait(1) else None
        if status is None:
            cause = "closed its output"
        else:
            cause = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return McplockError(f"The server {cause}.", "Run its command by hand to see why.", self._last_words())

    def _drain(self, stderr: IO[bytes]) -> None:
        with stderr:
            while chunk := os.read(stderr.fileno(), _STDERR_KEPT):
                self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]

    def _last_words(self) -> tuple[str, ...]:
        if self._draining:
            self._draining.join(0.5)
        text = self._endpoint.redact(self._stderr.decode(errors="replace"))
        if len(self._stderr) == _STDERR_KEPT:
            text = text[_STDERR_KEPT // 8 :]  # the cut may have split a secret
        said = [line.rstrip() for line in text.split("\n") if line.strip()][-_STDERR_LINES:]
        return tuple(line if len(line) <= _STDERR_WIDTH else line[:_STDERR_WIDTH] + "…" for line in said)
