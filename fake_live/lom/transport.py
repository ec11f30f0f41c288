"""The part of a Song that moves: playhead, loop, locators, and recording into the Arrangement."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, ClassVar

from .errors import require, within
from .levels import held_peak
from .meter import EPSILON, TEMPOS, BeatTime, Metered, SmptTime
from .node import Node, late, ranges, without
from .recording import PRE_ROLL_SECONDS, Take

if TYPE_CHECKING:
    from .scene import Scene
    from .track import Track
    from .views import SongView

_ROOM_AFTER_LAST_EVENT = 32.0
_FRAMES_PER_SECOND = {0: 1000, 1: 24, 2: 25, 3: 30}


class CuePoint(Node):
    live = "Song.CuePoint"
    name: str = ""
    time: float = 0.0

    def jump(self) -> None:
        self.parent.jump_to(self.time)


class Transport(Metered):
    transient: ClassVar[tuple[str, ...]] = (
        *("playing", "playhead", "start_marker", "stopped_at", "starting", "jump", "recording", "record_from"),
        *("arranger_overdub", "session_automation_record", "nudge_up", "nudge_down"),
    )
    unrecorded: ClassVar[tuple[str, ...]] = ("metronome", "punching_in", "punching_out", "clip_trigger_quantization")
    limits = ranges(tempo=TEMPOS, clip_trigger_quantization=(0, 13))
    count_in_duration = 0
    is_counting_in = False

    tracks: tuple[Track, ...] = ()
    scenes: tuple[Scene, ...] = ()
    return_tracks: tuple[Track, ...] = ()
    master_track: Track
    view: SongView
    cue_points: tuple[CuePoint, ...] = ()
    """In the order they were made."""
    tempo: float = 120.0
    clip_trigger_quantization: int = 4
    metronome: bool = False
    loop_on: bool = False
    brace: tuple[float, float] = (8.0, 16.0)
    """The loop's start and length."""
    punching_in: bool = False
    punching_out: bool = False

    playing: bool = False
    playhead: float = 0.0
    start_marker: float = 0.0
    stopped_at: float = 0.0
    starting: bool = False
    jump: tuple[float, float] | None = None
    """Beats to wait, and where to go then."""
    recording: bool = False
    record_from: float = 0.0
    arranger_overdub: bool = False
    session_automation_record: bool = False
    nudge_up: bool = False
    nudge_down: bool = False

    loop = late("loop_on")
    punch_in = late("punching_in")
    punch_out = late("punching_out")
    overdub = arrangement_overdub = late("arranger_overdub")

    # Time

    @property
    def last_event_time(self) -> float:
        ends = [track.arrangement_clips[-1].span[1] for track in self.tracks if track.arrangement_clips]
        return max((0.0, *ends, *(cue.time for cue in self.cue_points)))

    @property
    def song_length(self) -> float:
        return max(self.last_event_time, sum(self.brace)) + _ROOM_AFTER_LAST_EVENT

    def _in_song(self, time: float, what: str, length: float = 0.0) -> float:
        if not self.world.building:
            require(time >= 0, f"Cannot set the {what} before the start of the Song")
            require(time + length <= self.song_length, f"Cannot set the {what} behind the Songlength")
        return time

    @property
    def current_song_time(self) -> float:
        return self.playhead

    @current_song_time.setter
    def current_song_time(self, time: float) -> None:
        if self._in_song(time, "Songtime") != self.playhead:
            self.seek(time)

    def seek(self, time: float) -> None:
        self.world.later(lambda: self.put("playhead", time))

    def jump_by(self, beats: float) -> None:
        self.seek(min(max(self.playhead + beats, 0.0), self.song_length))

    scrub_by = jump_by

    @property
    def start_time(self) -> float:
        return self.start_marker

    @start_time.setter
    def start_time(self, time: float) -> None:
        self.start_marker = self._in_song(time, "Starttime")

    @property
    def loop_start(self) -> float:
        return self.brace[0]

    @loop_start.setter
    def loop_start(self, time: float) -> None:
        self.brace = (self._in_song(time, "Loopstart", self.loop_length), self.brace[1])

    @property
    def loop_length(self) -> float:
        return self.brace[1]

    @loop_length.setter
    def loop_length(self, length: float) -> None:
        self.brace = (self._in_song(self.loop_start, "Loop", length), max(length, 1.0))

    def get_current_beats_song_time(self) -> BeatTime:
        return self.spell(self.playhead, 1)

    def get_beats_loop_start(self) -> BeatTime:
        return self.spell(self.loop_start, 1)

    def get_beats_loop_length(self) -> BeatTime:
        return self.spell(self.loop_length, 0)

    def get_current_smpte_song_time(self, time_format: int) -> SmptTime:
        if within(time_format, 0, 5, "Invalid time format") not in _FRAMES_PER_SECOND:
            raise self.world.missing("Song.get_current_smpte_song_time with dropped frames")
        seconds, part = divmod(self.playhead * 60 / self.tempo, 1)
        whole = int(seconds)
        return SmptTime(whole // 3600, whole // 60 % 60, whole % 60, int(part * _FRAMES_PER_SECOND[time_format]))

    # Playing

    @property
    def is_playing(self) -> bool:
        return self.playing

    @is_playing.setter
    def is_playing(self, on: bool) -> None:
        if on != self.playing:
            (self.start_playing if on else self.stop_playing)()

    def start_playing(self) -> None:
        self.world.later(lambda: self._start(self.start_marker))

    def continue_playing(self) -> None:
        from_seek = self.world.quirks.continue_from_seek
        self.world.later(lambda: self._start(self.playhead if from_seek or self.playing else self.stopped_at))

    def stop_playing(self) -> None:
        self.world.later(self._stop)

    def start_for_launch(self) -> None:
        if not self.playing:
            self._start(self.start_marker)

    def _start(self, time: float) -> None:
        self.starting, self.playing, self.playhead = not self.playing, True, time

    def _stop(self) -> None:
        """Session clips stay launched, and sound again with the next start. A second stop rewinds."""
        self._record_arrangement(False)
        for track in (*self.tracks, *self.return_tracks, self.master_track):
            held_peak(track)
            track.player.end_take()
        if self.playing:
            self.playing, self.stopped_at = False, self.playhead
        else:
            self.playhead = self.start_marker = self.stopped_at = 0.0

    def wait_for(self, grid: float) -> float:
        """Beats to the next line of a launch grid. What starts the transport does not wait."""
        return -self.playhead % grid if grid and self.playing and not self.starting else 0.0

    def stop_all_clips(self, quantized: bool) -> None:
        for track in self.tracks:
            track.stop_all_clips(quantized)

    @property
    def back_to_arranger(self) -> bool:
        return any(track.overridden for track in self.tracks)

    @back_to_arranger.setter
    def back_to_arranger(self, on: bool) -> None:
        for track in self.tracks:
            track.back_to_arranger = on

    def run(self, seconds: float) -> None:
        """Live's own work between two callbacks."""
        beats = seconds * self.tempo / 60 if self.playing else 0.0
        for scene in self.scenes:
            scene.run(beats)
        for track in self.tracks:
            track.player.run(beats)
            if track.take:
                track.take.run(beats)
        time, end = self.playhead + beats, sum(self.brace)
        if self.jump:
            wait, target = self.jump
            self.jump, time = ((wait - beats, target), time) if wait > beats else (None, target + beats - wait)
        elif self.loop_on and self.playhead < end <= time:
            time = self.loop_start + (time - end) % self.loop_length
        vars(self).update(playhead=time, starting=False)  # Not a change to the Set, so `revision` stays.

    # Recording

    def _armed(self) -> list[Track]:
        return [track for track in self.tracks if track.armed or track.implicitly_armed]

    @property
    def record_mode(self) -> bool:
        return self.recording

    @record_mode.setter
    def record_mode(self, on: bool) -> None:
        self.world.later(lambda: self._record_arrangement(on))

    def _record_arrangement(self, on: bool) -> None:
        if on == self.recording:
            return
        self.recording = on
        if on:
            self.start_for_launch()
            self.record_from = self.playhead
            for track in self._armed():
                track.take = Take(track, self.playhead, pre_roll=PRE_ROLL_SECONDS * track.has_audio_input)
            return
        for track in self.tracks:
            take, slot, track.take = track.take, track.player.slot, None
            if slot and slot.clip and self.playhead > (start := max(self.record_from, track.player.started)):
                track.overwrite(slot.clip.copy(track), start, self.playhead)
            elif take and take.beats:
                track.overwrite(take.clip(track), take.start, take.start + take.beats)

    @property
    def session_record_status(self) -> int:
        if any(track.player.take for track in self.tracks):
            return 1
        return 2 if any(track.player.launch and track.player.launch.record for track in self.tracks) else 0

    @property
    def session_record(self) -> bool:
        return self.session_record_status != 0

    @session_record.setter
    def session_record(self, on: bool) -> None:
        if on != self.session_record:
            self.trigger_session_record(inf)

    def trigger_session_record(self, length: float) -> None:
        if self.session_record:
            for player in (track.player for track in self.tracks if track.player.take or track.player.launch):
                player.queue(player.slot, None)
            return
        row = self.scenes.index(self.view.selected_scene)
        for track in self._armed():
            if slot := next((slot for slot in track.clip_slots[row:] if not slot.clip), None):
                slot.fire(length)

    # Locators

    def add_locator(self, time: float, name: str) -> CuePoint:
        self.cue_points += (CuePoint(self, time=time, name=name),)
        return self.cue_points[-1]

    def _cue_at(self, time: float) -> CuePoint | None:
        return next((cue for cue in self.cue_points if abs(cue.time - time) < EPSILON), None)

    def is_cue_point_selected(self) -> bool:
        return self._cue_at(self.playhead) is not None

    def set_or_delete_cue(self) -> None:
        quirks = self.world.quirks
        time = self.start_marker if quirks.cue_at_insert_marker else self.playhead
        snapped = round(time / quirks.cue_grid) * quirks.cue_grid if quirks.cue_grid else time
        if cue := self._cue_at(time) or self._cue_at(snapped):
            self.cue_points = without(self.cue_points, cue)
        else:
            self.add_locator(snapped, str(len(self.cue_points) + 1))

    def jump_to(self, time: float) -> None:
        if self.playing:
            grid = self.launch_grid(self.clip_trigger_quantization)
            self.world.later(lambda: self.put("jump", (self.wait_for(grid), time)))
        else:
            self.start_marker = time
            self.seek(time)

    can_jump_to_next_cue = property(lambda song: any(cue.time > song.playhead for cue in song.cue_points))
    can_jump_to_prev_cue = property(lambda song: any(cue.time < song.playhead for cue in song.cue_points))

    def jump_to_next_cue(self) -> None:
        if self.can_jump_to_next_cue:
            self.jump_to(min(cue.time for cue in self.cue_points if cue.time > self.playhead))

    def jump_to_prev_cue(self) -> None:
        if self.can_jump_to_prev_cue:
            self.jump_to(max(cue.time for cue in self.cue_points if cue.time < self.playhead))
