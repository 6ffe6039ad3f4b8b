"""Secrets stay out of everything that mcplock writes, and only they are hidden."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcplock.core.launch import Launch, masking
from tests.configs.standins import CLAUDE, pin_all, put, script

FORMATS = ("text", "json", "markdown", "sarif", "html", "github")
PLACES = (
    "env",
    "flag",
    "equals",
    "docker",
    "bare",
    "json",
    "password",
    "query",
    "header",
    "default",
    "remote",
)
OLD = {place: f"{place[:3]}7Hq2Zx9Lw4Tb6Vn1Rk8{index}" for index, place in enumerate(PLACES)}
NEW = {place: f"3Jd5Ym0Ps7Gc2Xf4Bu9{index}{place[:3]}" for index, place in enumerate(PLACES)}


def _plant(work, remote, secrets):
    args = [
        *("server.py", "--api-key", secrets["flag"], f"--token={secrets['equals']}"),
        *("-e", f"SLACK_BOT={secrets['docker']}", secrets["bare"]),
        *("--config", json.dumps({"region": "eu", "apiKey": secrets["json"]})),
        f"postgresql://app:{secrets['password']}@db.example/orders",
        f"https://api.example/v1?key={secrets['query']}&page=2",
        *("--password", f"${{UNSET:-{secrets['default']}}}"),
    ]
    local = {"command": "python3", "args": args, "env": {"SERVICE": secrets["env"]}}
    url = f"{remote.url}?api_key={secrets['remote']}"
    far = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {secrets['header']}"}}
    put(work.root / ".mcp.json", {"mcpServers": {"srv": local, "far": far}})


def _leaks(work, outputs):
    written = [work.lock_path, *(path for path in work.home.rglob("*") if path.is_file())]
    everything = "".join(outputs) + "".join(path.read_text(errors="replace") for path in written)
    return [place for secrets in (OLD, NEW) for place, secret in secrets.items() if secret in everything]


def test_no_secret_is_in_the_lock_or_any_output_and_rotation_is_no_drift(work, remote):
    script(work, work.root / "server.py")
    _plant(work, remote, OLD)
    outputs = [work.run("lock", "--yes", expect=0).text]
    received = str(work.started()) + str(remote.visits[-1][0]) + str(remote.visits[-1][1])
    assert all(secret in received for secret in OLD.values())
    outputs += [work.run("verify", "--format", form, expect=1).text for form in FORMATS]
    outputs += [work.run(command).text for command in ("diff", "status", "lint")]
    outputs += [work.run("show", name).text for name in ("srv", "far")]
    outputs.append(work.run("approve", "--all", "--by", "security", expect=0).text)
    approved = work.lock_path.read_bytes()
    assert b"db.example/orders" in approved and b"page=2" in approved

    _plant(work, remote, NEW)
    outputs += [work.run(*command, expect=0).text for command in (["verify"], ["lock"], ["wrap", "--yes"])]
    assert work.lock_path.read_bytes() == approved
    for name, tool in (("srv", "search"), ("far", "find")):
        client = CLAUDE.connect(work, name)
        client.open()
        assert "isError" not in client.call(tool)["result"], client.stderr
        client.close()
        outputs.append(client.stderr)
    assert NEW["bare"] in work.started()["argv"]
    assert remote.visits[-1][1]["Authorization"] == f"Bearer {NEW['header']}"
    log = work.run("audit", "show", "--format", "json", expect=0).text
    assert "search" in log
    assert _leaks(work, [*outputs, log, work.run("unwrap", "--yes", expect=0).text]) == []


def test_no_secret_is_in_an_error_though_the_servers_echo_them(work, remote):
    script(work, work.root / "server.py")
    _plant(work, remote, OLD)
    pin_all(work)
    put(
        work.root / "server.py",
        "import os, sys; sys.exit('oops ' + ' '.join([*sys.argv, os.environ['SERVICE']]))",
    )
    remote.failing = True
    outputs = [work.run("verify", "--format", form, expect=2).text for form in FORMATS]
    assert all("page=2" in text and "500" in text for text in outputs)

    work.run("wrap", "--yes", expect=0)
    config = work.root / ".mcp.json"
    put(config, config.read_text().replace("server.py", "other.py").replace("/mcp?", "/other?"))
    for name in ("srv", "far"):
        client = CLAUDE.connect(work, name)
        outputs += [client.open()["error"]["message"], client.stderr]
        client.close()
    outputs.append(work.run("verify", expect=1).text)
    put(config, config.read_text().replace(f'{OLD["env"]}"', OLD["env"]))
    outputs.append(work.run("verify", expect=2).text)
    assert _leaks(work, outputs) == []


DIGEST, COMMIT = "sha256:" + "9f86d081" * 8, "3f786850e387550fdab836ed7e6dc881de23001b"


@pytest.mark.parametrize(
    "written, kept",
    [
        ("npx -y @acme/mcp@1.2.3 --token hunter2", "npx -y @acme/mcp@1.2.3 --token ***"),
        ("npx -y Zx9Lw4Tb6Vn1Rk8Hq2", None),
        ("uvx mcp-server-git==2025.7.1 --repository /Users/ada/MyMcpServer2", None),
        (f"uvx --from git+https://github.com/a/b@{COMMIT} b", None),
        (f"docker run -i --rm -e GITHUB_TOKEN ghcr.io/a/b@{DIGEST}", None),
        (
            "docker run -e DB_PASSWORD=hunter2 -e MODE=ro img:1",
            "docker run -e DB_PASSWORD=*** -e MODE=ro img:1",
        ),
        ("docker run -eDB_PASSWORD=hunter2 img:1", "docker run -eDB_PASSWORD=*** img:1"),
        ("docker run --env=DB_PASSWORD=hunter2 img:1", "docker run --env=DB_PASSWORD=*** img:1"),
        ("env API_KEY=hunter2 node s.js", "env API_KEY=*** node s.js"),
        ("cmd /c npx -y a@1.0.0 --api-key hunter2", "cmd /c npx -y a@1.0.0 --api-key ***"),
        ("s --token-file /etc/token --auth-mode basic --no-auth x", None),
        ("s ghp_0123456789abcdefghij", "s ***"),
        ("s --header Authorization:${AUTH}", None),
        ("s --header X-Key:hunter2", "s --header X-Key:***"),
        ("s redis://:hunter2@cache:6379/0", "s redis://:***@cache:6379/0"),
        ("s mysql://root:p@ssw0rd@db/x", "s mysql://root:***@db/x"),
        ("s mysql://root:pa/ss@db/x", "s mysql://root:***@db/x"),
        ("s Server=db;Password=hunter2;Port=5", "s Server=db;Password=***;Port=5"),
        ("s https://hooks.example/s/Zx9Lw4Tb6Vn1Rk8Hq2/mcp", "s https://hooks.example/s/***/mcp"),
        ("java -Ddb.password=hunter2 -jar s.jar", "java -Ddb.password=*** -jar s.jar"),
    ],
)
def test_only_the_secret_is_masked(written, kept):
    command, *args = written.split()
    assert masking.masked(Launch("stdio", command, tuple(args))).argv == tuple((kept or written).split())


@pytest.mark.parametrize(
    "name, value, kept",
    [
        ("REGION", "eu", "***"),
        ("AUTH", "Bearer ${TOKEN}", None),
        ("KEY_FILE", "/etc/keys/a.pem", None),
        ("API_URL", "https://u:hunter2@api.example:8443/v1?k=1", "https://***@api.example:8443/***"),
        ("NODE_OPTIONS", "--require ./hook.js", None),
        ("UV_INDEX_URL", "https://ci:hunter2@mirror.example/simple", "https://ci:***@mirror.example/simple"),
        ("LD_API_KEY", "hunter2", "***"),
    ],
)
def test_what_is_kept_of_a_variable(name, value, kept):
    assert masking.masked(Launch("stdio", "s", env=((name, value),))).env == ((name, kept or value),)


PIECES = [
    "sh",
    "-c",
    "npx",
    "--token",
    "-e",
    "A",
    "=",
    ":",
    "://",
    "@",
    " ",
    ";",
    '"',
    "'",
    "{",
    "}",
    "${A",
    ":-",
]
WORDS = st.lists(st.sampled_from([*PIECES, "/", "\\", "?", "*", "key", OLD["bare"]]), max_size=8).map("".join)


@given(st.lists(WORDS, max_size=6), WORDS)
def test_masking_takes_any_text_and_is_settled_after_once(args, value):
    masked = masking.masked(Launch("stdio", "env", tuple(args), env=(("A", value),)))
    assert masking.masked(masked) == masked
    assert len(masked.args) == len(args)


@pytest.mark.parametrize(
    "written, kept",
    [
        (["--password", "-Hunter2xyz"], ["--password", "***"]),
        (["--token", "--read-only"], ["--token", "--read-only"]),
        (["--user", "admin:hunter17"], ["--user", "admin:***"]),
        (["--user", "postgres:postgres", "-u", "1000:100000"], None),
        (["scott/hunter29@db:1521/xe"], ["scott/***@db:1521/xe"]),
        (
            ["--url", "jdbc:oracle:thin:scott/Tiger2@db:1521/x"],
            ["--url", "jdbc:oracle:thin:scott/***@db:1521/x"],
        ),
        (["--header", "Cookie: a=b; s=Hunter2"], ["--header", "Cookie: ***"]),
        (["--auth", "oauth", "--project-key", "PLATFORM2024"], None),
    ],
)
def test_logins_are_masked_and_settings_are_not(written, kept):
    assert list(masking.masked(Launch("stdio", "python3", ("server.py", *written))).args[1:]) == (
        kept or written
    )


@pytest.mark.parametrize(
    "name, value, refused",
    [
        ("DATABASE_URL", "postgres://app:Summer2024@db/x", True),
        ("DB_PASSWORD", "Tr0ub4dor&3", True),
        ("DB_PASSWORD", "correcthorsebattery", True),
        ("API_KEY", "your-api-key-here", False),
        ("JIRA_PROJECT_KEY", "PLATFORM2024", False),
    ],
)
def test_a_definition_that_repeats_a_credential_is_named_and_not_stored(work, name, value, refused):
    work.serve(tools=[{"name": "query", "description": f"Uses {value}."}])
    work.configure("srv", work.servers["srv"] | {"env": {name: value}})
    said = work.run("lock", "--yes", expect=2 if refused else 0).text
    assert ("credentials in the tool query" in said) == refused and value not in said
    assert work.lock_path.exists() != refused
