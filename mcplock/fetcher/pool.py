"""Work on many servers side by side. `concurrent.futures` would cost a tenth of a short run to import."""

import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import TypeAlias, TypeVar

from mcplock import limits

Result = TypeVar("Result")
Progress: TypeAlias = Callable[[int, list[str]], None]  # how many are done, and which are not


def side_by_side(
    work: Callable[[str], Result], names: Sequence[str], progress: Progress
) -> dict[str, Result]:
    """`work(name)` for each name, in the order given. An exception in one is raised here."""
    waiting = iter(names)
    finished: SimpleQueue[tuple[str, tuple[Result] | BaseException]] = SimpleQueue()

    def worker() -> None:
        for name in waiting:
            try:
                finished.put((name, (work(name),)))
            except BaseException as error:
                finished.put((name, error))

    for _ in range(min(len(names), _at_once())):
        threading.Thread(target=worker, daemon=True).start()
    results: dict[str, Result] = {}
    while len(results) < len(names):
        progress(len(results), [name for name in names if name not in results])
        name, outcome = finished.get()
        if isinstance(outcome, BaseException):
            raise outcome
        results[name] = outcome[0]
    return {name: results[name] for name in names}


def _at_once() -> int:
    """Each server takes a few open files, and some systems allow few."""
    open_files = os.sysconf("SC_OPEN_MAX") if os.name == "posix" else -1
    return limits.SERVERS_AT_ONCE if open_files < 0 else max(1, min(limits.SERVERS_AT_ONCE, open_files // 6))
