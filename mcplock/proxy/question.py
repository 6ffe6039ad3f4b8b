"""What a person reads before a call runs."""

from mcplock.core import strictjson
from mcplock.core.events import Call
from mcplock.safe import safe


def describe(server: str, call: Call) -> str:
    """The arguments whole, indented so that a client which renders Markdown shows them as they are."""
    arguments = (
        strictjson.dumps(call.arguments, pretty=True).decode() if call.arguments is not None else "(none)"
    )
    lines = [
        "    " + " " * (len(line) - len(line.lstrip(" "))) + safe(line.lstrip(" "))
        for line in arguments.split("\n")
    ]
    return "\n".join(
        [
            "mcplock: run this tool? It is not approved as read-only.",
            "",
            f"    Server: {safe(server)}",
            f"    Tool:   {safe(call.item.name)}",
            "",
            "Arguments:",
            "",
            *lines,
        ]
    )
