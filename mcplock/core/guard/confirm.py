"""A guard that lets a person see each call that may write, before it runs.

Questions and tickets are named by tokens that only the client ever sees, and each is used once.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from mcplock import limits
from mcplock.core import canonical, protocol
from mcplock.core.events import Action, Call, Confirmed, RequestId, ToClient
from mcplock.core.guard.machine import Guard
from mcplock.core.guard.methods import CANCELLED
from mcplock.core.guard.refusals import TELL, refuse
from mcplock.core.items import may_write
from mcplock.core.protocol import dig
from mcplock.core.strictjson import BadJson, Json
from mcplock.core.trust import Trust

MAX_QUESTIONS = 100
_PREFIX = "mcplock-confirm-"
_STEP_KEYS = ("requestState", "inputResponses")
_FORM = {
    "type": "object",
    "properties": {"run": {"type": "boolean", "title": "Run this call", "default": False}},
    "required": ["run"],
}
_REASONS = {
    "no": "the user declined this call",
    "cancel": "the user did not confirm this call",
    "timeout": "the user did not confirm this call in time",
    "cannot-ask": "this call needs the user's confirmation, and this client cannot ask for it in a form",
}


class _Question(NamedTuple):
    call: Call
    deadline: float


class ConfirmingGuard(Guard):
    def __init__(
        self,
        trust: Trust,
        *,
        token: Callable[[], str],
        describe: Callable[[Call], str],
        clock: Callable[[], float],
        patience: float,
        **rest: Any,
    ) -> None:
        super().__init__(trust, token=token, **rest)
        self._token = token
        self._describe = describe
        self._clock = clock
        self._patience = patience
        self._legacy_capabilities: Json = None
        self._questions: dict[str, _Question] = {}
        # By request id, the fingerprint of the call that a person said yes to.
        self._confirmed: dict[str, str] = {}
        self._running: dict[str, str] = {}
        self._next_steps: dict[tuple[str, str], float] = {}  # a confirmed call that the server has paused

    def tick(self) -> list[Action]:
        now = self._clock()
        self._running = {key: what for key, what in self._running.items() if self._at_server.find(key)}
        self._confirmed = {key: what for key, what in self._confirmed.items() if key in self._lister.held}
        self._next_steps = {step: deadline for step, deadline in self._next_steps.items() if deadline > now}
        late = [token for token, question in self._questions.items() if question.deadline <= now]
        return [action for token in late for action in self._withdraw(token, "timeout")]

    def fail(self, request_id: RequestId | None, reason: str) -> list[Action]:
        actions = super().fail(request_id, reason)
        for token in list(self._questions) if request_id is None else ():
            call = self._questions[token].call
            actions += self._withdraw(token, "cancel", answer_client=False)
            actions += [] if _is_modern(call) else refuse(call.request.message, reason)
        return actions

    def server_message(self, message: Json, line: bytes | None = None) -> list[Action]:
        what = None if "method" in message else self._running.pop(str(message.get("id")), None)
        if what and dig(message, "result", "resultType") == "input_required":
            self._next_steps[what, _state(message["result"])] = self._clock() + self._patience
        return super().server_message(message, line)

    def client_message(self, message: Json, line: bytes | None = None) -> list[Action]:
        method, params = message.get("method"), message.get("params")
        if method is None and message.get("id") in self._questions:
            return self._answered(self._questions.pop(message["id"]), message.get("result"), None)
        if method and "id" in message and str(message["id"]) not in self._lister.held:
            self._confirmed.pop(str(message["id"]), None)  # a new request never inherits a yes
        if method == "initialize":
            self._legacy_capabilities = dig(params, "capabilities")
        elif method == CANCELLED:
            for token, (call, _) in self._questions.items():
                if str(call.id) == str(dig(params, "requestId")) and not _is_modern(call):
                    return self._withdraw(token, "cancel", answer_client=False)
        elif method == "tools/call" and "id" in message and _is_ours(state := dig(params, "requestState")):
            if question := self._questions.pop(state, None):
                return self._answered(question, dig(params, "inputResponses", state), message)
            return refuse(message, "this confirmation has expired or was used already")
        return super().client_message(message, line)

    def _let_through(self, call: Call) -> list[Action]:
        if call.item.kind != "tool" or not may_write(call.definition.value):
            return super()._let_through(call)
        try:
            what = _fingerprint(call)
        except BadJson:
            return refuse(call.request.message, "its arguments cannot be shown exactly")
        params = call.request.message["params"]
        is_step = any(key in params for key in _STEP_KEYS)
        continues = is_step and self._next_steps.pop((what, _state(params)), 0) > self._clock()
        if self._confirmed.pop(str(call.id), None) == what or continues:
            self._running[str(call.id)] = what
            return super()._let_through(call)
        return self._ask(call)

    def _ask(self, call: Call) -> list[Action]:
        message = call.request.message
        modern = dig(message, "params", "_meta", protocol.CAPABILITIES_KEY)
        elicitation = dig(modern if _is_modern(call) else self._legacy_capabilities, "elicitation")
        if not isinstance(elicitation, dict) or (elicitation and "form" not in elicitation):
            return self._not_confirmed(call, "cannot-ask", message)
        if len(self._questions) >= MAX_QUESTIONS or len(call.request.line or b"") > limits.CONFIRM_BYTES:
            return refuse(message, "too much is waiting for the user's confirmation")
        token = _PREFIX + self._token()
        self._questions[token] = _Question(call, self._clock() + self._patience)
        params = {"message": self._describe(call), "requestedSchema": _FORM}
        if not _is_modern(call):
            return [ToClient(protocol.request(token, "elicitation/create", params))]
        requests = {token: {"method": "elicitation/create", "params": {"mode": "form"} | params}}
        paused = {"resultType": "input_required", "inputRequests": requests, "requestState": token}
        return [ToClient(protocol.result(call.id, paused))]

    def _answered(self, question: _Question, result: Json, retry: Json) -> list[Action]:
        """`retry` is the modern era's repetition of the call, which carries the answer."""
        call, asked = question.call, question.call.request.message
        message = retry or asked
        if question.deadline <= self._clock():
            return self._not_confirmed(call, "timeout", message)
        if (answer := _answer(result)) != "yes":
            return self._not_confirmed(call, answer, message)
        if retry:  # the server gets its own steps back, and nothing of ours
            params = {key: value for key, value in retry["params"].items() if key not in _STEP_KEYS}
            steps = {key: value for key, value in asked["params"].items() if key in _STEP_KEYS}
            message = retry | {"params": params | steps}
        self._confirmed[str(message["id"])] = _fingerprint(call)
        # The guard judges it afresh: the tool may have changed while the person was reading.
        # It is sent as it was parsed, and so as it was shown.
        actions = super().client_message(message)
        return [Confirmed(call.item, call.definition.digest, "yes", call.arguments), *actions]

    def _withdraw(
        self, token: str, answer: Literal["cancel", "timeout"], *, answer_client: bool = True
    ) -> list[Action]:
        call = self._questions.pop(token).call
        if _is_modern(call):
            return self._not_confirmed(call, answer, None)
        dismissal = ToClient(protocol.notification(CANCELLED, {"requestId": token}))
        return [
            dismissal,
            *self._not_confirmed(call, answer, call.request.message if answer_client else None),
        ]

    def _not_confirmed(
        self, call: Call, answer: Literal["no", "cancel", "timeout", "cannot-ask"], waiting: Json
    ) -> list[Action]:
        logged = Confirmed(call.item, call.definition.digest, answer, call.arguments)
        return [logged, *(refuse(waiting, _REASONS[answer], advice=TELL) if waiting else ())]


def _answer(result: Json) -> Literal["yes", "no", "cancel", "cannot-ask"]:
    action, run = dig(result, "action"), dig(result, "content", "run")
    if action != "accept":
        return "no" if action == "decline" else "cancel"
    # Some clients accept every form without showing it, and then leave out the required field.
    if not isinstance(run, bool):
        return "cannot-ask"
    return "yes" if run else "no"


def _is_ours(state: Json) -> bool:
    return isinstance(state, str) and state.startswith(_PREFIX)


def _is_modern(call: Call) -> bool:
    return protocol.modern_version(call.request.message) is not None


def _fingerprint(call: Call) -> str:
    return canonical.digest([call.definition.digest, call.arguments])


def _state(fields: Json) -> str:
    return repr(fields.get("requestState"))
