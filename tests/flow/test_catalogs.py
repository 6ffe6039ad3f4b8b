"""Lists from real servers: no false drift, and every real change named."""

import itertools
import json
import re

from tests.support import catalogs as real


def test_every_catalog_locks_and_verifies(work, catalogs):
    paths = sorted(catalogs.glob("servers/*.json"))
    for path in paths:
        work.serve(path.stem, **real.spec(path), page_size=25)
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "me", expect=0)  # so lint holds back nothing honest either
    before = work.lock_path.read_bytes()
    servers = json.loads(work.run("verify", "--format", "json", expect=0).stdout)["servers"]
    assert len(servers) == len(paths) > 30
    assert sum(server["approved"] for server in servers) >= sum(len(real.spec(p)["tools"]) for p in paths)
    work.run("lock", expect=0)
    assert work.lock_path.read_bytes() == before


def test_every_release_pair_names_each_changed_tool(work, catalogs):
    def release(path):
        name, _, version = path.stem.partition("@")
        return name, [int(number) for number in re.findall(r"\d+", version)]

    ordered = sorted(catalogs.glob("servers/*.json"), key=release)
    pairs = {
        new.stem: (old, new) for old, new in itertools.pairwise(ordered) if release(old)[0] == release(new)[0]
    }
    assert len(pairs) > 10
    for name, (old, _) in pairs.items():
        work.serve(name, **real.spec(old))
    work.run("lock", "--yes", expect=0)
    work.run("approve", "--all", "--by", "me", "--accept-findings", expect=0)
    for name, (_, new) in pairs.items():
        work.serve(name, **real.spec(new))
    text = work.run("verify", expect=1).stdout
    for server in json.loads(work.run("verify", "--format", "json", expect=1).stdout)["servers"]:
        old, new = (
            {tool["name"]: tool for tool in real.spec(path)["tools"]} for path in pairs[server["name"]]
        )
        changed = {name for name in old | new if old.get(name) != new.get(name)}
        assert {one["item"] for one in server["differences"] if one["kind"] == "tool"} == changed
        section = text.partition(f"== {server['name']}\n")[2].partition("\n== ")[0]
        assert [name for name in changed if name not in section] == []
