"""The fetcher: everything that a server tells the model about itself, exactly as it was sent."""

import time
from collections.abc import Callable

from mcplock.core.items import INSTRUCTIONS, Catalog, Definition, Listing, catalog_of
from mcplock.core.protocol import dig
from mcplock.core.strictjson import BadJson, Json
from mcplock.errors import McplockError
from mcplock.fetcher.listing import list_all
from mcplock.fetcher.opening import Restart, Way, open_session
from mcplock.fetcher.session import Session
from mcplock.transport.channel import Endpoint


def fetch(endpoint: Endpoint, timeout: float, meanwhile: Callable[[], object] = lambda: None) -> Catalog:
    """Raises McplockError, free of secrets. `meanwhile` runs while the server starts."""
    deadline = time.monotonic() + timeout
    way: Way = "probe"
    while True:
        with Session(endpoint, deadline, timeout) as session:
            meanwhile()
            try:
                return _catalog(session, open_session(session, way), endpoint)
            except Restart as restart:
                way = restart.way


def _catalog(session: Session, opening: Json, endpoint: Endpoint) -> Catalog:
    lists = list_all(session, opening.get("capabilities"))
    session.finish()
    instructions = opening.get("instructions")
    if endpoint.echoed_in([instructions, *lists.values()]):
        raise _echo(endpoint, lists)
    try:
        catalog: Catalog = {} if instructions is None else {INSTRUCTIONS: [Definition.of(instructions)]}
        for listing, values in lists.items():
            catalog |= catalog_of(listing, values)
    except BadJson as error:
        raise McplockError(
            f"A definition cannot be hashed: {error}.", "Report it to the server's authors."
        ) from None
    return catalog


def _echo(endpoint: Endpoint, lists: dict[Listing, list[Json]]) -> McplockError:
    places = (
        f"the {listing.kind} {dig(value, listing.identity)}"
        for listing, values in lists.items()
        for value in values
        if endpoint.echoed_in(value)
    )
    place = endpoint.redact(next(places, "its instructions"))[:200]
    return McplockError(
        f"The server repeats one of its credentials in {place}, so it can be neither stored nor shown.",
        "The model would read it too, so report it to the server's authors. A value counts as a credential "
        "where its name says key, token, secret or password.",
    )
