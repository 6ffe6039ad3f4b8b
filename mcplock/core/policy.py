"""Who may approve, and what else a team demands."""

from collections.abc import Mapping
from typing import NamedTuple

REQUIREMENTS = ("owner", "exact_versions", "individual_write_tools")


class Policy(NamedTuple):
    """The default demands nothing. Keys are raw Ed25519 public keys."""

    reviewers: Mapping[str, frozenset[bytes]] = {}
    threshold: int = 1
    revoked_keys: frozenset[bytes] = frozenset()
    require: frozenset[str] = frozenset()

    def accepts(self, reviewer: str, key: bytes) -> bool:
        return key in self.reviewers.get(reviewer, ()) and key not in self.revoked_keys
