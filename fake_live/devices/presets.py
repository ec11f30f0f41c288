"""Devices as plain, shareable descriptions: what a Set file, a browser item or a song built in code holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from . import curves
from .catalogue import DRUM_RACK, MODELS
from .catalogue.controls import Control, Model, Role, gain, pan, switch

VOLUME = gain("Track Volume", curves.VOLUME)
PANNING = pan("Track Panning")
SPEAKER = switch("Speaker On", True)
SEND = gain("Send", curves.SEND, curves.SILENCE)
PLUGIN_CLASSES = ("PluginDevice", "AuPluginDevice")
MAX_CLASSES = {
    Role.INSTRUMENT: ("Max Instrument", "MxDeviceInstrument"),
    Role.AUDIO_EFFECT: ("Max Audio Effect", "MxDeviceAudioEffect"),
    Role.MIDI_EFFECT: ("Max MIDI Effect", "MxDeviceMidiEffect"),
}
SAMPLER_NOTE = 60
"""The note that plays a sample at its own pitch."""


@dataclass(frozen=True)
class MacroMapping:
    macro: int
    low: float
    high: float


@dataclass(frozen=True)
class Setting:
    """A parameter with its raw value."""

    control: Control
    value: float
    name: str = ""
    """Given by the user, as for a macro."""
    mapping: MacroMapping | None = None
    target: str = ""
    """What the envelopes of the same Set call this parameter."""
    automated: bool = False


@dataclass(frozen=True)
class Route:
    """A routing as a file has it: its key, such as "AudioIn/Track.27/PostFxOut", and the two choosers' texts."""

    key: str
    kind: str
    channel: str = ""

    @property
    def track(self) -> str:
        """The id of the track at the other end, if it is one."""
        return self.key.partition("/Track.")[2].partition("/")[0]


@dataclass(frozen=True)
class SampleFile:
    path: str
    frames: int
    rate: float = 44100
    properties: Mapping[str, object] = field(default_factory=dict)


def setting(control: Control, shown: float | str | None = None) -> Setting:
    if isinstance(shown, str):
        shown = control.curve.items.index(shown)
    return Setting(control, control.curve.raw(control.default if shown is None else shown))


@dataclass(frozen=True)
class ChainPreset:
    name: str
    devices: tuple["Preset", ...] = ()
    volume: Setting = field(default=setting(VOLUME))
    panning: Setting = field(default=setting(PANNING))
    speaker: Setting = field(default=setting(SPEAKER))
    sends: tuple[Setting, ...] = ()
    properties: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    model: Model
    name: str
    settings: tuple[Setting, ...]
    chains: tuple[ChainPreset, ...] = ()
    return_chains: tuple[ChainPreset, ...] = ()
    sample: SampleFile | None = None
    sidechain: Route | None = None
    properties: Mapping[str, object] = field(default_factory=dict)
    """State other than parameters, under the names that the device's class keeps it by."""


def preset(kind: Model | str, name: str = "", values: Mapping[str, float | str] | None = None) -> Preset:
    """A device at its defaults but for `values`, which are in display units under any name the parameter has had."""
    model = kind if isinstance(kind, Model) else next(each for each in MODELS if each.name == kind)
    left = dict(values or {})
    settings = tuple(
        setting(control, next((left.pop(each) for each in control.names.split("|") if each in left), None))
        for control in (model.power, *model.controls)
    )
    if left:
        raise ValueError(f"{model.name} has no parameter named {', '.join(left)}")
    return Preset(model, name or model.name, settings)


_SIMPLER = preset("Simpler")


def simpler(sample: SampleFile, name: str = "") -> Preset:
    return replace(_SIMPLER, name=name or PurePath(sample.path).stem, sample=sample)


def pad(name: str, note: int, *devices: Preset) -> ChainPreset:
    return ChainPreset(name, devices, properties={"in_note": note})


def kit(name: str, *pads: ChainPreset) -> Preset:
    return replace(preset(DRUM_RACK, name), chains=pads)


def rack(kind: str, name: str, *chains: ChainPreset, macros: Mapping[str, str] | None = None) -> Preset:
    """`macros` names the first macros and maps each to a parameter of the chains' devices, over its whole range."""
    names, parameters = list(macros or {}), list((macros or {}).values())
    empty = preset(kind, name)
    settings = list(empty.settings)

    def mapped(each: Setting) -> Setting:
        for macro, parameter in enumerate(parameters):
            if parameter in each.control.names.split("|"):
                low, high = each.control.curve.low, each.control.curve.high
                position = 127 * (each.value - low) / (high - low)
                settings[macro + 1] = replace(settings[macro + 1], name=names[macro], value=position)
                return replace(each, mapping=MacroMapping(macro, low, high))
        return each

    filled = tuple(
        replace(chain, devices=tuple(replace(d, settings=tuple(map(mapped, d.settings))) for d in chain.devices))
        for chain in chains
    )
    return replace(empty, settings=tuple(settings), chains=filled)


def plugin(name: str, role: Role, *hidden: str, programs: tuple[str, ...] = ("Default",)) -> Preset:
    """A plug-in that nobody has configured: Live can name its parameters but not reach them."""
    bare = preset(Model(name, PLUGIN_CLASSES[0], role))
    return replace(bare, properties={"hidden_parameters": hidden, "programs": programs})


def max_device(name: str, role: Role, *controls: Control) -> Preset:
    return preset(Model(*MAX_CLASSES[role], role, controls), name)
