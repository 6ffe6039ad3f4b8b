"""The diff. Digests give the verdict; this explains it.

`paths` finds where two values differ, `outline` writes a value as lines, `align` and `words` find what
changed within those, and `rows` makes them safe to show.
"""

from mcplock.diff.paths import ABSENT, PathChange, changes

__all__ = ["ABSENT", "PathChange", "changes"]
