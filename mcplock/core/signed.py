"""The decisions in one entry that a listed reviewer really signed."""

from datetime import datetime

from mcplock.core import sshsig, statements, times
from mcplock.core.items import Item
from mcplock.core.lock import Approval, Entry, Variant
from mcplock.core.policy import Policy
from mcplock.core.statements import Statement, cover_of


class Signed:
    def __init__(self, entry: Entry, policy: Policy) -> None:
        self._policy = policy
        # Statements for this server, each with its key, by reviewer and time.
        self._statements: dict[tuple[str, datetime | None], list[tuple[frozenset[object], bytes]]] = {}
        self.valid: list[Statement] = []
        for signature in entry.signatures:
            statement = statements.parse(signature.statement)
            key = sshsig.signer(statements.signed_message(signature), signature.signature)
            if key is None or statement.server != entry.name:
                continue
            self._statements.setdefault((statement.by, statement.at), []).append(
                (frozenset(statement.covers), key)
            )
            if policy.accepts(statement.by, key):
                self.valid.append(statement)
        # Deleting a denial from the lock must not bring an older approval back to life.
        self._withdrawn = {
            cover.item: statement.at
            for statement in sorted(self.valid, key=lambda statement: statement.at)
            for cover in statement.covers
            if cover.decision != "approve"
        }

    def objection(self, item: Item, variant: Variant, approval: Approval) -> str:
        """Why no valid signature backs the approval; empty if one does."""
        keys = self.keys(item, variant, approval)
        if approval.by not in self._policy.reviewers:
            return f"{approval.by} is not a reviewer in the policy"
        if not keys:
            return f"no signature by {approval.by} covers it as it stands"
        if not any(self._policy.accepts(approval.by, key) for key in keys):
            revoked = self._policy.revoked_keys.intersection(keys)
            return f"it is signed with a key that {'is revoked' if revoked else f'is not listed for {approval.by}'}"
        if item in self._withdrawn and self._withdrawn[item] >= (approval.at or times.EARLIEST):
            return f"a reviewer denied or removed it after {approval.by} had signed it"
        return ""

    def keys(self, item: Item, variant: Variant, approval: Approval) -> list[bytes]:
        """Every key, trusted or not, that signed exactly this approval."""
        cover = cover_of(item, variant, approval)
        return [
            key for covers, key in self._statements.get((approval.by, approval.at), ()) if cover in covers
        ]

    def distinct(self, item: Item, variant: Variant, approvals: list[Approval]) -> list[Approval]:
        if len(approvals) < 2:
            return approvals
        chosen: dict[str, Approval] = {}
        used: set[bytes] = set()
        for approval in approvals:
            keys = set(self.keys(item, variant, approval))
            if approval.by not in chosen and used.isdisjoint(keys):
                chosen[approval.by] = approval
                used |= keys
        return list(chosen.values())
