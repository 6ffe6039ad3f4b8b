import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.mock_server import result_for
from tests.support.workspace import tool


class _Visit(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.visits.append((self.path, self.headers))
        if self.server.failing:
            return self._reply(500, {"error": f"{self.path} {self.headers}"})
        if "id" not in request:
            return self._reply(202)
        result = result_for(request["method"], request.get("params") or {}, {"tools": [tool("find")]})
        answer = {"error": {"code": -32601, "message": "no"}} if result is None else {"result": result}
        return self._reply(200, {"jsonrpc": "2.0", "id": request["id"], **answer})

    def do_GET(self):
        self._reply(405)

    def _reply(self, status, message=None):
        body = json.dumps(message).encode() if message else b""
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def remote():
    """A server with one tool, `find`. It keeps each request's path and headers, and echoes them if `failing`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Visit)
    server.visits, server.failing, server.url = [], False, f"http://127.0.0.1:{server.server_port}/mcp"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
