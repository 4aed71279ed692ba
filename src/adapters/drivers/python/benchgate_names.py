"""Names a script's rows. It sees the calls of both sides, so that one call gets one name on both."""

from __future__ import annotations

from collections import defaultdict
from typing import Sequence

from benchgate_link import Fields

# What can tell apart the calls that have the same variables, the most readable first.
LABELS = [
    ["subject"],
    ["passed"],
    ["target"],
    ["route"],
    ["details"],
    ["passed", "route"],
    ["subject", "details"],
    ["target", "details"],
    ["passed", "route", "details"],
    ["subject", "code"],
    ["subject", "details", "code"],
]


def label_of(place: Fields, kinds: Sequence[str]) -> str:
    return "/".join(filter(None, (place["labels"][kind] for kind in kinds)))


def telling_labels(sides: Sequence[Sequence[Fields]]) -> Sequence[str]:
    """Those that tell most of each side's calls apart, and then pair most of them."""

    def merit(kinds: Sequence[str]) -> tuple[int, int]:
        labels = [{label_of(place, kinds) for place in side} for side in sides]
        return sum(map(len, labels)), len(set.intersection(*labels))

    return max([[], *LABELS], key=merit)


def idle_parameters(places: Sequence[Fields]) -> set[str]:
    """Those that only repeat an earlier variable, and those of a helper that never vary."""
    values: dict[str, set[str]] = defaultdict(set)
    needed = set()
    sources: dict[str, set[str]] = {}
    for place in places:
        for index, (name, text, kind) in enumerate(place["variables"]):
            earlier = {other for other, other_text, _ in place["variables"][:index] if other_text == text}
            sources[name] = sources.get(name, earlier) & earlier if kind != "loop" else set()
            values[name].add(text)
            if kind != "helper":
                needed.add(name)
    return {
        name
        for name in values
        if (sources[name] and len(values[name]) > 1) or (name not in needed and len(values[name]) == 1)
    }


class Namer:
    def __init__(self, sides: Sequence[Sequence[Fields]]) -> None:
        """`sides` has the places of the previous side's calls, and then those of the current side's."""
        scripts = [{place["script"] for place in side} for side in sides]
        # A script may have been renamed, and `benchgate ab` may be given two.
        self._script = next(iter(scripts[-1])) if scripts and all(len(own) == 1 for own in scripts) else None
        self._idle = idle_parameters([place for side in sides for place in side])
        groups: dict[str, list[list[Fields]]] = defaultdict(lambda: [[] for _ in sides])
        for index, side in enumerate(sides):
            for place in side:
                groups[self._base(place)][index].append(place)
        self._labels = {
            base: telling_labels(group) for base, group in groups.items() if max(map(len, group)) > 1
        }

    def axes(self, place: Fields) -> list[tuple[str, str]]:
        return [
            (name, text)
            for name, text, kind in place["variables"]
            if kind == "loop" or name not in self._idle
        ]

    def _join(self, place: Fields, label: str) -> str:
        parts = [self._script or place["script"], *place["functions"], label]
        return "/".join([*filter(None, parts), *(f"{name}={text}" for name, text in self.axes(place))])

    def _base(self, place: Fields) -> str:
        return self._join(place, "")

    def name(self, place: Fields) -> str:
        """Calls that nothing tells apart get one name."""
        return self._join(place, label_of(place, self._labels.get(self._base(place), [])))
