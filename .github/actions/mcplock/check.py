"""The Action's check. It runs once, and its report goes to the log, the annotations, the summary and SARIF."""

import contextlib
import json
import os
import sys
import tempfile
from typing import Any

from mcplock import files, revisions
from mcplock.cli import console, printing
from mcplock.core.results import UNCHECKED, Report
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.reports import render
from mcplock.workflows import gating, verifying


def given(name: str) -> str:
    return os.environ[f"MCPLOCK_INPUT_{name.upper()}"].strip()


def lines(name: str) -> list[str]:
    return [line.strip() for line in given(name).splitlines() if line.strip()]


def flag(name: str) -> bool:
    if given(name).lower() not in ("true", "false", ""):
        raise McplockError(f'The input {name} is "{given(name)}".', "Give true or false.")
    return given(name).lower() == "true"


def seconds(name: str) -> float:
    if not given(name).isdecimal() or not 0 < float(given(name)) <= 86_400:
        raise McplockError(f'The input {name} is "{given(name)}".', "Give whole seconds, from 1 to 86400.")
    return float(given(name))


def is_merged_code(name: str, event: Any) -> bool:
    """Only what is on the default branch may start servers beside the repository's secrets."""
    default_branch = f"refs/heads/{event.get('repository', {}).get('default_branch')}"
    pushed = name in ("push", "workflow_dispatch") and os.environ["GITHUB_REF"] == default_branch
    return pushed or name == "schedule"


def base_of(event: Any) -> str:
    """The revision to compare with, fetched with its history if the checkout lacks that."""
    if "merge_group" in event:
        base = source = event["merge_group"]["base_sha"]
    else:
        # The branch's tip, not the commit in the event: a key may have been revoked since.
        pull = event.get("pull_request")
        branch = pull["base"]["ref"] if pull else event["repository"]["default_branch"]
        base = f"refs/remotes/origin/{branch}"
        source = f"+refs/heads/{branch}:{base}"
    shallow = revisions.Revision(".", "HEAD").is_shallow
    if shallow or not exists(base):
        deepen = ["--unshallow"] if shallow else []
        head = [revisions.commit_of(".", "HEAD")] if shallow else []
        try:
            revisions.git(
                ".", "fetch", "--no-tags", "--no-recurse-submodules", *deepen, "origin", source, *head
            )
        except McplockError as error:
            raise McplockError(
                "The checkout lacks the base branch or its history, and they could not be fetched.",
                "Give actions/checkout `fetch-depth: 0`.",
                error.quoted,
            ) from None
    return str(base)


def exists(revision: str) -> bool:
    with contextlib.suppress(McplockError):
        return bool(revisions.commit_of(".", revision))
    return False


def check_is_checked_out(pull: Any) -> None:
    """pull_request_target checks out the base by default, and the base would always pass."""
    head = pull["head"]["sha"]
    if not (exists(head) and revisions.Revision(".", head).is_in_head):
        raise McplockError(
            "The checkout does not hold the pull request's last commit.",
            "Give actions/checkout `ref: ${{ github.event.pull_request.head.sha }}`.",
        )


def check(project: Project) -> Report:
    with open(os.environ["GITHUB_EVENT_PATH"], "rb") as file:
        event = json.load(file)
    if is_merged_code(os.environ["GITHUB_EVENT_NAME"], event):
        asked = verifying.Options(
            skip=lines("skip"), configs=lines("configs"), offline=flag("offline"), timeout=seconds("timeout")
        )
        return printing.verified(project, asked)
    base = base_of(event)
    if "pull_request" in event:
        check_is_checked_out(event["pull_request"])
    return gating.run(project, base, lines("configs"), waive=flag("waive"))


def main() -> int:
    console.prepare()
    project = Project(given("lock") or None, given("policy") or None)
    try:
        report = check(project)
    except McplockError as error:
        report = Report("verify", files.shown(project.lock_path), errors=(error,), exit_code=UNCHECKED)

    def rendered(format_: str) -> str:
        return "".join(
            render(report, format_, line_of=lambda server, item: project.lock.line_of(server, item))
        )

    sarif = os.path.join(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]), "mcplock.sarif")
    console.write([rendered("text"), rendered("github")], document=True)
    for path, text in (
        (sarif, rendered("sarif")),
        (os.environ["GITHUB_STEP_SUMMARY"], rendered("markdown")),
        (os.environ["GITHUB_OUTPUT"], f"exit-code={report.exit_code}\nsarif={sarif}\n"),
    ):
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
