"""The signed statement with which a client that has a private key names itself (RFC 7523)."""

import secrets
import time

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from mcp.client.oauth import AssertionProvider

from mcplock.errors import McplockError

LIFETIME_SECONDS = 300
CURVES = {"secp256r1": "ES256", "secp384r1": "ES384", "secp521r1": "ES512"}


def assertion_provider(client_id: str, pem: str, variable: str) -> AssertionProvider:
    key, algorithm = _load(pem, variable)

    async def sign(audience: str) -> str:
        now = int(time.time())
        claims = {"iss": client_id, "sub": client_id, "aud": audience, "jti": secrets.token_hex(16)}
        return jwt.encode(claims | {"iat": now, "exp": now + LIFETIME_SECONDS}, key, algorithm)

    return sign


def _load(pem: str, variable: str) -> tuple[rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey, str]:
    try:
        key = load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if isinstance(key, rsa.RSAPrivateKey):
        return key, "RS256"
    if isinstance(key, ec.EllipticCurvePrivateKey) and key.curve.name in CURVES:
        return key, CURVES[key.curve.name]
    raise McplockError(
        f"{variable} holds no usable key.", "Set it to the PEM text of an RSA or EC key with no passphrase."
    )
