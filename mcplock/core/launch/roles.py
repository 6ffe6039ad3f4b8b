"""Which words of a command line choose the code that runs."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from mcplock.core.launch import words

# script: text for a POSIX shell. inline: text for another interpreter. variable: the NAME=value of `-e`.
Kind: TypeAlias = Literal["code", "script", "inline", "variable", "data"]


class Role(NamedTuple):
    kind: Kind
    flag: str = ""  # the option that this word is the value of
    live: bool = False  # a shell reads it again, so `;` or `&` in it starts another command
    registry: str = ""  # for a package or an image: npm, pypi, image or go


class _Program(NamedTuple):
    """One that runs what its first operand names. Each field is a list of words."""

    registry: str = ""
    verbs: str = ""  # words before the operand; the registry is used only after one of `fetching`
    fetching: str = ""
    options: str = ""  # that take a value
    packages: str = ""  # options that name a package to fetch
    inline: str = ""  # options whose value is a program's text


_NPM_OPTIONS = (
    "--registry --cache --prefix --userconfig --node-options --loglevel -w --workspace -C --dir --cwd"
)
_UV_OPTIONS = (
    "-p --python -i --index --index-url --default-index --extra-index-url -f --find-links --directory "
    "--project --env-file --with-requirements --with-editable -c --constraints --overrides --extra --group "
    "--package --prerelease --resolution --index-strategy --exclude-newer --cache-dir --config-file "
    "--python-preference --refresh-package --reinstall-package --link-mode --color --allow-insecure-host"
)
_NODE_OPTIONS = "-r --require --import --loader --experimental-loader --env-file -C --conditions"
_CONTAINER_SWITCHES = (
    "--rm --init --interactive --tty --detach --privileged --read-only --quiet --publish-all "
    "--no-healthcheck --oom-kill-disable --sig-proxy --use-api-socket --replace --debug"
)
_DATA_OPTIONS = ("-v", "--volume", "--mount", "--name", "--label", "--publish", "--user", "-u", "--env-file")

_SHELLS = ("sh", "bash", "zsh", "dash", "ash", "ksh", "fish")
_NPX = _Program("npm", options=_NPM_OPTIONS, packages="-p --package", inline="-c --call")
_NPM = _NPX._replace(verbs="exec x dlx run", fetching="exec x dlx")
_UVX = _Program("pypi", options=_UV_OPTIONS, packages="--from --with -w")
_CONTAINER = _Program("image", "container compose run exec", "run")
_NODE = _Program(options=_NODE_OPTIONS, inline="-e --eval -p --print")
_PROGRAMS = {
    **dict.fromkeys(("npx", "pnpx", "bunx"), _NPX),
    **dict.fromkeys(("pnpm", "yarn"), _NPM._replace(fetching="dlx")),
    **dict.fromkeys(("docker", "podman", "nerdctl"), _CONTAINER),
    **dict.fromkeys(("node", "nodejs", "tsx", "ts-node"), _NODE),
    **dict.fromkeys(("python", "pythonw", "py"), _Program(options="-X -W", inline="-c")),
    **dict.fromkeys(("ruby", "perl", "php"), _Program(options="-I", inline="-e -E -r")),
    **dict.fromkeys(_SHELLS, _Program(options="-o")),
    **dict.fromkeys(("env", "cross-env", "exec", "sudo", "nohup", "eval", "cmd"), _Program(options="-u")),
    **dict.fromkeys(("powershell", "pwsh"), _Program(options="-ExecutionPolicy")),
    "npm": _NPM,
    "bun": _NPM._replace(fetching="x", inline="-e --eval"),
    "deno": _Program("npm", "run eval", "run", "-c --config --import-map"),
    "uvx": _UVX,
    "uv": _UVX._replace(verbs="tool run", fetching="tool"),
    "pipx": _Program("pypi", "run", "run", "--python --index-url -i --pip-args", "--spec"),
    "go": _Program("go", "run", "run"),
    "java": _Program(options="-cp -classpath --class-path -p --module-path"),
    "dotnet": _Program(verbs="run exec", options="--project"),
    "ssh": _Program(options="-i -p -l -o -F -J"),
    "wsl": _Program(options="-d --distribution -u --user --cd"),
}
_REREADING = ("cmd", "powershell", "pwsh", "ssh", "wsl", "eval")


def program_name(word: str) -> str:
    """`npx` for `C:\\nodejs\\NPX.cmd`, and `python` for `/usr/bin/python3.12`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe").removesuffix(".cmd")
    return name.rstrip("0123456789.") if name.startswith("python") else name


def is_program(word: str) -> bool:
    return program_name(word) in _PROGRAMS


