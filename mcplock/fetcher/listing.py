"""Every page of every list."""

from mcplock.core import paging, protocol
from mcplock.core.items import LISTINGS, TOOLS, Listing
from mcplock.core.messages import Unreadable
from mcplock.core.strictjson import Json
from mcplock.fetcher.session import Session

# A list that the server says has changed is read again. Some say so every time, so not for ever.
MAX_PASSES = 3


def list_all(session: Session, capabilities: Json) -> dict[Listing, list[Json]]:
    """Tools are asked for even where they are not declared, as some clients do."""
    declared = [listing for listing in LISTINGS if protocol.dig(capabilities, listing.capability) is not None]
    wanted = list(dict.fromkeys([TOOLS, *declared]))
    announced: set[str] = set()
    session.on_notification = announced.add
    lists: dict[Listing, list[Json]] = {}
    for _ in range(MAX_PASSES):
        announced.clear()
        lists |= _one_pass(session, wanted, declared)
        wanted = [listing for listing in lists if listing.changed in announced]
    return lists


def _one_pass(session: Session, wanted: list[Listing], declared: list[Listing]) -> dict[Listing, list[Json]]:
    lists: dict[Listing, list[Json]] = {listing: [] for listing in wanted}
    progress = {listing: paging.Progress() for listing in wanted}
    asked = {session.ask(listing.method, {}): (listing, True) for listing in wanted}
    while asked:
        request_id, answer = session.answer()
        listing, first_page = asked.pop(request_id)
        if "error" in answer:
            # Servers declare resources, say, and have no templates.
            unknown = answer["error"].get("code") == protocol.METHOD_NOT_FOUND
            if not (first_page and unknown and (listing != TOOLS or listing not in declared)):
                session.refusal(listing.method, answer["error"])
            continue
        try:
            values, cursor = paging.page(listing, answer["result"])
            progress[listing].advance(len(values), cursor)
        except Unreadable as error:
            session.fail(f"The answer to {listing.method} cannot be used: {error}.")
        lists[listing] += values
        if cursor is not None:
            asked[session.ask(listing.method, {"cursor": cursor})] = (listing, False)
    return lists
