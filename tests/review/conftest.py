import pytest

from tests.review.terminal import Review


@pytest.fixture
def review(work):
    started = []

    def start(*arguments, by="ana", **options):
        started.append(Review(work, *arguments, *(["--by", by] if by else []), **options))
        return started[-1]

    yield start
    for one in started:
        one.child.close(force=True)
