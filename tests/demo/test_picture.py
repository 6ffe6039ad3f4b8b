from xml.etree import ElementTree

from mcplock.demo import stage
from tests.demo import picture


def words(svg):
    return " ".join(ElementTree.fromstring(svg).itertext()).replace("↪", "").split()


def test_the_picture_shows_what_verify_prints_today():
    stored = words(picture.PICTURE.read_text(encoding="utf-8"))
    assert stored == words(picture.draw()), "Draw it again with `python -m tests.demo.picture`."
    assert stage.HIDDEN in " ".join(stored)
