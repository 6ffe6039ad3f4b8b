"""Making sure that a person can find out what the guard blocked, and why."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from mcplock.core.events import Blocked
from mcplock.core.items import Definition, Item
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe
from mcplock.transport.channel import Endpoint

if TYPE_CHECKING:
    from mcplock.seen import Keeper

MAX_REMEMBERED = 10_000
MAX_NAMED = 5  # items on one line; the rest are counted


class Alarms:
    """Says each distinct block once, and keeps the blocked text for `lock --seen`."""

    def __init__(
        self, project: Project, server: str, say: Callable[[str], object], endpoint: Endpoint | None
    ) -> None:
        self.withheld: dict[tuple[str, str], dict[Item, None]] = {}  # by reason and advice, until `flush`
        self._project = project
        self._server = server
        self._say = say
        self._endpoint = endpoint
        self._said: dict[int, None] = {}

    def blocked(self, block: Blocked, *, denied: bool = False) -> None:
        item, reason = block.item, block.reason.rstrip(".")
        advice = self._keep(item, block.definition) if item and block.definition and not denied else ""
        if item and block.what == "definition":
            if self._is_new((item, block.definition, reason)):
                self.withheld.setdefault((reason, advice), {})[item] = None
        elif item and block.what == "call":
            self._warn(f"blocked a call to {self._name(item)}: {reason}.")
        elif self._is_new((item, block.definition, reason)):
            subject = f"blocked the sampling tool {self._name(item)}: " if item else ""
            self._warn(f"{subject}{reason}.{advice}")

    def error(self, error: McplockError) -> None:
        if self._is_new(error.message):
            self._warn(f"{error.message} {error.hint}".strip())

    def flush(self) -> None:
        """One line for all the definitions that were withheld for the same reason."""
        withheld, self.withheld = self.withheld, {}
        for (reason, advice), items in withheld.items():
            names = ", ".join(map(self._name, list(items)[:MAX_NAMED]))
            if len(items) > MAX_NAMED:
                names += f" and {len(items) - MAX_NAMED:,} more"
            if len(items) == 1:
                self._warn(f"blocked {names}: {reason}.{advice}")
            else:
                self._warn(f"blocked {len(items):,} items ({names}), each because {reason}.{advice}")

    def _warn(self, text: str) -> None:
        self.flush()  # the cause comes before its effects
        self._say(safe(f"mcplock: {self._server}: {self._redact(text)}"))

    def _is_new(self, alarm: object) -> bool:
        if hash(alarm) in self._said:
            return False
        self._said[hash(alarm)] = None
        if len(self._said) > MAX_REMEMBERED:
            del self._said[next(iter(self._said))]
        return True

    def _name(self, item: Item) -> str:
        return self._redact(str(item))[:200]  # in this order, or half of a secret could remain

    def _redact(self, text: str) -> str:
        return self._endpoint.redact(text) if self._endpoint else text

    def _keep(self, item: Item, definition: Definition) -> str:
        """Returns what the person can do about it."""
        if self._endpoint and self._endpoint.echoed_in(definition.value):
            return " Its text is not kept for review, as it holds one of the server's credentials."
        try:
            self._keeper.keep(item, definition)
        except McplockError as error:
            self.error(error)
        return self._review

    @cached_property
    def _keeper(self) -> "Keeper":
        from mcplock.seen import Keeper

        return Keeper(self._project.lock_path, self._server)

    @cached_property
    def _review(self) -> str:
        return f" To read and decide, run `{self._project.command('review')}`."
