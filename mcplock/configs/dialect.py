"""Each client's placeholders, rewritten in the lock's one syntax."""

import os
import re
from collections.abc import Collection

from mcplock.configs import places
from mcplock.configs.document import Entry
from mcplock.core.launch import placeholders, roles

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
# Every client's form is read in every client that expands anything: people copy entries between them.
_FOREIGN = (
    rf"\$?\{{env:({_NAME}(?::-[^{{}}]*)?)\}}"
    rf"|\$\{{\{{ *secrets\.({_NAME}) *\}}\}}"
    r"|(?<!\$)\{(file:[^{}]+)\}"
)
_ALIASES = {"pathSeparator": "/", "workspaceRoot": "workspaceFolder"}


class Dialect:
    """Rewrites the texts of one entry, so that paths in them start at the lock's folder."""

    def __init__(self, entry: Entry, root: str) -> None:
        self.expands = entry.client.expands
        self.root = root
        self.config_folder = os.path.dirname(entry.place.path)
        self.personal = entry.place.personal
        self.workspace = entry.place.workspace or root
        self.offset = self._from_root(self.workspace)  # "." unless the config is another folder's

    def text(self, written: str, *, remote: bool = False, own: Collection[str] = ()) -> str:
        """`own` are the server's variables, which `mcp-remote` or a shell expands if the client does not."""
        if self.expands == "nothing" or (self.expands == "remote" and not remote):
            return placeholders.substitute(
                written,
                lambda one: None if one.name in own else placeholders.literal(one.text),
            )
        if self.expands == "shell":
            written = re.sub(rf"\$({_NAME})", r"${\1}", written)
        if "{" not in written:
            return written
        if any(mark in written for mark in ("{env:", "secrets.", "{file:")):
            written = re.sub(_FOREIGN, lambda found: f"${{{found[1] or found[2] or found[3]}}}", written)
        return placeholders.substitute(written, self._rebased)

    def verbatim(self, written: list[str], own: Collection[str]) -> frozenset[str]:
        if self.expands in ("all", "shell"):
            return frozenset()
        return frozenset(one.name for text in written for one in placeholders.find(text) if one.name in own)

    def path(self, written: str) -> str:
        """A working directory or an env file. Empty for the lock's own folder."""
        path = self.text(written)
        if not self.personal or self.offset != ".":
            if path.replace("\\", "/").partition("/")[0] == "${workspaceFolder}":
                path = os.curdir + path.removeprefix("${workspaceFolder}")
            if not written.startswith(("${workspaceFolder}", "${workspaceRoot}")) and _is_relative(path):
                path = f"{self.offset}/{path}"
        if _is_relative(path) and ".." not in path.removeprefix(self.offset):
            path = "/".join(part for part in path.split("/") if part not in ("", "."))
        return path

    def _rebased(self, placeholder: placeholders.Placeholder) -> str | None:
        name = _ALIASES.get(placeholder.name, placeholder.name)
        if name == "$":
            return placeholders.literal(placeholders.DOLLAR)
        if name == "workspaceFolder" and self.offset != ".":
            return self.offset if self.personal else f"${{workspaceFolder}}/{self.offset}"
        if name == "workspaceFolderBasename" and self.offset != ".":
            return os.path.basename(self.workspace)
        if name.startswith("file:") and _is_relative(name[5:]):
            return f"${{file:{self._from_root(os.path.join(self.config_folder, name[5:]))}}}"
        return None if name == placeholder.name else f"${{{name}}}"

    def _from_root(self, path: str) -> str:
        return path if self.personal and path != self.root else places.relative(path, self.root)


def split_command(command: str, folder: str) -> list[str]:
    """A whole command line as its words. A path with spaces in it stays one word."""
    parts = placeholders.filled(command).split()
    if len(parts) < 2 and not command.startswith(('"', "'")):
        return [command.strip()]
    if not command.startswith(('"', "'")) and ("/" in parts[0] or "\\" in parts[0]):
        if os.path.isfile(os.path.join(folder, os.path.expanduser(command))):
            return [command]
        known = roles.is_program(parts[0]) or os.path.isfile(os.path.join(folder, command.split()[0]))
        if not known and not any(part.startswith("-") and part != "-" for part in parts[1:]):
            return [command]
    # Backslashes are Windows paths here, not escapes.
    found = re.finditer(r"""(?:"[^"]*+"|'[^']*+'|\S)+""", placeholders.filled(command))
    return [re.sub(r""""([^"]*)"|'([^']*)'""", r"\1\2", command[word.start() : word.end()]) for word in found]


def _is_relative(path: str) -> bool:
    return not (path.startswith(("/", "\\", "~", "${")) or path[1:2] == ":")
