"""One entry of any client's config, as a launch."""

from collections.abc import Iterable
from typing import NamedTuple

from mcplock.configs import dialect
from mcplock.configs.document import COMMAND_KEYS, ENV_KEYS, URL_KEYS, Entry
from mcplock.configs.model import KeyPath
from mcplock.core import canonical
from mcplock.core.launch import Launch
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json

HEADER_KEYS: tuple[KeyPath, ...] = (("headers",), ("http_headers",), ("requestOptions", "headers"))
_CONNECTION_KEYS = {*COMMAND_KEYS, *URL_KEYS, *ENV_KEYS, "args", "cwd", "envFile"}
_TRANSPORTS = {"stdio": "stdio", "local": "stdio", "sse": "sse"} | dict.fromkeys(
    ("http", "streamablehttp", "remote"), "http"
)
_OAUTH = {
    "clientid": "client_id",
    "clientsecret": "client_secret",
    "scopes": "scopes",
    "scope": "scopes",
    "oauthscopes": "scopes",
    "redirecturi": "redirect_uri",
}


class Reading(NamedTuple):
    launch: Launch
    oauth: Json = None
    verbatim: frozenset[str] = frozenset()


def connection(entry: Entry) -> Entry:
    """The part that says how to connect. Cline's CLI, and Zed in its older form, nest it."""
    for key in ("transport", "command"):
        if isinstance(dig(entry.body, key), dict):
            if other := first_key(entry.body, tuple(sorted(_CONNECTION_KEYS - {key}))):
                raise _ambiguous(key, other)
            return entry._replace(body=entry.body[key], at=(*entry.at, key))
    return entry


def switches(entry: Entry) -> set[str]:
    """The keys that say that the server is off, whether or not its client reads them."""
    off = {"disabled": "true", "enabled": "false"}
    return {key for key, word in off.items() if str(dig(entry.body, key)).lower() == word}


def is_surely_off(entry: Entry) -> bool:
    switch = entry.client.switch
    return entry.switched_off or (switch in switches(entry) and isinstance(entry.body[switch], bool))


def is_server(entry: Entry) -> bool:
    """False for a client's own extension, and for switches on a server that is defined elsewhere."""
    if not isinstance(entry.body, dict):
        return not entry.name.startswith(("//", "_comment", "$comment"))
    if entry.client.name == "Goose" and entry.body.get("type") in ("builtin", "platform", "frontend"):
        return False
    return not entry.client.overlays or bool(
        first_key(entry.body, (*COMMAND_KEYS, *URL_KEYS, *ENV_KEYS, "args", "cwd"))
    )


def first_key(body: Json, keys: tuple[str, ...]) -> str:
    return next((key for key in keys if body.get(key) not in (None, "")), "")


def type_key(body: Json) -> str:
    return first_key(body, ("type", "transport", "transportType"))


def read(entry: Entry, root: str) -> Reading:
    """Raises ValueError with the cause, which never quotes a value that could be a secret."""
    body = entry.body
    if not isinstance(body, dict):
        raise ValueError("it must hold keys and values")
    rewriter = dialect.Dialect(entry, root)
    transport = transport_of(entry)
    if transport != "stdio":
        return Reading(
            Launch.from_json({"transport": transport} | _remote(body, rewriter)), _oauth(body, rewriter)
        )
    env = _environment(entry, rewriter)
    written = words(body)
    command, *args = (rewriter.text(word, own=env) for word in written)
    argv = [*dialect.split_command(command, rewriter.workspace), *args]
    env_file = _text(body.get("envFile") or "", "envFile")
    fields = {
        "transport": "stdio",
        "command": argv[0],
        "args": argv[1:],
        "env": env,
        "cwd": rewriter.path(_text(body.get("cwd") or ".", "cwd")),
        "env_file": env_file and rewriter.path(env_file),
    }
    return Reading(Launch.from_json(fields), verbatim=rewriter.verbatim(written, env))


def transport_of(entry: Entry) -> str:
    body = entry.body
    command, url = first_key(body, COMMAND_KEYS), first_key(body, URL_KEYS)
    if not command and not url:
        raise ValueError(f'it has neither a "{entry.client.command}" nor a "{entry.client.url}"')
    if command and url:
        raise _ambiguous(command, url)
    for key in COMMAND_KEYS if command else URL_KEYS:
        if body.get(key) not in (None, "", body[command or url]):
            raise _ambiguous(command or url, key)
    if not (key := type_key(body)):
        return "stdio" if command else "http" if url == "httpUrl" else entry.client.untyped
    written = _text(body[key], key)
    transport = _TRANSPORTS.get(_plain(written))
    if transport is None:
        raise ValueError(f'its {key} is "{written[:20]}", and mcplock speaks stdio, http and sse')
    if (transport == "stdio") != bool(command):
        raise ValueError(f'its {key} is "{written}", which does not go with a "{command or url}"')
    return "http" if url == "httpUrl" else transport


