"""Runs the Action's own steps as GitHub's runner would: its scripts, its environment, its event file."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import yaml

CHECKOUT = Path(__file__).parents[2]
ACTION = CHECKOUT / ".github" / "actions" / "mcplock"

# Stands in for a Python that can reach an index: it makes no environment, and notes what pip is asked for.
NO_INDEX = """#!/bin/sh
case "$2 $3" in
  "-m venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
  "-m pip") printf '%s\\n' "$@" > "$RUNNER_TEMP/pip-arguments" ;;
  *) exec {python} "$@" ;;
esac
"""


class Runner:
    def __init__(self, team, *, install=False):
        self.team = team
        self.temp = team.work.home / "runner"
        self.temp.mkdir()
        self.action = yaml.safe_load((ACTION / "action.yml").read_text())
        self.python, self.env = sys.executable, dict(os.environ)
        if not install:
            self.python, self.env = self.temp / "python", team.work.env
            self.python.write_text(NO_INDEX.format(python=shlex.quote(sys.executable)))
            self.python.chmod(0o755)
        self._runs = 0

    def checkout(self, revision, *, shallow=False):
        """A fresh workspace, as actions/checkout leaves it."""
        self._runs += 1
        folder, git = self.temp / f"workspace{self._runs}", self.team.git
        git("init", "-q", folder)
        git("remote", "add", "origin", self.team.root.as_uri(), cwd=folder)
        commit = self.team.git("rev-parse", revision)
        wanted = ["--depth=1"] if shallow else ["+refs/heads/*:refs/remotes/origin/*"]
        git("fetch", "-q", "origin", *wanted, commit, cwd=folder)
        git("checkout", "-q", "--detach", commit, cwd=folder)
        return folder

    def pull_request(self, branch, *, name="pull_request", workspace=None, **options):
        pull = {"base": {"ref": "main"}, "head": {"sha": self.team.git("rev-parse", branch)}}
        return self.run(name, {"pull_request": pull}, workspace or self.checkout(branch), **options)

    def run(self, name, event, workspace, *, expect, ref="refs/heads/main", **inputs):
        files = {
            key: self.temp / key for key in ("GITHUB_EVENT_PATH", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")
        }
        for path in files.values():
            path.write_text("")
        files["GITHUB_EVENT_PATH"].write_text(json.dumps(event | {"repository": {"default_branch": "main"}}))
        inputs = {key: spec["default"] for key, spec in self.action["inputs"].items()} | inputs
        context = {f"inputs.{key}": value for key, value in (inputs | {"python": self.python}).items()}
        context |= {"runner.temp": self.temp, "github.workspace": workspace}
        env = files | {"GITHUB_EVENT_NAME": name, "GITHUB_REF": ref, "GITHUB_ACTION_PATH": ACTION}
        env |= {"RUNNER_TEMP": self.temp}

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: str(context[found[1]]), text)

        for step in self.action["runs"]["steps"]:
            own = {key: filled(value) for key, value in step["env"].items()}
            done = subprocess.run(
                [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", filled(step["run"])],
                cwd=filled(step["working-directory"]),
                env=self.env | {key: str(value) for key, value in env.items()} | own,
                capture_output=True,
                text=True,
            )
            assert step.get("id") == "check" or done.returncode == 0, done.stderr
        assert done.returncode == expect and "Traceback" not in done.stderr, done.stdout + done.stderr
        outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        assert outputs.keys() == self.action["outputs"].keys() and outputs["exit-code"] == str(expect)
        sarif = json.loads(Path(outputs["sarif"]).read_text())["runs"][0]
        return SimpleNamespace(log=done.stdout, summary=files["GITHUB_STEP_SUMMARY"].read_text(), sarif=sarif)
