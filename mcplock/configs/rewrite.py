"""The edits that wrap one entry, and those that undo them.

Keys are renamed and values moved where they stand, so the wrapped entry holds all that `unwrap` needs.
"""

from collections.abc import Sequence

from mcplock.configs import carriers, document, entries
from mcplock.configs.document import Entry
from mcplock.configs.editor import Editor, Pairs
from mcplock.configs.model import KeyPath
from mcplock.configs.wrapped import PARKED, Call
from mcplock.core.protocol import dig

_FIRST = "nothing"  # what a key comes after if it is the first
_FLAT_HEADERS = ("headers", "http_headers")
_NESTED_HEADERS = ("requestOptions", "headers")
# They would take effect, or be refused, once the entry has a command.
_LOCAL_KEYS = (*document.COMMAND_KEYS, *document.ENV_KEYS, "args", "cwd", "envFile")


def wrap_local(
    editor: Editor, entry: Entry, proxy: Sequence[str], supplied: dict[str, str], held: Sequence[str]
) -> None:
    body, at = entry.body, entry.at
    key = entries.first_key(body, document.COMMAND_KEYS)
    words = [editor.word(word) for word in (*proxy, "--")]
    added = []
    if isinstance(body[key], list):
        editor.prepend((*at, key), words)
    else:
        in_block = body.get("args") and not editor.is_flow((*at, "args"))
        items = [*words[1:], editor.written((*at, key), into_flow=not in_block)]
        editor.replace((*at, key), words[0])
        if "args" not in body:
            added.append(("args", editor.new_list(items)))
        elif body["args"] is None:
            raise ValueError('its "args" has no value; remove it')
        else:
            editor.prepend((*at, "args"), items)
    pairs, env = [(name, editor.word(value)) for name, value in supplied.items()], _env_key(entry)
    for name in held:
        editor.rename((*at, env, name), carriers.HELD + name)
    if pairs and env in body:
        if not isinstance(body[env], dict):
            raise ValueError(f'its "{env}" holds no variables; remove it')
        editor.add((*at, env), pairs)
    elif pairs:
        added.append((env, editor.new_map((*at, key), pairs)))
    editor.insert_after((*at, key), added)


def unwrap_local(editor: Editor, entry: Entry, call: Call) -> None:
    body, at = entry.body, entry.at
    key = entries.first_key(body, document.COMMAND_KEYS)
    gone: list[KeyPath] = []
    if isinstance(body[key], list):
        editor.delete([(*at, key, index) for index in range(call.length)])
    else:
        editor.replace((*at, key), editor.written((*at, "args", call.length - 1)))
        if len(call.inner) == 1 and editor.is_new((*at, "args")):
            gone.append((*at, "args"))
        else:
            editor.delete([(*at, "args", index) for index in range(call.length)])
    env = (*at, _env_key(entry))
    for path in editor.children(env):
        if str(path[-1]).startswith(carriers.HELD):
            editor.rename(path, str(path[-1]).removeprefix(carriers.HELD))
    supplied = [path for path in editor.children(env) if str(path[-1]).startswith(carriers.SUPPLIED)]
    if supplied and supplied == editor.children(env) and editor.is_new(env):
        gone.append(env)
    else:
        editor.delete(supplied)
    editor.delete(gone)


def wrap_remote(editor: Editor, entry: Entry, proxy: Sequence[str], supplied: dict[str, str]) -> None:
    body, at, client = entry.body, entry.at, entry.client
    url = entries.first_key(body, document.URL_KEYS)
    headers = entries.first_key({key: body.get(key) or None for key in _FLAT_HEADERS}, _FLAT_HEADERS)
    borrowed = [variable for _, variable in entries.borrowed_headers(body).values()]
    in_the_way = (
        *_LOCAL_KEYS,
        *document.URL_KEYS,
        *_FLAT_HEADERS,
        *client.remote_only,
        *[client.forward] * bool(borrowed),
    )
    parked = [key for key in body if key in in_the_way and key not in (url, headers)]
    if client.rejects_unknown_keys and body.get("oauth") is False:
        parked.remove("oauth")
        editor.delete([(*at, "oauth")])
        supplied = supplied | {carriers.NO_OAUTH: [_FIRST, *body][list(body).index("oauth")]}
    _park(editor, entry, parked)

    into_flow = editor.is_flow((*at, headers) if headers else at)
    carried = []
    for variable, path, left in _carried(entry):
        carried.append((variable, editor.written((*at, *path), into_flow=into_flow)))
        if left is not None:
            editor.replace((*at, *path), editor.word(left))
    carried += [(name, editor.word(value)) for name, value in supplied.items()]

    words = [editor.word(word) for word in proxy]
    editor.rename((*at, url), client.command)
    editor.replace((*at, url), editor.new_list(words) if client.lists_command else words[0])
    added = [] if client.lists_command else [("args", editor.new_list(words[1:]))]
    if headers:
        _headers_to_variables(editor, (*at, headers), client.env, carried)
    else:
        added.append((client.env, editor.new_map((*at, url), carried)))
    if borrowed and client.forward:
        added.append((client.forward, editor.new_list([editor.word(name) for name in borrowed])))
    editor.insert_after((*at, url), added)


