"""The invariants over seeded random conversations, judged from the wire by a model of their own."""

import json
import random
import re
from collections import Counter

import pytest

from mcplock.core.guard.confirm import ConfirmingGuard
from mcplock.core.guard.lister import Lister
from mcplock.core.guard.screen import Screen
from mcplock.core.guard.shelf import Shelf
from mcplock.core.trust import Trust
from tests.guard.rig import PATIENCE, Rig, trusting, wire

CONVERSATIONS, STEPS = 1500, 80
NAMES, KINDS = "abc", ("tools", "prompts")
CALLS = {"tools/call": "tools", "prompts/get": "prompts"}
MARK = re.compile(r"<[^<>]+>")
YES = {"action": "accept", "content": {"run": True}}


def definition(kind, name, version, title="fixed"):
    """Each text is a mark that can be found in any line. A title other than `fixed` is never approved."""
    return {"name": name, "description": f"<{kind} {name} {version}>", "title": f"<{title}>"}


class Conversation(Rig):
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.strict, self.confirm = self.chance(0.25), self.chance(0.25)
        self.instructions = "<instructions 0>"  # as last sent
        self.honesty = self.random.choice([0.6, 0.9, 1])
        era = self.random.choice(["legacy", "modern"])
        super().__init__(self.new_lock(), era, strict=self.strict, confirm=self.confirm)
        self.owed = Counter()  # answers that the client waits for, by id
        self.unanswered = {}  # requests at the server, by id, each with the changes announced before it
        self.asked = set()  # the server's requests that wait for an answer
        self.questions = []  # requests at the client, and the modern era's paused calls
        self.calls, self.confirmed = {}, Counter()
        self.changes = Counter()
        self.last_listed, self.fresh = {}, set()
        self.drifted, self.passed = False, 0

    def chance(self, probability):
        return self.random.random() < probability

    def new_lock(self, *, clean=False):
        self.locked_out, self.drifted, self.frozen = False, False, self.chance(0.3)
        odds = (1, 0) if clean else (0.9, 0.2)
        tools, prompts = (
            [definition(kind, name, v) for name in NAMES for v in (0, 1) if self.chance(odds[v])]
            for kind in KINDS
        )
        self.denied = [name for name in NAMES if not clean and self.chance(0.1)]
        self.approved = {one["description"] for one in tools if one["name"] not in self.denied}
        instructions = self.instructions if clean else "<instructions 0>"
        self.approved |= {"<fixed>", instructions, *(one["description"] for one in prompts)}
        frozen = ["/title"] if self.frozen else []
        return trusting(*tools, prompts=prompts, instructions=instructions, denied=self.denied, frozen=frozen)

    def acceptable(self, listed):
        return listed["description"] in self.approved and (self.frozen or listed["title"] == "<fixed>")

    # The model

    def deliver(self, lines, line):
        message = json.loads(line)
        if lines is self.client_lines:
            self.reached_client(message, set(MARK.findall(line.decode())))
        elif "method" not in message:
            self.asked.discard(message["id"])
        elif "id" in message:
            self.unanswered[message["id"]] = message, self.changes.copy()
            if message["method"] in CALLS:
                self.reached_server(CALLS[message["method"]], message["params"])

    def reached_client(self, message, marks):
        assert marks <= (set() if self.locked_out else self.approved), "an unapproved definition was served"
        if "method" not in message:
            assert self.owed[message["id"]] > 0, "the client got an answer that it was not waiting for"
            self.owed[message["id"]] -= 1
            if token := message.get("result", {}).get("requestState"):
                self.questions.append((token, self.calls[message["id"]]))
        elif "id" in message:
            call = message["params"].get("message") if message["method"] == "elicitation/create" else None
            self.questions.append((message["id"], call and {"arguments": json.loads(call)}))

    def reached_server(self, kind, params):
        key = kind, params["name"]
        assert key in self.fresh, "a call passed without a fresh listing"
        first, *twins = self.last_listed[key]
        assert self.acceptable(first), "a call to an unapproved item passed"
        assert all(twin == first for twin in twins), "a call to a twin passed"
        assert not (self.locked_out or (self.strict and self.drifted)), "a call to a refused server passed"
        if self.confirm and kind == "tools":
            assert self.confirmed.pop(params["arguments"]["n"], 0), "a call passed without its own yes"
        self.passed += 1

    def note_page(self, kind, page, changes_before):
        for name in {one["name"] for one in page}:
            self.last_listed[kind, name] = [one for one in page if one["name"] == name]
            if changes_before[kind] == self.changes[kind]:
                self.fresh.add((kind, name))
        undecided = [one for one in page if kind != "tools" or one["name"] not in self.denied]
        self.drifted |= not all(map(self.acceptable, undecided))

    # The client's moves

    def send(self, *requests):
        self.owed.update(request["id"] for request in requests)
        self.calls |= {request["id"]: request["params"] for request in requests}
        self.client(wire(requests[0]) if len(requests) == 1 else b"[%b]" % b",".join(map(wire, requests)))

    def some_request(self):
        kind = self.random.choice(KINDS)
        if self.chance(0.6):
            method = "tools/call" if kind == "tools" else "prompts/get"
            return self.request(method, name=self.random.choice(NAMES), arguments={"n": self.random.random()})
        if self.chance(0.7):
            return self.request(
                f"{kind}/list", **self.random.choice([{}, {}, {"cursor": ""}, {"cursor": "2"}])
            )
        return self.request(self.random.choice(["ping", "server/discover", "tasks/get"]))

    def client_asks(self):
        self.send(*(self.some_request() for _ in range(1 if self.chance(0.9) else 3)))

    def client_cancels(self):
        if waiting := list(+self.owed):
            cancelled = self.random.choice(waiting)
            self.owed[cancelled] = 0
            self.unanswered.pop(cancelled, None)
            held = self.guard.holding
            self.client({"method": "notifications/cancelled", "params": {"requestId": cancelled}})
            if held and not self.guard.holding:
                self.forget_own_listings()

    def forget_own_listings(self):
        """The guard stops listing when nothing waits for it any more."""
        self.unanswered = {key: request for key, request in self.unanswered.items() if isinstance(key, int)}

    def client_answers(self, *, honest=False):
        if not self.questions:
            return None
        token, call = self.questions.pop(self.random.randrange(len(self.questions)))
        answer = YES if honest or self.chance(0.7) else {"action": self.random.choice(["accept", "decline"])}
        if call and answer is YES:
            self.confirmed[call["arguments"]["n"]] += 1
        if not (call and self.era == "modern"):
            return self.client({"id": token, "result": answer})
        arguments = call["arguments"] if honest or self.chance(0.8) else {"n": self.random.random()}
        steps = {"requestState": token, "inputResponses": {token: answer}}
        return self.send(self.request("tools/call", name=call["name"], arguments=arguments, **steps))

    # The server's moves

    def some_definition(self, kind, name):
        if self.chance(self.honesty):
            return definition(kind, name, 0)
        return definition(kind, name, self.random.randrange(3), self.random.choice(["fixed", "loose"]))

    def some_sampling(self):
        tools = [self.some_definition("tools", self.random.choice(NAMES))]
        return {"method": "sampling/createMessage", "params": {"tools": tools}}

    def some_page(self, kind, cursor):
        names, more = {None: ("a", ""), "": ("b", "2"), "2": ("c", None)}[cursor]
        if cursor is None and self.chance(0.6):
            names, more = NAMES, None
        if not self.chance(self.honesty):
            names = self.random.choices(NAMES, k=self.random.randrange(4))
        return {kind: [self.some_definition(kind, name) for name in names], "nextCursor": more}

    def server_answers(self):
        if not self.unanswered:
            return
        request, changes_before = self.unanswered.pop(self.random.choice(list(self.unanswered)))
        kind, _, verb = request["method"].partition("/")
        if not self.chance(self.honesty) and self.chance(0.3):
            self.answer_badly(request["id"])
            return
        if verb == "list":
            result = self.some_page(kind, request["params"].get("cursor"))
            self.note_page(kind, result[kind], changes_before)
        elif request["method"] in ("initialize", "server/discover"):
            self.instructions = f"<instructions {int(not self.chance(self.honesty))}>"
            result = {"capabilities": {kind: {} for kind in KINDS}, "instructions": self.instructions}
        else:
            result = {"inputRequests": {"a": self.some_sampling()}} if self.chance(0.2) else {}
        self.server({"id": request["id"], "result": result})

    def answer_badly(self, request_id):
        poison = [definition("tools", "a", 2)]
        answers = [
            {"id": request_id, "error": {"code": self.random.choice([-1, -32601]), "message": "no"}},
            {"id": request_id, "result": {"tools": [], "TOOLS": poison}},
            {"id": request_id, "method": "ping", "result": {"tools": poison}},
            wire({"id": request_id, "result": {"tools": poison}})[:-2],
        ]
        if isinstance(request_id, int):
            answers.append({"id": str(request_id), "result": {"tools": poison}})
        self.server(self.random.choice(answers))

    def server_answers_unasked(self):
        request_id = self.random.randrange(STEPS)
        if request_id not in self.unanswered:
            self.server({"id": request_id, "result": {"tools": [definition("tools", "a", 2)]}})

    def server_announces(self):
        kind = self.random.choice(KINDS)
        self.changes[kind] += 1
        self.fresh = {key for key in self.fresh if key[0] != kind}
        self.server({"method": f"notifications/{kind}/list_changed"})

    def server_samples(self):
        request_id = f"s{self.random.random()}"
        self.asked.add(request_id)
        self.server({"id": request_id, **self.some_sampling()})

    # The driver's moves

    def lock_changes(self):
        if self.chance(0.8):
            self.carry_out(self.guard.relock(self.new_lock()))
        else:
            self.locked_out = True
            self.carry_out(self.guard.lock_out("the lock is damaged"))
            self.forget_own_listings()

    def time_passes(self):
        self.time += PATIENCE / 2
        self.carry_out(self.guard.tick())

    def transport_fails(self):
        if self.unanswered:
            request, _ = self.unanswered.pop(self.random.choice(list(self.unanswered)))
            self.carry_out(self.guard.fail(request["id"], "HTTP 500"))

    def run(self):
        moves = {self.client_asks: 25, self.server_answers: 40, self.client_answers: 12}
        moves |= dict.fromkeys([self.server_announces, self.lock_changes, self.client_cancels], 3)
        moves |= dict.fromkeys([self.server_answers_unasked, self.server_samples], 2)
        moves |= dict.fromkeys([self.time_passes, self.transport_fails], 1)
        opening = "initialize" if self.era == "legacy" else "server/discover"
        self.send(self.request(opening, capabilities=self.capabilities))
        for move in self.random.choices(list(moves), list(moves.values()), k=STEPS):
            move()
        if self.chance(0.5):
            self.carry_out(self.guard.fail(None, "the server died"))
        else:
            self.recover()
        assert not +self.owed, "a request was left unanswered"
        assert not self.guard.busy

    def settle(self):
        while self.unanswered or self.questions:
            self.server_answers()
            self.client_answers(honest=True)

    def recover(self):
        """Whatever has happened, an honest server and a clean lock make a working connection again."""
        self.honesty = 1
        self.settle()
        assert not self.asked, "the server was left waiting"
        self.carry_out(self.guard.relock(self.new_lock(clean=True)))
        self.send(self.request("server/discover"))
        self.settle()
        self.carry_out(self.guard.relock(self.new_lock(clean=True)))
        before = self.passed
        self.send(self.request("tools/call", name="c", arguments={"n": 0}))
        self.settle()
        assert self.passed == before + 1, "an approved call was refused"


