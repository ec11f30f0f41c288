"""Each operation takes the selected notes and gives back what replaces them."""

import math
import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..harmony.scales import NOTE_NAME, Key, parse_key, parse_mode
from ..notes import EPSILON, MAX_NOTES, NUMBER, TICKS, MusicError, Note, settle
from ..time import bar_length
from .arguments import LENGTH, SIGNED, Arguments
from .selectors import Range, chords

_VELOCITY = r"(?:velocity|vel|v)[ =]*"
_KEY = rf"{NOTE_NAME}(?:m| [a-z][a-z #.-]*)?"


@dataclass(frozen=True)
class Job:
    notes: list[Note]
    others: list[Note]
    span: Range | None
    args: Arguments

    def frame(self) -> Range:
        """The time that was selected, or else the clip's range, or else the whole bars that hold the notes."""
        context, bar = self.args.context, bar_length(self.args.context.meter)
        every = self.notes + self.others
        start = math.floor(min((note.start for note in every), default=0) / bar + EPSILON) * bar
        end = math.ceil(max((note.end for note in every), default=0) / bar - EPSILON) * bar
        return self.span or (
            start if context.start is None else context.start,
            end if context.end is None else context.end,
        )

    def scale(self, label: str) -> tuple[int, tuple[int, ...]]:
        if named := self.args.take(rf"{label} ({_KEY})"):
            key = parse_key(named[1])
            return key.tonic, key.intervals
        return self.args.context.root, self.args.context.scale


def _degree(pitch: int, root: int, scale: tuple[int, ...]) -> tuple[int, int]:
    """The scale step at or below a pitch, counted through the octaves, and the semitones left over."""
    octave, interval = divmod(pitch - root, 12)
    step = bisect_left(scale, interval + 1) - 1
    return octave * len(scale) + step, interval - scale[step]


def _pitch(degree: int, root: int, scale: tuple[int, ...]) -> int:
    octave, step = divmod(degree, len(scale))
    return root + 12 * octave + scale[step]


def _loudness(note: Note, velocity: float) -> Note:
    return replace(note, velocity=min(127, max(1, velocity)))


def transpose(job: Job) -> list[Note]:
    job.args.refuse("to", "It moves notes by an amount; `mode` changes their key.")
    sign = -1 if job.args.take("down|lower") else 1
    job.args.take("up|higher")
    match = job.args.need(r"([-+]?[0-9]{1,3}) ?(?:st|semitones?|(oct(?:aves?)?)|((?:scale )?(?:steps?|degrees?)))?")
    amount = int(match[1]) if sign > 0 else -abs(int(match[1]))
    if not match[3]:
        return [replace(note, pitch=note.pitch + amount * (12 if match[2] else 1)) for note in job.notes]
    root, scale = job.scale("in")
    places = (_degree(note.pitch, root, scale) for note in job.notes)
    return [
        replace(note, pitch=_pitch(degree + amount, root, scale) + extra)
        for note, (degree, extra) in zip(job.notes, places, strict=True)
    ]


def mode(job: Job) -> list[Note]:
    source, _, target = f" {job.args.rest().lower()}".rpartition(" to ")
    root, scale = job.args.context.root, job.args.context.scale
    if source := source.strip().removeprefix("from "):
        key = parse_key(source)
        root, scale = key.tonic, key.intervals
    try:
        goal = Key(root, parse_mode(target))
    except MusicError:
        goal = parse_key(target)
    if not source and goal.tonic != root:
        raise MusicError("The Set's scale has another root, so name the key that the notes are in.")
    if len(goal.intervals) != len(scale):
        raise MusicError("The two scales need the same number of notes; `snap` fits notes to any scale.")
    lift = (goal.tonic - root + 6) % 12 - 6
    shifts = {old: new - old for old, new in zip(scale, goal.intervals, strict=True)}
    return [replace(note, pitch=note.pitch + lift + shifts.get((note.pitch - root) % 12, 0)) for note in job.notes]


