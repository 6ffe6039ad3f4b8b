"""Each stated limit from just below, under a cap on memory. tests/fetcher tries them from far above."""

import functools

from mcplock import limits
from tests.support.workspace import tool


def answering(result):
    """A step that answers with Python source for the bytes of a result."""
    return {"run": f"""write(b'{{"jsonrpc":"2.0","id":%d,"result":%b}}' % (request["id"], {result}))"""}


def round_trip(work, memory_mb):
    for command in (["lock", "--yes"], ["approve", "--all", "--by", "me"], ["verify"]):
        done = work.run(*command, expect=0, memory_mb=memory_mb)
    return done.stdout


def test_the_largest_message(work):
    padding = f"b' ' * {limits.MESSAGE_BYTES - 100}"
    work.serve(on={"tools/list": [answering(f"""b'{{"tools":[{{"name":"a"}}]%b}}' % ({padding})""")]})
    assert "1 item" in round_trip(work, 1000)


def test_the_most_items(work):
    work.serve(tools=[{"name": f"t{number}"} for number in range(limits.ITEMS)])
    assert "100,000 items" in round_trip(work, 1500)


def test_the_most_pages(work):
    work.serve(tools=[{"name": f"t{number}"} for number in range(limits.PAGES)], page_size=1, log=None)
    assert "10,000 items" in round_trip(work, 500)


def test_the_deepest_nesting(work):
    def nested(leaf):  # within the message, its result, the list and the tool
        return tool("deep", x=functools.reduce(lambda inner, _: [inner], range(limits.NESTING - 4), leaf))

    work.serve(tools=[nested("old text")])
    round_trip(work, 500)
    work.serve(tools=[nested("new text")])
    for format_ in ("text", "json", "html"):
        assert "new" in work.run("verify", "--format", format_, expect=1, memory_mb=500).stdout


def test_the_most_stray_lines(work):
    noise = {"run": f"write(b'log\\n' * {limits.STRAY_MESSAGES - 1} + b'log')"}
    work.serve(tools=[tool("a")], on={"tools/list": [noise, {"answer": True}]})
    assert "1 item" in round_trip(work, 500)


def test_the_longest_launch(work):
    work.serve(tools=[tool("a")])
    command, *arguments = work.argv()
    words = ["word " * 20_000] * (limits.LAUNCH_CHARACTERS // 100_000)
    work.configure("srv", {"command": command, "args": [*arguments, *words]})
    assert "1 item" in round_trip(work, 500)


def test_a_lock_over_the_limit_is_not_read(work):
    with work.lock_path.open("wb") as file:
        file.truncate(100 * limits.LOCK_BYTES)
    assert "limit of 512 MiB" in work.run("verify", expect=2, memory_mb=200).text
