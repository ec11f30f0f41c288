"""Positions and lengths as a producer says them.

Floats are quarter notes from 1|1. A beat in text is the meter's own, as on Live's ruler: 6/8 has six to a bar.
Bar 0 is the bar before 1|1, where a pickup lies.
"""

import math
import re

from .notes import NUMBER, TICKS, MusicError, as_typed, quote

Meter = tuple[int, int]

MAX_BARS = 100_000

_AMOUNT = rf"{NUMBER}(?:/[0-9]{{1,5}})?"
_BAR = r"(?:bar|measure)? ?(-?[0-9]{1,9})"
_POSITION = re.compile(rf"{_BAR}(?:\.0|(?: ?\| ?|,? beat )({NUMBER})(?: ?[+ ] ?([0-9]{{1,5}}/[0-9]{{1,5}}))?)?")
_RULER = re.compile(rf"{_BAR}\. ?([0-9]{{1,2}})\. ?([0-9]{{1,2}})")
_LENGTH = re.compile(rf"(?:({_AMOUNT})[ -]?(?:bar|measure)s?)?(?:,| and| ?\+)? ?(?:({_AMOUNT})[ -]?beats?)?")
_NOTE_VALUE = re.compile(r"([0-9]{0,5}/[0-9]{1,5})(?:th|nd)? ?(t|triplets?|d|\.|dotted)?(?: ?notes?)?")


def beat_length(meter: Meter) -> float:
    if not (1 <= meter[0] <= 99 and meter[1] in (1, 2, 4, 8, 16, 32)):
        raise MusicError(f"{meter[0]}/{meter[1]} is not a meter. Write one such as 4/4, 6/8 or 7/16.")
    return 4 / meter[1]


def bar_length(meter: Meter) -> float:
    return meter[0] * beat_length(meter)


def parse_position(position: str | float, meter: Meter = (4, 4)) -> float:
    """9, "bar 9", "9|3", "9|3.5", "9|3+1/3", or Live's "9.3.1"."""
    text = _plain(position)
    if match := _RULER.fullmatch(text):
        sixteenth = (int(match[3]) - 1) / 4 / beat_length(meter)
        if not 0 <= sixteenth < 1:
            raise MusicError(f"{quote(text)} has no such sixteenth. Write bar|beat, such as {match[1]}|1.5.")
        beat = int(match[2]) + sixteenth
    elif match := _POSITION.fullmatch(text):
        beat = float(match[2] or 1) + _amount(match[3] or "0")
    elif match := re.fullmatch(rf"{_BAR}[.:]([0-9]+)", text):
        raise MusicError(f"{quote(text)} could be a beat or a part of a bar. Write bar|beat, such as {match[1]}|3.")
    else:
        raise MusicError(f"{quote(text)} is not a position. Write a bar, such as 9, or bar|beat, such as 9|2.5.")
    bar = int(match[1])
    if abs(bar) > MAX_BARS:
        raise MusicError(f"{quote(text)} is too far away: the limit is bar {MAX_BARS}.")
    if not 1 <= beat < meter[0] + 1:
        raise MusicError(
            f"{quote(text)} is outside its bar: {meter[0]}/{meter[1]} has beats 1 to {meter[0]}, "
            f"and the next bar starts at {bar + 1}|1."
        )
    return (bar - 1) * bar_length(meter) + (beat - 1) * beat_length(meter)


def format_position(beats: float, meter: Meter = (4, 4)) -> str:
    bar, ticks = divmod(_ticks(beats), _ticks(bar_length(meter)))
    unit = _ticks(beat_length(meter))
    beat, part = divmod(ticks, unit)
    divisor = unit // math.gcd(part, unit)
    if divisor in (3, 6, 12):
        return f"{bar + 1}|{beat + 1}+{part * divisor // unit}/{divisor}"
    return f"{bar + 1}|{_decimal(1 + ticks / unit)}"


def parse_length(length: str | float, meter: Meter = (4, 4)) -> float:
    """4 (bars), "4 bars", "1 bar 2 beats", or a note value: "1/16", "1/8t" (triplet), "1/8." (dotted)."""
    text = _plain(length)
    if re.fullmatch(NUMBER, text):
        beats = float(text) * bar_length(meter)
    elif match := _NOTE_VALUE.fullmatch(text):
        beats = 4 * _amount(match[1]) * (1 if not match[2] else 2 / 3 if match[2][0] == "t" else 1.5)
    elif match := _LENGTH.fullmatch(text):
        beats = _amount(match[1] or "0") * bar_length(meter) + _amount(match[2] or "0") * beat_length(meter)
    else:
        beats = 0
    if beats * TICKS < 0.5:
        raise MusicError(f'{quote(text)} is not a length. Write one above zero, such as "4 bars", "2 beats" or "1/16".')
    if beats > MAX_BARS * bar_length(meter):
        raise MusicError(f"{quote(text)} is too long: the limit is {MAX_BARS} bars.")
    return beats


def format_length(beats: float, meter: Meter = (4, 4)) -> str:
    ticks, unit = _ticks(beats), _ticks(beat_length(meter))
    if 0 < ticks < unit and 4 * TICKS % ticks == 0 and ticks >= TICKS // 16:
        return f"1/{4 * TICKS // ticks}"
    bars, rest = divmod(ticks, _ticks(bar_length(meter)))
    parts = [(str(bars), "bar"), (_decimal(rest / unit), "beat")]
    return " ".join(f"{n} {word}{'' if n == '1' else 's'}" for n, word in parts if n != "0") or "0 beats"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}".removesuffix(".0")


def _plain(value: str | float) -> str:
    return " ".join(as_typed(str(value)).lower().split())


def _amount(text: str) -> float:
    top, _, bottom = text.partition("/")
    if bottom and not int(bottom):
        raise MusicError(f"{quote(text)} divides by zero. Write a fraction such as 1/16.")
    return float(top or 1) / int(bottom or 1)


def _ticks(beats: float) -> int:
    if not math.isfinite(beats):
        raise MusicError(f"{beats} is not a time in beats.")
    return round(beats * TICKS)


def _decimal(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")
