import pytest

from tests.guard.rig import READ, WRITE


@pytest.fixture(params=["legacy", "modern"])
def era(request):
    return request.param


@pytest.fixture
def client(work):
    """An open legacy connection, through the proxy, to a server whose READ and WRITE are approved."""
    work.pin(tools=[READ, WRITE])
    client = work.proxy()
    client.open()
    return client
