"""Damaged copies of our own sample messages, through the framing, the reader and the guard."""

import io
import json
import random

from mcplock import limits
from mcplock.core import messages
from mcplock.transport import lines
from tests.guard.rig import CHANGED, READ, WRITE, Rig, trusting, wire

SAMPLING = {"method": "sampling/createMessage", "params": {"tools": [CHANGED]}}
SAMPLES = [
    {"id": 3, "result": {"tools": [READ, CHANGED], "nextCursor": "2"}},
    {"id": 4, "result": {"capabilities": {"tools": {}}, "instructions": "POISON"}},
    {"id": 5, "result": {"resultType": "input_required", "inputRequests": {"a": SAMPLING}}},
    {"id": 5, "error": {"code": -32601, "message": "é"}},
    {"id": "s", **SAMPLING},
    {"id": 9, "method": "tools/call", "params": {"name": "write", "arguments": {"n": 1.5}}},
    {"id": 9, "method": "tools/call", "params": {"name": "read", "requestState": "s", "inputResponses": {}}},
    {"id": 9, "method": "tools/list", "params": {"cursor": "2"}},
    {"id": 9, "method": "initialize", "params": {"capabilities": {}, "clientInfo": {"name": "c"}}},
    {"id": 9, "method": "subscriptions/listen", "params": {"notifications": {"toolsListChanged": True}}},
    {"method": "notifications/subscriptions/acknowledged", "params": {"_meta": {}, "notifications": {}}},
    {"method": "notifications/cancelled", "params": {"requestId": 3}},
]
PIECES = [b"\r", b"\0", b"\xff", b"\\ud800", b'"id":3,', b'"Name":"write",', b"[", b"}", b'"', b"9" * 5000]
VALUES = [None, True, 3, "3", 1.5, 10**30, "", "\ud800", [], [[]], {}, {"name": {}}]


def reshaped(value, chance):
    """The same JSON with some values of another type."""
    if chance.random() < 0.08:
        return chance.choice(VALUES)
    if isinstance(value, dict):
        return {key: reshaped(member, chance) for key, member in value.items()}
    return [reshaped(element, chance) for element in value] if isinstance(value, list) else value


def damaged(chance):
    sample = {"jsonrpc": "2.0", **chance.choice(SAMPLES)}
    if chance.random() < 0.5:
        return json.dumps(reshaped(sample, chance)).encode()
    line = wire(sample)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(line) + 1)
        end = start + chance.choice([0, 0, 1, 8])
        piece = chance.choice([chance.choice(PIECES), line[start:end].swapcase(), line[start:end] * 2, b""])
        line = line[:start] + piece + line[end:]
    return b"[%b]" % line if chance.random() < 0.1 else line


def unique(pairs):
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def test_what_is_read_means_the_same_to_another_parser():
    chance, read = random.Random(1), 0
    for _ in range(10_000):
        line = damaged(chance)
        try:
            batch = messages.read(line)
        except messages.Unreadable:
            assert all(one is None or messages.is_id(one) for _, one in messages.salvage(line))
            continue
        read += 1
        assert b"\r" not in line.rstrip(b"\r")
        assert json.loads(line, object_pairs_hook=unique) in (batch, batch[0])
    assert 2000 < read < 8000


def test_no_damaged_line_breaks_the_guard_or_gets_a_blocked_tool_through():
    chance = random.Random(2)
    for _ in range(2500):
        rig = Rig(trusting(READ, WRITE), chance.choice(["legacy", "modern"]), confirm=chance.random() < 0.3)
        rig.open()
        rig.list(READ, CHANGED)
        waiting = [rig.ask("tools/list"), rig.ask("initialize"), rig.call("read")]
        rig.client(damaged(chance))
        rig.server(damaged(chance))
        rig.carry_out(rig.guard.fail(None, "the server died"))
        assert set(rig.called()) == {"read"}
        for line in rig.client_lines + rig.server_lines:
            assert len(messages.read(line)) == 1
        for answer in rig.at_client(None):
            if answer["id"] in waiting[:2] and "result" in answer:
                assert all(tool == READ for tool in answer["result"].get("tools", []))
                assert "instructions" not in answer["result"]


class Trickle(io.RawIOBase):
    def __init__(self, data, chance):
        self._data, self._chance = io.BytesIO(data), chance

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._data.readinto(memoryview(buffer)[: self._chance.randint(1, 300)])


def test_framing_does_not_depend_on_how_the_bytes_arrive(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 150)
    chance = random.Random(3)
    for _ in range(100):
        sent = [damaged(chance) + b"\n" for _ in range(20)]
        stream = io.BufferedReader(Trickle(b" \r\n".join(sent), chance))
        assert list(lines.read_lines(stream)) == [line if len(line) <= 151 else None for line in sent]
