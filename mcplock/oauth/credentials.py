"""The bearer token for one server, from wherever it has one. Nothing here asks a person anything."""

import os
import shlex
from typing import TYPE_CHECKING

import httpx2

from mcplock.errors import McplockError
from mcplock.oauth import places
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
        self._source = self._find_source()

    def hide(self, text: str) -> str:
        """The endpoint knows the secrets of its config, but not these."""
        for token in filter(None, (self._fixed, *(self._source.secrets if self._source else ()))):
            text = text.replace(token, "***")
        return text

    async def token(self) -> str:
        return await self._source.token() if self._source else self._fixed

    async def replace(self, rejected: str, response: httpx2.Response) -> str:
        """Another token to try, or else the error that says what to do."""
        # Someone may have logged in since a long-lived proxy started.
        self._source = self._source or self._find_source()
        if self._source is None:
            raise self.refusal(response)
        return await self._source.token(rejected, response)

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
        cause = "refused a new token" if self._source else "needs a login"
        return McplockError(f"The server {cause} ({status}).", login_hint(server))

    def _find_source(self) -> "TokenSource | None":
        if self._configured or self._fixed:
            return None
        as_service = any(places.setting(self._endpoint.server, kind) for kind in CLIENT_SETTINGS)
        if not as_service and not os.path.exists(places.login_marker(self._url)):
            return None
        from mcplock.oauth import tokens

        return (tokens.ServiceTokens if as_service else tokens.LoginTokens)(self._endpoint, self._url)


def login_hint(server: str) -> str:
    return (
        f"Run `{command('login', server)}`. In CI, set {places.variable(server, 'TOKEN')} to a bearer token."
    )


def command(name: str, server: str) -> str:
    return shlex.join(["mcplock", name, *(["--"] if server.startswith("-") else []), server])
