"""Finds text in definitions that a reviewer should read with care. Offline, and linear in the text."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from mcplock.core.items import Definition, Item
from mcplock.core.results import Finding


class Subject(NamedTuple):
    server: str
    item: Item
    definition: Definition
    old: Definition | None = None  # the approved text, in a change


def lint(subjects: Iterable[Subject], others: Mapping[str, Collection[Item]]) -> list[Finding]:
    """The findings, in the order of the subjects. `others` has the items of every server in the lock."""
    # Imported here, so that `mcplock.lint.rules` costs next to nothing.
    from mcplock.lint.names import Names
    from mcplock.lint.scan import Scanner

    scanner = Scanner(Names(others))
    return [finding for subject in subjects for finding in scanner.findings(*subject)]
