"""A Set: its tracks and scenes, its scale, and the way in to the undo history."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from .clip_slot import ClipSlot
from .colours import PALETTE
from .content import content
from .data import DataStore
from .errors import LimitationError, require
from .groove import GroovePool
from .node import Node, inserted, ranges, without
from .scales import SCALES
from .scene import Scene
from .track import Kind, Track
from .transport import Transport
from .views import SongView

if TYPE_CHECKING:
    from .world import World


def _at(items: tuple[Any, ...], index: int) -> Any:
    if not 0 <= index < len(items):
        raise IndexError("Index out of range")
    return items[index]


def _room(items: tuple[Any, ...], index: int, limit: float, what: str, more: int = 1) -> int:
    if not -1 <= index <= len(items) or len(items) + more > limit:
        raise LimitationError(f"Couldn't create {what}")
    return len(items) if index == -1 else index


class Song(Transport, DataStore):
    live = "Song.Song"
    transient = ("view", "appointed_device", "re_enable_automation_enabled", "file_path", "name")
    unrecorded = ("midi_recording_quantization",)
    limits = ranges(
        root_note=(0, 11),
        groove_amount=(0, 1.3125),
        swing_amount=(0, 1),
        midi_recording_quantization=(0, 8),
    )
    canonical_parent = tuning_system = None
    exclusive_arm = exclusive_solo = select_on_launch = True
    can_capture_midi = False
    is_ableton_link_enabled = is_ableton_link_start_stop_sync_enabled = tempo_follower_enabled = property(
        lambda _: False
    )

    name: str = ""
    file_path: str = ""
    root_note: int = 0
    scale: str = "Major"
    scale_mode: bool = False
    groove_amount: float = 1.0
    swing_amount: float = 0.0
    groove_pool: GroovePool
    midi_recording_quantization: int = 0
    appointed_device: Node | None = None
    re_enable_automation_enabled: bool = False

    visible_tracks = property(lambda song: tuple(track for track in song.tracks if track.is_visible))
    scale_intervals = property(lambda song: SCALES[song.scale])
    scale_information = property(lambda song: (song.root_note, song.scale, song.scale_mode))
    can_undo = property(lambda song: song.world.history.can_undo)
    can_redo = property(lambda song: song.world.history.can_redo)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.set = self
        self.view, self.groove_pool = SongView(self), GroovePool(self)
        self.master_track = Track(self, Kind.MAIN)

    @property
    def scale_name(self) -> str:
        return self.scale

    @scale_name.setter
    def scale_name(self, name: str) -> None:
        if name in SCALES:
            self.scale = name

    def run(self, seconds: float) -> None:
        soloed = {track for track in self.tracks + self.return_tracks if track.soloed}
        heard = {kin for track in soloed for kin in (track, *track.groups(), *track.descendants())}
        for track in self.tracks:
            if track.solo_muted != (silenced := bool(soloed) and track not in heard):
                track.solo_muted = silenced
        super().run(seconds)

    # Tracks

    def add_track(self, kind: Kind, index: int | None = None, **state: Any) -> Track:
        """With none of the rules of the calls below, for building a Set."""
        track = Track(self, kind, **{"color_index": len(self.tracks) * 3 % len(PALETTE), **state})
        for target in self.return_tracks:
            track.mixer_device.add_send(target)
        if kind is Kind.RETURN:
            self.return_tracks += (track,)
            for sender in self.tracks + self.return_tracks:
                sender.mixer_device.add_send(track)
        else:
            track.clip_slots = tuple(ClipSlot(track) for _ in self.scenes)
            self.tracks = inserted(self.tracks, len(self.tracks) if index is None else index, track)
        return track

    def _introduce(self, *tracks: Track) -> Track:
        self.view.selected_track = tracks[0]
        for track in tracks:
            track.unknown = True
            self.world.later(partial(track.put, "unknown", False), self.world.quirks.routing_delay)
        return tracks[0]

    def _create_track(self, kind: Kind, index: int | None) -> Track:
        selected, group = self.view.selected_track, None
        if index is None and selected in self.tracks:
            index, group = self.tracks.index(selected) + len(selected.descendants()) + 1, selected.group_track
        elif index is not None and 0 <= index < len(self.tracks):
            group = self.tracks[index].group_track
        index = _room(self.tracks, -1 if index is None else index, self.world.edition.tracks, "track")
        track = self.add_track(kind, index, group_track=group)
        if effect := self.world.quirks.default_track_effect:
            track.insert_device(effect, -1)
        track.arm_itself()
        return self._introduce(track)

    def create_midi_track(self, index: int | None = None) -> Track:
        return self._create_track(Kind.MIDI, index)

    def create_audio_track(self, index: int | None = None) -> Track:
        return self._create_track(Kind.AUDIO, index)

    def create_return_track(self) -> Track:
        require(len(self.return_tracks) < 12, "The maximum number of return tracks is reached")
        _room(self.return_tracks, -1, self.world.edition.returns, "return track")
        return self._introduce(self.add_track(Kind.RETURN))

    def duplicate_track(self, index: int) -> None:
        source = _at(self.tracks, index)
        family = (source, *source.descendants())
        index = _room(self.tracks, index + len(family), self.world.edition.tracks, "track", len(family))
        twins = {track: track.copy(self) for track in family}
        for twin in twins.values():
            for name in ("group_track", "input_target", "output_target"):
                setattr(twin, name, twins.get(getattr(twin, name), getattr(twin, name)))
        self.tracks = inserted(self.tracks, index, *twins.values())
        for group in source.groups():
            group.folded = False
        self._introduce(*twins.values())

    def delete_track(self, index: int) -> None:
        source = _at(self.tracks, index)
        family = (source, *source.descendants())
        require(not any(track.is_recording for track in family), "Couldn't delete track: it is being recorded into")
        require(len(family) < len(self.tracks), "Couldn't delete track: a Set needs one")
        self.tracks = tuple(track for track in self.tracks if track not in family)
        for track in family:
            track.player.halt()
        if self.view.selected_track in family:
            self.view.selected_track = self.tracks[min(index, len(self.tracks) - 1)]

    def delete_return_track(self, index: int) -> None:
        self.return_tracks = without(self.return_tracks, _at(self.return_tracks, index))
        for mixer in (track.mixer_device for track in self.tracks + self.return_tracks):
            mixer.sends = without(mixer.sends, mixer.sends[index])

    # Scenes

    def add_scene(self, **state: Any) -> Scene:
        return self._insert_scene(len(self.scenes), Scene(self, **state))

    def _insert_scene(self, index: int, scene: Scene, like: int | None = None) -> Scene:
        self.scenes = inserted(self.scenes, index, scene)
        for track in self.tracks:
            slot = ClipSlot(track) if like is None else track.clip_slots[like].copy(track)
            track.clip_slots = inserted(track.clip_slots, index, slot)
        return scene

    def create_scene(self, index: int) -> Scene:
        scene = self._insert_scene(_room(self.scenes, index, self.world.edition.scenes, "scene"), Scene(self))
        self.view.selected_scene = scene
        return scene

    def duplicate_scene(self, index: int) -> None:
        twin = _at(self.scenes, index).copy(self)
        below = _room(self.scenes, index + 1, self.world.edition.scenes, "scene")
        self.view.selected_scene = self._insert_scene(below, twin, like=index)

    def capture_and_insert_scene(self, but_selected: int) -> None:
        """The copies take over from the playing clips, with no gap."""
        require(len(self.scenes) < self.world.edition.scenes, "Couldn't create scene")
        row = self.scenes.index(self.view.selected_scene) + 1
        self.create_scene(row)
        for track in self.tracks:
            slot, target = track.player.slot, track.clip_slots[row]
            if slot and slot.clip and not (but_selected and track is self.view.selected_track):
                target.clip = slot.clip.copy(target)
                target.launch(0, legato=True)

    def delete_scene(self, index: int) -> None:
        scene = _at(self.scenes, index)
        require(len(self.scenes) > 1, "Couldn't delete scene: a Set needs one")
        self.scenes = without(self.scenes, scene)
        for track in self.tracks:
            track.clip_slots = without(track.clip_slots, track.clip_slots[index])
        if self.view.selected_scene is scene:
            self.view.selected_scene = self.scenes[min(index, len(self.scenes) - 1)]

    # Devices

    def move_device(self, device: Node, target: Node, position: int) -> int:
        return content().move_device(device, target, position)

    def find_device_position(self, device: Node, target: Node, position: int) -> int:
        return content().find_device_position(device, target, position)

    def re_enable_automation(self) -> None:
        parameters: list[Any] = [node for node in self.walk() if node.live == "DeviceParameter.DeviceParameter"]
        for parameter in parameters:
            if parameter.overridden:
                parameter.re_enable_automation()
        self.settle(re_enable_automation_enabled=False)

    # Undo

    def begin_undo_step(self) -> None:
        self.world.history.begin()

    def end_undo_step(self) -> None:
        self.world.history.end()

    def sync_parameter_changes(self) -> None:
        self.world.history.sync_parameters()

    def undo(self) -> str:
        self.world.settle()
        return "Undo Custom Action" if self.world.history.undo() else ""

    def redo(self) -> str:
        self.world.settle()
        return "Redo Custom Action" if self.world.history.redo() else ""
