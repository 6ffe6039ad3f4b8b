"""The error that users are meant to see."""


class McplockError(Exception):
    """Something could not be read or checked.

    `message` is one line that names the cause and the place, `hint` gives the next step, and `quoted`
    holds foreign lines such as a server's stderr. None is escaped yet; whoever prints them does that.
    """

    def __init__(self, message: str, hint: str = "", quoted: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.quoted = quoted
