"""A launch: its model, the masking of its secrets, and the matching of what a client expanded."""

from mcplock.core.launch.model import Launch

__all__ = ["Launch"]
