"""A change that many items have in common is read once."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from mcplock.core.items import Item
from mcplock.core.results import Difference, Finding
from mcplock.diff import PathChange

_MANY = 3  # items


class Case(NamedTuple):
    difference: Difference
    paths: list[PathChange]
    findings: list[Finding]


class Group(NamedTuple):
    members: list[Difference]
    paths: list[PathChange]
    findings: list[Finding]  # in those paths, and in every one of the members

    @property
    def reason(self) -> str:
        """The one that all members have, if any."""
        reasons = {member.reason for member in self.members}
        return reasons.pop() if len(reasons) == 1 else ""


def split(cases: list[Case]) -> tuple[list[Group], list[Case]]:
    """The groups, largest first, and what is left of each case."""
    groups = _groups(cases)
    homes = {change.key: number for number, group in enumerate(groups) for change in group.paths}
    placed = [_placed(case, homes) for case in cases]
    tally = Counter(place for places in placed for place in set(places))
    common = {place for place, count in tally.items() if place and count == len(groups[place[0]].members)}
    explained = {number for number, group in enumerate(groups) if group.reason}
    rests, moved = [], set()
    for case, places in zip(cases, placed, strict=True):
        rest = Case(case.difference, [change for change in case.paths if change.key not in homes], [])
        for finding, place in zip(case.findings, places, strict=True):
            if place not in common:
                rest.findings.append(finding)
            elif place not in moved:
                moved.add(place)
                groups[place[0]].findings.append(finding)
        if not (rest.paths or rest.findings) and any(homes[one.key] in explained for one in case.paths):
            rest = rest._replace(difference=case.difference._replace(reason=""))
        rests.append(rest)
    return groups, rests


def _groups(cases: list[Case]) -> list[Group]:
    having: dict[Hashable, tuple[PathChange, list[int]]] = {}
    for index, case in enumerate(cases):
        for change in case.paths:
            having.setdefault(change.key, (change, []))[1].append(index)
    groups: dict[tuple[int, ...], Group] = {}
    for change, indexes in having.values():
        members = [cases[index].difference for index in indexes]
        if len({member.item for member in members}) >= _MANY:
            groups.setdefault(tuple(indexes), Group(members, [], [])).paths.append(change)
    return sorted(groups.values(), key=lambda group: -len(group.members))


def _placed(case: Case, homes: dict[tuple[str, bytes, bytes], int]) -> list[tuple[int, Finding] | None]:
    """For each finding within a shared change, the number of that group and the finding without its item."""
    shared = {change.pointer: homes[change.key] for change in case.paths if change.key in homes}
    places: list[tuple[int, Finding] | None] = []
    for finding in case.findings:
        above = finding.pointer if shared else ""
        while above and above not in shared:
            above = above.rpartition("/")[0]
        places.append((shared[above], finding._replace(item=Item("tool"), digest="")) if above else None)
    return places
