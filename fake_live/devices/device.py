"""What every device has, and the kinds that add a few properties to it."""

from __future__ import annotations

from functools import cached_property
from typing import Any, ClassVar

from ..lom import Node
from ..lom.errors import within
from .catalogue.controls import Role
from .parameter import Parameter, parameter
from .presets import MAX_CLASSES, PLUGIN_CLASSES, Preset

_BY_CLASS_NAME: dict[str, type[Device]] = {}


def make_device(container: Node, preset: Preset) -> Device:
    device = _BY_CLASS_NAME.get(preset.model.class_name, Device)(
        container, preset=preset, name=preset.name, **preset.properties
    )
    vars(device).update(device.contents())
    return device


class DeviceView(Node):
    live = "Device.Device.View"
    transient: ClassVar[tuple[str, ...]] = ("is_collapsed",)
    is_collapsed: bool = False


class Device(Node):
    live = "Device.Device"
    transient: ClassVar[tuple[str, ...]] = ("view",)
    class_names: ClassVar[tuple[str, ...]] = ()
    view_class: ClassVar[type[DeviceView]] = DeviceView
    can_have_chains = False
    preset: Preset
    """What it was made from. Parameters come out of it only when asked for, which keeps large Sets quick to open."""
    name: str = ""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _BY_CLASS_NAME.update(dict.fromkeys(cls.class_names, cls))

    def contents(self) -> dict[str, Any]:
        """The nodes that a new device starts with."""
        return {}

    def saved(self) -> dict[str, Any]:
        return {**super().saved(), "preset": self.class_name}

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(parameter(self, each) for each in self.preset.settings)

    @property
    def outer_parameters(self) -> tuple[Parameter, ...]:
        """Those that the macros of the rack around it can be mapped to."""
        return self.parameters

    @cached_property
    def view(self) -> DeviceView:
        return self.view_class(self)

    @property
    def class_name(self) -> str:
        return self.preset.model.class_name

    @property
    def class_display_name(self) -> str:
        return self.preset.model.name

    @property
    def type(self) -> Role:
        return self.preset.model.role

    @property
    def can_have_drum_pads(self) -> bool:
        return False

    @property
    def rack(self) -> Any:
        """The rack that this device is directly in, if any."""
        return self.parent.parent if isinstance(self.parent.parent, Device) else None

    @property
    def is_active(self) -> bool:
        return bool(self.parameters[0].value) and (self.rack is None or self.rack.is_active)


class Eq8View(DeviceView):
    live = "Eq8Device.Eq8Device.View"
    transient = ("selected_band",)
    selected_band: int = 0


class Eq8(Device):
    live = "Eq8Device.Eq8Device"
    class_names = ("Eq8",)
    view_class = Eq8View
    limits: ClassVar = {"global_mode": (0, 2)}
    edit_mode: bool = False
    global_mode: int = 0
    oversample: bool = False


class Plugin(Device):
    live = "PluginDevice.PluginDevice"
    class_names = PLUGIN_CLASSES
    hidden_parameters: tuple[str, ...] = ()
    programs: tuple[str, ...] | None = None
    """Only the plug-in knows them, so one from a Set file has none."""
    program: int = 0

    def get_parameter_names(self, begin: int, end: int) -> tuple[str, ...]:
        names = (*(each.name for each in self.parameters[1:]), *self.hidden_parameters)
        return names[begin : None if end < 0 else end]

    @property
    def presets(self) -> tuple[str, ...]:
        if self.programs is None:
            raise self.world.missing("PluginDevice.presets")
        return self.programs

    @property
    def selected_preset_index(self) -> int:
        return self.program

    @selected_preset_index.setter
    def selected_preset_index(self, index: int) -> None:
        self.program = within(index, 0, len(self.presets) - 1, "Invalid preset index")


class MaxDevice(Device):
    live = "MaxDevice.MaxDevice"
    class_names = tuple(class_name for _, class_name in MAX_CLASSES.values())


class Specialised(Device):
    """Live gives these a class of their own, whose extra members are not simulated."""

    classes: ClassVar = {
        "Drift": "DriftDevice", "DrumCell": "DrumCellDevice", "Hybrid": "HybridReverbDevice",
        "InstrumentMeld": "MeldDevice", "InstrumentVector": "WavetableDevice", "Looper": "LooperDevice",
        "Roar": "RoarDevice", "Shifter": "ShifterDevice", "Transmute": "SpectralResonatorDevice",
    }  # fmt: skip
    class_names = tuple(classes)

    def contents(self) -> dict[str, Any]:
        return {"live": "{0}.{0}".format(self.classes[self.class_name])}
