"""A Set as plain, shareable data, and how a World is filled from it.

Each `state` holds attributes of the matching node. Reading a file is slow and filling is quick, so one description
serves any number of Worlds.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..devices.compressor import Compressor
from ..devices.device import Device, make_device
from ..devices.parameter import Parameter
from ..devices.presets import Preset, Setting
from ..lom import World
from ..lom.audio_clip import AudioClip
from ..lom.envelopes import Envelope, Point
from ..lom.groove import Groove
from ..lom.midi_clip import MidiClip
from ..lom.track import Kind
from ..lom.values import f32

State = Mapping[str, Any]


class SavedEnvelope(NamedTuple):
    points: tuple[Point, ...]
    curves: Mapping[float, tuple[float, ...]] = {}


@dataclass(frozen=True)
class SavedClip:
    state: State
    envelopes: Mapping[str, SavedEnvelope] = field(default_factory=dict)
    """Raw values, by the `target` of a Setting on the same track."""
    groove: str | None = None


@dataclass(frozen=True)
class Connection:
    """One end of a routing: another track by its key, or one of Live's fixed choices by name."""

    target: str
    channel: str = ""
    is_track: bool = False


@dataclass(frozen=True)
class SavedTrack:
    kind: Kind
    state: State = field(default_factory=dict)
    key: str = ""
    group: str | None = None
    mixer: Mapping[str, Setting] = field(default_factory=dict)
    """By the name of the MixerDevice's property."""
    mixer_state: State = field(default_factory=dict)
    sends: tuple[Setting, ...] = ()
    devices: tuple[Preset, ...] = ()
    session: Mapping[int, SavedClip] = field(default_factory=dict)
    slots_without_stop: tuple[int, ...] = ()
    arrangement: tuple[SavedClip, ...] = ()
    take_lanes: tuple[tuple[str, tuple[SavedClip, ...]], ...] = ()
    routing: Mapping[str, Connection] = field(default_factory=dict)
    """Under "input" and "output", where they are not the default."""


@dataclass(frozen=True)
class SavedSet:
    tracks: tuple[SavedTrack, ...]
    scenes: tuple[State, ...]
    main: SavedTrack = field(default=SavedTrack(Kind.MAIN))
    state: State = field(default_factory=dict)
    locators: tuple[tuple[float, str], ...] = ()
    grooves: Mapping[str | None, State] = field(default_factory=dict)
    selected_track: int = 0
    in_arrangement: bool = False

    def __call__(self, world: World) -> None:
        song: Any = world.set
        for name, value in self.state.items():
            setattr(song, name, value)
        for scene in self.scenes:
            song.add_scene(**scene)
        for time, name in self.locators:
            song.add_locator(time, name)
        grooves = {key: Groove(song.groove_pool, **state) for key, state in self.grooves.items()}
        song.groove_pool.grooves = tuple(grooves.values())
        by_key: dict[str | None, Any] = {}
        tracks = []
        for saved in self.tracks:
            by_key[saved.key] = song.add_track(saved.kind, group_track=by_key.get(saved.group), **saved.state)
            tracks.append(by_key[saved.key])
        tracks.append(song.master_track)
        vars(song.master_track).update(self.main.state)
        for track, saved in zip(tracks, (*self.tracks, self.main), strict=True):
            _fill_mixer(track.mixer_device, saved)
            track.devices = tuple(make_device(track, each) for each in saved.devices)
            _fill_clips(track, saved, grooves)
            _connect(track, saved, by_key)
        song.view.selected_track = tracks[min(max(self.selected_track, 0), len(tracks) - 1)]
        world.application.view.focused_document_view = "Arranger" if self.in_arrangement else "Session"


def _fill_mixer(mixer: Any, saved: SavedTrack) -> None:
    vars(mixer).update(saved.mixer_state)
    for name, setting in saved.mixer.items():
        parameter = getattr(mixer, name)
        parameter.take(replace(setting, control=parameter.control))
    for send, setting in zip(mixer.sends, saved.sends, strict=False):
        send.take(setting)


def _connect(track: Any, saved: SavedTrack, by_key: Mapping[str | None, Any]) -> None:
    for side, connection in saved.routing.items():
        if target := by_key.get(connection.target) if connection.is_track else connection.target:
            vars(track).update({f"{side}_target": target, f"{side}_channel": connection.channel or None})
    for device in _devices(track):
        route = device.preset.sidechain
        if isinstance(device, Compressor) and route and route.track in by_key:
            device.source, device.channel = by_key[route.track], route.channel


def _devices(container: Any) -> list[Device]:
    inner = (device for rack in container.devices for chain in _chains(rack) for device in _devices(chain))
    return [*container.devices, *inner]


def _chains(device: Any) -> tuple[Any, ...]:
    return (*device.chains, *device.return_chains) if device.can_have_chains else ()


def _parameter(track: Any, target: str) -> Parameter:
    for device in _devices(track):  # Both are made on first use, and the walk sees only what has been made.
        _ = device.parameters, [chain.mixer_device for chain in _chains(device)]
    return next(node for node in track.walk() if isinstance(node, Parameter) and node.file_id == target)


def _fill_clips(track: Any, saved: SavedTrack, grooves: Mapping[str | None, Groove]) -> None:
    def clip(parent: Any, source: SavedClip) -> Any:
        made = (MidiClip if saved.kind is Kind.MIDI else AudioClip)(parent, **source.state)
        if source.groove in grooves:
            made.groove = grooves[source.groove]
        if source.envelopes:
            made.envelopes = tuple(
                Envelope(
                    made,
                    parameter=_parameter(track, target),
                    points=tuple((time, f32(value)) for time, value in points),
                    curves=dict(curves),
                )
                for target, (points, curves) in source.envelopes.items()
            )
        return made

    for index, source in saved.session.items():
        track.clip_slots[index].clip = clip(track.clip_slots[index], source)
    for index in saved.slots_without_stop:
        track.clip_slots[index].has_stop_button = False
    if saved.arrangement:
        track.arrangement_clips = tuple(clip(track, source) for source in saved.arrangement)
    for name, sources in saved.take_lanes:
        lane = track.create_take_lane()
        lane.name, lane.arrangement_clips = name, tuple(clip(lane, source) for source in sources)
