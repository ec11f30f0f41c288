"""Stored MIDI files for the piano roll, and Add to Live."""

import json
from collections.abc import Iterable

from ...agent.conversation import Conversation
from ...agent.desk import Desk
from ...agent.importing import Choices, import_midi, interrupted, until_previewed
from ...agent.pins import Pins
from ...agent.toolbox import Caller
from ...edits.midi_files import stored_midi
from ...edits.permissions import Scope
from ...edits.pictures import Mark
from ...host.crunch import crunch
from ...liveset.names import bar, labels
from ...liveset.nodes import Kind, Node, Role, read_set
from ...liveset.selection import selected
from ...models.messages import Json
from ...music.comparison import PartComparison, compare
from ...music.notes import MAX_NOTES, TICKS
from ...music.smf import Midi, Part
from ...music.smf.names import DRUMS
from ...music.time import bar_length
from ...net.server import Response
from ...workshop import Refusal, Workshop
from ..command import BadRequest, command, need, shown


@command("midi/read")
async def read(shop: Workshop, body: Json) -> Response:
    """Past the limit, the parts share the notes in proportion."""
    midi = await stored_midi(shop, need(body, "path", str))
    share = min(1, MAX_NOTES / (midi.count or 1))

    def drawn(part: Part) -> str:
        notes = part.each(range(int(part.count * share)))
        rows = (_row(note.pitch, note.start, note.duration, note.velocity, Mark.ADDED) for note in notes)
        return _with_list(_about(part), "notes", rows)

    return Response(body=await crunch(lambda: _with_list(_heading(midi), "parts", map(drawn, midi.parts)).encode()))


@command("midi/compare")
async def compare_files(shop: Workshop, body: Json) -> Response:
    before, after = [await stored_midi(shop, need(body, side, str)) for side in ("before", "after")]

    def answer() -> bytes:
        heading = _heading(after) | {"length": max(_length(before), _length(after)), "earlier_tempo": before.tempo}
        return _with_list(heading, "parts", map(_compared, compare(before, after))).encode()

    return Response(body=await crunch(answer))


@command("midi/destinations")
async def destinations(shop: Workshop, body: Json) -> Json:
    """What the import dialog offers: the file's parts, the Set's MIDI tracks, and the place that the user is at."""
    conversation, path = shown(shop, body), need(body, "path", str)
    midi = await stored_midi(shop, path)
    parts = await crunch(lambda: [_about(part) | {"pedal": part.has_pedal} for part in midi.parts])
    song = read_set(shop.part(Desk).editor.song)
    named = dict(zip(song.all_tracks, labels(song.all_tracks), strict=True))
    tracks = {track: name for track, name in named.items() if track.role is Role.MIDI and not track.get("is_frozen")}
    here, start = whereabouts(conversation, song)
    return _heading(midi) | {
        "parts": parts,
        "tracks": list(tracks.values()),
        "track": tracks.get(here, "") if here else "",
        "start": start,
        "can_add_tracks": Scope.STRUCTURE in conversation.permissions.scopes,
        "interrupted": interrupted(conversation, path),
    }


def whereabouts(conversation: Conversation, song: Node) -> tuple[Node | None, str]:
    """The track and the bar that an import suggests."""
    here = _here(conversation, song)
    on_timeline = here and here.kind is Kind.CLIP and here.parent and here.parent.kind is not Kind.SLOT
    return here and here.track, bar(song, here.get("start_time")) if here and on_timeline else "1"


def _here(conversation: Conversation, song: Node) -> Node | None:
    """What the conversation is pinned to, or else the selected track or its displayed clip."""
    if pin := conversation.shop.part(Pins).of(conversation):
        return pin.node(song)
    track, clip = selected(song, "track"), selected(song, "clip")
    return clip if clip and clip.track is track else track


@command("midi/import")
async def add_to_live(shop: Workshop, body: Json) -> None:
    """Answers once the plan's card is up."""
    conversation, path, name = shown(shop, body), need(body, "path", str), need(body, "name", str, "MIDI")
    chosen = choices(body)
    require_inspected(conversation, path, body)
    caller = Caller(conversation, shop.part(Desk).editor, by_user=True)
    await until_previewed(caller, lambda caller: import_midi(caller, path, name, chosen))


def require_inspected(conversation: Conversation, path: str, body: Json) -> None:
    if interrupted(conversation, path) and not need(body, "inspected", bool, False):
        raise Refusal("The last import of this file was interrupted. Look at the Set before you add it again.")


def choices(body: Json) -> Choices:
    """As the import dialog sends them."""
    parts = need(body, "parts", dict, {})
    if not all(number.isdecimal() and len(number) < 6 and isinstance(track, str) for number, track in parts.items()):
        raise BadRequest('"parts" should give a track, or "" for a new one, for the number of each part.')
    return Choices(
        {int(number): track for number, track in parts.items()},
        need(body, "start", str, "1").strip() or "1",
        need(body, "merge", bool, False),
        need(body, "pedal", bool, False),
    )


def _heading(midi: Midi) -> Json:
    return {
        "length": _length(midi),
        "bar": bar_length(midi.meter),
        "meter": "{}/{}".format(*midi.meter),
        "tempo": midi.tempo,
        "has_tempo": bool(midi.tempos),
        "pads": DRUMS,
    }


def _length(midi: Midi) -> float:
    return midi.bars * bar_length(midi.meter)


def _about(part: Part) -> Json:
    return {
        "number": part.number,
        "label": part.label,
        "channel": part.channel,
        "count": part.count,
        "drums": part.is_drums,
    }


def _compared(part: PartComparison) -> str:
    marked = {
        Mark.KEPT: part.kept,
        Mark.REMOVED: [*part.removed, *(old for old, _ in part.changed)],
        Mark.ADDED: [*part.added, *(new for _, new in part.changed)],
    }
    about = _about(next(side for side in (part.after, part.before) if side)) | {
        "was": part.before and part.before.label,
        "gone": part.after is None,
        "transposed": part.transposed,
        "shifted": part.shifted,
        "counts": part.counts,
    }
    rows = (
        _row(note.pitch, note.start / TICKS, note.length / TICKS, note.velocity, mark)
        for mark, notes in marked.items()
        for note in notes
    )
    return _with_list(about, "notes", rows)


def _row(pitch: int, start: float, duration: float, velocity: float, mark: Mark) -> str:
    return f"[{pitch},{start:.9g},{duration:.6g},{velocity},{mark:d}]"


def _with_list(fields: Json, key: str, encoded: Iterable[str]) -> str:
    """JSON whose long list is written an item at a time, since `crunch` cannot pause inside one `dumps`."""
    return f'{json.dumps(fields)[:-1]},"{key}":[{",".join(encoded)}]}}'
