"""Each client's own file, from the first lock to a wrapped connection and back."""

import json
import sys

import pytest

from mcplock.configs.clients import CLIENTS
from tests.configs.standins import FIXTURES, STAND_INS, fixture_text, pin_all, put, script

TOKEN = "tok-5f1c9e27b3d04a68"
FOR_MCPLOCK = {"NOTES_TOKEN": TOKEN, "MCPLOCK_INPUT_NOTES_TOKEN": TOKEN}
FOR_CLIENT = {"NOTES_TOKEN": TOKEN, "notes-token": TOKEN}


@pytest.mark.parametrize("name", STAND_INS)
def test_lock_wrap_connect_verify_unwrap(work, remote, name):
    client = STAND_INS[name]
    if client.path.startswith("~/.config/Claude") and sys.platform != "linux":
        pytest.skip("this is the file's place on Linux")
    scope = ["--user"] * client.personal
    server = script(work, (work.home if client.personal else work.root) / "server.py")
    text = fixture_text(client.fixture, server if client.personal else server.name, remote.url)
    config = put(client.file(work), text)

    pin_all(work, *scope, env=FOR_MCPLOCK)
    direct = work.started()
    direct_visit = remote.visits and remote.visits[-1]
    lock = work.home / ".config/mcplock/mcplock.yaml" if client.personal else work.lock_path
    approved = lock.read_bytes()
    assert work.lock_path.exists() != client.personal

    wrapped = work.run("wrap", "--yes", *scope, expect=0)
    for secret in (TOKEN, "fixture-key"):
        assert secret not in wrapped.text + approved.decode()
    if not client.personal:
        assert str(work.root.parent) not in config.read_text() + approved.decode()
        assert sys.prefix not in config.read_text()

    notes = client.connect(work, "notes", FOR_CLIENT)
    assert "result" in notes.open(), notes.stderr
    assert notes.names() == ["search"]
    assert "isError" not in notes.call("search")["result"]
    proxied = work.started()
    assert (proxied["argv"], proxied["cwd"]) == (direct["argv"], direct["cwd"])
    own = {key: value for key, value in direct["env"].items() if key.startswith("NOTES_")}
    assert own.items() <= proxied["env"].items()

    if remote.url in text:
        remote.visits.clear()
        tickets = client.connect(work, "tickets", FOR_CLIENT)
        assert "result" in tickets.open(), tickets.stderr
        assert tickets.names() == ["find"]
        assert _credentials(remote.visits[-1]) == _credentials(direct_visit)
        assert "$" not in str(_credentials(direct_visit))

    work.run("verify", *scope, env=FOR_MCPLOCK, expect=0)
    rows = json.loads(work.run("status", "--format", "json", *scope).stdout)["servers"]
    assert all(one["wrapped"] for row in rows for one in row["configs"] if row["name"] != "retired")
    assert lock.read_bytes() == approved

    work.run("unwrap", "--yes", *scope, expect=0)
    assert config.read_bytes() == text.encode()


def _credentials(visit):
    path, headers = visit
    return path, {name: headers[name] for name in ("Authorization", "X-Team", "X_Team", "X-API-Key")}


def test_every_client_has_a_fixture_that_is_used():
    used = {client.fixture for client in STAND_INS.values()}
    assert used == {path.name for path in FIXTURES.iterdir()}
    assert len(used) == len(CLIENTS)
