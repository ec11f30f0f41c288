"""Playing, stopping, launching and seeking. None of it is stored in the Set."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from ...host.tasks import next_tick
from ...liveset.names import bar, title
from ...liveset.nodes import Kind, Node, SetError
from ...liveset.outline import is_recording
from ..action import action
from ..change import Change, Journal, confirm
from ..draft import Draft
from ..permissions import Risk


def _transport(
    target: Node, text: str, run: Callable[[Journal], Awaitable[str | None]], records: bool = False
) -> Change:
    song = target.root.live
    warning = "Live is recording." if is_recording(song) else "This starts recording." if records else ""
    risk = Risk.PROTECTED if warning else Risk.LOW
    # It comes after every edit, so that what is heard is the finished plan.
    return Change(target, text, frozenset(), risk, run, warning=warning, navigates=True, uses=(target.root,))


def _armed_to_record(song: Node) -> bool:
    return bool(song.live.record_mode or song.live.session_record)


async def _seek(song: Node, time: float) -> None:
    live = song.live
    if time > live.song_length:
        raise SetError(f"The song ends at bar {bar(song, live.song_length)}.")
    live.current_song_time = time
    if not live.is_playing:
        live.start_time = time
    await next_tick()
    await confirm(lambda: live.is_playing or abs(live.current_song_time - time) < 1e-3, "The playhead did not move.")


@action(
    "play",
    "starts the song (start: a bar), or launches the Session clips or scene in at.",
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
        return [self._song(draft) if node.kind is Kind.SONG else _launch(node) for node in targets]

    def _song(self, draft: Draft) -> Change:
        song = draft.song
        time = draft.position(self.start) if self.start else None

        async def run(journal: Journal) -> str:
            journal.acted = time is not None or not song.live.is_playing
            if time is not None:
                await _seek(song, time)
            if not song.live.is_playing:
                song.live.start_playing()
            await confirm(lambda: song.live.is_playing, "Live did not start.")
            return "playing"

        return _transport(
            song, "Play" if time is None else f"Play from bar {bar(song, time)}", run, _armed_to_record(song)
        )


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
        live.fire()
        journal.acted = True
        await next_tick()
        await confirm(
            lambda: live.is_triggered or (live.is_playing if node.kind is Kind.CLIP else node.root.live.is_playing),
            "Live did not launch it.",
        )
        return "starts on the next launch beat" if live.is_triggered else "playing"

    return _transport(node, f"Launch {title(node)}", run, records)


@action("stop", "the song, or the Session clips of the tracks in at.", scopes=(), risk=Risk.PROTECTED, reshapes=False)
@dataclass(frozen=True)
class Stop:
    at: list[str] = field(default_factory=list)

    async def plan(self, draft: Draft) -> list[Change]:
        targets = draft.targets(self.at, Kind.TRACK, Kind.CLIP, Kind.SONG) if self.at else [draft.song]
        return [_stop(node) for node in targets if node.kind is not Kind.TRACK or node.holds_clips]


def _stop(node: Node) -> Change:
    async def song(journal: Journal) -> str:
        if node.live.is_playing:
            journal.acted = True
            node.live.stop_playing()
            await confirm(lambda: not node.live.is_playing, "Live did not stop.")
        return "stopped"

    async def clips(journal: Journal) -> str:
        slots = [node.parent] if node.kind is Kind.CLIP else node.slots
        active = [
            slot
            for slot in slots
            if slot and slot.kind is Kind.SLOT and (slot.live.is_playing or slot.live.is_triggered)
        ]
        if not active or node.track is None:
            return "not playing"
        node.track.live.stop_all_clips()
        journal.acted = True
        await next_tick()
        return "stops on the next launch beat" if any(slot.live.is_playing for slot in active) else "stopped"

    return _transport(node, "Stop", song) if node.kind is Kind.SONG else _transport(node, f"Stop {title(node)}", clips)


@action("seek", "moves the playhead to a bar.", scopes=(), risk=Risk.PROTECTED, topic="view", reshapes=False)
@dataclass(frozen=True)
class Seek:
    to: str

    async def plan(self, draft: Draft) -> list[Change]:
        song, time = draft.song, draft.position(self.to)

        async def run(journal: Journal) -> None:
            journal.acted = abs(song.live.current_song_time - time) >= 1e-3
            await _seek(song, time)

        return [_transport(song, f"Move the playhead to bar {bar(song, time)}", run)]
