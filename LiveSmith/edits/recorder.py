"""Records what tracks put out, in real time, into Session slots of tracks that exist only meanwhile.

`record_mode` is never touched: it would print the playing Session clips over the user's Arrangement.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import Live

from ..host.tasks import breathe, next_tick
from ..liveset.names import address
from ..liveset.nodes import Kind, Node, Role, SetError, alive
from ..liveset.routing import LISTING, RESAMPLING, Chooser, match
from .change import Journal, confirm, settled
from .poise import Poise
from .tracks import spare_track

TRACK_NAME = "Live Smith recording"
STALL = 20.0
"""Seconds for which the playhead may stand still. A count-in and Link's wait for the bar fit in that."""
LEEWAY = 0.25
OVERRUN = 4.0
"""Beats by which a position may be off, and by which Live may be late in showing the end."""
_MONITORING_OFF = 2


@dataclass(frozen=True)
class Passage:
    beats: float
    start: float | None = None
    """With none, it is whatever plays next."""


def user_is_recording(song: Any, ours: Sequence[Any] = ()) -> bool:
    """Or would be, as soon as the transport ran."""
    if song.record_mode or (not ours and (song.session_record or song.is_counting_in)):
        return True
    for track in song.tracks:
        if track.can_be_armed and (track.arm or track.implicit_arm) and track not in ours:
            slots = [track.clip_slots[row] for row in (track.playing_slot_index, track.fired_slot_index) if row >= 0]
            if any(slot.is_recording or slot.will_record_on_start for slot in slots):
                return True
    return False


def require_no_take(song: Any) -> None:
    if user_is_recording(song):
        raise SetError("Live is recording, or its record button is on. Ask again when the user has switched that off.")


