"""Edits to a config's text that touch nothing else. Each has an opposite that gives the same bytes back."""

import json
import re
from collections.abc import Collection, Sequence

from mcplock.configs import layout, syntax
from mcplock.configs.layout import Member
from mcplock.configs.model import KeyPath

Splice = tuple[int, int, str]  # a stretch of the text, and what replaces it
Pairs = Sequence[tuple[str, str]]  # keys, each with the text of its value


class Editor:
    """Paths always refer to the original text; the edits are applied together by `result`."""

    def __init__(self, text: str, kind: syntax.Syntax) -> None:
        self.text = text
        self.kind = kind
        self.layout = layout.of(text, kind)
        self.splices: list[Splice] = []
        self._colon = " = " if kind == "toml" else ": "
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._children: dict[KeyPath, list[KeyPath]] = {}
        for path in sorted(filter(None, self.layout), key=lambda path: self.layout[path].head):
            self._children.setdefault(path[:-1], []).append(path)

    def result(self) -> str:
        pieces, position = [], 0
        for start, end, text in sorted(self.splices, key=lambda splice: splice[:2]):
            if start >= position:  # otherwise it lies in what is deleted, as a renamed dotted key can
                pieces += [self.text[position:start], text]
            position = max(position, end)
        return "".join(pieces) + self.text[position:]

    def word(self, text: str) -> str:
        """`text` as a value."""
        if self.kind == "yaml" and text in ("mcplock", "stdio"):
            return text
        return json.dumps(text, ensure_ascii=False)

    def written(self, path: KeyPath, *, into_flow: bool = False) -> str:
        """A value as it is written, so that moving it keeps its quotes and escapes."""
        member = self.layout[path]
        text = self.text[member.start : member.end]
        if into_flow and self.kind == "yaml" and text[0] not in "\"'" and re.search(r"[,\[\]{}]", text):
            return self.word(text)
        return text

    def children(self, path: KeyPath) -> list[KeyPath]:
        return self._children.get(path, [])

    def is_flow(self, path: KeyPath) -> bool:
        """Whether the container at `path` is in brackets."""
        member = self.layout[path]
        return member.start < member.end and self.text[member.start] in "[{"

    def new_list(self, items: Sequence[str]) -> str:
        """With spaces inside its brackets, by which `is_new` tells it from one that was there, empty."""
        return f"[ {', '.join(items)} ]"

    def new_map(self, beside: KeyPath, pairs: Pairs) -> str:
        member = self.layout[beside]
        if self.kind == "yaml" and not member.flow:
            return "".join(f"{self._line_break(member)}  {self._key(key)}: {value}" for key, value in pairs)
        return f"{{ {self._inline(pairs)} }}"

    def is_new(self, path: KeyPath) -> bool:
        return not self.is_flow(path) or self.text[self.layout[path].start + 1].isspace()

    def replace(self, path: KeyPath, value: str) -> None:
        self.splices.append((self.layout[path].start, self.layout[path].end, value))

    def rename(self, path: KeyPath, key: str) -> None:
        for start, end in self.layout[path].keys:
            quote = self.text[start] if self.text[start] in "\"'" else ""
            self.splices.append((start, end, quote + key + quote))

    def insert_after(self, path: KeyPath, pairs: Pairs, *, renamed: str = "") -> None:
        """New members beside the one at `path`, laid out as it is. Their map may be getting `renamed`."""
        member = self.layout[path]
        colon = self._colon_of(member)
        dotted = self.text[member.head : member.keys[-1][0]]
        if dotted and renamed:
            dotted = f"{self.text[member.head : self.layout[path[:-1]].keys[-1][0]]}{renamed}."
        members = [
            dotted + self._key(key) + (colon.rstrip() if value[0] in "\r\n" else colon) + value
            for key, value in pairs
        ]
        self._after(member, members)

    def insert_before(self, path: KeyPath, key: str, value: str) -> None:
        """A new member of a map that is in brackets."""
        member = self.layout[path]
        self._insert(member.head, self._key(key) + self._colon_of(member) + value + self._separator(member))

    def insert_items_after(self, path: KeyPath, items: Sequence[str]) -> None:
        self._after(self.layout[path], items)

    def add(self, path: KeyPath, pairs: Pairs, *, renamed: str = "") -> None:
        """New members at the end of the map at `path`."""
        if members := self.children(path):
            self.insert_after(members[-1], pairs, renamed=renamed)
        else:
            self._insert(self.layout[path].start + 1, self._inline(pairs))

    def prepend(self, path: KeyPath, items: Sequence[str]) -> None:
        """New items at the start of the list at `path`."""
        if (*path, 0) not in self.layout:
            self._insert(self.layout[path].start + 1, ", ".join(items))
            return
        first = self.layout[*path, 0]
        self._insert(first.head, "".join(item + self._separator(first) for item in items))

    def delete(self, paths: Collection[KeyPath]) -> None:
        """Members of one map, or items of one list."""
        siblings = self.children(next(iter(paths))[:-1]) if paths else []
        kept = False
        for index, path in enumerate(siblings):
            member = self.layout[path]
            if path not in paths:
                kept = kept or member.start < member.end
            elif not member.flow and (kept or self.kind == "toml"):
                self._delete_lines(path)
            elif kept:
                self._cut(self.layout[siblings[index - 1]].end, member.head, member, member.end)
            elif index + 1 < len(siblings):
                self._cut(member.end, self.layout[siblings[index + 1]].head, member, None)
            else:
                comma = re.compile(r"\s*,").match(self.text, member.end)
                self.splices.append((member.head, comma.end() if comma else member.end, ""))

    def _cut(self, start: int, end: int, member: Member, until: int | None) -> None:
        """A member, with the comma between `start` and `end`. A comment that someone put there stays."""
        gap = self.text[start:end]
        if not gap.strip(" \t\r\n,-"):
            self.splices.append((start, until, "") if until else (member.head, end, ""))
            return
        bare = (
            syntax.without_comments(gap)
            if self.kind == "json"
            else re.sub(r"#.*", lambda c: " " * len(c[0]), gap)
        )
        if "," in bare:
            self.splices.append((start + bare.index(","), start + bare.index(",") + 1, ""))
            self.splices.append((member.head, member.end, ""))
        else:  # a YAML block, whose next item has a dash of its own
            self._delete_line(member)

    def _delete_lines(self, path: KeyPath) -> None:
        member = self.layout[path]
        if member.start == member.end:  # a TOML table, by its header or by dotted keys
            for child in self.children(path):
                self._delete_lines(child)
        if member.start < member.end or "[" in self.text[self._line_start(member.head) : member.head]:
            self._delete_line(member)

    def _delete_line(self, member: Member) -> None:
        start = self._line_start(member.head)
        start -= len(self._newline) if self.text.endswith(self._newline, 0, start) else 0
        self.splices.append((start, self._line_end(member.end), ""))

    def _after(self, member: Member, texts: Sequence[str]) -> None:
        at = member.end if member.flow else self._line_end(member.end)
        self._insert(at, "".join(self._separator(member) + text for text in texts))

    def _colon_of(self, member: Member) -> str:
        written = self.text[member.keys[-1][1] : member.start]
        return written if re.fullmatch(r"[ \t]*[:=][ \t]*", written) else self._colon

    def _inline(self, pairs: Pairs) -> str:
        return ", ".join(self._key(key) + self._colon + value for key, value in pairs)

    def _insert(self, position: int, text: str) -> None:
        self.splices.append((position, position, text))

    def _separator(self, member: Member) -> str:
        """What goes between `member` and a new neighbour."""
        before = self.text[self._line_start(member.head) : member.head]
        if member.flow:
            return "," + (" " if before.strip() else self._newline + before)
        return self._line_break(member) if member.keys else self._newline + before

    def _line_break(self, member: Member) -> str:
        return self._newline + self.text[self._line_start(member.head) : member.head].replace("-", " ")

    def _line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def _line_end(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end - self.text.endswith("\r", 0, end)

    def _key(self, key: str) -> str:
        return key if self.kind != "json" and re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key)
