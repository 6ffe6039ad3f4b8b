"""Seeing through an entry that starts `mcplock proxy`."""

import os
import sys
from typing import NamedTuple

from mcplock.configs import carriers, document, entries, places
from mcplock.configs.document import Entry
from mcplock.configs.model import Target
from mcplock.core.launch import Launch, roles, words
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.files import LOCK_NAME, POLICY_NAME

PARKED = "mcplock_"  # before a key that a client would refuse, or would apply, beside a command
WORKSPACE = "${workspaceFolder}"
AS_MODULE = ("-P", "-m", "mcplock")  # -P, or a folder named mcplock in the project would be run
_SWITCHES = ("--strict", "--confirm", "--user", "--no-audit")
_OPTIONS = ("--lock", "--policy", "--audit-dir", "--timeout")


class Call(NamedTuple):
    """An entry's `mcplock proxy NAME OPTION… [-- COMMAND…]`."""

    program: str
    name: str
    options: dict[str, str]
    length: int  # in words, up to the server's own command
    inner: list[str]


def call_in(entry: Entry) -> Call | None:
    """It only looks like one. `is_genuine` says whether it is."""
    if not isinstance(entry.body, dict) or not entries.first_key(entry.body, document.COMMAND_KEYS):
        return None
    argv = entries.words(entry.body)
    program = roles.program_name(argv[0])
    at = 4 if program == "python" and tuple(argv[1:4]) == AS_MODULE else 1 if program == "mcplock" else 0
    if not at or argv[at : at + 1] != ["proxy"]:
        return None
    names, options, rest = [], {}, iter(enumerate(argv[at + 1 :], at + 2))
    length = len(argv)
    for after, word in rest:
        option, equals, value = word.partition("=")
        if word == "--":
            length = after
            break
        if word in _SWITCHES or option in _OPTIONS:
            options[option] = value if equals or word in _SWITCHES else next(rest, (0, ""))[1]
        else:
            names.append(word)
    if len(names) != 1 or names[0].startswith("-"):
        return None
    return Call(argv[0], names[0], options, length, argv[length:])


def unwrapped(entry: Entry, call: Call) -> Entry | None:
    """The entry as it was before `wrap`. None where it holds no server, or more than `wrap` writes."""
    return _local(entry, call) if call.inner else _remote(entry)


def is_genuine(entry: Entry, call: Call, folder: str | None, lock: str) -> bool:
    """Whether it starts this mcplock, for this server, on this lock. The client starts it in `folder`."""
    if call.name != entry.name or expands(call.name) or not _is_ours(call.program):
        return False
    if "--lock" in call.options:
        return _names(call.options["--lock"], lock, entry, folder)
    if "--user" in call.options:
        from mcplock import folders

        moved = {"HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"} & entries.variables(entry.body).keys()
        return not moved and _same_place(folders.config_folder(LOCK_NAME), lock)
    return folder is not None and finds(folder, lock)


def keeps_policy(entry: Entry, call: Call, folder: str | None, target: Target) -> bool:
    """Whether the proxy follows the policy beside the lock, or the one that this run was given."""
    beside = os.path.join(os.path.dirname(target.lock), POLICY_NAME)
    return "--policy" not in call.options or any(
        _names(call.options["--policy"], policy, entry, folder)
        for policy in (beside, target.policy or beside)
    )


def supplies_honestly(outer: Launch, inner: Launch) -> bool:
    """Whether each value that the entry supplies for a placeholder is that same placeholder."""
    supplied = {(name, value) for name, value in outer.env if name.startswith(carriers.SUPPLIED)}
    if not supplied:
        return True
    from mcplock.core.launch import match

    return supplied <= {(one.carrier, one.text) for one in match.choosing(inner)}


def expands(word: str) -> bool:
    """Whether some client might give the proxy another word in its place."""
    return word.startswith("~") or "$" in word or "{" in word