class Recorder:
    """All that it alters is in the journal, so a Stop or an error ends just as a success does."""

    def __init__(self, song: Node, sources: Sequence[Node], passage: Passage) -> None:
        self.sources, self.passage = sources, passage
        self.files: list[str] = []
        """Live's own, one for each source."""
        self.done = 0.0
        """The share that has been recorded."""
        self.tempo: float | None = None
        """That of the recording, unless it changed on the way."""
        self._root, self._song = song, song.live
        self._tracks: list[Any] = []
        self._fired: list[Any] = []
        self._hushed = False
        """The user has stopped playback, so it is not started again."""

    async def run(self, journal: Journal) -> None:
        song = self._song
        require_no_take(song)
        shown = song.view.selected_track

        def reselect() -> None:
            if song.view.selected_track in self._tracks and alive(shown):
                song.view.selected_track = shown

        with Poise(song).selection_kept():
            for source in self.sources:
                self._tracks.append(spare_track(journal, song, lambda: song.create_audio_track(-1)))
                journal.undo(reselect, lambda: None)
                await self._connect(self._tracks[-1], source)
            await breathe()
            require_no_take(song)
            await self._arm(journal)
            await self._cue(journal)
            journal.undo(self._halt, lambda: None)
            await self._fire()
        await self._follow()
        clips = [slot.clip for slot in self._slots()]
        if not all(alive(clip) and clip.file_path for clip in clips):
            raise SetError("Live has left no recording. Its disk may be full.")
        self.files = [clip.file_path for clip in clips]
        while journal.inverses:
            await settled(journal.inverses[-1].run())
            journal.inverses.pop()
            await breathe()

    def _slots(self) -> list[Any]:
        if not all(alive(track) for track in self._tracks):
            raise SetError("Its temporary track was deleted.")
        return [slot for slot in self._fired if alive(slot)]

    async def _connect(self, track: Any, source: Node) -> None:
        # Live plays a clip as soon as it is recorded, which must not be heard.
        track.name, track.mute, track.current_monitoring_state = TRACK_NAME, True, _MONITORING_OFF
        chooser = Chooser(Node(Kind.TRACK, self._root, "tracks", track), "input")

        def leads_there(choice: Any) -> bool:
            if source.role is Role.MAIN:
                return bool(choice.category == RESAMPLING)
            return bool(alive(choice.attached_object) and choice.attached_object == source.live)

        def offered() -> list[Any]:
            return [choice for choice in chooser.offered("type") if leads_there(choice)]

        await confirm(offered, f"Live does not offer {address(source)} as an input.", LISTING)
        chooser.choose("type", offered()[0])
        channels = chooser.offered("channel")
        if (index := match([each.display_name for each in channels], "Post Mixer")) is not None:
            chooser.choose("channel", channels[index])
        await confirm(
            lambda: leads_there(chooser.current("type")) and track.current_monitoring_state == _MONITORING_OFF,
            "Live did not take the routing.",
        )

    async def _arm(self, journal: Journal) -> None:
        """An armed track would let its input into the mix."""
        others = [track for track in self._song.tracks if track.can_be_armed and track not in self._tracks]
        armed = [(track, switch) for track in others for switch in ("arm", "implicit_arm") if getattr(track, switch)]

        async def rearm() -> None:
            for track, switch in armed:
                if alive(track):
                    setattr(track, switch, True)
            await next_tick()

        journal.undo(rearm, lambda: None)
        for track, switch in armed:
            setattr(track, switch, False)
        for track in self._tracks:
            track.arm = True
        await confirm(lambda: all(track.arm for track in self._tracks), "Live did not arm the temporary track.")

    async def _cue(self, journal: Journal) -> None:
        """A launch starts a stopped transport at the start marker, and so at the very beat that is wanted."""
        song, start = self._song, self.passage.start
        playing, playhead, marker, loop = song.is_playing, song.current_song_time, song.start_time, song.loop
        if playing and start is None:
            return

        async def put_back() -> None:
            await next_tick()
            if not user_is_recording(song, self._tracks):
                await _stand_at(song, playhead)
                if playing and not self._hushed:
                    song.start_playing()
                    await confirm(lambda: song.is_playing, "Live did not start again.")
            song.start_time, song.loop = min(marker, song.song_length), loop
            await next_tick()

        journal.undo(put_back, lambda: None)
        if start is not None:
            song.loop = False
            await _stand_at(song, start)
            await confirm(lambda: not song.loop, "Live did not switch the loop off.")

    async def _fire(self) -> None:
        song = self._song
        if user_is_recording(song, self._tracks):
            raise SetError("The user has begun to record.")
        self._fired = [track.clip_slots[0] for track in self._tracks]
        grid = Live.Song.Quantization.q_bar if song.is_playing else Live.Song.Quantization.q_no_q
        for slot in self._fired:
            slot.fire(record_length=self.passage.beats, launch_quantization=grid)
        await confirm(lambda: song.is_playing, "Live did not start. Its audio engine may be off.", STALL)
        await next_tick()

    async def _follow(self) -> None:
        """Goes by the playhead and not the clock, since the tempo may change and Live may stall."""
        song, (beats, start) = self._song, (self.passage.beats, self.passage.start)
        self.tempo, last, played = song.tempo, song.current_song_time, 0.0
        while any(slot.is_triggered or slot.is_recording for slot in self._slots()):
            await _movement(song, last)
            if user_is_recording(song, self._tracks):
                raise SetError("The user has begun to record.")
            if not song.is_playing:
                self._hushed = True
                raise SetError("Playback was stopped before the end.")
            now = song.current_song_time
            if any(slot.is_recording for slot in self._slots()) and not song.is_counting_in:
                if start is not None and not (last if played else start) - LEEWAY <= now <= start + beats + OVERRUN:
                    raise SetError("The playhead was moved before the end.")
                played += max(now - last, 0)
            last, self.done = now, min(played / beats, 1)
            if song.tempo != self.tempo:
                self.tempo = None
        slots = self._slots()
        if len(slots) < len(self._tracks) or not all(_covers(slot, beats) for slot in slots):
            raise SetError("Live ended the recording early.")

    async def _halt(self) -> None:
        """Live refuses to delete a track that is recording."""
        await next_tick()
        tracks = [track for track in self._tracks if alive(track)]
        for track in tracks:
            track.stop_all_clips(False)
            track.arm = False
        await next_tick()
        await confirm(
            lambda: not any(slot.is_recording for track in tracks for slot in track.clip_slots),
            "Live did not end the recording.",
        )


async def _movement(song: Any, since: float) -> None:
    failure = "The playhead has stopped moving. Live's audio engine may be off."
    await confirm(lambda: song.current_song_time != since or not song.is_playing, failure, STALL)


def _covers(slot: Any, beats: float) -> bool:
    return bool(slot.has_clip and (not slot.clip.warping or slot.clip.length >= beats - LEEWAY))


async def _stand_at(song: Any, time: float) -> None:
    # Stopping what is stopped would rewind.
    if song.is_playing:
        song.stop_playing()
        await confirm(lambda: not song.is_playing, "Live did not stop.")
    song.current_song_time = song.start_time = time = min(time, song.song_length)
    await next_tick()
    await confirm(lambda: abs(song.current_song_time - time) < 1e-3, "The playhead did not move.")
