"""Notes to text, with repeats found and every line anchored to its bars."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar

from ..notes import TICKS, MusicError, Note, pitch_name
from ..pads import Pads, pad_label
from ..time import Meter, beat_length
from .marks import ACCENTS, SEVENTHS, STEP, decimal, length_mark

_T = TypeVar("_T")

_GRID_STEPS = (STEP, STEP * 4 // 3, STEP * 2 // 3, STEP // 2)
_MAX_GRID_STEPS = 64
_SAMPLE = 300  # notes tried both ways when no pads tell whether these are drums
_FLATS = {1: "Db", 3: "Eb", 6: "Gb", 8: "Ab", 10: "Bb"}
_PIECE = re.compile(r"\W?[A-Za-z]+|[0-9]{1,3}| ?[^\w\s]+|\s")  # near enough to a tokenizer to compare two texts


class _Hit(NamedTuple):
    tick: int  # within its bar
    pitch: int
    length: int
    velocity: str
    extras: str


_Bar = tuple[_Hit, ...]
_Line = tuple[int, str]  # its first bar, and its text


def format_notes(notes: Iterable[Note], meter: Meter = (4, 4), pads: Pads | None = None) -> str:
    """Any subset of a clip's notes gives a text that stands alone, so a long clip can be read some bars at a time."""
    ordered = sorted(notes, key=lambda note: note.start)
    if not all(math.isfinite(note.end) for note in ordered):
        raise MusicError("A note's start and length must be finite.")
    if not ordered:
        return ""
    writer = _Writer(meter[0], round(beat_length(meter) * TICKS), pads)
    if pads:
        return writer.write(ordered, as_lanes=True)
    if not _could_be_drums(ordered):
        return writer.write(ordered, as_lanes=False)
    lines, lanes = (writer.write(ordered[:_SAMPLE], as_lanes) for as_lanes in (False, True))
    # Lanes hide a melody's shape, so they have to be clearly shorter.
    as_lanes = len(_PIECE.findall(lanes)) < 0.95 * len(_PIECE.findall(lines))
    return writer.write(ordered, as_lanes) if len(ordered) > _SAMPLE else lanes if as_lanes else lines


def _could_be_drums(notes: list[Note]) -> bool:
    """Mostly short notes, mostly on a few pitches."""
    on_few = sum(count for _, count in Counter(note.pitch for note in notes).most_common(4))
    return on_few >= 0.6 * len(notes) and sum(note.duration <= 0.55 for note in notes) >= 0.75 * len(notes)


