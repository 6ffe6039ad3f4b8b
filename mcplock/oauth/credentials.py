"""The bearer token for one server, from wherever it has one. Nothing here asks a person anything."""

import collections
import os
import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING

import httpx2

from mcplock.errors import McplockError
from mcplock.oauth import places, ready
from mcplock.transport.channel import Endpoint

if TYPE_CHECKING:
    from mcplock.oauth.tokens import TokenSource

CLIENT_SETTINGS = ("CLIENT_ID", "CLIENT_SECRET", "PRIVATE_KEY")


class Credentials:
    """The first of: the config's own header, a token or client credentials in the environment, a login."""

    def __init__(self, endpoint: Endpoint, url: str, configured: bool) -> None:
        self._endpoint = endpoint
        self._url = url
        self._configured = configured
        self._fixed = "" if configured else places.setting(endpoint.server, "TOKEN").removeprefix("Bearer ")
        if not self._fixed.isprintable():
            name = places.variable(endpoint.server, "TOKEN")
            raise McplockError(f"{name} holds a line break or another hidden character.", "Check the value.")
        self._as_service = any(places.setting(endpoint.server, kind) for kind in CLIENT_SETTINGS)
        self._source: TokenSource | None = None
        self.used = collections.deque([self._fixed], maxlen=8)  # the latest tokens, for errors to hide

    async def token(self) -> str:
        if self._configured or self._fixed:
            return self._fixed
        token = "" if self._as_service else ready.token(self._url)
        if not token and self._has_source():
            token = await self._loaded_source().token()
        return self._noted(token)

    async def replace(self, rejected: str, response: httpx2.Response) -> str:
        """Another token to try, or else the error that says what to do."""
        if self._configured or self._fixed or not self._has_source():
            raise self.refusal(response)
        return self._noted(await self._loaded_source().token(rejected, response))

    def refusal(self, response: httpx2.Response) -> McplockError:
        server, status = self._endpoint.server, f"HTTP {response.status_code}"
        if self._configured:
            return McplockError(
                f"The server refused the credentials in its config ({status}).",
                "Check its Authorization header or URL password, and the variables that they name.",
            )
        if self._fixed:
            name = places.variable(server, "TOKEN")
            return McplockError(
                f"The server refused the token in {name} ({status}).", "Set a valid token, or unset it."
            )
        cause = "refused a new token" if self._has_source() else "needs a login"
        return McplockError(f"The server {cause} ({status}).", login_hint(server))

    def _has_source(self) -> bool:
        """Asked each time, since someone may log in or out while a proxy runs."""
        return self._as_service or os.path.exists(places.login_marker(self._url))

    def _loaded_source(self) -> "TokenSource":
        from mcplock.oauth import tokens

        kind = tokens.ServiceTokens if self._as_service else tokens.LoginTokens
        self._source = self._source or kind(self._endpoint, self._url, self.used)
        return self._source

    def _noted(self, token: str) -> str:
        if token not in self.used:
            self.used.append(token)
        return token


def redacted(text: str, endpoint: Endpoint, tokens: Iterable[str]) -> str:
    """Also without the credentials that are not in the config, and the query, which a server may echo."""
    query = httpx2.URL(endpoint.url.strip()).query.decode()
    more = filter(None, (query, places.setting(endpoint.server, "CLIENT_SECRET"), *tokens))
    return endpoint._replace(secrets=(*endpoint.secrets, *more)).redact(text)


def login_hint(server: str) -> str:
    return (
        f"Run `{command('login', server)}`. In CI, set {places.variable(server, 'TOKEN')} to a bearer token."
    )


def command(name: str, server: str) -> str:
    return shlex.join(["mcplock", name, *(["--"] if server.startswith("-") else []), server])