def snap(job: Job) -> list[Note]:
    job.args.take("(?:to )?scale")
    root, scale = job.scale("(?:to|in)")
    shifts = {at: min((step - at for step in (*scale, 12)), key=abs) for at in range(12)}
    return [replace(note, pitch=note.pitch + shifts[(note.pitch - root) % 12]) for note in job.notes]


def _in_bar(job: Job, note: Note) -> tuple[float, float]:
    """A grid starts afresh at each bar line, which matters in 7/8."""
    bar = bar_length(job.args.context.meter)
    return note.start % bar, bar


def quantise(job: Job) -> list[Note]:
    grid, amount = job.args.grid(), job.args.percent(0, 100, 100)
    notes = []
    for note in job.notes:
        at, bar = _in_bar(job, note)
        gap = min(math.floor(at / grid + 0.5) * grid - at, bar - at, key=abs)
        notes.append(replace(note, start=note.start + gap * amount) if abs(gap) > EPSILON else note)
    return notes


def swing(job: Job) -> list[Note]:
    """Time is bent inside each pair of steps, so played notes keep their feel and their order."""
    grid, ratio = job.args.grid(), job.args.percent(50, 80, 58)
    notes = []
    for note in job.notes:
        at, bar = _in_bar(job, note)
        phase = at % (2 * grid)
        is_paired = at - phase + 2 * grid < bar + EPSILON
        notes.append(replace(note, start=note.start + is_paired * (grid - abs(phase - grid)) * (2 * ratio - 1)))
    return notes


def humanise(job: Job) -> list[Note]:
    args = job.args
    args.either_way()
    rng = random.Random(args.number(r"seed[ =]*([0-9]{1,15})", 0, 1e15, 0))
    time, velocity = args.take(f"({LENGTH})"), args.take(rf"{_VELOCITY}({NUMBER})")
    velocity = velocity or args.take(rf"({NUMBER}) ?vel(?:ocity)?")
    reach = args.context.length(time[1].lower() if time else "0ms" if velocity else "10ms")
    spread = int(float(velocity[1])) if velocity else 0 if time else 8
    starts = defaultdict(list)
    for note in sorted(job.notes + job.others, key=lambda note: note.start):
        starts[note.pitch].append(note.start)
    first, last = replace(job, span=None).frame()
    notes = []
    for note in job.notes:
        # Less than halfway to a neighbour, so none collide; and never over the clip's edge, where it would not play.
        row = starts[note.pitch]
        at = bisect_left(row, note.start)
        early = min(reach, (note.start - row[at - 1]) * 0.45 if at else reach)
        late = min(reach, (row[at + 1] - note.start) * 0.45 if at + 1 < len(row) else reach)
        early = min(early, note.start - first) if note.start >= first else early
        late = min(late, (last - note.start) * 0.9) if note.start < last else late
        moved = replace(note, start=note.start + rng.uniform(-early, late))
        notes.append(_loudness(moved, note.velocity + rng.randint(-spread, spread)))
    return notes


def shift(job: Job) -> list[Note]:
    job.args.refuse("to", "It moves notes by an amount, not to a place.")
    is_early = job.args.take("earl(?:y|ier)|back|left")
    job.args.take("later?|forward|right")
    match = job.args.need(rf"([-+]?)({LENGTH})")
    amount = job.args.context.length(match[2].lower()) * (-1 if is_early or match[1] == "-" else 1)
    return [replace(note, start=note.start + amount) for note in job.notes]


def stretch(job: Job) -> list[Note]:
    factor = job.args.percent(0, 6400, 0) or job.args.number(rf"[x*]?({NUMBER})x?", 1 / 64, 64)
    origin = job.frame()[0]
    return [replace(n, start=origin + (n.start - origin) * factor, duration=n.duration * factor) for n in job.notes]


