"""`tidy`: name and colour tracks and their clips by the part that they play."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ...host.tasks import breathe
from ...liveset.clips import notes_of, pad_names
from ...liveset.names import address, count, fold, label, listing, tidy
from ...liveset.nodes import Kind, Node, Role, SetError
from ...music import roles
from ...music.roles import Category
from ..action import action
from ..change import Change, Journal
from ..devices.signal import Spot
from ..draft import Draft
from ..permissions import Risk, Scope, members
from ..properties import set_values
from .appearance import COLORS

NOTES_READ = 256
_NUMBER = re.compile(r"(\d+)[- ](.+)")


@action(
    "tidy",
    "names and colours tracks (all by default) and their clips by part: drums, bass, vocal and so on.",
    scopes={Scope.STRUCTURE, Scope.MIDI, Scope.AUDIO},
    risk=Risk.LOW,
    topic="tidy",
    details="It only adds to a name, names only unnamed clips, and leaves tracks whose part it cannot tell. A second "
    "run changes nothing. To tidy converted MIDI, use edit_notes with clean.",
    reshapes=False,
)
@dataclass(frozen=True)
class Tidy:
    at: list[str] = field(default_factory=list)
    only: Literal["names", "colors"] | None = None

    async def plan(self, draft: Draft) -> list[Change]:
        named = draft.targets(self.at or ["*"], Kind.TRACK)
        if other := next((track for track in named if track.collection != "tracks"), None):
            raise SetError(f"{address(other)} plays no part of its own, so tidy leaves it. Use set.")
        categories: dict[Node, Category | None] = {}
        for track in named:
            await _classify(track, categories)
        # All that can wait for an earlier step is read before anything is sketched.
        colors: dict[Node, int] = {}
        for track in categories:
            colors |= {node: node.get("color") for node in (track, *track.clips)}
            await breathe()
        changes = []
        for track in draft.song.children("tracks"):
            if category := categories.get(track):
                await breathe()
                changes += [] if self.only == "colors" else await _names(track, category)
                changes += [] if self.only == "names" else await _colors(track, category, colors)
        if changes and (unknown := [tidy(track.name) for track, found in categories.items() if not found]):
            changes[-1].warning = f"Other tracks are left alone, since nothing tells their part: {listing(unknown, 8)}."
        return changes


def _bare_name(track: Node) -> str:
    """Without the number that Live keeps in front of it."""
    match = _NUMBER.fullmatch(name := tidy(track.name))
    return match[2] if match and track.exists and int(match[1]) == track.live_index + 1 else name


async def _classify(track: Node, found: dict[Node, Category | None]) -> Category | None:
    await breathe()
    if track not in found:
        name = _bare_name(track)
        if track.role is Role.GROUP:
            inside = [await _classify(member, found) for member in members(track)]
            found[track] = roles.classify_group(name, inside)
        else:
            found[track] = roles.from_name(name) or await _from_contents(track, name)
    return found[track]


async def _from_contents(track: Node, name: str) -> Category | None:
    instrument, clips, notes = Spot(track).instrument, track.clips, []
    for clip in clips[:8] if track.role is Role.MIDI else []:
        if notes := await notes_of(clip):
            break
    pads, names = list(pad_names(track).values()), [clip.name for clip in clips[:64]]
    return roles.classify(name, instrument.name if instrument else "", pads, names, notes[:NOTES_READ])


async def _names(track: Node, category: Category) -> list[Change]:
    changes, own = [], _bare_name(track)
    # Live would turn the # of a name such as "Loop in F#" into the track's number.
    if (name := roles.tidy_name(own, category)) and "#" not in name:
        taken = {fold(other.name) for other in track.siblings}
        own = next(each for each in _numbered(name) if fold(each) not in taken)
        changes += await set_values(track, {"name": own})
    stem = category.label if own.startswith(category.label + roles.SEPARATOR) else own
    clips = []
    for clip in track.clips:
        if not clip.name:
            clips += await set_values(clip, {"name": f"{stem} {_section(clip)}"})
            await breathe()
    return changes + _as_one(clips, f"Name {count(len(clips), 'unnamed clip')} on {address(track)}")


def _numbered(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))


def _section(clip: Node) -> str:
    """Its scene, or the last locator at or before it."""
    if clip.parent and (scene := clip.parent.scene):
        return tidy(scene.name) or label(scene).removeprefix("scene ")
    cues = [cue for cue in clip.root.children("locators") if cue.get("time") <= clip.get("start_time") + 1e-3]
    return tidy(cues[-1].name) if cues else ""


async def _colors(track: Node, category: Category, now: dict[Node, int]) -> list[Change]:
    wanted, clips = COLORS[category.color], []
    changes = await set_values(track, {"color": category.color}) if now[track] != wanted else []
    for change in changes:
        change.text += f" ({category.label})"
    for clip in track.clips:
        if now[clip] != wanted:
            clips += await set_values(clip, {"color": category.color})
            await breathe()
    return changes + _as_one(clips, f"Color {count(len(clips), 'clip')} on {address(track)}")


def _as_one(changes: list[Change], text: str) -> list[Change]:
    """A line for each clip would bury the tracks' own."""
    if len(changes) < 2 or any(change.cover for change in changes):
        return changes

    async def run(journal: Journal) -> None:
        for change in changes:
            await change.run(journal)
            await breathe()

    first, after = changes[0], listing(dict.fromkeys(str(change.after) for change in changes), 3)
    witness = [(change.before, change.after) for change in changes]
    uses = tuple(change.target for change in changes)
    return [Change(first.target, text, first.scopes, first.risk, run, after=after, uses=uses, witness=witness)]
