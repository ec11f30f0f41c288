"""The song's own settings."""

import re
from collections.abc import Callable
from typing import Any

import Live

from ...host.tasks import breathe
from ...liveset.address import parse_range
from ...liveset.names import bar, fold, listing
from ...liveset.nodes import Kind, Node, SetError
from ...music.notes import EPSILON, parse_pitch, pitch_name
from ...music.time import Meter
from ..arguments import Value, number, truth
from ..change import Change, Journal, confirm
from ..permissions import Risk, Scope
from ..properties import SWITCH, Codec, assign, bounded, choice, plain, prop, write

BPM = bounded(20, 999, "BPM")
LAUNCH_GRIDS = (
    "none",
    "8 bars",
    "4 bars",
    "2 bars",
    "1 bar",
    *(f"1/{n}{t}" for n in (2, 4, 8, 16) for t in ("", "t")),
    "1/32",
)
MOST_MOVES = 64
_ROOT = r"[a-g](?:[#b♯♭]|[ -](?:sharp|flat))?"
_SCALE_WORDS = {
    "m": "minor",
    "min": "minor",
    "aeolian": "minor",
    "natural minor": "minor",
    "maj": "major",
    "ionian": "major",
}


@prop("tempo", Kind.SONG)
def tempo(song: Node, value: Value) -> list[Change]:
    if match := re.fullmatch(r"(up|down) (?:by )?(.+?) ?(bpm|%)?", fold(str(value))):
        step = number(match[2]) * (song.get("tempo") / 100 if match[3] == "%" else 1)
        value = round(song.get("tempo") + (step if match[1] == "up" else -step), 2)
    control = song.live.master_track.mixer_device.song_tempo
    return [assign(song, "tempo", "tempo", BPM.parse(value), BPM.show, control=control)]


def _together(song: Node, text: str, values: dict[str, Any], show: Callable[[Node], str]) -> Change:
    """Several of Live's properties that are one setting to a musician."""
    before = show(song)
    song.planned.update(values)

    async def run(journal: Journal) -> None:
        for attribute, value in values.items():
            await write(journal, song, attribute, value)

    return Change(song, text, frozenset({Scope.STRUCTURE}), Risk.LOW, run, before=before, after=show(song))


def parse_meter(value: Value) -> Meter:
    match = re.fullmatch(r"([1-9]\d?) ?/ ?(1|2|4|8|16)", fold(str(value)))
    if not match:
        raise SetError("Write a meter such as 3/4 or 6/8: from 1 to 99 beats, over 1, 2, 4, 8 or 16.")
    return int(match[1]), int(match[2])


@prop("meter", Kind.SONG, hint="6/8")
def meter(song: Node, value: Value) -> list[Change]:
    values = dict(zip(("signature_numerator", "signature_denominator"), parse_meter(value), strict=True))
    return [_together(song, "Meter", values, lambda song: "{}/{}".format(*song.meter))]


def _root(value: Value) -> int:
    word = fold(str(value))
    if not re.fullmatch(_ROOT, word):
        raise SetError(f'"{value}" is not a root. Write a note without its octave, such as F# or Bb.')
    return parse_pitch(re.sub("[ -]flat", "b", re.sub("[ -]sharp", "#", word)) + "3") % 12


def _root_name(root: int) -> str:
    return pitch_name(root + 24)[:-1]


def _scale(word: str) -> tuple[str, tuple[int, ...]]:
    names = {str(name): tuple(intervals) for name, intervals in Live.Song.get_all_scales_ordered()}
    wanted = re.findall(r"[\w#]+", _SCALE_WORDS.get(word, word))
    if found := [name for name in names if re.findall(r"[\w#]+", fold(name)) == wanted]:
        return found[0], names[found[0]]
    raise SetError(f'Live has no scale "{word}". It has: {listing(names, len(names))}.')


