"""Newline framing, with a bound on the line."""

from collections.abc import Iterator
from typing import IO

from mcplock import limits

BUFFER_BYTES = 256 * 1024
TOO_LARGE = f"a message larger than the limit of {limits.MESSAGE_BYTES // limits.MIB} MiB"


def read_lines(stream: IO[bytes], *, keep_blank: bool = False) -> Iterator[bytes | None]:
    """Each line. None stands for one over the limit, as soon as it is over."""
    while line := stream.readline(limits.MESSAGE_BYTES + 1):
        if len(line) > limits.MESSAGE_BYTES and not line.endswith(b"\n"):
            yield None
            while line and not line.endswith(b"\n"):
                line = stream.readline(BUFFER_BYTES)
        elif keep_blank or not line.isspace():
            yield line


def write_line(stream: IO[bytes], line: bytes) -> None:
    stream.write(line if line.endswith(b"\n") else line + b"\n")
    stream.flush()
