"""One server's origin: the only place that requests go, with its credentials and errors that hide them."""

import base64
import contextlib
from collections.abc import AsyncIterator, Mapping

import httpx2

from mcplock import limits
from mcplock.errors import McplockError
from mcplock.oauth.credentials import Credentials, redacted
from mcplock.transport.channel import Endpoint
from mcplock.transport.http.eventstream import TooLarge
from mcplock.transport.http.faults import QUOTED_CHARACTERS, connection_error, origin
from mcplock.transport.http.headers import is_token
from mcplock.transport.http.network import new_client

REDIRECTS = 5
RENEWALS = 2  # one for a token that another process stored, and one for a refresh

Headers = Mapping[str, str | bytes]


class Remote:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.url = bare_url(endpoint.url)
        self._headers = configured_headers(endpoint)
        self._credentials = Credentials(endpoint, str(self.url), "authorization" in self._headers)
        self._client = new_client(tls=self.url.scheme == "https")

    async def close(self) -> None:
        await self._client.aclose()

    @contextlib.asynccontextmanager
    async def request(
        self, method: str, headers: Headers, body: bytes | None = None, url: httpx2.URL | None = None
    ) -> AsyncIterator[httpx2.Response]:
        """The response, unread. What goes wrong, while it is read too, is raised as McplockError."""
        try:
            response = await self._authorized(method, url or self.url, headers, body)
            try:
                yield response
            finally:
                await response.aclose()
        except TooLarge:
            limit = limits.MESSAGE_BYTES // limits.MIB
            raise McplockError(
                f"The server sent a message that is larger than the limit of {limit} MiB."
            ) from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
            raise connection_error(error, self.url, self.redact) from None

    def within_origin(self, base: httpx2.URL, target: str, action: str) -> httpx2.URL:
        """Resolve an address that the server gave, unless it leads somewhere that nobody approved."""
        try:
            url = base.join(target)
            if url.origin == self.url.origin:
                return url.copy_with(userinfo=b"")
        except (httpx2.InvalidURL, ValueError):
            raise McplockError(f"The server {action} an address that is not a URL.") from None
        raise McplockError(
            f"The server {action} another origin, {self.redact(origin(url))}, which was not called.",
            "If the server has moved there, change its URL in the config and run `mcplock lock`.",
        )

    def status_error(self, response: httpx2.Response, said: str = "") -> McplockError:
        status = response.status_code
        hint = "Check the server's URL." if status in (404, 405) else ""
        if status == 403:
            hint = "Check that your account or token may use this server."
        quoted = (self.redact(said.strip())[:QUOTED_CHARACTERS],) if said.strip() else ()
        return McplockError(f"The server answered {status_line(response)}.", hint, quoted)

    def tokens(self) -> list[str]:
        """What has been sent in the Authorization header, without its scheme. The config may hold none of it."""
        configured = self._headers.get("authorization", b"").decode().rpartition(" ")[2]
        return [token for token in (configured, *self._credentials.used) if token]

    def redact(self, text: str) -> str:
        return redacted(text, self._endpoint, self.tokens())

    async def _authorized(
        self, method: str, url: httpx2.URL, headers: Headers, body: bytes | None
    ) -> httpx2.Response:
        token = await self._credentials.token()
        renewals = 0
        while True:
            bearer = {"authorization": f"Bearer {token}"} if token else {}
            response = await self._following(method, url, {**headers, **bearer}, body)
            challenge = response.headers.get("www-authenticate", "")
            lacks_scope = response.status_code == 403 and "insufficient_scope" in challenge
            if response.status_code != 401 and not lacks_scope:
                return response
            await response.aclose()
            if renewals == RENEWALS:
                raise self._credentials.refusal(response)
            token = await self._credentials.replace(token, response)
            renewals += 1

    async def _following(
        self, method: str, url: httpx2.URL, headers: Headers, body: bytes | None
    ) -> httpx2.Response:
        merged = self._headers | {
            name.lower(): value.encode() if isinstance(value, str) else value
            for name, value in headers.items()
        }
        raw = [(name.encode(), value) for name, value in merged.items()]
        for _ in range(REDIRECTS + 1):
            request = self._client.build_request(method, url, headers=raw, content=body)
            response = await self._client.send(request, stream=True)
            if not response.has_redirect_location or (response.status_code == 303 and method != "GET"):
                return response
            await response.aclose()
            url = self.within_origin(url, response.headers["location"], "redirected to")
        raise McplockError(f"The server redirected more than {REDIRECTS} times.", "Check the server's URL.")


async def read_body(response: httpx2.Response) -> bytes:
    """httpx2 decompresses a megabyte at a time, so the limit holds for what is unpacked."""
    chunks, size = [], 0
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        if size > limits.MESSAGE_BYTES:
            raise TooLarge
        chunks.append(chunk)
    return b"".join(chunks)


def status_line(response: httpx2.Response) -> str:
    """With the standard phrase, not the server's own."""
    return f"HTTP {response.status_code} {httpx2.codes.get_reason_phrase(response.status_code)}".rstrip()


def media_type(response: httpx2.Response) -> str:
    content_type: str = response.headers.get("content-type", "")
    return content_type.partition(";")[0].strip().lower()


def bare_url(text: str) -> httpx2.URL:
    """Without a user and password, which travel in a header."""
    return _parse_url(text).copy_with(userinfo=b"", fragment=None)


def _parse_url(text: str) -> httpx2.URL:
    with contextlib.suppress(httpx2.InvalidURL, ValueError):
        url = httpx2.URL(text.strip())
        if (
            url.scheme in ("http", "https")
            and url.host
            and "%" not in url.host
            and 0 <= (url.port or 0) < 2**16
        ):
            return url
    raise McplockError("The server's URL is not valid.", "It needs the form https://host/path.")


def configured_headers(endpoint: Endpoint) -> dict[str, bytes]:
    headers = {}
    url = _parse_url(endpoint.url)
    if url.userinfo:
        headers["authorization"] = b"Basic " + base64.b64encode(f"{url.username}:{url.password}".encode())
    for name, written in endpoint.headers.items():
        value = written.strip()  # a token that was read from a file often ends in a line break
        if not is_token(name):
            raise McplockError("The name of a header is not valid.", "Check `headers` in its config.")
        if not value.replace("\t", " ").isprintable():
            raise McplockError(
                f"The header {name} holds a line break or another hidden character.", "Check the value."
            )
        headers[name.lower()] = value.encode()
    return headers
