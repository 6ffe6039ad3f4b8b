import pytest

from tests.guard.rig import READ, WRITE, Rig, trusting


@pytest.fixture(params=["legacy", "modern"])
def era(request):
    return request.param


@pytest.fixture
def rig(era):
    """An open connection on which READ and WRITE are approved, and nothing is listed yet."""
    rig = Rig(trusting(READ, WRITE), era)
    rig.open()
    return rig
