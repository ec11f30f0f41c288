"""Where a track's signal comes from and goes to, and what feeds a Compressor's sidechain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .names import fold, labels, listing, tidy
from .nodes import Kind, Node, Role, alive

COMPRESSOR = "Compressor2"
"""The class of the one device whose sidechain a script can route."""
# Of Live.Track.RoutingTypeCategory.
RESAMPLING, MAIN, GROUP, NOWHERE = 2, 3, 5, 6
MOST_CHOICES = 40
LISTING = 30.0
"""Seconds for Live to fill a new track's menus."""
_SYNONYMS = {
    "none": ("noinput", "nooutput", "sendsonly"),
    "off": ("noinput", "nooutput", "sendsonly"),
    "external": ("extin", "extout"),
    "externalin": ("extin",),
    "externalout": ("extout",),
}


@dataclass(frozen=True)
class Chooser:
    """One of Live's pairs of menus: a type, such as a track, and below it a channel."""

    owner: Node
    side: Literal["input", "output"]

    def current(self, menu: str) -> Any:
        return getattr(self.owner.live, f"{self.side}_routing_{menu}")

    def offered(self, menu: str) -> list[Any]:
        return list(getattr(self.owner.live, f"available_{self.side}_routing_{menu}s"))

    def is_safe(self, choice: Any) -> bool:
        """Choosing Main as an input from a script crashes Live."""
        return self.side == "output" or not self.leads_to(choice, self.owner.root.children("main")[0])

    def choose(self, menu: str, choice: Any) -> None:
        setattr(self.owner.live, f"{self.side}_routing_{menu}", choice)

    @property
    def ready(self) -> bool:
        """A new track's menus hold one blank entry at first, for seconds if Live is busy."""
        if not self.owner.exists:
            return False
        choices = getattr(self.owner.live, f"available_{self.side}_routing_types")
        return len(choices) > 1 or any(choice.display_name for choice in choices)

    def leads_to(self, choice: Any, track: Node) -> bool:
        """Names repeat and are translated, so they are no guide."""
        if alive(choice.attached_object):
            return bool(choice.attached_object == track.live)
        if choice.category == GROUP:
            return bool(self.owner.kind is Kind.TRACK and self.owner.live.group_track == track.live)
        return choice.category == MAIN and track.role is Role.MAIN

    def names(self) -> list[str]:
        """The types on offer, with tracks under their addresses."""
        tracks = [track for track in self.owner.all_tracks if track.exists]
        known = {track.live._live_ptr: name for track, name in zip(tracks, labels(tracks), strict=True)}
        return [
            known.get(choice.attached_object._live_ptr if alive(choice.attached_object) else None)
            or tidy(choice.display_name)
            for choice in self.offered("type")
            if self.is_safe(choice)
        ]

    def channel_names(self) -> list[str]:
        return [tidy(choice.display_name) for choice in self.offered("channel") if choice.display_name]

    def __str__(self) -> str:
        names = (tidy(self.current(menu).display_name) for menu in ("type", "channel"))
        return " > ".join(name for name in names if name)


def choosers(node: Node) -> dict[str, Chooser]:
    """By the name of the property that sets each."""
    if node.kind is Kind.DEVICE:
        return {"sidechain": Chooser(node, "input")} if node.get("class_name") == COMPRESSOR else {}
    if node.kind is not Kind.TRACK or node.role is Role.MAIN:
        return {}
    return ({"input": Chooser(node, "input")} if node.holds_clips else {}) | {"output": Chooser(node, "output")}


def choice_lines(node: Node) -> list[str]:
    return [
        f"{name} choices: {listing(chooser.names(), 200)}; "
        f"channels of the current one: {listing(chooser.channel_names(), MOST_CHOICES)}"
        for name, chooser in choosers(node).items()
    ]


def _bare(name: str) -> str:
    return re.sub(r"[\s.]|^ch(annel)?(?=[. ]*\d)", "", fold(name))


def match(names: Sequence[str], wanted: str) -> int | None:
    """Which entry a plain name means. A tap in a rack, such as "Kit | Kick | Post FX", answers to its parts."""
    words = (_bare(wanted), *_SYNONYMS.get(_bare(wanted), ()))
    whole = [index for index, name in enumerate(names) if _bare(name) in words]
    if whole:
        return whole[0]
    parts = [{_bare(part) for part in name.split("|")} for name in names]
    found = [index for index, have in enumerate(parts) if have >= {_bare(part) for part in re.split("[|>]", wanted)}]
    found = [index for index in found if "postfx" in parts[index]] or found
    return found[0] if len(found) == 1 else None
