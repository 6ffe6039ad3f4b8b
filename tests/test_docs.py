"""The docs against the program."""

import re
from pathlib import Path

import click
import pytest

from mcplock import limits
from mcplock.cli.commands import MODULES, mcplock

ROOT = Path(__file__).parents[1]
PAGES = {str(path.relative_to(ROOT)): path for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def text(page):
    return PAGES[page].read_text("utf-8")


def commands():
    for name in MODULES:
        command = mcplock.get_command(click.Context(mcplock), name)
        inner = getattr(command, "commands", {"": command})
        yield from ((f"{name} {word}".strip(), one) for word, one in inner.items())


OPTIONS = {
    name: {option for one in command.params for option in one.opts if option.startswith("--")}
    for name, command in commands()
}


def options_in(words):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", words))


@pytest.mark.parametrize("page", PAGES)
def test_every_command_line_is_one_that_the_program_takes(page):
    code = "\n".join(re.findall(r"```sh\n(.*?)```", text(page), re.S))
    lines = re.findall(r"`mcplock ([a-z][^`]*)`", text(page)) + re.findall(r"mcplock ([a-z][^#\n]*)", code)
    for line in lines:
        (name,) = [name for name in OPTIONS if f"{line} ".startswith(f"{name} ")]
        assert options_in(line.partition(" -- ")[0]) <= OPTIONS[name], line


def test_the_reference_has_every_command_with_exactly_its_options():
    page = text("docs/commands.md")
    shared = options_in(page.partition("## Shared options")[2]) - {"--confirm"}
    for name, options in OPTIONS.items():
        rows = [
            row for row in page.splitlines() if re.search(rf"^\|[^|]*`mcplock {name}\b|^`mcplock {name}", row)
        ]
        assert rows, name
        assert options - shared <= options_in(rows[0]), name
    assert options_in(page) - {"--help"} <= set().union(*OPTIONS.values())


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text(page)):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_index_lists_every_page():
    linked = {f"docs/{name}" for name in re.findall(r"\]\((.*?)\)", text("docs/README.md"))}
    assert linked == {page for page in PAGES if page.startswith("docs/")} - {"docs/README.md"}


def test_the_stated_limits_are_the_real_ones():
    stated = [
        f"decompression | {limits.MESSAGE_BYTES // limits.MIB} MiB",
        f"{limits.NESTING} levels",
        f"{limits.FETCH_BYTES // limits.MIB} MiB, and {limits.FETCH_SECONDS:g} seconds",
        f"{limits.PAGES:,} pages and {limits.ITEMS:,} items",
        f"fetch | {limits.STRAY_MESSAGES:,}",
        f"at once | {limits.SERVERS_AT_ONCE},",
        f"each way | {limits.OPEN_REQUESTS:,}",
        f"confirm | {limits.CONFIRM_BYTES // limits.MIB} MiB",
        f"lock | {limits.LOCK_BYTES // limits.MIB} MiB",
        f"policy | {limits.CONFIG_BYTES // limits.MIB} MiB",
        f"{limits.LAUNCH_CHARACTERS:,} characters",
    ]
    assert [one for one in stated if one not in text("docs/limits.md")] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for line in text("README.md").splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()
