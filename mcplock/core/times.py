"""Times as the lock and signed statements write them: UTC, to the second."""

from datetime import UTC, datetime

EARLIEST = datetime.min.replace(tzinfo=UTC)


def parse(text: str) -> datetime:
    """ISO 8601; UTC unless it says otherwise, and a bare date is that day's start. Raises ValueError."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is UTC and not moment.microsecond:
        return moment
    try:
        return moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0).astimezone(UTC)
    except OverflowError as error:
        raise ValueError(error) from None


def text(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")
