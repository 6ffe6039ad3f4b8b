"""A lockfile for MCP tool definitions.

`guard` puts an `mcp.Client` behind the lock, `check` compares raw definitions with it, and `proxy_command`
serves frameworks that take only a command.
"""

__version__ = "0.1.0"
__all__ = ["Difference", "DriftError", "McplockError", "check", "guard", "proxy_command"]

# Every command imports this file, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from mcplock.api.client import guard
    from mcplock.api.command import proxy_command
    from mcplock.api.drift import Difference, DriftError, check
    from mcplock.errors import McplockError
else:
    _MODULES = {
        "guard": "api.client",
        "proxy_command": "api.command",
        "check": "api.drift",
        "Difference": "api.drift",
        "DriftError": "api.drift",
        "McplockError": "errors",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
