"""What users stored in format 1 opens whole in every release. Never regenerate these fixtures."""

import json
import shutil
from pathlib import Path

import pytest

from mcplock.core.launch import Launch
from mcplock.lockfile.document import LockDocument
from tests.support import sdk_server
from tests.support.workspace import MOCK, tool

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"
SIX_LINES = """\
servers:
  tickets:
    url: {url}
    tools:
      tickets.search:
        sha256: "{digest}"
        approved_by: security-review
"""


@pytest.fixture
def stored(work):
    shutil.copytree(FIXTURES, work.root, dirs_exist_ok=True)
    shutil.copy(MOCK, work.root)
    (work.root / "config.json").rename(work.root / ".mcp.json")
    return work


def test_its_signed_approvals_count_and_nothing_looks_like_drift(stored):
    done = stored.run("verify", "--skip", "wiki", "--allow-pending", "--format", "json", expect=0)
    clock, tickets, _ = json.loads(done.stdout)["servers"]
    assert (tickets["approved"], tickets["differences"]) == (6, [])
    assert {one["item"]: one["change"] for one in clock["differences"]} == {
        "alarm": "changed",
        "lap": "removed",
        "undecided": "added",
        "zone": "twice",
    }
    stored.run("verify", "--offline", "tickets", "wiki", expect=0)
    stored.run("lock", "tickets", "clock", expect=0)
    assert stored.lock_path.read_bytes() == (FIXTURES / "mcplock.yaml").read_bytes()


def test_its_denial_and_its_frozen_path_hold(stored):
    client = stored.proxy("tickets")
    assert client.open()["result"]["instructions"] == "Be brief."
    tools = {one["name"]: one for one in client.tools()}
    assert list(tools) == ["search", "odd", "fields"]
    assert tools["fields"]["inputSchema"]["properties"]["fields"]["default"] == "a,b"


def test_every_entry_is_written_back_as_it_was():
    data = (FIXTURES / "mcplock.yaml").read_bytes()
    lock = LockDocument(data, "mcplock.yaml")
    assert lock.with_entries({entry.name: entry for entry in lock.entries()}) == data


@pytest.mark.parametrize("vector", json.loads((FIXTURES / "launches.json").read_bytes()))
def test_a_launch_is_masked_as_it_was(vector):
    pinned = Launch.from_json(vector["written"]).pinned()
    assert (pinned.value, pinned.digest) == (vector["pinned"], vector["sha256"])


def test_its_audit_log_verifies_and_gives_back_what_was_served(stored):
    checked = stored.run("audit", "verify", "--audit-dir", "audit", expect=0).stdout
    assert "tickets: closed" in checked
    options = ["--audit-dir", "audit", "--format", "json"]
    records = json.loads(stored.run("audit", "show", *options, expect=0).stdout)["records"]
    assert {"connection", "client", "served", "blocked", "call", "finished", "closed"} == {
        record["event"] for record in records
    }
    served = stored.run("audit", "show", "--served", records[0]["connection"], *options, expect=0)
    instructions, tools = json.loads(served.stdout)["lists"]
    assert instructions["definitions"] == ["Be brief."]
    assert [one["name"] for one in tools["definitions"]] == ["search", "odd", "fields"]


def test_the_six_line_lock_works_as_it_is(work):
    with sdk_server.running() as address:
        url = address + sdk_server.PATHS["modern-json-answers"]
        work.run("add", "tickets", url, expect=0)
        work.run("lock", "--yes", expect=0)
        entry = work.lock()["servers"]["tickets"]
        digest = entry["tools"]["echo"]["pending"][0]["sha256"]
        six_lines = SIX_LINES.replace("tickets.search", "echo")

        work.lock_path.write_text(six_lines.format(url=url, digest=digest))
        server = json.loads(work.run("verify", "--format", "json", expect=1).stdout)["servers"][0]
        assert server["approved"] == 1 and "echo" not in [one["item"] for one in server["differences"]]
        client = work.proxy("tickets")
        client.open()
        assert client.names() == ["echo"]
        work.run("lock", expect=0)
        work.run("approve", "--all", "--by", "me", expect=0)
        work.run("verify", expect=0)
        assert work.lock()["servers"]["tickets"]["tools"]["echo"]["approved_by"] == "security-review"

        work.lock_path.write_text(six_lines.format(url=url, digest="0" * 64))
        assert "Repeat the text." in work.run("verify", expect=1).stdout


def test_a_hand_written_command_is_never_approved(work):
    work.serve("srv", [tool("tickets.search")])
    (work.root / ".mcp.json").unlink()
    command, *args = work.argv()
    launch = f"command: {json.dumps(command)}\n    args: {json.dumps(args)}"
    work.lock_path.write_text(
        SIX_LINES.replace("url: {url}", "{launch}").format(launch=launch, digest="0" * 64)
    )
    assert "launch" in work.run("verify", expect=1).stdout
    assert work.started() is None


def test_a_bare_url_with_no_approved_item_is_not_called(work):
    work.lock_path.write_text("servers:\n  tickets:\n    url: http://127.0.0.1:9/mcp\n")
    server = json.loads(work.run("verify", "--format", "json", expect=1).stdout)["servers"][0]
    assert [one["kind"] for one in server["differences"]] == ["launch"] and not server["errors"]
