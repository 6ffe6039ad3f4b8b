"""Filling in a launch's placeholders, and making an endpoint of the result."""

import os

from mcplock import files
from mcplock.configs import environment, values
from mcplock.configs.values import Values
from mcplock.core.launch import Launch, placeholders, words
from mcplock.errors import McplockError
from mcplock.transport.channel import Endpoint


def expand(launch: Launch, known: Values, verbatim: frozenset[str] = frozenset()) -> Launch:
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


def with_env_file(expanded: Launch, known: Values) -> Launch:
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


def make(name: str, expanded: Launch, known: Values, inherited: dict[str, str]) -> Endpoint:
    try:
        Launch.from_json(expanded.as_json())
    except ValueError as error:
        raise McplockError(f"With its variables filled in, {error}.", "Check their values.") from None
    start = known.home if values.is_personal(known.root) else known.root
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
