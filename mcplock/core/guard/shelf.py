"""What the server has listed on this connection, for one kind of item."""

from mcplock import limits
from mcplock.core.items import Catalog, Definition, Item
from mcplock.core.messages import Unreadable
from mcplock.core.strictjson import Json

_PASSES_KEPT = 16


class Pass:
    """One walk through the pages of a list."""

    def __init__(self, generation: int, listed: dict[Item, Definition], *, from_start: bool) -> None:
        self.generation = generation
        self.listed = listed
        self.from_start = from_start
        self.twins: set[Item] = set()
        self.interrupted = False  # a page of another pass came between two of its own
        self.pages = 0


class Shelf:
    def __init__(self) -> None:
        self.live: dict[Item, Definition] = {}  # listed since the last `list_changed`
        self.twins: set[Item] = set()  # listed with two definitions; only a whole, clean pass clears one
        self.complete = False
        self._generation = 0
        self._passes: dict[str, Pass] = {}  # by the cursor that continues each
        self._latest: Pass | None = None

    def invalidate(self) -> None:
        self.live, self.complete = {}, False
        self._generation += 1

    def pass_for(self, cursor: Json) -> Pass:
        """Call this when the request goes out: an answer to one sent before a `list_changed` proves nothing."""
        if cursor is None:
            return Pass(self._generation, {}, from_start=True)
        return self._passes.get(repr(cursor)) or Pass(self._generation, dict(self.live), from_start=False)

    def add(self, walk: Pass, page: Catalog, next_cursor: Json) -> bool:
        """Take in a page. True if an earlier page would now be filtered differently."""
        if max(len(walk.listed), len(self.live), len(self.twins)) + len(page) > 2 * limits.ITEMS:
            raise Unreadable(f"it has more than the limit of {limits.ITEMS:,} items")
        walk.interrupted |= walk.pages > 0 and walk is not self._latest
        walk.pages += 1
        self._latest, outdated = walk, False
        for item, definitions in page.items():
            on_earlier_page = item in walk.listed
            first = walk.listed.setdefault(item, definitions[0])
            if any(other != first for other in definitions):
                walk.twins.add(item)
                outdated |= on_earlier_page and item not in self.twins
            if walk.generation == self._generation:
                self.live[item] = definitions[-1]
            elif self.live.get(item, first) != definitions[-1]:
                self.invalidate()
        self.twins |= walk.twins
        if next_cursor is not None:
            self._passes[repr(next_cursor)] = walk
            if len(self._passes) > _PASSES_KEPT:
                del self._passes[next(iter(self._passes))]
        elif walk.from_start and walk.generation == self._generation:
            self.complete = True
            if not walk.interrupted:  # or else the other pass may know better
                outdated |= any(item in walk.listed and item not in page for item in self.twins - walk.twins)
                self.live = {item: text for item, text in self.live.items() if item in walk.listed}
                self.twins = set(walk.twins)
        return outdated
