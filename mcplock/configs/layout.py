"""Where each key and value is in a valid config's text, so that an edit can leave the rest alone."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from mcplock.configs import syntax
from mcplock.configs.model import KeyPath


class Member(NamedTuple):
    """A value, with its key if it is not in a list."""

    keys: tuple[tuple[int, int], ...]  # TOML names a table again in each header and dotted key under it
    head: int  # where the member begins: at its whole dotted key, or at its value in a list
    start: int
    end: int
    flow: bool  # between brackets and commas, and not on a line of its own


Layout: TypeAlias = dict[KeyPath, Member]

_TOML_STRING = (
    r'''"""(?:[^"\\]|\\(?s:.)|""?(?!"))*+"{3,5}|\'\'\'(?s:.*?)'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+\''''
)


def of(text: str, kind: syntax.Syntax) -> Layout:
    if kind == "yaml":
        from mcplock.configs import yamldoc

        return yamldoc.read(text, "")[1]
    return _Toml(text).layout if kind == "toml" else dict(_json(syntax.without_comments(text)))


def first_repeat(text: str) -> int:
    seen = set()
    for path, member in _json(text):
        if path in seen:
            return member.head
        seen.add(path)
    return 0


def _json(text: str) -> Iterator[tuple[KeyPath, Member]]:
    """Each member as it opens and, for a container, takes its end once it closes."""
    path: list[str | int] = []
    containers: list[Member] = []
    key: tuple[int, int] | None = None
    for token in re.finditer(rf"({syntax.JSON_STRING})(\s*+:)?|[\[\]{{}}]|[^\s\[\]{{}},:\"]+", text):
        if token[2]:
            key, path[-1] = token.span(1), json.loads(token[1], strict=False)
            continue
        if token[0] in ("]", "}"):
            path.pop()
            yield tuple(path), containers.pop()._replace(end=token.end())
            continue
        if path and isinstance(path[-1], int):
            path[-1] += 1
        member = Member((key,) if key else (), key[0] if key else token.start(), *token.span(), True)
        key = None
        if token[0] in ("[", "{"):
            containers.append(member)
            path.append(-1 if token[0] == "[" else "")
        else:
            yield tuple(path), member


class _Toml:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.layout: Layout = {}
        table: KeyPath = ()
        while self._next():
            if self._take(r"\[\[?"):
                table = self._key(())
                self._take(r"\]\]?")
            else:
                self._pair(table, flow=False)

    def _take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _next(self) -> str:
        self._take(r"(?:[\s,]++|#[^\n]*+)*+")
        return self.text[self.at : self.at + 1]

    def _key(self, path: KeyPath) -> KeyPath:
        import tomllib

        while True:
            self._take(r"[ \t]*")
            start, written = self.at, self._take(rf"[\w-]+|{_TOML_STRING}")
            path = (*path, tomllib.loads(f"key = {written}")["key"] if written[0] in "\"'" else written)
            before = self.layout.get(path, Member((), start, self.at, self.at, False))
            self.layout[path] = before._replace(keys=(*before.keys[-999:], (start, self.at)))
            if not self._take(r"[ \t]*\.?").endswith("."):
                return path

    def _pair(self, table: KeyPath, *, flow: bool) -> None:
        head, path = self.at, self._key(table)
        self._take(r"=[ \t]*")
        self.layout[path] = Member(self.layout[path].keys, head, *self._value(path), flow)

    def _value(self, path: KeyPath) -> tuple[int, int]:
        start, index = self.at, 0
        if opening := self._take(r"[\[{]"):
            while self._next() not in "]}":
                if opening == "{":
                    self._pair(path, flow=True)
                else:
                    self.layout[*path, index] = Member((), self.at, *self._value((*path, index)), True)
                    index += 1
            self.at += 1
        else:
            self._take(rf"{_TOML_STRING}|[^\s,\]}}#]+(?: \d[^\s,\]}}#]*)?")
        return start, self.at
