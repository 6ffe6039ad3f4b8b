"""The variables in which a wrapped entry hands values to the proxy."""

from collections.abc import Mapping

# One for each key that clients have for a URL, so that `unwrap` can put the same key back.
URLS = {
    "url": "MCPLOCK_URL",
    "uri": "MCPLOCK_URL",
    "serverUrl": "MCPLOCK_SERVER_URL",
    "httpUrl": "MCPLOCK_HTTP_URL",
}
TYPE = "MCPLOCK_TRANSPORT"
API_KEY = "MCPLOCK_API_KEY"
NO_OAUTH = "MCPLOCK_NO_OAUTH_AFTER"  # the key that opencode's `"oauth": false` came after
HEADER = "MCPLOCK_HEADER_"
HELD = "MCPLOCK_ENV_"  # before a variable of the server's that must not act on the proxy
# Where the client expands a placeholder that the proxy must know too.
SUPPLIED = ("MCPLOCK_VAR_", "MCPLOCK_INPUT_", "MCPLOCK_CONFIG_", "MCPLOCK_COMMAND_")


def for_header(name: str) -> str:
    return HEADER + name.replace("_", "__").replace("-", "_")


def header_in(variable: str) -> str:
    """The header that a variable carries, or nothing."""
    if not variable.startswith(HEADER):
        return ""
    return "_".join(part.replace("_", "-") for part in variable.removeprefix(HEADER).split("__"))


def url(environ: Mapping[str, str]) -> str | None:
    return next((environ[name].strip() for name in URLS.values() if name in environ), None)


def headers(environ: Mapping[str, str]) -> dict[str, str]:
    """By their names in small letters, since Windows does not keep the case of variables."""
    found = {"authorization": "Bearer " + environ[API_KEY]} if API_KEY in environ else {}
    return found | {header_in(name).lower(): value for name, value in environ.items() if header_in(name)}
