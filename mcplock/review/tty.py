"""The terminal: whole screens out, keys in, and whether a key was meant for the screen that is up."""

import contextlib
import os
import re
import select
import signal
import sys
import termios
import time
import tty
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?2004h"  # the other screen, no cursor, and pastes in brackets
_LEAVE = "\x1b[?2004l\x1b[?25h\x1b[?1049l"
_PASTE, _PASTE_END = "\x1b[200~", "\x1b[201~"
_KEY = re.compile(r"\x1b\[[0-9;]*[ -~]|\x1bO[ -~]|\x1b[^\x1b]?|.", re.DOTALL)
_NAMES = {
    "\x1b[A": "up",
    "\x1bOA": "up",
    "\x1b[B": "down",
    "\x1bOB": "down",
    "\x1b[5~": "page up",
    "\x1b[6~": "page down",
    "\x1b[H": "home",
    "\x1bOH": "home",
    "\x1b[1~": "home",
    "\n": "enter",
    "\r": "enter",
    "\x04": "q",
}
_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_TICK = 0.25  # seconds between looks at the window's size
# A held key repeats first within _HELD seconds, and then at most _REPEAT apart.
_HELD, _REPEAT, _BURST = 1.0, 0.1, 0.01


class Key(NamedTuple):
    name: str
    fresh: bool  # typed after the screen was drawn, with nothing just before it


class Tty:
    def __init__(self, signals: int) -> None:
        self._signals = signals
        self._input = sys.stdin.fileno()
        self._keys: deque[Key] = deque()
        self._pasted: str | None = None  # the last of it, while a paste goes on
        self._last_decision = 0.0
        self._drawn: list[str] = []

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        columns, rows = os.get_terminal_size(sys.stderr.fileno())
        return columns or 80, rows or 24

    def draw(self, lines: list[str]) -> None:
        if lines == self._drawn:
            return
        self._read(0)
        self._keys = deque(Key(key.name, False) for key in self._keys)
        first, self._drawn = not self._drawn, lines
        if _dumb():
            _write("\n".join(["", *lines]))
        else:
            _write((_ENTER if first else "") + "\x1b[H\x1b[K" + "\n\x1b[K".join(lines) + "\x1b[J")

    def close(self, modes: list[Any]) -> None:
        with contextlib.suppress(termios.error, KeyboardInterrupt):
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, modes)  # what is left must not reach the shell
            if self._drawn:
                _write("\n" if _dumb() else _LEAVE)

    def key(self) -> Key | None:
        """None after a tick without one. Raises KeyboardInterrupt on any signal to end."""
        self._read(0 if self._keys else _TICK)
        return self._keys.popleft() if self._keys else None

    def deliberate(self, key: Key) -> bool:
        """Whether the key was pressed on its own: not typed ahead, pasted or held down."""
        maybe_held = time.monotonic() - self._last_decision < _HELD
        self._last_decision = time.monotonic()
        if key.fresh and not self._keys:
            self._read(_REPEAT if maybe_held else _BURST)
        if key.fresh and [one.name for one in self._keys] in ([], ["enter"]):
            self._keys.clear()
            return True
        while self._read(_REPEAT):  # until the key is let go
            pass
        self._keys = deque(Key(one.name, False) for one in self._keys if one.name == "q")
        return False

    def _read(self, wait: float) -> bool:
        ready, _, _ = select.select([self._input, self._signals], [], [], wait)
        if not ready:
            return False
        try:
            typed = b"" if self._signals in ready else os.read(self._input, 65_536)
        except OSError:  # the terminal has gone
            typed = b""
        if not typed:
            raise KeyboardInterrupt
        self._take(typed.decode(errors="replace"))
        return True

    def _take(self, typed: str) -> None:
        while typed:
            if self._pasted is not None:
                pasted, ended, typed = (self._pasted + typed).partition(_PASTE_END)
                self._pasted = None if ended else pasted[-len(_PASTE_END) :]
                continue
            keys, began, typed = typed.partition(_PASTE)
            self._pasted = "" if began else None
            for sequence in _KEY.findall(keys):
                self._keys.append(Key(_NAMES.get(sequence, sequence), not self._keys))


@contextlib.contextmanager
def opened() -> Iterator[Tty]:
    """A signal takes effect only where we wait for a key, so never in the middle of a save.

    Signals stay caught afterwards: people press Ctrl-C twice, and there is still signing to do.
    """
    with contextlib.ExitStack() as restore:
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        restore.callback(os.close, reader)
        restore.callback(os.close, writer)
        restore.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer))
        restore.callback(signal.signal, signal.SIGTSTP, signal.signal(signal.SIGTSTP, signal.SIG_IGN))
        for number in _ENDINGS:
            signal.signal(number, lambda *_: None)
        terminal = Tty(reader)
        restore.callback(terminal.close, termios.tcgetattr(sys.stdin))
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield terminal


def _dumb() -> bool:
    return os.environ.get("TERM") == "dumb"


def _write(text: str) -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:  # the terminal has gone
        raise KeyboardInterrupt from None
