"""What real servers do, through the real command."""

import json
import sys

import pytest

from tests.support.workspace import tool

TOOLS = [tool(f"t{number}") for number in range(5)]


def pinned_tools(work):
    work.run("lock", "--yes", "--timeout", 60, expect=0)
    return sorted(work.lock()["servers"]["srv"].get("tools", {}))


@pytest.mark.parametrize("era", ["legacy", "modern", "both"])
def test_every_page_of_every_list_and_an_empty_cursor_is_not_the_end(work, era):
    prompts = [{"name": f"p{number}"} for number in range(3)]
    templates = [{"name": "same", "uriTemplate": f"x://{number}/{{id}}"} for number in range(3)]
    work.serve(
        "srv", TOOLS, era=era, page_size=2, prompts=prompts, resourceTemplates=templates, instructions="Hi"
    )
    assert pinned_tools(work) == [one["name"] for one in TOOLS]
    entry = work.lock()["servers"]["srv"]
    assert (len(entry["prompts"]), len(entry["templates"])) == (3, 3)
    assert json.loads(entry["instructions"]["pending"][0]["definition"]) == "Hi"
    assert "" in [asked["params"].get("cursor") for asked in work.received("srv", "tools/list")]


@pytest.mark.parametrize("probe", ["error", "silent", "exit", "poison"])
def test_falls_back_to_the_legacy_era(work, probe):
    work.serve("srv", TOOLS[:1], probe=probe)
    assert pinned_tools(work) == ["t0"]


@pytest.mark.parametrize("error", ['"id":$ID,"error":{"code":-32602}', '"id":null,"error":{"code":-32600}'])
def test_any_error_at_the_probe_means_legacy(work, error):
    work.serve("srv", TOOLS[:1], on={"server/discover": [{"line": f'{{"jsonrpc":"2.0",{error}}}'}]})
    assert pinned_tools(work) == ["t0"]


def test_a_refusal_that_names_our_version_is_tried_once_more(work):
    refusal = {"id": 1, "error": {"code": -32022, "message": "no", "data": {"supported": ["2026-07-28"]}}}
    first_only = f"send({refusal}) if request['id'] == 1 else answer(request, spec())"
    work.serve("srv", TOOLS[:1], era="modern", on={"server/discover": [{"run": first_only}]})
    assert pinned_tools(work) == ["t0"]


@pytest.mark.parametrize("era", ["modern", "both"])
def test_a_slow_start_does_not_change_the_era(work, era):
    work.serve("srv", TOOLS[:1], era=era, delay=2)
    assert pinned_tools(work) == ["t0"]
    assert all("_meta" in asked["params"] for asked in work.received("srv", "tools/list"))


def test_the_default_timeout_outlasts_a_cold_install(work):
    assert "default: 120" in " ".join(work.run("verify", "--help").stdout.split())


@pytest.mark.parametrize(
    "noise",
    [
        "Server listening",
        "\xff\xfe broken",
        "",
        "[INFO] up",
        '{"level":"info","error":"none"}',
        "{'a': 1}",
        "42",
    ],
)
def test_logging_on_stdout_is_skipped(work, noise):
    steps = [{"line": noise}, {"answer": True}]
    work.serve("srv", TOOLS[:1], on={"initialize": steps, "tools/list": steps})
    assert pinned_tools(work) == ["t0"]


def test_a_banner_on_stderr_stays_out_of_the_report(work):
    work.pin("srv", TOOLS, on={"initialize": [{"stderr": "BANNER" * 50_000}, {"answer": True}]})
    assert "BANNER" not in work.run("verify", expect=0).text


def test_declares_what_real_clients_do_and_grants_none_of_it(work):
    asks = ["roots/list", "sampling/createMessage", "elicitation/create", "ping"]
    steps = [{"send": {"id": number, "method": method}} for number, method in enumerate(asks)]
    early = {"send": {"method": "notifications/message", "params": {}}}
    work.serve("srv", TOOLS[:1], on={"initialize": [early, *steps, {"answer": True}]})
    assert pinned_tools(work) == ["t0"]
    declared = work.received("srv", "initialize")[0]["params"]["capabilities"]
    assert {"roots", "sampling", "elicitation"} <= declared.keys()
    answers = [message.get("result", "error") for message in work.received() if "method" not in message]
    assert answers == [{"roots": []}, "error", {"action": "decline"}, {}]


