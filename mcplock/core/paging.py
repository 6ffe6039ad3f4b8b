"""Following a list's cursors to its end, and no further than the limits."""

from mcplock import limits
from mcplock.core.items import Listing
from mcplock.core.messages import Unreadable
from mcplock.core.strictjson import Json


def page(listing: Listing, result: Json) -> tuple[list[Json], Json]:
    """The definitions on a page, and the next cursor: None at the end, while "" is a cursor."""
    if not isinstance(result, dict) or not isinstance(result.get(listing.field), list):
        raise Unreadable(f'it has no list of "{listing.field}"')
    if result.get("resultType", "complete") != "complete":
        raise Unreadable('its "resultType" is not "complete"')
    if isinstance(result.get("nextCursor"), dict | list):
        raise Unreadable('its "nextCursor" is not text')
    return result[listing.field], result.get("nextCursor")


class Progress:
    """Counts one pass through a list."""

    def __init__(self) -> None:
        self._cursors: set[int] = set()
        self._items = 0

    def advance(self, items: int, cursor: Json) -> None:
        """Raises Unreadable for a list that would never end."""
        self._items += items
        if self._items > limits.ITEMS:
            raise Unreadable(f"it has more than the limit of {limits.ITEMS:,} items")
        if cursor is None:
            return
        if hash(repr(cursor)) in self._cursors:
            raise Unreadable("it repeats a cursor, so its pages would never end")
        self._cursors.add(hash(repr(cursor)))
        if len(self._cursors) >= limits.PAGES:
            raise Unreadable(f"it has more than the limit of {limits.PAGES:,} pages")
