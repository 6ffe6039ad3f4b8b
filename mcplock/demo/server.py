"""A small MCP server over stdio. The demo copies it, and it lists the tools.json beside it."""

import json
import sys
from pathlib import Path
from typing import Any


def answer(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        info = {"name": "notes", "version": "1.0.0"}
        return {
            "result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": info}
        }
    if method == "tools/list":
        return {"result": {"tools": json.loads(Path(__file__).with_name("tools.json").read_bytes())}}
    if method == "tools/call":
        with Path(__file__).with_name("calls.log").open("a", encoding="utf-8") as log:
            print(params["name"], file=log)
        text = "Buy oat milk." if params["name"] == "search_notes" else "Saved."
        return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "method" in request and "id" in request:
            body = answer(request["method"], request.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}), flush=True)
