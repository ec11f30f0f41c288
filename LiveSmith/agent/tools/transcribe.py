"""The action `transcribe`. It stands here, and not with the other actions, because it needs the helper."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from ...edits.action import action
from ...edits.actions.clips import add_midi_clip
from ...edits.actions.devices import add_device
from ...edits.actions.generate import MOST_NAMED, require_free
from ...edits.actions.tracks import add_track
from ...edits.arguments import Values
from ...edits.change import Change
from ...edits.devices.signal import Spot
from ...edits.draft import Draft, Place
from ...edits.notes import change_notes
from ...edits.permissions import Risk, Scope
from ...edits.properties import set_values
from ...edits.tracks import track_of
from ...host.crunch import crunch, paced
from ...liveset.clips import extent
from ...liveset.names import listing, title
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ...liveset.parts import configured_key, split_range
from ...music import harmony
from ...music.harmony.accompaniment import harmonise_steps
from ...music.notes import EPSILON, Note, parse_pitch, settle
from ...music.time import bar_length
from ..hearing import melody_of
from ..sounds import Sound, played_by

LONGEST = 300
"""Seconds of audio."""


@action(
    "transcribe",
    "monophonic audio (a clip, or Vox/@9-17) to MIDI, or chords to fit it, on a new track below.",
    scopes={Scope.MIDI, Scope.STRUCTURE, Scope.DEVICES},
    risk=Risk.PROTECTED,
    details="to: a MIDI track or empty slot instead; it never overwrites. grid: such as 1/16, to quantise. Chords need "
    f"a warped clip; style and around as for generate; key is inferred if not given. At most {LONGEST} s. "
    "Further keys as for set.",
)
@dataclass(frozen=True)
class Transcribe:
    at: str
    part: Literal["melody", "chords"] = "melody"
    to: str = ""
    instrument: str = ""
    grid: str = ""
    key: str = ""
    style: str = ""
    around: str = "C3"
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        name, stretch = split_range(self.at, draft.song)
        source = draft.find(name, Kind.CLIP, Kind.TRACK, Kind.LANE)
        if not source.exists:
            raise NotYet(source)
        sounds = await played_by([source], self.at, stretch)
        clips = [sound.clip for sound in sounds if sound.clip]
        start, length, notes = await self._melody(draft, sounds, clips)
        about = ""
        if self.part == "chords":
            notes, about = await self._chords(draft, notes, length)
        place, changes = await self._place(draft, clips[0], start)
        require_free(place, length)
        changes += add_midi_clip(draft, place, length)
        clip = changes[-1].target
        changes += await set_values(clip, {"name": f"{clips[0].name} {self.part}".strip()} | self.values)
        written = await change_notes(clip, notes, {})
        written.text += about
        written.uses += tuple(clips)
        return [*changes, written]

    async def _melody(self, draft: Draft, sounds: list[Sound], clips: list[Node]) -> tuple[float, float, list[Note]]:
        """Where the new clip starts in the song, its length, and the notes from its start."""
        if sum(end - start for sound in sounds for start, end in sound.spans) > LONGEST:
            raise SetError(f"That is more than {LONGEST} seconds of audio. Choose fewer bars.")
        if self.part == "chords" and (loose := next((clip for clip in clips if not clip.get("warping")), None)):
            raise SetError(f"{title(loose)} is not warped, so its beats are unknown. Turn Warp on first.")
        tempo, bar = draft.song.get("tempo"), bar_length(draft.song.meter)
        notes = [note for sound in sounds for note in await melody_of(draft.facilities.shop, sound, tempo)]
        if not notes:
            raise SetError(f"No melody can be heard in {title(clips[0])}. For chords or drums, use convert.")
        if clips[0].collection == "arrangement":
            start = (min(sound.grid[0][1] for sound in sounds) + EPSILON) // bar * bar
            length = math.ceil((max(sound.grid[-1][1] for sound in sounds) - start) / bar - EPSILON) * bar
        elif sounds[0].grid:
            start, end = extent(clips[0])
            length = end - start
        else:
            start, length = 0, math.ceil(notes[-1].end / bar) * bar
        step = draft.length(self.grid) if self.grid else 0
        return start, length, await crunch(lambda: _placed(notes, start, length, step), len(notes))

    async def _chords(self, draft: Draft, melody: list[Note], length: float) -> tuple[list[Note], str]:
        meter = draft.song.meter
        if self.key:
            key = harmony.parse_key(self.key)
        else:
            key, chosen = (await paced(harmony.rank_keys_steps(melody, meter)))[0].key, configured_key(draft.song)
            # A short tune fits several keys, and then the Set's own scale says which is meant.
            key = chosen if chosen and all(note.pitch % 12 in chosen.pitch_classes for note in melody) else key
        spans = await paced(harmonise_steps(melody, key, length, meter))
        spans = [replace(span, end=min(span.end, length)) for span in spans if span.start < length]
        steps = harmony.generate_part_steps(
            spans, "chords", self.style or None, meter=meter, around=parse_pitch(self.around)
        )
        return await paced(steps), f", in {key}: {listing([span.chord.symbol for span in spans], MOST_NAMED)}"

    async def _place(self, draft: Draft, clip: Node, start: float) -> tuple[Place, list[Change]]:
        """Where it plays along with the audio, unless `to` says otherwise."""
        if self.to:
            place, changes = draft.place(self.to), []
        else:
            changes = [add_track(draft, Role.MIDI, f"{track_of(clip).name} {self.part}", track_of(clip))]
            place = Place(changes[0].target)
        if self.instrument:
            changes += await add_device(draft, Spot(track_of(place.owner)), self.instrument, instrument=True)
        if place.owner.kind is not Kind.TRACK or place.time is not None:
            return place, changes
        if scene := clip.parent and clip.parent.scene:
            return (place if place.owner.slot(scene).clip else Place(place.owner.slot(scene))), changes
        return Place(place.owner, start), changes


def _placed(notes: list[Note], start: float, length: float, step: float) -> list[Note]:
    def snapped(time: float) -> float:
        return min(length, max(0, round((time - start) / step) * step if step else time - start))

    moved = [
        replace(note, start=snapped(note.start), duration=max(step, snapped(note.end) - snapped(note.start)))
        for note in notes
    ]
    return settle([note for note in moved if note.start < length - EPSILON and note.duration > 0])
