"""Where configs are, and what a config's path says about it."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mcplock.configs.clients import CLIENTS, Client


class Place(NamedTuple):
    path: str
    client: Client | None  # None for a file that no client looks for
    workspace: str | None = None  # the folder of the project that it belongs to
    personal: bool = False

    def source(self, root: str) -> str:
        """The name that the lock records, the same on every machine."""
        home = os.path.expanduser("~")
        if self.personal:
            return "~/" + relative(self.path, home) if inside(self.path, home) else self.path
        return relative(self.path, root)


def in_project(folder: str) -> list[Place]:
    patterns = [(client, pattern) for client in CLIENTS for pattern in client.project]
    return [
        Place(path, client, folder) for client, pattern in patterns for path in _existing(folder, pattern)
    ]


def personal(environ: Mapping[str, str] = os.environ, platform: str = sys.platform) -> list[Place]:
    found = []
    for client in CLIENTS:
        for pattern in client.user:
            start, _, rest = re.sub(r"^~", "{|~}", pattern)[1:].partition("}")
            if folder := _folder(start, environ, platform):
                found += [Place(path, client, personal=True) for path in _existing(folder, rest.lstrip("/"))]
    return found


def identify(path: str, root: str) -> Place:
    """For a file that `--config` or the lock names."""
    parts = path.split(os.sep)
    projects = [
        Place(path, client, os.sep.join(parts[: -len(wanted)]) or os.sep)
        for client in CLIENTS
        for wanted in (pattern.split("/") for pattern in client.project)
        if len(wanted) < len(parts) and all(map(_fits, reversed(wanted), reversed(parts)))
    ]
    projects.sort(key=lambda place: len(place.workspace or ""))  # .opencode/opencode.json fits twice
    if projects and projects[0].workspace == root:
        return projects[0]
    if found := [place for place in personal() if place.path == path] or projects:
        return found[0]
    # A copy of a personal file, such as claude_desktop_config.json, is still in its client's dialect.
    owners = {client for client in CLIENTS for pattern in client.user if pattern.endswith("/" + parts[-1])}
    return Place(path, owners.pop() if len(owners) == 1 else None)


def inside(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """With forward slashes. A path on another drive stays absolute."""
    same_drive = os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower()
    return (os.path.relpath(path, folder) if same_drive else path).replace(os.sep, "/")


def _folder(spec: str, environ: Mapping[str, str], platform: str) -> str:
    if spec == "APP" and platform in ("darwin", "win32"):
        spec = "|~/Library/Application Support" if platform == "darwin" else "APPDATA"
    elif spec in ("APP", "XDG"):
        spec = "|~/.config" if platform == "darwin" else "XDG_CONFIG_HOME|~/.config"
    variable, _, default = spec.partition("|")
    if variable.endswith("APPDATA") and platform != "win32":
        return ""
    folder = os.path.expanduser((variable and environ.get(variable)) or default)
    return folder and os.path.abspath(folder)


def _existing(folder: str, pattern: str) -> Iterator[str]:
    before, star, _ = pattern.partition("*")
    if not star:
        path = os.path.normpath(os.path.join(folder, pattern))
        if os.path.lexists(path):
            yield path
    elif os.path.isdir(os.path.join(folder, os.path.dirname(before))):
        import glob

        yield from sorted(
            os.path.normpath(os.path.join(folder, name)) for name in glob.glob(pattern, root_dir=folder)
        )


def _fits(pattern: str, name: str) -> bool:
    return name.endswith(pattern[1:]) if pattern.startswith("*") else name == pattern
