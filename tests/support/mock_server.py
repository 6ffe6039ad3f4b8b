"""A scriptable stdio server: `python mock_server.py SPEC.json`.

The spec is read again whenever it changes, so a test can alter a running server. Its keys:

  tools, prompts, resourceTemplates, instructions   what it lists
  era          "legacy" (default), "modern", or "both"
  probe        what a legacy server does at server/discover: "error" (default), "silent", "exit", "poison"
  page_size    items on a page; the first cursor is the empty string
  delay        seconds before it reads anything
  log          a file that gets every line received
  env_log      a file that gets its environment, arguments, folder and process id
  linger       outlive the end of input
  on           {method: [step, ...]}, in place of the usual answer. A step is one of {"line": text with
               $ID for the id, sent as Latin-1}, {"send": message}, {"stderr": text}, {"sleep": seconds},
               {"exit": status}, {"run": Python source} and {"answer": true}

A call returns its own params as text. With a `size` argument it returns that many characters, and with
`steps` it first does those.
"""

import json
import os
import sys
import time

LISTS = {"tools/list": "tools", "prompts/list": "prompts", "resources/templates/list": "resourceTemplates"}
MODERN = "2026-07-28"
cached = {}


def spec():
    status = os.stat(sys.argv[1])
    if cached.get("stamp") != (stamp := (status.st_ino, status.st_mtime_ns, status.st_size)):
        with open(sys.argv[1], "rb") as file:
            cached.update(stamp=stamp, spec=json.load(file))
    return cached["spec"]


def write(line):
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def send(message):
    write(json.dumps({"jsonrpc": "2.0", **message}).encode())


def opening(now):
    declared = {"tools": "tools", "prompts": "prompts", "resourceTemplates": "resources"}
    capabilities = {name: {} for field, name in declared.items() if field in now}
    instructions = {"instructions": now["instructions"]} if "instructions" in now else {}
    return {"capabilities": now.get("capabilities", capabilities), **instructions}


def result_for(method, params, now):
    era = now.get("era", "legacy")
    if method == "server/discover" and era != "legacy":
        return {"supportedVersions": [MODERN], "ttlMs": 0, "cacheScope": "private", **opening(now)}
    if method == "initialize" and era != "modern":
        info = {"name": "mock", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "serverInfo": info, **opening(now)}
    if LISTS.get(method) in now:
        items, size = now[LISTS[method]], now.get("page_size") or sys.maxsize
        start = 0 if "cursor" not in params else int(params["cursor"] or size)
        more = {"nextCursor": str(start + size) if start else ""} if start + size < len(items) else {}
        return {LISTS[method]: items[start : start + size], **more}
    if method == "tools/call":
        size = params.get("arguments", {}).get("size")
        return {"content": [{"type": "text", "text": "x" * size if size else json.dumps(params)}]}
    return {"prompts/get": {"messages": []}, "ping": {}}.get(method)


def answer(request, now):
    method, params = request["method"], request.get("params") or {}
    result = result_for(method, params, now)
    if result is None:
        code = -32022 if method == "initialize" else -32601
        return send({"id": request["id"], "error": {"code": code, "message": "not here"}})
    if "io.modelcontextprotocol/protocolVersion" in params.get("_meta", {}):
        result |= {"resultType": "complete"} | (
            {"ttlMs": 0, "cacheScope": "private"} if method in LISTS else {}
        )
    return send({"id": request["id"], "result": result})


def perform(steps, request):
    for step in steps:
        ((action, value),) = step.items()
        if action == "line":
            write(value.replace("$ID", json.dumps(request.get("id"))).encode("latin-1"))
        elif action == "send":
            send(value)
        elif action == "stderr":
            print(value, file=sys.stderr, flush=True)
        elif action == "sleep":
            time.sleep(value)
        elif action == "exit":
            sys.exit(value)
        elif action == "run":
            exec(value, globals() | {"request": request})
        else:
            answer(request, spec())


def main():
    now = spec()
    if "env_log" in now:
        with open(now["env_log"], "w") as file:
            json.dump(
                {"env": dict(os.environ), "argv": sys.argv, "cwd": os.getcwd(), "pid": os.getpid()}, file
            )
    time.sleep(now.get("delay", 0))
    poisoned = False
    for line in sys.stdin.buffer:
        now, request = spec(), json.loads(line)
        if "log" in now:
            with open(now["log"], "ab") as file:
                file.write(line)
        method, probe = request.get("method"), now.get("probe", "error")
        if poisoned or (method == "server/discover" and probe == "exit"):
            sys.exit(1)
        if method == "server/discover" and probe != "error":
            poisoned = probe == "poison"
        elif method in now.get("on", {}):
            perform(now["on"][method], request)
        elif method and "id" in request:
            arguments = (request.get("params") or {}).get("arguments") or {}
            perform(arguments.get("steps", [{"answer": True}]), request)
    if now.get("linger"):
        time.sleep(60)


if __name__ == "__main__":
    main()
