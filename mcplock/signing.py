"""A reviewer's SSH key, as something that signs."""

import os
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from mcplock import files, limits
from mcplock.core import sshsig
from mcplock.errors import McplockError

_MAKE_ONE = "Use an Ed25519 key; `ssh-keygen -t ed25519` makes one."


class Signer(NamedTuple):
    key: bytes
    sign: Callable[[bytes], str]


def load(path: str, ask_passphrase: Callable[[], str] | None) -> Signer:
    """A private key signs here. For a public key, or a passphrase that we cannot ask for, ssh-keygen does."""
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_ssh_private_key

    data = files.read_bytes(path, limits.MIB)
    if b"PRIVATE KEY-----" not in data:
        return _through_ssh_keygen(path, read_public_key(path))
    try:
        try:
            private = load_ssh_private_key(data, None)
        except TypeError:  # it has a passphrase
            if ask_passphrase is None:
                return _locked_without_terminal(path)
            private = load_ssh_private_key(data, ask_passphrase().encode())
    except UnsupportedAlgorithm:
        raise McplockError(f"{path} is of a key type or cipher that is not supported.", _MAKE_ONE) from None
    except (ValueError, TypeError):
        raise McplockError(
            f"Cannot open {path}: the passphrase is wrong, or it is not a key in OpenSSH's format.", _MAKE_ONE
        ) from None
    if not isinstance(private, Ed25519PrivateKey):
        key_type = type(private).__name__.replace("ECPrivate", "ECDSAPrivate").removesuffix("PrivateKey")
        raise McplockError(f"{path} holds a key of type {key_type}, which is not supported.", _MAKE_ONE)
    key = private.public_key().public_bytes_raw()
    return Signer(key, lambda message: sshsig.sign(message, key, private.sign))


def read_public_key(path: str) -> bytes:
    text = files.decode(files.read_bytes(path, limits.MIB), path)
    if "PRIVATE KEY-----" in text:
        raise McplockError(f"{path} is a private key.", f"Give the public one, usually {path}.pub.")
    return parse_public_key(text, path)


def parse_public_key(line: str, place: str) -> bytes:
    try:
        return sshsig.parse_public_key(line)
    except ValueError as error:
        raise McplockError(f"Cannot use {place}: {error}.", _MAKE_ONE) from None


def _locked_without_terminal(path: str) -> Signer:
    if not os.path.exists(path + ".pub"):
        raise McplockError(
            f"{path} has a passphrase, and there is no terminal to ask for it.",
            "Add the key to ssh-agent, and give its public key to --key.",
        )
    return _through_ssh_keygen(path, read_public_key(path + ".pub"))


def _through_ssh_keygen(path: str, key: bytes) -> Signer:
    def sign(message: bytes) -> str:
        command = ["ssh-keygen", "-Y", "sign", "-n", sshsig.NAMESPACE, "-f", os.path.abspath(path)]
        try:
            done = subprocess.run(command, input=message, capture_output=True)
        except OSError as error:
            raise McplockError(f"Cannot run ssh-keygen: {error.strerror}.", "Install OpenSSH.") from None
        armored = done.stdout.decode(errors="replace").replace("\r\n", "\n")
        if sshsig.signer(message, armored) != key:
            raise McplockError(
                f"ssh-keygen could not sign with {path}.",
                "Check that ssh-agent holds the key (`ssh-add -l`) and that its passphrase was given.",
                tuple(done.stderr.decode(errors="replace").splitlines()[-5:]),
            )
        return armored

    return Signer(key, sign)
