"""The parts of a URL as people write it: with placeholders, and with passwords that are not encoded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcplock.core.launch import words

_HOST = r"(\[[0-9A-Fa-f:.]+\]|[\w.%\0-]*)(:[\d\0]*)?"


class Url(NamedTuple):
    """Positions in the text."""

    start: int  # after `://`
    host: int  # after any `user:password@`
    rest: int  # after the host and its port


def parse(text: str) -> Url | None:
    """The host is the one that a client would connect to, so that no mask can cover it."""
    scheme = re.match(r"[A-Za-z\0][A-Za-z0-9+.:\0-]*://", text) if "://" in text else None
    if not scheme:
        return None
    start = scheme.end()
    authority = re.compile(r"[^/?#\\;]*" if text.startswith("jdbc:") else r"[^/?#\\]*")
    end = _end(authority, text, start)
    host = max(text.rfind("@", start, end) + 1, start)
    if not _is_host(text[host:end]) and "@" in text[end:]:  # a password with `/`, `?` or `#` in it
        host = text.index("@", end) + 1
        end = _end(authority, text, host)
    return Url(start, host, end) if _is_host(text[host:end]) else None


def secrets(text: str, *, guess: bool) -> Iterator[tuple[int, int, bool]]:
    """Each secret's start and end, and whether it is a credential beyond doubt."""
    url = parse(text) or Url(0, 0, _end(re.compile(r"[^/?#]*"), text, 0))
    if url.host > url.start:
        user, colon, password = text[url.start : url.host - 1].partition(":")
        alone = not password and text[: url.start].lower().endswith(("http://", "https://"))
        if user and (alone or words.is_token(user) or words.is_random(user)):
            yield url.start, url.start + len(user), True
        if password:
            yield url.start + len(user + colon), url.host - 1, True
    path_end = _end(re.compile(r"[^?#;]*"), text, url.rest)
    names_code = text.startswith(("git", "file:")) or words.is_path("x" + text[url.rest : path_end])
    for segment in re.compile(r"[^/]{16,}").finditer(text, url.rest, path_end):
        if words.is_token(segment[0]) or (guess and not names_code and _is_random(segment[0])):
            yield segment.start(), segment.end(), words.is_token(segment[0])
    for field in re.compile(r"[?#&;]([^?#&;=]*=(?!=|\Z))?([^#&;]+)").finditer(text, path_end):
        name, value = field[1] or "", field[2]
        sure = words.names_secret(name) or words.is_token(value)
        if sure or (guess and not words.names_plain(name) and _is_random(value)):
            yield field.start(2), field.end(2), sure


def _is_random(value: str) -> bool:
    return words.is_random(value) and not words.is_commit(value) and not words.is_code(value)


def _is_host(text: str) -> bool:
    return all(re.fullmatch(_HOST, host) for host in text.split(","))


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
