"""Access tokens that the MCP SDK gets, stores and refreshes, also when several processes run at once."""

import contextlib
import logging
import os
from collections.abc import Iterable, Iterator

import httpx2
from mcp.client import oauth

from mcplock import files, limits
from mcplock.core.protocol import dig
from mcplock.errors import McplockError
from mcplock.oauth import places, ready
from mcplock.oauth.credentials import command, login_hint, redacted
from mcplock.transport.channel import Endpoint
from mcplock.transport.http.faults import caused_by, connection_error
from mcplock.transport.http.network import new_client

# Its warnings would reach stderr with a server's text unescaped. What matters is raised as well.
logging.getLogger("mcp.client.oauth").addHandler(logging.NullHandler())


class TokenSource:
    def __init__(self, endpoint: Endpoint, url: str, used: Iterable[str] = ()) -> None:
        self.endpoint = endpoint
        self.url = url
        self._used = used
        self._auth: oauth.UserAuth | None = None

    async def token(self, rejected: str = "", response: httpx2.Response | None = None) -> str:
        """The current token, or with the `response` that refused one, its replacement."""
        challenge = None if response is None else oauth.Challenge.from_response(response, self.url)
        with self.explained():
            return await self._fetch(rejected or None, challenge)

    async def _fetch(self, rejected: str | None, challenge: oauth.Challenge | None) -> str:
        raise NotImplementedError

    def hint(self, error: oauth.OAuthError) -> str:
        raise NotImplementedError

    def authorizer(self, store: oauth.OAuthStore, settings: oauth.ServerSettings) -> oauth.UserAuth:
        app = oauth.OAuthApp(
            "mcplock", store=store, server_settings={self.url: settings}, http_client_factory=new_client
        )
        return app.auth(self.url, user_id="local")

    def setting(self, kind: str) -> str:
        return places.setting(self.endpoint.server, kind)

    def variable(self, kind: str) -> str:
        return places.variable(self.endpoint.server, kind)

    def scopes(self) -> list[str] | None:
        written = self.setting("SCOPES") or dig(self.endpoint.oauth, "scopes")
        return (written.split() if isinstance(written, str) else list(written)) if written else None

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except oauth.OAuthError as error:
            raise self._explain(error) from None
        except ValueError as error:  # how the SDK refuses a setting
            cause = self.redact(str(error))
            raise McplockError(f"An OAuth setting is not valid: {cause}", "Check it.") from None

    def _explain(self, error: oauth.OAuthError) -> McplockError:
        if ours := caused_by(error, McplockError):  # from `new_client`
            return ours
        if broken := caused_by(error, httpx2.TransportError):
            fault = connection_error(broken, broken.request.url, self.redact)
            return McplockError(f"Authorization failed. {fault.message}", fault.hint)
        if error.reason == "insecure_server_url":
            return McplockError(
                "OAuth tokens are not sent over plain HTTP, except on loopback.", "Use https://."
            )
        needs_login = isinstance(error, oauth.AuthorizationRequiredError)
        outcome = "The server needs a new login." if needs_login else "Authorization failed."
        cause = self.redact(str(error).partition(". ")[0])  # the SDK's later sentences are for programmers
        return McplockError(f"{outcome} {cause.rstrip('.')}.", self.hint(error))

    def redact(self, text: str) -> str:
        return redacted(text, self.endpoint, self._used)


