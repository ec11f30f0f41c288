"""Makes a clip hold the notes that were planned. Notes are edited in place, which keeps their per-note expression."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

import Live

from ..host.crunch import crunch
from ..host.tasks import breathe
from ..liveset.clips import BATCH, digest, extent, notes_digest, notes_of, pack, stored_notes, unpack
from ..liveset.names import count, title
from ..liveset.nodes import Node, NotYet, SetError
from ..music.diff import Diff, diff, differences
from ..music.notation import parse_notes
from ..music.notes import EPSILON, TICKS, Note, settle
from ..music.time import Meter, bar_length
from .change import Change, Journal
from .permissions import Risk, Scope
from .pictures import Mark, roll

MOST_NEW_NOTES = 100_000
"""In a plan. One short text can be aimed at thousands of clips."""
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
_VALUES = attrgetter(*_FIELDS)
"""In the order of Note's own fields."""
_provisional_ids = itertools.count(-1, -1)
"""For notes that a plan has yet to add. Live's own ids are never negative."""


def _spot(note: Note) -> tuple[int, int]:
    """Live holds one note at each pitch and start."""
    return note.pitch, round(note.start * TICKS)


async def read_notes(text: str, meter: Meter, pads: Mapping[int, str]) -> list[Note]:
    """A few characters can stand for thousands of notes, so the text's length says nothing of the work."""
    return await crunch(lambda: parse_notes(text, meter, pads))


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
    before, name, bar = await notes_of(clip), title(clip), bar_length(clip.meter)
    size = len(before) + len(wanted)
    after = await crunch(lambda: [_numbered(note) for note in settle(wanted)], size)
    _count_new(clip, await crunch(lambda: sum((note.id or 0) < 0 for note in after), size // 10))
    difference = await crunch(lambda: diff(before, after), size)
    heard = _extent(clip, after)
    summary, picture, warning = await crunch(
        lambda: (
            count(len(after), "note") + (f" ({difference.summary()})" if before else ""),
            roll(_marked(after, difference), heard, bar, pads),
            _unheard(heard, difference),
        ),
        size,
    )
    _check_edition(difference)
    expected, planned = clip.planned["notes"], await pack(after)
    clip.planned["notes"] = planned
    differs = bool(difference)
    losing = any(note.id is not None and note.id >= 0 for note in difference.removed)

    async def run(journal: Journal) -> None:
        held = await stored_notes(clip.live)
        target = await crunch(partial(_with_lives_ids, await unpack(expected), await unpack(planned), held), size)
        if differs:
            kept = await pack(held)

            async def restore() -> None:
                await _make(clip.live, await stored_notes(clip.live), await unpack(kept))

            journal.undo(restore, lambda: notes_digest(clip.live))
            lost = (lambda: journal.lost(f"removed notes from {name}")) if losing else None
            await _make(clip.live, held, target, lost)

    return Change(
        clip,
        f"Notes of {name}",
        frozenset({Scope.MIDI}),
        Risk.PROTECTED,
        run,
        before=count(len(before), "note") if before else None,
        after=summary,
        warning=warning,
        overwrites=losing,
        irreversible=losing,
        witness=(await digest(before), await digest(after)),
        roll=picture,
    )


def _count_new(clip: Node, number: int) -> None:
    counts: dict[Node, int] = clip.root.planned.setdefault("new_notes", {})
    counts[clip] = number
    if number and sum(counts.values()) > MOST_NEW_NOTES:
        raise SetError(
            f"The plan writes more than {MOST_NEW_NOTES:,} notes. Write a shorter passage, and loop or copy it."
        )


def _with_lives_ids(before: Sequence[Note], after: Sequence[Note], held: Sequence[Note]) -> list[Note]:
    if _mismatch(before, held):
        raise SetError("Its notes have changed since the plan was made.")
    real = {old.id: now.id for old, now in zip(_by_spot(before), _by_spot(held), strict=True)}
    return [note if real.get(note.id) == note.id else _with_id(note, real.get(note.id)) for note in after]


def _numbered(note: Note) -> Note:
    return note if note.id is not None else _with_id(note, next(_provisional_ids))


def _with_id(note: Note, number: int | None) -> Note:
    """`replace` is much slower, and this is done twice to each new note."""
    values: tuple[Any, ...] = (*_VALUES(note), number)
    return Note(*values)


def _by_spot(notes: Sequence[Note]) -> list[Note]:
    """A key in Python lets `crunch` pause, and two plain sorts are quicker than one by pairs."""
    return sorted(sorted(notes, key=lambda note: note.start), key=lambda note: note.pitch)


def _mismatch(planned: Sequence[Note], held: Sequence[Note]) -> bool:
    """Live numbers new notes as it likes, so they are paired with the plan's by their order."""
    pairs = zip(_by_spot(planned), _by_spot(held), strict=True)
    return len(planned) != len(held) or any(one != other and differences(one, other) for one, other in pairs)


async def _make(
    live: Any, held: Sequence[Note], target: Sequence[Note], on_removal: Callable[[], None] | None = None
) -> None:
    await _write(live, await crunch(lambda: diff(held, target), len(held) + len(target)), on_removal)
    now = await stored_notes(live)
    if await crunch(lambda: _mismatch(target, now), len(now)):
        raise SetError(f"The clip reads back differently: it has {count(len(now), 'note')}, for {len(target)} written.")


async def _write(live: Any, difference: Diff, on_removal: Callable[[], None] | None) -> None:
    if difference.removed:
        live.remove_notes_by_id(tuple(note.id for note in difference.removed))
        if on_removal:
            on_removal()
    if changed := {pair[1].id: pair for pair in difference.changed}:
        # Live takes back only the very vector that it gave out. One call moves notes past each other safely.
        vector = live.get_notes_by_id(tuple(changed))
        for index, note in enumerate(vector, 1):
            for field, old, new in zip(_FIELDS.values(), *map(_VALUES, changed[note.note_id]), strict=True):
                if new != old:
                    setattr(note, field, new)
            if index % BATCH == 0:
                await breathe()
        live.apply_note_modifications(vector)
    specifications = []
    for index, note in enumerate(difference.added, 1):
        values = dict(zip(_FIELDS.values(), _VALUES(note), strict=True))
        specifications.append(Live.Clip.MidiNoteSpecification(**values))
        if index % BATCH == 0:
            await breathe()
    if specifications:
        live.add_new_notes(tuple(specifications))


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
        return extent(clip)
    except NotYet:
        return 0, max((note.end for note in notes), default=4)


def _unheard(heard: tuple[float, float], difference: Diff) -> str:
    start, end = heard

    def outside(note: Note) -> bool:
        return not start - EPSILON <= note.start < end - EPSILON

    silent = sum(map(outside, difference.added)) + sum(
        outside(new) and not outside(old) for old, new in difference.changed
    )
    return f"{count(silent, 'note')} will lie outside the part of the clip that plays." if silent else ""
