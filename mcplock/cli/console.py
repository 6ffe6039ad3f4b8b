"""The terminal. Whatever is given to `out` or `say` has been through `safe` already."""

import contextlib
import io
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from mcplock.core.strictjson import Json
from mcplock.errors import McplockError
from mcplock.safe import escape_hidden, safe

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def colored(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def width(stream: TextIO) -> int | None:
    """None when piped."""
    return (os.get_terminal_size(stream.fileno()).columns or 80) if stream.isatty() else None


def styled(text: str, style: str, stream: TextIO | None = None) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colored(stream or sys.stdout) else text


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def write(chunks: Iterable[str], *, document: bool = False) -> None:
    """To stdout. A `document` is for programs, so UTF-8 whatever the console's encoding."""
    if document and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.stdout.writelines(chunks)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has had enough; the exit code still tells the verdict
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as failure:
        raise McplockError(f"Cannot write the output: {failure.strerror}.", "Check where it goes.") from None


def out(*lines: str) -> None:
    write(line + "\n" for line in lines)


def out_json(value: Json) -> None:
    from mcplock.core import strictjson

    write([escape_hidden(strictjson.dumps(value, pretty=True).decode()), "\n"], document=True)


def say(*lines: str) -> None:
    with contextlib.suppress(OSError):
        sys.stderr.write("".join(line + "\n" for line in lines))
        sys.stderr.flush()


def error(failure: McplockError) -> None:
    say(
        f"{styled('error:', 'red', sys.stderr)} {safe(failure.message)}",
        *(f"  | {safe(line)}" for line in failure.quoted),
        *([f"  {safe(failure.hint)}"] if failure.hint else []),
    )


@contextlib.contextmanager
def running_servers() -> Iterator[Callable[[int, list[str]], None]]:
    """Yields a progress display. However the block ends, no server outlives it."""
    from mcplock.transport import children

    endings = [signal.SIGINT, signal.SIGTERM, *([signal.SIGHUP] if hasattr(signal, "SIGHUP") else [])]
    endings = [number for number in endings if signal.getsignal(number) != signal.SIG_IGN]
    columns = width(sys.stderr) if colored(sys.stderr) else None

    def progress(done: int, waiting: list[str]) -> None:
        if columns:
            line = f"Fetching {done}/{done + len(waiting)}: {safe(', '.join(waiting[:10]))}"
            sys.stderr.write(f"\r\x1b[K\x1b[?7l{line[: columns - 1]}\x1b[?7h\r")
            sys.stderr.flush()

    children.adopt_orphans()
    before = {number: signal.signal(number, signal.default_int_handler) for number in endings}
    try:
        yield progress
    finally:
        for number in endings:  # a second Ctrl-C must not cut the clean-up short
            signal.signal(number, signal.SIG_IGN)
        children.stop_all()
        for number, handler in before.items():
            signal.signal(number, handler)
        if columns:
            sys.stderr.write("\x1b[K")
            sys.stderr.flush()
