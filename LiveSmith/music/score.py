"""Several named parts in the clips' notation, and what a new version changes in them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .notation import format_notes, parse_notes
from .notes import EPSILON, NUMBER, MusicError, Note, quote, settle, statements
from .pads import Pads
from .smf import Midi, Track, write_midi
from .smf.contents import DRUM_CHANNEL
from .smf.names import DRUMS
from .time import Meter, bar_length, parse_length
from .transforms import Context, transform

MOST_PARTS = 32
MOST_NOTES = 20_000
LONGEST_TEXT = 200_000
_PART = re.compile(r"part(?: ?: ?| )\"?(.+?)\"?:?", re.IGNORECASE)
_SETTING = re.compile(r"(tempo|meter|length)(?: ?: ?| )(.+)", re.IGNORECASE)
_DRUMMY = re.compile(r"\b(?:drums?|kit|perc|percussion)\b|鼓", re.IGNORECASE)
_RETIMING = re.compile(r"\b(?:stretch|reverse)\b", re.IGNORECASE)
"""After these a pedal or a bend would no longer meet its notes."""
_CHANNELS = [channel for channel in range(1, 17) if channel != DRUM_CHANNEL]
Span = tuple[float, float]
EVERYTHING: Span = (-math.inf, math.inf)


@dataclass(frozen=True)
class Voice:
    name: str
    notes: Sequence[Note] = ()
    pads: Pads = field(default_factory=dict)
    """Only drums have them."""
    channel: int = 0
    """0 leaves the choice to the writer."""
    program: int | None = None
    controls: Mapping[int, Sequence[tuple[float, int]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Score:
    voices: Sequence[Voice] = ()
    tempo: float = 120
    meter: Meter = (4, 4)
    beats: float = 0
    """Its length, with any silence at the end."""

    @classmethod
    def of(cls, midi: Midi) -> "Score":
        check_size(len(midi.parts), midi.count)
        voices = [
            Voice(part.label, part.notes(), DRUMS if part.is_drums else {}, part.channel, part.program, part.lanes())
            for part in midi.parts
        ]
        return cls(voices, midi.tempo, midi.meter, midi.length)

    @property
    def count(self) -> int:
        return sum(len(voice.notes) for voice in self.voices)

    def file(self) -> bytes:
        """Each part gets a channel of its own while there are any, so that a comparison can follow a renamed one."""
        voices = [voice for voice in self.voices if any(not note.mute for note in voice.notes)]
        check_size(len(voices), self.count)
        if not voices:
            raise MusicError("There are no notes to save.")
        free = [channel for channel in _CHANNELS if all(channel != voice.channel for voice in voices)]
        spare = iter(free + _CHANNELS * 3)
        tracks = [
            Track(
                v.name, settle(v.notes), v.channel or (DRUM_CHANNEL if v.pads else next(spare)), v.program, v.controls
            )
            for v in voices
        ]
        return write_midi(tracks, self.tempo, self.meter, self.beats)

    def text(self) -> str:
        """As `write` reads it."""
        return "\n".join(f"part {v.name}\n{format_notes(v.notes, self.meter, v.pads or None)}" for v in self.voices)


def check_size(parts: int, notes: int, most_notes: int = MOST_NOTES) -> None:
    if parts > MOST_PARTS:
        raise MusicError(f"That is {parts} parts, and the limit is {MOST_PARTS}.")
    if notes > most_notes:
        raise MusicError(f"That is {notes:,} notes, and the limit is {most_notes:,}.")


def distinct(voices: Sequence[Voice]) -> list[Voice]:
    """Under names that differ, and that a `part` line can hold."""
    named: dict[str, Voice] = {}
    for voice in voices:
        name = base = " ".join(line for _, line in statements(re.sub(r'[;:"#]|//', " ", voice.name))) or "Part"
        number = 1
        while name.casefold() in named:
            name = f"{base} {(number := number + 1)}"
        named[name.casefold()] = replace(voice, name=name)
    return list(named.values())


def write(
    score: Score, text: str, name: str, cleared: Span = EVERYTHING, kits: Mapping[str, Pads] | None = None
) -> Score:
    """Each part in `text` loses the notes that begin in `cleared`, and gains those written.

    `name` is for a first part that has none. `kits` are the pads for new parts, by their names in lower case.
    """
    sections, settings = _sections(text)
    score = _with_settings(score, settings)
    voices, total, rewritten = list(score.voices), 0, set()
    for heading, lines in sections.items():
        if not heading and len(score.voices) > 1:
            raise MusicError(f"Put a line such as `part {voices[0].name}` first. The parts are: {_names(voices)}.")
        title = heading or (voices[0].name if voices else name)
        place = _find(voices, title)
        if place is None:
            place, pads = len(voices), (kits or {}).get(title.casefold()) or (DRUMS if _DRUMMY.search(title) else {})
            voices.append(Voice(title, (), pads))
        voice = voices[place]
        try:
            written = parse_notes(lines, score.meter, voice.pads or None)
        except MusicError as error:
            raise MusicError(f"In part {quote(voice.name)}: {error}") from None
        check_size(len(voices), total := total + len(written))
        kept = [note for note in voice.notes if not cleared[0] <= note.start + EPSILON < cleared[1]]
        controls = {} if cleared == EVERYTHING else voice.controls
        voices[place] = replace(voice, notes=settle(kept + written), controls=controls)
        rewritten.add(place)
    if cleared == EVERYTHING and len(rewritten) == len(voices) and "length" not in settings:
        score = replace(score, beats=0)
    return _fitted(score, voices, "length" in settings)


def transformed(score: Score, script: str, root: int, scale: tuple[int, ...]) -> Score:
    """Steps under a `part` line go for that part. Those above the first go for all, but for drums among others."""
    sections, settings = _sections(script)
    score = _with_settings(score, settings)
    voices = list(score.voices)
    for heading, steps in sections.items():
        places = [at for at, voice in enumerate(voices) if not voice.pads] or list(range(len(voices)))
        if heading:
            if (place := _find(voices, heading)) is None:
                raise MusicError(f"There is no part {quote(heading)}. The parts are: {_names(voices)}.")
            places = [place]
        for place in places:
            voice = voices[place]
            context = Context(score.meter, score.tempo, voice.pads or None, root, scale, 0, score.beats)
            try:
                controls = {} if _RETIMING.search(steps) else voice.controls
                voices[place] = replace(voice, notes=transform(voice.notes, steps, context), controls=controls)
            except MusicError as error:
                raise MusicError(f"In part {quote(voice.name)}: {error}") from None
    return _fitted(score, voices, "length" in settings)


def _sections(text: str) -> tuple[dict[str, str], dict[str, str]]:
    """The text of each part, with every line where it was so that errors can point to it, and the settings."""
    if len(text) > LONGEST_TEXT:
        raise MusicError(f"The text is over {LONGEST_TEXT:,} characters. Write fewer bars at a time.")
    parts: dict[str, dict[int, list[str]]] = {}
    settings: dict[str, str] = {}
    heading = ""
    for number, statement in statements(text):
        if part := _PART.fullmatch(statement):
            heading = part[1][:80]
            parts.setdefault(heading, {})
            check_size(len(parts), 0)
        elif (setting := _SETTING.fullmatch(statement)) and _is_setting(setting[1].lower(), setting[2]):
            settings[setting[1].lower()] = setting[2]
        else:
            parts.setdefault(heading, {}).setdefault(number, []).append(statement)
    return {name: "\n".join(_lines(lines)) for name, lines in parts.items()}, settings


def _is_setting(name: str, value: str) -> bool:
    """`length 50%` and `length 1/16` are transforms."""
    return name != "length" or bool(re.fullmatch(rf"{NUMBER} bars?", value))


def _lines(lines: dict[int, list[str]]) -> Iterator[str]:
    return ("; ".join(lines.get(number, ())) for number in range(1, max(lines, default=0) + 1))


def _with_settings(score: Score, settings: dict[str, str]) -> Score:
    if "tempo" in settings:
        if not (tempo := re.fullmatch(rf"({NUMBER})(?: ?bpm)?", settings["tempo"], re.IGNORECASE)):
            raise MusicError(f"{quote(settings['tempo'])} is not a tempo. Write one such as `tempo 90`.")
        score = replace(score, tempo=float(tempo[1]))
    if "meter" in settings:
        if not (meter := re.fullmatch(r"([0-9]{1,2}) ?/ ?([0-9]{1,2})", settings["meter"])):
            raise MusicError(f"{quote(settings['meter'])} is not a meter. Write one such as `meter 6/8`.")
        score = replace(score, meter=(int(meter[1]), int(meter[2])))
    return replace(score, beats=parse_length(settings["length"], score.meter)) if "length" in settings else score


def _fitted(score: Score, voices: list[Voice], cut: bool) -> Score:
    """A length that was stated cuts the notes. Any other grows to the end of the last one's bar."""
    if cut:
        return replace(score, voices=[_cropped(voice, score.beats) for voice in voices])
    end = max((note.end for voice in voices for note in voice.notes), default=0)
    return replace(
        score, voices=voices, beats=score.beats if end < score.beats + EPSILON else whole_bars(end, score.meter)
    )


def _cropped(voice: Voice, end: float) -> Voice:
    begun = (note for note in voice.notes if note.start < end - EPSILON)
    notes = [note if note.end <= end else replace(note, duration=end - note.start) for note in begun]
    controls = {number: [event for event in lane if event[0] <= end] for number, lane in voice.controls.items()}
    return replace(voice, notes=notes, controls=controls)


def whole_bars(beats: float, meter: Meter) -> float:
    return max(1, math.ceil(beats / bar_length(meter) - EPSILON)) * bar_length(meter)


def _find(voices: Sequence[Voice], title: str) -> int | None:
    """By name, or else by number."""
    for names in ([voice.name.casefold() for voice in voices], [str(at + 1) for at in range(len(voices))]):
        if title.casefold() in names:
            return names.index(title.casefold())
    return None


def _names(voices: Sequence[Voice]) -> str:
    return ", ".join(voice.name for voice in voices)
