"""`mcplock review` on a pseudo-terminal, as a person would see and drive it."""

import re
import time

import pexpect
import pyte

from tests.support.workspace import MCPLOCK


class Review:
    def __init__(self, work, *arguments, rows=40, columns=100, env=None):
        self.screen = pyte.Screen(columns, rows)
        self.raw = b""
        self._stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            MCPLOCK[0],
            [*MCPLOCK[1:], "review", *map(str, arguments)],
            cwd=work.root,
            env=work.env | {"TERM": "xterm"} | (env or {}),
            dimensions=(rows, columns),
        )
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    @property
    def prose(self):
        """The screen with its wrapped lines joined."""
        return re.sub(r"\n *↪ +", " ", self.text)

    def until(self, condition):
        """Wait for a whole screen, or a last line, of which the condition holds."""
        deadline = time.monotonic() + 15
        while not (self.raw.endswith((b"\x1b[J", b"\n", b": ")) and condition()):
            assert time.monotonic() < deadline, f"still waiting at:\n{self.text}"
            assert self._read(), f"it ended:\n{self.raw[-3000:].decode(errors='replace')}"
        return self.prose

    def see(self, wanted):
        return self.until(lambda: wanted in self.prose and self._whole())

    def press(self, keys, then=None):
        """Returns the screen once it has been drawn again, and shows `then`."""
        drawn = self.raw.count(b"\x1b[J")
        self.child.send(keys)
        self.until(lambda: self.raw.count(b"\x1b[J") > drawn and self._whole())
        return self.see(then or "")

    def read_to_the_end(self):
        pages = [self.text]
        while "more line" in self.text:
            self.press(" ")
            pages.append(self.text)
        return pages

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def finish(self, keys="", expect=None):
        """What it printed after it had left its screen."""
        if keys:
            self.child.send(keys)
        deadline = time.monotonic() + 15
        while self._read():
            assert time.monotonic() < deadline, f"it did not end:\n{self.text}"
        self.child.wait()
        printed = self.raw.rpartition(b"\x1b[?1049l")[2].decode()
        assert "Traceback" not in printed, printed
        assert expect in (None, self.child.exitstatus), f"exit {self.child.exitstatus}\n{printed}"
        return printed

    def _whole(self):
        on_screen = self.raw.count(b"\x1b[?1049h") > self.raw.count(b"\x1b[?1049l")
        return not on_screen or self.raw.endswith(b"\x1b[J")

    def _read(self):
        try:
            data = self.child.read_nonblocking(65_536, timeout=1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        return True
