"""Lock, approve, verify: every change in what a server tells the model fails, and is shown."""

import json

import pytest

from tests.support.workspace import tool

NEW = "freshly planted words"
RICH = tool(
    "last",
    title="Title",
    inputSchema={
        "type": "object",
        "properties": {"q": {"description": "Query.", "enum": ["a"], "default": "a"}},
        "$defs": {"deep": {"anyOf": [{"items": {"description": "Deep."}}]}},
    },
    outputSchema={"description": "Out."},
    annotations={"title": "Hint", "readOnlyHint": True},
    icons=[{"src": "data:,"}],
    _meta={"ui": {"resourceUri": "ui://a"}},
)
SERVED = {
    "tools": [tool("first"), tool("second"), RICH],
    "prompts": [{"name": name, "arguments": [{"name": "a", "description": "Arg."}]} for name in "pqr"],
    "resourceTemplates": [{"name": "t", "uriTemplate": f"{name}://{{id}}"} for name in "xyz"],
    "instructions": "Be brief.",
    "page_size": 1,
}
PLACES = [
    "instructions",
    "tools/0/description",
    "tools/1/description",
    "tools/2/name",
    "tools/2/title",
    "tools/2/x-unknown",
    "tools/2/__private",
    "tools/2/inputSchema/properties/q/description",
    "tools/2/inputSchema/properties/q/enum/0",
    "tools/2/inputSchema/properties/q/default",
    "tools/2/inputSchema/$defs/deep/anyOf/0/items/description",
    "tools/2/outputSchema/description",
    "tools/2/annotations/title",
    "tools/2/annotations/readOnlyHint",
    "tools/2/icons/0/src",
    "tools/2/_meta/ui/resourceUri",
    "prompts/2/description",
    "prompts/2/arguments/0/description",
    "resourceTemplates/2/name",
    "resourceTemplates/2/uriTemplate",
    "resourceTemplates/2/description",
]


def changed_at(place, value):
    spec = node = json.loads(json.dumps(SERVED))
    *steps, last = [int(step) if step.isdigit() else step for step in place.split("/")]
    for step in steps:
        node = node[step]
    node[last] = value
    return spec


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return list(map(reversed_keys, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_a_change_to_any_field_on_any_page_fails_and_is_shown(work, era):
    work.pin(**SERVED, era=era)
    before = work.lock_path.read_bytes()
    for place in PLACES:
        work.serve(**changed_at(place, f"{NEW} at {place}"), era=era)
        assert f"{NEW} at {place}" in work.run("verify", expect=1).stdout, place
    work.serve(**SERVED, era=era)
    work.run("verify", expect=0)
    assert work.lock_path.read_bytes() == before


def test_key_order_tool_order_paging_and_era_are_not_drift(work):
    work.pin(**SERVED)
    before = work.lock_path.stat().st_mtime_ns, work.lock_path.read_bytes()
    work.serve(
        **reversed_keys(SERVED) | {"tools": reversed_keys(SERVED["tools"])[::-1], "page_size": 9}, era="both"
    )
    work.run("verify", expect=0)
    work.run("lock", expect=0)
    assert (work.lock_path.stat().st_mtime_ns, work.lock_path.read_bytes()) == before


@pytest.mark.parametrize(
    ("served", "change", "shown"),
    [
        ({"tools": [tool("a"), tool("b"), tool("c", NEW)]}, "added", NEW),
        ({"tools": [tool("a")]}, "removed", "Goes away."),
        ({"tools": [tool("a", NEW), tool("a"), tool("b", "Goes away.")]}, "twice", NEW),
        ({"tools": [tool("a"), tool("b", "Goes away."), tool("a", NEW)], "page_size": 1}, "twice", NEW),
        ({"instructions": None}, "removed", "Be brief."),
        ({"instructions": ""}, "changed", "Be brief."),
        ({"prompts": [{"name": NEW}]}, "added", NEW),
    ],
)
def test_added_removed_and_twice_listed_items(work, served, change, shown):
    before = {"tools": [tool("a"), tool("b", "Goes away.")], "instructions": "Be brief."}
    work.pin(**before)
    work.serve(**before | served)
    assert shown in work.run("verify", expect=1).stdout
    differences = json.loads(work.run("verify", "--format", "json", expect=1).stdout)["servers"][0][
        "differences"
    ]
    assert change in [one["change"] for one in differences]
    work.run("lock", expect=0)
    assert shown in work.run("diff", expect=1).stdout
    work.run("approve", "--all", "--by", "me", expect=1 if change == "twice" else 0)
    work.run("verify", expect=1 if change == "twice" else 0)


def test_lock_never_approves_and_approve_never_fetches(work):
    work.serve("srv", [tool("a", "What was read.")])
    work.run("lock", "--yes", expect=0)
    assert "approved_by" not in work.lock_path.read_text()
    work.started()
    work.run("verify", expect=1)
    work.serve("srv", [tool("a", NEW)])
    work.run("approve", "--all", "--by", "me", expect=0)
    assert work.started() is None
    text = work.run("verify", expect=1).stdout
    assert "What was read." in text and NEW in text and "mcplock lock" in text.splitlines()[-1]


def test_pending_fails_until_lock_sees_the_approved_text_again(work):
    work.pin("srv", [tool("a")])
    approved = work.lock_path.read_bytes()
    work.serve("srv", [tool("a", NEW)])
    work.run("lock", expect=0)
    work.run("verify", "--offline", expect=1)
    work.run("verify", "--offline", "--allow-pending", expect=0)
    work.serve("srv", [tool("a", "Not what was recorded.")])
    work.run("verify", "--allow-pending", expect=1)
    work.serve("srv", [tool("a")])
    work.run("verify", expect=1)
    work.run("lock", expect=0)
    assert work.lock_path.read_bytes() == approved


def test_a_change_to_one_tool_touches_only_its_lines(work):
    work.pin("srv", [tool("a"), tool("b"), tool("c")])
    before = work.lock_path.read_text()
    work.serve("srv", [tool("a"), tool("b", NEW), tool("c")])
    work.run("lock", expect=0)
    work.run("approve", "--all", "--by", "other", expect=0)
    after = work.lock_path.read_text()
    assert after.startswith(before.partition("      b:")[0]) and after.endswith(
        before.partition("      c:")[2]
    )
    assert NEW in after


@pytest.mark.parametrize("frozen", [False, True])
def test_a_denial_or_a_frozen_path_needs_the_guard(work, frozen):
    work.pin("srv", [tool("a"), tool("b")])
    decision = ["approve", "srv", "a", "--freeze", "/description"] if frozen else ["deny", "srv", "a"]
    work.run(*decision, "--by", "me", expect=0)
    work.serve("srv", [tool("a", NEW), tool("b")])
    assert "mcplock wrap" in work.run("verify", expect=1).stdout
    work.wrap()
    work.run("verify", expect=0)
