"""`add`, `remove` and `owner`."""

import json

import pytest

from tests.configs.standins import pin_all, script
from tests.support.workspace import tool


def test_an_added_command_is_pending_then_runs_from_the_lock_alone(work):
    script(work, work.root / "app/server.py")
    command = ["python3", "server.py", "--token", "${TOKEN}"]
    work.run("add", "my notes/v1.2", "--cwd", "app", "-e", "KEY", "--owner", "ops", "--", *command, expect=0)
    work.run("verify", expect=1)
    assert not work.started()

    env = {"TOKEN": "t", "KEY": "k"}
    pin_all(work, env=env)
    work.run("verify", env=env, expect=0)
    assert "TOKEN" in work.run("verify", env={"KEY": "k"}, expect=2).text
    work.started()
    client = work.proxy("my notes/v1.2", env=env)
    client.open()
    assert client.names() == ["search"]
    started = work.started()
    assert (started["argv"][-1], started["env"]["KEY"], started["cwd"]) == ("t", "k", str(work.root / "app"))


def test_an_added_url_gets_its_header_and_a_new_url_needs_approval(work, remote):
    work.run("add", "far", remote.url, "--header", "Authorization: Bearer ${TOKEN}", expect=0)
    pin_all(work, env={"TOKEN": "t"})
    assert remote.visits[-1][1]["Authorization"] == "Bearer t"
    work.run("add", "far", remote.url + "2", expect=0)
    work.run("verify", env={"TOKEN": "t"}, expect=1)
    assert {path for path, _ in remote.visits} == {"/mcp"}


@pytest.mark.parametrize(
    "arguments, advice",
    [
        (["https://a.example", "-H", "Authorization: Bearer hunter2"], "Authorization: Bearer ${TOKEN}"),
        (["https://a.example?api_key=hunter2"], "https://a.example?api_key=${TOKEN}"),
        (["-e", "PAT=hunter2", "--", "s"], "PAT=${PAT}"),
        (["--", "s", "--api-key", "hunter2"], "${API_KEY}"),
        (["https://a.example", "-H", "hunter2"], "NAME: ${VAR}"),
        (["https://a.example", "-e", "A"], "go with a command"),
        (["ftp://a.example"], "must begin with http"),
        (["https://a.example", "-H", "A: ${X}", "-H", "A: ${Y}"], "given twice"),
        (["a.example/mcp"], "https://a.example/mcp"),
    ],
)
def test_add_refuses_a_literal_secret_or_a_mistake_and_says_what_to_write(work, arguments, advice):
    refusal = work.run("add", "s", *arguments, expect=2).text
    assert advice in refusal and "hunter2" not in refusal
    assert not work.lock_path.exists()


def test_add_takes_a_command_line_in_quotes(work):
    assert "npx -y notes@1.0.0" in work.run("add", "t", "npx -y notes@1.0.0", expect=0).stdout
    assert '"command": "npx"' in work.lock_path.read_text()


def test_add_leaves_a_configured_server_alone(work):
    work.pin("srv", [tool("a")])
    assert ".mcp.json" in work.run("add", "srv", "https://a.example", expect=2).stderr
    work.run("verify", expect=0)


def test_remove_drops_one_server_and_owner_is_no_drift(work):
    work.pin("kept", [tool("a")])
    work.pin("gone", [tool("a")])
    work.run("owner", "kept", "team-blue", expect=0)
    rows = json.loads(work.run("status", "--format", "json").stdout)["servers"]
    assert [row["name"] for row in rows if row["owner"] == "team-blue"] == ["kept"]

    work.configure("gone", None)
    assert "mcplock remove gone" in work.run("verify", expect=1).stdout
    work.run("remove", "gone", expect=0)
    work.run("verify", expect=0)
    work.run("owner", "kept", "", expect=0)
    assert list(work.lock()["servers"]) == ["kept"] and "owner" not in work.lock()["servers"]["kept"]
    assert 'Did you mean "kept"' in work.run("remove", "kepd", expect=2).stderr
