"""What went wrong with a connection, in words that name the next step."""

import ssl
from collections.abc import Callable, Iterator
from typing import TypeVar

import httpx2

from mcplock.errors import McplockError
from mcplock.transport.http.network import CONNECT_SECONDS

QUOTED_CHARACTERS = 300

Fault = TypeVar("Fault", bound=BaseException)


class Interrupted(McplockError):
    """The connection failed, so trying again may help."""


class Declined(McplockError):
    """The server was reached, and would not take this message."""


def connection_error(error: BaseException, url: httpx2.URL, redact: Callable[[str], str]) -> McplockError:
    place = redact(origin(url))
    if distrust := caused_by(error, ssl.SSLCertVerificationError):
        return McplockError(
            f"The certificate of {place} is not trusted: {redact(distrust.verify_message)}",
            "For a private certificate authority, set SSL_CERT_FILE to its PEM file.",
        )
    if isinstance(error, httpx2.LocalProtocolError):  # its text would show the header's value
        return McplockError("The request cannot be sent, because a header in it is not valid.")
    reason = redact(_reason(error))[:QUOTED_CHARACTERS].rstrip(".")
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        hint = "Check that the server is running, its URL, and any HTTPS_PROXY or NO_PROXY setting."
        return Interrupted(f"The server cannot be reached at {place}: {reason}.", hint)
    return Interrupted(f"The server broke off its answer: {reason}.")


def caused_by(error: BaseException, kind: type[Fault]) -> Fault | None:
    return next((cause for cause in _causes(error) if isinstance(cause, kind)), None)


def origin(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _reason(error: BaseException) -> str:
    if isinstance(error, httpx2.ConnectTimeout):
        return f"no connection within {CONNECT_SECONDS:.0f} s"
    if isinstance(error, httpx2.ProxyError):
        return f"the proxy answered {error}"
    if caused_by(error, ConnectionRefusedError):
        return "connection refused"
    *_, deepest = _causes(error)
    return str(caused_by(error, ssl.SSLError) or deepest) or str(error) or "it was closed"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        error = members[0] if members else error.__cause__ or error.__context__
