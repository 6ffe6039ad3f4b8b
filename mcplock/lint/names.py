"""Names across servers: the same, looking alike, or mentioned in another server's text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from mcplock.core.items import Item
from mcplock.lint.folding import fold
from mcplock.lint.rules import Hit

_NAMED = 3  # other servers in one message
_TYPO_LENGTHS = range(8, 65)  # shorter names are one letter apart by chance
# A name with a joint, a quoted word, or a word before "tool" or "server". A bare `search` is just a word.
_MENTION = re.compile(
    r"""\b(?: [^\W_]++ (?: [_-]++ [^\W_]++ )++                           # send_email
            | (?-i: [a-z]++ [A-Z] ) \w*+                                 # sendEmail
            | (?P<bare> \w++ ) (?= [`'"]? (?:\ mcp)? \ (?:tool|server) ) # the mail server
    )""",
    re.IGNORECASE | re.VERBOSE,
)


class Names:
    """Every name in the lock."""

    def __init__(self, servers: Mapping[str, Collection[Item]]) -> None:
        self._items = {server: {item for item in items if item.name} for server, items in servers.items()}
        self._owners: dict[Item, list[str]] = defaultdict(list)
        for server, items in sorted(self._items.items()):
            for item in items:
                self._owners[item].append(server)
        self._alike: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in sorted(self._owners):
            for key in _keys(item.name):
                self._alike[item.kind, key].append(item)
        self._tools = {item.name.lower() for item in self._owners if item.kind == "tool"}
        self._servers = {server.lower() for server in servers}
        self._own: dict[str, set[str]] = {}
        self._told: set[str] = set()

    def mentioned(self, text: str) -> set[str]:
        """The tools and servers of the lock that the text names."""
        found = set()
        for mention in _MENTION.finditer(fold(text)):
            name = mention[0].lower()
            if mention["bare"]:
                found |= {name} & self._servers
            else:  # clients put the server in front, as in mcp__mail__send_email
                found |= {name, name.rpartition("__")[2]} & self._tools
        return found

    def own(self, server: str) -> set[str]:
        """What the server may name freely: its items, and the words in its name and theirs."""
        if server not in self._own:
            names = {server.lower(), *(item.name.lower() for item in self._items.get(server, ()))}
            endings = {name.partition("_")[2] for name in names}  # jira_get_issue may be called get_issue
            self._own[server] = names | endings | set(re.split(r"[\W_]+", " ".join(names)))
        return self._own[server]

    def hits(self, server: str, item: Item) -> Iterator[Hit]:
        yield from self._collision(server, item)
        own = self._items.get(server, set())
        for key in _keys(item.name):
            for other in self._alike.get((item.kind, key), [])[:20]:
                if other != item and other not in own and (hit := self._lookalike(item, other)):
                    yield hit

    def _collision(self, server: str, item: Item) -> Iterator[Hit]:
        owners = self._owners.get(item, [])
        rivals = [owner for owner in owners[: _NAMED + 1] if owner != server][:_NAMED]
        if not rivals:
            return
        detail = ", ".join(rivals) + (" and others" if len(owners) > _NAMED + 1 else "")
        shared = self._shared(server, rivals[0])
        if shared > _NAMED:  # such as one server locked twice: said once, and not for each tool
            if server in self._told:
                return
            self._told.add(server)
            detail += f"; {shared} names are shared with {rivals[0]}"
        yield Hit("name-collision", "low", 0, len(item.name), detail)

    def _shared(self, server: str, rival: str) -> int:
        return len(self._items.get(server, set()) & self._items[rival])

    def _lookalike(self, item: Item, other: Item) -> Hit | None:
        mine, theirs = _plain(item.name), _plain(other.name)
        place = 0, len(item.name), f"{other.name} of {self._owners[other][0]}"
        if _skeleton(item.name) != _skeleton(other.name):
            return Hit("name-lookalike", "medium", *place) if _is_typo(mine, theirs) else None
        if other.name.isascii() and not item.name.isascii():
            return Hit("name-lookalike", "high", *place)
        # `readFile` and `read_file` are two honest styles. `read_fi1e` is not.
        return Hit("name-lookalike", "low" if mine == theirs else "medium", *place)


def _plain(name: str) -> str:
    return re.sub(r"[-_. ]", "", fold(name).lower())


def _skeleton(name: str) -> str:
    return _plain(name).translate(str.maketrans("1i|05", "lllos")).replace("rn", "m").replace("vv", "w")


@lru_cache(maxsize=1 << 14)
def _keys(name: str) -> list[str]:
    """Names that are at most one slip of the finger apart share a key."""
    skeleton = _skeleton(name)
    slips = range(len(skeleton) if len(skeleton) in _TYPO_LENGTHS else 0)
    return [skeleton, *(skeleton[:at] + skeleton[at + 1 :] for at in slips)]


def _is_typo(one: str, other: str) -> bool:
    """Two letters swapped, or one more or less. A plural, a number or `get` for `set` is another name."""
    if len(one) == len(other):
        return sorted(one) == sorted(other)
    return re.sub(r"[s\d]", "", one) != re.sub(r"[s\d]", "", other)
