import os
import re
import subprocess

import pexpect
import pytest

from mcplock.demo import stage, story
from mcplock.errors import McplockError
from mcplock.reports.terminal import Terminal
from tests.support.workspace import MCPLOCK, tool


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_tells_the_whole_story_in_order(work):
    done = work.run("demo", expect=0)
    told = [
        "$ mcplock lock",
        "$ mcplock approve",
        "$ mcplock verify",
        "exit code 0",
        stage.HIDDEN,
        "exit code 1",
        "< search_notes\n",
        "< Blocked by mcplock",
        "< Buy oat milk.",
        "mcplock wrap",
    ]
    assert re.search(".*".join(map(re.escape, told)), done.stdout, re.DOTALL), done.stdout
    assert not re.search("[\x1b\U000e0000-\U000e007f]", done.stdout)
    assert done.stderr == ""


def test_leaves_the_users_lock_and_state_alone(work, tmp_path):
    work.pin(tools=[tool("mine")])
    (work.root / "tmp").mkdir()
    before = files_in(tmp_path)
    work.run("demo", expect=0, env={"TMPDIR": str(work.root / "tmp"), "XDG_STATE_HOME": str(work.home)})
    assert files_in(tmp_path) == before
    assert not list((work.root / "tmp").iterdir())


def test_needs_no_other_program_and_no_utf8(work):
    done = work.run("demo", expect=0, env={"PATH": "", "PYTHONIOENCODING": "ascii"})
    assert stage.HIDDEN in done.stdout


def test_is_coloured_and_fits_a_narrow_terminal(work):
    child = pexpect.spawn(
        MCPLOCK[0], [*MCPLOCK[1:], "demo"], cwd=work.root, env=work.env, dimensions=(24, 60), timeout=120
    )
    shown = child.read().decode()
    child.close()
    assert child.exitstatus == 0
    assert "\x1b[31m" in shown
    lines = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown).splitlines()
    assert max(len(line) for line in lines if not line.startswith("Next:")) <= 60  # those stay whole, to copy


def test_a_reader_that_leaves_early_causes_no_error(work):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*MCPLOCK, "demo"], env=work.env, stdout=writer, stderr=subprocess.PIPE, timeout=120
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_fails_if_a_step_does_not_come_out_as_told(tmp_path, monkeypatch):
    monkeypatch.setattr(stage.Stage, "poison", lambda self: None)
    with pytest.raises(McplockError, match="`verify` exited with 0, not 1"):
        story.Story(stage.Stage(tmp_path), Terminal(), print).tell()
