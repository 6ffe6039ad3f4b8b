"""A Report in each output format."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TypeAlias

from mcplock.core.items import Item
from mcplock.core.results import Report

LineOf: TypeAlias = Callable[[str, Item | None], int]  # the lock's line for an item, or for the server


def preload() -> None:
    """For a moment that would otherwise be spent waiting."""
    import_module(f"{__name__}.text")


def render(
    report: Report,
    format: str,
    *,
    color: bool = False,
    width: int | None = None,
    line_of: LineOf = lambda server, item: 1,
) -> Iterable[str]:
    """Chunks of text, json, markdown, html, sarif or github. Without a `width`, text is not wrapped."""
    settings: dict[str, tuple[object, ...]] = {
        "text": (color, width),
        "json": (),
        "markdown": (),
        "html": (),
        "sarif": (line_of,),
        "github": (line_of,),
    }
    arguments = settings[format]
    chunks: Iterable[str] = import_module(f"{__name__}.{format}").render(report, *arguments)
    return chunks
