"""Audio clips from files. Only Live knows how long one comes out, since it may or may not warp it."""

from pathlib import Path
from typing import Any

from ...liveset.clips import span
from ...liveset.fingerprint import fingerprint
from ...liveset.names import address, title
from ...liveset.nodes import Kind, Node, Role, SetError
from ...music.time import format_length
from ..change import Change, Journal
from ..disk import is_file
from ..draft import LAST_BEAT, Draft, Place
from ..permissions import Risk, Scope
from ..properties import write
from ..tracks import track_of
from .drawing import drawn_span
from .rearrangement import Rearrangement
from .shapes import OPEN_ENDED, UNMEASURED, Shape, extent, forget_shape, reshape, shape_now, sized, unwarped
from .slots import free_slot, require_empty, scratch_slot
from .timeline import discard, import_at, import_audio, landing, occupants, put
from .timing import set_warp_markers

REIMPORTED = "Live cannot copy a clip this way, so its file is imported again, without envelopes, fades or groove."
_SETTINGS = ("name", "color_index", "muted", "gain", "pitch_coarse", "pitch_fine", "warp_mode")


def add_audio_clip(draft: Draft, place: Place, path: Path, length: float | None) -> list[Change]:
    """The last of the changes creates the clip."""
    if track_of(place.owner).role is not Role.AUDIO:
        raise SetError(f"{address(track_of(place.owner))} is a MIDI track, and a file needs an audio track.")
    if place.time is not None:
        return [_in_arrangement(draft, place.owner, place.time, path, length)]
    slot, changes = free_slot(draft, place.owner)
    clip = draft.create(slot, "clip", **_planned(path))

    async def run(journal: Journal) -> str:
        require_empty(slot)
        journal.undo(lambda: discard(clip), lambda: fingerprint(clip))
        await import_audio(clip, lambda: slot.live.create_audio_clip(str(path)), lambda: slot.live.clip)
        if timing := draft.awaited.get(path):
            await timing.give_to(clip.live)
        if length:
            await reshape(clip.live, sized(clip, shape_now(clip), _available(clip, length)))
        return _measured(clip, path.name)

    text, scopes = f"New audio clip {address(clip)}", frozenset({Scope.AUDIO})
    return [*changes, Change(clip, text, scopes, Risk.PROTECTED, run, after=path.name, creates=True, witness=path)]


def _in_arrangement(draft: Draft, row: Node, start: float, path: Path, length: float | None) -> Change:
    edit = Rearrangement(draft.song, draft.step)
    clip = edit.add_unmeasured(row, start, length, **_planned(path))
    room = span(clip)[1] - start

    async def create() -> None:
        if row.kind is Kind.LANE:
            await _check_take_fits(row, path, start)
        # A paste of unknown length could cover anything.
        arrival = landing(row.live, start, LAST_BEAT) if row.kind is Kind.TRACK else start
        await import_at(clip, row.live, str(path), arrival)
        if timing := draft.awaited.get(path):
            await timing.give_to(clip.live)
        beats = _available(clip, length) if length else min(room, extent(clip.live))
        await put(clip, row.live, start, shape_now(clip).part(0, beats))

    edit.make(clip, create)
    return unmeasured_change(edit, clip, f"New audio clip {address(clip)}", path.name)


def unmeasured_change(edit: Rearrangement, clip: Node, text: str, after: str) -> Change:
    """Its result says how long the clip came out."""
    stops = clip.planned[OPEN_ENDED] and span(clip)[1] < LAST_BEAT
    warning = "If the file is longer than the gap, it ends at the next clip." if stops else ""
    change = edit.change(clip, text, edit.drawing.picture(*drawn_span(clip)), after=after, warning=warning)
    place_it = change.run

    async def run(journal: Journal) -> str:
        await place_it(journal)
        return _measured(clip, after)

    change.run = run
    return change


async def import_again(draft: Draft, source: Node, place: Place, shape: Shape) -> list[Change]:
    """A copy of an audio clip for where Live's API makes none: the same file, given the same settings."""
    path, name = Path(source.get("file_path")), title(source)
    if not await is_file(draft, path):
        raise SetError(f"Live cannot copy {name} there, nor import its file again: {path.name} is missing.")
    changes = add_audio_clip(draft, place, path, None if place.time is None else shape.beats)
    made = changes[-1]
    copy, made.warning = made.target, REIMPORTED
    copy.planned["name"] = source.name
    if place.time is not None:
        # Its extent is the source's, so later steps need not wait to learn it.
        del copy.planned[UNMEASURED]
        copy.planned |= shape.planned | {"warping": source.get("warping"), "end_time": place.time + shape.beats}

    async def run(journal: Journal) -> None:
        old, new = source.live, copy.live
        await write(journal, copy, "warping", old.warping)
        if old.warping:
            set_warp_markers(new, [(marker.sample_time, marker.beat_time) for marker in old.warp_markers])
        for attribute in _SETTINGS:
            await write(journal, copy, attribute, getattr(old, attribute))
        await reshape(new, shape)

    text, scopes = f"Give {address(copy)} the settings of {name}", frozenset({Scope.AUDIO})
    return [*changes, Change(copy, text, scopes, Risk.LOW, run, uses=(source,))]


async def _check_take_fits(lane: Node, path: Path, start: float) -> None:
    """A take can be neither moved nor deleted, so the file is first tried in a slot."""
    if occupants(lane.live, start, LAST_BEAT):
        with scratch_slot(track_of(lane)) as slot:
            trial = Node(Kind.CLIP, lane, "clip")
            await import_audio(trial, lambda: slot.create_audio_clip(str(path)), lambda: slot.clip)
            if occupants(lane.live, start, start + shape_now(trial).beats):
                raise SetError("The whole file would run into the lane's next take. Use another lane.")


def _planned(path: Path) -> dict[str, Any]:
    return {"name": path.stem, "is_midi_clip": False, UNMEASURED: True}


def _available(clip: Node, beats: float) -> float:
    """Unwarped audio ends with its file."""
    return min(beats, shape_now(clip).beats) if unwarped(clip.live) else beats


def _measured(clip: Node, name: str) -> str:
    forget_shape(clip)
    size = format_length(shape_now(clip).beats, clip.root.meter)
    return f"{name}, {size}, {'unwarped' if unwarped(clip.live) else 'warped'}"
