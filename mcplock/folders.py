"""The user's own folders, outside any project.

They are those of `platformdirs`, which would take a ninth of the proxy's start-up to import.
"""

import os
import sys


def state_folder(*parts: str) -> str:
    """For the audit log, logins, and what the proxy blocked."""
    return os.path.join(_base("XDG_STATE_HOME", "~/.local/state"), "mcplock", *parts)


def config_folder(*parts: str) -> str:
    return os.path.join(_base("XDG_CONFIG_HOME", "~/.config"), "mcplock", *parts)


def _base(variable: str, default: str) -> str:
    if sys.platform == "win32":
        variable, default = "LOCALAPPDATA", r"~\AppData\Local"
    elif sys.platform == "darwin":
        default = "~/Library/Application Support"
    chosen = os.environ.get(variable, "")
    return chosen if os.path.isabs(chosen) else os.path.expanduser(default)
