import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp.shared import inbound

from mcplock.transport.http.headers import mirrored_arguments, modern_headers
from tests.http.scripted import modern


def marked(name, kind="string"):
    return {"type": kind, "x-mcp-header": name}


def tool(**properties):
    return {"name": "t", "inputSchema": {"type": "object", "properties": properties}}


def test_arguments_are_mirrored_by_type_and_left_out_when_absent_or_null():
    definition = tool(
        a=marked("A"),
        n=marked("N", "integer"),
        f=marked("F", "boolean"),
        absent=marked("Absent"),
        null=marked("Null"),
        inner={"type": "object", "properties": {"b": marked("B")}},
    )
    arguments = {"a": "", "n": 7.0, "f": False, "null": None, "inner": {"b": "x\r\nEvil: 1"}}
    assert modern_headers(modern(1, "tools/call", name="t", arguments=arguments), "v", definition) == {
        "MCP-Protocol-Version": "v",
        "Mcp-Method": "tools/call",
        "Mcp-Name": "t",
        "Mcp-Param-A": "",
        "Mcp-Param-N": "7",
        "Mcp-Param-F": "false",
        "Mcp-Param-B": "=?base64?eA0KRXZpbDogMQ==?=",
    }


@pytest.mark.parametrize(
    ("method", "key"), [("prompts/get", "name"), ("resources/read", "uri"), ("tasks/get", "taskId")]
)
def test_the_name_comes_from_the_parameter_that_the_method_has(method, key):
    assert modern_headers(modern(1, method, **{key: "it"}), "v", None)["Mcp-Name"] == "it"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(["=?base64?", "?=", " ", "\t", "a", "é", "\n", "\x7f", "="])).map("".join))
def test_the_sdk_reads_back_any_name(name):
    header = modern_headers(modern(1, "tools/call", name=name), "v", None)["Mcp-Name"]
    assert inbound.decode_header_value(header) == name
    assert header.isascii() and header.isprintable() and header == header.strip()


LEAVES = st.builds(
    marked,
    st.sampled_from(["A", "a", "B", "C", "D", "", "no space", "é", 1, None]),
    st.sampled_from(["string", "integer", "boolean", "number", "object", ["string"]]),
)
SCHEMAS = st.recursive(
    LEAVES | st.just({"type": "string"}) | st.just(marked("Fine")),
    lambda inner: (
        st.fixed_dictionaries({"properties": st.dictionaries(st.sampled_from(["p", "x-mcp-header"]), inner)})
        | st.dictionaries(st.sampled_from(["items", "not", "default", "const"]), inner)
        | st.fixed_dictionaries({"anyOf": st.lists(inner, max_size=2)})
        | st.fixed_dictionaries({"$defs": st.fixed_dictionaries({"d": inner})})
    ),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(SCHEMAS, SCHEMAS)
def test_annotations_are_judged_as_the_sdk_judges_them(first, second):
    definition = tool(first=first, second=second)
    schema = definition["inputSchema"]
    expected = None if inbound.find_invalid_x_mcp_header(schema) else inbound.x_mcp_header_map(schema)
    assert mirrored_arguments(definition) == expected
