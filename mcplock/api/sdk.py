"""What the guard needs from the SDK's session, and its middleware does not offer. All of it is private there."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextvars import ContextVar
from typing import Any, TypeAlias

from mcp import Client, ClientSession
from mcp.shared.dispatcher import CallOptions
from mcp.types import JSONRPCNotification

from mcplock import limits
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError

Params: TypeAlias = Mapping[str, Any] | None
Asked: TypeAlias = Callable[[str, Params, Callable[[], Awaitable[Json]]], Awaitable[Json]]

_OF_CLIENT = ("_build_session", "_entered", "_folded_extensions", "_response_cache")
_OF_SESSION = ("_intercept_notification", "_on_notify", "_on_request", "_run_middleware")
_options: ContextVar[CallOptions] = ContextVar("mcplock_options")


def require_support(client: Client) -> None:
    """A hook that has moved must never leave a client that only looks guarded."""
    missing = [name for name in _OF_CLIENT if not hasattr(client, name)]
    missing += [name for name in _OF_SESSION if not hasattr(ClientSession, name)]
    if missing:
        raise McplockError(
            f"This version of the mcp package cannot be guarded, as it has no {missing[0]}.",
            "Use mcp 2.4, or mcplock.proxy_command.",
        )


def options() -> CallOptions:
    """The timeout, and any chosen id, of the request that is passing through the middleware."""
    return _options.get({})


class Session:
    """Make it before the session is entered."""

    def __init__(self, session: ClientSession, asked: Asked) -> None:
        """`asked` gets the server's requests raw. The sampling callback would see them only as models."""
        self._session: Any = session
        self.injecting = False
        on_request, run_middleware = session._on_request, session._run_middleware

        async def guarded_request(context: Any, method: str, params: Params) -> Json:
            return await asked(method, params, lambda: on_request(context, method, params))

        async def with_options(method: str, params: Params, given: CallOptions, write: Any) -> Json:
            before = _options.set(given)
            try:
                return await run_middleware(method, params, given, write)
            finally:
                _options.reset(before)

        vars(session).update(_on_request=guarded_request, _run_middleware=with_options)

    def spawn(self, task: Callable[..., Coroutine[Any, Any, None]], *arguments: object) -> None:
        """Run a task until it ends or the session does."""
        self._session._task_group.start_soon(task, *arguments)

    def stamped(self, request: Json) -> tuple[Json, CallOptions]:
        """The request as the connection's era wants it, and its HTTP headers."""
        request = request | {"params": dict(request.get("params") or {})}
        given = CallOptions(timeout=self._session._session_read_timeout_seconds or limits.FETCH_SECONDS)
        self._session._stamp(request, given)
        return request, given

    async def request(self, request: Json) -> Json:
        """Past all middleware, which could otherwise answer in the server's place."""
        request, given = self.stamped(request)
        return await self._session._dispatcher.send_raw_request(request["method"], request["params"], given)

    def inject(self, message: Json) -> None:
        """Deliver a notification as if the server had sent it, through the application's filters too."""
        self.injecting = True
        try:
            passed = self._session._dispatcher.notify_filter(JSONRPCNotification(**message))
        finally:
            self.injecting = False
        if passed and not self._session._intercept_notification(passed.method, passed.params):
            self.spawn(self._session._on_notify, None, passed.method, passed.params)
