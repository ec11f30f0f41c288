"""`record`: what Main or a track puts out, as a file. The Set ends as it began."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...host.tasks import breathe
from ...liveset.address import parse_range
from ...liveset.names import address, bar, listing
from ...liveset.nodes import Kind, Node, Role, SetError, alive
from ...liveset.parts import split_range
from ...music.notes import EPSILON
from ...music.time import bar_length, clock, format_length
from ..action import action
from ..change import Change, Journal
from ..draft import Draft
from ..permissions import Risk, Scope, members
from ..recorder import Passage, Recorder, require_no_take
from .routing import SILENT

RECORD = "record"
LONGEST = 600
"""Seconds."""
MOST_TRACKS = 8
FEWEST_SESSION_BARS, MOST_SESSION_BARS = 4, 16
_SCOPES = frozenset({Scope.STRUCTURE, Scope.MIXER, Scope.AUDIO})
_LENGTH = re.compile(r"(?i)\s*[0-9.]+ ?(bars?|beats?)\s*")


@dataclass(eq=False, kw_only=True)
class Recording(Change):
    recorder: Recorder
    extent: str
    """Such as "bars 9-17"."""
    remarks: list[str]
    """What makes it differ from the song as it is arranged."""


@action(
    RECORD,
    "records what Main or tracks put out, after devices and faders, and keeps it as an audio artifact.",
    scopes=_SCOPES,
    risk=Risk.GRAVE,
    topic="audio",
    details='at: by default Main. bars: a range, 9-17, or a length of whatever plays next, "8 bars". By default the '
    "Session clips that are launched, or else the loop if it is on, or else all of the Arrangement. It takes real "
    f"time, at most {LONGEST // 60} minutes, and {MOST_TRACKS} tracks in one pass. It must be its plan's only step.",
    reshapes=False,
    alone=True,
)
@dataclass(frozen=True)
class Record:
    at: list[str] = field(default_factory=list)
    bars: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        song = draft.song
        require_no_take(song.live)
        named = [split_range(text, song) for text in self.at or ["Main"]]
        sources = draft.targets([name for name, _ in named], Kind.TRACK)
        if len(sources) > MOST_TRACKS:
            raise SetError(f"That is {len(sources)} tracks, and one pass records {MOST_TRACKS}.")
        if mute := next((source for source in sources if not source.live.has_audio_output), None):
            raise SetError(f"{address(mute)} gives no audio. {SILENT}")
        await breathe()
        feeding = list(dict.fromkeys(track for source in sources for track in _feeding(source)))
        passage = self._passage(draft, {stretch for _, stretch in named if stretch}) or _usual(song, feeding)
        seconds = passage.beats * 60 / song.live.tempo
        if seconds > LONGEST:
            raise SetError(f"That is {clock(seconds)} of music, and the limit is {clock(LONGEST)}. Give fewer bars.")
        if passage.start is None:
            extent = f"{format_length(passage.beats, song.meter)} of what plays"
        else:
            extent = f"bars {bar(song, passage.start)}-{bar(song, passage.start + passage.beats)}"
        await breathe()
        recorder, remarks = Recorder(song, sources, passage), _remarks(song, sources, feeding, passage)

        async def run(journal: Journal) -> str:
            await recorder.run(journal)
            return "recorded, and the Set is as it was"

        cued = song.live.is_playing and passage.start is not None
        how = "Playback jumps there, and comes back afterwards." if cued else "Live plays aloud meanwhile."
        return [
            Recording(
                song,
                f"Record {listing(map(address, sources))}, {extent}",
                _SCOPES,
                Risk.GRAVE,
                run,
                after=f"takes {clock(math.ceil(seconds))}, on a temporary track",
                warning=" ".join([how, *remarks]),
                navigates=True,
                uses=tuple(sources),
                witness=passage,
                recorder=recorder,
                extent=extent,
                remarks=remarks,
            )
        ]

    def _passage(self, draft: Draft, stretches: set[tuple[float, float]]) -> Passage | None:
        song = draft.song
        if _LENGTH.fullmatch(self.bars) and not stretches:
            passage = Passage(draft.length(self.bars))
        elif stretches := stretches | ({parse_range(self.bars, song)} if self.bars else set()):
            if len(stretches) > 1:
                raise SetError("One pass records one range. Give it once, in bars.")
            ((start, end),) = stretches
            if not 0 <= start < song.live.song_length:
                raise SetError(f"The song runs from bar 1 to bar {bar(song, song.live.song_length)}.")
            passage = Passage(end - start, start)
        else:
            return None
        if passage.beats < 1:
            raise SetError("Record at least one beat.")
        return passage


def _feeding(source: Node) -> list[Node]:
    """The tracks whose clips may be heard through it. A track with no clips may have others routed into it."""
    own = [track for track in (source, *members(source)) if track.holds_clips]
    if any(len(track.live.arrangement_clips) or _launched(track) for track in own):
        return own
    return [track for track in source.root.children("tracks") if track.holds_clips]


def _launched(track: Node) -> float:
    """The length in beats of the Session clip that it plays or is about to, or 0."""
    live = track.live
    row = live.fired_slot_index if live.fired_slot_index >= 0 else live.playing_slot_index
    if row < 0 or not alive(clip := live.clip_slots[row].clip):
        return 0
    return float(clip.length * (1 if clip.is_midi_clip or clip.warping else track.root.live.tempo / 60))


def _usual(song: Node, feeding: Sequence[Node]) -> Passage:
    size, live = bar_length(song.meter), song.live
    if longest := max(map(_launched, feeding), default=0):
        return Passage(min(max(math.ceil(longest / size - EPSILON), FEWEST_SESSION_BARS), MOST_SESSION_BARS) * size)
    rows = [clips for track in feeding if len(clips := track.live.arrangement_clips)]
    if not rows:
        raise SetError("Nothing would be heard: no clip is launched or in the Arrangement. Play a scene first.")
    if live.loop:
        return Passage(live.loop_length, live.loop_start)
    start = (min(clips[0].start_time for clips in rows) + EPSILON) // size * size
    end = max(clips[len(clips) - 1].end_time for clips in rows)
    return Passage(max(math.ceil((end - start) / size - EPSILON), 1) * size, start)


def _remarks(song: Node, sources: Sequence[Node], feeding: Sequence[Node], passage: Passage) -> list[str]:
    remarks = []
    overridden = [address(track) for track in feeding if track.live.back_to_arranger or _launched(track)]
    if overridden and passage.start is not None:
        remarks.append(f"The Session is heard in place of the Arrangement on: {listing(overridden, 6)}.")
    if soloed := [address(track) for track in song.all_tracks if track.role is not Role.MAIN and track.live.solo]:
        remarks.append(f"Soloed: {listing(soloed, 6)}.")
    if muted := [address(track) for track in sources if track.role is not Role.MAIN and track.live.mute]:
        remarks.append(f"Muted, and so silent: {listing(muted, 6)}.")
    return remarks
