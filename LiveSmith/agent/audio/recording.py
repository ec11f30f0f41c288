"""From a request for the real mix to audio artifacts: one plan, one approval, and a file for each track."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ...documents.formats import Unreadable
from ...edits.actions.record import RECORD, Recording
from ...edits.clips.timing import Timing
from ...edits.plan import Plan, State
from ...extensions.helper.link import Helper, HelperError
from ...host.tasks import sleep
from ...liveset.address import find_all
from ...liveset.names import address
from ...liveset.nodes import Kind, Node, Role, SetError
from ...liveset.parts import split_range
from ...store.works import Version
from ..library.artifacts import Artifacts
from ..library.materials import is_ref
from ..library.saving import keep_sample
from ..plans.approval import CANCELLED, carry_out
from ..toolbox import Answer, Caller
from .sounds import Sound, seconds_in, sounds

CLOSING_TRIES, CLOSING_PAUSE = 20, 0.25
"""How long Live gets to finish a file."""
PROGRESS_EVERY = 0.5


@dataclass(frozen=True)
class Gathered:
    groups: list[list[Sound]]
    """The sounds of each name that was given."""
    lines: list[str]
    """What the model is told of the recording, if there was one."""


async def gather(
    caller: Caller, at: Sequence[str], bars: str, most: int, any_track: bool = False, title: str = ""
) -> Gathered | Answer:
    """Tracks that have no file to read, or with `any_track` all tracks, are recorded in one pass.

    All that could fail afterwards is tried first. With several names, `bars` leaves the last whole if it is a file.
    """
    conversation, song, names = caller.conversation, caller.song(), list(at or [""])
    if len(names) > most:
        raise SetError(f"The limit is {most} sounds at a time.")
    # An outside client is told that only `record` records.
    tracks = {} if conversation.record.heading.client else {name: _tracks(song, name, any_track) for name in names}
    to_record = [name for name in tracks if tracks[name]]
    named = {
        name: await sounds(conversation, song, name, _range_for(name, names, bars))
        for name in names
        if name not in to_record
    }
    sources = list(dict.fromkeys(track for name in to_record for track in tracks[name]))
    if (total := len(sources) + sum(map(len, named.values()))) > most:
        raise SetError(f"That is {total} sounds, and the limit is {most}. Name fewer clips, or record their track.")
    if not sources:
        return Gathered([named[name] for name in names], [])
    try:
        await caller.shop.part(Helper).call("check", {})
    except HelperError as error:
        raise SetError(str(error)) from error
    recorded = await record(caller, to_record, bars, title)
    if isinstance(recorded, Answer):
        return recorded
    takes = dict(zip(sources, recorded.groups[0], strict=True))
    return Gathered([named.get(name) or [takes[track] for track in tracks[name]] for name in names], recorded.lines)


def _range_for(name: str, at: Sequence[str], bars: str) -> str:
    return "" if len(at) > 1 and name == at[-1] and is_ref(name.partition("@")[0]) else bars


def _tracks(song: Node, text: str, any_track: bool) -> list[Node]:
    if not text or is_ref(text.partition("@")[0]):
        return []
    try:
        tracks = find_all(song, split_range(text, song)[0], Kind.TRACK)
    except SetError:
        return []
    return tracks if any_track or all(track.role is not Role.AUDIO for track in tracks) else []


async def record(caller: Caller, at: Sequence[str], bars: str, title: str = "") -> Gathered | Answer:
    """One group, with a sound for each track. An Answer says why there is no recording."""
    conversation, step = caller.conversation, {"do": RECORD, "at": list(at), "bars": bars}
    plan = await caller.editor.propose(title, [step], conversation.permissions)
    reporting = caller.shop.scheduler.spawn(_report(caller, plan))
    try:
        await carry_out(caller, plan)
    finally:
        reporting.cancel()
        conversation.announce("")
    if plan.state is State.CANCELLED:
        return Answer(CANCELLED, is_error=True, closing="")
    if plan.state is not State.APPLIED:
        return Answer(plan.message, is_error=True)
    change = _recording(plan)
    recorder, versions = change.recorder, []
    for name, path in zip([address(source) for source in recorder.sources], recorder.files, strict=True):
        versions.append(await _keep(caller, Path(path), name, change))
    conversation.show("card", artifacts=[version.card for version in versions])
    lines = [f"Recorded {version.line}" for version in versions]
    return Gathered([[_sound(caller, version, change) for version in versions]], lines + change.remarks)


def _recording(plan: Plan) -> Recording:
    """It is another object once the plan has been approved."""
    (change,) = plan.changes
    assert isinstance(change, Recording)
    return change


async def _report(caller: Caller, plan: Plan) -> None:
    while True:
        await sleep(PROGRESS_EVERY)
        if plan.state is State.RUNNING:
            caller.conversation.announce(f"Recording, {round(100 * _recording(plan).recorder.done)}%")


async def _keep(caller: Caller, path: Path, source: str, change: Recording) -> Version:
    conversation, seconds = caller.conversation, await _finished(caller, path)
    file = await keep_sample(conversation, path, most=None)
    passage, tempo = change.recorder.passage, change.recorder.tempo
    # With a moving tempo the beats are unknown, and only an unwarped clip plays it as it was.
    timing = Timing.of_recording(passage.beats, tempo, passage.start) if tempo else Timing([], {}, passage.start)
    return await conversation.part(Artifacts).add(
        "audio",
        f"{source}, {change.extent}",
        file,
        made_by="Live",
        parameters={"recorded": source, "range": change.extent},
        overview={"seconds": round(seconds, 3)},
        timing=asdict(timing),
    )


async def _finished(caller: Caller, path: Path) -> float:
    """Its length, once that reads the same twice: Live may still hold the file, or have its header to write."""
    last = None
    for tries in range(CLOSING_TRIES):
        try:
            seconds = await seconds_in(caller.shop, path)
        except (OSError, Unreadable):
            seconds = None
        if seconds and seconds == last:
            return seconds
        last = seconds
        await sleep(CLOSING_PAUSE if tries or not seconds else CLOSING_PAUSE / 5)
    raise SetError(f"Live recorded it, but its file cannot be read: {path}.")


def _sound(caller: Caller, version: Version, change: Recording) -> Sound:
    name, path = f"{version.ref} ({version.name})", caller.shop.files.locate(version.path)
    passage = change.recorder.passage
    if passage.start is None or not change.recorder.tempo:
        return Sound(name, path)
    grid = (0, passage.start), (version.overview["seconds"], passage.start + passage.beats)
    return Sound(name, path, grid=grid, meter=change.target.meter)
