"""A low or high cut as one value. On EQ Eight that takes three parameters, on a band that is not at work already."""

from ...liveset.address import find
from ...liveset.nodes import Kind, Node, SetError
from ...liveset.units import choice_words, parse_reading, readout
from ..arguments import Value
from ..change import Change
from ..properties import prop, set_parameter

_NAMES = {
    "low_cut": ("hp", "80 Hz, on EQ Eight, Auto Filter or a device with such a filter"),
    "high_cut": ("lp", "likewise"),
    "high_pass": ("hp", "same as low_cut"),
    "low_pass": ("lp", "same as high_cut"),
}


def _shown(parameter: Node) -> str:
    return readout(parameter.live, parameter.get("value"))


class _Band:
    def __init__(self, eq: Node, number: int, side: str) -> None:
        named = {parameter.name: parameter for parameter in eq.children("parameters")}
        self.on, self.shape, self.frequency, self.gain = (
            named[f"{number} {name} {side}"] for name in ("Filter On", "Filter Type", "Frequency", "Gain")
        )

    def cuts(self, kind: str) -> bool:
        return bool(self.on.get("value")) and choice_words(_shown(self.shape)).startswith(kind)

    @property
    def is_idle(self) -> bool:
        controls = (self.on, self.shape, self.frequency, self.gain)
        if any(each.live.automation_state or not each.live.is_enabled for each in controls):
            return False
        gain = parse_reading(_shown(self.gain))
        flat = gain is not None and gain.number == 0 and any(word in _shown(self.shape) for word in ("Bell", "Shelf"))
        return flat or not self.on.get("value")


def _on_eq(eq: Node, kind: str, side: str, value: Value) -> list[Change]:
    bands = [_Band(eq, number, side) for number in range(1, 9)][:: 1 if kind == "hp" else -1]
    if band := next((band for band in bands if band.cuts(kind)), None):
        return [set_parameter(band.frequency, value)]
    if not (band := next((band for band in bands if band.is_idle), None)):
        raise SetError("All eight bands are in use. Add another EQ Eight.")
    shape = [] if choice_words(_shown(band.shape)).startswith(kind) else [set_parameter(band.shape, kind)]
    switch = [] if band.on.get("value") else [set_parameter(band.on, "on")]
    return [*shape, set_parameter(band.frequency, value), *switch]


def _register(name: str, kind: str, hint: str) -> None:
    @prop(name, Kind.DEVICE, hint=hint)
    def cut(device: Node, value: Value) -> list[Change]:
        if device.live.class_name == "Eq8":
            sides = "AB" if device.live.global_mode else "A"
            return [change for side in sides for change in _on_eq(device, kind, side, value)]
        if device.live.class_name.startswith("AutoFilter"):
            shape, frequency = (find(device, each, Kind.PARAMETER) for each in ("Filter Type", "Frequency"))
            return [set_parameter(shape, kind), set_parameter(frequency, value)]
        try:
            frequency = find(device, kind, Kind.PARAMETER)
        except SetError as error:
            raise SetError(f"Add an EQ Eight for that, or name one of this device's parameters. {error}") from error
        return [set_parameter(frequency, value)]


for _name, (_kind, _hint) in _NAMES.items():
    _register(_name, _kind, _hint)
