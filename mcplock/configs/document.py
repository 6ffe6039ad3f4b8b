"""Finding the servers' entries in one config."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from mcplock import files
from mcplock.configs import clients, syntax
from mcplock.configs.clients import Client
from mcplock.configs.model import KeyPath
from mcplock.configs.places import Place
from mcplock.core.protocol import dig
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError

URL_KEYS = ("httpUrl", "serverUrl", "url", "uri")
COMMAND_KEYS = ("command", "cmd", "path")
ENV_KEYS = ("env", "environment", "envs")
_LAUNCH_KEYS = {*URL_KEYS, *COMMAND_KEYS, "transport"} - {"path"}  # too common a word to go by
_PARTS = (*ENV_KEYS, "headers", "http_headers", "oauth", "auth")  # of an entry, and so no server's name
_ALL_KEYS = (*clients.NESTED_KEYS, *dict.fromkeys(client.key for client in clients.CLIENTS))


class Entry(NamedTuple):
    """One server, as it is written."""

    name: str
    body: Json
    at: KeyPath
    client: Client
    place: Place
    switched_off: bool = False  # by a list elsewhere in the file


def parse(data: bytes, place: Place) -> Json:
    name = files.shown(place.path)
    document = syntax.parse(data, syntax.of(place.path), name)
    if document is not None and not isinstance(document, dict):
        raise McplockError(f"{name}: expected keys and values, such as mcpServers.", "Correct the file.")
    return document or {}


def entries(document: Json, place: Place) -> list[Entry]:
    client = place.client or _client_of(document, place.path)
    found = [
        Entry(
            name, body, at, client, place, client.excludes and _listed(document.get("mcp"), "excluded", name)
        )
        for name, body, at in _in_document(document, client, place)
    ]
    projects = document.get("projects") if client is clients.CLAUDE_CODE else None
    for folder, project in projects.items() if isinstance(projects, dict) else ():
        if dig(project, "mcpServers"):
            local, gone = place._replace(workspace=os.path.abspath(folder)), not os.path.isdir(folder)
            found += [
                Entry(name, body, at, client, local, gone or _listed(project, "disabledMcpServers", name))
                for name, body, at in _under(document, ("projects", folder, "mcpServers"), place)
            ]
    return found


def _in_document(document: Json, client: Client, place: Place) -> Iterator[tuple[str, Json, KeyPath]]:
    folder, file = os.path.split(place.path)
    settings = file in clients.SETTINGS_FILES or folder.endswith("agents")
    keys = dict.fromkeys((client.key, ("mcpServers",), *clients.NESTED_KEYS) if settings else _ALL_KEYS)
    if client.key == ("mcp",) or (not settings and _is_one_server(dig(document, "mcp", "servers"))):
        del keys["mcp", "servers"]  # an opencode server that is named "servers"
    elif dig(document, "mcp", "servers") is not None:
        keys.pop(("mcp",), None)
    # In a bare map, a server may be named like another client's key. What a client reads is never skipped.
    read = keys if settings else (client.key, ("mcpServers",))
    present = [key for key in keys if dig(document, *key) is not None]
    present = [key for key in present if key in read or not _is_one_server(dig(document, *key))]
    for key in present:
        yield from _under(document, key, place)
    if present or settings:
        return
    if _is_one_server(document):
        yield os.path.splitext(file)[0], document, ()
    elif _launches(document):
        raise McplockError(
            f"{files.shown(place.path)} is both one server and a map of servers.",
            f'Put each server under "{client.key[0]}".',
        )
    elif any(map(_is_entry, document.values())):
        yield from ((name, body, (name,)) for name, body in document.items() if isinstance(body, dict))
    elif unknown := [
        key for key in document if (key,) not in keys and key not in ("$schema", "inputs", "sandbox")
    ]:
        raise McplockError(
            f'{files.shown(place.path)} has no servers: it has "{unknown[0]}", but no "{client.key[0]}".',
            "Check the key's spelling, and that it is the right file.",
        )


def _under(document: Json, key: KeyPath, place: Place) -> Iterator[tuple[str, Json, KeyPath]]:
    servers = dig(document, *key)
    where = f"{files.shown(place.path)}: {'.'.join(map(str, key))}"
    if isinstance(servers, dict):
        yield from ((name, body, (*key, name)) for name, body in servers.items())
        return
    if not isinstance(servers, list):
        raise McplockError(f"{where} must hold the servers by name.", "Correct the file.")
    names = set()
    for index, body in enumerate(servers):
        name = dig(body, "name") or dig(body, "uses")
        if not isinstance(name, str) or name in names:
            raise McplockError(f'{where}: server {index + 1} needs a "name" of its own.', "Correct the file.")
        names.add(name)
        yield name, body, (*key, index)


def _launches(value: Json) -> bool:
    return isinstance(value, dict) and any(isinstance(value.get(key), str | list) for key in _LAUNCH_KEYS)


def _is_entry(value: Json) -> bool:
    return _launches(value) or _launches(dig(value, "transport"))


def _is_one_server(value: Json) -> bool:
    """And no map of servers in disguise."""
    return _launches(value) and not any(_is_entry(value[key]) for key in value if key not in _PARTS)


def _client_of(document: Json, path: str) -> Client:
    if "mcpServers" in document:
        return clients.CONTINUE if syntax.of(path) == "yaml" else clients.CLAUDE_CODE
    if any(dig(document, *key) is not None for key in clients.NESTED_KEYS):
        return clients.VS_CODE
    return next((client for client in clients.CLIENTS if client.key[0] in document), clients.CLAUDE_CODE)


def _listed(parent: Json, key: str, name: str) -> bool:
    names = dig(parent, key)
    return isinstance(names, list) and name in names
