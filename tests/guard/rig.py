"""A guard between two lists of lines, with the test playing both the client and the server."""

import itertools
import json
from datetime import UTC, datetime

from mcplock.core import protocol, strictjson
from mcplock.core.events import Blocked, Call, ToClient, ToServer
from mcplock.core.guard.confirm import ConfirmingGuard
from mcplock.core.guard.machine import Guard
from mcplock.core.items import INSTRUCTIONS, PROMPTS, TEMPLATES, TOOLS, Definition, Item, identify
from mcplock.core.lock import Approval, Denial, Entry, Pin, Variant
from mcplock.core.policy import Policy
from mcplock.core.trust import Trust
from tests.support.workspace import tool

NOW = datetime(2030, 1, 1, tzinfo=UTC)
PATIENCE = 60
READ, WRITE = tool("read", annotations={"readOnlyHint": True}), tool("write")
CHANGED = tool("write", "POISON")
LIST_CHANGED = {"method": "notifications/tools/list_changed"}


def trusting(*tools, prompts=(), templates=(), instructions=None, denied=(), frozen=(), expires=None):
    listed = [(TOOLS, tools), (PROMPTS, prompts), (TEMPLATES, templates)]
    approved = [(identify(listing, value), value) for listing, values in listed for value in values]
    if instructions:
        approved.append((INSTRUCTIONS, instructions))
    pins = {}
    for item, value in approved:
        paths = tuple(frozen) if item != INSTRUCTIONS else ()
        variant = Variant(Definition.of(value), (Approval("ada", expires=expires),), paths)
        pins[item] = Pin((*pins.get(item, Pin()).variants, variant))
    for name in denied:
        pins[Item("tool", name)] = pins.get(Item("tool", name), Pin())._replace(denial=Denial("ada"))
    return Trust(Entry("srv", pins), Policy(), NOW)


def wire(message):
    return message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()


class Rig:
    def __init__(self, trust, era="legacy", *, strict=False, confirm=False, capabilities=None):
        self.era, self.time = era, 0
        self.capabilities = {"elicitation": {}} if capabilities is None else capabilities
        self._ids, tokens = itertools.count(1), itertools.count()
        options = {"token": lambda: f"token{next(tokens)}", "strict": strict}
        if confirm:
            options |= {"describe": lambda call: json.dumps(call.arguments), "clock": lambda: self.time}
            self.guard = ConfirmingGuard(trust, patience=PATIENCE, **options)
        else:
            self.guard = Guard(trust, **options)
        self.client_lines, self.server_lines, self.events = [], [], []

    def carry_out(self, actions):
        for action in actions:
            if isinstance(action, ToClient):
                self.deliver(self.client_lines, action.line or strictjson.dumps(action.message))
                continue
            if not isinstance(action, ToServer):
                self.events.append(action)
            sent = action.request if isinstance(action, Call) else action
            if isinstance(sent, ToServer):
                self.deliver(self.server_lines, sent.line or strictjson.dumps(sent.message))

    def deliver(self, lines, line):
        lines.append(line)

    def client(self, message):
        self.carry_out(self.guard.from_client(wire(message)))

    def server(self, message):
        self.carry_out(self.guard.from_server(wire(message)))

    def request(self, method, **params):
        """A request in the client's era, not yet sent."""
        if self.era == "modern":
            meta = {protocol.VERSION_KEY: "2026-07-28", protocol.CAPABILITIES_KEY: self.capabilities}
            params["_meta"] = meta | params.get("_meta", {})
        return {"id": next(self._ids), "method": method, "params": params}

    def ask(self, method, **params):
        request = self.request(method, **params)
        self.client(request)
        return request["id"]

    def call(self, name, arguments=None, **params):
        return self.ask("tools/call", name=name, arguments=arguments or {}, **params)

    def reply(self, method, **result):
        """Have the server answer the last request with this method."""
        self.server({"id": self.at_server(method)[-1]["id"], "result": result})

    def exchange(self, method, result, **params):
        request_id = self.ask(method, **params)
        self.server({"id": request_id, "result": result})
        return self.answer(request_id)

    def open(self, **result):
        result = {"capabilities": {"tools": {}}} | result
        if self.era == "modern":
            return self.exchange("server/discover", result)
        return self.exchange("initialize", result, capabilities=self.capabilities)

    def list(self, *tools, cursor=None, **result):
        params = {} if cursor is None else {"cursor": cursor}
        return self.exchange("tools/list", {"tools": list(tools), **result}, **params)["result"]

    def at_server(self, method=...):
        return [one for one in map(json.loads, self.server_lines) if method in (..., one.get("method"))]

    def at_client(self, method=...):
        return [one for one in map(json.loads, self.client_lines) if method in (..., one.get("method"))]

    def answer(self, request_id):
        """The one answer that the client has to a request; None if it is still waiting."""
        answers = [one for one in self.at_client(None) if one["id"] == request_id]
        assert len(answers) <= 1
        return answers[0] if answers else None

    def called(self):
        return [call["params"]["name"] for call in self.at_server("tools/call")]

    def leaked(self):
        return any(b"POISON" in line for line in self.client_lines)

    def noted(self, kind=Blocked):
        return [event for event in self.events if isinstance(event, kind)]
