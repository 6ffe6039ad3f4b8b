"""The definitions inside messages, against the lock. What passes is rebuilt from what was checked."""

from collections.abc import Callable, Iterator
from typing import Literal

from mcplock.core import messages, paging, verify
from mcplock.core.events import Blocked, Event, Served
from mcplock.core.guard.shelf import Pass, Shelf
from mcplock.core.items import INSTRUCTIONS, LISTINGS, TOOLS, Definition, Item, Listing, identify
from mcplock.core.lock import Variant
from mcplock.core.messages import Unreadable
from mcplock.core.protocol import dig
from mcplock.core.strictjson import BadJson, Json
from mcplock.core.trust import Trust

_SAMPLING = messages.fold("sampling/createMessage")
_CARRIERS = {"instructions", *(listing.field for listing in LISTINGS)}


class Screen:
    def __init__(self, trust: Trust, carries: Callable[[Json], bool]) -> None:
        self.trust = trust
        self.shelves = {listing: Shelf() for listing in LISTINGS}
        self.drifted = False  # something is not as approved, other than by a denial
        self._carries = carries
        self._opening: list[Definition] | None = None  # the instructions, once the server has opened

    def relock(self, trust: Trust) -> None:
        self.trust = trust
        self.drifted = self._opening is not None and self._instructions_drifted(self._opening)
        for shelf in self.shelves.values():
            shelf.invalidate()

    def listed_as(self, listing: Listing, item: Item) -> Variant | None:
        """The approved variant that the item was last listed as."""
        shelf = self.shelves[listing]
        live = shelf.live.get(item)
        return self.trust.match(item, live) if live and item not in shelf.twins else None

    def approvers(self, item: Item, variant: Variant) -> tuple[str, ...]:
        return tuple([approval.by for approval in self.trust.counted(item, variant)])

    def objection(self, item: Item) -> str:
        """Why an item does not pass, in words that hold nothing of its definition."""
        pin = self.trust.entry.pin(item)
        if pin.denial:
            return "it is denied"
        if any(item in shelf.twins for shelf in self.shelves.values()):
            return "the server lists it twice, with different definitions"
        if self.trust.approved(item):
            return "it has changed since it was approved"
        return "its approval has expired or does not count" if pin.variants else "it is not approved"

    def page(
        self, listing: Listing, walk: Pass, result: Json, *, first: bool
    ) -> tuple[Json, list[Event], bool]:
        """The page that the client may see, what to log, and whether earlier pages are now outdated."""
        values, cursor = paging.page(listing, result)
        shelf = self.shelves[listing]
        listed = [_hashed(listing, value) for value in values]
        events: list[Event] = []
        catalog: dict[Item, list[Definition]] = {}
        for item, live in listed:
            catalog.setdefault(item, []).append(live)
        outdated = shelf.add(walk, catalog, cursor)
        served = []
        for item, live in listed:
            variant = None if item in shelf.twins else self.trust.match(item, live)
            if variant is None:
                events.append(self._block("definition", item, live))
            elif listing != TOOLS or self._carries(live.value):
                text = live if variant.definition == live else variant.definition  # frozen paths
                served.append((item, text, self.approvers(item, variant)))
        if cursor is None and shelf.complete:
            self.drifted |= any(item.kind == listing.kind for item in verify.missing(self.trust, shelf.live))
        rebuilt = _without(result, _CARRIERS)
        if len(served) < len(values):
            rebuilt = {key: result[key] for key in ("nextCursor", "resultType") if key in result}
            rebuilt |= (
                {"ttlMs": 0, "cacheScope": "private"} if "ttlMs" in result or "cacheScope" in result else {}
            )
        events.append(Served(listing.kind, tuple(served), first, cursor is None))
        return rebuilt | {listing.field: [text.value for _, text, _ in served]}, events, outdated

    def opening(self, result: Json) -> tuple[Json, list[Event]]:
        """The answer to `initialize` or `server/discover`, without instructions that are not approved."""
        if not isinstance(result, dict):
            raise Unreadable("it is not an object")
        rebuilt, text = _without(result, _CARRIERS), result.get("instructions")
        self._opening = [] if text is None else [_definition(text)]
        self.drifted |= self._instructions_drifted(self._opening)
        for live in self._opening:
            if variant := self.trust.match(INSTRUCTIONS, live):
                shown = live if variant.definition == live else variant.definition
                served = Served(
                    "instructions", ((INSTRUCTIONS, shown, self.approvers(INSTRUCTIONS, variant)),)
                )
                return rebuilt | {"instructions": shown.value}, [served]
            return rebuilt, [self._block("definition", INSTRUCTIONS, live)]
        return rebuilt, []

    def sampling(self, message: Json) -> list[Blocked]:
        """A block for each tool in a sampling request, anywhere in the message, that is not approved."""
        blocks = []
        for value in _sampling_tools(message):
            live = _definition(value)
            item = identify(TOOLS, value)
            variant = self.trust.match(item, live)
            if variant is None or variant.definition != live:
                blocks.append(self._block("sampling", item, live))
        return blocks

    def _instructions_drifted(self, listed: list[Definition]) -> bool:
        if listed:
            return verify.judge(self.trust, INSTRUCTIONS, listed) is not None
        return INSTRUCTIONS in verify.missing(self.trust, ())

    def _block(self, what: Literal["definition", "sampling"], item: Item, live: Definition) -> Blocked:
        self.drifted |= not self.trust.entry.pin(item).denial
        return Blocked(what, self.objection(item), item, live if live.known else None)


def _hashed(listing: Listing, value: Json) -> tuple[Item, Definition]:
    """A definition that cannot be hashed matches nothing, and does not spoil its neighbours."""
    try:
        return identify(listing, value), Definition.of(value)
    except BadJson:
        name = dig(value, listing.identity)
        return identify(listing, {listing.identity: name if isinstance(name, str) else ""}), Definition("")


def _definition(value: Json) -> Definition:
    try:
        return Definition.of(value)
    except BadJson:
        raise Unreadable("it holds a definition that cannot be hashed") from None


def _without(result: Json, keys: set[str]) -> Json:
    return {key: value for key, value in result.items() if key not in keys}


def _sampling_tools(message: Json) -> Iterator[Json]:
    """In the message itself, and in the `inputRequests` of a result, a task or a list of tasks."""
    if not isinstance(messages.one_way(message), dict):
        return
    method, params = message.get("method"), messages.one_way(message.get("params"))
    if isinstance(method, str) and isinstance(params, dict) and messages.fold(method).strip() == _SAMPLING:
        yield from _each(params.get("tools"))
    for holder in (params, message.get("result"), message.get("task"), *_each(message.get("tasks"))):
        if isinstance(holder, dict):
            yield from _sampling_tools(holder)
    requests = message.get("inputRequests")
    for request in requests.values() if isinstance(requests, dict) else _each(requests):
        yield from _sampling_tools(request)


def _each(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [] if value is None else [value]
