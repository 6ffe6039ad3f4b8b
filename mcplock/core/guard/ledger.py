"""The requests that one side has been sent and has yet to answer."""

from typing import NamedTuple

from mcplock import limits
from mcplock.core.events import RequestId
from mcplock.core.guard.shelf import Pass
from mcplock.core.strictjson import Json


class Open(NamedTuple):
    id: RequestId
    method: str
    walk: Pass | None = None  # of a request for a page
    first_page: bool = True
    own: bool = False  # the guard asked, not the client


class Ledger:
    """Ids are told apart by their text, because clients take "1" for 1."""

    def __init__(self) -> None:
        self._open: dict[str, Open] = {}
        self._given_up: dict[str, None] = {}

    def __len__(self) -> int:
        return len(self._open)

    def all(self) -> list[Open]:
        return list(self._open.values())

    def add(self, request: Open) -> None:
        self._open[str(request.id)] = request

    def find(self, request_id: Json) -> Open | None:
        return None if request_id is None else self._open.get(str(request_id))

    def close(self, request: Open) -> None:
        self._open.pop(str(request.id), None)

    def give_up(self, request: Open) -> None:
        """Close a request whose answer may be on its way."""
        self.close(request)
        self._given_up[str(request.id)] = None
        if len(self._given_up) > limits.OPEN_REQUESTS:
            del self._given_up[next(iter(self._given_up))]

    def is_late(self, request_id: Json) -> bool:
        """True, once, for the answer to a request that was given up. That is no cause for alarm."""
        return self._given_up.pop(str(request_id), False) is None
