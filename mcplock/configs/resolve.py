"""From a launch to the endpoint that starts or reaches it."""

import os
from collections.abc import Iterator, Mapping, Sequence

from mcplock import files, folders
from mcplock.configs import carriers, clients, environment, values
from mcplock.configs.model import Configured
from mcplock.configs.values import Values
from mcplock.core.launch import Launch, masking, match, placeholders, roles, words
from mcplock.core.launch.masking import MASK
from mcplock.errors import McplockError
from mcplock.transport.channel import Endpoint

_REVIEW = "Tell the user; `mcplock review` shows what is pending."


def from_config(server: Configured, root: str, environ: Mapping[str, str]) -> Endpoint:
    """The server as its client would start it. Raises McplockError for a value that is missing."""
    client, launch = clients.BY_NAME[server.client], server.launch
    known = Values(root, environ, _workspace(root), client.dotenvs)
    expanded = _expanded(launch, known, server.verbatim)
    if client.expands_home:
        expanded = expanded._replace(args=tuple(map(known.from_home, expanded.args)))
    env = dict(expanded.env)
    if client.environment == "appends PATH" and "PATH" in env and "PATH" in environ:
        env["PATH"] = environ["PATH"] + os.pathsep + env["PATH"]
    elif client.environment == "prefers inherited":
        env = {
            name: value if words.chooses_code(name) else environ.get(name, value)
            for name, value in env.items()
        }
    oauth = server.oauth and {key: known.expand(value) for key, value in server.oauth.items()}
    if oauth and "client_secret" in oauth:
        known.used["client_secret"] = oauth["client_secret"]
    expanded = _with_env_file(expanded._replace(env=tuple(env.items())), known)
    return _endpoint(server.name, expanded, known, environment.base(environ))._replace(oauth=oauth)


def from_lock(name: str, launch: Launch, root: str, environ: Mapping[str, str]) -> Endpoint:
    """The lock's masked launch, with what it lacks taken from `environ`."""
    known = Values(root, environ, _workspace(root))
    return _endpoint(name, _completed(launch, known), known, environment.base(environ))


def for_proxy(
    name: str, approved: Sequence[Launch], argv: Sequence[str], root: str, environ: Mapping[str, str]
) -> tuple[Launch, Endpoint]:
    """The approved launch that the client asked for. Raises McplockError if there is none."""
    errors = []
    for launch in approved:
        for known in _readings(root, environ, argv):
            try:
                expanded = (
                    _as_asked(launch, argv, known) if argv else _completed(launch, known, proxying=True)
                )
            except McplockError as error:
                errors.append(error)
                break
            if expanded:
                expanded = expanded._replace(cwd=expanded.cwd or _proxy_folder(expanded, root))
                return launch, _endpoint(name, expanded, known, environment.inherited(environ))
    if errors:
        raise errors[0]
    if not approved:
        raise McplockError(f'No launch of "{name}" is approved.', _REVIEW)
    raise _not_approved(name, approved, argv)


def _expanded(launch: Launch, known: Values, verbatim: frozenset[str] = frozenset()) -> Launch:
    """A placeholder for one of the server's own variables may stay: `mcp-remote` expands those itself."""
    own = dict(launch.env)

    def argument(text: str) -> str:
        kept = placeholders.substitute(
            text,
            lambda one: placeholders.literal(one.text) if one.name in verbatim else None,
        )
        return known.expand(kept, leave=own)

    return launch._replace(
        command=known.from_home(known.expand(launch.command)),
        args=tuple(map(argument, launch.args)),
        url=known.expand(launch.url),
        cwd=known.expand(launch.cwd),
        env_file=known.expand(launch.env_file),
        env=tuple((name, known.expand(value)) for name, value in launch.env),
        headers=tuple((name, known.expand(value)) for name, value in launch.headers),
    )


def _with_env_file(expanded: Launch, known: Values) -> Launch:
    if not expanded.env_file:
        return expanded
    path, own = known.path(expanded.env_file), dict(expanded.env)
    listed = values.read_env_file(path)
    if unpinned := [name for name in listed if words.chooses_code(name) and name not in own]:
        raise McplockError(
            f"{files.shown(path)} sets {unpinned[0]}, which chooses code, and env files are not pinned.",
            f"Move {unpinned[0]} to the server's env.",
        )
    return expanded._replace(env=tuple((listed | own).items()))


