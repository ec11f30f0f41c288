"""`generate`: chords, a bass line or an arpeggio, in a clip of its own."""

import contextlib
import math
import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from ...host.crunch import paced
from ...liveset.clips import pad_names
from ...liveset.names import address, bar, listing, title
from ...liveset.nodes import Kind, Node, Role, SetError
from ...liveset.parts import Part, Stretch, part_of, split_range, unpitched
from ...music import harmony
from ...music.harmony import Chord, Span
from ...music.harmony.parts import ARPEGGIOS, BASS_LINES
from ...music.harmony.steps import check_count
from ...music.harmony.voicing import VOICINGS
from ...music.notes import EPSILON, MusicError, Note, parse_pitch
from ...music.pads import find_pads
from ...music.time import bar_length
from ...workshop import Workshop
from ..action import action
from ..arguments import Text, Values
from ..change import Change
from ..clips.rearrangement import require_measured
from ..clips.timeline import overlapping
from ..draft import Draft, Place
from ..notes import change_notes
from ..permissions import Risk, Scope
from ..properties import set_values
from ..tracks import track_of
from .clips import add_midi_clip

MOST_NAMED = 16
"""Chords in a clip's name, or in the preview."""
MOST_REMEMBERED = 256
FLAM = 1 / 16
"""Beats within which two onsets are one hit."""


@dataclass(frozen=True)
class Chart:
    """Chords from 0, and where they came from."""

    spans: list[Span]
    length: float
    source: Part | None = None
    start: float = 0


class Written:
    """The chords behind the parts that were generated lately, since the notes of Dm9 are also those of Fmaj13.

    A part is known by its set of pitches, which outlasts renaming, copying, looping and changes of feel.
    """

    def __init__(self, _: Workshop) -> None:
        self._chords: dict[frozenset[int], dict[frozenset[int], Chord]] = {}

    def remember(self, notes: list[Note], spans: list[Span]) -> None:
        chords = (span.chord for span in spans)
        self._chords[_pitches(notes)] = dict(zip(_tones(notes, spans), chords, strict=True))
        if len(self._chords) > MOST_REMEMBERED:
            del self._chords[next(iter(self._chords))]

    def chords(self, notes: list[Note]) -> dict[frozenset[int], Chord]:
        """By the pitch classes that were played for each."""
        return self._chords.get(_pitches(notes), {})


def _tones(notes: list[Note], spans: list[Span]) -> list[frozenset[int]]:
    """The pitch classes that are struck in each span. A note may come a little early."""
    starts, tones = [span.start for span in spans], [set[int]() for _ in spans]
    for note in notes if spans else ():
        tones[max(bisect_right(starts, note.start + min(FLAM, note.duration / 2)) - 1, 0)].add(note.pitch % 12)
    return [frozenset(each) for each in tones]


def _pitches(notes: list[Note]) -> frozenset[int]:
    return frozenset(note.pitch for note in notes)


