"""The notes of a conversation's MIDI files as clips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...host.crunch import crunch
from ...liveset.address import parse_bars
from ...liveset.clips import pad_names
from ...liveset.names import count
from ...liveset.nodes import NotYet, Role, SetError
from ...music.notes import MAX_NOTES, Note, settle
from ...music.pads import Pads
from ...music.smf import Midi, Part
from ...music.smf.pedal import sustained
from ...music.time import bar_length
from ..action import action
from ..change import Change
from ..draft import Draft, Place
from ..midi_files import stored_midi
from ..notes import change_notes
from ..permissions import Risk, Scope
from ..properties import set_values
from .clips import add_midi_clip, fitting_length
from .tracks import add_track

ADD_MIDI = "add_midi"


@action(
    ADD_MIDI,
    "copies the notes of an attached MIDI file or an artifact (source: f1, a1.v2) into one clip, at a place as for "
    "add_clip. With no at, each part gets a new track and a clip at the position start; merge makes that one track.",
    scopes={Scope.MIDI, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    topic="files",
    details="parts: numbers or names; by default all. bars: a range of the file, which then begins the clip. "
    "pedal: turn the sustain pedal into note lengths. name: the clip's, and a new track's. "
    "Tempo, meter and controllers stay in the file.",
)
@dataclass(frozen=True)
class AddMidi:
    source: str
    """A stored file's path by now: `apply` has put that in place of the ref."""
    at: str = ""
    parts: list[str] = field(default_factory=list)
    start: str = "1"
    merge: bool = False
    bars: str = ""
    pedal: bool = False
    name: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        midi = await stored_midi(draft.facilities.shop, self.source)
        parts = list(dict.fromkeys(map(midi.part, self.parts))) or midi.parts
        span = parse_bars(self.bars, midi.meter) if self.bars else (0, math.inf)
        sizes = {part: size for part in parts if (size := len(part.within(part.starts, *span)))}
        require_importable(sum(sizes.values()))
        groups = [list(sizes)] if self.at or self.merge else [[part] for part in sizes]
        changes = []
        for group in groups:
            name = (self.name if len(groups) == 1 else "") or " + ".join(part.label for part in group[:3])
            if self.at:
                place = draft.place(self.at)
            else:
                changes.append(add_track(draft, Role.MIDI, name))
                place = Place(changes[-1].target, draft.position(self.start))
            changes += await self._clip(draft, place, midi, group, span, name)
        return changes

    async def _clip(
        self, draft: Draft, place: Place, midi: Midi, parts: Sequence[Part], span: tuple[float, float], name: str
    ) -> list[Change]:
        notes = await crunch(lambda: [note for part in parts for note in self._notes(part, *span)])
        kept, shortened = await crunch(lambda: _settled(notes), len(notes))
        bar = bar_length(midi.meter)
        # Every part's clip is as long as the file, so that they loop together.
        length = max(fitting_length([Note(0, 0, midi.length)], bar), await crunch(lambda: fitting_length(kept, bar)))
        changes = add_midi_clip(draft, place, min(span[1], max(length, midi.length)) - span[0] if self.bars else length)
        clip = changes[-1].target
        try:
            pads: Pads = pad_names(clip.track)
        except NotYet:
            pads = {}
        changes += await set_values(clip, {"name": name})
        filling = await change_notes(clip, kept, pads)
        if doubled := len(notes) - len(kept):
            filling.warning += f" Left out: {count(doubled, 'note')} doubled at the same pitch and time."
        if shortened:
            filling.warning += f" Shortened: {count(shortened, 'note')} overlapping the next of the same pitch."
        filling.warning = filling.warning.strip()
        return [*changes, filling]

    def _notes(self, part: Part, start: float, end: float) -> list[Note]:
        notes = part.notes(start, end)
        notes = sustained(notes, part) if self.pedal else notes
        return [replace(note, start=max(0, note.start - start)) for note in notes] if start else notes


def require_importable(notes: int) -> None:
    if not notes:
        raise SetError("There are no notes to add.")
    if notes > MAX_NOTES:
        raise SetError(f"That is {notes:,} notes, and one import takes {MAX_NOTES:,}. Choose fewer parts or bars.")


def _settled(notes: list[Note]) -> tuple[list[Note], int]:
    """What Live can hold, and how many notes are shorter for it. Of doubled notes the longest stays."""
    kept = settle(sorted(notes, key=lambda note: note.duration))
    given = set(map(id, notes))
    return kept, sum(id(note) not in given for note in kept)
