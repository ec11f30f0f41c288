"""Add to Live for audio."""

from ...agent.desk import Desk
from ...agent.importing import until_previewed
from ...agent.materials import timing_of
from ...agent.placing import Form, Placement, place_audio
from ...agent.toolbox import Caller
from ...host.tasks import breathe
from ...liveset.clips import drum_rack
from ...liveset.names import address, bar, label, labels, tidy
from ...liveset.nodes import Node, Role, read_set
from ...liveset.takes import has_take_lanes
from ...models.messages import Json
from ...music.notes import pitch_name
from ...workshop import Workshop
from ..command import BadRequest, command, need, shown
from .midi import whereabouts

FIRST_PAD, BANK = 36, 16


@command("audio/destinations")
async def destinations(shop: Workshop, body: Json) -> Json:
    """For each form, the addresses that can take it with their labels; and where it came from, or the user is."""
    song = read_set(shop.part(Desk).editor.song)
    named = dict(zip(song.all_tracks, labels(song.all_tracks), strict=True))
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
    start = bar(song, timing.start) if timing and timing.start is not None else whereabouts(conversation, song)[1]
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
async def add_to_live(shop: Workshop, body: Json) -> None:
    """Answers once the plan's card is up."""
    ref, form = need(body, "ref", str), need(body, "form", str, Form.ARRANGEMENT)
    if form not in list(Form):
        raise BadRequest(f'"form" should be one of {", ".join(Form)}.')
    placement = Placement(Form(form), need(body, "at", str, ""), need(body, "start", str, "1").strip() or "1")
    caller = Caller(shown(shop, body), shop.part(Desk).editor, by_user=True)
    await until_previewed(caller, lambda caller: place_audio(caller, ref, placement))
