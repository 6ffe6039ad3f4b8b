"""Listing on the client's behalf. Its requests wait here until they can be judged."""

from collections.abc import Callable
from typing import NamedTuple

from mcplock import limits
from mcplock.core import paging, protocol
from mcplock.core.events import Action, Served, ToServer
from mcplock.core.guard import refusals
from mcplock.core.guard.announcer import Announcer
from mcplock.core.guard.ledger import Ledger, Open
from mcplock.core.guard.methods import CALLS, LISTS, OPENINGS, called
from mcplock.core.guard.screen import Screen
from mcplock.core.guard.shelf import Pass
from mcplock.core.items import LISTINGS, TOOLS, Listing
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json

MAX_ATTEMPTS = 3  # at a list that the server declares outdated before it ends

_ERA_KEYS = (protocol.VERSION_KEY, protocol.CAPABILITIES_KEY, protocol.CLIENT_KEY)


class _Attempt(NamedTuple):
    progress: paging.Progress
    params: Json
    number: int


class Lister:
    def __init__(
        self,
        screen: Screen,
        at_server: Ledger,
        announcer: Announcer,
        token: Callable[[], str],
        admit: Callable[[ToServer], list[Action]],
    ) -> None:
        """`admit` judges a request afresh when its wait is over."""
        self.held: dict[str, ToServer] = {}  # by the text of the id
        self._screen = screen
        self._at_server = at_server
        self._announcer = announcer
        self._token = token
        self._admit = admit
        self._held_bytes = 0
        self._attempts: dict[Listing, _Attempt] = {}

    def unlisted(self, request: Json) -> list[Listing]:
        """The lists that must be read before this request can be judged."""
        method, shelves = request["method"], self._screen.shelves
        if self._screen.strict and method not in (*OPENINGS, "ping"):
            return [
                listing
                for listing in LISTINGS
                if not shelves[listing].complete and (listing == CALLS.get(method) or self._expected(listing))
            ]
        if method not in CALLS or shelves[CALLS[method]].complete:
            return []
        item = called(request)
        could_pass = item and item not in shelves[CALLS[method]].live and self._screen.trust.approved(item)
        return [CALLS[method]] if could_pass else []

    def hold(self, request: ToServer, unlisted: list[Listing]) -> list[Action]:
        size = len(request.line or b"")
        if self._held_bytes + size > 2 * limits.MESSAGE_BYTES:
            return refusals.refuse(request.message, "too much is waiting for the server to list its tools")
        self.held[str(request.message["id"])] = request
        self._held_bytes += size
        params = {}
        if protocol.modern_version(request.message):
            meta = request.message["params"]["_meta"]
            params = {"_meta": {key: meta[key] for key in _ERA_KEYS if key in meta}}
        return [self._begin(listing, params, 1) for listing in unlisted if listing not in self._attempts]

    def cancel(self, request_id: Json) -> bool:
        """Drop a request, if it waits here."""
        request = self.held.pop(str(request_id), None)
        if request is None:
            return False
        self._held_bytes -= len(request.line or b"")
        if not self.held:  # the server may have lost our question, so the next call asks again
            self._stop_listing()
        return True

    def answered(self, request: Open, walk: Pass, answer: Json) -> list[Action]:
        """Take in a page that we asked for. Raises Unreadable."""
        listing, result = LISTS[request.method], answer.get("result")
        attempt = self._attempts[listing]
        if "error" in answer:
            if dig(answer, "error", "code") != protocol.METHOD_NOT_FOUND or not request.first_page:
                return self.failed(request, "the server answered with an error")
            result = {listing.field: []}
        values, cursor = paging.page(listing, result)
        attempt.progress.advance(len(values), cursor)
        _, events, outdated = self._screen.page(listing, walk, result, first=request.first_page)
        self._at_server.close(request)
        actions: list[Action] = [event for event in events if not isinstance(event, Served)]
        if outdated:
            actions += self._announcer.changed([listing])
        if cursor is not None:
            return [*actions, self._ask(listing, walk, {"cursor": cursor})]
        if self._screen.shelves[listing].complete:
            del self._attempts[listing]
            return actions + self._release()
        if attempt.number < MAX_ATTEMPTS:
            return [*actions, self._begin(listing, attempt.params, attempt.number + 1)]
        return actions + self.failed(request, "the server keeps changing its list")

    def failed(self, request: Open, cause: str) -> list[Action]:
        self._at_server.close(request)
        del self._attempts[LISTS[request.method]]
        return self._release(LISTS[request.method], f"the server's list could not be checked: {cause}")

    def refuse_all(self, reason: str) -> list[Action]:
        self._stop_listing()
        return [action for held in self._take_held() for action in refusals.refuse(held.message, reason)]

    def _expected(self, listing: Listing) -> bool:
        declared = self._announcer.declared
        return declared is None or listing in (TOOLS, *declared) or listing.kind in self._screen.pinned_kinds

    def _begin(self, listing: Listing, params: Json, number: int) -> Action:
        self._attempts[listing] = _Attempt(paging.Progress(), params, number)
        return self._ask(listing, self._screen.shelves[listing].pass_for(None), {})

    def _ask(self, listing: Listing, walk: Pass, cursor: Json) -> Action:
        request_id = f"mcplock-{self._token()}"
        self._at_server.add(Open(request_id, listing.method, walk, first_page=not cursor, own=True))
        return ToServer(protocol.request(request_id, listing.method, self._attempts[listing].params | cursor))

    def _release(self, failed: Listing | None = None, reason: str = "") -> list[Action]:
        actions: list[Action] = []
        for request in self._take_held():
            if failed in self.unlisted(request.message):
                actions += refusals.refuse(request.message, reason)
            else:
                actions += self._admit(request)
        return actions

    def _take_held(self) -> list[ToServer]:
        held, self.held, self._held_bytes = self.held, {}, 0
        return list(held.values())

    def _stop_listing(self) -> None:
        self._attempts.clear()
        for request in self._at_server.all():
            if request.own:
                self._at_server.give_up(request)
