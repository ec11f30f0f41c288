"""Adding, moving and deleting locators, all through Live's one call, which toggles a locator at the playhead."""

import contextlib
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...host.tasks import next_tick
from ...liveset.names import bar, fold
from ...liveset.nodes import Kind, Node, Role, SetError, read_set
from ...liveset.outline import is_recording
from ..change import Journal, confirm
from ..draft import Draft
from ..pictures import Mark, Row
from .timeline import create_midi_clip, discard, duplicate, parking

NEAR = 1e-4
PAUSES = "Playback pauses for a moment, because Live places locators at the playhead."
Names = Mapping[float, str | None]
"""The locator's name at each time, or None for no locator."""


@dataclass(frozen=True)
class Relocation:
    """A time of None is before the locator is made, or after it is deleted."""

    node: Node
    old: float | None
    new: float | None
    name: str

    @property
    def is_final(self) -> bool:
        """Live may snap a new locator to its grid, so one that lay between beats might not be put back."""
        return self.new is None and self.old is not None and not self.node.is_new and self.old % 1 > NEAR


def locator_at(song: Node, time: float) -> Node | None:
    return next((cue for cue in song.children("locators") if abs(cue.get("time") - time) < NEAR), None)


def named_locator(draft: Draft, text: str) -> Node | None:
    """A number alone is a bar, even if a locator has it for a name."""
    word, names = fold(text), [fold(cue.name) for cue in draft.song.children("locators") if not cue.name.isdigit()]
    if word.startswith("locator ") or word.partition("#")[0] in names:
        return draft.find(f"locator {word.removeprefix('locator ')}", Kind.LOCATOR)
    return None


def time_of(draft: Draft, text: str) -> float:
    """A position, or a locator."""
    return float(cue.get("time")) if (cue := named_locator(draft, text)) else draft.position(text)


def name_place(draft: Draft, time: float, name: str) -> Relocation:
    """Live holds one locator at a time, so one that is there already is renamed."""
    if cue := locator_at(draft.song, time):
        cue.planned["name"] = name or cue.name
        return Relocation(cue, time, time, cue.name)
    cue = draft.create(draft.song, "locators", time=time, name=name or str(len(draft.song.children("locators")) + 1))
    _sort(cue)
    return Relocation(cue, None, time, cue.name)


def relocate(draft: Draft, cue: Node, time: float | None) -> Relocation:
    relocation = Relocation(cue, cue.get("time"), time, cue.name)
    if time is None:
        draft.remove(cue)
    else:
        cue.planned["time"], cue.moved_by = time, draft.step
        _sort(cue)
    return relocation


def _sort(cue: Node) -> None:
    cue.siblings.sort(key=lambda each: each.get("time"))


def pause_warning(song: Node, relocations: Sequence[Relocation]) -> str:
    if all(each.old == each.new for each in relocations):
        return ""
    _require_not_recording(song.live)
    return PAUSES if song.live.is_playing else ""


def _require_not_recording(song: Any) -> None:
    if is_recording(song):
        raise SetError("Live is recording, and placing a locator would stop it. Try again afterwards.")


def locator_row(song: Node, relocations: Sequence[Relocation], start: float, end: float) -> Row:
    """Each locator as the section that it begins."""
    cues, placed = song.children("locators"), {each.node for each in relocations}
    times = [cue.get("time") for cue in cues]
    spans = [(e.old, e.old + 1, Mark.REMOVED, e.name) for e in relocations if e.old is not None and e.new is None]
    for cue, first, last in zip(cues, times, [*times[1:], end], strict=False):
        spans.append((max(first, start), min(last, end), Mark.ADDED if cue in placed else Mark.KEPT, cue.name))
    return Row("Locators", None, [each for each in spans if each[0] < each[1]])


async def apply(journal: Journal, song: Node, relocations: Sequence[Relocation]) -> None:
    wanted: dict[float, str | None] = {round(each.old, 9): None for each in relocations if each.old is not None}
    wanted |= {round(each.new, 9): each.name for each in relocations if each.new is not None}
    before = _names(song.live, wanted)
    if before == wanted:
        return

    async def make(names: Names, times: Iterable[float | None]) -> None:
        await _make(song.live, names)
        for each, time in zip(relocations, times, strict=True):
            if time is not None and (cue := _cue(song.live, time)) is not None:
                each.node.live = cue

    journal.undo(lambda: make(before, (each.old for each in relocations)), lambda: _names(song.live, wanted))
    await make(wanted, (each.new for each in relocations))
    if any(each.is_final for each in relocations):
        journal.lost("deleted a locator that lay between beats")


