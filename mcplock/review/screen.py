"""The screen: a pager for one step, and what each key does."""

from collections.abc import Callable, Sequence

from mcplock.errors import McplockError
from mcplock.reports import summary
from mcplock.reports.terminal import Terminal, columns
from mcplock.reports.text import stdout_terminal
from mcplock.review import page
from mcplock.review.plan import Step
from mcplock.review.sitting import Answer, Sitting
from mcplock.review.tty import Key, Tty
from mcplock.safe import safe

_ANSWERS: dict[Answer, tuple[str, str, str]] = {  # the key, its label, and what happened
    "approve": ("a", "approve", "Approved"),
    "also": ("v", "as variant", "Approved as a variant"),
    "deny": ("d", "deny", "Denied"),
    "discard": ("x", "discard", "Discarded"),
    "split": ("o", "one by one", "One by one:"),
    "skip": ("s", "skip", "Skipped"),
}
_HELP = {
    "a": "Approve the text shown, in place of what was approved before. You have to read to its end first.",
    "v": "Approve it as one more variant, and keep what was approved before.",
    "d": "Deny the item. It loses every approval, and the guard keeps it out until it is approved by name.",
    "x": "Discard a text that only the proxy saw. It stays blocked, and what is approved stays approved.",
    "o": "Take the items of this decision one by one.",
    "s": "Skip. It stays pending.",
    "w": "Show the whole new text, with what has not changed.",
    "b": "Go back, and undo the last decision.",
    "q": "Quit, as Ctrl-C does. Your decisions are kept, and signed if you gave --key.",
    "space": "A page down. The arrows, j and k move by a line, u a page up, and g to the top.",
}
_LINES = {"down": 1, "j": 1, "enter": 1, "up": -1, "k": -1}
_PAGES = {" ": 1, "page down": 1, "u": -1, "page up": -1}
_TOP = ("g", "home")
_NARROWEST, _STATUS_ROWS = 20, 2


class Pager:
    """Lines in a window. It moves by a page at most, so reaching the end means that all were shown."""

    def __init__(self, tty: Tty, color: bool, write: Callable[[Terminal], list[str]]) -> None:
        self._tty, self._color, self._write = tty, color, write
        self._lines: list[str] = []
        self._width = self._top = self._height = 0
        self.read = False

    def draw(self, heading: str, status: tuple[str, str], keys: Sequence[tuple[str, str]]) -> None:
        width, rows = self._tty.size
        terminal = stdout_terminal(self._color, width - 1)
        if width != self._width:  # the lines wrap elsewhere now
            self._lines, self._width, self._top = self._write(terminal), width, 0
        said = list(terminal.lines("", *status))
        foot = [*said, *[""] * (_STATUS_ROWS - len(said) if width < 60 else 0), *_legend(keys, terminal)]
        self._height = max(rows - len(foot) - 2, 0) if width >= _NARROWEST else 0
        if not self._height:
            self._tty.draw(["Window too small"[: width - 1]])
            return
        self._top = max(min(self._top, len(self._lines) - self._height), 0)
        body = self._lines[self._top : self._top + self._height]
        below = len(self._lines) - self._top - len(body)
        self.read |= not below
        more = f"{summary.count(below, 'more line')}: press space"
        end = _rule(more, "warn", terminal) if below else _rule("", "quiet", terminal)
        padding = [""] * (self._height - len(body))
        self._tty.draw([_rule(heading, "place", terminal), *body, *padding, end, *foot])

    def scroll(self, name: str) -> None:
        """Call `draw` before the next one."""
        if self._height:
            moved = _LINES.get(name, 0) + _PAGES.get(name, 0) * max(self._height - 1, 1)
            self._top = 0 if name in _TOP else self._top + moved


