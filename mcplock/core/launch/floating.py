"""Launches that fetch whatever version is newest."""

import re
from collections.abc import Iterator, Sequence

from mcplock.core.launch import placeholders, roles, words

_EXACT = r"v?\d+\.\d+\.\d+([-+][\w.+-]+)?"


def advice(argv: Sequence[str]) -> str:
    for registry, spec in _packages(argv):
        if exact := _exact_form(registry, spec):
            noun = "image" if registry == "image" else "package"
            return f"The version of the {noun} {spec} floats; write {exact} to fix it."
    return ""


def _packages(argv: Sequence[str], depth: int = 0) -> Iterator[tuple[str, str]]:
    deno = bool(argv) and roles.program_name(argv[0]) == "deno"
    for word, role in zip(argv, roles.of(argv), strict=True):
        if role.registry and (not deno or word.startswith(("npm:", "jsr:"))):
            yield role.registry, word.partition("=")[2] if word.startswith("-") else word
        elif (role.kind == "script" or (role.live and " " in word)) and depth < 4:
            for command in roles.commands(word):
                yield from _packages([one.text for one in command], depth + 1)


def _exact_form(registry: str, spec: str) -> str:
    """How to write `spec` so that it names one version. Empty if it does, or is no download."""
    if registry == "image":
        name = re.sub(r":[^:/]*\Z", "", spec)
        exact = "sha256:" in spec or re.fullmatch(_EXACT, spec[len(name) + 1 :])
        return "" if exact else f"{name}@sha256:DIGEST"
    if "git+" in spec or spec.startswith(("github:", "git:")):
        mark = "#" if registry == "npm" else "@"
        return "" if re.search(r"[@#][0-9a-f]{40}\b", spec) else f"it with {mark}COMMIT after the repository"
    if spec.startswith(".") or "://" in spec or _is_local(spec):
        return ""
    if registry == "pypi":
        name = re.split(r"[@=<>~! ]", spec)[0]
        return "" if re.fullmatch(r" *(==|@) *v?\d[\w.+!-]*", spec[len(name) :]) else f"{name}==VERSION"
    name, version = (
        spec.rsplit("@", 1) if "@" in spec.removeprefix("npm:").removeprefix("jsr:")[1:] else (spec, "")
    )
    fixed = re.fullmatch(_EXACT, version) or (registry == "go" and (not version or words.is_commit(version)))
    return "" if fixed else f"{name}@VERSION"


def _is_local(spec: str) -> bool:
    covered = placeholders.filled(spec)
    return (
        covered.lstrip(placeholders.FILLER)[:1] in ("/", "\\", "~")
        or covered[1:2] == ":"
        or spec.endswith((".whl", ".tgz", ".tar.gz", ".py"))
    )
