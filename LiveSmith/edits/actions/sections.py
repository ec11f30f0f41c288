"""Editing the Arrangement by the bar: each action is one change, however many clips it touches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...host.tasks import breathe
from ...liveset.address import parse_range
from ...liveset.clips import span
from ...liveset.names import bar, count, fold, label, listing, tidy, title
from ...liveset.nodes import Kind, Node, SetError
from ...music.time import format_length
from ..action import action
from ..change import Change
from ..clips import locators
from ..clips.drawing import Drawing
from ..clips.locators import NEAR, Relocation
from ..clips.rearrangement import Rearrangement, require_in_time, require_measured
from ..clips.shapes import SLIVER, TOUCH, UNMEASURED, Shape, shape_of
from ..clips.timeline import overlapping, row_of
from ..draft import LAST_BEAT, Draft, require_in_arrangement
from ..permissions import Risk, Scope, members
from ..pictures import Timeline
from ..tracks import track_of
from .scenes import find_scene

CLIPS = frozenset({Scope.MIDI, Scope.AUDIO})
STAYS = "Track automation, tempo and meter changes and take lanes cannot follow: Live's API cannot move them."
MOST_TIMES = 64
_SECTION = re.compile(
    r"(?P<scene>.+?)[ :,]+(?P<length>[\d.]+(?: ?bars?)?(?: \d+ beats?)?|\d+ beats?)"
    r"(?:,? as (?P<name>.+?))?(?:,? without (?P<without>.+))?",
    re.IGNORECASE,
)


def _range(draft: Draft, text: str) -> tuple[float, float]:
    """Two positions, or a locator for the section that it begins."""
    cues, cue = draft.song.children("locators"), locators.named_locator(draft, text)
    if cue is None:
        start, end = parse_range(fold(text).removeprefix("@"), draft.song)
        require_in_arrangement(text, start, end)
        return start, end
    if cue is cues[-1]:
        raise SetError(f"No locator follows {title(cue)}, so give the range in bars, such as 9-17.")
    return cue.get("time"), cues[cues.index(cue) + 1].get("time")


def _bars(song: Node, start: float, end: float) -> str:
    return f"{format_length(end - start, song.meter)} from bar {bar(song, start)}"


async def _measured(tracks: Sequence[Node], start: float, end: float = LAST_BEAT) -> list[Node]:
    rows = [track for track in tracks if track.holds_clips]
    for track in rows:
        require_measured(track, start, end)
        await breathe()
    return rows


def _section_change(
    edit: Rearrangement, text: str, picture: Timeline, relocations: Sequence[Relocation], warning: str
) -> Change:
    song = edit.drawing.song
    edit.work.append(lambda journal: locators.apply(journal, song, relocations))
    warnings = " ".join(filter(None, (warning, locators.pause_warning(song, relocations))))
    after = edit.summary + (f", {count(len(relocations), 'locator')}" if relocations else "")
    change = edit.change(song, text, picture, after=after, warning=warnings)
    change.scopes |= {Scope.STRUCTURE}
    change.irreversible |= any(each.is_final for each in relocations)
    change.uses += tuple(each.node for each in relocations)
    change.witness = change.witness, [(each.old, each.new, each.name) for each in relocations]
    return change


@action(
    "clear",
    'empties a range ("9-17" is 8 bars, or a locator\'s name) on the tracks in at, or on all.',
    scopes=CLIPS,
    risk=Risk.PROTECTED,
    details="Clips that cross an edge keep their outside part. Nothing moves.",
)
@dataclass(frozen=True)
class Clear:
    range: str
    at: list[str] = field(default_factory=list)

    async def plan(self, draft: Draft) -> list[Change]:
        song, (start, end) = draft.song, _range(draft, self.range)
        named = draft.targets(self.at or ["*"], Kind.TRACK)
        tracks = await _measured(_with_members(named), start, end)
        if not tracks:
            raise SetError(f"{title(named[0])} cannot hold clips: only MIDI and audio tracks do.")
        edit = Rearrangement(song, draft.step)
        for track in tracks:
            edit.clear(track, start, end)
            await breathe()
        where = listing(map(label, named), 4) if self.at else "all tracks"
        return [
            edit.change(song, f"Clear {_bars(song, start, end)} on {where}", await edit.drawing.big_picture(start, end))
        ]


def _with_members(tracks: Sequence[Node]) -> list[Node]:
    return list(dict.fromkeys(each for track in tracks for each in (track, *members(track))))


@action(
    "split",
    "cuts Arrangement clips in two at a bar of the song.",
    scopes=CLIPS,
    risk=Risk.PROTECTED,
    topic="arranging",
    details="at: clips or tracks.",
)
@dataclass(frozen=True)
class Split:
    at: list[str]
    bar: str

    async def plan(self, draft: Draft) -> list[Change]:
        song, time = draft.song, locators.time_of(draft, self.bar)
        named = draft.targets(self.at, Kind.CLIP, Kind.TRACK)
        edit = Rearrangement(song, draft.step)
        for track in await _measured(list(dict.fromkeys(map(track_of, named))), time, time + SLIVER):
            for clip in _crossing(track, time):
                if clip in named or track in named:
                    edit.cut(clip, time, time)
        if not edit.touched:
            raise SetError(f"None of those is a clip on a track's main lane that runs across bar {bar(song, time)}.")
        return [edit.change(song, f"Split at bar {bar(song, time)}", await edit.drawing.big_picture(time, time))]


def _crossing(track: Node, time: float) -> list[Node]:
    clips = overlapping(track, time - SLIVER, time + SLIVER)
    return [clip for clip in clips if span(clip)[0] <= time - SLIVER and span(clip)[1] >= time + SLIVER]


@action(
    "bars",
    "on all tracks, moving later clips and locators. "
    "insert makes the range empty bars; repeat adds `times` copies after it.",
    scopes={*CLIPS, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    details=f"range is as for clear. {STAYS}",
)
@dataclass(frozen=True)
class Bars:
    edit: Literal["insert", "repeat", "remove"]
    range: str
    times: int = 1

    async def plan(self, draft: Draft) -> list[Change]:
        if not 1 <= self.times <= (MOST_TIMES if self.edit == "repeat" else 1):
            raise SetError(f"times is the number of copies for repeat, from 1 to {MOST_TIMES}.")
        song, (start, end) = draft.song, _range(draft, self.range)
        tracks, edit = await _measured(song.children("tracks"), start), Rearrangement(song, draft.step)
        text = f"{self.edit.capitalize()} {_bars(song, start, end)}" + f", {self.times} times" * (self.times > 1)
        if self.edit == "remove":
            picture = await _before_removal(song, tracks, start, end)
            for track in tracks:
                await _remove(edit, track, start, end)
            return [_section_change(edit, text, picture, _close_locators(draft, start, end), STAYS)]
        added, gap = (end - start) * self.times, end if self.edit == "repeat" else start
        for track in tracks:
            if self.edit == "insert":
                await _shift(edit, track, start, added)
            else:
                await _repeat(edit, track, start, end, self.times)
        later = [cue for cue in song.children("locators") if cue.get("time") > gap - NEAR]
        moves = [locators.relocate(draft, cue, cue.get("time") + added) for cue in later]
        return [_section_change(edit, text, await edit.drawing.big_picture(start, gap + added, moves), moves, STAYS)]


async def _before_removal(song: Node, tracks: Sequence[Node], start: float, end: float) -> Timeline:
    """Drawn afterwards, the clips that close the gap would hide what was taken out."""
    sketch = Drawing(song, ahead=True)
    for track in tracks:
        for clip in overlapping(track, start, LAST_BEAT)[:1] + overlapping(track, start, end)[1:]:
            sketch.mark_removed(clip, start, end)
        await breathe()
    return await sketch.big_picture(start, end)


async def _shift(edit: Rearrangement, track: Node, time: float, by: float) -> None:
    """Move all that sounds from this time on. The clip that moves first is the one with room ahead of it."""
    await breathe()
    for clip in _crossing(track, time):
        edit.cut(clip, time, time)
    clips = [clip for clip in overlapping(track, time, LAST_BEAT) if span(clip)[0] > time - SLIVER]
    for clip in reversed(clips) if by > 0 else clips:
        if (shape := shape_of(clip)).beats >= SLIVER:
            edit.place(clip, span(clip)[0] + by, shape)
        await breathe()


def _steady_loop(track: Node, start: float, end: float) -> Node | None:
    """A clip that fills the range with whole passes of its loop, and so need only grow or shrink."""
    for clip in overlapping(track, start, end)[:1]:
        first, last = span(clip)
        if first <= start + TOUCH and last >= end - TOUCH and shape_of(clip).repeats_every(end - start, start - first):
            return clip
    return None


def _lengthen(edit: Rearrangement, clip: Node, by: float) -> None:
    shape = shape_of(clip)
    edit.place(clip, span(clip)[0], shape.part(0, shape.beats + by))


async def _remove(edit: Rearrangement, track: Node, start: float, end: float) -> None:
    clip, after = _steady_loop(track, start, end), end
    if clip and shape_of(clip).beats >= end - start + SLIVER:
        after = span(clip)[1]
        edit.overwrites = True
        _lengthen(edit, clip, start - end)
    else:
        edit.clear(track, start, end)
    await _shift(edit, track, after, start - end)


async def _repeat(edit: Rearrangement, track: Node, start: float, end: float, times: int) -> None:
    length = end - start
    if clip := _steady_loop(track, start, end):
        await _shift(edit, track, span(clip)[1], length * times)
        _lengthen(edit, clip, length * times)
        return
    pieces = []
    for clip in overlapping(track, start, end):
        first, last = max(span(clip)[0], start), min(span(clip)[1], end)
        if last - first >= SLIVER:
            pieces.append((clip, first, shape_of(clip).part(first - span(clip)[0], last - first)))
        await breathe()
    await _shift(edit, track, end, length * times)
    if pieces:
        edit.clear(track, end, end + length * times)  # Only slivers that were too short to split off.
    for turn in range(1, times + 1):
        for clip, first, shape in pieces:
            edit.copy(clip, row_of(clip), first + turn * length, shape)
            await breathe()


def _close_locators(draft: Draft, start: float, end: float) -> list[Relocation]:
    """Of those in the range, only one whose section goes on beyond it stays, at the join."""
    cues = [cue for cue in draft.song.children("locators") if cue.get("time") > start - NEAR]
    inside = [cue for cue in cues if cue.get("time") < end + NEAR]
    moves = [locators.relocate(draft, cue, None) for cue in inside[:-1]]
    moves += [locators.relocate(draft, cue, start) for cue in inside[-1:] if cue.get("time") > start + NEAR]
    return moves + [locators.relocate(draft, cue, cue.get("time") - end + start) for cue in cues[len(inside) :]]


@dataclass(frozen=True)
class _Section:
    name: str
    scene: Node
    silent: list[Node]
    start: float
    end: float


@action(
    "arrange",
    'lays scenes out in the Arrangement, with locators: ["Intro 8", "scene 2 16 as Verse without Pad, Lead"] (bars).',
    scopes={*CLIPS, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    details="It starts at bar 1, or at start. Each looped clip fills its section; others play once. "
    "The whole range is replaced on tracks that have a clip in any of the scenes, and other tracks are left alone.",
)
@dataclass(frozen=True)
class Arrange:
    sections: list[str]
    start: str = "1"

    async def plan(self, draft: Draft) -> list[Change]:
        song, start = draft.song, locators.time_of(draft, self.start)
        sections: list[_Section] = []
        for text in self.sections:
            sections.append(_section(draft, text, sections[-1].end if sections else start))
            await breathe()
        shapes = {}
        for scene in dict.fromkeys(section.scene for section in sections):
            for clip in await _clips_in(scene):
                shapes[clip] = None if UNMEASURED in clip.planned else shape_of(clip)
                await breathe()
        if not shapes:
            raise SetError('Give sections whose scenes hold clips, such as ["Intro 8", "Verse 16"].')
        edit, end = Rearrangement(song, draft.step), sections[-1].end
        require_in_time(end)
        for track in dict.fromkeys(map(track_of, shapes)):
            edit.clear(track, start, end)
            await breathe()
        for section in sections:
            for clip in await _clips_in(section.scene, section.silent):
                length = section.end - section.start
                if shape := shapes[clip]:
                    edit.copy(clip, track_of(clip), section.start, _fitted(shape, length))
                else:
                    edit.copy_unmeasured(clip, track_of(clip), section.start, length, _fitted)
                await breathe()
        starts = [locators.name_place(draft, section.start, section.name) for section in sections]
        text = f"Lay out {listing((section.name for section in sections), 8)} over {_bars(song, start, end)}"
        picture = await edit.drawing.big_picture(start, end, starts)
        return [_section_change(edit, text, picture, starts, _left_behind(song, sections, starts))]


def _fitted(shape: Shape, length: float) -> Shape:
    return shape.part(0, length if shape.looping else min(length, shape.beats))


def _section(draft: Draft, text: str, start: float) -> _Section:
    if not (match := _SECTION.fullmatch(tidy(text))):
        raise SetError(f'"{text}" is not a section. Write a scene and its bars, such as "Verse 16" or "scene 2 8".')
    scene = find_scene(draft, match["scene"])
    names = [name for name in (match["without"] or "").split(",") if name.strip()]
    silent = _with_members(draft.targets(names, Kind.TRACK)) if names else []
    name = match["name"] or tidy(scene.name) or label(scene).capitalize()
    return _Section(name, scene, silent, start, start + draft.length(match["length"]))


async def _clips_in(scene: Node, silent: Sequence[Node] = ()) -> list[Node]:
    clips = []
    for track in scene.root.children("tracks"):
        if track.holds_clips and track not in silent:
            clips += track.slot(scene).children("clip")
        await breathe()
    return clips


def _left_behind(song: Node, sections: Sequence[_Section], starts: Sequence[Relocation]) -> str:
    ours = {each.node for each in starts}
    cues = [cue for cue in song.children("locators") if cue not in ours]
    others = [tidy(cue.name) for cue in cues if sections[0].start < cue.get("time") < sections[-1].end]
    scenes = [section.scene for section in sections]
    settings = [(scene, key) for scene in scenes for key in ("tempo", "time_signature_numerator")]
    timed = any(scene.get(key) > 0 for scene, key in settings if scene.exists or key in scene.planned)
    warnings = [f"These locators stay inside the range: {listing(others, 6)}."] if others else []
    return " ".join(warnings + ["A scene's tempo or meter cannot be written into the Arrangement."] * timed)
