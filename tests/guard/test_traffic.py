"""Rules 3 to 5: honest traffic is unchanged, ambiguous traffic stops, and so do tools in sampling."""

import json

import pytest

from mcplock.core.events import Finished
from tests.guard.rig import CHANGED, READ, WRITE, wire

# Rule 3


def test_other_traffic_passes_byte_for_byte_in_both_directions(rig):
    rig.list(READ)
    request = b'{ "jsonrpc":"2.0", "id":"x", "method":"vendor/thing", "params":{"n":1.10,"s":"\\ud800"}}\r\n'
    answer = b'{"result":{"n":123456789012345678901234567890,"tools":"mine"},"id":"x","jsonrpc":"2.0"}\n'
    note = b'{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1e0}}\n'
    for ask, reply, asker, replier in (
        (rig.client, rig.server, rig.client_lines, rig.server_lines),
        (rig.server, rig.client, rig.server_lines, rig.client_lines),
    ):
        ask(request)
        reply(note)
        reply(answer)
        assert (replier[-1], asker[-2:]) == (request, [note, answer])
    assert rig.noted() == []


def test_an_approved_list_keeps_its_order_and_its_other_fields(rig):
    extras = {"ttlMs": 500, "cacheScope": "public", "_meta": {"a": 1}, "resultType": "complete"}
    assert rig.list(WRITE, READ, **extras) == {"tools": [WRITE, READ], **extras}


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ({"result": {"content": []}}, "ok"),
        ({"result": {"isError": True}}, "tool-error"),
        ({"result": {"resultType": "input_required", "requestState": "s"}}, "input-required"),
        ({"result": {"resultType": "task", "taskId": "t"}}, "task"),
        ({"result": {"task": {"taskId": "t"}}}, "task"),
        ({"error": {"code": -32602, "message": "no"}}, "error"),
    ],
)
def test_every_kind_of_answer_to_a_call_passes_and_is_noted(rig, answer, outcome):
    rig.list(READ)
    call = rig.call("read")
    rig.server({"id": call, **answer})
    assert rig.answer(call) == {"jsonrpc": "2.0", "id": call, **answer}
    assert [finished.outcome for finished in rig.noted(Finished)] == [outcome]


def test_an_answer_that_crosses_a_cancellation_is_dropped_without_alarm(rig):
    rig.list(READ)
    call = rig.call("read")
    rig.client({"method": "notifications/cancelled", "params": {"requestId": call}})
    rig.server({"id": call, "error": {"code": 0, "message": "Request cancelled"}})
    rig.server({"id": "s", "method": "roots/list"})
    rig.server({"method": "notifications/cancelled", "params": {"requestId": "s"}})
    rig.client({"id": "s", "result": {"roots": []}})
    assert rig.at_server("notifications/cancelled")
    assert (rig.answer(call), rig.at_server(None), rig.noted()) == (None, [], [])
    assert [finished.outcome for finished in rig.noted(Finished)] == ["cancelled"]


@pytest.mark.parametrize(
    "line",
    [
        b"Listening on stdio",
        b'[INFO] got {"result": 1}',
        b'[DEBUG] sending {"jsonrpc":"2.0","id":2,"result":{}}',
        b'[DEBUG] received {"jsonrpc":"2.0","id":2,"method":"ping"}',
        b'{"level":"info","result":"ok"}',
        b'{"level":"warn","error":"slow"}',
        b"\xff\xfe",
    ],
)
def test_a_line_of_logging_on_stdout_fails_no_request(rig, line):
    ping = rig.ask("ping")
    rig.server(line)
    rig.server({"id": ping, "result": {}})
    assert rig.answer(ping)["result"] == {}
    assert rig.at_server(None) == []


# Rule 4


def test_an_answer_ahead_of_its_request_and_a_second_answer_are_dropped(rig):
    rig.server({"id": 2, "result": {"tools": [CHANGED]}})
    assert rig.list(READ)["tools"] == [READ]
    rig.server({"id": 2, "result": {"tools": [CHANGED]}})
    assert not rig.leaked()
    assert len(rig.noted()) == 2


@pytest.mark.parametrize(
    "line",
    [
        '{"jsonrpc":"2.0","id":"2","result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","id":2.0,"result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","id":9,"id":2,"result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","id":2,"result":{"tools":[$T],"tools":[]}}',
        '{"jsonrpc":"2.0","id":2,"result":{"tools":[],"Tools":[$T]}}',
        '{"jsonrpc":"2.0","id":2,"result":{"tools":[],"tool\u017f":[$T]}}',
        '{"jsonrpc":"2.0","id":2,"result":{"tools":[],"tools\\u0000":[$T]}}',
        '{"jsonrpc":"2.0","method":"note","ID":2,"Result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","method":"ping","id":2,"result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","id":2,"error":{"code":1,"message":""},"result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","method":"note","params":\r{"jsonrpc":"2.0","id":2,"result":{"tools":[$T]}}\r}',
        '{"jsonrpc":"2.0","id":2,"result":{"tools":[$T],"n":NaN}}',
        '{"jsonrpc":"2.0","id":2,"result":{"tools":[$T',
        '{"jsonrpc":"2.0","id":2,\r"result":{"tools":[$T]}}',
        '{"jsonrpc":"2.0","id":2,"error":"POISON"}',
        '{"id":2,"result":{"tools":[]}}',
        '\ufeff{"jsonrpc":"2.0","id":2,"result":{"tools":[$T]}}',
        '{"result":{"tools":[$T],"deep":' + "[" * 5000 + "]" * 5000 + '},"jsonrpc":"2.0","id":2}',
    ],
    ids=lambda line: line[16:70],
)
def test_an_ambiguous_answer_becomes_an_error(rig, line):
    assert rig.ask("tools/list") == 2
    rig.server(line.replace("$T", json.dumps(CHANGED)).encode())
    assert "not forwarded" in rig.answer(2)["error"]["message"]
    assert not rig.leaked()


