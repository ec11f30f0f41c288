"""Stored MIDI files for the piano roll."""

import json
from collections.abc import Iterable

from ...edits.midi_files import stored_midi
from ...edits.pictures import Mark
from ...host.crunch import crunch
from ...models.messages import Json
from ...music.comparison import PartComparison, compare
from ...music.notes import MAX_NOTES, TICKS
from ...music.smf import Midi, Part
from ...music.smf.names import DRUMS
from ...music.time import bar_length
from ...net.server import Response
from ...workshop import Workshop
from ..command import command, need


@command("midi/read")
async def read(shop: Workshop, body: Json) -> Response:
    """Past the limit, the parts share the notes in proportion."""
    midi = await stored_midi(shop, need(body, "path", str))
    share = min(1, MAX_NOTES / (midi.count or 1))

    def drawn(part: Part) -> str:
        notes = part.each(range(int(part.count * share)))
        rows = (_row(note.pitch, note.start, note.duration, note.velocity, Mark.ADDED) for note in notes)
        return _with_list(about_part(part), "notes", rows)

    return Response(body=await crunch(lambda: _with_list(heading_of(midi), "parts", map(drawn, midi.parts)).encode()))


@command("midi/compare")
async def compare_files(shop: Workshop, body: Json) -> Response:
    before, after = [await stored_midi(shop, need(body, side, str)) for side in ("before", "after")]

    def answer() -> bytes:
        heading = heading_of(after) | {"length": max(_length(before), _length(after)), "earlier_tempo": before.tempo}
        return _with_list(heading, "parts", map(_compared, compare(before, after))).encode()

    return Response(body=await crunch(answer))


def heading_of(midi: Midi) -> Json:
    return {
        "length": _length(midi),
        "bar": bar_length(midi.meter),
        "meter": "{}/{}".format(*midi.meter),
        "tempo": midi.tempo,
        "has_tempo": bool(midi.tempos),
        "pads": DRUMS,
    }


def _length(midi: Midi) -> float:
    return midi.bars * bar_length(midi.meter)


def about_part(part: Part) -> Json:
    return {
        "number": part.number,
        "label": part.label,
        "channel": part.channel,
        "count": part.count,
        "drums": part.is_drums,
    }


def _compared(part: PartComparison) -> str:
    marked = {
        Mark.KEPT: part.kept,
        Mark.REMOVED: [*part.removed, *(old for old, _ in part.changed)],
        Mark.ADDED: [*part.added, *(new for _, new in part.changed)],
    }
    about = about_part(next(side for side in (part.after, part.before) if side)) | {
        "was": part.before and part.before.label,
        "gone": part.after is None,
        "transposed": part.transposed,
        "shifted": part.shifted,
        "counts": part.counts,
    }
    rows = (
        _row(note.pitch, note.start / TICKS, note.length / TICKS, note.velocity, mark)
        for mark, notes in marked.items()
        for note in notes
    )
    return _with_list(about, "notes", rows)


def _row(pitch: int, start: float, duration: float, velocity: float, mark: Mark) -> str:
    return f"[{pitch},{start:.9g},{duration:.6g},{velocity},{mark:d}]"


def _with_list(fields: Json, key: str, encoded: Iterable[str]) -> str:
    """JSON whose long list is written an item at a time, since `crunch` cannot pause inside one `dumps`."""
    return f'{json.dumps(fields)[:-1]},"{key}":[{",".join(encoded)}]}}'
