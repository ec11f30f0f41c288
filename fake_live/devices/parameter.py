"""Live's DeviceParameter, for devices and mixers alike."""

from dataclasses import replace
from math import isnan
from typing import Any

from ..lom import Node, f32
from ..lom.errors import require, within
from . import curves
from .catalogue.controls import Control, pan
from .presets import PANNING, SEND, SPEAKER, VOLUME, MacroMapping, Setting, setting

_OUT_OF_RANGE = "Invalid value. Check the parameters range with min/max"
_ENABLED, _DISABLED = 0, 2


class Parameter(Node):
    live = "DeviceParameter.DeviceParameter"
    unrecorded = ("overridden",)
    control: Control
    file_id: str = ""
    raw: float = 0.0
    title: str = ""
    mapping: MacroMapping | None = None
    automated: bool = False
    overridden: bool = False

    def take(self, saved: Setting) -> None:
        """Start from a saved state, as opposed to being edited."""
        vars(self).update(control=saved.control, raw=f32(saved.value), title=saved.name, mapping=saved.mapping)
        vars(self).update(automated=saved.automated, file_id=saved.target)

    def saved(self) -> dict[str, Any]:
        return {"name": self.name, "value": self.value, "mapping": self.mapping, "automated": self.automated}

    @property
    def name(self) -> str:
        return self.title or self.control.name(self.world.version)

    @property
    def original_name(self) -> str:
        return self.control.original or self.control.name(self.world.version)

    @property
    def min(self) -> float:
        return f32(self.control.curve.low)

    @property
    def max(self) -> float:
        return f32(self.control.curve.high)

    @property
    def value(self) -> float:
        return self.position()

    @value.setter
    def value(self, value: float) -> None:
        require(self.is_enabled, "Value cannot be set, the parameter is disabled")
        require(abs(value) < 1e38, _OUT_OF_RANGE)
        self.turn(within(f32(value), self.min, self.max, _OUT_OF_RANGE))
        if self.automated:
            self.overridden = self.world.set.re_enable_automation_enabled = True

    def position(self) -> float:
        return self.raw

    def turn(self, value: float) -> None:
        self.write_parameter("raw", f32(self.control.curve.snap(value)))

    @property
    def display_value(self) -> float:
        return f32(self.control.curve.shown(self.value))

    @display_value.setter
    def display_value(self, shown: float) -> None:
        require(not isnan(shown), _OUT_OF_RANGE)
        self.value = self.max if shown == float("-inf") else self.control.curve.raw(shown)

    def str_for_value(self, value: float) -> str:
        require(abs(value) < 1e38, _OUT_OF_RANGE)
        return self.control.curve.label(within(f32(value), self.min, self.max, _OUT_OF_RANGE))

    def event_value(self, raw: float) -> float:
        """An envelope's events are in the engine's units: linear gain, Hz and seconds."""
        curve = self.control.curve
        shown = curve.shown(raw)
        if curve.text is curves.level:
            return float(10 ** (shown / 20))
        return shown / 1000 if curve.text is curves.milliseconds else shown if curve.text is curves.hertz else raw

    @property
    def is_quantized(self) -> bool:
        return bool(self.control.curve.items)

    @property
    def value_items(self) -> tuple[str, ...]:
        require(self.is_quantized, "Only quantized parameters have value items")
        return self.control.curve.items

    @property
    def default_value(self) -> float:
        require(not self.is_quantized, "There is no default value available for this type of parameter")
        return f32(self.control.curve.raw(self.control.default))

    @property
    def is_enabled(self) -> bool:
        return self.mapping is None

    @property
    def state(self) -> int:
        return _ENABLED if self.is_enabled else _DISABLED

    @property
    def automation_state(self) -> int:
        return self.automated + (self.automated and self.overridden)

    def re_enable_automation(self) -> None:
        self.settle(overridden=False)

    def begin_gesture(self) -> None:
        """A gesture matters only while automation is recorded, which is not simulated."""

    end_gesture = begin_gesture


class Activator(Parameter):
    """The same switch as the mute button of its track or chain, the other way up."""

    flag: str = "muted"

    def position(self) -> float:
        return float(not getattr(self.parent.parent, self.flag))

    def turn(self, value: float) -> None:
        self.parent.parent.write_parameter(self.flag, value < 1)


class Tempo(Parameter):
    def position(self) -> float:
        return f32(self.world.set.tempo)

    def turn(self, value: float) -> None:
        with self.world.history.parameter_write():
            self.world.set.tempo = value


class Send(Parameter):
    target: Any = None

    @property
    def name(self) -> str:
        return str(self.target.name)

    original_name = name


def parameter(parent: Node, saved: Setting, kind: type[Parameter] = Parameter, **state: Any) -> Parameter:
    made = kind(parent, **state)
    made.take(saved)
    return made


_MIXER = {
    "volume": (Parameter, setting(VOLUME)),
    "panning": (Parameter, setting(PANNING)),
    "track_activator": (Activator, setting(SPEAKER)),
    "left_split_stereo": (Parameter, setting(replace(pan("Left Split Stereo"), default=-50))),
    "right_split_stereo": (Parameter, setting(replace(pan("Right Split Stereo"), default=50))),
    "crossfader": (Parameter, setting(pan("Crossfade"))),
    "cue_volume": (Parameter, setting(replace(VOLUME, names="Preview Volume"))),
    "song_tempo": (Tempo, setting(Control("Song Tempo", curves.linear(20, 999, "{:.2f}".format), 120))),
    "send": (Send, setting(SEND)),
}


def mixer_parameter(mixer: Node, kind: str, target: Node | None = None) -> Parameter:
    cls, saved = _MIXER[kind]
    return parameter(mixer, saved, cls, **({"target": target} if target else {}))
