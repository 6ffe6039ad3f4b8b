"""Finding out which era a server speaks, and opening in it.

The era must not depend on how fast the server starts, since one server can list differently in each.
"""

from typing import Literal, TypeAlias

from mcplock import __version__
from mcplock.core import protocol
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.fetcher.session import Ended, Session

# probe: either era, and mind silence. modern: the same, but the server is known to answer.
Way: TypeAlias = Literal["probe", "modern", "legacy"]

PROBE_SECONDS = 1.5
_CLIENT = {"name": "mcplock", "version": __version__}
# Servers list more tools to a client that can do more.
_CAPABILITIES = {
    "roots": {"listChanged": True},
    "sampling": {"tools": {}},
    "elicitation": {"form": {}, "url": {}},
}
_INITIALIZE = {
    "protocolVersion": protocol.LEGACY_VERSIONS[0],
    "capabilities": _CAPABILITIES,
    "clientInfo": _CLIENT,
}
_META = {
    protocol.VERSION_KEY: protocol.MODERN_VERSIONS[0],
    protocol.CAPABILITIES_KEY: _CAPABILITIES,
    protocol.CLIENT_KEY: _CLIENT,
}


class Restart(Exception):
    """This process is spoilt; open a fresh one in another way."""

    def __init__(self, way: Way) -> None:
        self.way = way


def open_session(session: Session, way: Way) -> Json:
    """The result of `server/discover` or `initialize`, with the capabilities and the instructions."""
    if way == "legacy" or session.endpoint.transport == "sse":
        return _initialize(session)
    try:
        discovered, initialized = _probe(session, mind_silence=way == "probe")
        if _speaks_modern(dig(discovered, "error", "data", "supported")):  # a refusal that invites a retry
            discovered, _ = _probe(session, mind_silence=False)
        if not _speaks_modern(dig(discovered, "result", "supportedVersions")):
            return _initialize(session, initialized)
    except Ended:
        if session.endpoint.transport != "stdio":
            raise
        raise Restart("legacy") from None  # early SDKs die of the probe
    if initialized and "result" in initialized:
        raise Restart("modern")  # it was only slow, and has now committed to the legacy era
    session.meta = _META
    return discovered["result"]


def _probe(session: Session, *, mind_silence: bool) -> tuple[Json, Json]:
    """The answers to `server/discover` and, if silence made us send it too, to `initialize`.

    Silence means a slow start or a server that ignores unknown methods. Asking again settles it
    without killing a cold install.
    """
    discover = session.ask("server/discover", {"_meta": _META})
    if not (mind_silence and session.endpoint.transport == "stdio"):
        return session.answer()[1], None
    asked: list[int] = []
    timer = session.after(
        session.patience(PROBE_SECONDS), lambda: asked.append(session.ask("initialize", _INITIALIZE))
    )
    try:
        request_id, first = session.answer()
    finally:
        timer.cancel()
        timer.join()
    if request_id == discover:
        return first, session.answer()[1] if asked else None
    if dig(first, "error", "code") == protocol.UNSUPPORTED_VERSION:
        return session.answer()[1], first
    session.forget(discover)
    return None, first


def _speaks_modern(versions: Json) -> bool:
    return isinstance(versions, list) and protocol.MODERN_VERSIONS[0] in versions


def _initialize(session: Session, answer: Json = None) -> Json:
    if answer is None:
        session.ask("initialize", _INITIALIZE)
        answer = session.answer()[1]
    if "error" in answer:
        if answer["error"].get("code") == protocol.UNSUPPORTED_VERSION:
            session.fail(
                f"The server speaks no protocol version that we do: {str(dig(answer, 'error', 'data'))[:200]}.",
                "Upgrade mcplock.",
            )
        session.refusal("initialize", answer["error"])
    session.tell("notifications/initialized")
    return answer["result"]
