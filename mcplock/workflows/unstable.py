"""Telling a server that never sits still from one that was updated."""

from collections.abc import Callable

from mcplock.core import decide
from mcplock.core.items import LAUNCH, Catalog, Item
from mcplock.core.results import Difference
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project

# A value with few possible orders often comes out the same twice.
EXTRA_STARTS = 2


def advice(
    project: Project, trust: Trust, differences: list[Difference], fetch: Callable[[], Catalog]
) -> list[str]:
    """Start the server again, and say what that shows about the changes that are news."""
    changed = {one.item: one.new[0] for one in differences if one.change == "changed"}
    if LAUNCH in changed or all(one.recorded for one in differences if one.item in changed):
        return []
    from mcplock.diff import changes

    name = trust.entry.name
    restless: dict[Item, set[str]] = {}
    for _ in range(EXTRA_STARTS):
        try:
            again = fetch()
        except McplockError:
            return ["It failed when started again, so whether it lists the same each time is unknown."]
        for item, first in changed.items():
            for other in again.get(item, ()):
                if other != first:
                    restless.setdefault(item, set()).update(
                        one.pointer for one in changes(first.value, other.value)
                    )

    notes = []
    for item, paths in sorted(restless.items()):
        if frozen := decide.freezable(changed[item], list(paths)):
            options = [word for path in frozen for word in ("--freeze", path)]
            command = project.command("approve", name, str(item), *options, "--by", "NAME")
            notes.append(
                f"{item} differs from one start to the next. Serve one approved value with `{command}`."
            )
        else:
            notes.append(f"{item} differs from one start to the next, at no path that can be frozen.")
    if notes:
        notes.append(f"A frozen path needs the guard: run `{project.command('wrap')}`.")
    if steady := [str(item) for item in changed if item not in restless]:
        command = project.command(
            "approve", name, *(steady if len(steady) <= 3 else ()), "--also", "--by", "NAME"
        )
        notes.append(
            f"{steady[0] if len(steady) == 1 else f'{len(steady)} changes'} came out the same on "
            f"{EXTRA_STARTS + 1} starts: a real update, or other surroundings such as a time zone. "
            f"To keep the old text as well, use `{command}`."
        )
    return notes