@action(
    "generate",
    'a new voice-led clip from chords ("Am7 Dm7 | G7"; with no | a bar each) or from those of the clip to follow. '
    'on: a pad or clip whose rhythm to take, such as "Drums/Kick". Also takes name.',
    scopes={Scope.MIDI, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    details="at as for add_clip, but never over a clip; a track alone means beside the clip followed. follow also "
    "takes Keys/@9-17, and on Drums/slot 2/Kick. Numerals need key. length repeats the chords. around: the centre, "
    f"C3 by default. rate: such as 1/8. Styles, the default first. chords: {', '.join(VOICINGS)}. "
    f"bass: {', '.join(BASS_LINES)}. arpeggio: {', '.join(ARPEGGIOS)}. Further keys as for set.",
)
@dataclass(frozen=True)
class Generate:
    at: str
    part: Literal["chords", "bass", "arpeggio"] = "chords"
    chords: Text = ""
    follow: str = ""
    on: str = ""
    style: str = ""
    rate: str = ""
    around: str = "C3"
    key: str = ""
    length: str = ""
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        if bool(self.chords) == bool(self.follow):
            raise SetError('Give either chords, such as "Am7 Dm7 G7", or follow, the address of a clip that has some.')
        place, meter = draft.place(self.at), draft.song.meter
        chart = await (self._heard(draft, place) if self.follow else self._written(draft))
        place = _beside(place, chart)
        length = draft.length(self.length) if self.length else chart.length
        require_free(place, length)
        used = list(chart.source.clips) if chart.source else []
        onsets = None
        if self.on:
            rhythm, onsets = await _onsets(draft, self.on, place, chart, length)
            used += rhythm.clips
        spans = _repeated(chart, length)
        steps = harmony.generate_part_steps(
            spans,
            self.part,
            self.style or None,
            meter=meter,
            onsets=onsets,
            rate=draft.length(self.rate) if self.rate else None,
            around=parse_pitch(self.around),
        )
        notes, changes = await paced(steps), add_midi_clip(draft, place, length)
        clip = changes[-1].target
        if self.part != "bass":
            draft.facilities.shop.part(Written).remember(notes, spans)
        symbols = [span.chord.symbol for span in chart.spans]
        name = {} if self.part == "bass" else {"name": " ".join(list(dict.fromkeys(symbols))[:MOST_NAMED])}
        changes += await set_values(clip, name | self.values)
        written = await change_notes(clip, notes, {})
        written.text += f", over {listing(symbols, MOST_NAMED)}"
        written.uses += tuple(used)
        return [*changes, written]

    async def _written(self, draft: Draft) -> Chart:
        meter, key = draft.song.meter, harmony.parse_key(self.key) if self.key else None
        spans = await paced(harmony.parse_progression_steps(self.chords, meter, key))
        # A closing bar of N.C. leaves no span, so one more chord is read to find where the chart ends.
        ending = " | C" if "|" in self.chords else " C"
        last = await paced(harmony.parse_progression_steps(self.chords.rstrip(" .|\n") + ending, meter, key))
        size = bar_length(meter)
        return Chart(spans, max(last[-1].start, math.ceil((spans[-1].end - EPSILON) / size) * size))

    async def _heard(self, draft: Draft, place: Place) -> Chart:
        name, stretch = split_range(self.follow, draft.song)
        source = part_of(draft.find(name, Kind.CLIP, Kind.TRACK, Kind.LANE), stretch)
        if source.owner.kind is Kind.TRACK and not stretch:
            source = _clip_beside(source.owner, place, None, (place.time or 0, (place.time or 0) + FLAM))
        if status := unpitched(source.owner, source.clips):
            raise SetError(f"{title(source.owner)} has no chords to follow ({status.value.removeprefix('none: ')}).")
        start, end = stretch or source.extent
        if not source.in_session and not stretch and place.time is not None and start < place.time < end:
            start = place.time
        # Chords are heard against the song's bar lines, wherever the passage starts.
        notes = await source.notes(start, end)
        heard = await paced(harmony.detect_chords_steps(notes, draft.song.meter))
        written = draft.facilities.shop.part(Written).chords(notes)
        named = _chords_in(" ".join(clip.name for clip in source.clips[:MOST_NAMED]))
        spans = [
            Span(
                max(span.start, start) - start,
                min(span.end, end) - start,
                _meant(span.chord, named, written.get(tones)),
            )
            for span, tones in zip(heard, _tones(notes, heard), strict=True)
            if span.end > start + EPSILON and span.start < end - EPSILON
        ]
        if not spans:
            raise SetError(f"No chords can be heard in {title(source.owner)}. Write them in chords instead.")
        return Chart(_held(spans, end - start, bar_length(draft.song.meter)), end - start, source, start)


def _chords_in(name: str) -> list[Chord]:
    chords = []
    for word in list(dict.fromkeys(re.split(r"[\s|,]+", name)))[: 2 * MOST_NAMED]:
        with contextlib.suppress(MusicError):
            chords.append(harmony.parse_chord(word))
    return chords


def _meant(heard: Chord, named: list[Chord], written: Chord | None) -> Chord:
    """An inversion is only how that part was voiced. Am7 and C6 have the same notes, so the clip's name decides."""
    same = [chord for chord in named if chord.pitch_classes == heard.pitch_classes]
    if same:
        return heard if heard in same else same[0]
    if written:
        return written
    return harmony.parse_chord(heard.symbol.rpartition("/")[0]) if heard.inversion else heard


def _held(spans: list[Span], length: float, size: float) -> list[Span]:
    """A chord that is played late or short still fills its bars, as far as its neighbours let it."""
    held: list[Span] = []
    for span, limit in zip(spans, [span.start for span in spans[1:]] + [length], strict=True):
        start = max((span.start + EPSILON) // size * size, held[-1].end if held else 0)
        held.append(Span(start, min(limit, math.ceil((span.end - EPSILON) / size) * size), span.chord))
    return held


def _repeated(chart: Chart, length: float) -> list[Span]:
    turns = math.ceil(length / chart.length)
    check_count(turns * len(chart.spans))
    return [
        replace(span, start=span.start + shift, end=min(span.end + shift, length))
        for shift in (turn * chart.length for turn in range(turns))
        for span in chart.spans
        if span.start + shift < length - EPSILON
    ]


def _scene_of(node: Node | None) -> Node | None:
    return next((each.scene for each in node.lineage if each.scene), None) if node else None


def _beside(place: Place, chart: Chart) -> Place:
    """Where the new clip will play with the one that it follows, if only a track was named."""
    if place.owner.kind is not Kind.TRACK or place.time is not None or chart.source is None:
        return place
    if scene := _scene_of(chart.source.owner):
        return place if place.owner.slot(scene).clip else Place(place.owner.slot(scene))
    return Place(place.owner, chart.start)


def require_free(place: Place, length: float) -> None:
    if place.time is not None:
        require_measured(place.owner)
        if clips := overlapping(place.owner, place.time, place.time + length):
            raise SetError(f"{title(clips[0])} is in the way, and this never overwrites. Choose a free range.")


def _clip_beside(track: Node, place: Place, source: Part | None, stretch: Stretch) -> Part:
    """What a track plays along with the new clip, or else with the clip followed, or else its only clip."""
    timed = place.time is not None or (source is not None and not source.in_session)
    if timed and (part := part_of(track, stretch)).clips:
        return part
    for scene in _scene_of(place.owner), _scene_of(source.owner if source else None):
        if scene and track.holds_clips and (clip := track.slot(scene).clip):
            return part_of(clip)
    clips = [clip for clip in track.clips if clip.collection == "clip"] or track.clips
    if len(clips) != 1:
        raise SetError(f"Say which clip of {address(track)} is meant. It has: {listing(map(title, clips), 12)}.")
    return part_of(clips[0])


def _drum(draft: Draft, text: str) -> tuple[Node, str]:
    """A track or clip, and the words for its pads, if any."""
    owner, _, pad = text.rpartition("/")
    try:
        found = draft.find(text, Kind.TRACK, Kind.CLIP, Kind.PAD)
    except SetError:
        if owner:
            return draft.find(owner, Kind.TRACK, Kind.CLIP), pad
        kits = [track for track in draft.song.children("tracks") if track.role is Role.MIDI and _has_pad(track, pad)]
        if len(kits) != 1:
            raise
        return draft.find(address(kits[0])), pad
    return (track_of(found), found.name) if found.kind is Kind.PAD else (found, "")


def _has_pad(track: Node, words: str) -> bool:
    try:
        return bool(pads := pad_names(track)) and bool(find_pads(words, pads))
    except MusicError:
        return False


async def _onsets(draft: Draft, text: str, place: Place, chart: Chart, length: float) -> tuple[Part, list[float]]:
    owner, pad = _drum(draft, text)
    if track_of(owner).role is not Role.MIDI:
        raise SetError(f"{title(owner)} is not MIDI, so it has no onsets to read. Give a rate instead.")
    start = chart.start if place.time is None else place.time
    part = part_of(owner)
    if owner.kind is Kind.TRACK:
        part = _clip_beside(owner, place, chart.source, (start, start + length))
    first, last = (start, start + length) if part.owner.kind is Kind.TRACK else part.extent
    if not part.in_session and first <= start and start + length <= last:
        first, last = start, start + length
    pitches = find_pads(pad, pad_names(owner.track)) if pad else range(128)
    starts = [note.start - first for note in await part.notes(first, last) if note.pitch in pitches]
    hits = starts[:1] + [time for before, time in pairwise(starts) if time - before > FLAM]
    if not hits:
        where = "" if part.in_session else f" in bars {bar(owner, first)}-{bar(owner, last)}"
        raise SetError(f"{title(part.owner)} plays no {pad or 'notes'}{where}. Name a clip that does.")
    turns = math.ceil(length / (last - first))
    check_count(turns * len(hits))
    return part, [hit + turn * (last - first) for turn in range(turns) for hit in hits]
