"""Parameter values as Live displays them. Live's own readout is the only authority on what a raw value means.

A wanted readout is found by bisecting `str_for_value`. That works in every version, writes nothing, and so lets
a preview show exactly what will be set.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .names import fold, listing
from .nodes import SetError

_READING = re.compile(r"([+-]?(?:inf|\d+\.?\d*|\.\d+)) ?([a-z%°]*|: ?1(?:\.0+)?)")
_RELATIVE = re.compile(r"(up|down|by|right|left) (?:by )?(.+)|(.+) (up|down|louder|quieter)")
_UNITS = {
    "k": ("hz", 1000),
    "khz": ("hz", 1000),
    "s": ("ms", 1000),
    "sec": ("ms", 1000),
    "seconds": ("ms", 1000),
    "l": ("pan", -1),
    "left": ("pan", -1),
    "r": ("pan", 1),
    "right": ("pan", 1),
    "semitones": ("st", 1),
    "cents": ("ct", 1),
    "percent": ("%", 1),
}
_SWITCH = {"true": "on", "false": "off", "yes": "on", "no": "off", "1": "on", "0": "off"}
SAMPLES = 16
MOST_STEPS = 256


@dataclass(frozen=True)
class Reading:
    number: float
    unit: str
    """Kilohertz are counted in hertz, seconds in milliseconds, and left as negative right."""


def parse_reading(text: str) -> Reading | None:
    plain = fold(text).replace("\u2212", "-").replace("\u2013", "-").replace("∞", "inf").replace("infinity", "inf")
    if plain in ("c", "center", "centre"):
        return Reading(0, "pan")
    # A comma before one or two digits can only be a decimal point.
    plain = re.sub(r"(?<=\d),(?=\d{1,2}(?!\d))", ".", re.sub(r"^([lr]) ?(\d+)$", r"\2\1", plain))
    if not (match := _READING.fullmatch(plain)):
        return None
    unit, scale = _UNITS.get(match[2], ("" if match[2].startswith(":") else match[2], 1))
    return Reading(float(match[1]) * scale, unit)


def readout(parameter: Any, value: float | None = None) -> str:
    return " ".join(parameter.str_for_value(parameter.value if value is None else value).split())


def choices(parameter: Any) -> list[str]:
    return [str(item) for item in parameter.value_items] if parameter.is_quantized else []


def value_range(parameter: Any) -> str:
    return "|".join(choices(parameter)) or f"{readout(parameter, parameter.min)}..{readout(parameter, parameter.max)}"


def solve(parameter: Any, wanted: str, current: float) -> float:
    """The raw value that reads as `wanted`: "-6 dB", "1.5 kHz", a choice, "min", "max", or "up 3 dB" from `current`."""
    word = fold(wanted)
    low, high = parameter.min, parameter.max
    if word in ("min", "max"):
        return float(low if word == "min" else high)
    if items := choices(parameter):
        return float(low + _choose(items, word))
    if word == "default":
        return float(parameter.default_value)

    def read(value: float) -> Reading | None:
        return parse_reading(parameter.str_for_value(min(max(value, low), high)))

    target = target_reading(word, read(current))
    if target is None:
        return _by_text(parameter, word)
    points = [(value, reading) for value in _spread(low, high, SAMPLES) if (reading := read(value))]
    if not points:
        return _by_text(parameter, word)
    units = {reading.unit for _, reading in points}
    if target.unit and target.unit not in units and units != {""}:
        raise SetError(f'"{wanted}" is in the wrong unit: it takes {value_range(parameter)}.')
    if units == {""} and target.unit == "ms" and parameter.name == "Release":
        # Glue Compressor prints its attack in milliseconds and its release in seconds, both without a unit.
        target = Reading(target.number / 1000, "")
    if not target.unit and "ms" in units and target.number and _crosses_units(parameter, "ms", " s"):
        raise SetError(f'"{wanted}" could be seconds or milliseconds. Add the unit.')
    value = _bisect(read, points, target.number, (low, high), (current, parameter.default_value, low, high))
    if value is None:
        raise SetError(f'"{wanted}" is out of range: it takes {value_range(parameter)}.')
    return value


def _choose(items: list[str], word: str) -> int:
    names = [fold(item) for item in items]
    reading, said = parse_reading(word), choice_words(word)
    tests: list[Callable[[str], bool]] = [
        lambda name: name == word,
        lambda name: name == _SWITCH.get(word),
        lambda name: choice_words(name) == said,
        lambda name: reading is not None and parse_reading(name) == reading,
        lambda name: reading is not None and not reading.unit and parse_reading(name.split(" ")[0]) == reading,
        lambda name: reading is None and bool(said) and said in choice_words(name),
        # A filter named without its slope is the gentle one.
        lambda name: choice_words(name) == f"{said}12",
    ]
    for test in tests:
        if len(found := [index for index, name in enumerate(names) if test(name)]) == 1:
            return found[0]
    raise SetError(f'"{word}" is not one of its choices: {listing(items, 40)}.')


def choice_words(text: str) -> str:
    """One spelling for all the ways to write a choice: Low Cut 48 and High-pass 48 dB/oct are both hp48."""
    plain = _letters(fold(text))
    plain = re.sub(
        r"^(?:highpass|hipass|lowcut|locut|hpf)", "hp", re.sub(r"^(?:lowpass|highcut|hicut|lpf)", "lp", plain)
    )
    return re.sub(r"(?<=\d)db(/oct)?$|(?<=p)filter$", "", plain)


def _letters(text: str) -> str:
    return re.sub(r"[\s_]|-(?=[a-z])", "", text)


def target_reading(word: str, now: Reading | None) -> Reading | None:
    if not (match := _RELATIVE.fullmatch(word)):
        return parse_reading(word)
    step = parse_reading(match[2] or match[3])
    if step is None or now is None or not math.isfinite(now.number):
        raise SetError(f'"{word}" needs a number to move from and by. Give the value itself.')
    way = match[1] or match[4]
    amount = (
        step.number if way == "by" else -abs(step.number) if way in ("down", "left", "quieter") else abs(step.number)
    )
    if step.unit == "%" and now.unit not in ("%", "db", "pan"):
        return Reading(now.number * (1 + amount / 100), now.unit)
    return Reading(now.number + amount, step.unit or now.unit)


def _crosses_units(parameter: Any, first: str, last: str) -> bool:
    return readout(parameter, parameter.min).endswith(first) and readout(parameter, parameter.max).endswith(last)


def _spread(low: float, high: float, steps: int) -> list[float]:
    return [low + (high - low) * step / steps for step in range(steps)] + [high]


def _by_text(parameter: Any, word: str) -> float:
    """For readouts that are not numbers, such as 1/16, C3 or Off."""
    low, high = parameter.min, parameter.max
    steps = int(high - low) if 1 < high - low <= MOST_STEPS and float(high - low).is_integer() else MOST_STEPS
    seen: dict[str, list[float]] = {}
    for value in _spread(low, high, steps):
        seen.setdefault(readout(parameter, value), []).append(value)
    for text, values in seen.items():
        if _letters(fold(text)) in (_letters(word), _SWITCH.get(word)):
            return values[len(values) // 2]
    takes = listing(seen, 32) if len(seen) <= 32 else value_range(parameter)
    raise SetError(f'"{word}" is not a value for it: it takes {takes}.')


def _bisect(
    read: Callable[[float], Reading | None],
    points: list[tuple[float, Reading]],
    target: float,
    bounds: tuple[float, float],
    preferred: tuple[float, ...],
) -> float | None:
    sign = 1 if points[-1][1].number >= points[0][1].number else -1
    middle = points[len(points) // 2][0]

    def level(value: float) -> float:
        """The readout as a rising number. Words such as Off lie beyond the numbers, at either end."""
        reading = read(value)
        return sign * reading.number if reading else math.copysign(math.inf, value - middle)

    def edge(beyond: Callable[[float], bool]) -> tuple[float, float]:
        below, above = bounds
        for _ in range(22):
            half = (below + above) / 2
            below, above = (below, half) if beyond(level(half)) else (half, above)
        return below, above

    goal = sign * target
    if not level(bounds[0]) <= goal <= level(bounds[1]):
        return None
    below, above = edge(lambda seen: seen >= goal)
    nearest = min(level(above), level(below), key=lambda seen: 0 if seen == goal else abs(seen - goal))
    # Many raw values share a readout. Their middle is the safest, unless a round one is among them.
    centre = (edge(lambda seen: seen >= nearest)[1] + edge(lambda seen: seen > nearest)[0]) / 2
    whole = (float(math.floor(centre)), float(math.ceil(centre))) if bounds[1] - bounds[0] > 2 else ()
    fitting = (value for value in (*preferred, *whole, centre) if bounds[0] <= value <= bounds[1])
    return next((value for value in fitting if level(value) == nearest and read(value)), None)
