"""Loads a Set that Live 11 or 12 saved."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from os import PathLike
from pathlib import Path
from xml.etree.ElementTree import Element

from ..devices.presets import PANNING, SEND, SPEAKER, VOLUME, Preset, Setting
from ..lom import f32
from ..lom.scales import SCALES
from ..lom.track import Kind
from .als_clips import read_clip, read_colour, read_envelopes
from .als_devices import AUTOMATED, read_devices, read_route, read_setting
from .als_xml import SetError, child, children, find, flag, number, properties, read_document, text
from .saved import Connection, SavedClip, SavedSet, SavedTrack, State

_KINDS = {
    "MidiTrack": Kind.MIDI, "AudioTrack": Kind.AUDIO, "GroupTrack": Kind.GROUP, "ReturnTrack": Kind.RETURN,
    "MainTrack": Kind.MAIN, "MasterTrack": Kind.MAIN,
}  # fmt: skip
_SONG: dict[str, tuple[str, type]] = {
    "loop_on": ("Transport/LoopOn", bool),
    "punching_in": ("Transport/PunchIn", bool),
    "punching_out": ("Transport/PunchOut", bool),
    "clip_trigger_quantization": ("GlobalQuantisation", int),
    "scale_mode": ("InKey", bool),
}
_SCENE: dict[str, tuple[str, type]] = {
    "own_tempo": ("Tempo", float),
    "tempo_enabled": ("IsTempoEnabled", bool),
    "time_signature_enabled": ("IsTimeSignatureEnabled", bool),
}
_GROOVE: dict[str, tuple[str, type]] = {
    "base": ("Grid", int),
    **{f"{kind.lower()}_amount": (f"{kind}Amount", float) for kind in ("Quantization", "Timing", "Random", "Velocity")},
}
_TRACK: dict[str, tuple[str, type]] = {
    "solo": ("DeviceChain/Mixer/SoloSink", bool),
    "is_frozen": ("Freeze", bool),
    "armed": ("DeviceChain/MainSequencer/Recorder/IsArmed", bool),
    "monitoring": ("DeviceChain/MainSequencer/MonitoringEnum", int),
}
_MIXER: dict[str, tuple[str, type]] = {"panning_mode": ("PanMode", int), "assignment": ("CrossFadeState/Manual", int)}
_MIXER_PARAMETERS = {
    "volume": ("Volume", VOLUME),
    "panning": ("Pan", PANNING),
    "track_activator": ("Speaker", SPEAKER),
    "left_split_stereo": ("SplitStereoPanL", PANNING),
    "right_split_stereo": ("SplitStereoPanR", PANNING),
    "crossfader": ("CrossFade", PANNING),
    "song_tempo": ("Tempo", SPEAKER),  # Only whether it is automated counts: its value is the song's.
}
_FIXED_ENDS = {
    "AudioOut/Main": "Main", "AudioOut/Master": "Main", "AudioOut/None": "Sends Only", "AudioIn/None": "No Input",
    "MidiIn/None": "No Input", "MidiOut/None": "No Output",
}  # fmt: skip
_FOUR_FOUR = 201


def load_als(path: str | PathLike[str]) -> SavedSet:
    """A file that has not changed is read only once."""
    file = Path(path).absolute()
    try:
        status = file.stat()
    except OSError as error:
        raise SetError(f"Cannot read {file}: {error.strerror}.") from error
    return _load(file, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _load(file: Path, revision: tuple[int, int]) -> SavedSet:
    document = read_document(file)
    try:
        return _song(document, file)
    except (ValueError, LookupError, OverflowError, RecursionError) as error:
        raise SetError(f"{file.name} is damaged ({error}). Try a copy from the project's Backup folder.") from error


def _meter(code: float) -> tuple[int, int]:
    doublings, numerator = divmod(int(code), 99)
    return numerator + 1, (1, 2, 4, 8, 16)[doublings]


def _song(document: Element, file: Path) -> SavedSet:
    main = child(document, "MainTrack", "MasterTrack")
    mixer = child(main, "DeviceChain/Mixer")
    numerator, denominator = _meter(number(mixer, "TimeSignature/Manual"))
    scale = text(document, "ScaleInformation/Name", "Major")
    elements, scenes = list(child(document, "Tracks")), tuple(map(_scene, child(document, "Scenes")))
    return SavedSet(
        tracks=tuple(_track(element, len(scenes)) for element in elements),
        scenes=scenes,
        main=_track(main, 0),
        state={
            "file_path": str(file),
            "name": file.stem,
            "tempo": f32(number(mixer, "Tempo/Manual")),
            "brace": (number(document, "Transport/LoopStart"), number(document, "Transport/LoopLength")),
            "signature_numerator": numerator,
            "signature_denominator": denominator,
            "root_note": int(
                text(document, "ScaleInformation/Root") or text(document, "ScaleInformation/RootNote", "0")
            ),
            "scale_name": list(SCALES)[int(scale)] if scale.isdecimal() else scale,
            **properties(document, _SONG),
        },
        locators=tuple((number(each, "Time"), text(each, "Name")) for each in children(document, "Locators/Locators")),
        grooves={
            each.get("Id", ""): {"name": text(each, "Name"), **properties(each, _GROOVE)}
            for each in children(document, "GroovePool/Grooves")
        },
        selected_track=int(number(document, "HighlightedTrackIndex", 0)),
        in_arrangement=text(document, "SelectedDocumentViewInMainWindow", text(document, "ChooserBar")) == "0",
    )


def _scene(element: Element) -> State:
    meter = _meter(number(element, "TimeSignatureId", _FOUR_FOUR))
    return {"title": text(element, "Name"), "meter": meter, **read_colour(element), **properties(element, _SCENE)}


def _track(element: Element, scene_count: int) -> SavedTrack:
    automated = {target for target, _ in read_envelopes(children(element, "AutomationEnvelopes/Envelopes"))}
    for target in element.iter("AutomationTarget") if automated else ():
        if target.get("Id") in automated:
            target.set(AUTOMATED, "true")
    kind, mixer = _KINDS[element.tag], child(element, "DeviceChain/Mixer")
    found = ((name, mixer.find(tag), control) for name, (tag, control) in _MIXER_PARAMETERS.items())
    levels = {name: read_setting(each, control) for name, each, control in found if each is not None}
    sends = tuple(read_setting(child(send, "Send"), SEND) for send in children(mixer, "Sends"))
    devices = read_devices(children(element, "DeviceChain/DeviceChain/Devices"))
    settings = {each.target: each for each in (*levels.values(), *sends, *_settings(devices))}
    slots = children(element, "DeviceChain/MainSequencer/ClipSlotList")[:scene_count]
    timeline = "ClipTimeable" if kind is Kind.MIDI else "Sample"

    def clips(owner: Element, path: str) -> tuple[SavedClip, ...]:
        found = (read_clip(clip, settings, True) for clip in children(owner, path))
        return tuple(sorted(found, key=lambda clip: clip.state["span"]))

    state = {**read_colour(element), **properties(element, _TRACK), "mute": not levels["track_activator"].value}
    return SavedTrack(
        kind,
        state | _title(element, kind) | ({"folded": not flag(element, "TrackUnfolded")} if kind is Kind.GROUP else {}),
        key=element.get("Id", ""),
        group=text(element, "TrackGroupId"),
        mixer=levels,
        mixer_state=properties(mixer, _MIXER),
        sends=sends,
        devices=devices,
        session={
            index: read_clip(clip, settings, False)
            for index, slot in enumerate(slots)
            for clip in children(slot, "ClipSlot/Value")
        },
        slots_without_stop=tuple(index for index, slot in enumerate(slots) if text(slot, "HasStop") == "false"),
        arrangement=clips(element, f"DeviceChain/MainSequencer/{timeline}/ArrangerAutomation/Events"),
        take_lanes=tuple(
            (text(lane, "Name"), clips(lane, "ClipAutomation/Events"))
            for lane in children(element, "TakeLanes/TakeLanes")
        ),
        routing=dict(_routing(element, kind)),
    )


def _settings(devices: Iterable[Preset]) -> Iterator[Setting]:
    for device in devices:
        yield from device.settings
        for chain in (*device.chains, *device.return_chains):
            yield from (chain.volume, chain.panning, chain.speaker, *chain.sends, *_settings(chain.devices))


def _title(element: Element, kind: Kind) -> dict[str, object]:
    if kind is Kind.MAIN:
        return {}
    given, shown = text(element, "Name/UserName"), text(element, "Name/EffectiveName")
    automatic = re.sub(r"^[A-Z]-", "", shown) if kind is Kind.RETURN else re.sub(r"^\d+-", "#-", shown)
    return {"title": given or automatic, "named": bool(given)}


def _routing(element: Element, kind: Kind) -> Iterator[tuple[str, Connection]]:
    """A file has an audio and a MIDI routing for each end; only one of them is in use."""
    sends_midi = kind is Kind.MIDI and text(element, "DeviceChain/MidiOutputRouting/Target") != "MidiOut/None"
    tags = {"output": "MidiOutputRouting" if sends_midi else "AudioOutputRouting"}
    if kind in (Kind.MIDI, Kind.AUDIO):
        tags["input"] = "MidiInputRouting" if kind is Kind.MIDI else "AudioInputRouting"
    for side, tag in tags.items():
        if (found := find(element, f"DeviceChain/{tag}")) is None:
            continue
        route = read_route(found)
        track = text(element, "TrackGroupId") if route.key == "AudioOut/GroupTrack" else route.track
        name = _FIXED_ENDS.get(route.key, route.kind.removeprefix("Ext: "))
        yield side, Connection(track or name, route.channel, is_track=bool(track))
