"""A bare MCP client over stdio, which shows a test every byte that it is sent."""

import contextlib
import json
import queue
import subprocess
import tempfile
import threading

PREFIX = "io.modelcontextprotocol/"


class Client:
    def __init__(self, command, cwd, env, era="legacy", capabilities=None):
        self.era, self.capabilities = era, capabilities or {}
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr
        )
        self.wire = []  # every line received
        self.others = []  # messages that came while waiting for something else
        self._lines = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.wire.append(line)
                self._lines.put(line)
        self._lines.put(None)

    @property
    def stderr(self):
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace")

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def ask(self, method, params=None):
        """Send a request and return its id."""
        self._last_id += 1
        meta = {
            PREFIX + "protocolVersion": "2026-07-28",
            PREFIX + "clientCapabilities": self.capabilities,
            PREFIX + "clientInfo": {"name": "test-client", "version": "1"},
        }
        params = (params or {}) | ({"_meta": meta} if self.era == "modern" else {})
        self.send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def wait_for(self, wanted):
        for message in self.others:
            if wanted(message):
                self.others.remove(message)
                return message
        while True:
            line = self._lines.get(timeout=30)
            assert line is not None, f"the other side closed:\n{self.stderr}"
            if wanted(message := json.loads(line)):
                return message
            self.others.append(message)

    def answer_to(self, request_id):
        return self.wait_for(lambda message: "method" not in message and message.get("id") == request_id)

    def notified(self, method):
        return self.wait_for(lambda message: message.get("method") == method)

    def request(self, method, params=None):
        return self.answer_to(self.ask(method, params))

    def open(self):
        """The answer to `initialize` or `server/discover`."""
        if self.era == "modern":
            return self.request("server/discover")
        info = {"name": "test-client", "version": "1"}
        params = {"protocolVersion": "2025-11-25", "capabilities": self.capabilities, "clientInfo": info}
        answer = self.request("initialize", params)
        self.send({"method": "notifications/initialized"})
        return answer

    def tools(self):
        """Every page of tools."""
        tools, params = [], {}
        while True:
            result = self.request("tools/list", params)["result"]
            tools += result["tools"]
            if result.get("nextCursor") is None:
                return tools
            params = {"cursor": result["nextCursor"]}

    def names(self):
        return [tool["name"] for tool in self.tools()]

    def call(self, name, /, **arguments):
        return self.request("tools/call", {"name": name, "arguments": arguments})

    def close(self):
        """Close its input and return its exit status."""
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()


def refused(answer):
    """Whether mcplock, not the server, gave this answer to a call."""
    return "Blocked by mcplock" in json.dumps(answer) and ("error" in answer or answer["result"]["isError"])
