"""A track of any kind, and which members each kind refuses."""

from __future__ import annotations

import re
from enum import Enum
from functools import cached_property
from typing import Any

from . import levels
from .arrangement import Lane, TakeLane
from .clip import Clip, track_of
from .clip_slot import ClipSlot
from .colours import Coloured
from .content import content
from .data import DataStore
from .errors import require, within
from .mixer import MixerDevice
from .node import Node, without
from .player import Player
from .recording import Take
from .routing import Side, routed
from .views import TrackView

__all__ = ["Kind", "Track", "track_of"]


class Kind(Enum):
    """Each with its default name."""

    MIDI = "#-MIDI"
    AUDIO = "#-Audio"
    GROUP = "#-Group"
    RETURN = "Return"
    MAIN = "Main"


_PLAYERS = (Kind.MIDI, Kind.AUDIO)
_IN_GRID = (*_PLAYERS, Kind.GROUP)
_NOT_MAIN = (*_IN_GRID, Kind.RETURN)


def _only(kinds: tuple[Kind, ...], field: str, message: str) -> Any:
    def read(track: Track) -> Any:
        require(track.kind in kinds, message)
        return getattr(track, field)

    def write(track: Track, value: Any) -> None:
        read(track)
        if field == "monitoring":
            within(value, 0, 2, "Invalid monitoring state!")
        if field in ("armed", "monitoring") and not track.world.quirks.prompt_arming and not track.world.building:
            track.settle(**{field: value})
        else:
            setattr(track, field, value)

    return property(read, write)


