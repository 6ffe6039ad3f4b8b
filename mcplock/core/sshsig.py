"""OpenSSH's signature envelope (PROTOCOL.sshsig), for Ed25519 keys."""

import binascii
import hashlib
from collections.abc import Callable
from functools import lru_cache

NAMESPACE = "approval@mcplock"
KEY_TYPE = "ssh-ed25519"

_KEY_START = "AAAAC3NzaC1lZDI1NTE5"  # KEY_TYPE, as every encoded key begins
_MAGIC = b"SSHSIG"
_VERSION = (1).to_bytes(4)
_BEGIN, _END = "-----BEGIN SSH SIGNATURE-----", "-----END SSH SIGNATURE-----"
_ARMOR_WIDTH = 70


def parse_public_key(line: str) -> bytes:
    """The raw key in a line such as `ssh-ed25519 AAAA… comment`. Raises ValueError with the cause."""
    key_type, encoded, *comment = [*line.split(), "", ""]
    if key_type != KEY_TYPE:
        known = key_type.startswith(("ssh-", "ecdsa-", "sk-"))
        raise ValueError(f"{key_type} keys are not supported" if known else "this is not an SSH public key")
    if any(_KEY_START in word for word in comment):  # read as a comment, a revoked key would go on counting
        raise ValueError("there are several keys where one belongs")
    try:
        return _untag(binascii.a2b_base64(encoded, strict_mode=True), 32)
    except ValueError:
        raise ValueError("the key is cut short or damaged") from None


def public_key_line(key: bytes) -> str:
    return f"{KEY_TYPE} {_base64(_tag(key))}"


def sign(message: bytes, key: bytes, sign_raw: Callable[[bytes], bytes]) -> str:
    """The armored signature, as `ssh-keygen -Y sign` writes it."""
    signature = sign_raw(_signed_data(message, b"sha512"))
    body = _base64(_MAGIC + _VERSION + _pack(_tag(key), NAMESPACE.encode(), b"", b"sha512", _tag(signature)))
    lines = [body[start : start + _ARMOR_WIDTH] for start in range(0, len(body), _ARMOR_WIDTH)]
    return "\n".join([_BEGIN, *lines, _END, ""])


@lru_cache(maxsize=256)  # one signature may stand in every server's entry
def signer(message: bytes, armored: str) -> bytes | None:
    """The key that signed `message` in our namespace, or None. Whether to trust it is the policy's say."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        key, hash_name, signature = _open(armored)
        Ed25519PublicKey.from_public_bytes(key).verify(signature, _signed_data(message, hash_name))
    except (ValueError, InvalidSignature):
        return None
    return key


def _open(armored: str) -> tuple[bytes, bytes, bytes]:
    begin, *body, end = armored.strip().splitlines()
    blob = binascii.a2b_base64("".join(body), strict_mode=True)
    if (begin, end) != (_BEGIN, _END) or not blob.startswith(_MAGIC + _VERSION):
        raise ValueError("not an SSH signature")
    key, namespace, _reserved, hash_name, signature = _unpack(blob[len(_MAGIC + _VERSION) :], 5)
    if namespace != NAMESPACE.encode() or hash_name not in (b"sha256", b"sha512"):
        raise ValueError("signed for another purpose")
    return _untag(key, 32), hash_name, _untag(signature, 64)


def _signed_data(message: bytes, hash_name: bytes) -> bytes:
    return _MAGIC + _pack(
        NAMESPACE.encode(), b"", hash_name, hashlib.new(hash_name.decode(), message).digest()
    )


def _tag(value: bytes) -> bytes:
    return _pack(KEY_TYPE.encode(), value)


def _untag(blob: bytes, size: int) -> bytes:
    key_type, value = _unpack(blob, 2)
    if key_type != KEY_TYPE.encode() or len(value) != size:
        raise ValueError("not Ed25519")
    return value


def _pack(*fields: bytes) -> bytes:
    return b"".join(len(field).to_bytes(4) + field for field in fields)


def _unpack(blob: bytes, count: int) -> list[bytes]:
    fields, rest = [], blob
    for _ in range(count):
        end = 4 + int.from_bytes(rest[:4])
        fields.append(rest[4:end])
        rest = rest[end:]
    if _pack(*fields) != blob:
        raise ValueError("cut short, or followed by more")
    return fields


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()
