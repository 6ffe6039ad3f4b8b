"""The decisions in one entry that a listed reviewer really signed."""

from datetime import datetime
from typing import NamedTuple

from mcplock.core import sshsig, statements
from mcplock.core.items import Item
from mcplock.core.lock import Approval, Entry, Variant
from mcplock.core.policy import Policy
from mcplock.core.statements import Cover, cover_of


class _Verified(NamedTuple):
    """A statement for this server, whose signature is sound."""

    covers: frozenset[Cover]
    key: bytes
    accepted: bool  # the policy lists the key for the reviewer that the statement names


class Signed:
    def __init__(self, entry: Entry, policy: Policy) -> None:
        self._policy = policy
        self._verified: dict[tuple[str, datetime | None], list[_Verified]] = {}  # by reviewer and time
        self._withdrawals: dict[Item, list[tuple[datetime, str]]] = {}
        for signature in entry.signatures:
            statement = statements.parse(signature.statement)
            key = sshsig.signer(statements.signed_message(signature), signature.signature)
            if key is None or statement.server != entry.name:
                continue
            verified = _Verified(frozenset(statement.covers), key, policy.accepts(statement.by, key))
            self._verified.setdefault((statement.by, statement.at), []).append(verified)
            for cover in statement.covers:
                if cover.decision != "approve" and verified.accepted:
                    self._withdrawals.setdefault(cover.item, []).append((statement.at, cover.decision))

    def objection(self, item: Item, variant: Variant, approval: Approval) -> str:
        """Why no valid signature backs the approval; empty if one does."""
        cover = cover_of(item, variant, approval)
        for verified in self._verified.get((approval.by, approval.at), ()):
            if verified.accepted and cover in verified.covers:
                return self._withdrawal(item, approval) if item in self._withdrawals else ""
        keys = self.keys(item, variant, approval)
        if approval.by not in self._policy.reviewers:
            return f"{approval.by} is not a reviewer in the policy"
        if not keys:
            return f"no signature by {approval.by} covers it as it stands"
        if self._policy.revoked_keys.intersection(keys):
            return "it is signed with a key that is revoked"
        return f"it is signed with a key that is not listed for {approval.by}"

    def keys(self, item: Item, variant: Variant, approval: Approval) -> list[bytes]:
        """Every key, trusted or not, that signed exactly this approval."""
        cover = cover_of(item, variant, approval)
        return [one.key for one in self._verified.get((approval.by, approval.at), ()) if cover in one.covers]

    def _withdrawal(self, item: Item, approval: Approval) -> str:
        """Deleting a denial from the lock must not bring an older approval back to life."""
        for at, decision in self._withdrawals[item]:
            # One command may approve a removal together with a text that only the proxy saw.
            if approval.at and (at >= approval.at if decision == "deny" else at > approval.at):
                return f"a reviewer denied or removed it after {approval.by} had signed it"
        return ""
