"""One reviewer's decisions in one sitting, and the one signature over them all."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from mcplock.core import decide, statements
from mcplock.core.items import INSTRUCTIONS, LAUNCH, Definition, Item
from mcplock.core.lock import Approval, Denial, Entry, Pin
from mcplock.core.statements import Cover, Statement
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project

if TYPE_CHECKING:
    from mcplock.signing import Signer


class Choice(NamedTuple):
    """One text of one item, as the reviewer was shown it. No definition: its removal."""

    server: str
    item: Item
    definition: Definition | None


class Terms(NamedTuple):
    """None keeps what the reviewer gave before."""

    bulk: bool = False
    also: bool = False
    frozen: Sequence[str] | None = None
    note: str | None = None
    expires: tuple[datetime | None] | None = None


class NotApproved(McplockError):
    """A refusal that leaves the selection pending, which is exit code 1."""


class Reviewer:
    def __init__(self, project: Project, name: str, signer: "Signer | None") -> None:
        self.name = name
        self.signer = signer
        self.at = decide.decision_time(project.lock.entries(), project.now)
        self._policy, self._now = (
            project.policy,
            project.now,
        )  # not the project, since review copies a Reviewer
        self._covers: dict[str, dict[tuple[Item, str], Cover]] = {}

    def check_standing(self, project: Project) -> None:
        """Refuse up front what would replace a valid approval with one that does not count."""
        policy = project.policy
        if not policy.reviewers:
            return
        if self.name not in policy.reviewers:
            listed = ", ".join(policy.reviewers)
            raise NotApproved(f"{self.name} is not a reviewer in the policy.", f"Give --by one of: {listed}.")
        if self.signer is None:
            raise NotApproved("The policy counts only signed approvals.", "Sign with --key FILE.")
        if not policy.accepts(self.name, self.signer.key):
            state = (
                "is revoked" if self.signer.key in policy.revoked_keys else f"is not listed for {self.name}"
            )
            raise NotApproved(f"This key {state} in the policy.", "Use a listed key, or have this one added.")

    def approve(self, entry: Entry, choices: Iterable[Choice], terms: Terms) -> Entry:
        pins: dict[Item, Pin] = {}
        trust = Trust(entry, self._policy, self._now)
        for _, item, definition in choices:
            pin = pins.get(item, entry.pin(item))
            approval = self._approval(pin, definition, terms)
            try:
                if definition is None:
                    pins[item], cover = decide.approve_removal(pin, approval), Cover("remove", item)
                else:
                    frozen = () if item == LAUNCH else terms.frozen
                    enough = self._completes(trust, item, definition)
                    pins[item], variant = decide.approve(
                        pin, definition, approval, also=terms.also, frozen=frozen, enough=enough
                    )
                    cover = statements.cover_of(item, variant, approval)
            except LookupError:
                raise McplockError(
                    f"The lock no longer holds what was shown for {item} of {entry.name}.", "Review it again."
                ) from None
            self._cover(entry.name, cover)
        return entry.with_pins(pins)

    def deny(self, entry: Entry, items: Iterable[Item], note: str = "") -> Entry:
        pins = {item: decide.deny(entry.pin(item), Denial(self.name, self.at, note)) for item in items}
        for item in pins:
            self._cover(entry.name, Cover("deny", item))
        return entry.with_pins(pins)

    def seal(self, project: Project, entries: dict[str, Entry | None]) -> None:
        """Sign all that was decided, into `entries`, and drop signatures that back nothing any more."""
        decided = {
            name: entry
            for name, covers in self._covers.items()
            if covers and (entry := entries.get(name) or (name in project.lock and project.lock.entry(name)))
        }
        made = [Statement(name, self.name, self.at, tuple(self._covers[name].values())) for name in decided]
        signatures = statements.sign(made, self.signer.sign) if self.signer and made else []
        for position, (name, entry) in enumerate(decided.items()):
            entries[name] = decide.with_signatures(entry, *signatures[position : position + 1])

    def _completes(self, trust: Trust, item: Item, definition: Definition) -> bool:
        """Whether the text has the approvals that the policy wants, once it has this reviewer's."""
        if trust.policy.threshold == 1:
            return True
        variants = (one for one in trust.entry.pin(item).variants if one.definition == definition)
        others = [one for variant in variants for one in trust.counted(item, variant) if one.by != self.name]
        return len(others) + 1 >= trust.policy.threshold

    def _cover(self, server: str, cover: Cover) -> None:
        covers = self._covers.setdefault(server, {})
        earlier = covers.get((cover.item, ""))
        if earlier and earlier.decision == "deny":  # signed in the same second, it would void the approval
            del covers[cover.item, ""]
        covers[cover.item, cover.sha256] = cover

    def _approval(self, pin: Pin, definition: Definition | None, terms: Terms) -> Approval:
        """Adding a note must not quietly lift an expiry, nor the reverse."""
        approvals = [
            one for variant in pin.variants if variant.definition == definition for one in variant.approvals
        ]
        own = (one for one in approvals if one.by == self.name and (not one.expires or one.expires > self.at))
        before = next(own, Approval(self.name))
        note = before.note if terms.note is None else terms.note
        return Approval(
            self.name, self.at, terms.bulk, note, terms.expires[0] if terms.expires else before.expires
        )


def find_item(entry: Entry, typed: str) -> Item:
    """The item that a user means by `search`, `prompt:greet`, `instructions` or `launch`."""
    kind, colon, name = typed.partition(":")
    meant = {Item("tool", typed), *(item for item in (LAUNCH, INSTRUCTIONS) if item.kind == typed)}
    found = [item for item in meant if item in entry.pins]
    if colon:
        found = (
            [item for item in entry.pins if item == (kind, name)] or found or _templates_named(entry, typed)
        )
    if len(found) == 1:
        return found[0]
    if found:
        forms = " or ".join(f"{item.kind}:{item.name}" for item in sorted(found))
        raise McplockError(f'"{typed}" names more than one item of {entry.name}.', f"Write {forms}.")
    import difflib

    close = difflib.get_close_matches(typed, [str(item) for item in entry.pins], n=1)
    raise McplockError(
        f'The lock has no item "{typed}" for {entry.name}.',
        f'Did you mean "{close[0]}"?'
        if close
        else "`mcplock show SERVER` lists the items; `mcplock lock` adds new ones.",
    )


def _templates_named(entry: Entry, typed: str) -> list[Item]:
    from mcplock.core.protocol import dig

    return [
        item
        for item, pin in entry.pins.items()
        if item.kind == "template"
        if any(f"template:{dig(text.value, 'name')}" == typed for text in pin.texts())
    ]