def reverse(job: Job) -> list[Note]:
    """Notes outside the frame, such as a pickup, stay where they are."""
    start, end = job.frame()
    return [
        replace(note, start=max(start, start + end - note.end))
        if job.span or start - EPSILON <= note.start < end
        else note
        for note in job.notes
    ]


def legato(job: Job) -> list[Note]:
    groups = chords(job.notes)
    ends = [min(note.start for note in group) for group in groups[1:]]
    held = [replace(n, duration=end - n.start) for group, end in zip(groups, ends, strict=False) for n in group]
    return held + (groups[-1] if groups else [])


def length(job: Job) -> list[Note]:
    job.args.refuse("by", "Give the new length, or its share of the old one.")
    if factor := job.args.percent(0, 6400, 0):
        return [replace(note, duration=note.duration * factor) for note in job.notes]
    duration = job.args.length()
    return [replace(note, duration=duration) for note in job.notes]


def velocity(job: Job) -> list[Note]:
    args = job.args
    if args.take("range"):
        reach = args.number(f"({SIGNED})", -127, 127)
        return [replace(note, velocity_deviation=reach) for note in job.notes]
    if args.take("ramp"):
        return ramp(job)
    args.refuse(rf"by {NUMBER} ?%?", "Say which way, with + or -.")
    args.refuse(rf"(?:±|\+/?-) ?{NUMBER}", "For random changes, use `humanise vel 10`.")
    match = args.need(rf"([-+x*]?)({NUMBER}) ?(%?)")
    sign, amount = match[1], float(match[2])
    if sign in ("x", "*") or match[3]:
        factor = amount if not match[3] else 1 + float(sign + match[2]) / 100 if sign in ("+", "-") else amount / 100
        return [_loudness(note, round(note.velocity * factor)) for note in job.notes]
    if not sign and not 1 <= amount <= 127:
        raise MusicError("Velocity runs from 1 to 127.")
    return [_loudness(note, note.velocity + float(sign + match[2]) if sign else amount) for note in job.notes]


def ramp(job: Job) -> list[Note]:
    job.args.take("velocity|vel")
    job.args.take("from")
    match = job.args.need(rf"({NUMBER})(?: ?(?:to|->|-|\.\.) ?| )({NUMBER})")
    low, high = float(match[1]), float(match[2])
    if not (1 <= low <= 127 and 1 <= high <= 127):
        raise MusicError("Velocity runs from 1 to 127.")
    first = min((note.start for note in job.notes), default=0)
    width = max((note.start for note in job.notes), default=0) - first or 1
    return [_loudness(note, round(low + (high - low) * (note.start - first) / width)) for note in job.notes]


def chance(job: Job) -> list[Note]:
    probability = job.args.percent(0, 100)
    return [replace(note, probability=probability) for note in job.notes]


def arpeggiate(job: Job) -> list[Note]:
    """The first use of each note keeps its id. A single note is left as it is."""
    order = (job.args.take(r"(up[ -]?down|down|up)") or ("", "up"))[1].lower()
    step = job.args.grid()
    groups = chords(job.notes)
    starts = [min(note.start for note in group) for group in groups]
    notes: list[Note] = []
    for group, start, limit in zip(groups, starts, [*starts[1:], math.inf], strict=False):
        if len(group) == 1:
            notes += group
            continue
        end = min(limit, max(note.end for note in group))
        count = max(1, round((end - start) / step))
        if len(notes) + count > MAX_NOTES:
            raise MusicError(f"That makes over {MAX_NOTES:,} notes. Use a longer step.")
        cycle = group if order == "up" else group[::-1] if order == "down" else group + group[-2:0:-1]
        for at in range(count):
            note, onset = cycle[at % len(cycle)], start + at * step
            own = note.id if at < len(group) else None
            notes.append(replace(note, start=onset, duration=min(step, end - onset), id=own))
    return notes


