"""A small stdio server that costs as little as Python allows: `quick_server.py TOOLS.json [DELAY]`."""

import json
import sys
import time


def result(method, params):
    if method == "initialize":
        info = {"name": "quick", "version": "1"}
        opened = {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}}
        return json.dumps(opened | {"serverInfo": info}).encode()
    if method == "tools/list":
        with open(sys.argv[1], "rb") as file:
            return b'{"tools":%s}' % file.read()
    if method == "tools/call":
        return b'{"content":[{"type":"text","text":"%s"}]}' % (
            b"Some text. " * (params["arguments"]["n"] // 11)
        )
    return None


time.sleep(float(sys.argv[2]) if sys.argv[2:] else 0)
for line in sys.stdin.buffer:
    request = json.loads(line)
    if "id" in request:
        found = result(request["method"], request.get("params"))
        body = b'"result":' + found if found else b'"error":{"code":-32601,"message":"Method not found"}'
        sys.stdout.buffer.write(
            b'{"jsonrpc":"2.0","id":%s,%s}\n' % (json.dumps(request["id"]).encode(), body)
        )
        sys.stdout.buffer.flush()
