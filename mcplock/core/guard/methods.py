"""The methods that the guard acts on."""

from mcplock.core.items import LISTINGS, PROMPTS, TOOLS, Item, identify
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json

OPENINGS = ("initialize", "server/discover")
CALLS = {"tools/call": TOOLS, "prompts/get": PROMPTS}
LISTS = {listing.method: listing for listing in LISTINGS}
CHANGES = {listing.changed: listing for listing in LISTINGS}
LISTEN = "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
CANCELLED = "notifications/cancelled"
INITIALIZED = "notifications/initialized"


def called(request: Json) -> Item | None:
    """What one of `CALLS` asks for; None if it names nothing."""
    params = request.get("params")
    return identify(CALLS[request["method"]], params) if isinstance(dig(params, "name"), str) else None
