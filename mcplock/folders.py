"""The user's own folders, outside any project."""

import os


def state_folder(*parts: str) -> str:
    """For the audit log, logins, and what the proxy blocked."""
    import platformdirs

    return os.path.join(platformdirs.user_state_dir("mcplock", appauthor=False), *parts)


def config_folder(*parts: str) -> str:
    import platformdirs

    return os.path.join(platformdirs.user_config_dir("mcplock", appauthor=False), *parts)
