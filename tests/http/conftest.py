import contextlib
import os
import threading

import pytest

from mcplock.transport.http import HttpChannel, network
from tests.http.scripted import Scripted, endpoint

HANG_SECONDS = 30


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("XDG_", "MCPLOCK_TICKETS_")):
            monkeypatch.delenv(name)
    network._has_proxy.cache_clear()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:

        def start(script, tls=None):
            server = Scripted(script, tls)
            stack.callback(server.stop)
            return server

        yield start


@pytest.fixture
def connect(serve):
    """Channels close before their servers stop, and in any case before a test could hang."""
    with contextlib.ExitStack() as stack:

        def open_channel(url, proxying=False, **more):
            channel = HttpChannel(endpoint(url, **more), proxying=proxying)
            watchdog = threading.Timer(HANG_SECONDS, channel.close)
            watchdog.start()
            stack.callback(watchdog.cancel)
            stack.callback(channel.close)
            return channel

        yield open_channel
