"""The client that the conformance suite starts: a user who pins the server, and then calls it by proxy."""

import contextlib
import io
import json
import os
import sys
import tempfile
import urllib.request
from pathlib import Path

from mcplock.cli import main
from tests.http.authority import BROWSER
from tests.support.client import refused
from tests.support.workspace import Workspace

URL = sys.argv[1]
SCENARIO = os.environ["MCP_CONFORMANCE_SCENARIO"]
VERSION = os.environ["MCP_CONFORMANCE_PROTOCOL_VERSION"]
CONTEXT = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
LOGINS = 3


def run(*arguments):
    """In this process, which saves importing the SDK for every command."""
    sys.argv = ["mcplock", *arguments]
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(out):
        code = main.run()
    print(out.getvalue(), file=sys.stderr)
    return code, out.getvalue()


def logging_in_when_told(attempt):
    for _ in range(LOGINS):
        succeeded, said = attempt()
        if succeeded:
            return
        if "mcplock login" not in said or run("login", "it", "--yes", "--timeout", "60")[0]:
            break
    sys.exit(1)


def lock():
    code, said = run("lock", "--yes")
    return code == 0, said


def use_everything():
    client = work.proxy(
        "it", era="modern" if VERSION >= "2026" else "legacy", capabilities={"elicitation": {}}
    )
    if client.era == "legacy":
        client.open()
    tools = client.tools()
    calls = [{"name": tool["name"], "arguments": arguments(tool, tools)} for tool in tools]
    answers = [call(client, params) for params in CONTEXT.get("toolCalls", calls)]
    if SCENARIO == "http-standard-headers":
        for prompt in client.request("prompts/list")["result"]["prompts"]:
            answers.append(client.request("prompts/get", {"name": prompt["name"]}))
        for resource in client.request("resources/list")["result"]["resources"]:
            answers.append(client.request("resources/read", {"uri": resource["uri"]}))
    client.close()
    print(answers, client.stderr, file=sys.stderr)
    return all("result" in answer and not refused(answer) for answer in answers), client.stderr


def arguments(tool, tools):
    examples = {"a": 1, "b": 2, "region": "north", "schema": tools[0]["inputSchema"]}
    return {name: examples[name] for name in tool["inputSchema"].get("properties", {}) if name in examples}


def call(client, params):
    answer = client.request("tools/call", params)
    result = answer.get("result", {})
    if result.get("resultType") != "input_required":
        return answer
    client.call("test_mrtr_unrelated")
    responses = {key: {"action": "accept", "content": {"confirmed": True}} for key in result["inputRequests"]}
    state = {key: result[key] for key in ["requestState"] if key in result}
    return client.request("tools/call", params | {"inputResponses": responses} | state)


def supply_credentials():
    """The configured OAuth client, after setting the variables that a user would be given."""
    if SCENARIO.startswith("auth/client-credentials"):
        origin, _, path = URL.rpartition("/")
        with urllib.request.urlopen(f"{origin}/.well-known/oauth-protected-resource/{path}") as response:
            os.environ["MCPLOCK_IT_ISSUER"] = json.load(response)["authorization_servers"][0]
        os.environ["MCPLOCK_IT_CLIENT_ID"] = CONTEXT["client_id"]
        os.environ["MCPLOCK_IT_CLIENT_SECRET"] = CONTEXT.get("client_secret", "")
        os.environ["MCPLOCK_IT_PRIVATE_KEY"] = CONTEXT.get("private_key_pem", "")
    elif SCENARIO == "auth/pre-registration":
        os.environ["MCPLOCK_IT_ISSUER"] = CONTEXT["issuer"]
        return {"oauth": {"clientId": CONTEXT["client_id"], "clientSecret": CONTEXT["client_secret"]}}
    return {}


with tempfile.TemporaryDirectory() as folder:
    work = Workspace(Path(folder))
    os.environ.clear()
    os.environ |= work.env | {"BROWSER": BROWSER}
    os.chdir(work.root)
    work.configure("it", {"type": "http", "url": URL} | supply_credentials())
    logging_in_when_told(lock)
    if not SCENARIO.startswith("auth/") or SCENARIO == "auth/scope-step-up":
        run("approve", "--all", "--by", "tester", "--accept-findings")
        if SCENARIO not in ("initialize", "json-schema-ref-no-deref"):  # these servers take no calls
            logging_in_when_told(use_everything)