def strum(job: Job) -> list[Note]:
    is_down = job.args.take("down")
    job.args.take("up")
    gap = job.args.length(job.args.context.length("20ms"))
    notes = []
    for group in chords(job.notes):
        for at, note in enumerate(group[::-1] if is_down else group):
            delay = min(at * gap, note.duration * 0.9)
            notes.append(replace(note, start=note.start + delay, duration=note.duration - delay))
    return notes


def clean(job: Job) -> list[Note]:
    """Mend before dropping, so that pieces which add up to a note survive, and a second run finds nothing."""
    args = job.args
    quietest = args.number(rf"{_VELOCITY}({NUMBER})", 0, 127, 20)
    gap = args.length(args.context.length("30ms"), "gap[ =]*")
    shortest = args.length(args.context.length("40ms"), "(?:(?:length|len)[ =]*)?")
    mended: list[Note] = []
    for note in sorted(job.notes, key=lambda note: (note.pitch, note.mute, note.start)):
        if note.velocity < quietest:
            continue
        last = mended[-1] if mended else None
        if last and (last.pitch, last.mute) == (note.pitch, note.mute):
            is_double = note.start - last.start < max(gap, 1 / TICKS)
            is_piece = note.start - last.end < gap and min(note.duration, last.duration) < shortest - EPSILON
            if is_double or is_piece:
                duration = max(last.end, note.end) - last.start
                mended[-1] = replace(last, duration=duration, velocity=max(last.velocity, note.velocity))
                continue
        mended.append(note)
    whole = [note for note in mended if note.duration >= shortest - EPSILON]
    return [note for note in settle(whole) if note.duration >= shortest - EPSILON]


@dataclass(frozen=True)
class Operation:
    run: Callable[[Job], list[Note]]
    names: str
    examples: tuple[str, ...]
    meaning: str = ""


OPERATIONS = (
    Operation(
        transpose,
        "transpose",
        ("+2", "-1 oct", "+2 steps", "-1 steps in A minor"),
        "semitones, octaves, or steps of the Set's scale or a named one",
    ),
    Operation(mode, "mode", ("dorian", "C major to C minor"), "moves each degree; from the Set's scale unless named"),
    Operation(snap, "snap", ("", "to D dorian"), "to the nearest pitch of a scale"),
    Operation(quantise, "quantise quantize", ("1/16", "1/8t 50%"), "starts only"),
    Operation(swing, "swing", ("1/16 58%",), "50% is straight and 67% triplets; it adds to any swing already there"),
    Operation(humanise, "humanise humanize", ("10ms vel 12 seed 1", "vel 8"), "the most that a note changes"),
    Operation(shift, "shift move nudge", ("+1/16", "-10ms", "+2 bars")),
    Operation(stretch, "stretch", ("x2", "50%"), "from the start of the selected time or the clip, whose loop stays"),
    Operation(reverse, "reverse", ("",), "within the selected time or the clip"),
    Operation(legato, "legato", ("",), "each note lasts until the next selected one"),
    Operation(length, "length duration", ("1/16", "50%")),
    Operation(velocity, "velocity vel", ("90", "+10", "80%", "range 20")),
    Operation(ramp, "ramp", ("40 to 110",), "velocity, from the first selected note to the last"),
    Operation(chance, "chance probability", ("50%",)),
    Operation(arpeggiate, "arpeggiate arp", ("1/16 up", "1/8 down", "1/16 updown")),
    Operation(strum, "strum", ("20ms up", "1/64 down"), "the time between notes; up starts from the lowest"),
    Operation(lambda job: [replace(note, mute=True) for note in job.notes], "mute", ("",)),
    Operation(lambda job: [replace(note, mute=False) for note in job.notes], "unmute", ("",)),
    Operation(lambda job: [], "delete remove", ("",)),
    Operation(
        clean,
        "clean",
        ("", "vel 20 length 40ms gap 30ms"),
        "for converted MIDI: drops quieter notes, joins doubles and fragments across the gap, drops what is still "
        "shorter, and trims overlaps; these are the defaults",
    ),
)
