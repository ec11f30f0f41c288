"""Playing, stopping, launching and seeking. None of it is stored in the Set."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from ...host.tasks import next_tick
from ...liveset.names import bar, title
from ...liveset.nodes import Kind, Node, SetError, alive
from ...liveset.outline import is_recording
from ...music.time import bar_length
from ..action import action
from ..arguments import Value, truth
from ..change import Change, Journal, confirm
from ..clips.locators import time_of
from ..draft import Draft
from ..permissions import Risk, members
from ..properties import prop

RECORDING = "Live is recording."
_STOP_BUTTON = -2
"""A track's `fired_slot_index` while its stop waits for the launch beat."""


def _transport(
    target: Node, text: str, run: Callable[[Journal], Awaitable[str | None]], records: bool = False
) -> Change:
    song = target.root.live
    warning = RECORDING if is_recording(song) else "This starts recording." if records else ""
    risk = Risk.PROTECTED if warning else Risk.LOW
    # It comes after every edit, so that what is heard is the finished plan.
    return Change(target, text, frozenset(), risk, run, warning=warning, navigates=True, uses=(target.root,))


def _armed_to_record(song: Node) -> bool:
    return bool(song.live.record_mode or song.live.session_record)


async def _seek(song: Node, time: float) -> None:
    """While stopped, the start marker goes along as it does on a click, because playback begins there."""
    live = song.live
    origin = live.current_song_time
    if time > live.song_length:
        raise SetError(f"The song ends at bar {bar(song, live.song_length)}.")
    live.current_song_time = time
    if not live.is_playing:
        live.start_time = time

    def arrived() -> bool:
        # A playhead that is running has already moved on by the time it can be read.
        slack = max(bar_length(song.meter), abs(origin - time) / 2) if live.is_playing else 1e-3
        return bool(abs(live.current_song_time - time) < slack)

    await next_tick()
    await confirm(arrived, "The playhead did not move.")


@action(
    "play",
    "starts the song (start: a bar or locator), or launches the Session clips or scene in at.",
    scopes=(),
    risk=Risk.PROTECTED,
    reshapes=False,
)
@dataclass(frozen=True)
class Play:
    at: list[str] = field(default_factory=list)
    start: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        targets = draft.targets(self.at, Kind.CLIP, Kind.SCENE, Kind.SONG) if self.at else [draft.song]
        if self.start and draft.song not in targets:
            raise SetError("start is a bar of the Arrangement. Leave out either it or `at`.")
        return [self._song(draft) if node.kind is Kind.SONG else _launch(node) for node in targets]

    def _song(self, draft: Draft) -> Change:
        song = draft.song
        time = time_of(draft, self.start) if self.start else None

        async def run(journal: Journal) -> str:
            live, marker = song.live, song.live.start_time
            journal.acted = time is not None or not live.is_playing
            try:
                if time is not None:
                    await _seek(song, time)
                if not live.is_playing:
                    live.start_playing()
                await confirm(lambda: live.is_playing, "Live did not start.")
            finally:
                if alive(live) and live.start_time != marker:
                    live.start_time = min(marker, live.song_length)
            return "playing" + (", with Session clips overriding the Arrangement" if live.back_to_arranger else "")

        return _transport(
            song, "Play" if time is None else f"Play from bar {bar(song, time)}", run, _armed_to_record(song)
        )


def _sounds_soon(clip: Any) -> bool:
    return bool(clip.is_playing or clip.is_triggered)