def _completed(launch: Launch, known: Values, *, proxying: bool = False) -> Launch:
    environ = known.environ
    url, headers = carriers.url(environ), carriers.headers(environ)
    if (
        proxying
        and url is not None
        and (not launch.url or headers.keys() - {n.lower() for n, _ in launch.headers})
    ):
        raise McplockError(
            "The URL or the headers in the client's config are not the approved ones.", _REVIEW
        )

    def text(field: masking.Field) -> str:
        if field.kind == "argument":
            return field.text
        variable, given = {
            "url": (carriers.URLS["url"], url),
            "header": (carriers.for_header(field.name).upper(), headers.get(field.name.lower())),
            "variable": (field.name, environ.get(field.name)),
        }[field.kind]
        # A wrapped entry's values are always checked; others are wanted only where the lock has none.
        wanted = MASK in field.text or (proxying and field.kind != "variable")
        if given is None or not wanted or (given == field.text and MASK not in given):
            if _lacks_secret(field.text, known):
                raise McplockError(
                    f"The lock does not keep {_called(field)}.", f"Give it in the variable {variable}."
                )
            return field.text
        return placeholders.literal(_checked(field, given, variable, known))

    if any(_lacks_secret(word, known) for word in launch.argv):
        raise McplockError(
            f"The lock does not keep the secret in its command: {launch.command_line()}",
            "Give the whole command after `--`, or write the secret as ${VAR} and lock it again.",
        )
    return _with_env_file(_expanded(masking.rewritten(launch, text), known), known)


def _lacks_secret(text: str, known: Values) -> bool:
    """Whether a mask is left once the variables that are set have replaced their defaults."""
    return MASK in placeholders.substitute(
        text, lambda one: "" if known.lookup(one._replace(default=None)) else None
    )


def _checked(field: masking.Field, given: str, variable: str, known: Values) -> str:
    if not match.field_matches(field, given, known.lookup):
        shown = (
            masking.mask(placeholders.literal(given), field.rule)
            if "${" not in field.text
            else "another value"
        )
        raise McplockError(
            f"The variable {variable} gives {shown} for {_called(field)}, where {field.text} is approved.",
            _REVIEW,
        )
    return given


def _called(field: masking.Field) -> str:
    return "the whole URL" if field.kind == "url" else f"the value of the {field.kind} {field.name}"


def _as_asked(launch: Launch, argv: Sequence[str], known: Values) -> Launch | None:
    """The launch with the client's own arguments and variables, if they are an instance of it."""
    from mcplock.configs import dialect

    asked = (
        [*dialect.split_command(argv[0], known.root), *argv[1:]]
        if len(argv) != len(launch.argv)
        else list(argv)
    )
    if len(asked) != len(launch.argv):
        return None
    # Some clients expand a leading `~`.
    written = [
        "~" + word[len(known.home) :] if template[:1] == "~" and word.startswith(known.home) else word
        for template, word in zip(launch.argv, asked, strict=True)
    ]
    if not match.argv_matches(launch, written, known.lookup):
        return None
    command = launch.command if asked[0] == launch.command else placeholders.literal(asked[0])
    env = {}
    for field in masking.fields(launch):
        given = known.environ.get(field.name) if field.kind == "variable" else None
        if field.kind == "variable" and words.chooses_code(field.name) and field.name.upper() != "PATH":
            env[field.name] = _code_variable(field, given, known)
        elif given is not None:
            env[field.name] = given
    return launch._replace(
        command=known.from_home(known.expand(command)),
        args=tuple(asked[1:]),
        cwd=known.expand(launch.cwd),
        env=tuple(env.items()),
    )


def _code_variable(field: masking.Field, given: str | None, known: Values) -> str:
    if given is None and not _lacks_secret(field.text, known):
        return known.expand(field.text)
    return _checked(field, given or "", field.name, known)


