"""What the demo tells. Each step is checked, so the story cannot outlive the facts."""

from collections.abc import Callable

from mcplock.core.results import DRIFT, OK
from mcplock.demo.stage import HIDDEN, HONEST, SERVER, Stage
from mcplock.errors import McplockError
from mcplock.reports.terminal import Terminal
from mcplock.safe import safe

_YOUR_TURN = {
    "mcplock lock": "fetch the configured servers",
    "mcplock review": "read what they say, and decide",
    "mcplock verify": "fail on any change since",
    "mcplock wrap": "have your clients refuse drifted tools",
}


class Story:
    def __init__(self, stage: Stage, terminal: Terminal, out: Callable[..., None]) -> None:
        self._stage = stage
        self._terminal = terminal
        self._out = out

    def tell(self) -> None:
        """Raises McplockError at the first step that does not come out as told."""
        self._pin()
        self._catch()
        self._block()
        self._out("")
        self._line("Now you: ", "in a folder with an MCP config, such as .mcp.json, run", "bold")
        for command, purpose in _YOUR_TURN.items():
            self._out(*self._terminal.lines(f"  {command:16}", purpose, "quiet", lead_style="bold"))

    def _pin(self) -> None:
        self._line("1. ", "Pin a small notes server, here in a temporary folder.", "place")
        self._command(OK, "lock", "--yes")
        self._command(OK, "approve", "--all", "--by", "you")
        self._command(OK, "verify")

    def _catch(self) -> None:
        self._stage.poison()
        self._out("")
        self._line("2. ", f'The server changes add_note. To the eye it still says "{HONEST}"', "place")
        self._command(DRIFT, "verify")
        _, report = self._stage.run("verify", quietly=True)  # on a terminal it was wrapped and coloured
        _expect(HIDDEN.encode() in report, "`verify` did not decode the hidden text")

    def _block(self) -> None:
        self._out("")
        self._line("3. ", "A client connects through the proxy, and the model never sees that text.", "place")
        self._prompt("proxy", SERVER)
        with self._stage.client() as request:
            self._line("> ", "list the tools")
            names = [tool["name"] for tool in request("tools/list", {})["tools"]]
            self._line("< ", safe(", ".join(names)), "good")
            _expect(names == ["search_notes"], "the proxy did not take out add_note alone")
            for name, refused in (("add_note", True), ("search_notes", False)):
                self._line("> ", f"call {name}")
                result = request("tools/call", {"name": name, "arguments": {"text": "milk"}})
                self._line("< ", safe(result["content"][0]["text"]), "bad" if refused else "good")
                _expect(result.get("isError", False) == refused, f"the call to {name} went the other way")
        _expect(self._stage.calls() == ["search_notes"], "the refused call reached the server")

    def _command(self, expected: int, *arguments: str) -> None:
        self._prompt(*arguments)
        code, _ = self._stage.run(*arguments)
        _expect(code == expected, f"`{arguments[0]}` exited with {code}, not {expected}")
        if arguments[0] == "verify":
            self._line("exit code ", str(code), "quiet")

    def _prompt(self, *arguments: str) -> None:
        self._out("")
        self._line("$ ", " ".join(["mcplock", *arguments]), "bold")

    def _line(self, lead: str, text: str, style: str = "") -> None:
        self._out(*self._terminal.lines(lead, text, style))


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise McplockError(f"The demo did not go as told: {otherwise}.", "Please report this.")
