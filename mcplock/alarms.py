"""Making sure that a person can find out what the guard blocked, and why."""

from collections.abc import Callable

from mcplock.core.events import Blocked
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.safe import safe
from mcplock.transport.channel import Endpoint

MAX_REMEMBERED = 10_000


class Alarms:
    """Says each distinct block once, and keeps the blocked text for `lock --seen`."""

    def __init__(
        self, project: Project, server: str, say: Callable[[str], object], endpoint: Endpoint | None
    ) -> None:
        self._project = project
        self._server = server
        self._say = say
        self._endpoint = endpoint
        self._said: dict[object, None] = {}

    def blocked(self, block: Blocked, *, denied: bool = False) -> None:
        if block.item and block.definition and not denied:
            self._keep(block)
        subject = {"call": "a call to ", "sampling": "the sampling tool "}.get(block.what, "")
        text = (
            f"blocked {subject}{str(block.item)[:200]}: {block.reason}."
            if block.item
            else f"{block.reason.rstrip('.')}."
        )
        review = f" To read it and decide, run `{self._project.command('review')}`."
        self.warn(text + (review if block.definition and not denied else ""), again=block.what == "call")

    def error(self, error: McplockError) -> None:
        self.warn(f"{error.message} {error.hint}".strip())

    def warn(self, text: str, *, again: bool = False) -> None:
        if text in self._said and not again:
            return
        self._said[text] = None
        if len(self._said) > MAX_REMEMBERED:
            del self._said[next(iter(self._said))]
        self._say(safe(f"mcplock: {self._server}: {self._endpoint.redact(text) if self._endpoint else text}"))

    def _keep(self, block: Blocked) -> None:
        from mcplock import seen

        if not (block.item and block.definition) or (
            self._endpoint and self._endpoint.echoed_in(block.definition.value)
        ):
            return
        try:
            seen.keep(self._project.lock_path, self._server, block.item, block.definition)
        except McplockError as error:
            self.error(error)
