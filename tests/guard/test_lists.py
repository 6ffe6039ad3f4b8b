"""Rule 1: what is not approved is taken out of every list, and no part of it reaches the client."""

import pytest

from mcplock.core.events import Served
from tests.guard.rig import CHANGED, NOW, READ, WRITE, Rig, trusting
from tests.support.workspace import tool


@pytest.mark.parametrize(
    "unapproved",
    [CHANGED, tool("POISON"), WRITE | {"_meta": {"x": "POISON"}}, {"description": "POISON"}, "POISON", None],
)
def test_an_unapproved_tool_leaves_the_list_and_its_neighbours_stay(rig, unapproved):
    assert rig.list(unapproved, READ)["tools"] == [READ]
    assert not rig.leaked()


def test_a_tool_that_cannot_be_hashed_does_not_spoil_its_neighbours(rig):
    request = rig.ask("tools/list")
    tools = b'[{"name":"write","x":1e999},{"name":"write2"}]'
    rig.server(b'{"jsonrpc":"2.0","id":%d,"result":{"tools":%b}}' % (request, tools))
    assert rig.answer(request)["result"]["tools"] == []
    assert [block.item.name for block in rig.noted()] == ["write", "write2"]


def test_pages_are_filtered_one_by_one_and_keep_their_cursors(rig):
    assert rig.list(CHANGED, nextCursor="") == {"tools": [], "nextCursor": ""}
    assert rig.list(READ, cursor="") == {"tools": [READ]}
    assert [(page.first_page, page.last_page) for page in rig.noted(Served)] == [(True, False), (False, True)]


def test_a_filtered_page_may_not_be_cached_and_loses_its_extras(rig):
    result = rig.list(READ, CHANGED, ttlMs=9000, cacheScope="public", _meta={"copy": CHANGED})
    assert result == {"tools": [READ], "ttlMs": 0, "cacheScope": "private"}


@pytest.mark.parametrize(
    ("method", "field", "good"),
    [
        ("prompts/list", "prompts", {"name": "greet"}),
        ("resources/templates/list", "resourceTemplates", {"name": "note", "uriTemplate": "note://{id}"}),
    ],
)
def test_prompts_and_templates_are_filtered_too(era, method, field, good):
    rig = Rig(trusting(**{"prompts" if field == "prompts" else "templates": [good]}), era)
    assert rig.exchange(method, {field: [good]})["result"] == {field: [good]}
    assert rig.exchange(method, {field: [good | {"description": "POISON"}]})["result"] == {field: []}


@pytest.mark.parametrize(
    ("said", "shown"), [("Be brief.", "Be brief."), ("POISON", None), (["POISON"], None)]
)
def test_instructions_are_withheld_unless_approved(era, said, shown):
    rig = Rig(trusting(instructions="Be brief."), era)
    assert rig.open(instructions=said)["result"].get("instructions") == shown


def test_definitions_cannot_ride_in_another_list_or_in_the_opening(rig):
    rig.open(tools=[CHANGED])
    rig.list(READ, instructions="POISON", prompts=[CHANGED])
    assert not rig.leaked()


def test_a_denied_or_expired_tool_is_taken_out(era):
    assert Rig(trusting(READ, WRITE, denied=["write"]), era).list(READ, WRITE)["tools"] == [READ]
    assert Rig(trusting(READ, expires=NOW), era).list(READ)["tools"] == []


def test_a_frozen_path_is_served_as_approved_and_the_rest_must_match(era):
    rig = Rig(trusting(WRITE, frozen=["/description"]), era)
    assert rig.list(CHANGED)["tools"] == [WRITE]
    rig.call("write")
    assert rig.called() == ["write"]
    assert rig.list(CHANGED | {"title": "New"})["tools"] == []
    assert not rig.leaked()


@pytest.mark.parametrize(
    "result",
    [
        {"tools": CHANGED},
        [CHANGED],
        {"tools": [], "nextCursor": CHANGED},
        {"tools": [], "resultType": "POISON"},
    ],
)
def test_a_list_of_another_shape_becomes_an_error_that_quotes_nothing(rig, result):
    assert "error" in rig.exchange("tools/list", result)
    assert not rig.leaked()
