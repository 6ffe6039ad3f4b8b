"""A record as one line for people. Nothing here is escaped yet."""

from collections.abc import Callable

from mcplock.audit import reader
from mcplock.audit.query import Filter, label
from mcplock.core import strictjson
from mcplock.core.strictjson import Json

DIGEST_SHOWN = 12
NAMES_SHOWN = 5


def line(record: Json, wanted: Filter) -> str:
    event, time = record["event"], record["time"]
    try:
        details = _served(record, wanted) if event == "served" else _DETAILS[event](record)
    except (LookupError, TypeError, AttributeError):  # not as we write it; still, hide nothing
        details = strictjson.dumps(record).decode()
    return f"{time[:23]}Z {record['connection'].partition('-')[2]} {record['server']} {event}: {details}"


def _connection(record: Json) -> str:
    launch = record["launch"] or {}
    target = launch.get("url") or " ".join([launch.get("command", ""), *launch.get("args", ())])
    text = f"{record['user']}@{record['host']}, lock {record['lock'][:DIGEST_SHOWN]}"
    text += f", launch {target}" if target else ""
    return text + (
        f"; events that could not be written before this: {record['lost']}" if record["lost"] else ""
    )


def _served(record: Json, wanted: Filter) -> str:
    kind, items, chosen = record["kind"], reader.subjects(record), wanted.subjects(record)
    text = kind if kind == "instructions" and items else f"{len(items)} {kind.removesuffix('s')}"
    text += "s" * (len(items) != 1)
    text += "" if record["first_page"] and record["last_page"] else " on one page of several"
    text += ", as before" if record.get("repeated") else ""
    if wanted.tool is not None or wanted.digest is not None:
        return f"{text}, with {'; '.join(_item(record, each) + _approval(each) for each in chosen)}"
    if kind == "instructions" or not items:
        return text
    names = ", ".join(each["name"] for each in items[:NAMES_SHOWN])
    return f"{text} ({names}{f' and {len(items) - NAMES_SHOWN} more' if len(items) > NAMES_SHOWN else ''})"


def _finished(record: Json) -> str:
    text = f"{label(record, record) or 'a call that has no record'} {record['outcome']}"
    text += f" {record['code']}" if "code" in record else ""
    return text + (f" after {record['duration_ms']} ms" if "duration_ms" in record else "")


def _blocked(record: Json) -> str:
    return f"{record['what']} {_item(record, record)}".rstrip() + f": {record['reason']}"


def _item(record: Json, subject: Json) -> str:
    text = label(record, subject)
    if "arguments" in subject:
        sizes = [f"{each['name'] or '?'}[{each['size']}]" for each in subject["arguments"]]
        more = [f"{subject['more_arguments']} more"] if "more_arguments" in subject else []
        text += f"({', '.join(sizes + more)})"
    return f"{text} {subject['digest'][:DIGEST_SHOWN]}" if "digest" in subject else text


def _approval(subject: Json) -> str:
    return f", approved by {', '.join(subject['approvers'])}" if subject["approvers"] else ""


_DETAILS: dict[str, Callable[[Json], str]] = {
    "connection": _connection,
    "continued": _connection,
    "client": lambda record: f"{record['client']} {record['version']}, protocol {record['protocol']}",
    "call": lambda record: _item(record, record) + _approval(record),
    "finished": _finished,
    "blocked": _blocked,
    "confirmed": lambda record: f"{_item(record, record)}, answer {record['answer']}",
    "relocked": lambda record: f"lock {record['lock'][:DIGEST_SHOWN]}",
    "closed": lambda record: str(record["reason"]),
}