class Screen:
    def __init__(self, tty: Tty, color: bool, who: str) -> None:
        self._tty, self._color, self._who = tty, color, who
        self._status = ("", "")

    def ask(self, heading: str, paragraphs: Sequence[str], yes: str) -> bool | None:
        """None to quit. The text is safe already."""
        pager = Pager(
            self._tty, self._color, lambda t: [one for text in paragraphs for one in t.lines("", text)]
        )
        while True:
            pager.draw(heading, ("", ""), [("y", yes), ("n", "not now"), ("q", "quit")])
            if key := self._tty.key():
                if key.name in ("y", "n", "q"):
                    return None if key.name == "q" else key.name == "y"
                pager.scroll(key.name)

    def review(self, sitting: Sitting) -> None:
        """Until the last step, or `q`."""
        while (step := sitting.current()) and self._decide(sitting, step):
            pass

    def _decide(self, sitting: Sitting, step: Step) -> bool:
        """Show the step until it is left. False to quit."""
        pager = Pager(self._tty, self._color, lambda terminal: page.lines(step, terminal))
        answers = {_ANSWERS[answer][0]: answer for answer in sitting.answers(step)}
        keys = [_ANSWERS[answer][:2] for answer in answers.values()]
        changed = step.cases[0].difference.change == "changed"
        keys += [("w", "whole")] if changed else []
        keys += [*([("b", "back")] if sitting.history else []), ("q", "quit"), ("?", "help")]
        while sitting.current() is step:
            pager.draw(self._heading(sitting, step), self._status, keys)
            key = self._tty.key()
            if key is None:
                continue
            self._status = ("", "")
            try:
                if key.name == "q":
                    return False
                if key.name in answers:
                    self._answer(sitting, step, pager, key, answers[key.name])
                elif key.name == "a":
                    self._status = ("This cannot be approved as it is.", "warn")
                elif key.name == "b" and sitting.history and self._meant(key):
                    undone = sitting.back()
                    self._status = (f"Undone: {_ANSWERS[undone.answer][1]}.", "quiet")
                elif key.name in ("?", "h"):
                    self._view("Keys", _help)
                elif key.name == "w" and changed:
                    self._view("The whole new text", lambda terminal: page.whole(step, terminal))
                else:
                    pager.scroll(key.name)
            except McplockError as error:
                self._status = (safe(f"Not saved: {error.message}"), "bad")
        return True

    def _answer(self, sitting: Sitting, step: Step, pager: Pager, key: Key, answer: Answer) -> None:
        if answer != "skip" and not self._meant(key):
            return
        approving = answer in ("approve", "also")
        if approving and not pager.read:
            pager.scroll(" ")
            self._status = ("Not approved yet: read to the end first.", "warn")
            return
        question = ""
        if approving and any(finding.severity == "high" for finding in step.findings):
            question = "It has a high finding. Approve it all the same?"
        elif answer == "deny" and len(step.cases) > 1:
            question = f"Deny all {page.subject(step)}, and drop their approvals?"
        if question and not self._confirmed(pager, self._heading(sitting, step), question):
            return
        sitting.answer(answer)
        partly = approving and len(sitting.history[-1].acts) < len(step.cases)
        done = f"{_ANSWERS[answer][2]} {'this change to ' if partly else ''}{page.subject(step)}."
        self._status = (done if len(done) < self._tty.size[0] else _ANSWERS[answer][2], "quiet")

    def _meant(self, key: Key) -> bool:
        meant = self._tty.deliberate(key)
        if not meant:
            self._status = ("Ignored keys that were typed ahead or held down.", "warn")
        return meant

    def _confirmed(self, pager: Pager, heading: str, question: str) -> bool:
        key = None
        while key is None:
            pager.draw(heading, (question, "bad"), [("y", "yes"), ("n", "no")])
            key = self._tty.key()
        return key.name == "y" and self._meant(key)

    def _view(self, heading: str, write: Callable[[Terminal], list[str]]) -> None:
        pager = Pager(self._tty, self._color, write)
        while True:
            pager.draw(heading, ("", ""), [("q", "return")])
            if key := self._tty.key():
                if key.name not in {*_LINES, *_PAGES, *_TOP}:
                    return
                pager.scroll(key.name)

    def _heading(self, sitting: Sitting, step: Step) -> str:
        progress = f"{len(sitting.history) + 1:,} of {sitting.total:,}{'+' if sitting.planning else ''}"
        return f"{progress} | {summary.name(step.cases[0].server)} | {self._who}"


def _help(terminal: Terminal) -> list[str]:
    return [
        line for key, text in _HELP.items() for line in terminal.lines(f"{key:6}", text, lead_style="bold")
    ]


def _rule(text: str, style: str, terminal: Terminal) -> str:
    """One line across the window, with as much of the text as fits."""
    dash = "-" if terminal.encoding else "─"
    line = next(terminal._replace(color=False).lines(f"{dash * 2} ", text)) + " " if text else ""
    width = terminal.width or 0
    return terminal.paint(line + dash * (width - columns(line)), style)


def _legend(keys: Sequence[tuple[str, str]], terminal: Terminal) -> list[str]:
    lines, used = [""], 0
    for key, label in keys:
        size = len(f"{key} {label}")
        if used and used + size > (terminal.width or 0):
            lines.append("")
            used = 0
        lines[-1] += f"{'  ' if used else ''}{terminal.paint(key, 'bold')} {label}"
        used += size + 2
    return lines
