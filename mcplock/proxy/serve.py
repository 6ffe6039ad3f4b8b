"""Starting the proxy. The server starts as soon as its launch has matched, and the rest loads meanwhile."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from typing import IO, TYPE_CHECKING, NamedTuple

from mcplock import limits
from mcplock.configs import resolve
from mcplock.core import verify
from mcplock.core.items import LAUNCH, Definition
from mcplock.core.results import UNCHECKED
from mcplock.core.trust import Trust
from mcplock.errors import McplockError
from mcplock.project import Project
from mcplock.transport import lines
from mcplock.transport.channel import Channel, Endpoint, connect
from mcplock.watch import Watch, usable

if TYPE_CHECKING:
    from mcplock.audit.log import AuditLog
    from mcplock.core.guard.machine import Guard


class Options(NamedTuple):
    server: str
    argv: Sequence[str] = ()
    strict: bool = False
    confirm: bool = False
    audit: bool = True
    audit_dir: str | None = None
    timeout: float = limits.CONFIRM_SECONDS


def serve(project: Project, options: Options, say: Callable[[str], object]) -> int:
    reader = open(0, "rb", lines.BUFFER_BYTES, closefd=False)  # noqa: SIM115 - a thread blocks on it to the end
    writer = open(1, "wb", closefd=False)  # noqa: SIM115
    watch, channel = Watch(project, options.server), None
    try:
        launch, endpoint = _approved_launch(project, options)
        channel = connect(endpoint, proxying=True)
        # Hashing lets go of the interpreter, so a large lock is hashed while the rest loads.
        hashing = threading.Thread(target=lambda: options.audit and project.lock.digest)
        hashing.start()
        trust = watch.trust(launch)
    except McplockError as error:
        if channel:
            channel.close()
        return _turn_away(project, options, error, say, reader, writer)

    from mcplock.alarms import Alarms
    from mcplock.enforcer import Enforcer
    from mcplock.proxy.relay import Relay

    if note := resolve.withheld(endpoint, os.environ):
        say(f"mcplock: {note}")
    guard, alarms = _guard(trust, options, channel), Alarms(project, options.server, say, endpoint)
    hashing.join()
    log = _audit_log(options, launch, project.lock.digest, endpoint.redact) if options.audit else None
    enforcer = Enforcer(guard, watch, alarms, log, launch)
    return Relay(enforcer, alarms, channel, reader, writer).run()


def _approved_launch(project: Project, options: Options) -> tuple[Definition, Endpoint]:
    if options.server not in project.lock:
        raise project.unknown(options.server, project.lock.names)
    trust = usable(project.trust(project.lock.entry_to_launch(options.server)))
    if not trust.approved(LAUNCH):
        why = next(
            (f": {one.reason}" for one in verify.waiting(trust) if one.item == LAUNCH and one.reason), ""
        )
        raise McplockError(
            f"The launch of {options.server} is not approved{why}.", f"Run `{project.command('review')}`."
        )
    launch, endpoint = resolve.for_proxy(
        options.server, trust.launches(), options.argv, project.root, os.environ
    )
    return Definition.of(launch.as_json()), endpoint


def _guard(trust: Trust, options: Options, channel: Channel) -> "Guard":
    from mcplock.core.guard.machine import Guard
    from mcplock.enforcer import token

    if not options.confirm:
        return Guard(trust, token=token, strict=options.strict, carries=channel.carries)
    from mcplock.core.guard.confirm import ConfirmingGuard
    from mcplock.proxy.question import describe

    return ConfirmingGuard(
        trust,
        describe=lambda call: describe(options.server, call),
        clock=time.monotonic,
        patience=options.timeout,
        token=token,
        strict=options.strict,
        carries=channel.carries,
    )


def _audit_log(
    options: Options, launch: Definition | None, lock_digest: str, redact: Callable[[str], str]
) -> "AuditLog":
    from mcplock.audit.log import AuditLog

    return AuditLog(
        options.audit_dir, server=options.server, launch=launch, lock_digest=lock_digest, redact=redact
    )


def _turn_away(
    project: Project,
    options: Options,
    error: McplockError,
    say: Callable[[str], object],
    reader: IO[bytes],
    writer: IO[bytes],
) -> int:
    """With no server to talk to, answer each request with the cause, which clients show as a failed start."""
    from mcplock.alarms import Alarms
    from mcplock.core import strictjson
    from mcplock.core.events import ToClient
    from mcplock.core.guard.machine import Guard
    from mcplock.core.lock import Entry
    from mcplock.core.policy import Policy
    from mcplock.enforcer import Enforcer, token

    alarms = Alarms(project, options.server, say, None)
    alarms.error(error)
    guard = Guard(Trust(Entry(options.server, {}), Policy(), project.now), token=token)
    log = _audit_log(options, None, "", str) if options.audit else None
    enforcer = Enforcer(guard, Watch(project, options.server), alarms, log, None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the log is closed
    enforcer.carry_out(guard.lock_out(error.message))
    with contextlib.suppress(OSError, KeyboardInterrupt):
        for line in () if reader.isatty() else lines.read_lines(reader):
            for message in enforcer.carry_out(guard.from_client(line or b"")):
                if isinstance(message, ToClient):
                    lines.write_line(writer, strictjson.dumps(message.message))
    enforcer.close("nothing could pass")
    return UNCHECKED
