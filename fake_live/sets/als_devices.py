"""Reads devices, racks and their parameters out of a Set file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from ..devices import curves
from ..devices.catalogue import BY_CLASS, MACRO_COUNT, RACKS
from ..devices.catalogue.controls import Control, Model, Role, switch
from ..devices.presets import (
    MAX_CLASSES,
    PANNING,
    PLUGIN_CLASSES,
    SEND,
    SPEAKER,
    VOLUME,
    ChainPreset,
    MacroMapping,
    Preset,
    Route,
    SampleFile,
    Setting,
)
from .als_xml import child, children, find, flag, number, properties, text

AUTOMATED = "Automated"
"""Our own mark on the targets of a track's envelopes."""
_MACRO_CHANNEL = "16"
"""A file stores a macro mapping as a MIDI mapping on this channel, one past the real ones."""
_MAX_ROLES = {tag: role for role, (_, tag) in MAX_CLASSES.items()}
_AU_INSTRUMENT = str(int.from_bytes(b"aumu"))
_PLUGIN_CURVE = curves.linear(0, 1)
_PROPERTIES: dict[str, dict[str, tuple[str, type]]] = {
    "Eq8": {"global_mode": ("Mode", int), "edit_mode": ("EditMode", bool), "oversample": ("Precision", bool)},
    "OriginalSimpler": {
        "playback_mode": ("Globals/PlaybackMode", int),
        "retrigger": ("Globals/RetriggerMode", bool),
        "pitch_bend_range": ("Globals/PitchBendRange", int),
        "note_pitch_bend_range": ("Globals/MpePitchBendRange", int),
    },
}
_CHAIN: dict[str, tuple[str, type]] = {
    "soloed": ("IsSoloed", bool),
    "color_index": ("Color", int),
    "is_auto_colored": ("AutoColored", bool),
    "out_note": ("BranchInfo/SendingNote", int),
    "choke_group": ("BranchInfo/ChokeGroup", int),
}
_SAMPLE: dict[str, tuple[str, type]] = {
    "start_marker": ("SampleStart", int),
    "end_marker": ("SampleEnd", int),
    "slicing_style": ("SlicingStyle", int),
    "slicing_region_count": ("SlicingRegions", int),
    "warping": ("SampleWarpProperties/IsWarped", bool),
    "warp_mode": ("SampleWarpProperties/WarpMode", int),
}


def read_setting(element: Element, control: Control) -> Setting:
    def raw(path: str, default: float | None = None) -> float:
        return control.curve.raw(control.from_file(number(element, path, default)))

    mapping = None
    if text(element, "KeyMidi/Channel") == _MACRO_CHANNEL:
        low = raw("MidiControllerRange/Min", control.curve.low)
        high = raw("MidiControllerRange/Max", control.curve.high)
        mapping = MacroMapping(int(number(element, "KeyMidi/NoteOrController")), low, high)
    target = {} if (found := element.find("AutomationTarget")) is None else found.attrib
    return Setting(control, raw("Manual"), mapping=mapping, target=target.get("Id", ""), automated=AUTOMATED in target)


def read_route(element: Element) -> Route:
    return Route(text(element, "Target"), text(element, "UpperDisplayString"), text(element, "LowerDisplayString"))


def read_sample(owner: Element) -> SampleFile:
    reference = child(owner, "SampleRef")
    path = text(reference, "FileRef/Path") or text(reference, "FileRef/RelativePath")
    return SampleFile(path, int(number(reference, "DefaultDuration", 0)), number(reference, "DefaultSampleRate", 0))


def read_devices(elements: list[Element]) -> tuple[Preset, ...]:
    return tuple(map(_device, elements))


def _device(element: Element) -> Preset:
    if element.tag in PLUGIN_CLASSES:
        model, name, settings = _plugin(element)
    elif element.tag in _MAX_ROLES:
        model, name, settings = _max_device(element)
    else:
        model, name, settings = _native(element)
    sidechain = find(element, "SideChain/RoutedInput/Routable")
    device = Preset(
        model,
        text(element, "UserName") or name,
        (read_setting(child(element, "On"), model.power), *settings),
        sidechain=None if sidechain is None else read_route(sidechain),
        properties=properties(element, _PROPERTIES.get(element.tag, {})),
    )
    if model in RACKS:
        return _rack(element, device)
    return _simpler(element, device) if element.tag == "OriginalSimpler" else device


def _native(element: Element) -> tuple[Model, str, list[Setting]]:
    role = Role.MIDI_EFFECT if element.tag.startswith("Midi") else Role.AUDIO_EFFECT
    model = BY_CLASS.get(element.tag) or Model(element.tag, element.tag, role)
    if not model.reads_files:
        return model, model.name, list(_as_saved(element))
    found = ((find(element, control.saved), control) for control in model.controls)
    return model, model.name, [read_setting(each, control) for each, control in found if each is not None]


