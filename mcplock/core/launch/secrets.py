"""Where the secrets are in the text of a launch. Placeholders are covered with FILLER beforehand.

docs/clients.md states these rules, and they are part of the lock's format.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcplock.core.launch import roles, urls, words
from mcplock.core.launch.roles import Role

_DEPTH = 12  # of a script in a script, JSON in JSON, or a value in a value
_ACTIVE = r"""[\s;&|<>(){}`$"'\\]"""  # where a shell or an interpreter may take a value to end
_HEADER_FLAGS = ("-H", "--header", "--headers")
_USER_FLAGS = ("-u", "--user", "--login", "--proxy-user")
_LOGINS = (
    r"[\w.-]+:(?!//)([^\s/]+)@[\w(]",  # user:password@host
    r"(?:jdbc:oracle:\w+:)?[\w.$#-]+/([^\s/]+)@(?://)?[\w.-]+:\d{2,5}\b",  # user/password@host:port
)


class Span(NamedTuple):
    start: int
    end: int
    credential: bool = True  # False for what is left out of the lock only because it might be one


class _Scan(NamedTuple):
    guess: bool = True  # whether looking random is enough; not where the text might be run
    depth: int = 0

    def deeper(self, *, guess: bool = True) -> "_Scan":
        return _Scan(self.guess and guess, self.depth + 1)


def in_variable(name: str, value: str, *, code: bool = False) -> list[Span]:
    """All of it, except a file path, a URL's scheme and host, and what chooses code."""
    if code or words.chooses_code(name):
        return _in_text(value, "", _Scan(guess=False))
    if words.is_path(value, name):
        return []
    if url := urls.parse(value):
        parts = [(url.start, url.host - 1), (url.rest + 1, len(value))]
        return [Span(start, end, False) for start, end in parts if start < end]
    return [Span(0, len(value), False)]


def in_url(text: str, *, guess: bool = True) -> list[Span]:
    return [Span(*span) for span in urls.secrets(text, guess=guess)]


def in_value(name: str, text: str) -> list[Span]:
    """Only the secrets themselves, in a value that goes by `name`."""
    return _in_text(text, name, _Scan())


def in_word(word: str, role: Role) -> list[Span]:
    return _in_word(word, role, _Scan())


def _in_word(word: str, role: Role, scan: _Scan) -> list[Span]:
    if role.kind == "script":
        spans = _in_script(word, scan.deeper())
    elif role.kind == "inline":
        spans = _clipped(word, _in_quotes(word, scan.deeper(guess=False)))
    elif role.kind == "variable":
        spans = _in_assignment(word, scan)
    elif role.kind == "code" and not any(character in word for character in " =") and "://" not in word:
        spans = []
    else:
        spans = _in_text(word, role.flag, scan.deeper(guess=role.kind == "data" or " " in word))
    return _clipped(word, spans) if role.live else spans


def _in_assignment(word: str, scan: _Scan) -> list[Span]:
    """`-e NAME=value` is a variable, but one whose plain settings are kept, like other arguments."""
    assignment = re.match(r"(?:--env=|-e=)?([A-Za-z_][\w.]*)=", word)
    if not assignment:
        return _in_text(word, "", scan)
    name, value = assignment[1], word[assignment.end() :]
    setting = re.fullmatch(r"[a-z,-]{0,15}|[A-Z]{1,8}|v?\d{1,5}(\.\d+)*", value) or words.is_code(value)
    if (setting and not words.names_secret(name)) or words.names_code(name):
        return _moved(_in_text(value, name, scan), assignment.end())
    return _moved(in_variable(name, value), assignment.end())


def _in_script(script: str, scan: _Scan) -> list[Span]:
    # What goes through a pipe, a file or a substitution may come out as code.
    plumbed = any(mark in script.replace("2>&1", "").replace("2>", "") for mark in ("|", "`", "$(", "<", ">"))
    inner, spans = scan.deeper(guess=not plumbed), []
    for command in roles.commands(script):
        for word, role in zip(command, roles.of([word.text for word in command]), strict=True):
            live = role.live or plumbed or not word.inert
            for span in _in_word(word.text, role._replace(live=live), inner):
                spans.append(
                    Span(word.position(span.start), word.position(span.end - 1) + 1, span.credential)
                )
    return spans


def _in_text(text: str, name: str, scan: _Scan) -> list[Span]:
    """The secrets in one value, which an option or a key may have given a `name`."""
    if not text or scan.depth > _DEPTH:
        return []
    if "://" in text and " " not in text and urls.parse(text):
        return in_url(text, guess=scan.guess)
    if name and words.names_secret(name):
        return _whole(text, name)
    if text.lstrip().startswith(("{", "[", '"', "'")):
        return _in_quotes(text, scan.deeper())
    if re.match(r"[A-Za-z][\w-]*: ", text) and (
        spans := _after_colon(text, name)
    ):  # a header's value is whole
        return spans
    if "=" in text.rstrip("=") and (pair := re.match(r"[\w./:@-]+(?: [\w ]+(?==.*;))?=(?!=)", text[:200])):
        return _in_pairs(text, pair.end(), scan.deeper())
    if ":" in text and (spans := _after_colon(text, name)):
        return spans
    if len(text.split(None, 1)) > 1:
        scheme = text.split(None, 1)[0].lower()
        return _whole(text, "") if scheme in ("bearer", "basic") else _in_script(text, scan.deeper())
    return _bare(text, name, scan)


def _whole(text: str, name: str) -> list[Span]:
    if words.is_path(text, name) or words.is_code(text) or text.lower() in words.MODES:
        return []
    scheme, space, _ = text.partition(" ")
    start = len(scheme) + 1 if space and scheme.lower() in words.AUTH_SCHEMES else 0
    return [Span(start, len(text))] if start < len(text) else []


def _bare(text: str, name: str, scan: _Scan) -> list[Span]:
    if len(text) < 16 or words.is_path(text) or words.names_code(name):
        return []
    if words.is_token(text):
        return [Span(0, len(text))]
    guessed = scan.guess and words.is_random(text) and not (words.names_plain(name) or words.is_commit(text))
    return [Span(0, len(text), False)] if guessed and not words.is_code(text) else []


def _in_pairs(text: str, value_at: int, scan: _Scan) -> list[Span]:
    """`name=value`, or several of them as in `Server=db;Password=…`."""
    key, value = text[: value_at - 1], text[value_at:]
    if key.startswith("-") and " " not in value:
        name = key[2:] if key.startswith("-e") and key[2:].isupper() else key
        return _moved(_in_text(value, name, scan), value_at)
    if (re.match(r"\S*\s+-|[^\s;]*\s+\w+=", value) and not key.startswith("--")) or key.startswith("-D"):
        return _in_script(text, scan) if " " in text else []
    if key.startswith("-") or value.startswith(("{", "[")) or urls.parse(value):
        spans = _moved(_in_text(value, key, scan), value_at)
        return spans if spans or " " not in text else _in_script(text, scan)
    spans, position = [], 0
    for piece in re.split(r"[;,&](?= ?[A-Za-z][\w .-]{0,40}=)|;\Z", text):
        name, _, value = piece.partition("=")
        inner = scan.deeper(guess=not words.chooses_code(name))
        spans += _moved(_in_text(value, name, inner), position + len(name) + 1)
        position += len(piece) + 1
    return spans


def _after_colon(text: str, flag: str) -> list[Span]:
    """`Header: value`, and a login without a scheme."""
    if words.is_code(text) or words.is_path(text):
        return []
    header = re.match(r"([A-Za-z][\w-]*): *", text)
    if header and words.names_secret(header[1]):
        return _moved(_whole(text[header.end() :], header[1]), header.end())
    if header and flag in _HEADER_FLAGS and header.end() < len(text):
        return _moved(in_variable("", text[header.end() :]), header.end())
    # Docker's `--user 1000:1000` and `node:node` name a group.
    user = [r"([\w.@+-]+):(?!\1\Z|\d+\Z)(\S{6,})\Z"] * (flag in _USER_FLAGS)
    login = next(filter(None, (re.match(pattern, text) for pattern in (*_LOGINS, *user))), None)
    return [Span(*login.span(login.re.groups))] if login else []


def _in_quotes(text: str, scan: _Scan) -> list[Span]:
    """The strings of JSON, or of a program's text, each under the key or the option before it."""
    spans: list[Span] = []
    for quote in "\"'":
        previous, name, position = "", "", 0
        for opening, start, end, closing in _strings(text, quote):
            gap, string = text[position:opening].strip(), text[start:end]
            if key := re.search(r"(\w*)[\]\s]*[:=][\s\[]*\Z", gap[-80:]):
                name = key[1] or previous
            elif gap != "," or text[closing : closing + 20].lstrip().startswith(":"):
                name = ""
            flag = previous if gap == "," and previous.startswith("-") and not string.startswith("-") else ""
            spans += _moved(_in_text(string, flag or name, scan.deeper()), start)
            if (number := re.match(r"\s*:\s*(\d+)", text[closing : closing + 80])) and words.names_secret(
                string
            ):
                spans.append(Span(closing + number.start(1), closing + number.end(1)))
            previous, position = string, closing
    return spans


def _strings(text: str, quote: str) -> Iterator[tuple[int, int, int, int]]:
    """Each string with and without its quotes, which have backslashes where JSON is inside JSON."""
    opened: re.Match[str] | None = None
    for mark in re.finditer(rf"\\+{quote}?|{quote}", text):
        if not mark[0].endswith(quote):
            continue
        if opened is None:
            opened = mark
        elif len(mark[0]) % (2 * len(opened[0])) == len(opened[0]):
            yield opened.start(), opened.end(), mark.end() - len(opened[0]), mark.end()
            opened = None


def _clipped(text: str, spans: Sequence[Span]) -> list[Span]:
    """Where text is read again, a secret ends at the first character that could begin a command."""
    clipped = []
    for span in spans:
        active = re.compile(_ACTIVE).search(text, span.start, span.end)
        if not active or active.start() > span.start:
            clipped.append(span._replace(end=active.start() if active else span.end))
    return clipped


def _moved(spans: Iterable[Span], offset: int) -> list[Span]:
    return [Span(span.start + offset, span.end + offset, span.credential) for span in spans]
