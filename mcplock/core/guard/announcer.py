"""Telling the client that a list changed because of us, in whichever way its era allows."""

from collections.abc import Iterable

from mcplock.core import protocol
from mcplock.core.events import RequestId, ToClient
from mcplock.core.guard.methods import ACKNOWLEDGED
from mcplock.core.items import LISTINGS, Listing
from mcplock.core.protocol import SUBSCRIPTION_KEY, dig
from mcplock.core.strictjson import Json


class Announcer:
    def __init__(self) -> None:
        self.declared: list[Listing] | None = None  # unknown until the server has opened
        self._legacy = False
        self._requested: dict[RequestId, dict[str, bool]] = {}
        self._acknowledged: set[RequestId] = set()

    def opened(self, result: Json, *, legacy: bool) -> Json:
        """The opening result with `listChanged` declared, or clients would not listen for us."""
        self._legacy = legacy
        self.declared = [
            one for one in LISTINGS if isinstance(dig(result, "capabilities", one.capability), dict)
        ]
        if not self.declared:
            return result
        capabilities = result["capabilities"]
        ours = {one.capability: capabilities[one.capability] | {"listChanged": True} for one in self.declared}
        return result | {"capabilities": capabilities | ours}

    def listen(self, request: Json) -> None:
        listings = LISTINGS if self.declared is None else self.declared
        asked = [
            _filter(one) for one in listings if dig(request, "params", "notifications", _filter(one)) is True
        ]
        if asked:
            self._requested[request["id"]] = dict.fromkeys(asked, True)

    def acknowledge(self, acknowledgement: Json) -> Json:
        """The server's acknowledgement, with the lists that we announce ourselves; None if it needs no change."""
        params = acknowledgement.get("params")
        subscription, accepted = dig(params, "_meta", SUBSCRIPTION_KEY), dig(params, "notifications")
        if not isinstance(subscription, int | str) or subscription not in self._requested:
            return None
        self._acknowledged.add(subscription)
        accepted = (accepted if isinstance(accepted, dict) else {}) | self._requested[subscription]
        return acknowledgement | {"params": params | {"notifications": accepted}}

    def stand_in(self, subscription: RequestId) -> Json:
        """Our own acknowledgement, for a server that has no subscriptions; None if we promised nothing."""
        if self.declared is None:
            return None
        return self.acknowledge(
            protocol.notification(ACKNOWLEDGED, {"_meta": {SUBSCRIPTION_KEY: subscription}})
        )

    def forget(self, subscription: RequestId) -> None:
        self._requested.pop(subscription, None)
        self._acknowledged.discard(subscription)

    def changed(self, listings: Iterable[Listing]) -> list[ToClient]:
        notifications = []
        for listing in listings:
            if self._legacy and listing in (self.declared or ()):
                notifications.append(protocol.notification(listing.changed))
            notifications += [
                protocol.notification(listing.changed, {"_meta": {SUBSCRIPTION_KEY: subscription}})
                for subscription, wanted in self._requested.items()
                if subscription in self._acknowledged and _filter(listing) in wanted
            ]
        return [ToClient(notification) for notification in notifications]


def _filter(listing: Listing) -> str:
    return f"{listing.capability}ListChanged"
