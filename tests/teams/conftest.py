import pytest

from tests.teams.team import READ, WRITE, Team


@pytest.fixture
def team(work):
    return Team(work)


@pytest.fixture
def signed(team):
    """alice and bob are reviewers, and alice has signed `read`, `write` and the launch of `srv`."""
    team.policy("alice", "bob")
    team.record(READ, WRITE)
    team.sign("alice")
    return team
