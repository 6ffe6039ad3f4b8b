"""Reading and replacing files so that a crash or a second writer loses nothing."""

import contextlib
import os
import stat
from collections.abc import Iterator

from mcplock.errors import McplockError
from mcplock.limits import MIB

LOCK_NAME = "mcplock.yaml"
POLICY_NAME = "mcplock.policy.yaml"
BLOCK_BYTES = 4096  # what even the smallest file takes on disk
WRITER_WAIT_SECONDS = 60


def read_bytes(path: str, limit: int) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise McplockError(f"{shown(path)} is not a regular file.", "Check the path.")
        if status.st_size > limit:
            raise McplockError(
                f"{shown(path)} is larger than the limit of {limit // MIB} MiB.",
                "Check that it is the right file.",
            )
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise McplockError(
            f"Cannot read {shown(path)}: {error.strerror}.", "Check the path and its permissions."
        ) from None


def decode(data: bytes, name: str) -> str:
    """UTF-8, with or without a byte order mark."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise McplockError(f"{name}:{line}: this is not UTF-8 text.", "Save the file as UTF-8.") from None


def replace(path: str, data: bytes, *, new_mode: int = 0o666) -> None:
    """Write the file whole or not at all, through any symlink and with its mode kept.

    Hold `exclusive(path)` where a second writer is possible: the temporary name is fixed, so that
    killed writers leave at most one behind and the next write clears it.
    """
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".{os.path.basename(target)}.tmp")
    try:
        before = os.stat(target) if os.path.exists(target) else None
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)
        with open(
            temporary, "xb", opener=lambda n, flags: os.open(n, flags, 0o600 if before else new_mode)
        ) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if before:
            if hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):
                    os.chown(temporary, before.st_uid, before.st_gid)
            os.chmod(temporary, stat.S_IMODE(before.st_mode))
        os.replace(temporary, target)
    except OSError as error:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise _cannot_write(path, error) from None


@contextlib.contextmanager
def exclusive(path: str) -> Iterator[None]:
    """Keep other mcplock processes from writing `path`. The system lets go if we are killed."""
    with contextlib.ExitStack() as held:
        try:
            _hold(os.path.realpath(path), held)
        except OSError as error:
            raise _cannot_write(path, error) from None
        yield


def _hold(target: str, held: contextlib.ExitStack) -> None:
    if os.name == "nt":
        import filelock

        held.enter_context(filelock.FileLock(target + ".lock", timeout=WRITER_WAIT_SECONDS))
        return
    import fcntl

    # Locking the folder leaves no stray file in the project, and outlasts the file's replacement.
    folder = os.open(os.path.dirname(target), os.O_RDONLY)
    held.callback(os.close, folder)
    fcntl.flock(folder, fcntl.LOCK_EX)


def _cannot_write(path: str, error: OSError) -> McplockError:
    return McplockError(
        f"Cannot write {shown(path)}: {error.strerror or error}.",
        "The file is unchanged. Check the folder, its permissions and its free space.",
    )


def shown(path: str) -> str:
    """The path as people would type it from here."""
    absolute = os.path.abspath(path)
    return absolute.removeprefix(os.path.join(os.getcwd(), ""))
