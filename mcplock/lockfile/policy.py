"""The policy file."""

import contextlib
import re
from typing import Any

import yaml

from mcplock import files
from mcplock.core import sshsig
from mcplock.core.policy import REQUIREMENTS, Policy
from mcplock.errors import McplockError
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
    for reviewer in reviewers:
        if reviewer != reviewer.strip() or not reviewer or not reviewer.isprintable():
            listed.fail(
                reviewer, f'the name "{reviewer}" is empty, or has hidden characters or spaces around it.'
            )
    if "reviewers" in top and top["reviewers"] is None:
        top.fail("reviewers", '"reviewers" is empty.', "List one, or write `reviewers: {}` for unsigned use.")
    if threshold != "1" and not reviewers:
        top.fail("threshold", "a threshold needs reviewers.", "Add them with `mcplock reviewer add`.")
    for demand in top.texts("require"):
        if demand not in REQUIREMENTS:
            top.fail("require", f'unknown requirement "{demand}"; expected any of {", ".join(REQUIREMENTS)}.')
    return Policy(reviewers, int(threshold), _keys(top, "revoked_keys"), frozenset(top.texts("require")))


def with_key(data: bytes, name: str, key: bytes, *, reviewer: str | None) -> bytes:
    """The policy with a reviewer's key added, or with the key revoked. All else stays, comments too."""
    before, line = parse(data, name), sshsig.public_key_line(key)
    if reviewer is None:
        path = ["revoked_keys"]
        wanted = before._replace(revoked_keys=before.revoked_keys | {key})
    else:
        path = ["reviewers", reviewer]
        keys = before.reviewers.get(reviewer, frozenset()) | {key}
        wanted = before._replace(reviewers={**before.reviewers, reviewer: keys})
    text = files.decode(data, name).replace("\r\n", "\n")
    changed = _inserted(text, yaml.compose(text, yaml.CBaseLoader), path, line).encode()
    with contextlib.suppress(McplockError):
        if parse(changed, name) == wanted:
            return changed.replace(b"\n", b"\r\n") if b"\r\n" in data else changed
    raise McplockError(f"The layout of {name} cannot be edited safely.", f"Add the key by hand: {line}")


def _inserted(text: str, node: Any, path: list[str], line: str) -> str:
    """`text` with the key's line added to the list at `path` below `node`, in the style found there."""
    start, end, column = node.start_mark.index, node.end_mark.index, node.start_mark.column
    if path and isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if key.value != path[0]:
                continue
            if value.value not in ("", [], "~", "null") or node.flow_style:
                return _inserted(text, value, path[1:], line)
            rest, _, after = text[value.end_mark.index :].partition("\n")  # of the line, perhaps a comment
            added = _block(path[1:], line, key.start_mark.column + 2)
            return f"{text[: value.start_mark.index].rstrip(' ')}{rest}\n{added}{after}"
    flow = yamltext.scalar(line)
    if isinstance(node, yaml.ScalarNode):
        return f"{text[:start]}[{yamltext.scalar(node.value)}, {flow}]{text[end:]}"
    if isinstance(node, yaml.CollectionNode) and node.flow_style:
        for depth, name in enumerate(reversed(path)):
            flow = f"{yamltext.scalar(name)}: " + (f"{{{flow}}}" if depth else f"[{flow}]")
        return f"{text[: start + 1]}{flow}{', ' if node.value else ''}{text[start + 1 :]}"
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    last = node.end_mark.index - 1
    rest, _, after = text[last:].partition("\n")
    return f"{text[:last]}{rest}\n{_block(path, line, column)}{after}"


def _block(path: list[str], line: str, indent: int) -> str:
    lines = [*(f"{yamltext.scalar(name)}:" for name in path), f"- {yamltext.scalar(line)}"]
    return "".join(f"{' ' * (indent + 2 * depth)}{one}\n" for depth, one in enumerate(lines))


def _load(data: bytes, name: str) -> Fields:
    return yamltext.load(data, Source(name, "Correct that line; until then no approval counts."))


def _lines(fields: Fields, key: str) -> list[str]:
    return [fields[key]] if isinstance(fields.get(key), str) else fields.texts(key)


def _keys(fields: Fields, key: str) -> frozenset[bytes]:
    try:
        return frozenset(map(sshsig.parse_public_key, _lines(fields, key)))
    except ValueError as error:
        fields.fail(key, f'a key under "{key}": {error}.', "Give the line in an Ed25519 key's .pub file.")
