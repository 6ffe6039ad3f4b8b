"""Server processes, and making sure that none outlives us."""

import contextlib
import io
import os
import select
import signal
import subprocess
import sys
import threading
from typing import Any, cast

from mcplock.errors import McplockError
from mcplock.transport.channel import Endpoint
from mcplock.transport.lines import BUFFER_BYTES

_PR_SET_CHILD_SUBREAPER = 36

_running: set["Child"] = set()
_starting = threading.Lock()
_stopping = threading.Event()


class Child:
    """A process in a group of its own. When it ends, so does all that it started."""

    def __init__(self, endpoint: Endpoint, *, proxying: bool) -> None:
        with _starting:
            if _stopping.is_set():
                raise McplockError("The run was interrupted.")
            self.process = _spawn(endpoint, capture_stderr=not proxying)
            _running.add(self)
        self.ended = threading.Event()
        self.stdin = io.BufferedWriter(cast(io.FileIO, self.process.stdin))
        pipe = cast(io.FileIO, self.process.stdout)
        self.stdout = io.BufferedReader(pipe if os.name == "nt" else _Output(pipe, self.ended), BUFFER_BYTES)
        self._undertaker: subprocess.Popen[bytes] | None = None
        if proxying:
            self._end_with_us()
        threading.Thread(target=self._reap, daemon=True).start()

    def stop(self, patience: float) -> None:
        """Wait, ask, wait, and insist."""
        if not self.ended.wait(patience):
            self.signal(signal.SIGTERM)
            if not self.ended.wait(1):
                self._kill()
                self.ended.wait(5)

    def _end_with_us(self) -> None:
        """Have the group killed even if we are, by a shell that waits for our end of a pipe to close."""
        if sys.platform != "win32":
            script = f"read ended || kill -s KILL -- -{self.process.pid}"
            quiet = subprocess.DEVNULL
            with contextlib.suppress(OSError):  # a container may have no shell
                self._undertaker = subprocess.Popen(
                    ["/bin/sh", "-c", script],
                    stdin=subprocess.PIPE,
                    stdout=quiet,
                    stderr=quiet,
                    start_new_session=True,
                )

    def signal(self, number: int) -> None:
        if self.ended.is_set():
            return
        if sys.platform == "win32":
            taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            subprocess.run([taskkill, "/T", "/F", "/PID", str(self.process.pid)], capture_output=True)
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def _kill(self) -> None:
        if sys.platform != "win32":  # where `signal` has killed already
            self.signal(signal.SIGKILL)

    def _reap(self) -> None:
        self.process.wait()
        self._kill()  # a grandchild would keep the pipes open, and us waiting
        if self._undertaker:
            self._undertaker.communicate(b"\n")
        self.ended.set()
        _running.discard(self)


class _Output(io.RawIOBase):
    """A pipe that ends with the child, even if a daemon that it left behind holds the other end."""

    def __init__(self, pipe: io.FileIO, ended: threading.Event) -> None:
        self._pipe = pipe
        self._ended = ended
        self._poll = select.poll()
        self._poll.register(pipe, select.POLLIN)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        while True:
            over = self._ended.is_set()
            if self._poll.poll(0 if over else 250):
                return self._pipe.readinto(buffer)
            if over:
                return 0

    def close(self) -> None:
        self._pipe.close()
        super().close()


def adopt_orphans() -> None:
    """On Linux, become the parent of descendants that detach, so that `stop_all` finds them too."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def stop_all() -> None:
    """End every server and every adopted orphan, and start no more. For the end of a command."""
    with _starting:
        _stopping.set()
    running = list(_running)
    for child in running:
        child.signal(signal.SIGTERM)
    stoppers = [threading.Thread(target=child.stop, args=(0,), daemon=True) for child in running]
    for stopper in stoppers:
        stopper.start()
    for stopper in stoppers:
        stopper.join()
    if sys.platform == "linux":
        while orphans := _orphans():
            for pid in orphans:
                with contextlib.suppress(ProcessLookupError, ChildProcessError):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)


def _orphans() -> list[int]:
    """Our children in other sessions. One in ours was inherited from whatever `exec`ed us."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as file:
            _state, parent, _group, session, *_ = file.read().rpartition(b")")[2].split()
            if int(parent) == os.getpid() and int(session) != os.getsid(0):
                os.kill(int(pid), 0)  # skip what we may not signal
                found.append(int(pid))
    return found


def _spawn(endpoint: Endpoint, capture_stderr: bool) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            endpoint.argv,
            cwd=endpoint.cwd,
            env=endpoint.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if capture_stderr else None,
            bufsize=0,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        filename, cause = getattr(error, "filename", None), getattr(error, "strerror", None) or error
        place = f'its working directory "{filename}"' if filename and filename == endpoint.cwd else None
        raise McplockError(
            endpoint.redact(f'Cannot start "{endpoint.argv[0]}": {f"{place}: " if place else ""}{cause}.'),
            "Check the server's command, and that it is installed and on PATH."
            if filename
            else "Check the launch, and this machine's limits on open files and processes.",
        ) from None
