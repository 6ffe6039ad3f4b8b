"""The values of placeholders, and which of them must never be shown."""

import os
from collections.abc import Collection, Iterable, Mapping

from mcplock import files, folders, limits
from mcplock.core.launch import Launch, masking, placeholders, secrets, words
from mcplock.core.launch.placeholders import Placeholder
from mcplock.errors import McplockError

_SHORTEST_PRIVATE = 6  # hiding `1` or `true` would only garble a message
_SHORTEST_SECRET = 8


class Values:
    def __init__(
        self, root: str, environ: Mapping[str, str], workspace: str, dotenvs: Iterable[str] = ()
    ) -> None:
        self.root = root
        self.environ = environ
        self.workspace = workspace
        self.home = environ.get("USERPROFILE" if os.name == "nt" else "HOME") or os.path.expanduser("~")
        self.used: dict[str, str] = {}
        self._dotenvs = list(dotenvs)
        self._from_files: dict[str, str] = {}

    def lookup(self, placeholder: Placeholder) -> str | None:
        name = placeholder.name
        if name == "workspaceFolder" and is_personal(self.root):
            return self.environ.get(placeholder.carrier, self.workspace)  # only the client knows what is open
        if name in placeholders.BUILT_IN:
            return {
                "workspaceFolder": self.workspace,
                "workspaceFolderBasename": os.path.basename(self.workspace),
                "userHome": self.home,
                "/": os.sep,
                "$": "$",
            }[name]
        if name.startswith("file:"):
            value: str | None = _read(self.path(name[5:])).strip()
        else:
            value = self.environ.get(placeholder.carrier)
            if value is None and placeholder.is_variable:
                value = self._variable(name)
        if value is None:
            return placeholder.default
        self.used[name] = value
        return value

    def expand(self, text: str, leave: Collection[str] = ()) -> str:
        """Raises McplockError for a placeholder that has no value, unless it is one to `leave`."""

        def value(placeholder: Placeholder) -> str | None:
            found = self.lookup(placeholder)
            if found is None and placeholder.name not in leave:
                raise no_value(placeholder)
            return found

        return placeholders.substitute(text, value)

    def path(self, text: str) -> str:
        return os.path.join(self.root, self.from_home(text))

    def from_home(self, text: str) -> str:
        return self.home + text[1:] if text == "~" or text.startswith(("~/", "~\\")) else text

    def _variable(self, name: str) -> str | None:
        if name in self.environ:
            return self.environ[name]
        while name not in self._from_files and self._dotenvs:
            if os.path.isfile(path := self.path(self._dotenvs.pop(0))):
                self._from_files = read_env_file(path) | self._from_files
        return self._from_files.get(name)


def is_personal(root: str) -> bool:
    """Whether the lock in `root` is the one for `--user`."""
    return os.path.basename(root) == "mcplock" and root == folders.config_folder()


def workspace_of(root: str) -> str:
    return os.getcwd() if is_personal(root) else root


def no_value(placeholder: Placeholder) -> McplockError:
    if placeholder.asked:
        return McplockError(
            f"Only the client can ask for ${{{placeholder.name}}}.",
            f"Give its value in the variable {placeholder.carrier}.",
        )
    return McplockError(
        f"The variable {placeholder.name} has no value.",
        f"Set it, as in `export {placeholder.name}=…`, or write a default: ${{{placeholder.name}:-…}}.",
    )


def read_env_file(path: str) -> dict[str, str]:
    import io

    from dotenv.parser import parse_stream

    found = {}
    for line in parse_stream(io.StringIO(_read(path), newline=None)):
        if line.error:
            raise McplockError(
                f"{files.shown(path)}:{line.original.line}: expected NAME=value.", "Correct the file."
            )
        if line.key and line.value is not None:
            found[line.key] = line.value
    return found


def hidden(expanded: Launch, used: Mapping[str, str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Every value that the lock does not keep, and those among them that are credentials beyond doubt."""
    private: set[str] = set()
    sure: set[str] = set()
    named = [(name, value) for name, value in used.items() if not words.is_path(value, name)]
    private.update(value for _, value in named)
    for field in masking.fields(expanded):
        spans = field.rule(field.text)
        private.update(
            field.text[span.start : span.end] for span in spans if field.kind in ("argument", "url")
        )
        sure.update(field.text[span.start : span.end] for span in spans if span.credential)
        if spans and field.kind in ("variable", "header"):
            private.add(field.text)
            named.append((field.name, field.text))
    for name, value in named:
        for span in secrets.in_value(name, value):
            (sure if span.credential else private).add(value[span.start : span.end])
    private |= sure
    if encoded := [value for value in private if not value.replace("-", "").replace("_", "").isalnum()]:
        private.update(form for value in encoded for form in _other_forms(value))
    return (
        tuple(
            sorted(
                value
                for value in private
                if len(value) >= _SHORTEST_PRIVATE or (value in sure and len(value) > 3)
            )
        ),
        tuple(sorted(filter(_cannot_be_prose, sure))),
    )


def _other_forms(value: str) -> list[str]:
    """As a server's log may write it: in JSON, or in or out of a URL's encoding."""
    import json
    from urllib.parse import quote, unquote

    return [json.dumps(value)[1:-1], quote(value, safe="", errors="replace"), unquote(value)]


def _cannot_be_prose(value: str) -> bool:
    """Descriptions hold stand-ins such as `your-api-key-here`, which people leave in configs too."""
    if len(value) < _SHORTEST_SECRET or " " in value or len(set(value.lower())) < 6:
        return False
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return mixed or words.is_random(value) or (value.isalpha() and len(value) >= 2 * _SHORTEST_SECRET)


def _read(path: str) -> str:
    return files.decode(files.read_bytes(path, limits.LAUNCH_CHARACTERS), files.shown(path))
