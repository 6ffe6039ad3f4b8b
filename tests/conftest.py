import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.workspace import Workspace

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def work(tmp_path):
    workspace = Workspace(tmp_path)
    yield workspace
    for client in workspace.clients:
        client.close()


@pytest.fixture(scope="session")
def catalogs():
    return _folder("MCPLOCK_CATALOGS")


@pytest.fixture(scope="session")
def node_modules():
    return _folder("MCPLOCK_NODE_MODULES")


def _folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])
