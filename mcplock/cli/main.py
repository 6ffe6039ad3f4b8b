"""Where a run begins, and the one place where errors become exit codes."""

import contextlib
import os
import sys

from mcplock.cli import console
from mcplock.core.results import UNCHECKED
from mcplock.errors import McplockError

INTERRUPTED = 130


def run() -> int:
    console.prepare()
    try:
        code = _dispatch(sys.argv[1:])
    except McplockError as error:
        console.error(error)
        code = UNCHECKED
    except KeyboardInterrupt:
        console.say("Interrupted.")
        code = INTERRUPTED
    except Exception as error:
        _unexpected(error)
        code = UNCHECKED
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    return code


def _dispatch(words: list[str]) -> int:
    """What CI and clients run has no options to parse, and click would be a tenth of its time."""
    match words:
        case ["verify"]:
            from mcplock.cli import printing
            from mcplock.project import Project
            from mcplock.workflows import verifying

            return printing.verify(Project(), verifying.Options(), "text")
        case ["proxy", server, *rest] if not server.startswith("-") and rest[:1] in ([], ["--"]):
            from mcplock.project import Project
            from mcplock.proxy import serve

            return serve.serve(Project(), serve.Options(server, rest[1:]), console.say)
    from mcplock.cli import commands

    return commands.run()


def _unexpected(error: Exception) -> None:
    """Never exit 1, which means drift, and never a traceback, which could hold a secret."""
    if os.environ.get("MCPLOCK_DEBUG"):
        import traceback

        traceback.print_exception(error)
    if isinstance(error, OSError):
        place = f" ({error.filename})" if error.filename else ""
        console.error(
            McplockError(f"{error.strerror}{place}.", "Check the path, free space and the system's limits.")
        )
    else:
        hint = "Please report this; MCPLOCK_DEBUG=1 shows where it happened."
        console.error(McplockError(f"mcplock failed with an unexpected {type(error).__name__}.", hint))
