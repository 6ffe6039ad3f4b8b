"""Takes every string and key of a definition to the rules."""

from collections.abc import Iterable, Iterator

from mcplock.core import pointer
from mcplock.core.items import Definition, Item
from mcplock.core.results import Finding
from mcplock.core.strictjson import Json
from mcplock.lint import changes, disguises, wording
from mcplock.lint.changes import Path
from mcplock.lint.names import Names
from mcplock.lint.rules import RANK, RULES, Hit
from mcplock.lint.wording import Place

_PLACES: dict[str, Place] = {"description": "description", "inputSchema": "input", "arguments": "input"}


class Scanner:
    def __init__(self, names: Names) -> None:
        self._names = names
        # Most strings come many times. These have no finding, whichever item and server they are in.
        self._clean: dict[Place, set[str]] = {"description": set(), "input": set(), "other": set()}

    def findings(
        self, server: str, item: Item, definition: Definition, old: Definition | None
    ) -> Iterator[Finding]:
        for path, text, hit in self._hits(server, item, definition.value, old):
            message = RULES[hit.rule].summary + (f": {hit.detail}." if hit.detail else ".")
            place = pointer.join(path)
            yield Finding(
                server,
                item,
                definition.digest,
                hit.rule,
                hit.severity,
                place,
                message,
                text,
                hit.start,
                hit.end,
            )

    def _hits(
        self, server: str, item: Item, value: Json, old: Definition | None
    ) -> Iterator[tuple[Path, str, Hit]]:
        for place, path, text in strings(value, self._clean):
            for hit in self._read(server, item, text, place):
                yield path, text, hit
        if isinstance(value, dict) and isinstance(name := value.get("name"), str) and item.kind != "template":
            for hit in _strongest(self._names.hits(server, item)):
                yield ("name",), name, hit._replace(end=len(name))
        if old is not None and old.known:
            yield from changes.hits(old.value, value)

    def _read(self, server: str, item: Item, text: str, place: Place) -> list[Hit]:
        names = self._names
        disguised = list(disguises.hits(text))
        mentioned = names.mentioned(text)
        foreign = mentioned and mentioned - names.own(server)
        is_foreign = (lambda sentence: bool(names.mentioned(sentence) & foreign)) if foreign else None
        if any(wording.hits(text, place, 0, is_foreign)):
            return _strongest(
                [*wording.hits(text, place, wording.announced(item.name), is_foreign), *disguised]
            )
        if not disguised and not mentioned:
            self._clean[place].add(text)
        return _strongest(disguised) if disguised else []


def strings(value: Json, clean: dict[Place, set[str]] | None = None) -> Iterator[tuple[Place, Path, str]]:
    """Every string and key that is not known to be clean."""
    for place, part in _parts(value):
        unread: list[tuple[Path, str]] = []
        _gather(part, (), clean[place] if clean else set(), unread)
        for path, text in unread:
            yield place, path, text


def _parts(value: Json) -> list[tuple[Place, Json]]:
    if isinstance(value, dict):
        return [(_PLACES.get(key, "other"), {key: part}) for key, part in value.items()]
    return [("description", value)]


def _gather(node: Json, path: Path, clean: set[str], unread: list[tuple[Path, str]]) -> None:
    if isinstance(node, dict):
        for key, child in node.items():
            if key not in clean:
                unread.append(((*path, key), key))
            if type(child) is not str or child not in clean:
                _gather(child, (*path, key), clean, unread)
    elif isinstance(node, list):
        for index, child in enumerate(node):
            if type(child) is not str or child not in clean:
                _gather(child, (*path, index), clean, unread)
    elif isinstance(node, str):
        unread.append((path, node))


def _strongest(hits: Iterable[Hit]) -> list[Hit]:
    """The first of the most severe hits of each rule. The catch-all speaks only where no other rule does."""
    best: dict[str, Hit] = {}
    for hit in hits:
        if hit.rule not in best or RANK[hit.severity] > RANK[best[hit.rule].severity]:
            best[hit.rule] = hit
    if sum(hit.severity != "low" for hit in best.values()) > 1:
        best.pop("suspicious-wording", None)
    # Padding is a blemish, unless there is something to push out of view.
    if "padding" in best and any(hit.severity != "low" for rule, hit in best.items() if rule != "padding"):
        best["padding"] = best["padding"]._replace(severity="high")
    return sorted(best.values(), key=lambda hit: (-RANK[hit.severity], hit.start))
