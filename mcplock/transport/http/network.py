"""HTTP clients that use this machine's proxies and certificate authorities."""

import functools
import os
import ssl
import threading
import urllib.request

import httpx2

from mcplock import __version__
from mcplock.errors import McplockError

CONNECT_SECONDS = 30.0
IDLE_SECONDS = 4.0  # uvicorn and Node close at 5 s, and a call that meets the close cannot safely be repeated

# httpx2 reads SSL_CERT_FILE and SSL_CERT_DIR. These are what people have set for their MCP clients.
EXTRA_AUTHORITIES = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")

_loading = threading.Lock()


def new_client(*, tls: bool = True) -> httpx2.AsyncClient:
    """Loading the authorities is slow, so a client made without `tls` trusts none."""
    with _loading:
        context = _tls_context(tls)
    try:
        return httpx2.AsyncClient(
            verify=context,
            trust_env=_has_proxy(),
            headers={"User-Agent": f"mcplock/{__version__}"},
            # A call may take as long as it likes; the fetcher and the MCP client have their own timeouts.
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(
                max_connections=None, max_keepalive_connections=20, keepalive_expiry=IDLE_SECONDS
            ),
        )
    except (ValueError, ImportError, httpx2.InvalidURL):  # their texts can hold the proxy's password
        raise McplockError(
            "A proxy setting cannot be used.",
            "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY take an http:// or https:// URL, and NO_PROXY takes hosts.",
        ) from None


@functools.cache
def _has_proxy() -> bool:
    """Each client would otherwise search the whole environment again."""
    return not urllib.request.getproxies().keys().isdisjoint(("http", "https", "all"))


@functools.cache
def _tls_context(tls: bool) -> ssl.SSLContext:
    if not tls:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    variable = "SSL_CERT_FILE"
    try:
        context = httpx2.create_ssl_context()
        loaded = {"", os.environ.get(variable)}  # these tend to name one file, and each load takes 20 ms
        for variable in EXTRA_AUTHORITIES:
            if (path := os.environ.get(variable, "")) not in loaded:
                context.load_verify_locations(path)
                loaded.add(path)
    except OSError as error:
        raise McplockError(
            f"The certificates in {variable} cannot be read: {error.strerror}",
            f"Set {variable} to the path of a PEM file.",
        ) from None
    return context