def _launch(node: Node) -> Change:
    if node.collection == "arrangement":
        raise SetError(f"{title(node)} is in the Arrangement. Use start to play from its bar.")
    records = _armed_to_record(node.root)
    if node.kind is Kind.SCENE:
        # Live can be set to record into the empty slots of armed tracks when a scene is launched.
        tracks = [track for track in node.root.children("tracks") if track.holds_clips and not track.slot(node).clip]
        records |= any(
            track.planned.get("arm", track.exists and track.live.can_be_armed and track.live.arm) for track in tracks
        )

    async def run(journal: Journal) -> str:
        live = node.live
        if node.kind is Kind.CLIP:
            clips = [live]
            live.fire()
        else:
            clips = [slot.clip for slot in live.clip_slots if slot.has_clip]
            live.fire(False, False)  # Neither legato, nor selecting the scene.
        journal.acted = True
        await next_tick()
        if not clips:
            return "it is empty, so it only stops clips"
        await confirm(lambda: live.is_triggered or any(map(_sounds_soon, clips)), "Live did not launch it.")
        return "starts on the next launch beat" if any(each.is_triggered for each in (live, *clips)) else "playing"

    return _transport(node, f"Launch {title(node)}", run, records)


@action("stop", "the song, or the Session clips of the tracks in at.", scopes=(), risk=Risk.PROTECTED, reshapes=False)
@dataclass(frozen=True)
class Stop:
    at: list[str] = field(default_factory=list)

    async def plan(self, draft: Draft) -> list[Change]:
        targets = draft.targets(self.at, Kind.TRACK, Kind.CLIP, Kind.SONG) if self.at else [draft.song]
        return [_stop(node) for node in targets]


def _stop(node: Node) -> Change:
    async def song(journal: Journal) -> str:
        # Stopping what is stopped would rewind.
        if node.live.is_playing:
            node.live.stop_playing()
            journal.acted = True
            await confirm(lambda: not node.live.is_playing, "Live did not stop.")
        return "stopped"

    async def clips(journal: Journal) -> str:
        holders = [node] if node.kind is Kind.CLIP else [each for each in (node, *members(node)) if each.holds_clips]
        active = [each.track.live for each in holders if each.track and _launched(each)]
        for track in active:
            track.stop_all_clips()
            journal.acted = True
        await confirm(lambda: all(map(_stopping, active)), "Live did not stop it.")
        if any(track.playing_slot_index >= 0 for track in active):
            return "stops on the next launch beat"
        return "stopped" if active else "not playing"

    if node.collection in ("arrangement", "returns", "main"):
        raise SetError(f"{title(node)} plays no Session clip. Leave out `at` to stop the song.")
    return _transport(node, "Stop", song) if node.kind is Kind.SONG else _transport(node, f"Stop {title(node)}", clips)


def _launched(node: Node) -> bool:
    if node.kind is Kind.CLIP:
        return _sounds_soon(node.live)
    return bool(node.live.playing_slot_index >= 0 or node.live.fired_slot_index >= 0)


def _stopping(track: Any) -> bool:
    return bool(track.fired_slot_index == _STOP_BUTTON or max(track.playing_slot_index, track.fired_slot_index) < 0)


@prop("back_to_arrangement", Kind.SONG, Kind.TRACK, risk=Risk.PROTECTED, hint="true ends Session clips' override")
def back_to_arrangement(node: Node, value: Value) -> list[Change]:
    if not truth(value):
        raise SetError("It only takes true. Launching a Session clip is what leaves the Arrangement.")
    if node.kind is Kind.TRACK and node.collection != "tracks":
        raise SetError("Returns and Main have no Session clips.")

    async def run(journal: Journal) -> None:
        if node.live.back_to_arranger:
            node.live.back_to_arranger = False
            journal.acted = True
            await confirm(lambda: not node.live.back_to_arranger, "Session clips still override the Arrangement.")

    return [_transport(node, "Back to Arrangement" + ("" if node.kind is Kind.SONG else f" on {title(node)}"), run)]


@action("seek", "moves the playhead to a bar or locator.", scopes=(), risk=Risk.PROTECTED, topic="view", reshapes=False)
@dataclass(frozen=True)
class Seek:
    to: str

    async def plan(self, draft: Draft) -> list[Change]:
        song, time = draft.song, time_of(draft, self.to)

        async def run(journal: Journal) -> None:
            live = song.live
            journal.acted = live.is_playing or not time == live.current_song_time == live.start_time
            await _seek(song, time)

        return [_transport(song, f"Move the playhead to bar {bar(song, time)}", run)]
