"""Killed, crowded or out of room, a writer leaves every file whole and loses no approval.

MCPLOCK_KILLS sets how often each command is killed.
"""

import contextlib
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from mcplock.lockfile.document import LockDocument
from tests.review.terminal import Review
from tests.support.workspace import MCPLOCK, limited, tool

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
KILLS = int(os.environ.get("MCPLOCK_KILLS", "12"))
WRITERS = {
    "lock": ["lock", "--yes"],
    "approve": ["approve", "--all", "--by", "second"],
    "wrap": ["wrap", "--yes"],
}


def start(work, *arguments, **options):
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen([*MCPLOCK, *arguments], cwd=work.root, env=work.env, **quiet | options)


@pytest.fixture
def busy(work):
    """A project in which each of the writers has something to write."""
    kept = [tool(f"kept{number}", "Long words. " * 500) for number in range(20)]
    work.pin("srv", kept)
    work.serve("srv", [*kept, tool("recorded")])
    work.run("lock", expect=0)
    work.serve("srv", [*kept, tool("recorded"), tool("new")])
    return work


def contents(work):
    """Without the times of new approvals, which differ from run to run."""
    lock = work.lock_path.read_bytes().splitlines(keepends=True)
    return b"".join(line for line in lock if b"approved_at" not in line), (
        work.root / ".mcp.json"
    ).read_bytes()


@contextlib.contextmanager
def restored(work):
    saved = {path: path.read_bytes() for path in (work.lock_path, work.root / ".mcp.json")}
    yield
    for path, data in saved.items():
        path.write_bytes(data)


def kill_while_writing(work, process, seconds):
    """Random moments seldom hit the write itself, so wait for its temporary file."""
    while process.poll() is None and not any(name.endswith(".tmp") for name in os.listdir(work.root)):
        pass
    time.sleep(seconds)


@pytest.mark.parametrize("writer", WRITERS)
def test_killed_at_any_moment(busy, writer):
    old, began, chance = contents(busy), time.monotonic(), random.Random(writer)
    with restored(busy):
        busy.run(*WRITERS[writer], expect=0)
        new, duration = contents(busy), time.monotonic() - began
    assert old != new
    for attempt in range(KILLS):
        with restored(busy):
            process = start(busy, *WRITERS[writer])
            if attempt % 2:
                time.sleep(chance.uniform(0, duration))
            else:
                kill_while_writing(busy, process, chance.choice([0, 0, 0.001]))
            process.kill()
            process.wait()
            assert contents(busy) in (old, new)
    busy.run(*WRITERS[writer], expect=0)
    assert contents(busy) == new
    assert sorted(os.listdir(busy.root)) == [".git", ".mcp.json", "mcplock.yaml"]


def test_review_killed_at_any_moment_keeps_each_decision_that_it_confirmed(work):
    work.pin("srv", [tool("kept")])
    work.serve("srv", [tool("kept"), *(tool(f"t{number}") for number in range(4))])
    work.run("lock", expect=0)
    chance = random.Random("review")
    for _ in range(KILLS):
        with restored(work):
            review, confirmed = Review(work, "--by", "ada"), chance.randrange(3)
            review.see("1 of 4")
            for number in range(confirmed):
                review.press("a", then=f"{number + 2} of 4")
            review.child.send("a")
            time.sleep(chance.uniform(0, 0.01))
            review.child.kill(signal.SIGKILL)
            review.child.wait()
            review.child.ptyproc.fileobj.close()
            tools = LockDocument(work.lock_path.read_bytes(), "lock").entry("srv").pins
            approved = [item.name for item, pin in tools.items() if item.name and pin.variants]
            assert len(tools) == 6 and "kept" in approved and len(approved) - 1 in (confirmed, confirmed + 1)


def test_writers_against_each_other_lose_no_approval(work):
    names = [f"t{number}" for number in range(8)]
    work.serve("srv", list(map(tool, names)))
    work.run("lock", "--yes", expect=0)
    work.run("approve", "srv", "launch", "--by", "me", expect=0)
    commands = [["approve", "srv", name, "--by", f"by-{name}"] for name in names]
    commands += [["lock"], ["wrap", "--yes"], ["owner", "srv", "team"]] * 2
    random.Random(1).shuffle(commands)
    assert [process.wait() for process in [start(work, *command) for command in commands]] == [0] * len(
        commands
    )
    entry = work.lock()["servers"]["srv"]
    assert [entry["tools"][name]["approved_by"] for name in names] == [f"by-{name}" for name in names]
    assert entry["owner"] == "team"
    work.run("verify", expect=0)


@pytest.mark.parametrize("writer", WRITERS)
def test_no_room_to_write(busy, writer):
    def full_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        limited("RLIMIT_FSIZE", 100)()

    busy.serve("srv", [tool("other")], log=None, env_log=None)
    old = contents(busy)
    assert "Cannot write" in busy.run(*WRITERS[writer], expect=2, preexec_fn=full_disk).text
    assert contents(busy) == old
    assert sorted(os.listdir(busy.root)) == [".git", ".mcp.json", "mcplock.yaml"]


def without_root_powers():
    """Root may write anywhere, unless it gives up CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        import ctypes

        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0  # PR_CAPBSET_DROP


@pytest.mark.parametrize("writer", WRITERS)
def test_a_read_only_folder(busy, writer):
    old = contents(busy)
    busy.root.chmod(0o555)
    try:
        text = busy.run(*WRITERS[writer], expect=2, preexec_fn=without_root_powers).text
        busy.run("verify", expect=1, preexec_fn=without_root_powers)
    finally:
        busy.root.chmod(0o755)
    assert "Permission denied" in text and contents(busy) == old


def test_a_link_and_the_mode_survive(busy):
    target = busy.lock_path.rename(busy.home / "real.yaml")
    busy.lock_path.symlink_to(target)
    target.chmod(0o640)
    busy.run("lock", expect=0)
    assert busy.lock_path.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert "new" in busy.lock()["servers"]["srv"]["tools"]


@pytest.mark.parametrize("command", [["verify"], ["diff", "--format", "json"], ["status"]])
def test_a_closed_pipe_changes_no_verdict(busy, command):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(busy, *command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert process.communicate()[1] == b""
    assert process.returncode == busy.run(*command).returncode


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_report_that_cannot_be_written_is_no_success(work):
    work.pin("srv", [tool("a")])
    with open("/dev/full", "w") as full:
        process = start(work, "verify", stdout=full, stderr=subprocess.PIPE)
    assert b"No space left" in process.communicate()[1] and process.returncode == 2


def test_few_open_files(work):
    for number in range(20):
        work.serve(f"s{number}", [tool("a")], delay=0.1)
    work.run("lock", "--yes", expect=0, preexec_fn=limited("RLIMIT_NOFILE", 32))
    work.run("approve", "--all", "--by", "me", expect=0)
    assert "Too many open files" in work.run("verify", expect=2, preexec_fn=limited("RLIMIT_NOFILE", 8)).text
