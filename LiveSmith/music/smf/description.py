"""A MIDI file in words and note text, within a budget."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ..notation import format_notes
from ..notes import EPSILON, Note, pitch_name
from ..pads import Pads
from ..time import Meter, bar_length, format_position
from .contents import BEND, KEY_PRESSURE, PRESSURE, PROGRAM, Midi, Part
from .names import CONTROLLERS, DRUMS, instrument

T = TypeVar("T")

BUDGET = 6000
"""Characters of note text."""
MOST_PARTS = 32
MOST_CONTROLS = 8
MOST_LISTED = 12
LONGEST_LYRICS = 600
_OTHERS = {BEND: "pitch bend", PRESSURE: "aftertouch", KEY_PRESSURE: "key aftertouch", PROGRAM: "program"}


def describe_midi(
    midi: Midi,
    ref: str = "",
    budget: int = BUDGET,
    parts: Sequence[Part] = (),
    span: tuple[float, float] | None = None,
    kits: Mapping[str, Pads] | None = None,
) -> str:
    """`ref` is what a model calls the file, such as "f1". With `parts` or a `span`, controllers are given in more
    detail. A budget of 0 leaves the notes out. `kits` are pad names by a part's label, in place of General MIDI's.
    On Live's thread, `crunch` it."""
    closely, (start, end) = bool(parts or span), span or (0, math.inf)
    chosen = list(parts or midi.parts)
    listed = chosen[:MOST_PARTS]
    texts: dict[Part, tuple[str, int | None]] = {}
    # The small parts go first, and what they leave goes to the large.
    for done, part in enumerate(sorted(listed, key=lambda part: len(part.within(part.starts, start, end)))):
        pads = (kits or {}).get(part.label) or (DRUMS if part.is_drums else None)
        texts[part] = _notes(part, midi.meter, pads, start, end, budget // (len(listed) - done))
        budget -= len(texts[part][0])
    lines = _heading(midi)
    for part in listed:
        text, cut = texts[part]
        lines += [_about(part), *_controls(part, midi.meter, start, end, closely), text]
        lines += [f"(not shown from bar {cut} on)"] if cut and text else []
    if len(chosen) > len(listed):
        lines.append(f"...and {len(chosen) - len(listed)} more parts")
    if ref and (len(chosen) > len(listed) or any(cut for _, cut in texts.values())):
        lines.append(f'More: look at "{ref}/part N" with bars, as in 9-17.')
    if ref and midi.parts and not closely:
        lines.append(
            f'Step {{"do":"add_midi","source":"{ref}"}} puts it on new tracks; add parts, bars or at to choose.'
        )
    return "\n".join(line for line in lines if line)


def _heading(midi: Midi) -> list[str]:
    meter = midi.meter

    def marks(name: str, found: Sequence[tuple[float, T]], say: Callable[[T], str]) -> str:
        words = [f"{say(value)} at {format_position(beat, meter)}" for beat, value in found[:MOST_LISTED]]
        more = f" and {len(found) - MOST_LISTED} more" if len(found) > MOST_LISTED else ""
        return f"{name}: {', '.join(words)}{more}" if found else ""

    facts = [f"{midi.bars} bar{'s' * (midi.bars > 1)} of {meter[0]}/{meter[1]}"]
    facts += [f"{midi.tempo:g} BPM"] if midi.tempos else []
    facts += [f"key signature {midi.keys[0][1]}"] if midi.keys else []
    facts += ["format 2 (each track is a sequence of its own)"] if midi.format == 2 else []
    facts += [] if midi.parts else ["no notes"]
    return [
        f"MIDI, {', '.join(facts)}",
        marks("Tempo changes", midi.tempos[1:], lambda tempo: f"{tempo:g}"),
        marks("Meter changes (bars here stay in the first)", midi.meters[1:], lambda m: f"{m[0]}/{m[1]}"),
        marks("Key changes", midi.keys[1:], str),
        marks("Markers", midi.markers, lambda text: f'"{text.strip()}"'),
        midi.lyrics and f"Lyrics: {midi.lyrics[:LONGEST_LYRICS]}{'...' * (len(midi.lyrics) > LONGEST_LYRICS)}",
    ]


def _about(part: Part) -> str:
    used = [pitch for pitch in range(128) if _holds(part, pitch)]
    facts = [f"track {part.track}", f"channel {part.channel}"]
    facts += [part.instrument] if part.instrument not in ("", part.label) else []
    facts += [f"{part.count} note{'s' * (part.count > 1)}", f"{pitch_name(used[0])} to {pitch_name(used[-1])}"]
    return f'Part {part.number} "{part.label}": {", ".join(facts)}'


def _holds(part: Part, pitch: int) -> bool:
    return pitch in part.pitches


def _controls(part: Part, meter: Meter, start: float, end: float, closely: bool) -> list[str]:
    said = []
    for number, control in sorted(part.controls.items(), key=lambda pair: -len(pair[1].ticks)):
        indices = part.within(control.ticks, start, end)
        if not indices or (number == PROGRAM and len(control.ticks) == 1):
            continue
        name = _OTHERS.get(number) or f"CC{number} {CONTROLLERS.get(number, '')}".strip()
        say = instrument if number == PROGRAM and not part.is_drums else str
        most = 2 * MOST_LISTED if closely else 3
        if len(indices) <= most or closely:
            shown = indices[:: math.ceil(len(indices) / most)]
            events = [(say(control.values[at]), control.ticks[at] / part.resolution) for at in shown]
            words = [f"{value} at {format_position(beat, meter)}" if beat else value for value, beat in events]
            thinned = f" ({len(shown)} of {len(indices)} events)" if len(shown) < len(indices) else ""
            said.append(f"{name}{thinned} {', '.join(words)}")
        else:
            values = set(value for value in control.values[indices.start : indices.stop])  # noqa: C401  # A generator lets `crunch` pause.
            said.append(f"{name} {min(values)} to {max(values)} ({len(indices)} events)")
        if len(said) == MOST_CONTROLS * (1 + closely):
            said.append("...")
            break
    return [f"Controls: {'; '.join(said)}"] if said else []


def _notes(
    part: Part, meter: Meter, pads: Pads | None, start: float, end: float, budget: int
) -> tuple[str, int | None]:
    """As many whole bars as fit, and the first bar that does not."""
    indices, bar = part.within(part.starts, start, end), bar_length(meter)
    # Repeats cost next to nothing, so more notes than characters may fit.
    count = min(len(indices), 2 * budget)
    while True:
        cut = None
        if count < len(indices):
            cut = int(part.starts[indices[count]] / part.resolution / bar + EPSILON) + 1
            count = len(part.within(part.starts, start, (cut - 1) * bar)) or count
        text = format_notes(_plain(part, indices[:count]), meter, pads) if count else ""
        if len(text) <= budget:
            return text, cut
        count = min(count - 1, int(0.95 * count * budget / len(text)))


def _plain(part: Part, indices: range) -> list[Note]:
    """Without release velocities, which double the text of a played part and which a model has no use for."""
    return [Note(note.pitch, note.start, note.duration, note.velocity) for note in part.each(indices)]
