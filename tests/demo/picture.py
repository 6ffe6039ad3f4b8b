"""Draws docs/diff.svg from what `mcplock verify` prints for the demo's drift: `python -m tests.demo.picture`."""

import sys
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

import pexpect
import pyte

from mcplock.demo import stage

PICTURE = Path(__file__).parents[2] / "docs" / "diff.svg"
COLUMNS, CELL, LINE, MARGIN = 92, 8.4, 20, 18
BACKGROUND = "#14171c"
COLORS = {
    "default": "#dde3ea",
    "red": "#ff8178",
    "green": "#6fd283",
    "brown": "#e8bf55",
    "cyan": "#62c9d6",
    "magenta": "#d9a9ff",
}
FONTS = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace"


def screen():
    with stage.temporary() as demo:
        for command in (["lock", "--yes"], ["approve", "--all", "--by", "you"]):
            assert demo.run(*command, quietly=True)[0] == 0
        demo.poison()
        child = pexpect.spawn(
            sys.executable,
            ["-m", "mcplock", "verify"],
            cwd=demo.root,
            env=demo.environment | {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"},
            dimensions=(50, COLUMNS),
            timeout=120,
        )
        printed = child.read()
        child.close()
    terminal = pyte.Screen(COLUMNS, 50)
    pyte.ByteStream(terminal).feed(b"\x1b[1m$ mcplock verify\x1b[0m\r\n" + printed)
    return terminal


def row(cells, top):
    column = 0
    for (color, bold, reverse), run in groupby(cells, lambda cell: (cell.fg, cell.bold, cell.reverse)):
        text = "".join(cell.data for cell in run)
        left, column = MARGIN + column * CELL, column + len(text)
        if reverse:
            size = f'width="{len(text) * CELL:.1f}" height="{LINE - 2}"'
            yield f'<rect x="{left:.1f}" y="{top + 1}" {size} fill="{COLORS[color]}"/>'
        left += (len(text) - len(text.lstrip())) * CELL
        if text := text.strip():
            style = f'fill="{BACKGROUND if reverse else COLORS[color]}"' + (
                ' font-weight="bold"' if bold else ""
            )
            place = f'x="{left:.1f}" y="{top + 15}" textLength="{len(text) * CELL:.1f}"'
            yield f"<text {place} {style}>{escape(text)}</text>"


def draw():
    terminal = screen()
    width, height = round(COLUMNS * CELL + 2 * MARGIN), terminal.cursor.y * LINE + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" font-family="{FONTS}" font-size="14" xml:space="preserve">',
        "<title>mcplock verify finds text hidden in a tool's description, and decodes it</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
    ]
    for number in range(terminal.cursor.y):
        parts += row([terminal.buffer[number][column] for column in range(COLUMNS)], MARGIN + number * LINE)
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(draw(), encoding="utf-8")