def finds(folder: str, lock: str) -> bool:
    """Whether a proxy that starts in `folder` comes upon this lock before any other."""
    folder, root = os.path.realpath(folder), os.path.realpath(os.path.dirname(lock))
    if os.path.basename(lock) != LOCK_NAME or not places.inside(folder, root):
        return False
    while folder != root:
        if any(os.path.lexists(os.path.join(folder, name)) for name in (LOCK_NAME, ".git")):
            return False
        folder = os.path.dirname(folder)
    return True


def own_command() -> list[str]:
    """How to start this mcplock with no help from PATH."""
    return next(
        ([script] for script in _own_scripts() if os.path.isfile(script)), [sys.executable, *AS_MODULE]
    )


def _own_scripts() -> list[str]:
    name = "mcplock.exe" if os.name == "nt" else "mcplock"
    started = [os.path.abspath(sys.argv[0])] if os.path.basename(sys.argv[0]) == name else []
    return [*started, os.path.join(os.path.dirname(sys.executable), name)]


def _is_ours(program: str) -> bool:
    if program in ("mcplock", "mcplock.exe", sys.executable):
        return True
    return os.path.isabs(program) and os.path.realpath(program) in map(os.path.realpath, _own_scripts())


def _names(written: str, path: str, entry: Entry, folder: str | None) -> bool:
    """Whether an option's value can only mean `path`."""
    if written.startswith(WORKSPACE + "/") and entry.client.knows_workspace and not entry.place.personal:
        written, folder = written.removeprefix(WORKSPACE + "/"), entry.place.workspace
    if expands(written) or (folder is None and not os.path.isabs(written)):
        return False
    return _same_place(os.path.join(folder or "", written), path)


def _same_place(one: str, other: str) -> bool:
    """The folder counts too: a link to the lock from elsewhere would start servers there."""
    (folder, name), (other_folder, other_name) = os.path.split(one), os.path.split(other)
    return name == other_name and os.path.realpath(folder) == os.path.realpath(other_folder)


def _local(entry: Entry, call: Call) -> Entry | None:
    names = {*entries.variables(entry.body), *entries.forwarded(entry)}
    if any(carriers.HELD + name in names for name in names):
        return None
    key, body = entries.first_key(entry.body, document.COMMAND_KEYS), dict(entry.body)
    if isinstance(body[key], list):
        body |= {key: call.inner, "args": None}
    else:
        body |= {key: call.inner[0], "args": call.inner[1:]}
    for env in document.ENV_KEYS:
        if isinstance(body.get(env), dict):
            body[env] = {name.removeprefix(carriers.HELD): value for name, value in _own(body[env]).items()}
    return entry._replace(body=body)


def _own(variables: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not name.startswith(carriers.SUPPLIED)}


def _remote(entry: Entry) -> Entry | None:
    body, client = entry.body, entry.client
    carried = _own(entries.variables(body))
    url_keys = [key for key in (client.url, *carriers.URLS) if carriers.URLS[key] in carried]
    if (
        not url_keys
        or body.get("envFile")
        or body.get("cwd")
        or any(map(words.chooses_code, entries.forwarded(entry)))
    ):
        return None
    gone = (*document.COMMAND_KEYS, *document.ENV_KEYS, "args", entries.type_key(body))
    before: Json = {key.removeprefix(PARKED): value for key, value in body.items() if key not in gone}
    before[url_keys[0]] = carried.pop(carriers.URLS[url_keys[0]])
    for variable, key in ((carriers.TYPE, entries.type_key(body) or "type"), (carriers.API_KEY, "apiKey")):
        if variable in carried:
            before[key] = carried.pop(variable)
    carried.pop(carriers.NO_OAUTH, None)
    headers = {carriers.header_in(name): value for name, value in carried.items()}
    parked = dig(before, "requestOptions", "headers") or {}
    if "" in headers or not (isinstance(parked, dict) and parked.keys() <= headers.keys()):
        return None
    if isinstance(before.get("requestOptions"), dict):
        before["requestOptions"] = before["requestOptions"] | {"headers": None}
    return entry._replace(body=before | {"headers": headers, "http_headers": None})
