"""The action `transcribe`. It stands here, and not with the other actions, because it needs the helper."""

from dataclasses import dataclass, field
from typing import Literal

from ...documents.formats import Unreadable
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
from ...host.crunch import paced
from ...liveset.names import listing
from ...liveset.nodes import Kind, NotYet, Role, SetError
from ...liveset.parts import split_range
from ...music import harmony
from ...music.notes import Note, parse_pitch
from ...store.names import stem_of
from ..audio.hearing import LONGEST, Tune, fitting_chords, tune_of
from ..audio.sounds import Sound, Stored, played_by, seconds_in


@action(
    "transcribe",
    "monophonic audio (a clip, Vox/@9-17 or f1) to MIDI, or chords to fit it, on a new track below.",
    scopes={Scope.MIDI, Scope.STRUCTURE, Scope.DEVICES},
    risk=Risk.PROTECTED,
    details="at also takes selected clip, and Vox/@loop for the Arrangement's loop. A file (f1, a1, f1@0:05-0:20) is "
    "read at the Set's tempo. "
    "to: a MIDI track or empty slot instead; it never overwrites. grid: such as 1/16, to quantise. For chords "
    f"a clip must be warped; style and around as for generate; key is inferred if not given. At most {LONGEST} s. "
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
        if self.part == "melody" and (self.key or self.style):
            raise SetError('key and style are for chords. Add "part":"chords", or leave them out.')
        sounds = await self._sounds(draft)
        step = draft.length(self.grid) if self.grid else 0
        tune = await tune_of(draft.facilities.shop, draft.song, sounds, self.part == "chords", step)
        notes, about = await self._chords(draft, tune) if self.part == "chords" else (tune.notes, "")
        place, changes = await self._place(draft, tune)
        require_free(place, tune.length)
        changes += add_midi_clip(draft, place, tune.length)
        clip = changes[-1].target
        name = tune.clips[0].name if tune.clips else stem_of(sounds[0].name.partition(" (")[2][:-1])
        changes += await set_values(clip, {"name": f"{name} {self.part}".strip()} | self.values)
        written = await change_notes(clip, notes, {})
        written.text += about
        written.uses += tuple(tune.clips)
        return [*changes, written]

    async def _sounds(self, draft: Draft) -> list[Sound]:
        if isinstance(self.at, Stored):
            return [await self._file(draft, self.at.sound)]
        name, stretch = split_range(self.at, draft.song)
        source = draft.find(name, Kind.CLIP, Kind.TRACK, Kind.LANE)
        if not source.exists:
            raise NotYet(source)
        return await played_by([source], self.at, stretch)

    async def _file(self, draft: Draft, sound: Sound) -> Sound:
        try:
            spans = sound.spans or ((0, await seconds_in(draft.facilities.shop, sound.path)),)
        except (OSError, Unreadable) as error:
            raise SetError(f"{sound.name} cannot be read.") from error
        if spans[0][1] - spans[0][0] > LONGEST:
            raise SetError(f"That is more than {LONGEST} seconds of audio. Name a part of it, as in f1@0:30-1:00.")
        return sound

    async def _chords(self, draft: Draft, tune: Tune) -> tuple[list[Note], str]:
        spans, key = await fitting_chords(tune, harmony.parse_key(self.key) if self.key else None)
        steps = harmony.generate_part_steps(
            spans, "chords", self.style or None, meter=draft.song.meter, around=parse_pitch(self.around)
        )
        return await paced(steps), f", in {key}: {listing([span.chord.symbol for span in spans], MOST_NAMED)}"

    async def _place(self, draft: Draft, tune: Tune) -> tuple[Place, list[Change]]:
        """Where it plays along with the audio, unless `to` says otherwise. A file's goes in a free slot."""
        clip = next(iter(tune.clips), None)
        if self.to:
            place, changes = draft.place(self.to), []
        else:
            above = clip and track_of(clip)
            changes = [add_track(draft, Role.MIDI, f"{above.name} {self.part}" if above else self.part.title(), above)]
            place = Place(changes[0].target)
        if self.instrument:
            changes += await add_device(draft, Spot(track_of(place.owner)), self.instrument, instrument=True)
        if not clip or place.owner.kind is not Kind.TRACK or place.time is not None:
            return place, changes
        if scene := clip.parent and clip.parent.scene:
            return (place if place.owner.slot(scene).clip else Place(place.owner.slot(scene))), changes
        return Place(place.owner, tune.start), changes
