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


class Scanner:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._clean: dict[bool, set[str]] = {
            False: set(),
            True: set(),
        }  # by whether they are in an input schema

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
        parts = (
            [((key,), {key: part}) for key, part in value.items()]
            if isinstance(value, dict)
            else [((), value)]
        )
        for key, part in parts:
            in_input = key in (("inputSchema",), ("arguments",))
            unread: list[tuple[Path, str]] = []
            _gather(part, (), self._clean[in_input], unread)
            for path, text in unread:
                yield from ((path, text, hit) for hit in self._read(server, text, in_input, value))
        if isinstance(value, dict) and isinstance(name := value.get("name"), str) and item.kind != "template":
            hits = _strongest(self._names.hits(server, item))
            yield from ((("name",), name, hit._replace(end=len(name))) for hit in hits)
        if old is not None and old.known:
            yield from changes.hits(old.value, value)

    def _read(self, server: str, text: str, in_input: bool, value: Json) -> list[Hit]:
        names = self._names
        mentioned = names.mentioned(text)
        foreign = mentioned and mentioned - names.own(server)
        is_foreign = (lambda sentence: bool(names.mentioned(sentence) & foreign)) if foreign else None
        hits = [*wording.hits(text, in_input, is_foreign), *disguises.hits(text)]
        if not hits and not mentioned:
            self._clean[in_input].add(text)
        return _strongest(hits)


def _gather(node: Json, path: Path, clean: set[str], unread: list[tuple[Path, str]]) -> None:
    if isinstance(node, str):
        unread.append((path, node))
    elif isinstance(node, dict):
        for key, child in node.items():
            if key not in clean:
                unread.append(((*path, key), key))
            if type(child) is not str or child not in clean:
                _gather(child, (*path, key), clean, unread)
    elif isinstance(node, list):
        for index, child in enumerate(node):
            if type(child) is not str or child not in clean:
                _gather(child, (*path, index), clean, unread)


def _strongest(hits: Iterable[Hit]) -> list[Hit]:
    """The first of the most severe hits of each rule. The catch-all speaks only where no other rule does."""
    best: dict[str, Hit] = {}
    for hit in hits:
        if hit.rule not in best or RANK[hit.severity] > RANK[best[hit.rule].severity]:
            best[hit.rule] = hit
    if sum(hit.severity != "low" for hit in best.values()) > 1:
        best.pop("suspicious-wording", None)
    return sorted(best.values(), key=lambda hit: (-RANK[hit.severity], hit.start))