def _scale_text(song: Node) -> str:
    return f"{_root_name(song.get('root_note'))} {song.get('scale_name')}" + ("" if song.get("scale_mode") else ", off")


@prop("scale", Kind.SONG, hint="F# minor, dorian, off")
def scale(song: Node, value: Value) -> list[Change]:
    word = fold(str(value))
    values: dict[str, Any] = {"scale_mode": word not in ("off", "false", "none")}
    if values["scale_mode"] and word not in ("on", "true"):
        if match := re.fullmatch(rf"({_ROOT})(?: (.+)|(m|min|maj))?", word):
            values["root_note"], word = _root(match[1]), match[2] or match[3]
        if word:
            values["scale_name"], song.planned["scale_intervals"] = _scale(word)
    return [_together(song, "Scale", values, _scale_text)]


@prop("loop", Kind.SONG, hint="9-17, or on or off")
def loop(song: Node, value: Value) -> list[Change]:
    if fold(str(value)) in ("on", "off", "true", "false"):
        return [assign(song, "loop", "loop", truth(value), SWITCH.show)]
    start, end = parse_range(re.sub(r"^bars? ", "", fold(str(value))), song)
    if start < 0 or end - start < 1:
        raise SetError("A loop starts at bar 1 or later, and is at least a quarter note long.")
    wanted = start, end - start
    change = _together(song, "Loop", {"loop": True}, _loop_text)
    song.planned.update(loop_start=start, loop_length=end - start)
    switch_on = change.run

    async def run(journal: Journal) -> None:
        if not _lies_at(song.live, wanted):
            old = _brace(song.live)
            journal.undo(lambda: _move_brace(song, old), lambda: _brace(song.live))
            await _move_brace(song, wanted)
        await switch_on(journal)

    change.run, change.after = run, _loop_text(song)
    return [change]


def _loop_text(song: Node) -> str:
    start, length = song.get("loop_start"), song.get("loop_length")
    return f"{bar(song, start)}-{bar(song, start + length)}" + ("" if song.get("loop") else ", off")


def _brace(live: Any) -> tuple[float, float]:
    return live.loop_start, live.loop_length


def _lies_at(live: Any, brace: tuple[float, float]) -> bool:
    return all(abs(one - other) < EPSILON for one, other in zip(_brace(live), brace, strict=True))


async def _move_brace(song: Node, brace: tuple[float, float]) -> None:
    """Live refuses a loop that ends past the song. Where the song grows with the loop, it gets there in stages."""
    live, (start, length) = song.live, brace
    for _ in range(MOST_MOVES):
        if _lies_at(live, brace):
            return
        room = live.song_length
        if length < live.loop_length:
            live.loop_length = length
        live.loop_start = min(start, live.song_length - live.loop_length)
        live.loop_length = min(length, live.song_length - live.loop_start)
        if start + length > room == live.song_length:
            break
        await breathe()
    await confirm(lambda: _lies_at(live, brace), "Live keeps the loop from going that far past the song's end.", 0)


def _percent(most: float) -> Codec:
    def parse(value: Value) -> float:
        percent = bounded(0, most, "%").parse(value)
        if 0 < percent <= 1 and "%" not in str(value):
            raise SetError(f"{value} could be a fraction or a percentage. Add the % sign.")
        return float(percent / 100)

    return Codec(parse, lambda amount: f"{amount * 100:.4g} %")


plain("root", "root_note", Codec(_root, _root_name), Kind.SONG)
plain("metronome", "metronome", SWITCH, Kind.SONG)
plain(
    "launch_quantization",
    "clip_trigger_quantization",
    choice(*LAUNCH_GRIDS),
    Kind.SONG,
    hint="none, 1 bar, 1/8t",
)
plain("swing", "swing_amount", _percent(100), Kind.SONG, hint="%; only for Live's own quantising, not for playback")
plain("groove", "groove_amount", _percent(131), Kind.SONG, hint="%; the Groove Pool's global amount")
