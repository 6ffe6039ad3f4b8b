"""Telling a server that never sits still from one that was updated."""

from collections.abc import Callable, Iterable, Iterator

from mcplock.core import decide
from mcplock.core.items import LAUNCH, Catalog, Definition, Item
from mcplock.core.results import Difference
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project

# A value with few possible orders often comes out the same twice.
EXTRA_STARTS = 2
_FEW = 3  # items that a suggested command names


def advice(
    project: Project, trust: Trust, differences: list[Difference], fetch: Callable[[], Catalog]
) -> list[str]:
    """Start the server again, and say what that shows about the changes that are news."""
    changed = {one.item: one for one in differences if one.change == "changed"}
    if LAUNCH in changed or all(one.recorded for one in changed.values()):
        return []
    try:
        later = [fetch() for _ in range(EXTRA_STARTS)]
    except McplockError:
        return ["It failed when started again, so whether it lists the same each time is unknown."]

    restless: dict[tuple[tuple[str, ...], bool], list[Item]] = {}
    steady = []
    for item, difference in changed.items():
        text, frozen = difference.new[0], decide.frozen_paths(trust.entry.pin(item), difference.new[0])
        moving = _paths(text, [other for catalog in later for other in catalog.get(item, ())], frozen)
        if moving:
            approved = [difference.old] if difference.old and difference.old.known else []
            also_updated = bool(_paths(text, approved, [*frozen, *moving]))
            paths = decide.freezable(text, moving)
            restless.setdefault((paths if len(paths) == len(moving) else (), also_updated), []).append(item)
        else:
            steady.append(item)
    name = trust.entry.name
    return [*_on_restless(project, name, restless), *_on_steady(project, name, steady, len(differences))]


def _paths(text: Definition, others: Iterable[Definition], known: Iterable[str]) -> list[str]:
    """The outermost places where any of the others differs from the text, outside the known ones.

    A member that comes and goes counts for what holds it, since only a path that is always there can be frozen.
    """
    from mcplock.diff import changes

    found = {
        one.pointer if one.verb in ("changed", "reordered") else one.pointer.rpartition("/")[0]
        for other in others
        if other != text
        for one in changes(text.value, other.value)
    }
    explained = tuple(f"{path}/" for path in known)
    outermost: list[str] = []
    for path in sorted(f"{path}/" for path in found):
        if not path.startswith((*explained, *outermost[-1:])):
            outermost.append(path)
    return [path[:-1] for path in outermost]


def _on_restless(
    project: Project, server: str, restless: dict[tuple[tuple[str, ...], bool], list[Item]]
) -> Iterator[str]:
    for (paths, also_updated), items in restless.items():
        differs = f"{_named(items)} differ{'s' if len(items) == 1 else ''} from one start to the next"
        if not paths:
            yield f"{differs}, at a place that cannot be frozen."
            continue
        options = [word for path in paths for word in ("--freeze", path)]
        command = _approve(project, server, items, options)
        beyond = ", and changed in other places too" if also_updated else ""
        yield f"{differs}{beyond}. Once you have read the change, serve one value with `{command}`."
    if any(paths for paths, _ in restless):
        yield f"A frozen path needs the guard: run `{project.command('wrap')}`."


def _on_steady(project: Project, server: str, items: list[Item], differences: int) -> Iterator[str]:
    if not items:
        return
    same = (
        f"{_named(items)} came out the same on {EXTRA_STARTS + 1} starts: a real update, or other "
        "surroundings such as a time zone."
    )
    if len(items) <= _FEW or len(items) == differences:  # the whole server must select nothing else
        command = _approve(project, server, items if len(items) <= _FEW else [], ["--also"])
        yield f"{same} Once you have read the change, keep both texts with `{command}`."
    else:
        yield f"{same} To keep both texts, press v in `{project.command('review')}`."


def _approve(project: Project, server: str, items: list[Item], options: list[str]) -> str:
    """A server chooses its tools' names, so one that looks like an option must not become one."""
    names = [f"tool:{item}" if str(item).startswith("-") else str(item) for item in items]
    return project.command("approve", server, *names, *options, "--by", "NAME")


def _named(items: list[Item]) -> str:
    return ", ".join(map(str, items)) if len(items) <= _FEW else f"{len(items)} items"
