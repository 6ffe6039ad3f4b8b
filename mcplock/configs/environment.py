"""The variables that a server is started with."""

import os
import sys
from collections.abc import Mapping

from mcplock.configs import carriers
from mcplock.core.launch import words

_POSIX = "HOME LOGNAME PATH SHELL TERM USER"
_WINDOWS = (
    "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA "
    "PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR"
)
_EVERYWHERE = (
    "LANG LANGUAGE TZ HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy "
    "SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS"
)
_BASE = frozenset(f"{_WINDOWS if sys.platform == 'win32' else _POSIX} {_EVERYWHERE}".split())


def base(environ: Mapping[str, str]) -> dict[str, str]:
    """What a server gets besides its own variables: enough to run, and none of a CI job's secrets."""
    return {name: value for name, value in environ.items() if name in _BASE or name.startswith("LC_")}


def inherited(environ: Mapping[str, str]) -> dict[str, str]:
    """All that the client gave the proxy, except what would run other code than was approved."""
    ours = (carriers.HELD, *carriers.SUPPLIED)
    return {
        name: value
        for name, value in environ.items()
        if name in _BASE or not (words.chooses_code(name) or name.startswith(ours))
    }


def executable(command: str, env: Mapping[str, str], folder: str, platform: str = sys.platform) -> str:
    """Windows finds `npx.cmd` for `npx` only through a shell, and searches our PATH, not the server's."""
    if platform != "win32":
        return command
    settings = {name.upper(): value for name, value in env.items()}
    endings = [
        ending for ending in settings.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";") if ending
    ]
    names = (
        [command] if command.lower().endswith(tuple(endings)) else [command + ending for ending in endings]
    )
    folders = (
        [folder] if "/" in command or "\\" in command else filter(None, settings.get("PATH", "").split(";"))
    )
    return next(
        filter(os.path.isfile, (os.path.join(place, name) for place in folders for name in names)), command
    )
