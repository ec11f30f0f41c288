"""Makes a clip hold the notes that were planned. Notes are edited in place, which keeps their per-note expression."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import Live

from ..host.tasks import breathe
from ..liveset.clips import BATCH, notes_of, region, stored_notes
from ..liveset.names import count, title
from ..liveset.nodes import Node, NotYet, SetError
from ..music.diff import Diff, diff
from ..music.notes import EPSILON, TICKS, Note, settle
from ..music.time import bar_length
from .change import Change, Journal
from .permissions import Risk, Scope
from .pictures import Mark, roll

_FIELDS = {
    "pitch": "pitch",
    "start": "start_time",
    "duration": "duration",
    "velocity": "velocity",
    "mute": "mute",
    "probability": "probability",
    "velocity_deviation": "velocity_deviation",
    "release_velocity": "release_velocity",
}
_provisional_ids = itertools.count(-1, -1)
"""For notes that a plan has yet to add. Live's own ids are never negative."""


def _spot(note: Note) -> tuple[int, int]:
    """Live holds one note at each pitch and start."""
    return note.pitch, round(note.start * TICKS)


def adopt(written: Sequence[Note], existing: Sequence[Note]) -> list[Note]:
    """A written note that lands on an existing one becomes an edit of it, and keeps what the text cannot say."""
    at = {_spot(note): note for note in existing}
    result = []
    for note in written:
        old = at.get(_spot(note))
        if old is None:
            result.append(note)
            continue
        duration = old.duration if abs(old.duration - note.duration) < 1 / TICKS else note.duration
        velocity = old.velocity if abs(old.velocity - note.velocity) <= 0.5 else note.velocity
        release = old.release_velocity if note.release_velocity == 64 else note.release_velocity
        result.append(
            replace(note, id=old.id, start=old.start, duration=duration, velocity=velocity, release_velocity=release)
        )
    return result


async def change_notes(clip: Node, wanted: Sequence[Note], pads: Mapping[int, str]) -> Change:
    """`wanted` is all that the clip should hold. Notes that it has already are known by their ids."""
    before = await notes_of(clip)
    after = [note if note.id is not None else replace(note, id=next(_provisional_ids)) for note in settle(wanted)]
    await breathe()
    difference = diff(before, after)
    _check_edition(difference)
    clip.planned["notes"] = after
    losing = sum(1 for note in difference.removed if note.id is not None and note.id >= 0)
    name = title(clip)
    await breathe()

    async def run(journal: Journal) -> str:
        held = await stored_notes(clip.live)
        if diff(before, _with_ids_of(before, held)):
            raise SetError("Its notes have changed since the plan was made.")
        if difference:
            real = {old.id: now.id for old, now in zip(_by_spot(before), _by_spot(held), strict=True)}
            journal.undo(lambda: _make(clip.live, held), lambda: stored_notes(clip.live))
            target = [replace(note, id=real.get(note.id)) for note in after]
            await _make(clip.live, target, (lambda: journal.lost(f"removed notes from {name}")) if losing else None)
        return f"{count(len(after), 'note')} ({difference.summary})" if before else count(len(after), "note")

    return Change(
        clip,
        f"Notes of {name}",
        frozenset({Scope.MIDI}),
        Risk.PROTECTED,
        run,
        before=count(len(before), "note") if before else None,
        after=f"{count(len(after), 'note')} ({difference.summary})" if before else count(len(after), "note"),
        warning=_unheard(clip, difference),
        overwrites=bool(losing),
        irreversible=bool(losing),
        witness=(before, after),
        roll=roll(_marked(after, difference), _extent(clip, after), bar_length(clip.meter), pads),
    )


def _by_spot(notes: Sequence[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: (note.pitch, note.start))


def _with_ids_of(model: Sequence[Note], notes: Sequence[Note]) -> list[Note]:
    """Live numbers new notes as it likes, so they are paired with the plan's by their order."""
    ids = itertools.chain((note.id for note in _by_spot(model)), itertools.repeat(None))
    return [
        note if note.id == same else replace(note, id=same) for note, same in zip(_by_spot(notes), ids, strict=False)
    ]


async def _make(live: Any, target: Sequence[Note], on_removal: Any = None) -> None:
    difference = diff(await stored_notes(live), target)
    await breathe()
    if difference.removed:
        live.remove_notes_by_id(tuple(note.id for note in difference.removed))
        if on_removal:
            on_removal()
    if changed := {new.id: new for _, new in difference.changed}:
        # Live takes back only the very vector that it gave out. One call moves notes past each other safely.
        vector = live.get_notes_by_id(tuple(changed))
        for index, note in enumerate(vector, 1):
            wanted = changed[note.note_id]
            for ours, theirs in _FIELDS.items():
                setattr(note, theirs, getattr(wanted, ours))
            if index % BATCH == 0:
                await breathe()
        live.apply_note_modifications(vector)
    specifications = []
    for index, note in enumerate(difference.added, 1):
        values = {theirs: getattr(note, ours) for ours, theirs in _FIELDS.items()}
        specifications.append(Live.Clip.MidiNoteSpecification(**values))
        if index % BATCH == 0:
            await breathe()
    if specifications:
        live.add_new_notes(tuple(specifications))
    numbered = [replace(note, id=index) for index, note in enumerate(target)]
    await breathe()
    if wrong := diff(numbered, _with_ids_of(numbered, await stored_notes(live))):
        raise SetError(f"The clip reads back differently from what was written: {wrong.summary}.")


def _check_edition(difference: Diff) -> None:
    notes = [*difference.added, *(new for _, new in difference.changed)]
    if any(note.probability < 1 or note.velocity_deviation for note in notes):
        lacking = Live.Application.UnavailableFeature.note_velocity_ranges_and_probabilities
        if lacking in list(Live.Application.get_application().unavailable_features):
            raise SetError("This edition of Live has no note chance or velocity range. Leave them out.")


def _marked(after: Sequence[Note], difference: Diff) -> list[tuple[Note, Mark]]:
    fresh = {note.id for note in difference.added} | {new.id for _, new in difference.changed}
    gone = [*difference.removed, *(old for old, _ in difference.changed)]
    return [(note, Mark.REMOVED) for note in gone] + [
        (note, Mark.ADDED if note.id in fresh else Mark.KEPT) for note in after
    ]


def _extent(clip: Node, notes: Sequence[Note]) -> tuple[float, float]:
    try:
        start, end = region(clip)
        return (min(start, clip.get("start_marker")) if clip.get("looping") else start), end
    except NotYet:
        return 0, max((note.end for note in notes), default=4)


def _unheard(clip: Node, difference: Diff) -> str:
    start, end = _extent(clip, difference.added)

    def outside(note: Note) -> bool:
        return not start - EPSILON <= note.start < end - EPSILON

    silent = sum(map(outside, difference.added)) + sum(
        outside(new) and not outside(old) for old, new in difference.changed
    )
    return f"{count(silent, 'note')} will lie outside the part of the clip that plays." if silent else ""
