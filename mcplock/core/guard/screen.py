"""Definitions and calls, against the lock. What passes is rebuilt from what was checked."""

from collections.abc import Callable
from typing import Literal

from mcplock.core import paging, verify
from mcplock.core.events import Blocked, Call, Event, Served, ToServer
from mcplock.core.guard import sampling
from mcplock.core.guard.methods import CALLS, called
from mcplock.core.guard.shelf import Pass, Shelf
from mcplock.core.items import INSTRUCTIONS, LISTINGS, TOOLS, Catalog, Definition, Item, Listing, identify
from mcplock.core.messages import Unreadable
from mcplock.core.protocol import dig
from mcplock.core.strictjson import BadJson, Json
from mcplock.core.trust import Trust

_STRICT = "this server differs from what was approved, and strict mode refuses all of it"
_UNLISTED = "the server does not list it"
_REPEATED = "the server lists it twice"
_CARRIERS = {"instructions", *(listing.field for listing in LISTINGS)}


class Screen:
    def __init__(self, trust: Trust, carries: Callable[[Json], bool], *, strict: bool) -> None:
        self.strict = strict
        self.shelves = {listing: Shelf() for listing in LISTINGS}
        self._carries = carries
        self._opening: list[Definition] | None = None  # the instructions, once the server has opened
        self.relock(trust)

    @property
    def refusing(self) -> str:
        """Why nothing passes; empty if things may."""
        return self.lockout or (_STRICT if self.strict and self.drifted else "")

    def relock(self, trust: Trust) -> None:
        self.trust = trust
        self.pinned_kinds = {item.kind for item in trust.entry.pins}
        self.lockout = ""  # why the lock cannot be relied on
        # Something is not as approved, other than by a denial.
        self.drifted = self._opening is not None and self._instructions_drifted(self._opening)
        for shelf in self.shelves.values():
            shelf.invalidate()

    def call(self, request: ToServer) -> Call | str:
        """The call that may pass, or why it may not."""
        message = request.message
        listing, item = CALLS[message["method"]], called(message)
        if item is None:
            return f"the request names no {listing.kind}"
        shelf, params = self.shelves[listing], message["params"]
        live = shelf.live.get(item)
        if live is None or dig(live.value, "name") != params["name"]:
            why = _UNLISTED if self.trust.approved(item) else self._objection(item)
        elif item not in shelf.twins and (approved := self._approved(item, live)):
            return Call(message["id"], *approved, params.get("arguments"), request)
        else:
            why = self._objection(item)
        return f"this {listing.kind} cannot be used, as {why}"

    def page(
        self, listing: Listing, walk: Pass, result: Json, *, first: bool
    ) -> tuple[Json, list[Event], bool]:
        """The page that the client may see, what to log, and whether earlier pages are now outdated."""
        values, cursor = paging.page(listing, result)
        shelf = self.shelves[listing]
        listed = [_hashed(listing, value) for value in values]
        catalog: Catalog = {}
        for item, live in listed:
            catalog.setdefault(item, []).append(live)
        outdated = shelf.add(walk, catalog, cursor)
        events: list[Event] = []
        served = []
        for item, live in listed:
            approved = self._approved(item, live)
            if approved is None or item in walk.twins:
                events.append(self._block("definition", item, live))
            elif item in shelf.twins:  # in an earlier pass, so it is no drift unless this one finds it again
                events.append(Blocked("definition", self._objection(item), item))
            elif listing != TOOLS or self._carries(live.value):
                served.append(approved)
        events += self._drift([item for item, _, _ in served if len(catalog[item]) > 1], _REPEATED)
        if cursor is None and shelf.complete:
            missing = verify.missing(self.trust, shelf.live)
            events += self._drift([item for item in missing if item.kind == listing.kind], _UNLISTED)
        events.append(Served(listing.kind, tuple(served), first, cursor is None))
        rebuilt = _without(result, _CARRIERS) if len(served) == len(values) else _bare_page(result)
        return rebuilt | {listing.field: [text.value for _, text, _ in served]}, events, outdated

    def opening(self, result: Json) -> tuple[Json, list[Event]]:
        """The answer to `initialize` or `server/discover`, without instructions that are not approved."""
        if not isinstance(result, dict):
            raise Unreadable("it is not an object")
        rebuilt, text = _without(result, _CARRIERS), result.get("instructions")
        if text is None:
            self._opening = []
            return rebuilt, self._drift([INSTRUCTIONS] if self._instructions_drifted([]) else [], _UNLISTED)
        live = _definition(text)
        self._opening = [live]
        if approved := self._approved(INSTRUCTIONS, live):
            return rebuilt | {"instructions": approved[1].value}, [Served("instructions", (approved,))]
        return rebuilt, [self._block("definition", INSTRUCTIONS, live)]

    def sampling(self, message: Json) -> list[Blocked]:
        """A block for each tool in a sampling request, anywhere in the message, that is not approved."""
        blocks = []
        for value in sampling.tools_in(message):
            live = _definition(value)
            item = identify(TOOLS, value)
            variant = self.trust.match(item, live)
            if variant is None or variant.definition != live:  # nothing is rebuilt here, so no path is frozen
                blocks.append(self._block("sampling", item, live))
        return blocks

    def _approved(self, item: Item, live: Definition) -> tuple[Item, Definition, tuple[str, ...]] | None:
        """The item with the text to serve, which differs from `live` at frozen paths, and its approvers."""
        variant = self.trust.match(item, live)
        if variant is None:
            return None
        approvers = tuple([approval.by for approval in self.trust.counted(item, variant)])
        return item, live if variant.definition == live else variant.definition, approvers

    def _objection(self, item: Item) -> str:
        """Why an item does not pass, in words that hold nothing of its definition."""
        pin = self.trust.entry.pin(item)
        if pin.denial:
            return "it is denied"
        if any(item in shelf.twins for shelf in self.shelves.values()):
            return "the server lists it twice, with different definitions"
        if self.trust.approved(item):
            return "it has changed since it was approved"
        return "its approval has expired or does not count" if pin.variants else "it is not approved"

    def _instructions_drifted(self, listed: list[Definition]) -> bool:
        if listed:
            return verify.judge(self.trust, INSTRUCTIONS, listed) is not None
        return INSTRUCTIONS in verify.missing(self.trust, ())

    def _block(self, what: Literal["definition", "sampling"], item: Item, live: Definition) -> Blocked:
        self.drifted |= not self.trust.entry.pin(item).denial
        return Blocked(what, self._objection(item), item, live if live.known else None)

    def _drift(self, items: list[Item], reason: str) -> list[Event]:
        """Drift with nothing to withhold. Only strict mode blocks for it, and must then say why."""
        self.drifted |= bool(items)
        return [Blocked("definition", reason, item) for item in dict.fromkeys(items)] if self.strict else []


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


def _bare_page(result: Json) -> Json:
    """Other fields could repeat what was withheld, and no cache may keep a list that an approval will change."""
    bare = {key: result[key] for key in ("nextCursor", "resultType") if key in result}
    cacheable = "ttlMs" in result or "cacheScope" in result
    return bare | {"ttlMs": 0, "cacheScope": "private"} if cacheable else bare
