"""The `mcplock` command."""

import gc
import os


def main() -> None:
    # Parsed JSON has no cycles, and looking for them would take a third of a large run.
    gc.set_threshold(100_000, 200, 200)
    from mcplock.cli.main import run

    # Everything is flushed and every child has ended. Tearing down the interpreter only costs time.
    os._exit(run())


if __name__ == "__main__":
    main()
