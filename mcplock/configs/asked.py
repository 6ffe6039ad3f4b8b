"""Which approved launch a client is asking the proxy for, with arguments that it has expanded itself."""

import os
from collections.abc import Iterator, Mapping, Sequence

from mcplock.configs import carriers, completion, endpoints, environment, values
from mcplock.configs.completion import REVIEW
from mcplock.configs.values import Values
from mcplock.core.launch import Launch, masking, match, placeholders, roles, words
from mcplock.core.launch.masking import MASK
from mcplock.errors import McplockError
from mcplock.transport.channel import Endpoint


def find(
    name: str, approved: Sequence[Launch], argv: Sequence[str], root: str, environ: Mapping[str, str]
) -> tuple[Launch, Endpoint]:
    errors = []
    for launch in approved:
        for known in _readings(root, environ, argv):
            try:
                if argv:
                    expanded = _as_asked(launch, argv, known)
                else:
                    expanded = completion.completed(launch, known, proxying=True)
            except McplockError as error:
                errors.append(error)
                continue
            if expanded:
                expanded = expanded._replace(cwd=expanded.cwd or _start_folder(expanded, root))
                return launch, endpoints.make(name, expanded, known, environment.inherited(environ))
    if errors:
        raise errors[0]
    if not approved:
        raise McplockError(f'No launch of "{name}" is approved.', REVIEW)
    raise _not_approved(name, approved, argv)


def _as_asked(launch: Launch, argv: Sequence[str], known: Values) -> Launch | None:
    """The launch with the client's own arguments and variables, if they are an instance of it."""
    asked = list(argv)
    if len(asked) != len(launch.argv):
        from mcplock.configs import dialect

        asked[:1] = dialect.split_command(argv[0], known.root)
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
    env = {
        field.name: _variable(field, known) for field in masking.fields(launch) if field.kind == "variable"
    }
    return launch._replace(
        command=known.from_home(known.expand(command)),
        args=tuple(asked[1:]),
        cwd=known.expand(launch.cwd),
        env=tuple((name, value) for name, value in env.items() if value is not None),
    )


def _variable(field: masking.Field, known: Values) -> str | None:
    """The value for one of the launch's variables. None leaves it unset."""
    given = known.environ.get(carriers.HELD + field.name)
    if given is None and field.name.upper() == "PATH":
        return _path(field, known)
    if given is None:
        given = known.environ.get(field.name)
    if given is None and field.code:
        lacking = completion.lacks_secret(field.text, known)
        return completion.checked(field, "", known) if lacking else known.expand(field.text)
    if given is None or (field.text == MASK and not field.code):
        return given
    return completion.checked(field, given, known)


def _path(field: masking.Field, known: Values) -> str:
    """The proxy's own PATH may be the client's, the entry's, or in VS Code the one after the other."""
    approved, given = known.expand(field.text), known.environ.get("PATH", "")
    return given if given.endswith(os.pathsep + approved) else approved


def _readings(root: str, environ: Mapping[str, str], argv: Sequence[str]) -> Iterator[Values]:
    """The client may know the project's folder by another path, through a link or in other letter case."""
    workspace = values.workspace_of(root)
    yield Values(root, environ, workspace)
    tried = {workspace}
    for word in [*argv, *(value for name, value in environ.items() if argv and words.chooses_code(name))]:
        folder = word.rpartition("=")[2].partition(os.pathsep)[0][:4096]
        while os.path.isabs(folder) and folder not in tried:
            tried.add(folder)
            if os.path.isdir(folder) and os.path.samefile(folder, workspace):
                yield Values(root, environ, folder)
            folder = os.path.dirname(folder)


def _start_folder(expanded: Launch, root: str) -> str:
    """A project's server runs where it was approved, since `node server.js` is other code elsewhere.

    A personal one works on whichever project the client has open, unless its code is a relative path.
    """
    if not (expanded.argv and values.is_personal(root)):
        return ""
    pairs = zip(expanded.argv, roles.of(expanded.argv), strict=True)
    code = (word for word, role in pairs if role.kind == "code" and not os.path.isabs(word))
    return "" if any(word.startswith(".") or words.is_path(word) for word in code) else os.getcwd()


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
    return McplockError(f'The command for "{name}" is not an approved launch.', REVIEW, tuple(lines))
