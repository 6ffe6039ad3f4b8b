import sys

import pytest

from tests.interop import tour_server
from tests.support import sdk_server
from tests.support.workspace import Workspace


@pytest.fixture(scope="session")
def pinned(tmp_path_factory):
    """A project that has locked and approved the tour server, once for each way to reach it."""
    work = Workspace(tmp_path_factory.mktemp("pinned"))
    with sdk_server.running(tour_server.__file__) as address:
        for name, path in sdk_server.PATHS.items():
            work.configure(name, {"url": address + path})
        work.configure("declared-sse", {"type": "sse", "url": address + sdk_server.PATHS["http+sse"]})
        for name, options in {"stdio": [], "legacy-stdio": ["--legacy"]}.items():
            work.configure(
                name, {"command": sys.executable, "args": [tour_server.__file__, "stdio", *options]}
            )
        work.run("lock", "--yes", expect=0)
        work.run("approve", "--all", "--by", "security", "--accept-findings", expect=0)
        yield work
