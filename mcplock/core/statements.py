"""What a reviewer signs: a statement for each server, listing the decisions that it covers.

One signature serves all the statements of a command. They are the leaves of a hash tree whose top is
signed, and each is stored with its path to the top, so that it can be checked without the others.
"""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from typing import Literal, NamedTuple

from mcplock.core import strictjson, times
from mcplock.core.items import KINDS, Item
from mcplock.core.lock import Approval, Entry, Signature, Variant
from mcplock.core.strictjson import Json


class Cover(NamedTuple):
    """One decision, with all that a signature binds about it."""

    decision: Literal["approve", "deny", "remove"]
    item: Item
    sha256: str = ""
    frozen: tuple[str, ...] = ()
    seen: bool = False
    bulk: bool = False
    expires: datetime | None = None


class Statement(NamedTuple):
    server: str
    by: str
    at: datetime
    covers: tuple[Cover, ...]


def cover_of(item: Item, variant: Variant, approval: Approval) -> Cover:
    digest = variant.definition.digest
    return Cover("approve", item, digest, variant.frozen, variant.seen, approval.bulk, approval.expires)


def sign(statements: Sequence[Statement], signer: Callable[[bytes], str]) -> list[Signature]:
    """A Signature for each statement, from one call of `signer`."""
    texts = [_text(statement) for statement in statements]
    top, paths = _tree([text.encode() for text in texts])
    armored = signer(top)
    return [Signature(text, armored, path) for text, path in zip(texts, paths, strict=True)]


def signed_message(signature: Signature) -> bytes:
    message = signature.statement.encode()
    for sibling in signature.path:
        message = _join(_hash(message), sibling)
    return message


@lru_cache(maxsize=256)  # the lock's reader asks first, then whoever checks the signature
def parse(text: str) -> Statement:
    """Raises ValueError unless the text is a statement."""
    try:
        fields = strictjson.loads(text.encode())
        covers = tuple([_cover(**cover) for cover in fields["covers"]])
        statement = Statement(**fields | {"at": times.parse(fields["at"]), "covers": covers})
        _all_text(statement.server, statement.by)
    except (TypeError, KeyError) as error:
        raise ValueError("a field is missing, unknown or of the wrong type") from error
    return statement


def in_force(entry: Entry, statement: Statement) -> bool:
    """Whether the statement still backs anything in the entry. Others are dropped from the lock."""
    return any(_backs(entry, statement, cover) for cover in statement.covers)


def _backs(entry: Entry, statement: Statement, cover: Cover) -> bool:
    pin = entry.pin(cover.item)
    if cover.decision != "approve":  # kept as evidence against a rollback until the item is approved again
        return not pin.variants
    return any(
        (approval.by, approval.at) == (statement.by, statement.at)
        and cover_of(cover.item, variant, approval) == cover
        for variant in pin.variants
        for approval in variant.approvals
    )


def _cover(
    decision: Json,
    kind: Json,
    name: Json = "",
    sha256: Json = "",
    frozen: Json = (),
    seen: Json = False,
    bulk: Json = False,
    expires: Json = "",
) -> Cover:
    if decision not in ("approve", "deny", "remove") or kind not in KINDS:
        raise ValueError("a decision or a kind is unknown")
    if not (type(seen) is type(bulk) is bool and isinstance(frozen, (list, tuple))):
        raise TypeError
    _all_text(name, sha256, expires, *frozen)
    expiry = times.parse(expires) if expires else None
    return Cover(decision, Item(kind, name), sha256, tuple(frozen), seen, bulk, expiry)


def _all_text(*values: Json) -> None:
    for value in values:
        if type(value) is not str:
            raise TypeError


def _text(statement: Statement) -> str:
    """ASCII, a decision to a line, so that it reads well in a pull request."""
    head = json.dumps({"server": statement.server, "by": statement.by, "at": times.text(statement.at)})
    covers = sorted(statement.covers, key=lambda cover: (cover.item.order(), cover.sha256))
    return head[:-1] + ', "covers": [\n' + ",\n".join(map(_cover_text, covers)) + "\n]}\n"


def _cover_text(cover: Cover) -> str:
    fields = {"decision": cover.decision} | cover.item._asdict() | cover._asdict()
    fields |= {"item": None, "expires": cover.expires and times.text(cover.expires)}
    return "  " + json.dumps({key: value for key, value in fields.items() if value})


def _tree(leaves: list[bytes]) -> tuple[bytes, list[tuple[str, ...]]]:
    if len(leaves) == 1:
        return leaves[0], [()]
    middle = len(leaves) // 2
    (left, left_paths), (right, right_paths) = _tree(leaves[:middle]), _tree(leaves[middle:])
    left_hash, right_hash = _hash(left), _hash(right)
    paths = [(*path, right_hash) for path in left_paths] + [(*path, left_hash) for path in right_paths]
    return _join(left_hash, right_hash), paths


def _join(*hashes: str) -> bytes:
    # Two lines of hex never parse as a statement, so an inner node cannot pose as a leaf.
    return "".join(f"{value}\n" for value in sorted(hashes)).encode()


def _hash(message: bytes) -> str:
    return sha256(message).hexdigest()
