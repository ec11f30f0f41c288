"""Harmony in words for a model: the passage that was asked about, its evidence, keys and chords."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..host.crunch import paced
from ..host.tasks import breathe
from ..liveset.address import find_all, parse_range
from ..liveset.clips import in_seconds, notes_of, region
from ..liveset.names import address, bar, listing, title
from ..liveset.nodes import Kind, Node, Role, SetError
from ..liveset.parts import Part, Stretch, configured_key, part_of, split_range, unpitched
from ..liveset.selection import selected
from ..music import harmony
from ..music.harmony import Evidence, Key, PlacedClip, Span, Status
from ..music.harmony.steps import check_count
from ..music.notes import Note
from ..music.time import Meter, format_position
from ..workshop import Workshop
from .audio.hearing import fitting_chords, tune_of
from .audio.sounds import played_by

MOST_PARTS = 256
INVERSIONS = {1: "first", 2: "second", 3: "third"}


@dataclass(frozen=True)
class Passage:
    """One clip in its own time, Session clips launched together, or a stretch of the song."""

    song: Node
    parts: list[Part]
    stretch: Stretch
    whole_clip: bool

    @property
    def meter(self) -> Meter:
        return self.parts[0].owner.meter if self.whole_clip else self.song.meter

    @property
    def is_audio(self) -> bool:
        return all(unpitched(part.owner) is Status.AUDIO for part in self.parts)

    @property
    def heading(self) -> str:
        if self.whole_clip and in_seconds(self.parts[0].owner):
            return title(self.parts[0].owner)
        bars = "-".join(format_position(time, self.meter).removesuffix("|1") for time in self.stretch)
        if self.whole_clip:
            return f"{title(self.parts[0].owner)}, its own bars {bars}"
        return f"Launched together, bars {bars}" if self.parts[0].in_session else f"Arrangement bars {bars}"

    async def placed(self, part: Part) -> list[PlacedClip]:
        if not self.whole_clip:
            return await part.placed(self.stretch[1])
        start, end = self.stretch
        return [PlacedClip(await notes_of(part.owner), start, end, False, start, end, start)]

    async def pitched_notes(self) -> list[Note]:
        notes: list[Note] = []
        for part in self.parts:
            if not unpitched(part.owner, part.clips):
                notes += await paced(harmony.unroll_steps(await self.placed(part), *self.stretch))
                check_count(len(notes))
            await breathe()
        return notes

    async def exclusions(self) -> list[str]:
        reasons: dict[Status, list[str]] = {}
        for part in self.parts:
            if status := unpitched(part.owner, part.clips):
                reasons.setdefault(status, []).append(address(part.owner))
            await breathe()
        return [f"Left out ({each.value.removeprefix('none: ')}): {listing(names)}" for each, names in reasons.items()]


async def find_passage(song: Node, texts: Sequence[str], bars: str) -> Passage:
    nodes, stretch = _named(song, texts or (["*"] if bars else []))
    if len(nodes) == 1 and nodes[0].kind is Kind.CLIP and not stretch:
        clip = nodes[0]
        return Passage(song, [part_of(clip)], parse_range(bars, clip) if bars else region(clip), True)
    stretch = parse_range(bars, song) if bars else stretch
    parts = []
    for node in nodes:
        parts += [part] if (part := part_of(node, stretch)).clips else []
        await breathe()
    if not parts:
        raise SetError("There are no clips there. A track means its Arrangement; name a Session clip by its slot.")
    if len(parts) > MOST_PARTS:
        raise SetError(f"That is {len(parts)} parts, and the limit is {MOST_PARTS}.")
    if len({part.in_session for part in parts}) > 1:
        raise SetError("Session and Arrangement clips have no time in common. Name one kind or the other.")
    extents = [part.extent for part in parts]
    return Passage(song, parts, stretch or (min(extents)[0], max(end for _, end in extents)), False)


def _named(song: Node, texts: Sequence[str]) -> tuple[list[Node], Stretch | None]:
    if not texts:
        if clip := selected(song, "clip"):
            return [clip], None
        raise SetError("No clip is displayed. Give at: clips, a scene or tracks, or bars for the whole Arrangement.")
    nodes: list[Node] = []
    stretches = set()
    for text in texts:
        name, stretch = split_range(text, song)
        stretches |= {stretch} if stretch else set()
        for node in find_all(song, name, Kind.CLIP, Kind.TRACK, Kind.LANE, Kind.SCENE, Kind.SONG):
            nodes += _members(node)
    if len(stretches) > 1:
        raise SetError("The parts must cover the same bars. Name the tracks, and give bars once.")
    return list(dict.fromkeys(nodes)), next(iter(stretches), None)


def _members(node: Node) -> list[Node]:
    tracks = node.root.children("tracks")
    if node.kind is Kind.SCENE:
        return [clip for track in tracks if track.holds_clips and (clip := track.slot(node).clip)]
    if node.kind is Kind.TRACK and node.role is Role.GROUP:
        return [each for track in tracks if track.live.group_track == node.live for each in _members(track)]
    return tracks if node.kind is Kind.SONG else [node]


async def evidence_lines(passage: Passage) -> list[str]:
    setting, lines = configured_key(passage.song), [f"{passage.heading}:"]
    found: list[Evidence] = []
    for part in passage.parts:
        await breathe()
        if status := unpitched(part.owner, part.clips):
            found.append(Evidence(status))
        else:
            found.append(
                await paced(harmony.passage_evidence_steps(await passage.placed(part), *passage.stretch, setting))
            )
    if len(found) == 1:
        lines.append(harmony.format_evidence(found[0]))
    else:
        for part, evidence in zip(passage.parts, found, strict=True):
            await breathe()
            alone = harmony.format_evidence(replace(evidence, configured=None, groups=()))
            lines.append(f"{address(part.owner)}: {'; '.join(alone.removeprefix('Tonal evidence: ').splitlines())}")
        lines.append(f"Together. {harmony.format_evidence(harmony.combine_evidence(found, setting))}")
    too_many = any(evidence.status is Status.TOO_MANY_NOTES for evidence in found)
    if too_many or harmony.combine_evidence(found).status is Status.MEASURED:
        ranked = await paced(harmony.rank_keys_steps(await passage.pitched_notes(), passage.meter))
        guesses = ", ".join(f"{each.key} {each.confidence:.0%}" for each in ranked[:3])
        lines += [f"Likeliest major or minor keys, an estimate from the notes: {guesses}"] if ranked else []
    return lines


@dataclass(frozen=True)
class Progression:
    spans: list[Span]
    key: Key
    meter: Meter
    lines: list[str]
    """Where it and its key come from."""

    async def chart(self, spans: Sequence[Span] = (), numerals: bool = False) -> str:
        return await paced(
            harmony.format_progression_steps(spans or self.spans, self.meter, self.key if numerals else None)
        )


async def written_progression(text: str, meter: Meter, key: Key | None) -> Progression:
    spans = await paced(harmony.parse_progression_steps(text, meter, key))
    notes = [] if key else await paced(harmony.generate_part_steps(spans, "bass", meter=meter))
    notes += [] if key else await paced(harmony.generate_part_steps(spans, meter=meter))
    key, line = await _key(notes, meter, key)
    return Progression(spans, key, meter, [line])


async def heard_progression(passage: Passage, key: Key | None) -> Progression:
    if passage.is_audio:
        raise SetError(
            f"{passage.heading} is audio, in which chords are not recognised. To fit chords to one voice, ask for "
            "voicings or reharmonise, or apply transcribe. To read a chordal part, apply convert and analyze its MIDI."
        )
    notes, meter = await passage.pitched_notes(), passage.meter
    key, line = await _key(notes, meter, key) if notes else (Key(0), "")
    spans = await paced(harmony.detect_chords_steps(notes, meter, key))
    if not spans:
        raise SetError("\n".join([f"{passage.heading}: no chords can be heard there.", *await passage.exclusions()]))
    first = format_position(spans[0].start, meter).partition("|")[0]
    return Progression(
        spans, key, meter, [f"{passage.heading}; the chart starts at bar {first}", *await passage.exclusions(), line]
    )


async def fitted_progression(shop: Workshop, passage: Passage, bars: str, key: Key | None) -> Progression:
    """For a passage of audio. `bars` is as it was given to `find_passage`."""
    if len(passage.parts) > 1:
        raise SetError("Chords are fitted to one audio part at a time. Name its clip or its track.")
    part = passage.parts[0]
    in_song = not (passage.whole_clip or part.in_session)
    sounds = await played_by([part.owner], address(part.owner), passage.stretch if in_song else None, bars)
    tune = await tune_of(shop, part.owner.root, sounds, for_chords=True)
    spans, found = await fitting_chords(tune, key)
    lines = [
        f"{passage.heading}: audio, taken for one voice. These chords would fit its melody; they were not heard in it",
        f"In {found}, {'as given' if key else 'an estimate'}",
    ]
    if not (part.in_session or (passage.whole_clip and bars)):
        lines.append(f"Bar 1 below is the song's bar {bar(passage.song, tune.start)}")
    return Progression(spans, found, passage.song.meter, lines)


async def _key(notes: Sequence[Note], meter: Meter, given: Key | None) -> tuple[Key, str]:
    if given:
        return given, f"In {given}, as given"
    best, second, *_ = await paced(harmony.rank_keys_steps(notes, meter))
    return best.key, f"In {best.key}, an estimate ({best.confidence:.0%}; next {second.key}, {second.confidence:.0%})"


async def chord_lines(progression: Progression) -> list[str]:
    chords = list(dict.fromkeys(span.chord for span in progression.spans))
    inverted = [f"{each.symbol} {INVERSIONS[each.inversion]}" for each in chords if each.inversion in INVERSIONS]
    inferred = list(dict.fromkeys(span.chord.symbol for span in progression.spans if span.inferred))
    return [
        f"Chords: {await progression.chart()}",
        f"Numerals: {await progression.chart(numerals=True)}",
        *([f"Inversions: {listing(inverted)}"] if inverted else []),
        *([f"Inferred, with a note not played: {listing(inferred)}"] if inferred else []),
    ]