@dataclass(frozen=True)
class _Writer:
    beats: int
    beat: int
    pads: Pads | None

    @property
    def bar_ticks(self) -> int:
        return self.beats * self.beat

    def write(self, notes: list[Note], as_lanes: bool) -> str:
        release = _commonest(round(note.release_velocity) for note in notes)
        bars, lines = _take_repeats(self._bars(notes, release))
        header = [] if release == 64 else [f"off{release}"]
        if as_lanes:
            lanes: dict[int, dict[int, _Bar]] = defaultdict(dict)
            for number, bar in bars.items():
                for pitch, hits in groupby(sorted(bar, key=lambda hit: hit.pitch), lambda hit: hit.pitch):
                    lanes[pitch][number] = tuple(hits)
            for pitch in sorted(lanes):
                lines += self._lane(pad_label(pitch, self.pads), lanes[pitch])
        else:
            groups = _alike(bars)
            every = [hit for bar in groups for hit in bar]
            usual = _commonest(hit.length for hit in every), _commonest(["v100", *(h.velocity for h in every)])
            names = _spelling(every)
            lines += [(numbers[0], self._melody(bar, numbers, usual, names)) for bar, numbers in groups.items()]
            # With no velocity in the header, one that a line sets would carry on into the next.
            is_plain = usual[1] == "v100" and not any(" v" in text for _, text in lines)
            header[:0] = [length_mark(usual[0], self.beat)] + [usual[1]] * (not is_plain)
        if as_lanes and header and len(lines) == 1:
            return lines[0][1].replace(": ", f": {header[0]} ", 1)
        lines.sort(key=lambda line: line[0])
        return "\n".join([" ".join(header), *(text for _, text in lines)]).lstrip()

    def _bars(self, notes: list[Note], usual_release: int) -> dict[int, _Bar]:
        bars = defaultdict(list)
        for note in notes:
            bar, tick = divmod(round(note.start * TICKS), self.bar_ticks)
            velocity, reach = max(1, round(note.velocity)), round(note.velocity_deviation)
            extras = f"p{round(note.probability * 100, 1):g}%" if note.probability < 0.9995 else ""
            if (release := round(note.release_velocity)) != usual_release:
                extras += f"off{release}"
            loudness = f"v{velocity}-{velocity + reach}" if reach else f"v{velocity}"
            length = max(1, round(note.duration * TICKS))
            bars[bar + 1].append(_Hit(tick, note.pitch, length, loudness, extras + "mute" * note.mute))
        return {number: tuple(sorted(hits)) for number, hits in bars.items()}

    def _place(self, tick: int, previous: int | None) -> str:
        """A beat; one that shares its whole part with the place before is only the fraction."""
        text = decimal(tick + self.beat, self.beat)
        shares_beat = previous is not None and previous // self.beat == tick // self.beat and "." in text
        return text[text.index(".") :] if shares_beat else text

    def _melody(self, bar: _Bar, numbers: list[int], usual: tuple[int, str], names: Callable[[int], str]) -> str:
        chords = [list(hits) for _, hits in groupby(bar, lambda hit: (hit.tick, hit.extras))]
        length, velocity = usual
        words = []
        if len(chords) > 1 and bar[0].length != length and all(hit.length == bar[0].length for hit in bar):
            length = bar[0].length
            words.append(length_mark(length, self.beat))
        if len(chords) > 1 and bar[0].velocity != velocity and all(hit.velocity == bar[0].velocity for hit in bar):
            velocity = bar[0].velocity
            words.append(velocity)
        cursor = previous = bar[0].tick
        for chord in chords:
            if (tick := chord[0].tick) != cursor:
                place = self._place(tick, previous)
                words.append(place if place[0] == "." else f"@{place}")
            lengths = _chord_marks(
                [length_mark(hit.length, self.beat) for hit in chord], length_mark(length, self.beat)
            )
            velocities = _chord_marks([hit.velocity for hit in chord], velocity)
            form = "[{}]" if len(chord) == 1 and chord[0].pitch in SEVENTHS else "{}"
            marked = zip(chord, lengths, velocities, strict=True)
            members = (form.format(names(hit.pitch)) + a + b for hit, a, b in marked)
            words.append("-".join(members) + chord[0].extras)
            cursor, previous = tick + max(hit.length for hit in chord), tick
        # A line that ends on a later bar line would be laid over a range as a pattern of several bars.
        where = _ranges(numbers) if cursor < 2 * self.bar_ticks else ",".join(map(str, numbers))
        return f"{where}|{self._place(bar[0].tick, None) if bar[0].tick else ''} {' '.join(words)}"

    def _lane(self, label: str, bars: dict[int, _Bar]) -> Iterator[_Line]:
        groups = _alike(bars)
        grid = self._grid(list(groups))
        runs: list[list[int]] = []
        for numbers in groups.values():
            if len(numbers) > 1:
                text = f"{grid[0]}{grid[1][bars[numbers[0]]]}" if grid else self._listed(bars, numbers[:1])
                yield numbers[0], f"{_ranges(numbers)}| {label}: {text}"
            elif runs and (numbers[0] == runs[-1][-1] + 1 and len(runs[-1]) < 4 if grid else len(runs[-1]) < 32):
                runs[-1] += numbers
            else:
                runs.append(numbers)
        for run in runs:
            text = grid[0] + " | ".join(grid[1][bars[number]] for number in run) if grid else self._listed(bars, run)
            yield run[0], f"{run[0]}| {label}: {text}"

    def _grid(self, bars: list[_Bar]) -> tuple[str, dict[_Bar, str]] | None:
        """A lane's settings and the steps of each bar, if steps can say all that there is to say."""
        hits = [hit for bar in bars for hit in bar]
        levels = {hit.velocity for hit in hits}
        shared = {(hit.length, hit.extras) for hit in hits}
        common = math.gcd(self.bar_ticks, *(hit.tick for hit in hits))
        step = next((step for step in _GRID_STEPS if common % step == 0), 0)
        if not step or self.bar_ticks > step * _MAX_GRID_STEPS or len(levels) > 3 or len(shared) > 1:
            return None
        if any(len({hit.tick for hit in bar}) < len(bar) for bar in bars) or "-" in "".join(levels):
            return None
        symbols = dict(zip(sorted(levels, key=lambda v: int(v[1:])), ("x", "xX", "oxX")[len(levels) - 1], strict=True))
        settings = [length_mark(step, self.beat)] * (step != STEP)
        settings += [f":{decimal(hits[0].length, self.beat)}"] * (hits[0].length != step)
        for level, symbol in reversed(symbols.items()):
            if level != f"v{ACCENTS.get(symbol, 100)}":
                settings.append(f"{symbol}={level[1:]}" if len(symbols) > 1 else level)
        pulse = self.beat * 3 if self.beat < TICKS and self.beats % 3 == 0 else TICKS
        width = max(1, pulse // step)
        grids = {}
        for bar in bars:
            steps = ["."] * (self.bar_ticks // step)
            for hit in bar:
                steps[hit.tick // step] = symbols[hit.velocity]
            grids[bar] = " ".join("".join(steps[at : at + width]) for at in range(0, len(steps), width))
        return "".join(f"{word} " for word in [*settings, hits[0].extras] if word), grids

    def _listed(self, bars: dict[int, _Bar], numbers: list[int]) -> str:
        hits = [hit for number in numbers for hit in bars[number]]
        # What needs no setting has a head start.
        length = _commonest([STEP, *(hit.length for hit in hits)])
        velocity = _commonest(["v100", *(hit.velocity for hit in hits)])
        words = [length_mark(length, self.beat)] * (length != STEP) + [velocity] * (velocity != "v100")
        is_short = len(numbers) <= 4
        for before, number in zip([None, *numbers], numbers, strict=False):
            # Bar lines alone would leave a long count to the reader, so a long lane numbers every bar.
            bar_line = "" if before is None else "|" if is_short and number == before + 1 else f"{number}|"
            previous = 0 if is_short and len(bar_line) < 2 else None
            for hit in bars[number]:
                marks = length_mark(hit.length, self.beat) if hit.length != length else ""
                marks += hit.velocity if hit.velocity != velocity else ""
                is_played = hit.tick % (STEP // 2) != 0
                place = self._place(hit.tick, previous if is_played else None)
                if is_played and previous is not None and hit.tick // self.beat == previous // self.beat + 1:
                    place = "." + place[place.index(".") :]
                words.append(f"{bar_line}{place}{marks}{hit.extras}")
                bar_line, previous = "", hit.tick
        return " ".join(words)


def _chord_marks(marks: list[str], usual: str) -> list[str]:
    """The last note's mark goes for any note without its own, so marks that differ are all written."""
    if len(set(marks)) == 1:
        return [""] * (len(marks) - 1) + [marks[0] if marks[0] != usual else ""]
    return marks if marks[-1] != usual else [mark if mark != usual else "" for mark in marks]


def _take_repeats(bars: dict[int, _Bar]) -> tuple[dict[int, _Bar], list[_Line]]:
    """The bars left to write, and a line for each passage that copies an earlier one."""
    kinds: dict[_Bar, int] = {}
    kind = {number: kinds.setdefault(bar, len(kinds)) for number, bar in bars.items()}
    first_seen: dict[tuple[int | None, ...], int] = {}
    left, lines, resume = {}, [], min(bars)
    for number, bar in bars.items():
        pair = kind[number], kind.get(number + 1)
        source = first_seen.setdefault(pair, number)
        if number < resume:
            continue
        size = 0
        while source < number and number + size in kind and kind.get(source + size) == kind[number + size]:
            size += 1
        # A short copy, or one of a single bar, reads better as more numbers on the first bar's line.
        if size < 4 or len({kind[number + at] for at in range(size)}) == 1:
            left.update({number + at: bar for at in range(1 if size < 4 else size)})
            resume = number + (1 if size < 4 else size)
            continue
        resume = number + size
        lines.append((number, f"{number}-{resume - 1}| repeat {source}-{min(source + size, number) - 1}"))
    return left, lines


def _alike(bars: dict[int, _Bar]) -> dict[_Bar, list[int]]:
    groups = defaultdict(list)
    for number, bar in bars.items():
        groups[bar].append(number)
    return groups


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _spelling(hits: list[_Hit]) -> Callable[[int], str]:
    """Flats when the notes fit a flat key best, so that E flat major is not D#, G and A#."""
    counts = Counter(hit.pitch % 12 for hit in hits)
    signature = max(
        (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, -6),
        key=lambda sharps: sum(counts[(sharps + fifth) * 7 % 12] for fifth in range(-1, 6)),
    )
    if signature >= 0:
        return pitch_name
    return lambda pitch: f"{_FLATS[pitch % 12]}{pitch // 12 - 2}" if pitch % 12 in _FLATS else pitch_name(pitch)


def _commonest(values: Iterable[_T]) -> _T:
    return Counter(values).most_common(1)[0][0]
