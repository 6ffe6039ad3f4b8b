"""Placeholders, in the one syntax that locks use whichever client wrote them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# Stands in for each character of a placeholder while text is scanned. No launch can hold it.
FILLER = "\0"
DOLLAR = "${$}"  # so `${$}{A}` is the text `${A}`, which the client passes on as it is
BUILT_IN = frozenset(("$", "/", "workspaceFolder", "workspaceFolderBasename", "userHome"))

_PLACEHOLDER = (
    r"\$\{(?:([A-Za-z_][A-Za-z0-9_]*|[$/])(?::-([^{}]*))?"
    r"|((?:input|file|config|command|workspaceFolder):[^{}]+))\}"
)


class Placeholder(NamedTuple):
    name: str  # TOKEN, workspaceFolder, input:id, file:path
    default: str | None
    start: int
    end: int

    @property
    def text(self) -> str:
        return f"${{{self.name}}}" if self.default is None else f"${{{self.name}:-{self.default}}}"

    @property
    def is_variable(self) -> bool:
        return ":" not in self.name and self.name not in BUILT_IN

    @property
    def asked(self) -> bool:
        """Whether only the client can know its value."""
        return ":" in self.name and not self.name.startswith("file:")

    @property
    def carrier(self) -> str:
        """The variable that supplies its value where its usual source is out of reach."""
        return variable_name(f"MCPLOCK_{self.name}" if self.asked else f"MCPLOCK_VAR_{self.name}")


def variable_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", text).upper()


def find(text: str) -> Iterator[Placeholder]:
    if "${" in text:
        for found in re.finditer(_PLACEHOLDER, text):
            yield Placeholder(found[1] or found[3], found[2], found.start(), found.end())


def substitute(text: str, value: Callable[[Placeholder], str | None]) -> str:
    """One pass, so that a value is never expanded again. None leaves a placeholder in place."""
    pieces, position = [], 0
    for placeholder in find(text):
        if (replacement := value(placeholder)) is not None:
            pieces += [text[position : placeholder.start], replacement]
            position = placeholder.end
    return "".join(pieces) + text[position:]


def filled(text: str) -> str:
    """`text` at the same length, with FILLER over its placeholders."""
    return substitute(text, lambda placeholder: FILLER * (placeholder.end - placeholder.start))


def literal(text: str) -> str:
    """The text that expands to `text`."""
    return substitute(text, lambda placeholder: DOLLAR + placeholder.text[1:])
