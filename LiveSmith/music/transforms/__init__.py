"""Short scripts that change notes, so that a model never rewrites a performance to alter it."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ..notes import (
    EPSILON,
    MAX_NOTES,
    PITCH_RANGE,
    PITCHES,
    TICKS,
    MusicError,
    Note,
    pitch_name,
    quote,
    settle,
    statements,
)
from ..time import MAX_BARS, bar_length, format_position
from .arguments import Arguments, Context
from .operations import OPERATIONS, Job, Operation
from .selectors import select

__all__ = ["BRIEF", "GUIDE", "Context", "transform"]

MAX_CHARACTERS = 4000
MAX_STEPS = 64

_BY_NAME = {name: operation for operation in OPERATIONS for name in operation.names.split()}
_NEXT_OPERATION = re.compile(rf"(?:,? then|,| and) (?=(?:{'|'.join(_BY_NAME)})\b)", re.IGNORECASE)


def _usage(operation: Operation) -> str:
    return " | ".join(f"{operation.names.split()[0]} {example}".strip() for example in operation.examples)


BRIEF = """\
Transforms change existing notes: `selection: operation`, with ; between steps. No selection means all notes.
  hats: humanise 10ms vel 12 seed 1; bars 3-4 C3-C5: transpose +2; quantise 1/16 50%
Select by pad, note, C1-B2, bars 3-4 (both included), beats 2 4, offbeats, vel<40, length<1/16, top, not kick.
Also: transpose -1 steps, mode C major to minor, swing 1/16 58%, shift -1/16, stretch x2, reverse, legato, length 50%, \
velocity +10, ramp 40 to 110, chance 50%, arpeggiate 1/16 up, strum 20ms, mute, delete, clean.\
"""

GUIDE = "\n".join(
    [
        BRIEF,
        "",
        "Pads and pitches add up (kick, snare; <C2), and a word such as hats takes every pad that it fits. Other terms "
        "narrow: bars 1,3; 2|3-4|1 (up to 4|1); beats 1 2.5; onbeats; vel 40-80; top or bottom of each chord; muted; "
        ">C1 <C3; last, not kick or not (kick beat 1). "
        "A played note within 1/64 of a beat or bar line counts as on it. Each step starts again from all "
        "notes; `hats: quantise 1/16, velocity -10` selects once for both.",
        "Only delete, clean and arpeggiate lose notes. A step that would put two on one pitch and start is an error.",
        "",
        *(_usage(operation) + f" ({operation.meaning})" * bool(operation.meaning) for operation in OPERATIONS),
    ]
)


def transform(notes: Iterable[Note], script: str, context: Context) -> list[Note]:
    """The notes as Live will hold them afterwards, by start and pitch. Those that a step makes have no id."""
    steps = [step for _, step in statements(script[: MAX_CHARACTERS + 1])]
    if len(script) > MAX_CHARACTERS or len(steps) > MAX_STEPS:
        raise MusicError(f"A transform takes at most {MAX_STEPS} steps and {MAX_CHARACTERS:,} characters.")
    if not steps:
        raise MusicError("The transform is empty. Write one such as `quantise 1/16`.")
    result = settle(notes)
    for step in steps:
        try:
            result = _step(result, step, context)
        except MusicError as error:
            raise MusicError(f"In {quote(step)}: {error}") from None
    return settle(result)


def _step(notes: list[Note], step: str, context: Context) -> list[Note]:
    selector, _, body = step.rpartition(":")
    if selector.strip().lower() in _BY_NAME and body.strip().partition(" ")[0].lower() not in _BY_NAME:
        selector, body = "", f"{selector} {body}"
    selection = select(selector.strip(), notes, context)
    chosen: list[Note] = []
    others: list[Note] = []
    for note in notes:
        (chosen if selection.test(note) else others).append(note)
    for part in _NEXT_OPERATION.split(body.strip()):
        name, _, words = part.partition(" ")
        operation = _BY_NAME.get(name.lower())
        if operation is None:
            known = ", ".join(operation.names.split()[0] for operation in OPERATIONS)
            raise MusicError(f"{quote(name)} is not an operation. Write `selection: operation` with one of {known}.")
        args = Arguments(words, context)
        try:
            chosen = operation.run(Job(chosen, others, selection.span, args))
            args.finish()
        except MusicError as error:
            raise MusicError(f"{error} It goes `{_usage(operation)}`, and a selection goes before a colon.") from None
    _check(chosen, others, context)
    return sorted(others + chosen, key=lambda note: (note.start, note.pitch))


def _check(chosen: list[Note], others: list[Note], context: Context) -> None:
    farthest = MAX_BARS * bar_length(context.meter)
    for note in chosen:
        if note.pitch not in PITCHES:
            where = format_position(note.start, context.meter)
            raise MusicError(f"The note at {where} would go out of range: {PITCH_RANGE}. Select fewer or move less.")
        if not (-farthest < note.start < note.end < farthest and note.duration * TICKS > 0.01):
            raise MusicError(f"A note would have no length or pass bar {MAX_BARS}. Use a milder amount.")
    every = others + chosen
    if len(every) > MAX_NOTES:
        raise MusicError(f"That makes over {MAX_NOTES:,} notes. Select fewer.")
    pairs = pairwise(sorted(every, key=lambda note: (note.pitch, note.start)))
    if lost := [b for a, b in pairs if a.pitch == b.pitch and b.start - a.start < EPSILON]:
        raise MusicError(
            f"Live would drop {len(lost)} of the notes, because two of one pitch would start together, "
            f"as {pitch_name(lost[0].pitch)} at {format_position(lost[0].start, context.meter)}. "
            "Use a finer grid or another amount (such as 90%), select other notes, "
            "or first `delete` or `clean` those in the way."
        )