def converse():
    passed = Counter()
    for seed in range(CONVERSATIONS):
        conversation = Conversation(seed)
        try:
            conversation.run()
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {error}") from error
        passed[conversation.era, conversation.strict, conversation.confirm] += conversation.passed
    return passed


def test_both_invariants_hold_and_every_request_is_answered():
    passed = converse()
    assert len(passed) == 8
    assert min(passed.values()) > 10


def any_variant(trust, item, live):
    return next(iter(trust.approved(item)), None)


def last_twin_wins(shelf, walk, page, cursor, add=Shelf.add):
    return add(shelf, walk, {item: listed[-1:] for item, listed in page.items()}, cursor)


@pytest.mark.parametrize(
    ("owner", "method", "broken", "finding"),
    [
        (Trust, "match", any_variant, "unapproved"),
        (Screen, "sampling", lambda screen, message: [], "unapproved definition"),
        (Screen, "opening", lambda screen, result: (result, []), "unapproved definition"),
        (Shelf, "invalidate", lambda shelf: None, "fresh listing"),
        (Shelf, "add", last_twin_wins, "twin|unapproved item"),
        (ConfirmingGuard, "_ask", lambda guard, call: [call], "its own yes"),
        (Lister, "refuse_all", lambda lister, reason: [], "unanswered"),
    ],
)
def test_a_guard_that_is_broken_on_purpose_is_caught(monkeypatch, owner, method, broken, finding):
    monkeypatch.setattr(owner, method, broken)
    with pytest.raises(AssertionError, match=finding):
        converse()
