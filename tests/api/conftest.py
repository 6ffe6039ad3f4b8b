import pytest
from mcp import Client, StdioServerParameters

import mcplock


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def inside_the_project(work, monkeypatch):
    """The wrapper runs in this process, so this process gets the workspace's folder and HOME."""
    monkeypatch.chdir(work.root)
    monkeypatch.setenv("HOME", str(work.home))
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)


@pytest.fixture(params=["legacy", "modern"])
def era(request):
    return request.param


@pytest.fixture
def connect(work):
    """A guarded client of the mock server. `options` go to the SDK, the other keywords to the guard."""

    def connect(options=None, env=None, **settings):
        command, *args = work.argv()
        client = Client(StdioServerParameters(command=command, args=args, env=env), **(options or {}))
        return mcplock.guard(client, "srv", **settings)

    return connect
