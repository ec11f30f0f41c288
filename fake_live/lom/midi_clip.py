"""A MIDI clip and the calls on its notes, the legacy ones included."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .arguments import checked, mismatch
from .clip import Clip, refuse
from .errors import require, within
from .meter import note_grids
from .notes import MidiNote, MidiNoteSpecification, Note, copies, merged, stored, validate

LegacyNote = tuple[int, float, float, float, bool]


class MidiClip(Clip):
    transient = ("selected", "last_id")
    is_midi_clip = True
    notes: tuple[Note, ...] = ()
    """By pitch, then time."""
    selected: frozenset[int] = frozenset()
    last_id: int = 0

    def saved(self) -> dict[str, Any]:
        return {**super().saved(), "notes": [note[:-1] for note in self.notes]}

    def _write(self, notes: Iterable[Note], replacing: Iterable[Note] = ()) -> list[int]:
        """Notes without an id get one. Returns the ids of those that survived their collisions."""
        last = max(self.last_id, max((note.id for note in self.notes), default=0))
        new = []
        for note in notes:
            validate(note)
            last += not note.id
            new.append(stored(note, note.id or last))
        if self.world.application.unavailable_features:
            new = [note._replace(probability=1.0, velocity_deviation=0.0) for note in new]
        gone = {note.id for note in (*replacing, *new)}
        self.notes, self.last_id = merged((note for note in self.notes if note.id not in gone), new), last
        kept = {note.id for note in self.notes}
        return [note.id for note in new if note.id in kept]

    def _in(self, pitch: int, pitches: int, time: float, span: float) -> list[Note]:
        return [
            note for note in self.notes if pitch <= note.pitch < pitch + pitches and time <= note.start < time + span
        ]

    def _with_ids(self, ids: Iterable[int]) -> list[Note]:
        wanted = {checked("Clip.note_ids", "int", note_id)[0] for note_id in ids}
        notes = [note for note in self.notes if note.id in wanted]
        require(len(notes) == len(wanted), "All given IDs must be present in clip")
        return notes

    def _selection(self) -> list[Note]:
        return [note for note in self.notes if note.id in self.selected]

    def get_all_notes_extended(self) -> list[MidiNote]:
        return copies(self.notes)

    def get_notes_extended(self, pitch: int, pitches: int, time: float, span: float) -> list[MidiNote]:
        return copies(self._in(pitch, pitches, time, span))

    def get_notes_by_id(self, ids: Iterable[int]) -> list[MidiNote]:
        return copies(self._with_ids(ids))

    def get_selected_notes_extended(self) -> list[MidiNote]:
        return copies(self._selection())

    def add_new_notes(self, specifications: Iterable[object]) -> list[int]:
        if isinstance(specifications, list) and not self.world.quirks.note_lists:
            raise mismatch("Clip.add_new_notes", (self, specifications))
        notes = []
        for specification in specifications:
            if not isinstance(specification, MidiNoteSpecification):
                raise TypeError(
                    "No registered converter was able to produce a C++ rvalue of type NClipApi::TNoteSpecification "
                    f"from this Python object of type {type(specification).__name__}"
                )
            notes.append(specification._note)
        return self._write(notes)

    def apply_note_modifications(self, vector: Iterable[MidiNote]) -> None:
        changed = {copy._note.id: copy._note for copy in vector}
        self._write(changed[note.id]._replace(expression=note.expression) for note in self._with_ids(changed))

    def remove_notes_extended(self, pitch: int, pitches: int, time: float, span: float) -> None:
        self._write((), self._in(pitch, pitches, time, span))

    def remove_notes_by_id(self, ids: Iterable[int]) -> None:
        self._write((), self._with_ids(ids))

    def select_all_notes(self) -> None:
        self.selected = frozenset(note.id for note in self.notes)

    def deselect_all_notes(self) -> None:
        self.selected = frozenset()

    def select_notes_by_id(self, ids: Iterable[int]) -> None:
        self.selected = frozenset(note.id for note in self._with_ids(ids))

    def _duplicate(self, notes: list[Note], beats: float, semitones: int = 0) -> list[int]:
        return self._write(
            note._replace(start=note.start + beats, pitch=note.pitch + semitones, id=0) for note in notes
        )

    def duplicate_notes_by_id(self, ids: Iterable[int], time: float | None, semitones: int) -> list[int]:
        notes = self._with_ids(ids)
        time = max((note.end for note in notes), default=0.0) if time is None else time
        return self._duplicate(notes, time - min((note.start for note in notes), default=0.0), semitones)

    def duplicate_region(self, start: float, length: float, time: float, pitch: int, semitones: int) -> None:
        notes = self._in(0, 128, start, length) if pitch == -1 else self._in(pitch, 1, start, length)
        self._duplicate(notes, time - start, semitones)

    def duplicate_loop(self) -> None:
        (start, end), length = self.bounds, self.length
        self._write([note._replace(start=note.start + length) for note in self.notes if note.start >= end])
        self._duplicate(self._in(0, 128, start, length), length)
        for envelope in self.envelopes:
            envelope.repeat(start, end)
        if self.looped and self.marks[1] >= end:
            self.marks = (self.marks[0], self.marks[1] + length)
        self.set_bounds((start, end + length))

    def crop(self) -> None:
        start, end = min(self.marks[0], self.bounds[0]), self.bounds[1]
        kept = [note for note in self.notes if start <= note.start < end]
        self._write([note._replace(start=note.start - start) for note in kept], self.notes)
        for envelope in self.envelopes:
            envelope.points = tuple((time - start, value) for time, value in envelope.points)
        self.brace = (self.bounds[0] - start, end - start)
        self.marks, self.stray_end = (self.marks[0] - start, end - start), None

    def quantize(self, quantization: int, amount: float) -> None:
        self._quantize(self.notes, quantization, amount)

    def quantize_pitch(self, pitch: int, quantization: int, amount: float) -> None:
        self._quantize([note for note in self.notes if note.pitch == pitch], quantization, amount)

    def _quantize(self, notes: Iterable[Note], quantization: int, amount: float) -> None:
        grids = note_grids(quantization)
        within(amount, 0, 1, "Invalid quantization amount.")
        if self.world.set.swing_amount:
            raise self.world.missing("Clip.quantize with swing")

        def pulled(time: float) -> float:
            return time + amount * min((round(time / grid) * grid - time for grid in grids), key=abs)

        self._write([note._replace(start=pulled(note.start)) for note in notes])

    # The calls from before Live 11

    def get_notes(self, time: float, pitch: int, span: float, pitches: int) -> tuple[LegacyNote, ...]:
        return tuple(note[:5] for note in self._in(pitch, pitches, time, span))

    def get_selected_notes(self) -> tuple[LegacyNote, ...]:
        return tuple(note[:5] for note in self._selection())

    def set_notes(self, notes: tuple[LegacyNote, ...]) -> None:
        self._write(map(_from_legacy, notes))

    def remove_notes(self, time: float, pitch: int, span: float, pitches: int) -> None:
        self.remove_notes_extended(pitch, pitches, time, span)
        self._warn()

    def replace_selected_notes(self, notes: tuple[LegacyNote, ...]) -> None:
        self.selected = frozenset(self._write(map(_from_legacy, notes), self._selection()))
        self._warn()

    def _warn(self) -> None:
        if self.world.quirks.legacy_note_dialog:
            self.world.application.open_dialog("A Remote Script uses an older process to modify MIDI notes.", 2)


def _from_legacy(note: LegacyNote) -> Note:
    return Note(*checked("Clip.set_notes", "int float float float bool", *note))


refuse(
    MidiClip,
    "add_warp_marker available_warp_modes beat_to_sample_time file_path gain gain_display_string move_warp_marker "
    "pitch_coarse pitch_fine ram_mode remove_warp_marker sample_length sample_rate sample_to_beat_time "
    "seconds_to_sample_time warp_markers warp_mode warping",
    "Only available for audio clips",
)