def _cue(song: Any, time: float) -> Any:
    return next((cue for cue in song.cue_points if abs(cue.time - time) < NEAR), None)


def _names(song: Any, times: Iterable[float]) -> dict[float, str | None]:
    """In the order in which Live lists them, which is the order in which to make them again."""
    names: dict[float, str | None] = {}
    asked = list(times)
    for cue in song.cue_points:
        at = cue.time
        names.update((time, cue.name) for time in asked if abs(at - time) < NEAR)
    return names | {time: None for time in asked if time not in names}


async def _make(song: Any, names: Names) -> None:
    """New locators come first, so that none is gone yet if Live will not place one."""
    there = _names(song, names)
    toggles = [time for time, name in names.items() if name is not None and there[time] is None]
    toggles += [_cue(song, time).time for time, name in names.items() if name is None and there[time] is not None]
    if toggles:
        async with _playhead_borrowed(song):
            await _reach(song, max(toggles), toggles)
    for time, name in names.items():
        # The user may have removed it meanwhile, which the reading back then reports.
        if name is not None and (cue := _cue(song, time)) is not None and cue.name != name:
            cue.name = name
    await confirm(lambda: _names(song, names) == names, "The locators read back differently.")


@contextlib.asynccontextmanager
async def _playhead_borrowed(song: Any) -> AsyncIterator[None]:
    _require_not_recording(song)
    playing, marker, playhead = song.is_playing, song.start_time, None

    async def give_back() -> None:
        if playhead is not None:
            await _seek(song, min(playhead, song.song_length))
            if playing:
                song.start_playing()  # From the start marker, which the seek has set.
                await confirm(lambda: song.is_playing, "Live did not play on.")
            song.start_time = min(marker, song.song_length)

    if playing:
        song.stop_playing()
        await confirm(lambda: not song.is_playing, "Live did not stop.")
    playhead = song.current_song_time
    try:
        yield
    finally:
        await give_back()


async def _reach(song: Any, furthest: float, toggles: Sequence[float]) -> None:
    """The playhead cannot pass the song's end, so a clip marks a later one for as long as it is needed."""
    post = Node(Kind.CLIP, read_set(song), "arrangement")
    try:
        if furthest > song.song_length:
            _plant(post, furthest)
            await confirm(lambda: song.song_length >= furthest, "Live's playhead cannot go that far.")
        # Deleting goes from the last backwards, as each deletion may shorten the song.
        adding = [time for time in toggles if _cue(song, time) is None]
        for time in adding + sorted(set(toggles) - set(adding), reverse=True):
            await _toggle(song, time)
    finally:
        try:
            discard(post)
        except RuntimeError:
            discard(post)
            raise


def _plant(post: Node, time: float) -> None:
    for track in post.root.children("tracks"):
        if track.holds_clips and not track.live.is_frozen:
            start = parking(track.live, time)
            if track.role is Role.MIDI:
                return create_midi_clip(post, track, start, 1.0)
            for clip in track.children("arrangement"):
                post.live = duplicate(clip, track.live, start)
                return None
    raise SetError(f"The song ends at bar {bar(post, post.root.live.song_length)}. Put a clip further on first.")


async def _seek(song: Any, time: float) -> None:
    # Reports differ on which of the two a new locator follows.
    song.start_time = song.current_song_time = time
    await next_tick()
    await confirm(lambda: abs(song.current_song_time - time) < NEAR, "The playhead did not move.")


async def _toggle(song: Any, time: float) -> None:
    await _seek(song, time)
    before = {cue.time: cue.name for cue in song.cue_points}

    def toggled() -> set[float]:
        return {cue.time for cue in song.cue_points} ^ before.keys()

    song.set_or_delete_cue()
    await confirm(toggled, "Live did not place the locator.")
    landed = toggled().pop()
    if abs(landed - time) < NEAR:
        return
    # Live snapped to its grid, and made or deleted a locator there.
    await _seek(song, landed)
    song.set_or_delete_cue()
    await confirm(lambda: not toggled(), "A locator has landed in the wrong place.")
    if landed in before:
        _cue(song, landed).name = before[landed]
    where = read_set(song)
    raise SetError(
        f"Live snaps a locator for {bar(where, time)} to {bar(where, landed)}. Choose a place on the grid, "
        "or ask the user to turn the Arrangement's grid off (Cmd/Ctrl+4)."
    )