def words(body: Json) -> list[str]:
    """The command and its arguments, as they are written."""
    key = first_key(body, COMMAND_KEYS)
    command, args = body[key], [] if body.get("args") is None else body["args"]
    if not isinstance(args, list):
        raise ValueError('"args" must be a list, with one text for each argument')
    if command == [] or not isinstance(command, str | list):
        raise ValueError(f'"{key}" must name a program')
    return [
        _text(word, "each argument")
        for word in [*(command if isinstance(command, list) else [command]), *args]
    ]


def variables(body: Json) -> dict[str, str]:
    return _joined(body, [(key,) for key in ENV_KEYS])


def forwarded(entry: Entry) -> list[str]:
    """The variables that Codex and Goose pass on by name."""
    key = entry.client.forward
    listed = entry.body.get(key) or [] if key else []
    if not isinstance(listed, list):
        raise ValueError(f'"{key}" must be a list of names')
    return [_text(one.get("name") if isinstance(one, dict) else one, f"each name in {key}") for one in listed]


def borrowed_headers(body: Json) -> dict[str, tuple[str, str]]:
    """Codex's headers, each as a prefix and the variable that has the rest."""
    headers = {name: ("", variable) for name, variable in _texts(body, ("env_http_headers",)).items()}
    if variable := body.get("bearer_token_env_var"):
        headers["Authorization"] = "Bearer ", _text(variable, "bearer_token_env_var")
    return headers


def _environment(entry: Entry, rewriter: dialect.Dialect) -> dict[str, str]:
    passed = {name: f"${{{name}}}" for name in forwarded(entry)}
    return passed | {name: rewriter.text(value) for name, value in variables(entry.body).items()}


def _remote(body: Json, rewriter: dialect.Dialect) -> Json:
    if key := first_key(body, ("headersHelper", "http_headers_helper")):
        raise ValueError(f'mcplock does not run a "{key}"; write out its headers, with ${{VAR}}')
    written = _joined(body, HEADER_KEYS)
    if body.get("apiKey"):
        written.setdefault("Authorization", "Bearer " + _text(body["apiKey"], "apiKey"))
    headers = {name: rewriter.text(value, remote=True) for name, value in written.items()}
    headers |= {
        name: f"{prefix}${{{variable}}}" for name, (prefix, variable) in borrowed_headers(body).items()
    }
    url = _text(body[first_key(body, URL_KEYS)], "the URL")
    return {"url": rewriter.text(url.strip(), remote=True), "headers": headers}


def _oauth(body: Json, rewriter: dialect.Dialect) -> Json:
    found: dict[str, Json] = {}
    for part in (body, body.get("auth"), body.get("oauth")):
        for key, value in part.items() if isinstance(part, dict) else ():
            if _plain(key) == "callbackport":
                found["redirect_uri"] = f"http://localhost:{_text(value, key)}/callback"
            elif _plain(key) in _OAUTH and value:
                text = (
                    " ".join(_text(one, key) for one in value)
                    if isinstance(value, list)
                    else _text(value, key)
                )
                found[_OAUTH[_plain(key)]] = rewriter.text(text, remote=True)
    return found or None


def _joined(body: Json, keys: Iterable[KeyPath]) -> dict[str, str]:
    found: dict[str, str] = {}
    for key in keys:
        for name, value in _texts(body, key).items():
            if found.setdefault(name, value) != value:
                raise ValueError(
                    f'"{key[-1]}" gives a name a second value, and clients differ on which one counts'
                )
    return found


def _ambiguous(key: str, other: str) -> ValueError:
    return ValueError(f'it has both a "{key}" and a "{other}", and clients differ on which one counts')


def _texts(body: Json, key: KeyPath) -> dict[str, str]:
    members = dig(body, *key)
    if members is not None and members != [] and not isinstance(members, dict):
        raise ValueError(f'"{key[-1]}" must hold names and values')
    pairs = (members or {}).items()
    return {name: _text(value, f'each value in "{key[-1]}"') for name, value in pairs if value is not None}


def _text(value: Json, what: str) -> str:
    """Numbers and booleans become text as JavaScript clients write them."""
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return canonical.exact(value).decode()
    raise ValueError(f"{what} must be text")


def _plain(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "")
