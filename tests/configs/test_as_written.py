"""Configs as people write them give the same launch as a clean one, or an error that says where."""

import codecs
import json

import pytest

from mcplock import limits
from mcplock.configs import discover, resolve
from mcplock.errors import McplockError
from tests.configs.standins import launches, pin_all, put, script

ENTRY = {"command": "npx", "args": ["-y", "notes@1.0.0", "${DIR}"], "env": {"LIMIT": "20"}}
KEPT = {"transport": "stdio", **ENTRY, "env": {"LIMIT": "***"}}
CLEAN = json.dumps({"mcpServers": {"notes": ENTRY}}, indent=2)
FORMS = {
    "comments": "// ours\n" + CLEAN.replace('"npx",', '"npx", /* a "quote", // and more */') + " // end",
    "trailing commas": CLEAN.replace('"20"', '"20",').replace('"${DIR}"', '"${DIR}", // last'),
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": ("// ours\n" + CLEAN).replace("\n", "\r\n"),
    "tabs": CLEAN.replace("  ", "\t"),
    "minified": json.dumps(json.loads(CLEAN), separators=(",", ":")),
    "bare map": json.dumps({"notes": ENTRY}),
    **{key: CLEAN.replace("mcpServers", key) for key in ("servers", "mcp_servers", "context_servers", "mcp")},
    **{form: CLEAN.replace("${DIR}", form) for form in ("${env:DIR}", "{env:DIR}", "${{ secrets.DIR }}")},
    "number": CLEAN.replace('"20"', "20"),
    "command line": {
        "mcpServers": {"notes": {"command": "npx -y 'notes@1.0.0' ${DIR}", "env": ENTRY["env"]}}
    },
    "half a command line": {
        "mcpServers": {"notes": ENTRY | {"command": "npx -y", "args": ENTRY["args"][1:]}}
    },
    "type": {"mcpServers": {"notes": ENTRY | {"type": "stdio", "cwd": "./", "unknown": [1]}}},
    "disabled": {"mcpServers": {"notes": ENTRY, "a": {"disabled": True}, "b": ENTRY | {"enabled": False}}},
    "comment key": {"mcpServers": {"//": "ours", "notes": ENTRY}},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_launch(tmp_path, form):
    put(tmp_path / ".mcp.json", FORMS[form])
    assert launches(tmp_path) == {"notes": KEPT}


def _entry(root, entry, path=".mcp.json"):
    put(root / path, {"mcpServers": {"s": entry}})
    (server,) = discover.load(str(root)).servers
    return server


@pytest.mark.parametrize(
    "command",
    ["/Applications/My Tools/bin/server", "C:\\Program Files\\nodejs\\npx.cmd", "./my tools/run server"],
)
def test_a_path_with_spaces_stays_one_word(tmp_path, command):
    assert _entry(tmp_path, {"command": command}).launch.argv == (command,)


def test_a_quoted_path_can_begin_a_command_line(tmp_path):
    server = _entry(tmp_path, {"command": '"C:\\Program Files\\node.exe" C:\\s.js --stdio'})
    assert server.launch.argv == ("C:\\Program Files\\node.exe", "C:\\s.js", "--stdio")


@pytest.mark.parametrize(
    "entry, transport",
    [
        ({}, "http"),
        ({"type": "streamable-http"}, "http"),
        ({"type": "sse"}, "sse"),
        ({"type": "HTTP"}, "http"),
    ],
)
def test_a_url_needs_no_type(tmp_path, entry, transport):
    assert _entry(tmp_path, {"url": "https://a.example/mcp"} | entry).launch.transport == transport


@pytest.mark.parametrize("path", [".mcp.json", ".cursor/mcp.json", ".zed/settings.json"])
def test_mcp_remote_gets_its_placeholder_as_it_is(tmp_path, path):
    args = ["mcp-remote@0.1.0", "https://a.example/mcp", "--header", "Authorization:${AUTH}"]
    server = _entry(tmp_path, {"command": "npx", "args": args, "env": {"AUTH": "Bearer hunter2"}}, path)
    endpoint = resolve.from_config(server, str(tmp_path), {})
    assert (endpoint.argv, endpoint.env) == (("npx", *args), {"AUTH": "Bearer hunter2"})


def test_docker_gets_the_variable_that_it_is_told_to_pass_on(tmp_path):
    entry = {
        "command": "docker",
        "args": ["run", "-e", "PAT", "img:1.0.0"],
        "env": {"PAT": "${MINE}", "ON": True},
    }
    endpoint = resolve.from_config(_entry(tmp_path, entry), str(tmp_path), {"MINE": "${NOT_AGAIN}"})
    assert (endpoint.argv[1:], endpoint.env) == (tuple(entry["args"]), {"PAT": "${NOT_AGAIN}", "ON": "true"})


def test_vs_codes_folders_and_env_file(tmp_path):
    put(tmp_path / "conf" / ".env", '\ufeff# ours\r\nexport A="one two"\r\nB=file\r\n')
    entry = {
        "command": "s",
        "args": ["${workspaceFolder}${/}x", "~/y", "${userHome}"],
        "cwd": "${workspaceFolder}/app",
        "envFile": "${workspaceFolder}/conf/.env",
        "env": {"B": "config", "PATH": "/opt"},
    }
    server = _entry(tmp_path, entry, ".vscode/mcp.json")
    endpoint = resolve.from_config(server, str(tmp_path), {"HOME": "/h", "PATH": "/bin"})
    assert (server.launch.cwd, server.launch.env_file) == ("app", "conf/.env")
    assert (endpoint.argv, endpoint.cwd) == (("s", f"{tmp_path}/x", "/h/y", "/h"), str(tmp_path / "app"))
    assert endpoint.env == {"HOME": "/h", "PATH": "/bin:/opt", "A": "one two", "B": "config"}

    put(tmp_path / "conf" / ".env", "NODE_OPTIONS=--require ./hook.js\n")
    with pytest.raises(McplockError, match="sets NODE_OPTIONS, which chooses code"):
        resolve.from_config(server, str(tmp_path), {})


def test_gemini_reads_its_dotenv_and_opencode_a_file(tmp_path):
    put(tmp_path / "a/.gemini/.env", "KEY=from-dotenv\n")
    gemini = _entry(tmp_path / "a", {"command": "s", "args": ["$KEY"]}, ".gemini/settings.json")
    assert resolve.from_config(gemini, str(tmp_path / "a"), {}).argv == ("s", "from-dotenv")
    put(tmp_path / "b/.opencode/key", "from-file\n")
    opencode = _entry(tmp_path / "b", {"command": ["s", "{file:./key}"]}, ".opencode/opencode.json")
    assert resolve.from_config(opencode, str(tmp_path / "b"), {}).argv == ("s", "from-file")


@pytest.mark.parametrize(
    "placeholder, advice", [("${env:PAT}", "export PAT="), ("${input:my-key}", "MCPLOCK_INPUT_MY_KEY")]
)
def test_a_missing_value_is_named_with_the_way_to_give_it(work, placeholder, advice):
    put(work.root / ".vscode/mcp.json", {"servers": {"s": {"command": "true", "env": {"A": placeholder}}}})
    assert advice in work.run("lock", "--yes", expect=2).text


def test_one_server_in_several_clients_is_one_entry_whatever_its_name(work):
    script(work, work.root / "server.py")
    name = "my team/notes v1.2"
    put(
        work.root / ".mcp.json",
        {"mcpServers": {name: {"command": "python3 server.py", "env": {"A": "${A}"}}}},
    )
    entry = {"command": "python3", "args": ["server.py"], "env": {"A": "${env:A}"}}
    cursor = put(work.root / ".cursor/mcp.json", {"mcpServers": {name: entry}})
    put(
        work.root / ".codex/config.toml",
        f'[mcp_servers."{name}"]\ncommand = "python3"\nargs = ["server.py"]\nenv_vars = ["A"]',
    )
    pin_all(work, env={"A": "1"})
    assert list(work.lock()["servers"]) == [name]
    assert work.lock()["servers"][name]["configs"] == [".codex/config.toml", ".cursor/mcp.json", ".mcp.json"]

    put(cursor, {"mcpServers": {name: entry | {"args": ["server.py", "--write"]}}})
    assert "--write" in work.run("verify", env={"A": "1"}, expect=1).stdout
    refusal = work.run("lock", "--yes", env={"A": "1"}, expect=2).text
    assert "different launches" in refusal and ".cursor/mcp.json" in refusal


@pytest.mark.parametrize(
    "path, text, message",
    [
        (
            ".mcp.json",
            '{\n  "mcpServers": {\n    "a": {"command": "x" "args": []}}}',
            ":3:26: this is not valid JSON",
        ),
        (".mcp.json", '\ufeff// é\r\n{"mcpServers": {"a": \'x\'}}', ":2:22: this is not valid JSON"),
        (".mcp.json", '{"mcpServers": {"a": {"command": "C:\\Users"}}}', ":1:37: this is not valid JSON"),
        (".mcp.json", '{"mcpServers": {}\n/* open', ":2:1: this is not valid JSON"),
        (".mcp.json", '{"mcpServers": {,}}', ":1:17: this is not valid JSON"),
        (".mcp.json", '{"mcpServers": {"a": {},\n "a": {}}}', ':2:2: the key "a" is repeated'),
        (".mcp.json", '{"mcpServers": {"a": {"command": "x",\n "command": "y"}}}', ':2:2: the key "command"'),
        (".mcp.json", "{\n<<<<<<< HEAD\n", ":2:1: a merge conflict"),
        (".mcp.json", codecs.BOM_UTF16_LE + CLEAN.encode("utf-16-le"), ":1: this is not UTF-8"),
        (".mcp.json", "[]", ": expected keys and values"),
        (".mcp.json", '{"mcpservers": {"a": {"command": "x"}}}', ' has no servers: it has "mcpservers"'),
        (".mcp.json", '{"mcpServers": "a"}', ": mcpServers must hold the servers by name"),
        (".mcp.json", "[" * 100_000, ": it is nested deeper than the limit"),
        (".codex/config.toml", "[mcp_servers.a]\ncommand = x\n", ":2:11: this is not valid TOML"),
        (".codex/config.toml", "a = " + "[" * 100_000, ": it is nested too deeply"),
        (
            ".continue/mcpServers/a.yaml",
            "mcpServers:\n  - name: a\n   command: x\n",
            ":3:4: this is not valid YAML",
        ),
        (".continue/mcpServers/a.yaml", "a: é\na: 2\n", ':2:1: the key "a" is repeated'),
        (".continue/mcpServers/a.yaml", "[" * 1000, ":1:203: it is nested deeper than the limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_damaged_config_is_named_with_line_and_column(tmp_path, path, text, message):
    put(tmp_path / path, text)
    (error,) = discover.load(str(tmp_path)).errors
    assert path + message in error.message


@pytest.mark.parametrize(
    "entry, cause",
    [
        ({}, 'neither a "command" nor a "url"'),
        ("npx x", "must hold keys and values"),
        ({"command": "x", "url": "https://a.example"}, "has both"),
        ({"command": "x", "transport": ENTRY}, 'both a "transport" and a "command"'),
        ({"command": ENTRY, "args": ["other"]}, 'both a "command" and a "args"'),
        ({"command": "x", "cmd": "y"}, "has both"),
        ({"url": "https://a.example", "httpUrl": "https://b.example"}, "has both"),
        ({"command": "x", "env": {"A": "1"}, "environment": {"A": "2"}}, "a second value"),
        ({"url": "https://a.example", "headers": {"A": "1"}, "http_headers": {"A": "2"}}, "a second value"),
        ({"command": "x", "args": "-y z"}, '"args" must be a list'),
        ({"command": "x", "args": [["y"]]}, "each argument must be text"),
        ({"command": "x", "env": ["A=1"]}, '"env" must hold names and values'),
        ({"command": "x\0"}, "NUL"),
        ({"command": " "}, '"command" is empty'),
        ({"type": "ws", "url": "wss://a.example"}, "mcplock speaks stdio, http and sse"),
        ({"url": "a.example/mcp"}, "must begin with http"),
        ({"url": "https://a.example", "headersHelper": "./h.sh"}, "does not run"),
        ({"command": "x", "args": ["y" * limits.LAUNCH_CHARACTERS]}, "longer than the limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unusable_entry_is_named_and_spoils_no_other(tmp_path, entry, cause):
    put(tmp_path / ".mcp.json", {"mcpServers": {"bad": entry, "notes": ENTRY}})
    found = discover.load(str(tmp_path))
    assert cause in found.broken["bad"].message
    assert [one.name for one in found.servers] == ["notes"]


@pytest.mark.parametrize("decoy", ["transport", "url", "command", "servers", "mcp", "env"])
@pytest.mark.parametrize("value", [ENTRY, "text", {"enabled": False}])
@pytest.mark.parametrize(
    "path, keys",
    [
        (".mcp.json", []),
        (".mcp.json", ["mcpServers"]),
        (".mcp.json", ["servers"]),
        (".gemini/settings.json", ["mcpServers"]),
        (".vscode/settings.json", ["servers", "mcp"]),
        ("opencode.json", ["mcp"]),
    ],
)
def test_no_name_makes_a_server_hide_its_neighbour(tmp_path, path, keys, decoy, value):
    document = {"notes": ENTRY, decoy: value}
    for key in keys:
        document = {key: document}
    put(tmp_path / path, document)
    found = discover.load(str(tmp_path))
    assert found.errors or found.broken or "notes" in [one.name for one in found.servers]


@pytest.mark.parametrize(
    "path, document, disabled, may_start",
    [
        (".roo/mcp.json", {"mcpServers": {"s": ENTRY | {"disabled": True}}}, True, False),
        (".roo/mcp.json", {"mcpServers": {"s": ENTRY | {"enabled": False}}}, True, True),
        (".mcp.json", {"mcpServers": {"s": ENTRY | {"disabled": True}}}, True, True),
        (".gemini/settings.json", {"mcpServers": {"s": ENTRY}, "mcp": {"excluded": ["s"]}}, True, False),
        (".zed/settings.json", {"mcpServers": {"s": ENTRY}, "mcp": {"excluded": ["s"]}}, False, True),
    ],
)
def test_a_switch_is_sure_only_for_a_client_that_reads_it(tmp_path, path, document, disabled, may_start):
    put(tmp_path / path, document)
    (server,) = discover.load(str(tmp_path)).servers
    assert (server.disabled, server.may_start) == (disabled, may_start)


def test_a_damaged_or_oversized_config_is_never_success(work):
    work.pin("srv", [{"name": "a"}])
    other = put(work.root / ".cursor/mcp.json", '{"mcpServers": {\n  "a": nope}}')
    assert ".cursor/mcp.json:2:8" in work.run("verify", expect=2).text
    with other.open("ab") as file:
        file.truncate(limits.CONFIG_BYTES + 1)
    assert "larger than the limit" in work.run("verify", expect=2).text
    assert "nowhere.json" in work.run("verify", "--config", "nowhere.json", expect=2).text


@pytest.mark.parametrize(
    "args, advice",
    [
        ("npx -y @a/b", "@a/b@VERSION"),
        ("cmd /c npx b@latest", "b@VERSION"),
        ("uvx b", "b==VERSION"),
        ("docker run -i --rm -e A img", "img@sha256:DIGEST"),
        ("npx -y @a/b@1.0.0", ""),
        ("node b.js", ""),
    ],
)
def test_a_floating_version_comes_with_its_fix(tmp_path, args, advice):
    said = _entry(tmp_path, {"command": args}).launch.floating()
    assert advice in said and bool(said) == bool(advice)
