"""Text to notes. Each line is read as a pattern from its own first bar, then laid over the bars that it names."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ..notes import MAX_NOTES, TICKS, MusicError, Note, quote, statements
from ..pads import Pads, find_pad, pad_label
from ..time import MAX_BARS, Meter, beat_length
from .marks import Marks, parse_marks
from .patterns import EMPTY_FIRST_BAR, GRID, Hit, Lane, Melody, Pattern, split_words

MAX_CHARACTERS = 1_000_000

Span = tuple[int, int | None]  # a first bar and, for a range, the last

_SPAN = r"(-?[0-9]{1,9})(?: ?(?:-|\.\.|to) ?(-?[0-9]{1,9}))?"
_SPANS = rf"{_SPAN}(?:, ?{_SPAN})*+"
_ANCHOR = re.compile(
    rf"(?:(?P<word>bars? ?)|@)?(?P<bars>{_SPANS})(?: ?\|(?P<beat>[0-9][0-9.+/]*+(?= |$))?|(?(word)(?::| |$)|(?!)))",
    re.IGNORECASE,
)
_REPEAT = re.compile(rf"(?:repeat|copy)(?: bars?)? ?{_SPAN}", re.IGNORECASE)
_LANE = re.compile(r"(.{1,200}):(?!\.?[0-9])(.*)|([^:]{0,200}[^\W\d]{2}):(.*)")
_BARE_LANE = re.compile(rf"([^|]{{1,200}}?) ((?=[| ]*+{GRID}{{3}})(?:{GRID}|[| ])++)")


def parse_notes(text: str, meter: Meter = (4, 4), pads: Pads | None = None) -> list[Note]:
    """Notes by start and pitch, exactly as written: `settle` tells what Live would keep of any that collide."""
    if len(text) > MAX_CHARACTERS:
        raise MusicError(f"The text is over {MAX_CHARACTERS:,} characters. Write fewer bars at a time.")
    score = _Score(meter[0], round(beat_length(meter) * TICKS), pads)
    for number, statement in statements(text):
        try:
            score.read(statement)
        except MusicError as error:
            raise MusicError(f"Line {number}: {error}") from None
    return score.notes()


@dataclass
class _Score:
    beats: int
    beat: int
    pads: Pads | None
    bars: dict[int, list[Hit]] = field(default_factory=lambda: defaultdict(list))
    defaults: dict[str, float] = field(default_factory=dict)
    carried: dict[str, float] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=lambda: [(1, None)])
    next_bar: int | None = None  # where a line of notes goes that names no bar
    spill: range = range(0)  # bars that the previous line ran into with no bar line
    count: int = 0
    bars_laid: int = 0
    work: int = 0

    def read(self, line: str) -> None:
        if anchor := _ANCHOR.match(line):
            self.spans = [_span(*pair) for pair in re.findall(_SPAN, anchor["bars"].lower())]
            self.next_bar = None
            line = line[anchor.end() :].strip()
            if line.startswith("|") and not line.endswith("|"):
                raise MusicError(EMPTY_FIRST_BAR)
        line = line.lstrip("| ")
        if not line:
            return
        start = [f"@{anchor['beat']}"] if anchor and anchor["beat"] else []
        if repeat := _REPEAT.fullmatch(line):
            self._repeat(_span(*repeat.groups()), anchored=bool(anchor))
        elif named := _LANE.fullmatch(line) or _BARE_LANE.fullmatch(line):
            name, body = (part for part in named.groups() if part is not None)
            self._lane(name, body, start)
        else:
            self._melody(split_words(line), start)

    def _lane(self, name: str, body: str, start: list[str]) -> None:
        if re.fullmatch(_SPANS, name) and name not in (pad_label(pitch, self.pads) for pitch in self.pads or ()):
            raise MusicError(f"Write {quote(name + '|')} for a bar; a colon follows the name of a pad or note.")
        if start not in ([], ["@1"]):
            raise MusicError("A lane starts on a bar line. Write `2| Kick: 3 4` for beats 3 and 4 of bar 2.")
        marks = {key: value for key, value in self.defaults.items() if key not in ("length", "step")}
        lane = Lane(self.beats, self.beat, self.spans[0][0], marks, work=self.work, pitch=find_pad(name, self.pads))
        lane.read(split_words(body, is_lane=True))
        self.work = lane.work
        self._lay(lane.hits, lane.size)

    def _melody(self, words: list[str], start: list[str]) -> None:
        if all(Pattern.is_setting(word) for word in words):
            for word in words:
                self.defaults.update(parse_marks(word, self.beat))
            return
        if self.next_bar is not None:
            self.spans = [(self.next_bar, None)]
        first = self.spans[0][0]
        if first in self.spill:
            raise MusicError(
                f"The line before holds more than one bar, so it already reaches bar {first}. "
                "Check its lengths, or put | between its bars."
            )
        melody = Melody(self.beats, self.beat, first, dict(self.defaults), work=self.work, carried=self.carried)
        melody.read(start + words)
        self.spill = range(first + melody.size - melody.spilled, first + melody.size)
        self.work = melody.work
        self._lay(melody.hits, melody.size)

    def _repeat(self, source: Span, anchored: bool) -> None:
        first, last = source[0], source[0] if source[1] is None else source[1]
        if not anchored or any(first <= start <= last for start, _ in self.spans):
            raise MusicError("Name the bars to fill, then other bars to copy: `5-8| repeat 1-4`.")
        self._charge(0, last - first + 1)
        hits = {bar - first: list(self.bars[bar]) for bar in range(first, last + 1) if self.bars.get(bar)}
        if not hits:
            raise MusicError("The lines above put no notes in the bars to repeat. It copies only from this text.")
        self._lay(hits, last - first + 1)

    def _lay(self, hits: dict[int, list[Hit]], size: int) -> None:
        for first, last in self.spans:
            end = first + size if last is None else last + 1
            if end - first < size:
                raise MusicError(f"This is {size} bars long, which is more than bars {first}-{last}.")
            self._charge(0, end - first)
            for start in range(first, end, size):
                for offset, bar in hits.items():
                    if start + offset < end:
                        self._charge(len(bar), 0)
                        self.bars[start + offset] += bar
            self.next_bar = end

    def _charge(self, notes: int, bars: int) -> None:
        self.count += notes
        self.bars_laid += bars
        if self.count > MAX_NOTES or self.bars_laid > 2 * MAX_BARS:
            raise MusicError(f"That is over {MAX_NOTES:,} notes or too many bars. Write a shorter clip and loop it.")

    def notes(self) -> list[Note]:
        return [
            _note(pitch, (bar - 1) * self.beats * self.beat + tick, marks)
            for bar in sorted(self.bars)
            for tick, pitch, marks in sorted(self.bars[bar], key=lambda hit: hit[:2])
        ]


def _span(first: str, last: str | None) -> Span:
    if max(abs(int(first)), abs(int(last or 0))) > MAX_BARS:
        raise MusicError(f"Bars stop at {MAX_BARS}.")
    if last and int(last) < int(first):
        raise MusicError(f"Bars {first}-{last} run backwards. Write {last}-{first}.")
    return int(first), int(last) if last else None


def _note(pitch: int, tick: float, marks: Marks) -> Note:
    return Note(
        pitch,
        tick / TICKS,
        max(1, round(marks["length"], 8)) / TICKS,
        marks.get("velocity", 100),
        "mute" in marks,
        marks.get("probability", 1.0),
        marks.get("deviation", 0),
        marks.get("release", 64),
    )
