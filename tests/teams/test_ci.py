"""The team story through the Action, and the other recipes for CI."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.teams.runner import ACTION, CHECKOUT, Runner
from tests.teams.team import NEWER, READ, WRITE, needs, public

pytestmark = needs("git", "bash")
with_an_index = pytest.mark.skipif(
    not os.environ.get("MCPLOCK_TEST_INSTALLS"), reason="installs dependencies; set MCPLOCK_TEST_INSTALLS=1"
)


@pytest.fixture
def runner(signed):
    """main is signed, and the branch `change` is checked out."""
    signed.commit()
    signed.git("switch", "-qc", "change")
    return Runner(signed)


@pytest.mark.parametrize("install", [False, pytest.param(True, marks=with_an_index)])
def test_the_team_story(team, install):
    work, runner = team.work, Runner(team, install=install)
    work.run("reviewer", "add", "security-review", team.key("alice").with_suffix(".pub"), expect=0)
    team.commit()

    team.git("switch", "-qc", "tickets")
    work.serve("srv", [READ, WRITE])
    work.run("lock", "--yes", expect=0)
    assert work.started()
    team.commit()
    red = runner.pull_request("tickets", expect=1)
    assert "Gate failed" in red.summary and READ["description"] in red.summary
    line = 1 + work.lock_path.read_text().splitlines().index("      read:")
    assert f"::error file=mcplock.yaml,line={line}," in red.log
    assert line in [
        one["locations"][0]["physicalLocation"]["region"]["startLine"] for one in red.sarif["results"]
    ]

    spec = Path(work.argv()[-1])
    spec.unlink()  # the reviewer cannot reach the server
    desk = work.home / "desk"
    team.git("clone", "-q", team.root, desk)
    work.run("approve", "--all", "--by", "security-review", "--key", team.key("alice"), cwd=desk, expect=0)
    team.git("commit", "-qam", "Approve the tickets server", cwd=desk)
    team.git("pull", "-q", "--ff-only", desk, "tickets")
    work.serve("srv", [READ, WRITE])
    green = runner.pull_request("tickets", expect=0)
    assert "Gate passed" in green.summary and green.sarif["results"] == []
    assert work.started() is None

    team.git("switch", "-q", "main")
    team.git("merge", "-q", "tickets")
    runner.run("push", {}, runner.checkout("main"), expect=0)
    assert work.started()
    work.serve("srv", [NEWER, WRITE])
    assert NEWER["description"] in runner.run("schedule", {}, runner.checkout("main"), expect=1).summary


def test_it_installs_its_own_checkout_and_imports_nothing_from_the_workspace(runner):
    team, marker = runner.team, runner.temp / "imported"
    for module in ("mcplock", "yaml", "click", "pip", "venv", "json", "sitecustomize"):
        (team.root / f"{module}.py").write_text(f"open({str(marker)!r}, 'w')\n")
    team.commit()
    runner.env = runner.env | {"PYTHONPATH": "."}
    runner.pull_request("change", expect=0)
    assert not marker.exists()
    *options, source = (runner.temp / "pip-arguments").read_text().splitlines()
    assert (
        options == ["-I", "-m", "pip", "install", "--quiet"] and Path(source).resolve() == CHECKOUT.resolve()
    )


def test_inputs_never_reach_a_shell_as_code(runner):
    assert not any("${{" in step["run"] for step in runner.action["runs"]["steps"])
    marker = runner.temp / "ran"
    text = f'"; touch {marker}; $(touch {marker})\n::error::typed'
    for name in ("lock", "policy", "configs", "skip", "offline", "timeout"):
        done = runner.run("push", {}, runner.team.root, expect=2, **{name: text})
        assert "\n::error::typed" not in done.log
    runner.pull_request("change", expect=2, waive=text)
    assert not marker.exists()


@pytest.mark.parametrize(
    "name",
    ["pull_request", "pull_request_target", "merge_group", "push", "workflow_dispatch", "workflow_run"],
)
def test_unmerged_code_is_checked_offline_under_the_bases_policy(runner, name):
    team = runner.team
    team.run("reviewer", "add", "mallory", public("mallory"))
    team.record(NEWER, WRITE)
    team.sign("mallory", "srv", "read")
    team.commit()
    if name.startswith("pull_request"):
        done = runner.pull_request("change", name=name, expect=1)
    else:
        event = {name: {"base_sha": team.git("rev-parse", "main")}}
        ref = "refs/heads/main" if name == "workflow_run" else "refs/heads/change"
        done = runner.run(name, event, runner.checkout("change"), ref=ref, expect=1)
    assert "mallory is not a reviewer" in done.summary
    assert team.work.started() is None


def test_the_waive_input(runner):
    runner.team.run("reviewer", "add", "carol", public("carol"))
    runner.team.commit()
    runner.pull_request("change", expect=1)
    assert "adds the reviewer carol" in runner.pull_request("change", waive="true", expect=0).summary


@pytest.mark.parametrize("inputs", [{"offline": "true"}, {"skip": "srv\n"}])
def test_the_default_branch_can_leave_servers_unstarted(runner, inputs):
    assert "unchecked" in runner.run("push", {}, runner.team.root, expect=0, **inputs).summary
    assert runner.team.work.started() is None


def test_a_checkout_of_the_base_does_not_pass_for_the_pull_request(runner):
    runner.team.record(NEWER, WRITE)
    runner.team.commit()
    done = runner.pull_request(
        "change", name="pull_request_target", workspace=runner.checkout("main"), expect=2
    )
    assert "pull_request.head.sha" in done.log


def test_a_shallow_checkout_is_deepened_or_fails_clearly(runner):
    team = runner.team
    team.git("switch", "-q", "main")
    team.run("remove", "srv")
    team.commit()
    team.git("switch", "-qc", "again")
    team.git("checkout", "main~", "--", ".")
    team.commit()
    assert (
        "a rollback"
        in runner.pull_request("again", workspace=runner.checkout("again", shallow=True), expect=1).log
    )
    cut_off = runner.checkout("again", shallow=True)
    team.git("remote", "set-url", "origin", runner.temp / "gone", cwd=cut_off)
    assert "fetch-depth: 0" in runner.pull_request("again", workspace=cut_off, expect=2).summary


@needs("actionlint")
def test_the_example_workflows_pass_actionlint(team):
    """Pointed at a local copy of the Action, actionlint checks its inputs and outputs too."""
    team.commit()
    for folder in ("workflows", "actions/mcplock"):
        (team.root / ".github" / folder).mkdir(parents=True)
    (team.root / ".github/actions/mcplock/action.yml").write_bytes((ACTION / "action.yml").read_bytes())
    examples = sorted((CHECKOUT / ".github" / "examples").glob("*.yml"))
    for example in examples:
        local, count = re.subn(r"uses: OWNER/REPOSITORY(\S+)@COMMIT", r"uses: .\1", example.read_text())
        assert count == 1
        (team.root / ".github" / "workflows" / example.name).write_text(local)
    assert len(examples) == 3
    for arguments in ([], examples):
        done = subprocess.run(["actionlint", *arguments], cwd=team.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_pre_commit_hook_passes_what_is_recorded_and_nothing_else(signed):
    (hook,) = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])
    assert program == "mcplock" and hook["always_run"] and not hook["pass_filenames"]
    signed.record(NEWER, WRITE)
    signed.work.run(*arguments, expect=0)
    signed.work.serve("shadow", [READ])
    signed.work.run(*arguments, expect=1)
    assert signed.work.started() is None


def test_the_gitlab_recipe(runner):
    team = runner.team
    blocks = re.findall(r"```yaml\n(.*?)```", (CHECKOUT / "docs" / "ci.md").read_text(), re.DOTALL)
    (jobs,) = [yaml.safe_load(block) for block in blocks if "CI_MERGE_REQUEST" in block]

    def run(job):
        return subprocess.run(
            ["bash", "-ec", "\n".join(jobs[job]["script"])],
            cwd=runner.checkout("change"),
            env=team.work.env | {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main"},
            capture_output=True,
        ).returncode

    team.record(NEWER, WRITE)
    team.commit()
    assert run("mcplock-gate") == 1
    team.sign("alice")
    team.commit()
    assert run("mcplock-gate") == 0 and team.work.started() is None
    assert run("mcplock-live") == 0 and team.work.started()
