"""Logging in through the browser, and forgetting a login."""

import asyncio
import contextlib
import os
import shutil
import sys
import threading
import webbrowser
from collections.abc import Callable

from mcp.client import oauth

from mcplock.core.protocol import dig
from mcplock.errors import McplockError
from mcplock.oauth import places
from mcplock.oauth.tokens import LoginTokens
from mcplock.transport.channel import Endpoint
from mcplock.transport.http.remote import bare_url, configured_headers


def log_in(endpoint: Endpoint, timeout: float, confirm_issuer: Callable[[str], bool]) -> None:
    """The SDK listens on a free loopback port, prints the URL to visit, and opens a browser if there is one.

    `confirm_issuer` is asked before a client secret goes to an issuer that only the server has named.
    """
    _refuse_if_outranked(endpoint)
    tokens = LoginTokens(endpoint, str(bare_url(endpoint.url)))
    with tokens.explained():
        asyncio.run(_log_in(tokens, timeout, confirm_issuer))
    tokens.record(())


def _refuse_if_outranked(endpoint: Endpoint) -> None:
    """A login that nothing would use must not look like a cure."""
    if "authorization" in configured_headers(endpoint):
        raise McplockError(
            f"{endpoint.server} has credentials in its config, which are used instead of a login.",
            "To log in, take out its Authorization header or the password in its URL.",
        )


async def _log_in(tokens: LoginTokens, timeout: float, confirm_issuer: Callable[[str], bool]) -> None:
    issuer = tokens.setting("ISSUER") or None
    if issuer is None and dig(tokens.endpoint.oauth, "client_id"):
        issuer = (await tokens.for_issuer(None).discover()).authorization_server.issuer
        if dig(tokens.endpoint.oauth, "client_secret") and not confirm_issuer(issuer):
            raise McplockError(
                f"The client secret was not sent to {issuer}.",
                f"If that is the right authorization server, set {tokens.variable('ISSUER')} to it.",
            )
    challenge = None
    if wanted := tokens.wanted_scopes():
        lacking = {"error": "insufficient_scope", "scope": " ".join(wanted)}
        challenge = oauth.Challenge(server_url=tokens.url, params=lacking)
    # The URL that the SDK would print can quote the server's own.
    open_url = _open_by_way_of_loopback if tokens.redact(tokens.url) != tokens.url else None
    auth = tokens.for_issuer(issuer)
    await oauth.authorize_in_browser(auth, challenge, open_url=open_url, timeout=timeout)
    await tokens.keep_ready(auth)


async def _open_by_way_of_loopback(url: str) -> None:
    print(f"Open this URL to authorize the application: {url}", file=sys.stderr)
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def log_out(endpoint: Endpoint) -> bool | None:
    """Forget the login, and say whether its tokens were revoked too. None if there was no login."""
    url = str(bare_url(endpoint.url))
    if not os.path.exists(places.login_marker(url)):
        shutil.rmtree(places.login_folder(url), ignore_errors=True)  # what an unfinished login left
        return None
    revoked = False
    with contextlib.suppress(McplockError, oauth.OAuthError, ValueError):  # forgetting must work regardless
        revoked = asyncio.run(_revoke(LoginTokens(endpoint, url)))
    try:
        shutil.rmtree(places.login_folder(url))
    except OSError as error:
        raise McplockError(
            f"Cannot delete {error.filename}: {error.strerror}.", "Delete it by hand."
        ) from None
    return revoked


async def _revoke(tokens: LoginTokens) -> bool:
    auth = await tokens.stored_login()
    return auth is not None and await auth.delete_tokens()