class ServiceTokens(TokenSource):
    """The client credentials grant, for CI. Its tokens stay in memory."""

    async def _fetch(self, rejected: str | None, challenge: oauth.Challenge | None) -> str:
        self._auth = self._auth or self.authorizer(oauth.InMemoryOAuthStore(), self._settings())
        return await self._auth.get_access_token(rejected_token=rejected, challenge=challenge)

    def hint(self, error: oauth.OAuthError) -> str:
        return f"Check {self.variable('CLIENT_ID')}, its secret or key, and {self.variable('ISSUER')}."

    def _settings(self) -> oauth.ServerSettings:
        key = self.setting("PRIVATE_KEY")
        # The issuer is never taken from the server, which could name one that it controls.
        needed = ("ISSUER", "CLIENT_ID", "PRIVATE_KEY" if key else "CLIENT_SECRET")
        if missing := [self.variable(kind) for kind in needed if not self.setting(kind)]:
            raise McplockError(
                f"The client credentials lack {' and '.join(missing)}.",
                "They need an id, a secret or private key, and the URL of the authorization server.",
            )
        client = oauth.RegisteredClient(
            issuer=self.setting("ISSUER"),
            client_id=self.setting("CLIENT_ID"),
            client_secret=None if key else self.setting("CLIENT_SECRET"),
            assertion_provider=self._assertion_provider(key) if key else None,
        )
        return oauth.ServerSettings(client=client, grant=oauth.client_credentials, scopes=self.scopes() or [])

    def _assertion_provider(self, pem: str) -> oauth.AssertionProvider:
        from mcplock.oauth.assertion import assertion_provider

        return assertion_provider(self.setting("CLIENT_ID"), pem, self.variable("PRIVATE_KEY"))


class LoginTokens(TokenSource):
    """What `mcplock login` stored."""

    def __init__(self, endpoint: Endpoint, url: str, used: Iterable[str] = ()) -> None:
        super().__init__(endpoint, url, used)
        self._marker = places.login_marker(url)
        self.store = oauth.FileOAuthStore(places.login_folder(url), encryption_key=None)

    async def _fetch(self, rejected: str | None, challenge: oauth.Challenge | None) -> str:
        auth = await self.stored_login()
        if auth is None and challenge is None:
            return ""
        if auth is None:
            raise McplockError("The server needs a login (HTTP 401).", login_hint(self.endpoint.server))
        if challenge and challenge.insufficient_scope:
            self.record(challenge.scopes)
        token = await auth.get_access_token(rejected_token=rejected, challenge=challenge)
        with contextlib.suppress(McplockError):  # the copy only saves time
            await self.keep_ready(auth)
        return token

    async def keep_ready(self, auth: oauth.UserAuth) -> None:
        if tokens := await auth.get_tokens():
            ready.keep(self.url, tokens.access_token, tokens.expires_at)

    def hint(self, error: oauth.OAuthError) -> str:
        if isinstance(error, oauth.PreRegistrationRequiredError):
            return "Register a client with its authorization server, and put the client id in its config."
        if isinstance(error, oauth.OAuthUnavailableError):
            return (
                f"Try again later. If it persists, `{command('logout', self.endpoint.server)}` starts afresh."
            )
        if isinstance(error, oauth.AuthorizationRequiredError) or error.reason in (
            "expired",
            "access_denied",
        ):
            return login_hint(self.endpoint.server)
        return f"Check that the server offers OAuth. If it takes a fixed token, set {self.variable('TOKEN')}."

    async def stored_login(self) -> oauth.UserAuth | None:
        self._auth = self._auth or self.authorizer(self.store, oauth.ServerSettings())
        tokens = await self._auth.get_tokens()
        if tokens and dig(self.endpoint.oauth, "client_id"):
            # The config's secret goes only to the issuer that was confirmed at the login.
            return self.for_issuer(tokens.authorization_server.issuer)
        return self._auth if tokens else None

    def for_issuer(self, issuer: str | None) -> oauth.UserAuth:
        config = self.endpoint.oauth or {}
        client = None
        if issuer and config.get("client_id"):
            client = oauth.RegisteredClient(
                issuer=issuer,
                client_id=config["client_id"],
                client_secret=config.get("client_secret") or None,
            )
        settings = oauth.ServerSettings(
            client=client,
            issuer=issuer,
            scopes=self.scopes(),
            redirect_uri=config.get("redirect_uri") or None,
            allow_fixed_redirect_uri=bool(config.get("redirect_uri")),
        )
        return self.authorizer(self.store, settings)

    def wanted_scopes(self) -> list[str]:
        """Those that the server last said were lacking, for the next login to ask for."""
        if not os.path.exists(self._marker):
            return []
        return files.decode(files.read_bytes(self._marker, limits.MIB), self._marker).split()

    def record(self, wanted_scopes: tuple[str, ...]) -> None:
        with files.exclusive(self._marker):
            files.replace(self._marker, " ".join(wanted_scopes).encode(), new_mode=0o600)
