"""The part before the colon. Pitches and pads add up; every other term narrows the selection."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from ..notes import EPSILON, NUMBER, PITCHES, MusicError, Note, as_typed, parse_pitch
from ..pads import find_pads
from ..time import bar_length, beat_length, parse_position
from .arguments import LENGTH, Context

Test = Callable[[Note], bool]
Range = tuple[float, float]

_NEAR = 1 / 16  # beats: a played note this close to a beat or a bar line belongs to it
_TO = r" ?(?:-|to|\.\.) ?"
_PITCH = r"[a-g][#b]?-?[0-9]"
_PLACE = rf"-?[0-9]{{1,6}}\|{NUMBER}"
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_SIGN = r" ?(<=|>=|<|>|=|) ?"
_TERM = re.compile(
    rf"(?<![^\s,])(?:bars? ?(?P<bars>-?[0-9]{{1,6}}(?:(?:{_TO}|, ?| and )-?[0-9]{{1,6}})*+)"
    rf"|(?:bars? )?(?P<places>{_PLACE}{_TO}{_PLACE})"
    rf"|(?:on )?beats? (?P<beats>{NUMBER}(?:(?:{_TO}|,? | and ){NUMBER})*+)"
    rf"|(?P<offbeats>off-?beats?)|(?P<onbeats>on-?beats?)|(?P<muted>muted)|(?P<edge>top|bottom)(?: notes?)?(?! ?tom)"
    rf"|(?:velocity|vel|v)(?P<velocity>{_SIGN}{NUMBER}(?:{_TO}{NUMBER})?)|(?:length|len)(?P<length>{_SIGN}{LENGTH})"
    rf"|(?:pitch ?)?(?P<pitches>{_PITCH}{_TO}{_PITCH}|[<>]=? ?{_PITCH}))(?![^\s,])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Selection:
    test: Test
    span: Range | None  # the stretch of time that was named
    terms: int = 1  # that narrow one another


def select(text: str, notes: list[Note], context: Context) -> Selection:
    if text.casefold() in {as_typed(name).casefold() for name in (context.pads or {}).values()}:
        pitches = find_pads(text, context.pads)
        return Selection(lambda note: note.pitch in pitches, None)
    wanted, *unwanted = re.split(r"\b(?:not|except)\b", text, flags=re.IGNORECASE)
    selection = _terms(wanted, notes, context)
    excluded = [_exclusion(part.strip(), notes, context) for part in unwanted]
    return Selection(lambda note: selection.test(note) and not any(test(note) for test in excluded), selection.span)


def _exclusion(text: str, notes: list[Note], context: Context) -> Test:
    is_grouped = text.startswith("(") and text.endswith(")")
    selection = _terms(text[1:-1] if is_grouped else text, notes, context)
    if not selection.terms:
        raise MusicError("Say what to leave out, as in `not kick`.")
    if selection.terms > 1 and not is_grouped:
        raise MusicError(
            "It is unclear how far `not` reaches. Put it last, as in `bars 1-2 not kick`, "
            "or group what it leaves out, as in `not (kick bars 1-2)`."
        )
    return selection.test


def _terms(text: str, notes: list[Note], context: Context) -> Selection:
    tests: list[Test] = []
    pitches: set[int] = set()
    spans: list[Range] = []
    bounds: list[set[int]] = []
    edges: set[int] = set()
    beats: list[str] = []
    for match in _TERM.finditer(text):
        kind = match.lastgroup or ""
        value = match[kind].lower()
        if kind == "pitches" and value[0] in "<>":
            bounds.append(set(_pitches(value)))
        elif kind == "pitches":
            pitches.update(_pitches(value))
        elif kind in ("bars", "places"):
            spans += _spans(kind, value, context)
        elif kind == "edge":
            edges.add(-1 if value == "top" else 0)
        elif kind == "beats":
            beats.append(value)
        else:
            tests.append(_test(kind, value, context))
    for part in re.split(r",|(?<!\S)(?:and|in|\+|&)(?!\S)", _TERM.sub(",", text)):
        name = part.strip()
        if name.lower() not in ("", "all", "notes", "all notes", "everything", "*"):
            is_notes = re.fullmatch(rf"{_PITCH}(?: {_PITCH})+", name, re.IGNORECASE)
            pitches.update(map(parse_pitch, name.split()) if is_notes else find_pads(name, context.pads))
    if bounds:
        # `>C1 <C3` is what lies between them, and `<C1 >C3` what lies outside.
        pitches |= set.intersection(*bounds) or set.union(*bounds)
    if beats:
        tests.append(_test("beats", " ".join(beats), context))
    if pitches:
        tests.append(lambda note: note.pitch in pitches)
    if spans:
        tests.append(lambda note: any(low <= note.start + _NEAR - EPSILON < high for low, high in spans))
    if edges:
        outer = {id(chord[edge]) for chord in chords(notes) for edge in edges}
        tests.append(lambda note: id(note) in outer)
    span = (min(low for low, _ in spans), max(high for _, high in spans)) if spans else None
    return Selection(lambda note: all(test(note) for test in tests), span, len(tests))


def chords(notes: list[Note]) -> list[list[Note]]:
    """Notes struck together, in time order, each group from the lowest up."""
    groups: list[list[Note]] = []
    for note in sorted(notes, key=lambda note: note.start):
        if not groups or note.start - groups[-1][0].start > _NEAR:
            groups.append([])
        groups[-1].append(note)
    return [sorted(group, key=lambda note: note.pitch) for group in groups]


def _ordered(low: float, high: float) -> Range:
    if high < low:
        raise MusicError("Write a range from low to high.")
    return low, high


def _ranges(text: str) -> list[Range]:
    pairs = re.findall(rf"(-?{NUMBER})(?:{_TO}(-?{NUMBER}))?", text)
    return [_ordered(float(low), float(high or low)) for low, high in pairs]


def _pitches(text: str) -> list[int]:
    first, *last = map(parse_pitch, re.findall(_PITCH, text))
    if last:
        return list(range(min(first, last[0]), max(first, last[0]) + 1))
    found = [pitch for pitch in PITCHES if _COMPARE[text[: 1 + ("=" in text)]](pitch, first)]
    if not found:
        raise MusicError("No note lies there.")
    return found


def _spans(kind: str, text: str, context: Context) -> list[Range]:
    if kind == "bars":
        bar = bar_length(context.meter)
        return [((low - 1) * bar, high * bar) for low, high in _ranges(text)]
    first, last = re.split(rf"(?<=[0-9]){_TO}", text, maxsplit=1)
    return [_ordered(parse_position(first, context.meter), parse_position(last, context.meter))]


def _test(kind: str, text: str, context: Context) -> Test:
    beat, bar = beat_length(context.meter), bar_length(context.meter)
    if kind == "muted":
        return lambda note: note.mute
    if kind in ("onbeats", "offbeats"):
        return lambda note: (abs(math.remainder(note.start, beat)) <= _NEAR) == (kind == "onbeats")
    if kind == "beats":
        places = [((low - 1) * beat, (high - 1) * beat) for low, high in _ranges(text)]
        if not all(low >= 0 and high < bar for low, high in places):
            raise MusicError(f"Beats count from 1 in each bar, which has {context.meter[0]}.")
        return lambda note: any((note.start - low + _NEAR) % bar <= high - low + 2 * _NEAR for low, high in places)
    amount = text.lstrip("<>= ")
    compare = _COMPARE[text.removesuffix(amount).strip() or "="]
    if kind == "length":
        length = round(context.length(amount), 4)
        return lambda note: bool(compare(round(note.duration, 4), length))
    low, high = _ranges(amount)[0]
    if high > low and compare is not operator.eq:
        raise MusicError("Write either a limit, as in vel>40, or a range, as in vel 40-80.")
    return lambda note: low <= note.velocity <= high if high > low else bool(compare(round(note.velocity), low))
