"""What a wrapped entry must say so that its client starts the proxy, and the proxy knows the launch."""

import os

from mcplock.configs import carriers, discover, entries, places, wrapped
from mcplock.configs.document import Entry
from mcplock.configs.model import Target
from mcplock.core.launch import Launch, match, placeholders, words

_ACT_ON_PROXY = ("PYTHON", "LD_", "DYLD_")
_MOVE_STATE = ("HOME", "XDG_STATE_HOME", "USERPROFILE", "LOCALAPPDATA")


def command(entry: Entry, launch: Launch, lock: str) -> list[str]:
    """`mcplock proxy NAME`, with `--lock` where it is needed. Raises ValueError with the cause."""
    if entry.name.startswith("-") or wrapped.expands(entry.name):
        raise ValueError("its name would be read as an option or a placeholder; rename it")
    if entry.place.personal:
        return [*wrapped.own_command(), "proxy", entry.name, "--lock", _plain(lock)]
    folder = discover.start_folder(entry, launch, os.path.dirname(lock))
    found = folder and wrapped.finds(folder, lock) and not entry.client.starts_anywhere
    return ["mcplock", "proxy", entry.name, *([] if found else ["--lock", _portable(lock, entry, folder)])]


def policy_option(entry: Entry, launch: Launch, target: Target) -> list[str]:
    if not target.policy:
        return []
    root = os.path.dirname(target.lock)
    if not entry.place.personal and places.inside(target.policy, root):
        return ["--policy", _portable(target.policy, entry, discover.start_folder(entry, launch, root))]
    if not entry.place.personal and places.inside(target.policy, os.path.expanduser("~")):
        raise ValueError("a project's config cannot name a policy in your home folder; move the policy")
    return ["--policy", _plain(target.policy)]


def held(entry: Entry, launch: Launch) -> list[str]:
    """The entry's variables that must reach the server without acting on the proxy first.

    PYTHONPATH could break or replace the proxy, PATH could hide it from the client, and HOME would move its
    log. A value that builds on its own variable would leave the proxy nothing to check it against.
    """
    values, appends = dict(launch.env), entry.client.environment == "appends PATH"

    def is_held(name: str) -> bool:
        if name.upper() == "PATH":
            return not appends
        built_on = any(
            one.name == name and one.text != values[name] for one in placeholders.find(values[name])
        )
        return built_on or name.upper().startswith(_ACT_ON_PROXY)

    names = entries.variables(entry.body)
    return [name for name in names if name in _MOVE_STATE or (words.chooses_code(name) and is_held(name))]


def supplied(entry: Entry, launch: Launch) -> dict[str, str]:
    """Placeholders that the proxy must expand itself, and that the client would not give it."""
    client = entry.client
    expands_env = client.expands not in ("remote", "nothing")
    own = {name for name, _ in launch.env} - set(held(entry, launch) if launch.argv else ())
    found = {}
    for one in match.choosing(launch):
        open_folder = one.name == "workspaceFolder" and entry.place.personal and client.knows_workspace
        if open_folder or (one.asked and one.carrier.startswith(carriers.SUPPLIED)):
            found[one.carrier] = one.text
        elif one.is_variable and one.name not in own and expands_env and not client.passes_environment:
            found[one.carrier] = client.variable % one.text[2:-1]
    return found


def _portable(path: str, entry: Entry, folder: str | None) -> str:
    """`path` as every clone of the project has it, for a proxy that the client starts in `folder`."""
    if entry.client.knows_workspace and entry.place.workspace:
        return f"{wrapped.WORKSPACE}/{_plain(places.relative(path, entry.place.workspace))}"
    if folder is None:
        raise ValueError('the proxy could not find the lock from its "cwd"; make that a plain path')
    real = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    return _plain(places.relative(real, os.path.realpath(folder)))


def _plain(path: str) -> str:
    if wrapped.expands(path):
        raise ValueError(f"a client could take part of {path} for a placeholder; move that file")
    return path
