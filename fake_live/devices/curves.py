"""How a parameter's raw value becomes the number, and then the text, that Live shows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

SILENCE = -70.0
"""What Live gives as a number where it prints -inf dB."""

Text = Callable[[float], str]


@dataclass(frozen=True)
class Curve:
    """A rising map from raw values to display units (Hz, ms, dB, percent), with its inverse."""

    low: float
    high: float
    shown: Callable[[float], float]
    inverse: Callable[[float], float]
    text: Text
    items: tuple[str, ...] = ()
    """Filled only for parameters that Live flags as quantised; others may still be `whole`."""
    whole: bool = False

    def raw(self, shown: float) -> float:
        if shown <= self.shown(self.low):
            return self.low
        if shown >= self.shown(self.high):
            return self.high
        return round(self.inverse(shown)) if self.whole else self.inverse(shown)

    def snap(self, raw: float) -> float:
        return math.floor(raw) if self.whole else raw

    def label(self, raw: float) -> str:
        return self.text(self.shown(raw))


def digits(value: float) -> str:
    """Three significant digits, as most of Live's dials have."""
    size = abs(value)
    return f"{value:z.{2 if size < 9.995 else 1 if size < 99.95 else 0}f}"


def hertz(value: float) -> str:
    return f"{digits(value)} Hz" if value < 999.5 else f"{digits(value / 1000)} kHz"


def milliseconds(value: float) -> str:
    return f"{digits(value)} ms" if value < 999.5 else f"{digits(value / 1000)} s"


def decibels(value: float) -> str:
    return f"{value:z.1f} dB"


def level(value: float) -> str:
    return "-inf dB" if value <= SILENCE else decibels(value)


def percent(value: float) -> str:
    return f"{value:z.{1 if abs(value) < 9.95 else 0}f} %"


def sides(value: float) -> str:
    return f"{abs(value):.0f}{'L' if value < 0 else 'R'}" if round(value) else "C"


def to_decibels(amplitude: float) -> float:
    # Sets store silence as a rounded -70 dB, which must not come out a hair above it.
    return round(20 * math.log10(amplitude), 5) if amplitude > 10 ** (SILENCE / 20) else SILENCE


def linear(low: float, high: float, text: Text = digits, raw: tuple[float, float] | None = None) -> Curve:
    start, end = raw or (low, high)
    slope = (high - low) / (end - start or 1) or 1
    return Curve(start, end, lambda v: low + (v - start) * slope, lambda x: start + (x - low) / slope, text)


def exponential(low: float, high: float, text: Text = digits) -> Curve:
    return Curve(0, 1, lambda v: low * math.pow(high / low, v), lambda x: math.log(x / low, high / low), text)


def decades(low: float, high: float, text: Text) -> Curve:
    return Curve(math.log10(low), math.log10(high), lambda v: math.pow(10, v), math.log10, text)


def power(low: float, high: float, exponent: float, text: Text = digits) -> Curve:
    span = high - low
    return Curve(
        0, 1, lambda v: low + span * math.pow(v, exponent), lambda x: math.pow((x - low) / span, 1 / exponent), text
    )


def amplitude(top: float = 0, exponent: float = 1) -> Curve:
    def shown(value: float) -> float:
        return to_decibels(math.pow(value, exponent) * 10 ** (top / 20))

    return Curve(0, 1, shown, lambda x: 10 ** ((x - top) / 20 / exponent), level)


def fader(top: float) -> Curve:
    """The mixer's law: straight down to 0.4, then a parabola. The last stretch to silence is an approximation."""
    knee, foot = top - 24, 0.03

    def parabola(value: float) -> float:
        return knee + 42 * (value - 0.4) - 200 * (value - 0.4) ** 2

    def shown(value: float) -> float:
        if value >= 0.4:
            return top - 40 * (1 - value)
        return parabola(value) if value >= foot else SILENCE + (parabola(foot) - SILENCE) * value / foot

    def inverse(x: float) -> float:
        if x >= knee:
            return 1 - (top - x) / 40
        if x >= parabola(foot):
            return 0.4 + (42 - math.sqrt(42**2 + 800 * (knee - x))) / 400
        return foot * (x - SILENCE) / (parabola(foot) - SILENCE)

    return Curve(0, 1, shown, inverse, level)


def whole(low: float, high: float, unit: str = "") -> Curve:
    return Curve(low, high, math.floor, float, lambda x: f"{x:.0f}{unit}", whole=True)


def steps(labels: str | tuple[str, ...], quantized: bool = False) -> Curve:
    """Labelled positions, given as "a|b|c". Live rounds a value between two of them down."""
    items = tuple(labels.split("|")) if isinstance(labels, str) else labels
    return Curve(0, len(items) - 1, math.floor, float, lambda x: items[int(x)], items if quantized else (), whole=True)


VOLUME = fader(6)
SEND = fader(0)
PAN = linear(-50, 50, sides, raw=(-1, 1))
SWITCH = steps("Off|On", quantized=True)