def _as_saved(element: Element, prefix: str = "") -> Iterator[Setting]:
    """Where we cannot tell which element is which parameter, the file's own names, ranges and numbers stand."""
    for each in element:
        name, value = prefix + each.tag, text(each, "Manual")
        if not value:
            yield from _as_saved(each, f"{name} ")
        elif value not in ("true", "false"):
            ends = [float(value), *(float(end.attrib["Value"]) for end in children(each, "MidiControllerRange"))]
            yield read_setting(each, Control(name, curves.linear(min(ends), max(ends)), float(value)))
        elif name != "On":
            yield read_setting(each, switch(name))


def _plugin(element: Element) -> tuple[Model, str, list[Setting]]:
    info = children(element, "PluginDesc")[0]
    name = text(info, "Name") or text(info, "PlugName")
    # VST 3, VST 2 and Audio Units each have their own mark for an instrument.
    plays = text(info, "DeviceType") == "1" or text(info, "Category") == "2"
    role = Role.INSTRUMENT if plays or text(info, "ComponentType") == _AU_INSTRUMENT else Role.AUDIO_EFFECT
    configured = [each for each in children(element, "ParameterList") if text(each, "ParameterId") != "-1"]
    settings = [
        read_setting(child(each, "ParameterValue"), _literal(text(each, "ParameterName"), _PLUGIN_CURVE))
        for each in sorted(configured, key=lambda each: number(each, "VisualIndex", 0))
    ]
    return Model(name, element.tag, role), name, settings


def _literal(name: str, curve: curves.Curve, default: float = 0) -> Control:
    return Control(name, curve, default, original=name)


def _max_device(element: Element) -> tuple[Model, str, list[Setting]]:
    role = _MAX_ROLES[element.tag]
    model = Model(*MAX_CLASSES[role], role)
    patches = children(element, "PatchSlot/Value")
    name = PurePosixPath(text(patches[0], "FileRef/Path")).stem if patches else model.name
    parameters = children(element, "ParameterList/ParameterList")
    return model, name, [read_setting(child(each, "Timeable"), _max_control(each)) for each in parameters]


def _max_control(element: Element) -> Control:
    name, low, high = text(element, "Name"), number(element, "MinValue", 0), number(element, "MaxValue", 1)
    if items := tuple(text(item, "Name") for item in children(element, "Names")):
        return _literal(name, curves.steps(items, quantized=True))
    if element.tag == "MxDIntParameter":
        return _literal(name, curves.whole(low, high))
    return _literal(name, curves.linear(low, high), number(element, "Default", low))


def _simpler(element: Element, device: Preset) -> Preset:
    parts = children(element, "Player/MultiSampleMap/SampleParts")
    if len(parts) != 1:
        return replace(device, properties={**device.properties, "multi_sample_mode": bool(parts)})
    sample = replace(read_sample(parts[0]), properties=properties(parts[0], _SAMPLE))
    return replace(device, name=text(element, "UserName") or text(parts[0], "Name") or device.name, sample=sample)


def _rack(element: Element, device: Preset) -> Preset:
    def named(each: Setting) -> Setting:
        return replace(each, name=text(element, each.control.saved.replace("MacroControls", "MacroDisplayNames")))

    variations = tuple(
        tuple((n, number(each, f"MacroValues.{n}")) for n in range(MACRO_COUNT) if flag(each, f"MacroHasValue.{n}"))
        for each in children(element, "MacroVariations/MacroSnapshots")
    )
    return replace(
        device,
        settings=tuple(map(named, device.settings)),
        chains=tuple(map(_chain, children(element, "Branches"))),
        return_chains=tuple(map(_chain, children(element, "ReturnBranches"))),
        properties={
            "visible_macro_count": int(number(element, "NumVisibleMacroControls", 8)),
            "variations": variations,
        },
    )


def _chain(element: Element) -> ChainPreset:
    mixer, state = child(element, "MixerDevice"), properties(element, _CHAIN)
    if element.tag == "DrumBranch":
        state["in_note"] = 128 - int(number(element, "BranchInfo/ReceivingNote"))  # Files count down from the top.
    return ChainPreset(
        text(element, "Name/EffectiveName"),
        read_devices(children(children(element, "DeviceChain")[0], "Devices")),
        read_setting(child(mixer, "Volume"), VOLUME),
        read_setting(child(mixer, "Panorama"), PANNING),
        read_setting(child(mixer, "Speaker"), SPEAKER),
        tuple(read_setting(child(send, "Send"), SEND) for send in children(mixer, "SendInfos")),
        state,
    )