class Track(Coloured, DataStore, Lane):
    live = "Track.Track"
    transient = ("view", "player", "take", "peak", "overridden", "solo_muted", "implicitly_armed", "unknown")
    unrecorded = ("armed", "soloed", "folded", "loudness")

    kind: Kind
    title: str
    """The name as stored: `#` for the track's number, and no letter before a return's."""
    named: bool = False
    scripted_name: bool = False
    """Saved Sets show only a leading `#` as a number, but one script reports it anywhere in a name that it wrote."""
    group_track: Track | None = None
    muted: bool = False
    soloed: bool = False
    armed: bool = False
    folded: bool = False
    is_frozen: bool = False
    monitoring: int = 1
    mixer_device: MixerDevice
    devices: tuple[Any, ...] = ()
    clip_slots: tuple[ClipSlot, ...] = ()
    take_lanes: tuple[TakeLane, ...] = ()
    printed: tuple[Any, ...] = ()
    """Automation that copies of Session clips wrote into the Arrangement, where no call can read or clear it."""
    input_target: Any = None
    input_channel: str | None = None
    output_target: Any = None
    output_channel: str | None = None
    loudness: float = -20.0
    """Of the tone that stands for this track's sound, in dBFS before the fader."""

    implicitly_armed: bool = False
    solo_muted: bool = False
    overridden: bool = False
    unknown: bool = False
    take: Take | None = None
    peak: tuple[float, float] = (0.0, 0.0)

    def __init__(self, song: Node, kind: Kind, **state: Any) -> None:
        state = {"title": kind.value, "named": "title" in state, "monitoring": 1 + (kind is Kind.AUDIO), **state}
        super().__init__(song, kind=kind, muted=state.pop("mute", False), soloed=state.pop("solo", False))
        vars(self).update(state)
        vars(self)["mixer_device"] = MixerDevice(self, main=kind is Kind.MAIN)

    def saved(self) -> dict[str, Any]:
        """A default that was written back is still the default."""
        state = super().saved()
        for name in ("input", "output"):
            side = Side(self, name)
            state |= {f"{name}_target": side.target, f"{name}_channel": side.channel}
        del state["named"], state["scripted_name"]
        return state

    @cached_property
    def view(self) -> TrackView:
        return TrackView(self)

    @cached_property
    def player(self) -> Player:
        return Player(self)

    mute = _only(_NOT_MAIN, "muted", "Main track has no 'mute' property!")
    solo = _only(_NOT_MAIN, "soloed", "Main track has no 'solo' property!")
    muted_via_solo = _only(_NOT_MAIN, "solo_muted", "Main track has no 'muted_via_solo' property!")
    arm = _only(_PLAYERS, "armed", "Main and Return Tracks have no 'Arm' state!")
    implicit_arm = _only(_PLAYERS, "implicitly_armed", "Main and Return Tracks have no 'Arm' state!")
    current_monitoring_state = _only(_PLAYERS, "monitoring", "Main, Group and Return Tracks have no monitoring state!")
    fold_state = _only((Kind.GROUP,), "folded", "This Track can not be collapsed!")

    can_be_armed = can_be_frozen = property(lambda track: track.kind in _PLAYERS)
    is_foldable = property(lambda track: track.kind is Kind.GROUP)
    is_grouped = property(lambda track: track.group_track is not None)
    is_visible = property(lambda track: not any(group.folded for group in track.groups()))
    is_part_of_selection = property(lambda track: track is track.parent.view.selected_track)
    is_recording = property(lambda track: bool(track.take or track.player.take))
    has_midi_input = property(lambda track: track.kind is Kind.MIDI)
    has_audio_input = property(lambda track: track.kind is not Kind.MIDI)
    has_midi_output = property(lambda track: not track.has_audio_output)
    has_audio_output = property(lambda track: track.has_audio_input or any(one.type != 4 for one in track.devices))
    routing_known = property(lambda track: not track.unknown)

    output_meter_left = output_meter_right = property(levels.output_meter)
    input_meter_left = input_meter_right = property(levels.input_meter)
    output_meter_level = property(levels.held_peak)
    input_meter_level = property(levels.input_level)

    available_input_routing_types = routed("input", Side.available_types)
    available_input_routing_channels = routed("input", Side.available_channels)
    input_routing_type = routed("input", Side.type, Side.choose_type)
    input_routing_channel = routed("input", Side.current_channel, Side.choose_channel)
    available_output_routing_types = routed("output", Side.available_types)
    available_output_routing_channels = routed("output", Side.available_channels)
    output_routing_type = routed("output", Side.type, Side.choose_type)
    output_routing_channel = routed("output", Side.current_channel, Side.choose_channel)

    @property
    def name(self) -> str:
        if self.kind is Kind.RETURN:
            return f"{chr(ord('A') + self.parent.return_tracks.index(self))}-{self.title}"
        if self.kind is Kind.MAIN or "#" not in self.title:
            return self.title
        number = str(self.parent.tracks.index(self) + 1)
        return re.sub("#+" if self.scripted_name else "^#+", lambda marks: number.zfill(len(marks[0])), self.title)

    @name.setter
    def name(self, name: str) -> None:
        with self.world.history.rename():
            self.title, self.named = name or self.kind.value, bool(name)
            self.scripted_name = not self.world.quirks.only_leading_hash

    def instrument_loaded(self, name: str) -> None:
        if not self.named:
            self.title = f"#-{name}"
        if len(self.devices) == 1 and not self.world.building:
            self.arm_itself()

    def arm_itself(self) -> None:
        if self.world.quirks.auto_arm and self.kind is Kind.MIDI:
            for track in self.parent.tracks:
                track.armed = track is self

    def groups(self) -> list[Track]:
        return [self.group_track, *self.group_track.groups()] if self.group_track else []

    def descendants(self) -> list[Track]:
        return [track for track in self.parent.tracks if self in track.groups()] if self.is_foldable else []

    # Devices

    @property
    def can_show_chains(self) -> bool:
        return any(device.type == 1 and len(getattr(device, "chains", ())) > 1 for device in self.devices)

    def insert_device(self, name: str, index: int) -> Node:
        return content().insert_device(self, name, index)

    def delete_device(self, index: int) -> None:
        content().delete_device(self, index)

    def duplicate_device(self, index: int) -> None:
        content().duplicate_device(self, index)

    # Clips

    def require_thawed(self) -> None:
        require(not self.is_frozen, "Clips cannot be created on frozen tracks")

    def require_fit(self, clip: Clip) -> None:
        wanted = Kind.MIDI if clip.is_midi_clip else Kind.AUDIO
        require(self.kind is wanted, "Incompatible track types for clip duplication")
        self.require_thawed()

    def create_take_lane(self) -> TakeLane:
        require(self.can_be_armed, "Only MIDI and audio tracks have take lanes")
        self.take_lanes += (TakeLane(self),)
        return self.take_lanes[-1]

    def delete_clip(self, clip: Clip) -> None:
        require(clip.track is self, "The clip belongs to another track")
        require(not clip.is_take_lane_clip, "Clips in take lanes cannot be deleted")
        if clip.is_session_clip:
            clip.parent.delete_clip()
        elif clip.span[0] < clip.span[1]:
            self.arrangement_clips = without(self.arrangement_clips, clip)

    def duplicate_clip_slot(self, index: int) -> int:
        if not 0 <= index < len(self.clip_slots):
            raise IndexError("Index out of range")
        source, scenes = self.clip_slots[index], len(self.clip_slots)
        require(source.clip, "Cannot duplicate from empty clip slot.")
        self.require_thawed()
        free = next((row for row in range(index + 1, scenes) if not self.clip_slots[row].clip), scenes)
        if free == scenes:
            require(scenes < self.world.edition.scenes, "Couldn't create a scene")
            self.parent.add_scene()
        source.duplicate_clip_to(self.clip_slots[free])
        return free

    def duplicate_clip_to_arrangement(self, clip: Clip, time: float) -> Clip:
        self.require_fit(clip)
        if clip.is_take_lane_clip:
            raise self.world.missing("Track.duplicate_clip_to_arrangement from a take lane")
        if clip.is_arrangement_clip:
            length = clip.span[1] - clip.span[0]
            if self.overlapping(time, time + length):
                self.world.crash("An Arrangement clip was duplicated onto another")
            return self.paste(clip.copy(self), time, length)
        copy = self.paste(clip.copy(self), time, clip.length * clip.beats_per_unit)
        if not self.world.quirks.envelope_on_copy:
            for envelope in copy.automation_envelopes:
                envelope.parameter.automated = True
                self.printed += ((envelope.parameter.name, copy.span, envelope.points),)
            copy.envelopes = ()
        return copy

    # Launching

    def _slot_index(self, slot: ClipSlot | None, otherwise: int) -> int:
        require(self.kind in _IN_GRID, "Main and Return Tracks have no clip slots!")
        return self.clip_slots.index(slot) if slot and not slot.dead else otherwise

    @property
    def playing_slot_index(self) -> int:
        """-1 while the track follows the Arrangement, and -2 once a stop button has silenced it."""
        return self._slot_index(self.player.slot, -2 if self.overridden else -1)

    @property
    def fired_slot_index(self) -> int:
        launch = self.player.launch
        return self._slot_index(launch.slot if launch else None, -2 if launch else -1)

    def stop_all_clips(self, quantized: bool) -> None:
        for track in (self, *self.descendants()):
            track.player.queue(None, None if quantized else 0)

    @property
    def back_to_arranger(self) -> bool:
        return self.overridden

    @back_to_arranger.setter
    def back_to_arranger(self, on: bool) -> None:
        if not on:
            self.world.later(self._follow_arrangement)

    def _follow_arrangement(self) -> None:
        self.player.halt()
        self.overridden = False
