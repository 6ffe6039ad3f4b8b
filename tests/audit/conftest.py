import json
from typing import NamedTuple

import pytest

from mcplock.audit.log import AuditLog
from mcplock.cli.main import run
from mcplock.core.events import Call, Finished, Served, ToServer
from mcplock.core.items import Definition, Item
from mcplock.core.launch import Launch


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Audit:
    """One audit folder, with writers for it and the real commands to read it."""

    secret = 'hunter"2-\\private'

    def __init__(self, folder, capsys, monkeypatch):
        self.folder, self.logs = folder, []
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def open(self, server="tickets"):
        log = AuditLog(
            str(self.folder),
            server=server,
            launch=Launch("stdio", "node", ("server.js",)).pinned(),
            lock_digest="1" * 64,
            redact=lambda text: text.replace(self.secret, "***"),
        )
        self.logs.append(log)
        return log

    def session(self, calls=3, server="tickets", tool=None):
        tool = tool or self.tool()
        log = self.open(server)
        log.write(self.served(tool))
        for number in range(calls):
            log.write(self.call(tool, id=number))
            log.write(Finished(number, "ok"))
        log.close("the client left")
        return log

    @staticmethod
    def crash(log):
        """What the system does for a killed process: it closes the files."""
        log._sweeper.finish()
        log._chain.close()
        log._closed = True

    @staticmethod
    def tool(name="search", description="Search tickets."):
        return {"name": name, "description": description, "inputSchema": {"type": "object"}}

    @staticmethod
    def served(*tools, **pages):
        return Served(
            "tool", tuple((Item("tool", t["name"]), Definition.of(t), ("ada",)) for t in tools), **pages
        )

    def call(self, tool=None, arguments=None, id=1):
        tool = tool or self.tool()
        return Call(id, Item("tool", tool["name"]), Definition.of(tool), ("ada",), arguments, ToServer({}))

    def parts(self, log=None):
        return sorted(self.folder.glob(f"{log.connection if log else ''}*.jsonl"))

    def records(self, event=None):
        found = [json.loads(line) for part in self.parts() for line in part.read_bytes().splitlines()]
        return [record for record in found if event in (None, record["event"])]

    def everything(self):
        return b"\n".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    def run(self, *arguments):
        self._monkeypatch.setattr(
            "sys.argv", ["mcplock", "audit", *arguments, "--audit-dir", str(self.folder)]
        )
        self._capsys.readouterr()
        return Result(run(), *self._capsys.readouterr())

    def json(self, *arguments, code=0):
        result = self.run(*arguments, "--format", "json")
        assert result.code == code, result
        return json.loads(result.out)

    def report(self, *arguments, code=0):
        (report,) = self.json("verify", *arguments, code=code)["connections"]
        return report

    def faults(self, *arguments):
        """Each problem's kind and line."""
        problems = self.report(*arguments, code=1)["problems"]
        return [(problem["fault"], problem["place"].rpartition(".")[2]) for problem in problems]


@pytest.fixture
def audit(tmp_path, capsys, monkeypatch):
    audit = Audit(tmp_path / "audit", capsys, monkeypatch)
    yield audit
    for log in audit.logs:
        log.close("the test ended")
