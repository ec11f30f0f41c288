"""MIDI continuation, on the Tools tab."""

from dataclasses import asdict

from ...agent.continuation import Continuation
from ...agent.continuation.generators import generators
from ...agent.continuation.setup import LONGEST_DIRECTION, MOST_BARS, MOST_SECTIONS, MOST_SOURCES, Setup
from ...agent.desk import Desk
from ...agent.library.artifacts import Artifacts
from ...agent.plans.importing import until_previewed
from ...host.tasks import breathe
from ...liveset.names import bar, label, tidy, track_labels
from ...liveset.nodes import Node, Role, SetError, asking_live, read_set
from ...liveset.selection import selected
from ...models.messages import Json
from ...workshop import Workshop
from ..command import BadRequest, command, need, shown
from .importing import by_user, choices, require_inspected

MOST_CLIPS = 1000
"""That the form lists."""


@command("continuation/state")
async def read(shop: Workshop, body: Json) -> Json:
    """`outdated` says why the buffer cannot be used now."""
    buffer = shown(shop, body).part(Continuation)
    if (setup := await buffer.setup()) is None:
        return {"setup": None}
    try:
        song = (await buffer.check(setup))[0][0].root
        with asking_live():
            now = {"outdated": "", "start": bar(song, setup.start), "tracks": _suggested(song, setup)}
    except SetError as error:
        now = {"outdated": str(error)}
    setup = await buffer.setup() or setup
    queued = (await buffer.sections(setup))[setup.imported :]
    return now | {
        "setup": asdict(setup) | {"configuration": None},
        "sections": [version.card for version in queued],
        "filling": buffer.filling,
        "importing": buffer.importing,
        "trouble": buffer.trouble,
    }


def _midi_tracks(song: Node) -> dict[Node, str]:
    return {track: name for track, name in track_labels(song).items() if track.role is Role.MIDI}


def _suggested(song: Node, setup: Setup) -> dict[str, str]:
    """A part goes where it went before, or else to the last track of its name: its source's, or one made for it."""
    by_name = {tidy(track.name): name for track, name in _midi_tracks(song).items()}
    return by_name | {part: track for part, track in setup.tracks.items() if track}


@command("continuation/offer")
async def offer(shop: Workshop, body: Json) -> Json:
    """What the form lets the user choose from. The selected track's clips come first."""
    found = await generators(shown(shop, body))
    clips: list[Json] = []
    with asking_live():
        song = read_set(shop.part(Desk).editor.song)
        shown_clip, on = selected(song, "clip"), selected(song, "track")
        first = shown_clip.track if shown_clip else on
        for track, name in sorted(_midi_tracks(song).items(), key=lambda pair: pair[0] is not first):
            for clip in track.clips[: MOST_CLIPS - len(clips)] if len(clips) < MOST_CLIPS else ():
                place = label(clip.parent if clip.parent and clip.collection == "clip" else clip)
                clips.append({"track": name, "place": place, "name": tidy(clip.name), "selected": clip is shown_clip})
                await breathe()
    return {
        "clips": clips,
        "generators": [{"id": each.id, "name": each.name, "form": each.form} for each in found.values()],
        "most": {"sources": MOST_SOURCES, "bars": MOST_BARS, "capacity": MOST_SECTIONS, "direction": LONGEST_DIRECTION},
    }


@command("continuation/setup")
async def set_up(shop: Workshop, body: Json) -> None:
    clips = need(body, "clips", list)
    if not all(isinstance(clip, str) for clip in clips):
        raise BadRequest('"clips" should list addresses.')
    buffer = shown(shop, body).part(Continuation)
    await buffer.set_up(
        clips,
        need(body, "generator", str, "model"),
        need(body, "bars", int),
        need(body, "capacity", int),
        need(body, "direction", str, ""),
        need(body, "arguments", dict, {}),
    )


@command("continuation/clear")
async def clear(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Continuation).clear()


@command("continuation/fill")
async def fill(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Continuation).fill()


@command("continuation/stop")
def stop(shop: Workshop, body: Json) -> None:
    shown(shop, body).part(Continuation).stop()


@command("continuation/import")
async def import_next(shop: Workshop, body: Json) -> None:
    """Answers once the plan's card is up."""
    conversation, ref, chosen = shown(shop, body), need(body, "ref", str), choices(body)
    section = await conversation.part(Artifacts).get(ref)
    require_inspected(conversation, section.path, body)
    caller = by_user(conversation)
    await until_previewed(caller, lambda caller: conversation.part(Continuation).import_next(caller, ref, chosen))