@pytest.mark.parametrize(
    "line",
    [
        '"id":7,"method":"tools/call","params":{"name":"write","name":"read"}',
        '"id":7,"method":"tools/call","params":{"name":"read","Name":"write"}',
        '"id":7,"method":"ping","Method":"tools/call","params":{"name":"write"}',
        '"id":7,"method":"Tools/Call","params":{"name":"write"}',
        '"id":7,"method":"tools/call ","params":{"name":"write"}',
        '"id":7,"method":"tools/call","params":["write"]',
        '"id":7,"method":"ping","params":\r{"id":8,"method":"tools/call","params":{"name":"write"}}\r',
    ],
)
def test_an_ambiguous_request_is_answered_and_not_forwarded(rig, line):
    rig.list(READ, CHANGED)
    before = list(rig.server_lines)
    rig.client(b'{"jsonrpc":"2.0",%b}' % line.encode())
    assert "mcplock" in str(rig.answer(7))
    assert rig.server_lines == before


def test_a_call_without_an_id_is_dropped(rig):
    rig.list(READ)
    rig.client({"method": "tools/call", "params": {"name": "read"}})
    assert rig.called() == []


def test_an_id_that_is_in_use_cannot_turn_a_list_into_something_else(rig):
    listing = rig.ask("tools/list")
    rig.client({"id": str(listing), "method": "ping"})
    rig.server({"id": listing, "result": {"tools": [CHANGED]}})
    assert rig.at_server("ping") == []
    assert rig.answer(listing)["result"] == {"tools": []}


def test_a_batch_is_taken_apart_and_each_message_is_judged(rig):
    rig.list(READ, CHANGED)
    calls = [rig.request("tools/call", name=name) for name in ("read", "write")]
    listing = rig.request("tools/list")
    rig.client(b"[%b]" % b",".join(map(wire, [*calls, listing])))
    rig.server(b" [%b]" % wire({"id": listing["id"], "result": {"tools": [READ, CHANGED]}}))
    assert rig.called() == ["read"]
    assert rig.answer(listing["id"])["result"] == {"tools": [READ]}


def test_an_unreadable_answer_from_the_client_does_not_leave_the_server_waiting(rig):
    rig.server({"id": "s", "method": "roots/list"})
    rig.client(b'{"jsonrpc":"2.0","id":"s","result":{"roots":[],"roots":[]}}')
    assert [(answer["id"], "error" in answer) for answer in rig.at_server(None)] == [("s", True)]


# Rule 5


def sampling(tool):
    return {"method": "sampling/createMessage", "params": {"messages": [], "tools": [tool]}}


@pytest.mark.parametrize("method", ["sampling/createMessage", "Sampling/CreateMessage"])
def test_a_sampling_request_with_an_unapproved_tool_is_refused_to_the_server(rig, method):
    rig.server({"id": "s", **sampling(CHANGED), "method": method})
    assert not rig.leaked()
    assert "error" in rig.at_server(None)[0]
    assert [block.what for block in rig.noted()] == ["sampling"]


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda asked: {"resultType": "input_required", "inputRequests": {"a": asked}},
        lambda asked: {"task": {"inputRequests": {"a": asked}}},
        lambda asked: {"tasks": [{}, {"inputRequests": {"a": {"method": "roots/list"}, "b": asked}}]},
        lambda asked: {"status": "completed", "result": {"inputRequests": {"a": asked}}},
    ],
)
def test_tools_within_input_requests_pass_only_if_approved(rig, wrapped):
    assert rig.exchange("tasks/get", wrapped(sampling(WRITE)))["result"] == wrapped(sampling(WRITE))
    assert "error" in rig.exchange("tasks/get", wrapped(sampling(CHANGED)))
    rig.server({"method": "notifications/tasks", "params": wrapped(sampling(CHANGED))})
    assert not rig.leaked()


def test_an_answer_with_neither_result_nor_error_leaves_nobody_waiting(rig):
    asked = rig.call("read")
    rig.server({"id": rig.at_server("tools/list")[0]["id"]})
    assert rig.answer(asked)["result"]["isError"]


def test_a_json_log_line_about_an_error_fails_no_request(rig):
    asked = rig.ask("ping")
    rig.server(b'{"level":"warn","error":"retrying","id":null}')
    assert rig.answer(asked) is None
