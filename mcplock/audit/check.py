"""`audit verify`: every chain against itself, its noted head, its stored definitions and any kept heads."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Literal, NamedTuple

from mcplock import files
from mcplock.audit import heads, reader, store
from mcplock.audit.chain import SEAL, SEAL_BYTES, START
from mcplock.audit.heads import Head
from mcplock.audit.layout import Folder
from mcplock.audit.reader import Line
from mcplock.errors import McplockError

PROBLEMS_LISTED = 20  # for one connection; the rest are counted

State = Literal["closed", "running", "crashed", "expired", "missing", "unknown"]
Fault = Literal["edited", "removed", "inserted", "reordered", "definition", "head"]


class Problem(NamedTuple):
    fault: Fault
    place: str
    message: str


class Report(NamedTuple):
    connection: str
    state: State
    server: str = ""
    records: int = 0
    head: Head | None = None  # of an intact chain only: nobody should keep the head of a damaged one
    problems: Sequence[Problem] = ()
    more_problems: int = 0
    unchecked: Sequence[str] = ()  # kept heads whose records retention has removed
    notes: Sequence[str] = ()


def check(folder: Folder, kept: Sequence[Head] = ()) -> Iterator[Report]:
    wanted: dict[str, list[Head]] = {}
    for head in kept:
        wanted.setdefault(head.connection, []).append(head)
    connections, expired = folder.connections(), set(folder.expired_connections())
    sound: set[str] = set()
    for name in sorted(connections.keys() | wanted.keys()):
        own = wanted.get(name, [])
        report = _Walk(folder, name, own, sound).run(connections.get(name, []))
        if report.problems and name not in expired:
            # Since we listed the folder, a writer may have begun a part, or retention removed some.
            parts = folder.connections().get(name, [])
            if parts != connections.get(name, []):
                report = _Walk(folder, name, own, sound).run(parts)
                expired = set(folder.expired_connections())
        yield Report(name, "expired", unchecked=[_gone(head) for head in own]) if name in expired else report


class _Walk:
    """One pass over one chain. After a fault it picks the chain up again, so that each is named once."""

    def __init__(self, folder: Folder, connection: str, kept: list[Head], sound: set[str]) -> None:
        self.folder, self.connection, self.sound = folder, connection, sound
        self.awaited: dict[int, list[Head]] = {}
        for head in kept:
            self.awaited.setdefault(head.seq, []).append(head)
        self.noted: Head | None = None
        self.last: Line | None = None
        self.seq, self.hash = 0, START
        self.records = self.more_problems = 0
        self.unreadable = 0  # lines since `last` that may each have been the next record
        self.kept_from = 1
        self.first: Line | None = None
        self.gaps: dict[int, tuple[range, Problem]] = {}
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.bad_texts: set[str] = set()

    def run(self, parts: list[int]) -> Report:
        # In this order, whatever a running writer does meanwhile only adds to what we have been promised.
        running = self.folder.is_running(self.connection)
        self.noted = heads.noted(self.folder, self.connection)
        for line in reader.lines(self.folder, self.connection, parts):
            self._line(line, running)
        if self.last and self.noted and not self.noted.hash:  # it is never empty once there is a part
            self.noted = None
        self._check_start()
        cut = self._check_end()
        unchecked = self._check_awaited()
        head = Head(self.connection, self.seq, self.hash) if self.last and not self.problems else None
        return Report(
            self.connection,
            self._state(running, cut),
            self.last.record["server"] if self.last else "",
            self.records,
            head,
            self.problems,
            self.more_problems,
            unchecked,
            self.notes,
        )

    def _line(self, line: Line, running: bool) -> None:
        record, body = line.record, line.data[:-SEAL_BYTES]
        if record is None and not line.whole and not self._closed():
            if not running:  # if it ever was whole, the next part or the head will miss it
                self.notes.append(f"{line.place} is a record that was never finished.")
        elif record is None or line.data[-SEAL_BYTES:] != SEAL % sha256(body).hexdigest().encode():
            self.unreadable += 1
            cause = "is not a record" if record is None else "does not match its hash"
            self._fault("edited", line.place, f"This line {cause}: it was edited or inserted.")
        elif record["connection"] != self.connection:
            self._fault("inserted", line.place, "This record was inserted from another connection.")
        elif record["seq"] <= self.seq:
            self._out_of_place(line)
        else:
            self._link(line)
            self._accept(line)

    def _link(self, line: Line) -> None:
        seq = line.record["seq"]
        if self.last is None:
            self.first = line if seq > 1 + self.unreadable else None
        elif self._closed():
            self._fault("inserted", line.place, "This record comes after the connection closed.")
        elif seq > self.seq + 1 + self.unreadable:
            missing = range(self.seq + 1, seq)
            problem = self._fault("removed", line.place, f"{_span(missing)} removed before this line.")
            if problem:
                self.gaps[len(self.problems) - 1] = missing, problem
        elif seq == self.seq + 1 and line.record["prev"] != self.hash:
            message = "This record does not follow from the one before it: one of them was edited."
            self._fault("edited", line.place, message)

    def _out_of_place(self, line: Line) -> None:
        seq = line.record["seq"]
        for index, (missing, gap) in self.gaps.items():
            if seq in missing:
                message = f"The records from here to {line.place} were reordered."
                self.problems[index] = Problem("reordered", gap.place, message)
                return
        if self.first and seq < self.first.record["seq"]:
            self._fault("reordered", line.place, f"Record {seq} comes too late: the records were reordered.")
        else:
            self._fault("inserted", line.place, f"Record {seq} comes twice: one of the two was inserted.")

    def _accept(self, line: Line) -> None:
        record = line.record
        self.last, self.seq, self.hash, self.unreadable = line, record["seq"], record["hash"], 0
        self.records += 1
        if self.noted and self.noted.seq == self.seq and self.noted.hash != self.hash:
            self._fault("head", line.place, "This is not the record that was written here: it was edited.")
        for head in self.awaited.pop(self.seq, ()):
            if head.hash != self.hash:
                message = f"The kept head {head} differs: this record, or one before it, was rewritten."
                self._fault("head", line.place, message)
        if record["event"] in ("connection", "continued"):
            if isinstance(record.get("kept_from"), int):
                self.kept_from = record["kept_from"]
            if record.get("lost") and len(self.notes) < PROBLEMS_LISTED:
                self.notes.append(f"Events before {line.place} could not be written: {record['lost']}.")
        for digest in reader.texts(record):
            if digest not in self.sound and digest not in self.bad_texts:
                self._check_text(digest, line)

    def _check_text(self, digest: str, line: Line) -> None:
        try:
            store.load(self.folder, digest)
            self.sound.add(digest)
        except McplockError as error:
            self.bad_texts.add(digest)
            self._fault("definition", line.place, error.message)

    def _check_start(self) -> None:
        if self.first is None or any(problem.fault == "reordered" for problem in self.problems):
            return
        if missing := range(self.kept_from, self.first.record["seq"]):
            self._fault("removed", self.first.place, f"{_span(missing)} removed before this line.")
        else:
            self.notes.append(f"Retention has removed the records before number {self.first.record['seq']}.")

    def _check_end(self) -> bool:
        """Whether the end of the chain is in doubt."""
        if self.noted is None:
            place = files.shown(self.folder.head(self.connection))
            self._fault("head", place, "This file is missing or damaged, so records may have been removed.")
        elif self.noted.seq > self.seq + self.unreadable:
            missing = range(self.seq + 1, self.noted.seq + 1)
            where = "after this line" if self.last else "with the file"
            self._fault("removed", self._end(), f"{_span(missing)} removed {where}.")
        return self.noted is None or self.noted.seq > self.seq

    def _check_awaited(self) -> list[str]:
        unchecked = []
        for head in (head for same_seq in self.awaited.values() for head in same_seq):
            if head.seq < self.kept_from:
                unchecked.append(_gone(head))
            else:
                self._fault("head", self._end(), f"The record of the kept head {head} was removed.")
        return unchecked

    def _state(self, running: bool, cut: bool) -> State:
        if self._closed():
            return "closed"
        if running:
            return "running"
        if cut:
            return "unknown" if self.last else "missing"
        return "crashed"

    def _closed(self) -> bool:
        return self.last is not None and self.last.record["event"] == "closed"

    def _end(self) -> str:
        return self.last.place if self.last else files.shown(self.folder.part(self.connection, 1))

    def _fault(self, fault: Fault, place: str, message: str) -> Problem | None:
        if len(self.problems) >= PROBLEMS_LISTED:
            self.more_problems += 1
            return None
        self.problems.append(Problem(fault, place, message))
        return self.problems[-1]


def _span(missing: range) -> str:
    first, last = missing.start, missing.stop - 1
    return f"Record {first} was" if first == last else f"Records {first} to {last} were"


def _gone(head: Head) -> str:
    return f"The kept head {head} cannot be checked: the folder says that retention removed its record."