def unwrap_remote(editor: Editor, entry: Entry, before: Entry) -> None:
    body, at, client = entry.body, entry.at, entry.client
    key, env = entries.first_key(body, document.COMMAND_KEYS), (*at, _env_key(entry))
    url = next(key for key in (client.url, *carriers.URLS) if (*env, carriers.URLS[key]) in editor.layout)
    editor.rename((*at, key), url)
    homes: dict[str, KeyPath] = {
        carriers.URLS[url]: (key,),
        carriers.TYPE: (entries.type_key(body),),
        carriers.API_KEY: ("apiKey",),
    }
    homes |= {
        carriers.for_header(name): (*_NESTED_HEADERS, name) for name in dig(body, *_NESTED_HEADERS) or ()
    }
    headers = []
    for path in editor.children(env):
        variable = str(path[-1])
        if variable in homes and (*at, *homes[variable]) in editor.layout:
            editor.replace((*at, *homes[variable]), editor.written(path))
        elif carriers.header_in(variable):
            editor.rename(path, carriers.header_in(variable))
            headers.append(path)
    neighbour = entries.variables(body).get(carriers.NO_OAUTH)
    if neighbour == _FIRST:
        editor.insert_before(editor.children(at)[0], "oauth", "false")
    elif neighbour:
        now = {url: key, "headers": env[-1]}.get(neighbour, neighbour)
        editor.insert_after((*at, now if now in body else key), [("oauth", "false")])
    added = ["args", client.forward] if entries.borrowed_headers(before.body) else ["args"]
    if carriers.TYPE not in entries.variables(body):
        added.append(entries.type_key(body))  # a client wrote it when it saved the file
    gone = [(*at, name) for name in added if name in body]
    if headers:
        editor.rename(env, str(client.headers[-1]))
        editor.delete([path for path in editor.children(env) if path not in headers])
    else:
        gone.append(env)
    for name in body:
        if name.startswith(PARKED):
            editor.rename((*at, name), name.removeprefix(PARKED))
    editor.delete(gone)


def add_options(editor: Editor, entry: Entry, call: Call, words: Sequence[str]) -> None:
    """After the last of the proxy's own words."""
    key = entries.first_key(entry.body, document.COMMAND_KEYS)
    last = call.length - 1 - bool(call.inner)
    path = (key, last) if isinstance(entry.body[key], list) else ("args", last - 1)
    editor.insert_items_after((*entry.at, *path), [editor.word(word) for word in words])


def _carried(entry: Entry) -> list[tuple[str, KeyPath, str | None]]:
    """Each variable, the value that moves into it, and what is left in that value's place."""
    body = entry.body
    url = entries.first_key(body, document.URL_KEYS)
    carried: list[tuple[str, KeyPath, str | None]] = [(carriers.URLS[url], (url,), None)]
    if key := entries.type_key(body):
        carried.append((carriers.TYPE, (key,), entry.client.local_type))
    if body.get("apiKey"):
        carried.append((carriers.API_KEY, ("apiKey",), ""))
    nested = dig(body, *_NESTED_HEADERS) or ()
    return carried + [(carriers.for_header(name), (*_NESTED_HEADERS, name), "") for name in nested]


def _headers_to_variables(editor: Editor, headers: KeyPath, env: str, carried: Pairs) -> None:
    editor.rename(headers, env)
    for path in editor.children(headers):
        editor.rename(path, carriers.for_header(str(path[-1])))
    editor.add(headers, carried, renamed=env)


def _park(editor: Editor, entry: Entry, keys: list[str]) -> None:
    if keys and entry.client.rejects_unknown_keys:
        raise ValueError(f'{entry.client.name} allows no "{keys[0]}" beside a command; remove it')
    for key in keys:
        editor.rename((*entry.at, key), PARKED + key)


def _env_key(entry: Entry) -> str:
    return next((key for key in document.ENV_KEYS if key in entry.body), entry.client.env)
