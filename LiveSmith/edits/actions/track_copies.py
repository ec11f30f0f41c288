"""Duplicating a track, or a group with all that is in it."""

import contextlib
from functools import partial
from typing import Any

from ...host.tasks import breathe
from ...liveset.clips import notes_of, pack
from ...liveset.names import address, count
from ...liveset.nodes import Kind, Node, NotYet, SetError
from ...liveset.outline import groups
from ..change import Change, Journal, confirm
from ..clips.drawing import whole_tracks
from ..clips.slots import likeness, realise
from ..deletion import holdings
from ..draft import Draft
from ..permissions import Risk, members, scopes_with_contents
from ..pictures import Mark
from ..relocation import COPIERS, Destination, relocates
from ..tracks import delete_track

_INHERITED = {
    Kind.TRACK: ("color", "mute", "solo", "is_frozen"),
    Kind.DEVICE: ("type", "class_name", "class_display_name", "can_have_chains", "can_have_drum_pads"),
    Kind.CLIP: ("color", "start_time", "end_time"),
}
"""What later steps may need to know of a copy before it exists. For the rest, they wait until it does."""

Pair = tuple[Node, Node]


async def _traits(source: Node) -> dict[str, Any]:
    traits: dict[str, Any] = likeness(source) if source.kind is Kind.CLIP else {"name": source.name}
    for attribute in _INHERITED.get(source.kind, ()):
        with contextlib.suppress(NotYet, RuntimeError):  # Live raises for what does not apply to the object.
            traits[attribute] = source.get(attribute)
    if traits.get("is_midi_clip"):
        with contextlib.suppress(NotYet):
            traits["notes"] = await pack(await notes_of(source))
    return traits


async def _sketch_contents(source: Node, twin: Node, pairs: list[Pair]) -> None:
    collections = {
        Kind.TRACK: ("devices", "arrangement", "lanes")
        if source.kind is Kind.TRACK and source.holds_clips
        else ("devices",),
        Kind.LANE: ("arrangement",),
        Kind.SLOT: ("clip",),
    }.get(source.kind, ())
    twin.start_empty(*collections)
    for collection in collections:
        for child in source.children(collection):
            pairs.append((child, twin.sketch(collection, **await _traits(child))))
            await _sketch_contents(*pairs[-1], pairs)
            await breathe()
    for slot, twin_slot in zip(source.slots, twin.slots, strict=True):
        await _sketch_contents(slot, twin_slot, pairs)


@relocates(COPIERS, Kind.TRACK)
async def _duplicate(draft: Draft, track: Node, destination: Destination) -> list[Change]:
    if track.collection != "tracks":
        raise SetError(
            "Live's API cannot duplicate a return track or Main. The user can duplicate a return: Cmd/Ctrl+D."
        )
    if destination.to or destination.length:
        raise SetError("A track's copy always lands next to it. Leave out `to` and `length`.")
    family, scopes = [track, *members(track)], scopes_with_contents(track)
    text, holds = f"Duplicate track {address(track)}", holdings(track)
    index = track.siblings.index(family[-1]) + 1
    twins: dict[Node, Node] = {}
    pairs: list[Pair] = []
    for offset, source in enumerate(family):
        twins[source] = draft.create(draft.song, "tracks", index + offset, role=source.role, **await _traits(source))
        await _sketch_contents(source, twins[source], pairs)
    for group in family:
        for member in members(group):
            twins[member].planned["group"] = twins[group]

    async def run(journal: Journal) -> str:
        song = draft.song.live
        folded = [group for group in groups(track.live) if group.fold_state]
        before = len(song.tracks)
        song.duplicate_track(track.live_index)
        added = len(song.tracks) - before
        await confirm(lambda: added, "Live made no copy.", 0)
        for source, twin in twins.items():
            journal.created(twin, song.tracks[source.live_index + added], partial(delete_track, twin))
        for group in folded:
            group.fold_state = True
        for source, twin in pairs:
            realise(twin, twin.live_siblings[source.live_index])
            await breathe()
        return f"the copy is track {twins[track].live_index + 1}" + (
            f", with {count(added - 1, 'track')} in it" if added > 1 else ""
        )

    change = Change(twins[track], text, scopes, Risk.LOW, run, after=holds, creates=True, uses=tuple(family))
    change.timeline = await whole_tracks(list(twins.values()), Mark.ADDED)
    return [change]
