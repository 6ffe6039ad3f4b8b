"""What a server listed while strict mode started, kept only to explain a refusal."""

from mcplock.api import drift
from mcplock.core.events import Action, Blocked
from mcplock.core.guard.machine import Guard
from mcplock.core.guard.methods import LISTS, OPENINGS
from mcplock.core.items import INSTRUCTIONS, Catalog, Definition, Kind, Listing
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.project import Project


class Survey:
    def __init__(self) -> None:
        self.objection = ""  # the guard's latest
        self._opening: Json = None
        self._listed: dict[Listing, list[Json]] = {}

    def note(self, request: Json, result: Json) -> None:
        if request["method"] in OPENINGS:
            self._opening = result
        elif listing := LISTS.get(request["method"]):
            if dig(request, "params", "cursor") is None:
                self._listed[listing] = []
            if isinstance(page := dig(result, listing.field), list):
                self._listed[listing] += page

    def note_blocks(self, actions: list[Action]) -> None:
        for action in actions:
            if isinstance(action, Blocked):
                self.objection = action.reason

    def raise_for_drift(self, project: Project, guard: Guard) -> None:
        catalog: Catalog = {}
        kinds: list[Kind] = []
        if self._opening is not None:
            kinds.append("instructions")
            if isinstance(text := dig(self._opening, "instructions"), str):
                catalog[INSTRUCTIONS] = [Definition.of(text)]
        for listing, shelf in guard.screen.shelves.items():
            if shelf.complete:
                kinds.append(listing.kind)
                catalog |= drift.hashed(listing, self._listed.get(listing, ()))
        drift.raise_for_drift(project, guard.screen.trust, catalog, kinds, guarded=True)
