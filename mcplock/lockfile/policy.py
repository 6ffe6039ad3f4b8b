"""The policy file."""

import re

from mcplock.core import sshsig
from mcplock.core.policy import REQUIREMENTS, Policy
from mcplock.lockfile import yamltext
from mcplock.lockfile.yamltext import Fields, Source


def parse(data: bytes, name: str) -> Policy:
    top = _load(data, name)
    top.allow({"reviewers", "threshold", "revoked_keys", "require"})
    listed = top.fields("reviewers")
    reviewers = {reviewer: _keys(listed, reviewer) for reviewer in listed}
    threshold = top.text("threshold") if "threshold" in top else "1"
    if not re.fullmatch("[1-9][0-9]{0,2}", threshold):
        top.fail("threshold", '"threshold" must be a whole number from 1 up.')
    if "reviewers" in top and top["reviewers"] is None:
        top.fail("reviewers", '"reviewers" is empty.', "List one, or write `reviewers: {}` for unsigned use.")
    if threshold != "1" and not reviewers:
        top.fail("threshold", "a threshold needs reviewers.", "Add them with `mcplock reviewer add`.")
    for demand in top.texts("require"):
        if demand not in REQUIREMENTS:
            top.fail("require", f'unknown requirement "{demand}"; expected any of {", ".join(REQUIREMENTS)}.')
    return Policy(reviewers, int(threshold), _keys(top, "revoked_keys"), frozenset(top.texts("require")))


def with_key(data: bytes, name: str, key: bytes, *, reviewer: str | None) -> bytes:
    """The policy with a reviewer's key added, or with the key revoked. Other keys' lines stay as they are."""
    top = _load(data, name)
    line = sshsig.public_key_line(key)
    if reviewer is None:
        section, body = "revoked_keys", _items([*_lines(top, "revoked_keys"), line], "  ")
    else:
        listed = top.fields("reviewers")
        keys = {other: _lines(listed, other) for other in listed}
        keys.setdefault(reviewer, []).append(line)
        section = "reviewers"
        body = "".join(
            f"  {yamltext.scalar(other)}:\n{_items(lines, '    ')}" for other, lines in keys.items()
        )
    lines = (data if data.endswith(b"\n") else data + b"\n").splitlines(keepends=True)
    start = top.lines.get(section, len(lines) + 1) - 1
    end = min((number - 1 for number in top.lines.values() if number - 1 > start), default=len(lines))
    comments = [
        match[1] + b"\n" for old in lines[start:end] if (match := re.search(rb"(?:^|\s)(#[^\r\n]*)", old))
    ]
    changed = b"".join([*lines[:start], f"{section}:\n{body}".encode(), *comments, *lines[end:]])
    if parse(changed, name)._replace(**{section: None}) != parse(data, name)._replace(**{section: None}):  # type: ignore[arg-type]
        top.fail(section, "this layout cannot be edited safely.", f"Add the key by hand: {line}")
    return changed


def _load(data: bytes, name: str) -> Fields:
    return yamltext.load(data, Source(name, "Correct that line; until then no approval counts."))


def _lines(fields: Fields, key: str) -> list[str]:
    return [fields[key]] if isinstance(fields.get(key), str) else fields.texts(key)


def _items(lines: list[str], indent: str) -> str:
    return "".join(f"{indent}- {yamltext.scalar(line)}\n" for line in lines)


def _keys(fields: Fields, key: str) -> frozenset[bytes]:
    try:
        return frozenset(map(sshsig.parse_public_key, _lines(fields, key)))
    except ValueError as error:
        fields.fail(key, f'a key under "{key}": {error}.', "Give the line in an Ed25519 key's .pub file.")
