"""The words that the catalogue's tables are written in. Ranges and defaults are in display units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

from .. import curves
from ..curves import Curve

Version = tuple[int, ...]
RENAMED_IN: Version = (12, 4)
"""Many names differ between dumps of 12.0 and of 12.4. The release that changed each is not known."""


class Role(IntEnum):
    """The values are those of Live's DeviceType."""

    INSTRUMENT = 1
    AUDIO_EFFECT = 2
    MIDI_EFFECT = 4


@dataclass(frozen=True)
class Control:
    """One parameter of a kind of device."""

    names: str
    """A name, or "old|new" where Live renamed it."""
    curve: Curve
    default: float = 0
    saved: str = ""
    """Its path under the device's element in a Set file, where real files or a survey of them have shown it."""
    from_file: Callable[[float], float] = float
    original: str = ""
    """Its original_name, where that is not its name."""

    def name(self, version: Version) -> str:
        if self.names == self.original:
            return self.names  # A third party's name, in which a bar is just a bar.
        return self.names.split("|")[-1 if version >= RENAMED_IN else 0]


DEVICE_ON = Control("Device On", curves.SWITCH, 1, "On")


@dataclass(frozen=True)
class Model:
    """A kind of device, as the browser lists it."""

    name: str
    class_name: str
    role: Role
    controls: tuple[Control, ...] = ()
    since: Version = (0,)
    until: Version = (99,)
    """From this version on it is found only in older Sets."""
    edition: str = "intro"
    """The smallest edition that has it."""
    power: Control = DEVICE_ON

    @property
    def reads_files(self) -> bool:
        return bool(self.controls) and all(control.saved for control in self.controls)


def _hundredths(fraction: float) -> float:
    return 100 * fraction


def switch(name: str, on: bool = False, saved: str = "") -> Control:
    return Control(name, curves.SWITCH, int(on), saved)


def choice(name: str, items: str, default: int = 0, saved: str = "") -> Control:
    return Control(name, curves.steps(items, quantized=True), default, saved)


def stepped(name: str, labels: str, default: int = 0, saved: str = "") -> Control:
    return Control(name, curves.steps(labels), default, saved)


def count(name: str, low: int, high: int, default: int = 0, saved: str = "", unit: str = "") -> Control:
    return Control(name, curves.whole(low, high, unit), default, saved)


def semitones(name: str, reach: int, saved: str = "") -> Control:
    return count(name, -reach, reach, 0, saved, " st")


def number(name: str, low: float, high: float, default: float = 0, saved: str = "", unit: str = "") -> Control:
    return Control(name, curves.linear(low, high, lambda x: curves.digits(x) + unit), default, saved)


def hz(name: str, low: float, high: float, default: float, saved: str = "") -> Control:
    return Control(name, curves.exponential(low, high, curves.hertz), default, saved)


def ms(name: str, low: float, high: float, default: float, saved: str = "", exponent: float = 0) -> Control:
    if exponent:
        return Control(name, curves.power(low, high, exponent, curves.milliseconds), default, saved)
    return Control(name, curves.exponential(low, high, curves.milliseconds), default, saved)


def db(name: str, low: float, high: float, default: float = 0, saved: str = "") -> Control:
    return Control(name, curves.linear(low, high, curves.decibels), default, saved)


def gain(name: str, curve: Curve, default: float = 0, saved: str = "") -> Control:
    """A level that files hold as an amplitude."""
    return Control(name, curve, default, saved, curves.to_decibels)


def amount(name: str, default: float = 0, saved: str = "", low: float = 0, high: float = 100) -> Control:
    curve = curves.linear(low, high, curves.percent, raw=(low / 100, high / 100))
    return Control(name, curve, default, saved, _hundredths)


def pan(name: str, saved: str = "") -> Control:
    return Control(name, curves.PAN, 0, saved, lambda side: 50 * side)


def normalised(control: Control) -> Control:
    """The same straight range behind a raw 0 to 1, as Live's newer devices have it."""
    old = control.curve
    return replace(control, curve=curves.linear(old.shown(old.low), old.shown(old.high), old.text, raw=(0, 1)))


def trim(name: str, reach: float, saved: str) -> Control:
    """A gain of so many dB either way."""
    return normalised(gain(name, curves.linear(-reach, reach, curves.decibels), 0, saved))


def in_seconds(control: Control) -> Control:
    return replace(control, from_file=lambda seconds: 1000 * seconds)


RATES = "1/64|1/48|1/32|1/24|1/16|1/12|1/8|1/6|3/16|1/4|5/16|1/3|3/8|1/2|3/4|1|1.5|2|3|4|6|8"
FILTER_TYPES = "Lowpass|Highpass|Bandpass|Notch|Morph"
CIRCUITS = "Clean|OSR|MS2|SMP|PRD"
