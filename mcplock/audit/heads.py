"""A chain's head: its connection, and the number and hash of its last record."""

import re
from typing import NamedTuple

from mcplock.audit.layout import CONNECTION, Folder

_END = r"(\d{1,16}):([0-9a-f]{64})"


class Head(NamedTuple):
    connection: str
    seq: int
    hash: str

    def __str__(self) -> str:
        return f"{self.connection}:{self.seq}:{self.hash}"


def find(text: str) -> list[Head]:
    """Every head in a text, such as the whole output of `audit verify`. Raises ValueError, with the cause."""
    # What only begins like a head must not be skipped, or it would seem to have been checked.
    found = re.findall(rf"({CONNECTION}):(?:{_END}(?![0-9a-f])|(?=\d))", text, re.ASCII)
    if not found:
        raise ValueError("there is no head in it")
    if cut := [connection for connection, seq, _ in found if not seq]:
        raise ValueError(f"the head of {cut[0]} is not whole")
    return list(dict.fromkeys(Head(connection, int(seq), digest) for connection, seq, digest in found))


def noted(folder: Folder, connection: str) -> Head | None:
    """The head that the writer noted beside its chain. None if that file is missing or damaged."""
    try:
        with open(folder.head(connection), "rb", buffering=0) as file:
            data, before = file.read(128), b""
            while data != before:  # a running writer may have been half-way through it
                file.seek(0)
                data, before = file.read(128), data
    except FileNotFoundError:
        return None
    if not data:  # only just created
        return Head(connection, 0, "")
    found = re.fullmatch(_END, data.decode(errors="replace").strip(), re.ASCII)
    return Head(connection, int(found[1]), found[2]) if found else None