def of(argv: Sequence[str]) -> list[Role]:
    """One role for each word. A known program is recognised anywhere, as in `op run -- npx …`."""
    roles: list[Role] = []
    reader = _Operands("")
    live = False
    for word in argv:
        role = reader.read(word)
        name = program_name(word)
        if name in _PROGRAMS and role.kind in ("code", "data") and not (role.flag and reader.took_value):
            role, reader = role._replace(kind="code", flag=""), _Operands(name)
        roles.append(role._replace(live=live))
        live = live or reader.name in _REREADING
    return roles


class _Operands:
    """Reads the words after one program."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.program = _PROGRAMS.get(name, _Program())
        self.registry = "" if self.program.fetching else self.program.registry
        self.verbs = self.program.verbs.split()
        self.found = False  # the operand; what follows belongs to it
        self.flag = ""
        self.took_value = False

    def read(self, word: str) -> Role:
        flag, self.flag, self.took_value = self.flag, "", False
        if word.startswith("-") and not (words.names_secret(flag) and _is_no_option(word)):
            name, equals, _ = word.partition("=")
            self.flag = "" if equals else word
            kind = self._value(name) if equals else None
            return kind._replace(flag="") if kind else Role("data" if self.found or equals else "code")
        if flag and (role := self._value(flag)):
            self.took_value = True
            return role
        if self.found:
            return Role("data", flag)
        return self._operand(word)

    def _value(self, flag: str) -> Role | None:
        """The role of an option's value, or None if the option is not known to take one."""
        if not self.found and (role := self._own_value(flag)):
            return role
        if flag in ("-e", "--env"):
            return Role("variable", flag)
        if words.names_secret(flag):
            return Role("data", flag)
        return Role("code", flag) if self.found and words.names_code(flag) else None

    def _own_value(self, flag: str) -> Role | None:
        program = self.program
        if self.name in _SHELLS and re.fullmatch(r"-[a-z]*", flag) and "c" in flag:
            self.found = True
            return Role("script", flag)
        if flag in program.inline.split():
            self.found = True
            return Role("script" if flag in ("--call", "-c") and program.registry else "inline", flag)
        if flag in program.packages.split():
            if flag not in ("--with", "-w"):
                self.registry = ""  # the operand is a command of this package
            return Role("code", flag, registry=program.registry)
        if program is _CONTAINER:
            if flag in ("-e", "--env") or flag in _CONTAINER_SWITCHES.split() or not flag.strip("-itdqPT"):
                return None
        elif flag not in program.options.split():
            return None
        return Role("data" if flag in _DATA_OPTIONS or words.names_secret(flag) else "code", flag)

    def _operand(self, word: str) -> Role:
        if word in self.verbs:
            self.verbs.remove(word)
            if word in self.program.fetching.split() and "compose" not in self._used():
                self.registry = self.program.registry
            return Role("code")
        if self.name == "cmd" and len(word) == 2 and word.startswith("/"):
            return Role("code")
        if "=" in word and word.partition("=")[0].isidentifier() and "==" not in word.rstrip("="):
            return Role("data")  # a variable before the command
        self.found = True
        return Role("code", registry=self.registry)

    def _used(self) -> set[str]:
        return set(self.program.verbs.split()) - set(self.verbs)


def _is_no_option(word: str) -> bool:
    """A password may begin with a dash."""
    return words.is_random(word) or (len(word) > 6 and not re.fullmatch(r"--.*|[a-z-]*", word))


class Word(NamedTuple):
    """One word of a shell script, without the quotes around it or around its value."""

    text: str
    start: int
    quote_at: int | None  # where in `text` the opening quote was
    inert: bool  # quoted so that the shell reads nothing in it

    def position(self, index: int) -> int:
        """Where the character at `index` is in the script."""
        return self.start + index + (self.quote_at is not None and index >= self.quote_at)


_SHELL_TOKEN = r"""([;&|()<>`\n])|(?:'[^']*+'|"(?:[^"\\]|\\.)*+"|\\.|[^\s;&|()<>`'"\\])++|['"](?s:.*)"""


def commands(script: str) -> list[list[Word]]:
    """The simple commands of a shell script."""
    found: list[list[Word]] = [[]]
    for token in re.finditer(_SHELL_TOKEN, script):
        if token[1]:
            found.append([])
        elif quoted := re.fullmatch(r"""([\w.-]+=)?('[^']*'|"(?:[^"\\]|\\.)*")""", token[0]):
            prefix, inside = quoted[1] or "", quoted[2][1:-1]
            inert = quoted[2][0] == "'" or not any(character in inside for character in "$`\\")
            found[-1].append(Word(prefix + inside, token.start(), len(prefix), inert))
        else:
            found[-1].append(Word(token[0], token.start(), None, False))
    return [command for command in found if command]
