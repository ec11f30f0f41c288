"""What one line holds: notes that follow one another, or the hits of one lane. Times are ticks."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from ..harmony.chords import close_voicing, parse_chord
from ..notes import MAX_NOTES, NUMBER, PITCH_NAME, TICKS, MusicError, parse_pitch, pitch_name, quote
from ..time import MAX_BARS
from .marks import ACCENTS, SEVENTHS, STEP, WHOLE, Marks, as_written, parse_marks

Hit = tuple[float, int, Marks]  # tick within its bar, pitch, marks

GRID = r"[xXoO._-]"
EMPTY_FIRST_BAR = "The line starts with an empty bar. Start it with the bar that holds its first note, such as 2|."

_WORD = re.compile(
    r"-?[0-9]{1,9}\|[^\s|]*|\|(?:\|+)?|\[[^\[\]]*+\][^\s|]*|\{[^{}]*+\}[^\s|]*|[^\s|]+",
)
_SETTING = re.compile(r"/[0-9]|:\.?[0-9]|(?:v|p|off)\.?[0-9]|mute", re.IGNORECASE)
_POSITION = re.compile(
    rf"@?(?:(-?[0-9]{{1,9}})\|)?({NUMBER}|\.\.[0-9]{{1,9}})?(?:\+([0-9]{{1,3}})/([1-9][0-9]{{0,2}}))?"
)
_MEMBER = re.compile(rf"({PITCH_NAME})(.*)", re.IGNORECASE)
_JOINER = re.compile(rf"[-+,](?={PITCH_NAME})|[ ,]+", re.IGNORECASE)
_REST = re.compile(r"(?:rest|r|z)(?![a-z])(.*)", re.IGNORECASE)
_STEPS = re.compile(rf"{GRID}+")
_ACCENT = re.compile(r"([XxoO])=v?(.+)")
_LOWEST_ROOT = 53  # F2, which puts a chord symbol round middle C
_SLACK = 0.01  # ticks; tuplets are summed as floats


def split_words(line: str, is_lane: bool = False) -> list[str]:
    line = line.replace(",", " ") if is_lane else line
    words = [word for found in _WORD.findall(re.sub(r"(?<=[=*@]) | (?=[=*])", "", line)) if (word := found.strip(","))]
    if is_lane and not any(_STEPS.fullmatch(word.partition("*")[0]) for word in words):
        return words  # In a list of beats, 1/8 is an eighth note on beat 1.
    return [word[1:] if word.startswith("1/") else word for word in words]


@dataclass
class Pattern:
    beats: int
    beat: int
    first_bar: int
    marks: dict[str, float]
    hits: dict[int, list[Hit]] = field(default_factory=lambda: defaultdict(list))  # by bar, from 0
    size: int = 1  # in bars
    bar: int = 0
    cursor: float = 0  # from the start of `bar`
    last_start: float = 0
    work: int = 0  # words and steps read so far in the whole text

    @property
    def bar_ticks(self) -> int:
        return self.beats * self.beat

    @staticmethod
    def is_setting(word: str) -> bool:
        return bool(_SETTING.match(word))

    def read(self, words: list[str]) -> None:
        for word in words:
            try:
                if word[0] == "|":
                    self.go_to(self.bar + self.close_bar(at_bar_line=True))
                elif self.is_setting(word):
                    self.set(parse_marks(word, self.beat))
                else:
                    once, star, times = word.partition("*")
                    if star and not (once and re.fullmatch(r"[1-9][0-9]{0,3}", times)):
                        raise MusicError("End the word with a count from *1 to *9999.")
                    if star and re.match(r"[@.]*[0-9]", once):
                        raise MusicError("A beat cannot be repeated. List each beat, or loop bars with 1-4|.")
                    for _ in range(int(times or 1)):
                        self.spend(1)
                        self.word(once)
            except MusicError as error:
                raise MusicError(str(error) if word[0] == "|" else f"at {quote(word)}: {error}") from None
        if self.cursor:
            self.size = max(self.size, self.bar + self.close_bar(at_bar_line=False))
        else:
            self.close_bar(at_bar_line=False)

    def set(self, marks: Marks) -> None:
        self.marks = {**self.marks, **marks}

    def word(self, word: str) -> None:
        raise NotImplementedError

    def close_bar(self, at_bar_line: bool) -> int:
        """Check what was written since the last bar line, and say how many bars it took."""
        raise NotImplementedError

    def go_to(self, bar: int) -> None:
        if abs(self.first_bar + bar) > MAX_BARS:
            raise MusicError(f"Bars stop at {MAX_BARS}.")
        self.size = max(self.size, bar)
        self.bar, self.cursor, self.last_start = bar, 0, 0

    def position(self, match: re.Match[str]) -> float:
        """Follow `5|2.5`, `2.5`, `.5` (in the beat of the place before) or `..5` (in the beat after it)."""
        bar, beat, top, bottom = match.groups()
        if bar:
            self.close_bar(at_bar_line=True)
            self.go_to(int(bar) - self.first_bar)
        base = (self.last_start + _SLACK) // self.beat if beat and beat[0] == "." else -1
        if beat and beat.startswith(".."):
            base, beat = base + 1, beat[1:]
        ticks = as_written((base + float(beat or 1) + int(top or 0) / int(bottom or 1)) * self.beat, beat or "")
        if ticks < 0 or ticks >= self.bar_ticks:
            raise MusicError(f"Beats count from 1, and this bar has {self.beats}. Write | or `2|1` for another bar.")
        self.last_start = ticks
        return ticks

    def add(self, start: float, pitch: int, marks: Marks) -> None:
        start = round(start, 8)
        bars = int(start // self.bar_ticks)
        self.size = max(self.size, self.bar + bars + 1)
        self.hits[self.bar + bars].append((start - bars * self.bar_ticks, pitch, marks))

    def spend(self, amount: int) -> None:
        self.work += amount
        if self.work > 4 * MAX_NOTES:
            raise MusicError("The text holds too much. Write a shorter pattern and repeat it.")

    def whole_bars(self) -> int:
        bars = round(self.cursor / self.bar_ticks)
        return bars if abs(self.cursor - bars * self.bar_ticks) < _SLACK else 0


@dataclass
class Melody(Pattern):
    # The last length and velocity written anywhere, for a writer who expects them to hold as in LilyPond.
    carried: dict[str, float] = field(default_factory=dict)
    spilled: int = 0
    is_waiting: bool = False

    def read(self, words: list[str]) -> None:
        if (last := next(word for word in reversed(["", *words]) if not word.startswith("|"))) and self.is_setting(
            last
        ):
            raise MusicError(
                f"No note follows {quote(last)}. A mark on its own goes for the notes after it, "
                "so join a note's marks to it: C3/8v80."
            )
        super().read(words)

    def set(self, marks: Marks) -> None:
        super().set(marks)
        self.carried.update({key: marks[key] for key in ("length", "velocity", "deviation") if key in marks})

    def word(self, word: str) -> None:
        if (word[0] in "@." or "|" in word) and (match := _POSITION.fullmatch(word)):
            if not (match[1] or match[2]):
                raise MusicError("Write the beat after @, such as @2.5.")
            self.cursor = self.position(match)
            self.is_waiting = bool(match[2])
            return
        self.is_waiting = False
        usual = {"length": TICKS, **self.carried, **self.marks}
        if word[0] == "{" and "length" not in self.marks:
            usual["length"] = self.bar_ticks - (self.cursor + _SLACK) % self.bar_ticks + _SLACK
        members = _members(word, self.beat)
        self.spend(len(members) - 1)
        longest = 0.0
        for pitch, own in members:
            marks = usual | own
            longest = max(longest, marks["length"])
            if pitch is not None:
                self.add(self.cursor, pitch, marks)
        if "length" in members[-1][1]:
            self.carried["length"] = longest
        self.last_start = self.cursor
        self.cursor += longest

    def close_bar(self, at_bar_line: bool) -> int:
        if self.is_waiting:
            raise MusicError("A position needs a note after it. A length is joined to its note: C3/8 or C3:.5.")
        bars = self.whole_bars()
        if self.last_start > self.bar_ticks - _SLACK:
            if at_bar_line or not bars:
                raise MusicError(
                    f"Bar {self.first_bar + self.bar} holds {self.cursor / self.beat:.4g} beats and has room for "
                    f"{self.beats}. Check the lengths, or put | between bars."
                )
            self.spilled = bars - 1
        return bars or 1


@lru_cache(maxsize=4096)
def _members(word: str, beat: int) -> list[tuple[int | None, dict[str, float]]]:
    """The pitches of a note, chord or rest (None), each with its own marks."""
    if rest := _REST.fullmatch(word):
        return [(None, dict(parse_marks(rest[1], beat)))]
    if word[0] == "{" and "}" in word:
        symbol, _, tail = word[1:].partition("}")
        pitches = close_voicing(parse_chord(symbol), _LOWEST_ROOT)
        return [(pitch, dict(parse_marks(tail, beat))) for pitch in pitches]
    is_bracketed = word[0] == "[" and "]" in word
    body, _, tail = word[1:].partition("]") if is_bracketed else (word, "", "")
    if not is_bracketed and "," in word:
        raise MusicError("Join a chord's notes with -, and put spaces between notes that follow one another.")
    members = []
    for part in _JOINER.split(body.strip()):
        match = _MEMBER.fullmatch(part)
        if not match:
            raise MusicError(
                "Expected a note with its octave (C3, F#2/8), a chord (C3-E3-G3), a chord symbol in braces ({Am7}), "
                "a rest (r/4), a beat (@2.5), or a lane with a colon (Kick: x...)."
            )
        members.append((parse_pitch(match[1]), parse_marks(match[2], beat)))
    if not is_bracketed and len(members) == 1 and members[0][0] in SEVENTHS:
        name = pitch_name(members[0][0])
        raise MusicError(f"Write {{{name}}} for the chord, or [{name}] for the very high note.")
    shared = parse_marks(tail, beat) if is_bracketed else members[-1][1]
    return [(pitch, {**shared, **own}) for pitch, own in members]


@dataclass
class Lane(Pattern):
    pitch: int = 0
    accents: dict[str, Marks] = field(default_factory=lambda: {key: {"velocity": v} for key, v in ACCENTS.items()})
    last_step: dict[str, float] | None = None

    def read(self, words: list[str]) -> None:
        # Settings after the last hit can only be meant for the whole lane.
        end = len(words)
        while end and (self.is_setting(words[end - 1]) or _ACCENT.fullmatch(words[end - 1])):
            end -= 1
        if self._kinds(words[end:]) & self._kinds(words[:end]):
            raise MusicError("A mark on its own goes for the hits after it. Join a hit's marks to it: 1v80 3v90.")
        if words[:1] == ["|"]:
            if words[end - 1] != "|" and not any(map(_STEPS.fullmatch, words)):
                raise MusicError(EMPTY_FIRST_BAR)
            words, end = words[1:], end - 1
        self.marks = {"length": STEP, "step": STEP, **self.marks}
        super().read(words[end:] + words[:end])

    def _kinds(self, words: list[str]) -> set[str]:
        return {word[0].lower() for word in words if self.is_setting(word)}

    def word(self, word: str) -> None:
        if _STEPS.fullmatch(word):
            self._steps(word.replace("O", "o"))
        elif accent := _ACCENT.fullmatch(word):
            self.accents[accent[1].replace("O", "o")] = parse_marks(f"v{accent[2]}", self.beat)
        elif (match := _POSITION.match(word)) and (match[1] or match[2]):
            before, start = (self.bar, self.last_start), self.position(match)
            if not match[1] and (self.bar, start) < before:
                raise MusicError("This beat lies before the last. List beats in order, with | between bars.")
            if match[2]:
                self.add(start, self.pitch, {**self.marks, **parse_marks(word[match.end() :], self.beat)})
        else:
            raise MusicError("A lane takes steps (x hit, X accent, o soft, . rest, _ hold) or beats (1 2.5 4v80).")

    def _steps(self, steps: str) -> None:
        self.spend(len(steps))
        for step in steps:
            if step == "_":
                if self.last_step is None:
                    raise MusicError("_ holds the hit before it. Write . for a rest.")
                self.last_step["length"] += self.marks["step"]
            elif step in ".-":
                self.last_step = None
            else:
                self.last_step = {**self.marks, **self.accents.get(step, {})}
                self.add(self.cursor, self.pitch, self.last_step)
            self.cursor += self.marks["step"]

    def close_bar(self, at_bar_line: bool) -> int:
        if self.cursor and not self.whole_bars():
            step = self.marks["step"]
            raise MusicError(
                f"Bar {self.first_bar + self.bar} of this lane has {self.cursor / step:.4g} steps, and a bar takes "
                f"{self.bar_ticks / step:.4g} of 1/{WHOLE / step:.4g}. Recount, or start the lane with another "
                "step, such as /8 or /8t."
            )
        return self.whole_bars() or 1
