"""Reading and editing config text, on our fixtures saved in other ways and damaged at random."""

import json
import random
import re

import pytest
import tomlkit
import yaml

from mcplock.configs import discover, syntax, wrapping
from mcplock.configs.model import Target
from mcplock.configs.places import identify
from mcplock.errors import McplockError
from tests.configs.standins import STAND_INS, fixture_text, parse, put

ROUNDS = int(__import__("os").environ.get("R", 15))
NOISE = [" ", "\t", "\n", "\n    ", '/* , ] " */', '// }, "é😀\n', "", "", "", ""]
DAMAGE = [*"\"'{}[],:=#/\\*&-\n \té\0", "/*", "//", "${", "null", "\\ud800", "1e999"]
ODD = ["C:\\xampp\\", 'a"b', "//", "/*", ",]", "😀", "\u2028", "# no", "a: b", "", "1.10", "x,y", "- z"]


def _change(config, root, **options):
    """Wrap or unwrap. Returns the errors."""
    request = wrapping.Request(Target(str(root / "mcplock.yaml")), **options)
    plan = wrapping.plan(identify(str(config), str(root)), request)
    config.write_bytes(plan.data)
    return [error.message for error in plan.errors]


def _servers(config, root):
    found = discover.load(str(root), explicit=[str(config)])
    return {one.name: (one.launch.as_json(), one.wrapped) for one in found.servers if not one.disabled}


def _there_and_back(config, root, text):
    put(config, text)
    before = _servers(config, root)
    assert before and _change(config, root) == [], text
    assert _change(config, root, switches=["--strict"]) == [], text
    parse(config.read_text(encoding="utf-8-sig"), config.name)
    assert _servers(config, root) == {name: (launch, True) for name, (launch, _) in before.items()}
    wrapped = config.read_bytes()
    if "\r\n" in text:
        assert b"\n" not in wrapped.replace(b"\r\n", b"")
    assert _change(config, root, undo=True) == [], wrapped.decode()
    assert config.read_bytes().decode() == text, wrapped.decode()


def _varied(value, chance):
    """With keys in another order, and odd arguments and variables."""
    if isinstance(value, list):
        return [_varied(item, chance) for item in value]
    if not isinstance(value, dict):
        return value
    varied = {key: _varied(value[key], chance) for key in chance.sample(list(value), len(value))}
    if "args" in varied:
        varied["args"] = chance.sample(ODD, chance.randrange(3))
    if isinstance(varied.get("env"), dict) and chance.random() < 0.5:
        varied["env"]["PYTHONPATH"] = "./lib"
    return varied


def _as_jsonc(value, chance):
    def padded(text):
        return chance.choice(NOISE) + text + chance.choice(NOISE)

    if isinstance(value, dict):
        brackets = "{}"
        parts = [f"{padded(json.dumps(key))}:{_as_jsonc(item, chance)}" for key, item in value.items()]
    elif isinstance(value, list):
        brackets, parts = "[]", [_as_jsonc(item, chance) for item in value]
    else:
        return padded(json.dumps(value, ensure_ascii=chance.random() < 0.5))
    last = padded(",") if parts and chance.random() < 0.3 else padded("")
    return padded(brackets[0] + ",".join(parts) + last + brackets[1])


def _as_toml(value, chance, path=()):
    """Each table under a header, inline, or as dotted keys."""

    def inline(item):
        if isinstance(item, dict):
            return "{ " + ", ".join(f"{key} = {inline(one)}" for key, one in item.items()) + " }"
        return tomlkit.item(item).as_string()

    lines, tables = [], []
    for key, item in value.items():
        style = chance.choice(["header", "inline", "dotted"]) if isinstance(item, dict) else "inline"
        if style == "header":
            tables.append(f"\n[{'.'.join((*path, key))}]\n{_as_toml(item, chance, (*path, key))}")
        else:
            pairs = {f"{key}.{name}": one for name, one in item.items()} if style == "dotted" else {key: item}
            lines += [
                f"{name} = {inline(one)}{chance.choice(['', ' # a = [1'])}\n" for name, one in pairs.items()
            ]
    return "".join(lines + tables)


def _saved(value, path, chance):
    if path.endswith(".yaml"):
        style = {"default_flow_style": chance.choice([None, False, True]), "indent": chance.choice([2, 4])}
        return yaml.safe_dump(value, sort_keys=False, allow_unicode=False, **style)
    if path.endswith(".toml"):
        return _as_toml(value, chance)
    # opencode's `"oauth": false` has to be taken out, and comes back spaced like its neighbours.
    if chance.random() < 0.3 or "oauth" in str(value):
        return json.dumps(value, indent=chance.choice([None, 2, "\t"]))
    return _as_jsonc(value, chance)


@pytest.fixture(params=STAND_INS)
def sample(request, work, monkeypatch):
    monkeypatch.setenv("HOME", str(work.home))
    for variable in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CLINE_DATA_DIR"):
        monkeypatch.delenv(variable, raising=False)
    client = STAND_INS[request.param]
    return client.file(work), work.root, fixture_text(client.fixture), random.Random(request.param)


def test_however_a_config_is_saved_unwrap_gives_its_bytes_back(sample):
    config, root, text, chance = sample
    for form in (text.replace("\n", "\r\n"), "\ufeff" + text, text.rstrip()):
        _there_and_back(config, root, form)
    for _ in range(ROUNDS):
        value = _varied(parse(text, config.name), chance)
        saved = _saved(value, config.name, chance)
        if syntax.of(config.name) == "json":
            assert syntax.parse(saved.encode(), "json", "config") == value
        _there_and_back(config, root, saved.replace("\n", chance.choice(["\n", "\r\n"])))


def test_dotted_keys_are_renamed_and_removed_together(tmp_path):
    text = '[mcp_servers.s]\nurl = "https://a.example"\nhttp_headers.X-Team = "blue" # ours\n'
    _there_and_back(tmp_path / ".codex/config.toml", tmp_path, text)


def test_a_damaged_config_gives_an_error_or_is_edited_without_loss(sample):
    config, root, text, chance = sample
    for _ in range(ROUNDS * 4):
        at = chance.randrange(len(text))
        damaged = text[:at] + chance.choice(["", *DAMAGE]) + text[at + chance.choice([0, 1, 1, 9]) :]
        put(config, damaged)
        before = _servers(config, root)
        try:
            _change(config, root)
        except McplockError as error:
            assert re.match(r".*\.\w+(:\d+:\d+)?[: ]", error.message)
            continue
        assert {name: one[0] for name, one in _servers(config, root).items()} == {
            name: one[0] for name, one in before.items()
        }
        assert _change(config, root, undo=True) == [], damaged
        assert config.read_bytes().decode() == damaged
