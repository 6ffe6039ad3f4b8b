"""What gets pinned: items, their definitions, and the lists that servers put them in."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core import canonical, strictjson
from mcplock.core.strictjson import Json

Kind: TypeAlias = Literal["launch", "instructions", "tool", "prompt", "template"]
KINDS: tuple[Kind, ...] = ("launch", "instructions", "tool", "prompt", "template")


class Item(NamedTuple):
    """One pinned thing of one server. The launch and the instructions have no name."""

    kind: Kind
    name: str = ""

    def __str__(self) -> str:
        """The item as users type it: `search`, `prompt:greet`, `instructions`."""
        if self in (LAUNCH, INSTRUCTIONS):
            return self.kind
        if self.kind == "tool" and self.name and self.name.partition(":")[0] not in KINDS:
            return self.name
        return f"{self.kind}:{self.name}"

    def order(self) -> tuple[int, str]:
        return KINDS.index(self.kind), self.name


LAUNCH = Item("launch")
INSTRUCTIONS = Item("instructions")


class Definition:
    """A digest with what it was taken from: a live value, text from the lock, or nothing at all."""

    __slots__ = ("_value", "digest", "text")

    def __init__(self, digest: str, text: str | None = None) -> None:
        self.digest = digest
        self.text = text
        self._value: tuple[Json] | None = None

    @classmethod
    def of(cls, value: Json) -> "Definition":
        definition = cls(canonical.digest(value))
        definition._value = (value,)
        return definition

    @property
    def known(self) -> bool:
        """False for a lock entry that holds only a digest."""
        return self._value is not None or self.text is not None

    @property
    def value(self) -> Json:
        """Stored text is parsed on each use, since parsed definitions take five times the memory."""
        if self._value is not None:
            return self._value[0]
        return None if self.text is None else strictjson.loads(self.text.encode())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


# Everything one server listed. An item that was listed twice has two definitions.
Catalog: TypeAlias = dict[Item, list[Definition]]


class Listing(NamedTuple):
    """How MCP lists one kind of item."""

    kind: Kind
    method: str
    field: str  # of the result
    identity: str  # of a definition
    capability: str

    @property
    def changed(self) -> str:
        """The notification that says the list has changed."""
        return f"notifications/{self.capability}/list_changed"


TOOLS = Listing("tool", "tools/list", "tools", "name", "tools")
PROMPTS = Listing("prompt", "prompts/list", "prompts", "name", "prompts")
# Honest servers give one name to several templates, so the URI identifies them.
TEMPLATES = Listing("template", "resources/templates/list", "resourceTemplates", "uriTemplate", "resources")
LISTINGS = (TOOLS, PROMPTS, TEMPLATES)
LISTING_OF: dict[str, Listing] = {listing.kind: listing for listing in LISTINGS}


def identify(listing: Listing, value: Json) -> Item:
    """The item that a listed value defines. One without a usable name is known by a digest."""
    name = value.get(listing.identity) if isinstance(value, dict) else None
    if not isinstance(name, str):
        return Item(listing.kind, f"(unnamed {canonical.digest(value)[:16]})")
    # YAML cannot hold a lone surrogate. Should two names meet here, they count as listed twice.
    return Item(listing.kind, name if name.isascii() else name.encode(errors="backslashreplace").decode())


def catalog_of(listing: Listing, values: Iterable[Json]) -> Catalog:
    catalog: Catalog = {}
    for value in values:
        catalog.setdefault(identify(listing, value), []).append(Definition.of(value))
    return catalog


def may_write(tool: Json) -> bool:
    """True unless the tool says that it only reads, which is MCP's default too."""
    annotations = tool.get("annotations") if isinstance(tool, dict) else None
    return not (isinstance(annotations, dict) and annotations.get("readOnlyHint") is True)
