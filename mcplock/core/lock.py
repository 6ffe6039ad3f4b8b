"""The lock as data. It holds claims; `trust` decides which of them count."""

from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.items import Definition, Item

FORMAT_VERSION = 1


class Approval(NamedTuple):
    by: str
    at: datetime | None = None
    bulk: bool = False
    note: str = ""
    expires: datetime | None = None


class Variant(NamedTuple):
    """One accepted definition of an item."""

    definition: Definition
    approvals: tuple[Approval, ...]
    frozen: tuple[str, ...] = ()  # pointers at which the guard serves the approved value
    seen: bool = False  # only the proxy saw it, so a fetch need not list it
    bare: bool = False  # a hand-written `url`, which borrows its approval from the server's items


# fetched: from the last fetch. seen: blocked by the proxy. removed: no longer listed.
# twice: listed more than once; the definition is the array of all that were listed.
Origin: TypeAlias = Literal["fetched", "seen", "removed", "twice"]


class Pending(NamedTuple):
    origin: Origin
    definition: Definition | None = None


class Denial(NamedTuple):
    by: str
    at: datetime | None = None
    note: str = ""


class Pin(NamedTuple):
    """All that the lock holds on one item."""

    variants: tuple[Variant, ...] = ()
    pending: tuple[Pending, ...] = ()
    denial: Denial | None = None

    def texts(self) -> list[Definition]:
        """Every definition here, each once, the pending ones first."""
        pending = [one.definition for one in self.pending if one.definition]
        return list(dict.fromkeys(pending + [variant.definition for variant in self.variants]))


NO_PIN = Pin()


class Signature(NamedTuple):
    statement: str  # JSON text that lists what is covered; see `statements`
    signature: str  # armored SSHSIG
    path: tuple[str, ...] = ()  # hashes that join the statement to the others signed with it


class Entry(NamedTuple):
    """One server. Entries are replaced, never changed in place."""

    name: str
    pins: dict[Item, Pin]
    configs: tuple[str, ...] = ()  # where it is configured; empty if only in the lock
    owner: str = ""
    signatures: tuple[Signature, ...] = ()

    def pin(self, item: Item) -> Pin:
        return self.pins.get(item, NO_PIN)

    def with_pins(self, changed: dict[Item, Pin]) -> "Entry":
        pins = self.pins | changed
        return self._replace(pins={item: pin for item, pin in pins.items() if pin != NO_PIN})
