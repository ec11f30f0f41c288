"""`analyze`: what the notes say about key, chords and takes, and how loud audio is."""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from ...extensions.thiri import STYLES, TECHNIQUES, Thiri
from ...host.crunch import crunch, paced
from ...liveset.address import find, parse_range
from ...liveset.names import listing
from ...liveset.nodes import Node, SetError
from ...liveset.orientation import orientation
from ...liveset.parts import split_range
from ...liveset.takes import UNKNOWN, UNSUPPORTED, has_take_lanes, take_lines
from ...music import harmony
from ...music.harmony import reharmony
from ...music.harmony.voicing import VOICINGS
from ...music.notation import format_notes
from ...music.notes import Note
from .. import analysis
from ..analysis import Progression
from ..toolbox import Answer, Caller, tool

GUIDE = f"""\
analyze with nothing: the Set's state, the selection, and the displayed clip's tonal evidence.
at: one clip (bars are its own), several clips or a scene (launched together), or tracks, * or Keys/@9-17 (the \
Arrangement, with loops unrolled; bars are the song's). By default the displayed clip. Drums and audio are left out. \
Vox/@loop is the Arrangement's loop.
key: which scales hold the notes, for each part and together, then ranked keys. Live's scale setting is no evidence.
chords: the chart, with inversions and numerals. This and the next two also take written chords, and a key.
voicings: notes for add_clip. style: {", ".join(VOICINGS)}.
reharmonise: charts for generate. style: {", ".join(reharmony.TECHNIQUES)}; by default each. For warped \
audio of one voice, this and voicings first fit chords to its melody.
takes: at a track, its lanes beside the comp, compared by range, velocity and timing; at Bass/lane 1/@9, that \
take in full.
loudness: LUFS, range, peaks, RMS, stereo correlation and octave bands of audio, with a plot for the user. at: audio \
clips, a track's (Vocal/@9-17), attachments or artifacts (f1, a1.v2); with several, the last is the reference. \
bars may be a time in the file, 0:30-1:00, also as f1@0:30-1:00. An audio track is read in its files, so use \
record for what it puts out. Main and other tracks are recorded first.
service: "THIRI" or a connection's name, only if the user asks for it. It is sent chord symbols and the key. \
Its styles: {", ".join(STYLES)}; {", ".join(TECHNIQUES)}."""


@tool(
    "analyze",
    "Key, chords, takes or loudness of clips, scenes or tracks; by default the displayed clip. More in guide.",
)
@dataclass(frozen=True)
class Analyze:
    what: Literal["key", "chords", "voicings", "reharmonise", "takes", "loudness"] | None = None
    at: list[str] = field(default_factory=list)
    bars: str = ""
    chords: str = ""
    key: str = ""
    style: str = ""
    service: str = ""

    @property
    def activity(self) -> str:
        return f"Analyze {listing(self.at, 3) if self.at else 'the chords' if self.chords else 'the selection'}"

    async def run(self, caller: Caller) -> Answer:
        what, song = self.what or ("chords" if self.chords else "key"), caller.song()
        if self.service and what in ("key", "takes", "loudness"):
            raise SetError("A service helps only with chords, voicings and reharmonise. Leave it out.")
        if self.chords and (self.at or self.bars or what in ("takes", "loudness")):
            raise SetError("Give either written chords or a place in the Set, not both.")
        if what == "loudness":
            measuring = await caller.shop.load("..audio.measuring", __package__)
            answer: Answer = await measuring.measure(caller, self.at, self.bars)
            return answer
        if what == "takes":
            lines = await self._takes(song)
        elif what != "key" or self.chords:
            for_client = bool(caller.conversation.record.heading.client)
            thiri = Thiri(caller.services, self.service, for_client) if self.service else None
            lines = await self._harmony(caller, what, song, thiri)
        elif self.what or self.at or self.bars:
            lines = await analysis.evidence_lines(await analysis.find_passage(song, self.at, self.bars))
        else:
            lines = await orientation(song)
        return Answer("\n".join(lines))

    async def _takes(self, song: Node) -> list[str]:
        if not has_take_lanes():
            return [UNSUPPORTED]
        lines = []
        for text in self.at or ["selected track"]:
            name, stretch = split_range(text, song)
            lines += await take_lines(find(song, name), parse_range(self.bars, song) if self.bars else stretch)
        return [*lines, UNKNOWN]

    async def _harmony(self, caller: Caller, what: str, song: Node, thiri: Thiri | None) -> list[str]:
        key = harmony.parse_key(self.key) if self.key else None
        if self.chords:
            progression = await analysis.written_progression(self.chords, song.meter, key)
        elif (passage := await analysis.find_passage(song, self.at, self.bars)).is_audio and what != "chords":
            progression = await analysis.fitted_progression(caller.shop, passage, self.bars, key)
        else:
            progression = await analysis.heard_progression(passage, key)
        lines = progression.lines + await analysis.chord_lines(progression)
        if what == "voicings":
            lines += ["Voiced:", await self._voicings(progression, thiri)]
        elif what == "reharmonise":
            lines += await self._alternatives(progression, thiri) or ["No such technique has a place to apply here."]
        elif thiri:
            lines += await thiri.analyze([span.chord for span in progression.spans], progression.key)
        return lines + ([thiri.credit] if thiri else [])

    async def _voicings(self, progression: Progression, thiri: Thiri | None) -> str:
        spans, meter = progression.spans, progression.meter
        if thiri:
            voicings = await thiri.voice([span.chord for span in spans], progression.key, self.style)
            pairs = zip(spans, voicings, strict=True)
            notes = [Note(pitch, span.start, span.end - span.start) for span, pitches in pairs for pitch in pitches]
        else:
            notes = await paced(harmony.generate_part_steps(spans, "chords", self.style or None, meter=meter))
        return await crunch(partial(format_notes, notes, meter), 2 * len(notes))

    async def _alternatives(self, progression: Progression, thiri: Thiri | None) -> list[str]:
        spans, key = progression.spans, progression.key
        if thiri:
            return await thiri.reharmonise([span.chord for span in spans], key, self.style)
        found = await paced(harmony.reharmonise_steps(spans, key, self.style or None, progression.meter))
        return [f"{each.technique}: {await progression.chart(each.spans)} ({each.explanation})" for each in found]
