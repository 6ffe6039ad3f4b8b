"""From a launch to the endpoint that starts or reaches it. Each way imports only what it needs."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mcplock.configs import carriers, endpoints, environment, values
from mcplock.configs.values import Values
from mcplock.core.launch import Launch, words
from mcplock.transport.channel import Endpoint

if TYPE_CHECKING:
    from mcplock.configs.model import Configured


def from_config(server: "Configured", root: str, environ: Mapping[str, str]) -> Endpoint:
    """The server as its client would start it. Raises McplockError for a value that is missing."""
    from mcplock.configs import clients

    client, launch = clients.BY_NAME[server.client], server.launch
    known = Values(root, environ, values.workspace_of(root), client.dotenvs)
    expanded = endpoints.expand(launch, known, server.verbatim)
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
    expanded = endpoints.with_env_file(expanded._replace(env=tuple(env.items())), known)
    return endpoints.make(server.name, expanded, known, environment.base(environ))._replace(oauth=oauth)


def from_lock(name: str, launch: Launch, root: str, environ: Mapping[str, str]) -> Endpoint:
    """The lock's masked launch, with what it lacks taken from `environ`."""
    from mcplock.configs import completion

    known = Values(root, environ, values.workspace_of(root))
    return endpoints.make(name, completion.completed(launch, known), known, environment.base(environ))


def for_proxy(
    name: str, approved: Sequence[Launch], argv: Sequence[str], root: str, environ: Mapping[str, str]
) -> tuple[Launch, Endpoint]:
    """The approved launch that the client asked for. Raises McplockError if there is none."""
    from mcplock.configs import asked

    return asked.find(name, approved, argv, root, environ)


def withheld(endpoint: Endpoint, environ: Mapping[str, str]) -> str:
    """One line on the proxy's variables that the server was not given. Empty if there are none."""
    given = {name.removeprefix(carriers.HELD) for name in environ}
    names = sorted(filter(words.chooses_code, given - endpoint.env.keys()))
    if not names or not endpoint.argv:
        return ""
    listed = ", ".join(name if name.isascii() and name.isidentifier() else ascii(name) for name in names)
    return (
        f"not passed to the server, since they choose code and are not in its approved launch: {listed}. "
        "If it needs one, add it to the server's env, then lock and approve again."
    )
