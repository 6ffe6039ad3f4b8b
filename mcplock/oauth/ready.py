"""A copy of a login's access token, so that the SDK is loaded only when the token has to be renewed."""

import json
import os
import time

from mcplock import files
from mcplock.oauth import places

MARGIN_SECONDS = 30  # from here on the SDK refreshes a token


def token(url: str) -> str:
    """Empty if there is none, it is about to expire or the copy is damaged. The SDK's store decides then."""
    try:
        with open(_path(url), "rb") as file:
            access_token, expires_at = json.load(file)
        usable = expires_at is None or time.time() < expires_at - MARGIN_SECONDS
    except (OSError, ValueError, TypeError):
        return ""
    return access_token if usable and isinstance(access_token, str) else ""


def keep(url: str, access_token: str, expires_at: float | None) -> None:
    with files.exclusive(_path(url)):
        files.replace(_path(url), json.dumps([access_token, expires_at]).encode(), new_mode=0o600)


def _path(url: str) -> str:
    return os.path.join(places.login_folder(url), "access-token")
