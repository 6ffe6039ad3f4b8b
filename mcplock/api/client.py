"""`guard`: putting an `mcp.Client` behind the lock, from its start to its end."""

import dataclasses
import logging
from contextlib import AsyncExitStack
from typing import NamedTuple, Self, TypeVar

from mcp import Client, ClientSession, StdioServerParameters
from mcp.client import NotificationFilter

from mcplock.alarms import Alarms
from mcplock.api import sdk
from mcplock.api.arguments import StrPath, audit_folder, explained, project_for
from mcplock.api.link import Link
from mcplock.api.survey import Survey
from mcplock.configs import values
from mcplock.core.guard.machine import Guard
from mcplock.core.launch.model import Launch
from mcplock.enforcer import Enforcer, token
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.transport.channel import Endpoint
from mcplock.watch import Watch

ClientT = TypeVar("ClientT", bound=Client)


class _Settings(NamedTuple):
    project: Project
    server: str
    strict: bool
    audit: bool
    audit_folder: str | None


def guard(
    client: ClientT,
    server: str,
    *,
    lock: StrPath | None = None,
    policy: StrPath | None = None,
    strict: bool = False,
    audit: bool | StrPath = False,
) -> ClientT:
    """Make a client that has not yet connected see and call only what the lock approves for `server`.

        async with mcplock.guard(Client(url), "tickets") as client:
            tools = await client.list_tools()

    The client itself is changed, and returned. What has drifted is hidden; with `strict`, connecting raises
    DriftError instead. Connecting raises McplockError, and starts nothing, if the lock cannot be used.
    `audit` is True for a log in the user's state folder, or the log's folder.
    """
    with explained():
        if not isinstance(client, Client):
            given = f"{type(client).__module__}.{type(client).__name__}"
            raise McplockError(
                f"guard takes an mcp.Client, not a {given}.", "For other clients use mcplock.proxy_command."
            )
        sdk.require_support(client)
        if isinstance(client, _Guarded):
            raise McplockError("This client is already guarded.", "Call guard once for each client.")
        if client._entered:
            raise McplockError(
                "This client has already connected, and may have seen what is not approved.",
                "Guard a new one first: `async with mcplock.guard(Client(...), NAME) as client`.",
            )
        settings = _Settings(
            project_for(server, lock, policy), server, strict, bool(audit), audit_folder(audit)
        )
    # In place, so that no unguarded client is left over to be used by mistake.
    client.__class__ = type(type(client).__name__, (_Guarded, type(client)), {"_settings": settings})
    return client


class _Guarded(Client):
    _settings: _Settings
    _link: Link

    async def __aenter__(self) -> Self:
        if self._entered:
            await super().__aenter__()  # raises the SDK's own error
        with explained():
            if self.prior_discover:
                raise McplockError(
                    "A guarded client cannot use prior_discover, whose instructions are no longer raw.",
                    "Leave it out, so that the server is asked.",
                )
            watch = Watch(self._settings.project.again(), self._settings.server)
            enforcer = _enforcer(self._settings, watch, _launch_of(self.server))
            survey = Survey() if self._settings.strict else None
            self._link = Link(enforcer, survey)
            try:
                if await self._started():
                    return self
            except BaseException as error:
                self._link.close("the connection failed")
                # A refused handshake arrives wrapped in the SDK's exception groups, and is replaced below.
                if not (isinstance(error, Exception) and enforcer.guard.refusing):
                    raise
            if survey:
                survey.raise_for_drift(watch.project, enforcer.guard)
            raise _refused(watch, enforcer.guard.refusing or (survey.objection if survey else ""))

    async def _started(self) -> bool:
        await super().__aenter__()
        started = False
        try:
            if self._settings.strict and self.mode not in ("auto", "legacy"):
                await self.session.send_discover(self.mode)  # a pinned version skips it, and the instructions
            started = await self._link.start()
        finally:
            if not started:
                await super().__aexit__(None, None, None)
        return started

    async def _build_session(self, exit_stack: AsyncExitStack) -> ClientSession:
        link, folded = self._link, self._folded_extensions
        exit_stack.callback(link.close, "the client closed")
        # Extensions' middleware runs inside the application's, and the guard must be nearest the wire.
        last = [*folded.middleware, link.send, NotificationFilter(link.notified)]
        self._folded_extensions = dataclasses.replace(folded, middleware=last)
        self._response_cache = None  # a hit would run no middleware
        session = await super()._build_session(exit_stack)
        link.session = sdk.Session(session, link.asked)
        return session


def _enforcer(settings: _Settings, watch: Watch, launch: Launch | None) -> Enforcer:
    """The launch is the application's own choice. It is logged, and tells which values are secrets."""
    trust = watch.trust()
    private, secrets = values.hidden(launch, {}) if launch else ((), ())
    endpoint = Endpoint(settings.server, "", (), None, {}, "", {}, private, secrets)
    alarms = Alarms(watch.project, settings.server, logging.getLogger("mcplock").warning, endpoint)
    log = None
    if settings.audit:
        from mcplock.audit.log import AuditLog

        log = AuditLog(
            settings.audit_folder,
            server=settings.server,
            launch=launch.pinned() if launch else None,
            lock_digest=watch.project.lock.digest,
            redact=endpoint.redact,
        )
    return Enforcer(Guard(trust, token=token, strict=settings.strict), watch, alarms, log, None)


def _launch_of(target: object) -> Launch | None:
    if isinstance(target, StdioServerParameters):
        variables = tuple((target.env or {}).items())
        return Launch("stdio", target.command, tuple(target.args), cwd=str(target.cwd or ""), env=variables)
    return Launch("http", url=target) if isinstance(target, str) else None


def _refused(watch: Watch, reason: str) -> McplockError:
    return McplockError(
        f'The server "{watch.server}" was refused: {reason.rstrip(".")}.',
        f"`{watch.project.command('verify', watch.server)}` shows why.",
    )
