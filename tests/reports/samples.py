"""Values to compare, and reports made without a server."""

from hypothesis import strategies as st

from mcplock.core.items import Definition, Item
from mcplock.core.results import DRIFT, Difference, Report, ServerResult
from mcplock.reports import render
from mcplock.reports.text import difference_lines

# Pieces that are easily taken for each other, for our own symbols, or for another type.
PIECES = [
    *"ab1 \t\n\r\"\\:|*-+^~/·→⟨⟩…×", "  ", " " * 17, "\n" * 5, "\u200b", "\u00a0", "\u0430", "e\u0301", "é",
    "\ufe0f", "\ufe01", "\U000e0041", "\U000e0042", "\ud800", "\x1b", "::", "##[", "__", "true", "null", "[]", "{}",
    "⟨U+200B ZERO WIDTH SPACE⟩", "⟨· ×17⟩", "\\xe9", "\\<", "中", "\\u4e2d", ", ", ": ",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=4)
scalars = st.sampled_from([None, True, False, 0, -0.0, 1, 1.0, 1.5, 2**53 + 1, 2**70, 1e21, "1"]) | texts
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


@st.composite
def edited(draw, value):
    """The value with a few edits, which may cancel out."""
    if not (isinstance(value, dict | list) and value) or draw(st.integers(0, 5)) == 0:
        return value + draw(texts) if isinstance(value, str) and draw(st.booleans()) else draw(values)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = draw(edited(copy[key]))
    action = draw(st.sampled_from(["none", "none", "drop", "add", "again"]))
    if action == "drop":
        del copy[key]
    elif action == "add" and isinstance(copy, dict):
        copy[draw(texts)] = draw(values)
    elif action == "add":
        copy.insert(key, draw(values))
    return draw(edited(copy)) if action == "again" else copy


pairs = values.flatmap(lambda value: st.tuples(st.just(value), edited(value)))


def changed(old, new, name="t"):
    return Difference(Item("tool", name), "changed", Definition.of(old), (Definition.of(new),))


def lines(old, new, *, color=False, width=None):
    return difference_lines(changed(old, new), color=color, width=width)


def described(old, new, **options):
    """The rows for a changed description, without their caption."""
    return lines({"description": old}, {"description": new}, **options)[1:]


def rendered(differences, format="text", findings=()):
    report = Report("diff", "mcplock.yaml", (ServerResult("srv", tuple(differences)),), (), tuple(findings))
    return "".join(render(report._replace(exit_code=DRIFT), format))


def tags(text):
    return "".join(chr(0xE0000 + ord(character)) for character in text)


# Each would do something if a format let it through. PAYLOAD shows where it ended up.
MARKUP = [
    "<img src=PAYLOAD.png onerror=window.ran=1> `",
    "</div></code></pre><script>window.ran='PAYLOAD'</script>",
    "\"'><a href=PAYLOAD.html autofocus onfocus=window.ran=1>",
    "```\n# PAYLOAD\n````",
    "`` ![PAYLOAD](x.png) [link](y.html) @PAYLOAD **bold** | cell &lt; {0}",
    "`" * 80 + " <b>PAYLOAD</b>",
    "::error::PAYLOAD",
    "  ::set-output name=PAYLOAD::x%0A::stop-commands::y",
    "x\r::warning::PAYLOAD\u2028::notice::z",
    "##[error]PAYLOAD ##vso[task.complete]",
    "\x1b]0;PAYLOAD\x07\x1b[2J\x9b2J\u202e",
]
