"""Raw definitions against the lock, and the error that carries what differs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from mcplock import limits
from mcplock.api.arguments import StrPath, explained, project_for
from mcplock.core import results, verify
from mcplock.core.items import LISTING_OF, Catalog, Kind, Listing, catalog_of
from mcplock.core.strictjson import BadJson, Json
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.watch import usable

_RAW = "Pass the definitions as they were parsed from the server's JSON, or use mcplock.guard."


@dataclass(frozen=True)
class Difference:
    """One item that is not as it was approved. Its name and definitions are the server's own, unescaped."""

    kind: Kind
    name: str
    change: results.Change
    old: Any  # the approved definition; None if there is none, or the lock holds only its digest
    new: tuple[Any, ...]  # none when removed, several when listed twice
    reason: str


class DriftError(McplockError):
    """A server differs from what was approved.

    `diff` is the text that `mcplock verify` would print, safe for a terminal or a log. The error's own
    message quotes nothing from the server, since frameworks show errors to the model.
    """

    def __init__(
        self,
        message: str,
        hint: str = "",
        *,
        server: str = "",
        differences: tuple[Difference, ...] = (),
        diff: str = "",
    ) -> None:
        super().__init__(message, hint)
        self.server = server
        self.differences = differences
        self.diff = diff


def check(
    definitions: Sequence[dict[str, Any]],
    server: str,
    *,
    kind: Literal["tool", "prompt", "template"] = "tool",
    lock: StrPath | None = None,
    policy: StrPath | None = None,
) -> None:
    """Raise DriftError unless `definitions`, a server's whole list of one kind, is what was approved.

    They must be plain JSON values: an SDK's models have lost fields, and are refused. Raises McplockError
    where the check cannot be made.
    """
    with explained():
        project = project_for(server, lock, policy)
        if kind not in LISTING_OF:
            raise McplockError(f"There is no kind {kind!r}.", f"Use one of: {', '.join(LISTING_OF)}.")
        _require_raw(definitions)
        trust = usable(project.trust(server))
        # Nothing filters this list afterwards, so a denied item or a frozen path's new value is drift.
        raise_for_drift(project, trust, hashed(LISTING_OF[kind], definitions), [kind], guarded=False)


def hashed(listing: Listing, values: Iterable[Json]) -> Catalog:
    try:
        return catalog_of(listing, values)
    except BadJson as error:
        raise McplockError(f"A {listing.kind} cannot be hashed: {error}.", _RAW) from None
    except (AttributeError, RecursionError):
        raise McplockError(
            f"A {listing.kind} cannot be hashed: it has a key that is not text, or is nested too deeply.",
            _RAW,
        ) from None


def raise_for_drift(
    project: Project, trust: Trust, catalog: Catalog, kinds: Collection[Kind], *, guarded: bool
) -> None:
    """The catalog holds everything of these `kinds`. Other kinds were not listed, and so are not missing."""
    pins = {item: pin for item, pin in trust.entry.pins.items() if item.kind in kinds}
    trust = Trust(trust.entry._replace(pins=pins), trust.policy, trust.now)
    found = verify.merged(verify.drift(trust, catalog, guarded=guarded))
    if not found:
        return
    server, count = trust.entry.name, "1 item" if len(found) == 1 else f"{len(found):,} items"
    raise DriftError(
        f'The server "{server}" differs from what was approved, in {count}.',
        f"This error's `diff` shows how, and `{project.command('review')}` lets a person decide.",
        server=server,
        differences=tuple(map(_public, found)),
        diff=_diff(project, results.ServerResult(server, tuple(found))),
    )


def _require_raw(definitions: object) -> None:
    if not isinstance(definitions, list | tuple):
        raise McplockError(f"The definitions must be a list, not a {type(definitions).__name__}.", _RAW)
    if len(definitions) > limits.ITEMS:
        raise McplockError(
            f"There are more than the limit of {limits.ITEMS:,} definitions.", "Check one server at a time."
        )
    for index, value in enumerate(definitions):
        if not isinstance(value, dict | list | str | int | float | None):
            raise McplockError(
                f"Definition {index} is a {type(value).__name__} object. An SDK's models drop and convert "
                "fields, so a change could hide in one.",
                _RAW,
            )


def _public(found: results.Difference) -> Difference:
    new = tuple(definition.value for definition in found.new)
    return Difference(*found.item, found.change, found.old and found.old.value, new, found.reason)


def _diff(project: Project, result: results.ServerResult) -> str:
    from mcplock.reports import render
    from mcplock.workflows import reporting

    report = reporting.report(project, "verify", (result,), (), results.DRIFT)
    return "".join(render(reporting.with_findings(project, report), "text"))
