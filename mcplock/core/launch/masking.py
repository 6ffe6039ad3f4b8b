"""Taking the secrets out of a launch, and leaving its placeholders in."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from mcplock.core.launch import placeholders, roles, secrets, words
from mcplock.core.launch.placeholders import FILLER
from mcplock.core.launch.secrets import Span

if TYPE_CHECKING:
    from mcplock.core.launch.model import Launch

MASK = "***"
Rule: TypeAlias = Callable[[str], list[Span]]


class Field(NamedTuple):
    """One text of a launch, with the rule that finds its secrets."""

    kind: str  # argument, url, variable or header
    name: str  # a variable's or header's, or the option before an argument
    text: str
    rule: Rule
    code: bool = False  # a variable that chooses code, by its name or by its use in a script

    def masked(self) -> str:
        return mask(self.text, self.rule)


def fields(launch: "Launch") -> Iterator[Field]:
    argv = launch.argv
    found = roles.of([placeholders.filled(word) for word in argv])
    for word, role in zip(argv, found, strict=True):
        yield Field("argument", role.flag, word, partial(secrets.in_word, role=role))
    if launch.url:
        yield Field("url", "", launch.url, secrets.in_url)
    scripts = [
        (word, role) for word, role in zip(argv, found, strict=True) if role.kind == "script" or role.live
    ]
    run = _run_by(scripts) if scripts and launch.env else set()
    for name, value in launch.env:
        code = name in run or words.chooses_code(name)
        yield Field("variable", name, value, partial(secrets.in_variable, name, code=code), code)
    for name, value in launch.headers:
        yield Field("header", name, value, partial(_in_header, name))


def masked(launch: "Launch") -> "Launch":
    """Masks until nothing changes, so that masking a masked launch never does."""
    while (again := rewritten(launch, Field.masked)) != launch:
        launch = again
    return launch


def mask(text: str, rule: Rule) -> str:
    covered = placeholders.filled(text)
    pieces, position = [], 0
    for start, end in _merged(_literal_spans(covered, rule) + _default_spans(text, rule)):
        pieces += [text[position:start], MASK]
        position = end
    return "".join(pieces) + text[position:]


def rewritten(launch: "Launch", text: Callable[[Field], str]) -> "Launch":
    texts = iter([text(field) for field in fields(launch)])
    argv = [next(texts) for _ in launch.argv] or [""]
    return launch._replace(
        command=argv[0],
        args=tuple(argv[1:]),
        url=launch.url and next(texts),
        env=tuple((name, next(texts)) for name, _ in launch.env),
        headers=tuple((name, next(texts)) for name, _ in launch.headers),
    )


def _in_header(name: str, value: str) -> list[Span]:
    return secrets.in_variable(f"header {name}", value)  # no header chooses code, whatever its name


def _run_by(scripts: list[tuple[str, roles.Role]]) -> set[str]:
    """The variables that a shell would run, as in `sh -c 'npx $PACKAGE'`."""
    names = set()
    for script, _ in scripts:
        for command in roles.commands(script.replace(placeholders.DOLLAR, "$")):
            for word, role in zip(command, roles.of([word.text for word in command]), strict=True):
                if role.kind in ("code", "script", "inline"):
                    names.update(re.findall(r"(?:\$\{?|%)(\w+)", word.text))
    return {name for name in names if not words.names_secret(name)}


def _literal_spans(covered: str, rule: Rule) -> list[tuple[int, int]]:
    """Around placeholders, punctuation and a word such as `Bearer` are kept."""
    spans = []
    for start, end, _ in rule(covered):
        if FILLER not in covered[start:end]:
            spans.append((start, end))
            continue
        for run in re.compile(r"[^\0]+").finditer(covered, start, end):
            word = run[0].strip(" :/,;=@?&._-")
            if word and word.lower() not in words.AUTH_SCHEMES:
                spans.append(run.span())
    return spans


def _default_spans(text: str, rule: Rule) -> list[tuple[int, int]]:
    """A default is secret where it would be if written in its placeholder's stead, or by its name."""
    defaults = [placeholder for placeholder in placeholders.find(text) if placeholder.default]
    if not defaults:
        return []
    plain = placeholders.substitute(text, lambda one: one.default or FILLER * (one.end - one.start))
    hidden = bytearray(len(plain))
    for start, end, _ in rule(plain):
        hidden[start:end] = b"\1" * (end - start)
    spans, shift = [], 0
    for placeholder in defaults:
        default = placeholder.default or ""
        at = placeholder.end - 1 - len(default)
        shift += at - placeholder.start
        runs = re.finditer(b"\1+", hidden[at - shift : at - shift + len(default)])
        spans += [(at + run.start(), at + run.end()) for run in runs]
        shift += 1
        if words.names_secret(placeholder.name) and not re.search(r"[\s;&|<>`$]", default):
            spans += [
                (at + span.start, at + span.end) for span in secrets.in_value(placeholder.name, default)
            ]
    return spans


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
