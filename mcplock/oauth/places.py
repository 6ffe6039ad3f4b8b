"""Where one server's credentials are: its environment variables, and the folder of its login."""

import hashlib
import os
import re

from mcplock import folders


def variable(server: str, kind: str) -> str:
    """Such as MCPLOCK_MY_TICKETS_TOKEN for `my-tickets`. No two names share one, or tokens would stray."""
    if re.fullmatch(r"[a-z0-9]+(?:[-_][a-z0-9]+)*", server):
        return f"MCPLOCK_{server.replace('_', '__').replace('-', '_').upper()}_{kind}"
    words = "_".join(re.findall(r"[A-Za-z0-9]+", server)).upper()
    return f"MCPLOCK_{words}___{_digest(server)[:12].upper()}_{kind}"


def setting(server: str, kind: str) -> str:
    return os.environ.get(variable(server, kind), "").strip()


def login_folder(url: str) -> str:
    """By URL and not by name, since another project may give the same name to another server."""
    return folders.state_folder("logins", _digest(url)[:32])


def login_marker(url: str) -> str:
    """A file that exists once a login has succeeded. It lists the scopes that the server has missed since."""
    return os.path.join(login_folder(url), "logged-in")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