def test_resources_without_templates(work):
    work.serve("srv", TOOLS[:1], capabilities={"tools": {}, "resources": {}, "prompts": {}})
    assert pinned_tools(work) == ["t0"]


def test_tools_that_the_server_does_not_declare_are_pinned_too(work):
    work.serve("srv", TOOLS[:1], capabilities={})
    assert pinned_tools(work) == ["t0"]


def test_a_list_that_changes_while_it_is_read_is_read_again(work):
    source = f"""
first = not cached.get("listed")
cached["listed"] = True
if first: send({{"method": "notifications/tools/list_changed"}})
send({{"id": request["id"], "result": {{"tools": {TOOLS}[:1 if first else 2]}}}})
"""
    work.serve("srv", on={"tools/list": [{"run": source}]})
    assert pinned_tools(work) == ["t0", "t1"]


def test_a_message_of_16_mb(work):
    big = tool("big", "Long text. " * 1_600_000)
    work.pin("srv", [big])
    work.run("verify", expect=0)
    work.serve("srv", [big | {"title": "At the very end"}])
    assert "At the very end" in work.run("verify", expect=1).stdout


def test_malformed_tools_are_pinned_as_they_are(work):
    odd = [
        {"name": "bare"},
        {"description": "no name"},
        7,
        None,
        {"name": ["x"]},
        {"name": "\ud800"},
        {"name": ""},
    ]
    work.pin("srv", [*odd, tool("fine")])
    assert len(work.lock()["servers"]["srv"]["tools"]) == len(odd) + 1
    work.run("verify", expect=0)
    work.serve("srv", [odd[0], {"description": "other words"}, *odd[2:], tool("fine")])
    assert "other words" in work.run("verify", expect=1).stdout


def test_a_server_gets_its_own_variables_and_none_of_the_jobs_secrets(work):
    work.serve("srv", TOOLS)
    variables = {"A": "${GIVEN}", "B": "${UNSET:-fallback}"}
    work.configure("srv", work.servers["srv"] | {"env": variables, "cwd": str(work.home)})
    job = {"GIVEN": "value", "DEPLOY_TOKEN": "secret", "TZ": "Asia/Tokyo", "SSL_CERT_FILE": "/ca.pem"}
    work.run("lock", "--yes", env=job, expect=0)
    started = work.started()
    expected = {"A": "value", "B": "fallback", "TZ": "Asia/Tokyo", "SSL_CERT_FILE": "/ca.pem"}
    assert expected.items() <= started["env"].items()
    assert not {"DEPLOY_TOKEN", "GIVEN"} & started["env"].keys()
    assert started["cwd"] == str(work.home)


def test_servers_are_fetched_side_by_side(work):
    """Each answers only once all have been asked."""
    source = """
folder = os.path.dirname(sys.argv[1])
open(sys.argv[1] + ".asked", "w").close()
while sum(name.endswith(".asked") for name in os.listdir(folder)) < 5: time.sleep(0.01)
"""
    for number in range(5):
        work.serve(f"s{number}", TOOLS, on={"tools/list": [{"run": source}, {"answer": True}]})
    work.run("lock", "--yes", "--timeout", 60, expect=0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_launch_asks_and_then_shows_progress(work):
    work.serve("srv", TOOLS)
    for reply, status in (("", 2), ("y", 0)):
        terminal = work.terminal("lock")
        terminal.expect("mock_server.py")
        terminal.expect(r"Start it\? \[y/N\]")
        assert work.started() is None
        terminal.sendline(reply)
        assert ("Fetching 0/1: srv" in terminal.read()) == (status == 0)
        assert terminal.wait() == status
