"""Whether text that a client has expanded is an instance of an approved launch."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from mcplock.core.launch import masking, placeholders, roles, urls, words
from mcplock.core.launch.masking import MASK
from mcplock.core.launch.model import Launch
from mcplock.core.launch.placeholders import FILLER, Placeholder

# Our own expansion of a placeholder, or None where we have none.
Lookup: TypeAlias = Callable[[Placeholder], str | None]
# The stretch of a text in which a placeholder chooses code, and so stands only for our own expansion.
Stretch: TypeAlias = tuple[int, int]

_ACTIVE = r"""[;&|<>()`$"'\n]"""
_QUOTE = '"'


def argv_matches(approved: Launch, argv: Sequence[str], lookup: Lookup) -> bool:
    if not approved.argv or len(argv) != len(approved.argv):
        return False
    written = []
    for (template, role), word in zip(_with_roles(approved.argv), argv, strict=True):
        # One value cannot end a command in a script, or a string in JSON.
        forbidden = _ACTIVE if role.live or role.kind == "script" else _QUOTE if _QUOTE in template else ""
        text = unexpanded(template, word, lookup, _choosing(template, role), forbidden)
        if text is None:
            return False
        written.append(text)
    return masking.masked(approved._replace(command=written[0], args=tuple(written[1:]))) == approved


def field_matches(field: masking.Field, actual: str, lookup: Lookup) -> bool:
    """For the URL, a header or a variable of an approved launch."""
    written = unexpanded(field.text, actual, lookup, _choosing_in(field), "")
    return written is not None and masking.mask(written, field.rule) == field.text


def choosing(launch: Launch) -> Iterator[Placeholder]:
    """The placeholders in the command, the package and the hosts, which the proxy must expand itself."""
    texts = [(template, _choosing(template, role)) for template, role in _with_roles(launch.argv)]
    texts += [
        (field.text, _choosing_in(field)) for field in masking.fields(launch) if field.kind != "argument"
    ]
    texts.append((launch.cwd, [(0, len(launch.cwd))]))
    for text, stretches in texts:
        yield from _within(text, stretches)


def unexpanded(
    template: str, actual: str, lookup: Lookup, fixed: list[Stretch], forbidden: str
) -> str | None:
    """`template` with the secrets of `actual` in place of its masks. None if `actual` does not fit it."""
    if actual == template:
        return template  # the client left it as it is
    for trusting in (False, True):
        pieces = list(_pieces(template, lookup, fixed, trusting))
        values = _captured([expected for _, expected in pieces], actual)
        if values is None:
            continue
        free = [
            (source, value)
            for (source, expected), value in zip(pieces, values, strict=True)
            if expected is None
        ]
        if any(forbidden and source != MASK and re.search(forbidden, value) for source, value in free):
            continue
        return "".join(
            placeholders.literal(value) if source == MASK else source
            for (source, _), value in zip(pieces, values, strict=True)
        )
    return None


def _pieces(
    template: str, lookup: Lookup, fixed: list[Stretch], trusting: bool
) -> Iterator[tuple[str, str | None]]:
    """Each piece as the lock has it, with the text that it must be, or None for any text."""
    position, chosen = 0, {one.start for one in _within(template, fixed)}
    for placeholder in [*placeholders.find(template), None]:
        for index, text in enumerate(template[position : placeholder and placeholder.start].split(MASK)):
            if index:
                yield MASK, None
            yield text, text
        if placeholder:
            source, own = placeholder.text, lookup(placeholder)
            if placeholder.start in chosen or placeholder.name == "$" or "://" in (own or ""):
                yield source, source if own is None else own
            else:
                yield source, None if trusting else own
            position = placeholder.end


def _captured(expected: list[str | None], actual: str) -> list[str] | None:
    """What each piece is in `actual`. Leftmost matching decides this for wildcards, with no going back."""
    runs: list[list[int]] = [[]]  # of fixed pieces, between the free ones
    for index, text in enumerate(expected):
        if text is None:
            runs.append([])
        else:
            runs[-1].append(index)
    texts = ["".join(expected[index] or "" for index in run) for run in runs]
    if len(texts) == 1:
        return [text or "" for text in expected] if texts[0] == actual else None
    position, limit = len(texts[0]), len(actual) - len(texts[-1])
    if not actual.startswith(texts[0]) or not actual.endswith(texts[-1]) or position > limit:
        return None
    free = []
    for text in texts[1:-1]:
        found = actual.find(text, position + (not text and position < limit), limit)
        if found < 0:
            return None
        free.append(actual[position:found])
        position = found + len(text)
    rest = iter([*free, actual[position:limit]])
    return [next(rest) if text is None else text for text in expected]


def _with_roles(argv: Sequence[str]) -> Iterator[tuple[str, roles.Role]]:
    return zip(argv, roles.of([placeholders.filled(word) for word in argv]), strict=True)


def _choosing(template: str, role: roles.Role, depth: int = 0) -> list[Stretch]:
    covered = placeholders.filled(template)
    if FILLER not in covered:
        return []
    if (role.kind == "script" or (role.live and " " in covered)) and depth < 4:
        return [
            (word.position(start), word.position(end))
            for command in roles.commands(covered)
            for word, inner in zip(command, roles.of([word.text for word in command]), strict=True)
            for start, end in _choosing(word.text, inner, depth + 1)
        ]
    name = covered.removeprefix("--env=").partition("=")[0]
    if role.kind in ("code", "script", "inline") or ("=" in covered and words.chooses_code(name)):
        return [(0, len(template))]
    return [(0, len(name))] if role.kind == "variable" and "=" in covered else list(_hosts(template))


def _choosing_in(field: masking.Field) -> list[Stretch]:
    if field.code:
        return [(0, len(field.text))]
    if field.kind == "url" or (field.kind == "variable" and "://" in placeholders.filled(field.text)):
        return list(_hosts(field.text, whole=True))
    return []


def _hosts(text: str, *, whole: bool = False) -> Iterator[Stretch]:
    """Where a placeholder could change a URL's host: anywhere before the path, a password's place too."""
    covered = placeholders.filled(text)
    for scheme in re.finditer("://", covered):
        start = max(scheme.start() - 1, 0)
        url = urls.parse("x" + covered[scheme.start() : scheme.start() + 2048].split()[0])
        yield start, scheme.start() - 1 + url.rest if url else len(text)
    leading = next(placeholders.find(text), None)
    addressed = leading and re.search(r"(?i)(url|uri|endpoint|host)\Z", leading.name)
    if (whole or addressed) and "://" not in covered:
        yield 0, len(covered.partition("/")[0])


def _within(text: str, stretches: list[Stretch]) -> Iterator[Placeholder]:
    ahead, reach = sorted(stretches, reverse=True), 0
    for placeholder in placeholders.find(text):
        while ahead and ahead[-1][0] < placeholder.end:
            reach = max(reach, ahead.pop()[1])
        if placeholder.start < reach:
            yield placeholder
