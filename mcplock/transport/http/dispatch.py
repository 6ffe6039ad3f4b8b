"""Which HTTP transport a message takes, and when: in order where that matters, and otherwise at once."""

import asyncio
from collections.abc import Coroutine

from mcplock.core import protocol, strictjson
from mcplock.core.protocol import dig, modern_version
from mcplock.errors import McplockError
from mcplock.transport.channel import Failure
from mcplock.transport.http.envelope import RequestId, as_id
from mcplock.transport.http.exchange import Outgoing, Refusal
from mcplock.transport.http.faults import Declined
from mcplock.transport.http.httpsse import HttpSse, NoSuchStream
from mcplock.transport.http.inbox import Inbox
from mcplock.transport.http.remote import Remote
from mcplock.transport.http.streamable import Call, Streamable

REQUESTS_AT_ONCE = 128  # each needs a connection of its own; more wait their turn
OTHERS_AT_ONCE = 16  # apart, so that calls that wait for a response of ours cannot keep it out
NOTIFICATION_SECONDS = 5.0  # how long a notification holds back what follows it
LINGER_SECONDS = 1.0  # a stream that ends this soon after its answer leaves a connection to use again

# A failure with no id ends every open request, which a lost notification must not do.
NO_REQUEST = "mcplock: a notification"


class Dispatcher:
    """Lives on the event loop."""

    def __init__(self, remote: Remote, inbox: Inbox, *, sse: bool, proxying: bool) -> None:
        self._remote = remote
        self._inbox = inbox
        self._streamable = Streamable(remote, inbox, proxying=proxying)
        self._proxying = proxying
        self._sse_only = sse
        self._sse: HttpSse | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._requests: dict[RequestId, asyncio.Task[None]] = {}
        self._request_slots = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._other_slots = asyncio.Semaphore(OTHERS_AT_ONCE)
        self._barrier: asyncio.Future[None] | None = None  # what the next message has to wait for
        self.modern_version: str | None = None  # of the last request; other messages don't state theirs

    def submit(self, outgoing: Outgoing) -> None:
        request_id = outgoing.request_id
        if self._inbox.ending or (outgoing.method == "notifications/cancelled" and self._cancel(outgoing)):
            outgoing.taken()
            return
        if request_id is not None:
            version = modern_version(outgoing.message)
            self.modern_version = version if isinstance(version, str) and not self._sse_only else None
        answer = None if request_id is None else self._inbox.expect(request_id, outgoing.method)
        call = Call(outgoing, answer, self.modern_version)
        # A response waits for nothing, since the server may be holding back everything else for it.
        task = self._start(self._run(call, self._barrier if outgoing.method else None))
        task.add_done_callback(lambda _: outgoing.taken())
        if request_id is not None and answer:
            self._requests[request_id] = task
            answer.add_done_callback(lambda _: self._wind_down(request_id, task))
        if outgoing.method == "initialize" or (outgoing.method and request_id is None):
            self._barrier = self._start(self._hold(self._barrier, call, task))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await (self._sse or self._streamable).close()
        await self._remote.close()

    def _start(self, work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _cancel(self, outgoing: Outgoing) -> bool:
        """Close the request's stream, and say whether that is all that the era asks for."""
        request_id = as_id(dig(outgoing.message, "params", "requestId"))
        if request_id is not None and self._inbox.settle(request_id):
            self._requests[request_id].cancel()
        return self.modern_version is not None

    def _wind_down(self, request_id: RequestId, task: "asyncio.Task[None]") -> None:
        if self._requests.get(request_id) is task:
            del self._requests[request_id]
        if not task.done():
            timer = task.get_loop().call_later(LINGER_SECONDS, task.cancel)
            task.add_done_callback(lambda _: timer.cancel())

    async def _hold(
        self, before: "asyncio.Future[None] | None", call: Call, task: "asyncio.Task[None]"
    ) -> None:
        if before:
            await asyncio.wait([before])
        await asyncio.wait([call.answer or task], timeout=None if call.answer else NOTIFICATION_SECONDS)

    async def _run(self, call: Call, barrier: "asyncio.Future[None] | None") -> None:
        if barrier and not barrier.done():
            await asyncio.wait([barrier])
        try:
            async with self._request_slots if call.answer else self._other_slots:
                await self._post(call)
            return
        except McplockError as error:
            cause = error
        except Exception as error:  # nobody awaits this task, so the request would otherwise hang
            cause = McplockError(f"The server could not be called: {self._remote.redact(repr(error))}")
        if not (call.answer and call.answer.done()):  # else its id may be another request's by now
            await self._fail(call.outgoing, cause)

    async def _fail(self, outgoing: Outgoing, cause: McplockError) -> None:
        request_id, declined = outgoing.request_id, isinstance(cause, Declined)
        if declined and outgoing.method == "server/discover":
            # No fault, but a legacy server. Over stdio it would say this, and the client tries `initialize`.
            unknown = protocol.error(request_id, protocol.METHOD_NOT_FOUND, cause.message)
            await self._inbox.deliver(strictjson.dumps(unknown))
        elif request_id is not None:
            await self._inbox.fail(Failure(request_id, cause))
        elif self._proxying or not declined:  # a fetch may still get its lists
            await self._inbox.report(Failure(NO_REQUEST if outgoing.method else None, cause))

    async def _post(self, call: Call) -> None:
        outgoing = call.outgoing
        if not self._sse_only:
            refusal = await self._streamable.post(call)
            if refusal is None:
                return
            if not (outgoing.method == "initialize" and await self._falls_back(refusal)):
                await refusal.report(outgoing, self._remote, self._inbox)
                return
        if outgoing.method == "server/discover":  # some of these servers exit when they are asked
            raise Declined("The server speaks HTTP+SSE, which opens with initialize.")
        if self._sse is None or self._sse.failed_to_open():
            self._sse = HttpSse(self._remote, self._inbox)
        await self._sse.post(outgoing)

    async def _falls_back(self, refusal: Refusal) -> bool:
        if refusal.response.status_code not in (400, 404, 405) or refusal.is_modern:
            return False
        stream = HttpSse(self._remote, self._inbox)
        try:
            await stream.opened()
            self._sse, self._sse_only = stream, True
        except NoSuchStream:
            pass  # the answer to the POST says more
        finally:
            if self._sse is not stream:
                await stream.close()
        return self._sse_only
