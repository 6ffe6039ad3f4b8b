"""Lists that real servers sent. They are their authors' text, so they live outside the project."""

import json

FIELDS = ("tools", "prompts", "resourceTemplates", "instructions")


def everything(folder):
    found = [json.loads(path.read_bytes()) for path in sorted(folder.glob("servers/*.json"))]
    for path in sorted(folder.glob("public/*.jsonl")):
        found += map(json.loads, path.read_bytes().splitlines())
    return found


def spec(path):
    """What the mock server needs in order to list one catalog."""
    catalog = json.loads(path.read_bytes())
    return {field: catalog[field] for field in FIELDS if catalog.get(field) is not None}