def _readings(root: str, environ: Mapping[str, str], argv: Sequence[str]) -> Iterator[Values]:
    """The client may know the project's folder by another path, through a link or in other letter case."""
    workspace = _workspace(root)
    yield Values(root, environ, workspace)
    tried = {workspace}
    for word in [*argv, *(value for name, value in environ.items() if argv and words.chooses_code(name))]:
        folder = word.rpartition("=")[2].partition(os.pathsep)[0][:4096]
        while os.path.isabs(folder) and folder not in tried:
            tried.add(folder)
            if os.path.isdir(folder) and os.path.samefile(folder, workspace):
                yield Values(root, environ, folder)
            folder = os.path.dirname(folder)


def _is_personal(root: str) -> bool:
    return os.path.basename(root) == "mcplock" and root == folders.config_folder()


def _workspace(root: str) -> str:
    return os.getcwd() if _is_personal(root) else root


def _proxy_folder(expanded: Launch, root: str) -> str:
    """A project's server runs where it was approved, since `node server.js` is other code elsewhere.

    A personal one works on whichever project the client has open, unless its code is a relative path.
    """
    if not _is_personal(root):
        return ""
    pairs = zip(expanded.argv, roles.of(expanded.argv), strict=True)
    code = (word for word, role in pairs if role.kind == "code" and not os.path.isabs(word))
    return "" if any(word.startswith(".") or words.is_path(word) for word in code) else os.getcwd()


def _endpoint(name: str, expanded: Launch, known: Values, inherited: dict[str, str]) -> Endpoint:
    try:
        Launch.from_json(expanded.as_json())
    except ValueError as error:
        raise McplockError(f"With its variables filled in, {error}.", "Check their values.") from None
    start = known.home if _is_personal(known.root) else known.root
    folder = os.path.normpath(os.path.join(start, known.from_home(expanded.cwd)))
    env = inherited | dict(expanded.env)
    proxies = {
        key: value for key, value in inherited.items() if key.upper().endswith("_PROXY") and "@" in value
    }
    private, secrets = values.hidden(expanded, known.used | proxies)
    argv = expanded.argv and (environment.executable(expanded.command, env, folder), *expanded.args)
    headers = {header: value.strip() for header, value in expanded.headers}
    return Endpoint(
        name, expanded.transport, argv, folder if argv else None, env, expanded.url, headers, private, secrets
    )


def _not_approved(name: str, approved: Sequence[Launch], argv: Sequence[str]) -> McplockError:
    """An argument that the client expanded could be any secret, so only words that the lock has are shown."""
    asked = Launch("stdio", argv[0], tuple(argv[1:]))
    if any("${" in word or MASK in word for launch in approved for word in launch.argv):
        kept = {word for launch in approved for word in launch.argv}
        pairs = zip(argv, roles.of(argv), strict=True)
        shown = [word if word in kept or role.registry or word is argv[0] else MASK for word, role in pairs]
        asked = Launch("stdio", shown[0], tuple(shown[1:]))
    lines = [
        f"asked for: {asked.command_line()}",
        *(f"approved:  {launch.command_line()}" for launch in approved),
    ]
    unknown = [
        one for launch in approved for one in match.choosing(launch) if one.name not in placeholders.BUILT_IN
    ]
    if unknown:
        variable = unknown[0].carrier if unknown[0].asked else unknown[0].name
        lines.append(f"${{{unknown[0].name}}} chooses code, so it must equal the proxy's own {variable}")
    return McplockError(f'The command for "{name}" is not an approved launch.', _REVIEW, tuple(lines))


def withheld(endpoint: Endpoint, environ: Mapping[str, str]) -> str:
    """One line on the proxy's variables that the server was not given. Empty if there are none."""
    names = [name for name in sorted(environ) if name not in endpoint.env and words.chooses_code(name)]
    if not names or not endpoint.argv:
        return ""
    listed = ", ".join(name if name.isascii() and name.isidentifier() else ascii(name) for name in names)
    return (
        f"not passed to the server, since they choose code and are not in its approved launch: {listed}. "
        "If it needs one, add it to the server's env, then lock and approve again."
    )
