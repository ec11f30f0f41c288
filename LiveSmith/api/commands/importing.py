"""Add to Live, for MIDI and for audio."""

from ...agent.briefing.pins import Pins
from ...agent.conversation import Conversation
from ...agent.desk import Desk
from ...agent.library.materials import timing_of
from ...agent.plans.importing import Choices, import_midi, interrupted, until_previewed
from ...agent.plans.placing import Form, Placement, place_audio
from ...agent.toolbox import Caller
from ...edits.midi_files import stored_midi
from ...edits.permissions import Scope
from ...host.crunch import crunch
from ...host.tasks import breathe
from ...liveset.clips import drum_rack
from ...liveset.names import address, bar, label, tidy, track_labels
from ...liveset.nodes import Kind, Node, Role, read_set
from ...liveset.selection import selected
from ...liveset.takes import has_take_lanes
from ...models.messages import Json
from ...music.notes import pitch_name
from ...workshop import Refusal, Workshop
from ..command import BadRequest, command, need, shown
from .midi import about_part, heading_of

FIRST_PAD, BANK = 36, 16


@command("midi/destinations")
async def midi_destinations(shop: Workshop, body: Json) -> Json:
    """What the import dialog offers: the file's parts, the Set's MIDI tracks, and the place that the user is at."""
    conversation, path = shown(shop, body), need(body, "path", str)
    midi = await stored_midi(shop, path)
    parts = await crunch(lambda: [about_part(part) | {"pedal": part.has_pedal} for part in midi.parts])
    song = read_set(shop.part(Desk).editor.song)
    named = track_labels(song)
    tracks = {track: name for track, name in named.items() if track.role is Role.MIDI and not track.get("is_frozen")}
    here, start = _whereabouts(conversation, song)
    return heading_of(midi) | {
        "parts": parts,
        "tracks": list(tracks.values()),
        "track": tracks.get(here, "") if here else "",
        "start": start,
        "can_add_tracks": Scope.STRUCTURE in conversation.permissions.scopes,
        "interrupted": interrupted(conversation, path),
    }


def by_user(conversation: Conversation) -> Caller:
    return Caller(conversation, conversation.shop.part(Desk).editor, by_user=True)


def _whereabouts(conversation: Conversation, song: Node) -> tuple[Node | None, str]:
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
async def add_midi(shop: Workshop, body: Json) -> None:
    """Answers once the plan's card is up."""
    conversation, path, name = shown(shop, body), need(body, "path", str), need(body, "name", str, "MIDI")
    chosen = choices(body)
    require_inspected(conversation, path, body)
    caller = by_user(conversation)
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


@command("audio/destinations")
async def audio_destinations(shop: Workshop, body: Json) -> Json:
    """For each form, the addresses that can take it with their labels; and where it came from, or the user is."""
    song = read_set(shop.part(Desk).editor.song)
    named = track_labels(song)
    places: dict[Form, list[tuple[str, str]]] = {form: [] for form in Form}
    for track, name in named.items():
        if not track.holds_clips or track.get("is_frozen"):
            continue
        if track.role is Role.AUDIO:
            lanes = track.children("lanes") if has_take_lanes() else []
            places[Form.SESSION].append((name, name))
            places[Form.ARRANGEMENT] += [(name, name), *((address(lane), f"{name} / {label(lane)}") for lane in lanes)]
        elif rack := drum_rack(track):
            places[Form.PAD] += _pads(rack, name)
        else:
            places[Form.SIMPLER].append((name, name))
        await breathe()
    conversation = shown(shop, body)
    timing = await timing_of(conversation, need(body, "ref", str, ""))
    start = bar(song, timing.start) if timing and timing.start is not None else _whereabouts(conversation, song)[1]
    return {"places": places, "start": start}


def _pads(rack: Node, track: str) -> list[tuple[str, str]]:
    """The filled ones, and a bank's worth of empty ones from C1 up."""
    pads = rack.children("pads")
    empty = [pad for pad in pads[FIRST_PAD:] if not len(pad.live.chains)][:BANK]
    rows = []
    for pad in pads:
        if pad in empty or len(pad.live.chains):
            note = pitch_name(pad.get("note"))
            rows.append((address(pad), f"{track} / {note}" + ("" if pad in empty else f" {tidy(pad.name)}")))
    return rows


@command("audio/import")
async def add_audio(shop: Workshop, body: Json) -> None:
    """Answers once the plan's card is up."""
    ref, form = need(body, "ref", str), need(body, "form", str, Form.ARRANGEMENT)
    if form not in list(Form):
        raise BadRequest(f'"form" should be one of {", ".join(Form)}.')
    placement = Placement(Form(form), need(body, "at", str, ""), need(body, "start", str, "1").strip() or "1")
    caller = by_user(shown(shop, body))
    await until_previewed(caller, lambda caller: place_audio(caller, ref, placement))
