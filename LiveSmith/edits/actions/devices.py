"""`add_device`: anything in Live's browser, onto a track, a chain or a pad."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import Live

from ...host.tasks import breathe
from ...liveset.catalogue import AUDIO_FILES, Item, Sort, extension
from ...liveset.names import address, fold
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ..action import action
from ..arguments import Value, Values
from ..change import Change, Journal
from ..clips.importing import add_audio_clip
from ..clips.shapes import UNMEASURED, forget_shape
from ..clips.slots import free_slot, require_empty
from ..devices.loading import ON_DISK, Installation, fill_pad, item_stage, load_clip, swap_sample, takes_files
from ..devices.rehearsal import expect, rehearse
from ..devices.signal import Spot, Stage, is_simpler, rack_of, spots
from ..disk import file_at, typed_path
from ..draft import Draft, Place
from ..permissions import Risk, Scope
from ..properties import set_values
from ..tracks import require_thawed
from .appearance import keep_name

DEVICES = frozenset({Scope.DEVICES})
PADS = 128


@action(
    "add_device",
    "a device, preset, kit, plug-in or sample by plain words (no need to find first) or ref, on a track, chain or pad "
    '(Drums/C1), or "before Bass/Reverb". Further keys set parameters; EQ Eight takes "low cut":"80 Hz". '
    "reuse: set the one that is there, if any.",
    scopes={Scope.DEVICES, Scope.AUDIO, Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    details="An instrument replaces the one that is there. A sample (or audio by ref or full path) "
    "goes into the Simpler that is there, or a new one, or on an audio track or its slot becomes a Session clip, "
    "which copy can lay out. "
    'A device as the address means after it. "rename" names the new device.',
)
@dataclass(frozen=True)
class AddDevice:
    at: list[str]
    name: str
    reuse: bool = False
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        try:
            places = dict.fromkeys(spot for text in self.at for spot in spots(draft, text, Kind.SLOT))
        except NotYet:
            # The place is inside a rack that is still to be loaded, but a wrong name can be told now.
            await choose(draft, self.name, "any")
            raise
        if not places:
            raise SetError("at must name a track, a chain or a pad.")
        values = {"name" if key == "rename" else key: value for key, value in self.values.items()}
        items: dict[str, Item] = {}
        changes = []
        for spot in places:
            if (purpose := _purpose(spot)) not in items:
                items[purpose] = await choose(draft, self.name, purpose)
            item = items[purpose]
            there = _existing(spot, str(values.get("name", item.name))) if self.reuse else None
            changes += await (set_values(there, values) if there else _add(draft, item, spot, values))
            await breathe()
        return changes


async def add_device(draft: Draft, spot: Spot, name: str, instrument: bool = False) -> list[Change]:
    """For actions that make a track or chain and fill it."""
    item = await choose(draft, name, "instrument" if instrument else _purpose(spot))
    if instrument and item_stage(item) not in (Stage.INSTRUMENT, Stage.UNKNOWN):
        raise SetError(f"{item.name} is not an instrument. Put it in devices.")
    return await _add(draft, item, spot, {})


_SUITED: dict[str, Callable[[Item], bool]] = {
    "effect or sample": lambda item: item.sort is Sort.SAMPLE or _SUITED["effect"](item),
    "sample": lambda item: item.sort is Sort.SAMPLE,
    "effect": lambda item: item_stage(item) in (Stage.AUDIO_EFFECT, Stage.UNKNOWN),
    "instrument": lambda item: item.sort is not Sort.SAMPLE and item_stage(item) in (Stage.INSTRUMENT, Stage.UNKNOWN),
    "any": lambda item: item.sort is not Sort.SAMPLE,
}


def _purpose(spot: Spot) -> str:
    """What loose words most likely mean in this place."""
    holder = spot.holder
    if holder.kind in (Kind.SLOT, Kind.PAD) or (spot.beside and not spot.side and is_simpler(spot.beside)):
        return "sample"
    in_pad = holder.parent is not None and holder.parent.kind is Kind.PAD
    if not spot.beside and (in_pad or (holder.holds_clips and holder.role is Role.AUDIO)):
        return "effect or sample"
    return "any" if spot.takes_midi else "effect"


async def choose(draft: Draft, name: str, purpose: str) -> Item:
    path = typed_path(name)
    if not (path.is_absolute() and extension(path.name) in AUDIO_FILES):
        return await draft.facilities.library.choose(name, purpose, _SUITED[purpose])
    return Item(ON_DISK, (str(await file_at(draft, name)),), path.name, Sort.SAMPLE)


async def _for_simpler(draft: Draft, file: Item) -> Item:
    """Before 12.4 a Simpler that is there takes only what the browser shows."""
    if takes_files() or (path := Path(file.folders[0])) in draft.awaited:
        return file
    for item in await draft.facilities.library.search(path.name, 50, [Sort.SAMPLE]):
        if item.file == path.name and item.folders and path.parent.parts[-len(item.folders) :] == item.folders:
            return item
    return file


def _existing(spot: Spot, name: str) -> Node | None:
    """One that the user has switched off is left as it is."""
    for device in [] if spot.holder.kind is Kind.SLOT else spot.devices:
        same = fold(name) in (fold(device.name), fold(device.get("class_display_name")))
        if same and (not device.exists or device.live.is_active):
            return device
    return None


async def _add(draft: Draft, item: Item, spot: Spot, values: Mapping[str, Value]) -> list[Change]:
    holder, stage = spot.holder, item_stage(item)
    if holder.kind is Kind.SLOT or (item.sort is Sort.SAMPLE and holder.holds_clips and holder.role is Role.AUDIO):
        changes = _as_clip(draft, item, holder)
        return changes + await set_values(changes[-1].target, values)
    spot.check(stage, item.name)
    item = await _for_simpler(draft, item) if item.root == ON_DISK else item
    old = spot.instrument if stage is Stage.INSTRUMENT else None
    if old and item.sort is Sort.SAMPLE and is_simpler(old) and (item.root != ON_DISK or takes_files()):
        return [_new_sample(item, old), *await set_values(old, values)]
    if old and item.sort is Sort.SAMPLE and old.get("can_have_drum_pads"):
        raise SetError(f"A sample would replace the whole of {address(old)}. Name a pad, as in {address(old)}/C1.")
    change = await _on_pad(draft, item, holder) if holder.kind is Kind.PAD else _in_chain(draft, item, spot, old)
    device = change.target if change.target.kind is Kind.DEVICE else change.target.children("devices")[0]
    expect(device, values)
    return [change, *await set_values(device, values)]


def _sketch(draft: Draft, item: Item, holder: Node, index: int) -> Node:
    """With all that its name and its place in the browser tell, so that later steps can be previewed."""
    stage = item_stage(item)
    is_rack = item.sort is Sort.DEVICE and item.name.endswith(" Rack")
    under_device = item.folders[0] if item.folders and stage is not Stage.UNKNOWN else item.name
    kinds = {Sort.SAMPLE: "Simpler", Sort.KIT: "Drum Rack", Sort.PRESET: under_device}
    kind = kinds.get(item.sort, item.name)
    device = draft.create(holder, "devices", index, name=item.name, type=stage, class_display_name=kind)
    device.planned["can_have_chains"] = is_rack or extension(item.file) == "adg"
    device.planned["can_have_drum_pads"] = kind == "Drum Rack"
    if is_rack:
        device.start_empty("chains", "return_chains", "pads")
        if kind == "Drum Rack" and not any(node.kind is Kind.PAD for node in holder.lineage):
            device.children("pads").extend(_empty_pad(device, note) for note in range(PADS))
    return device


def _empty_pad(rack: Node, note: int) -> Node:
    pad = Node(Kind.PAD, rack, "pads", locate=lambda: rack.live.drum_pads[note])
    pad.planned["note"] = note
    pad.start_empty("chains")
    return pad


def _in_chain(draft: Draft, item: Item, spot: Spot, old: Node | None) -> Change:
    text = f"Replace the instrument on {address(spot.holder)}" if old else f"Add {item.name} {spot}"
    before, loses = old.name if old else None, old is not None and not old.is_new
    if old:
        draft.remove(old)
    device = _sketch(draft, item, spot.holder, spot.index(item_stage(item)))

    async def run(journal: Journal) -> None:
        if loses:
            await rehearse(journal, item, device)
        else:
            keep_name(journal, spot.holder)
        await Installation(journal, item, device, spot, old).run()

    return Change(
        device,
        text,
        DEVICES,
        Risk.LOW,
        run,
        before=before,
        after=item.name if old else None,
        creates=True,
        overwrites=loses,
        irreversible=loses,
        # A replacement must not be put off until after the track's clips, whose notes may name its pads.
        uses=tuple(node for node in (old, old and old.track, spot.beside) if node),
        witness=item.reference,
    )


def sketch_pad(draft: Draft, pad: Node, name: str) -> Node:
    """The chain that fills an empty pad."""
    pad.planned["name"] = name
    return draft.create(pad, "chains", name=name)


def require_chain_calls(what: str) -> None:
    if not _has_chain_calls():
        raise SetError(f"{what} needs Live 12.3. The user can do it by hand in the rack.")


def _has_chain_calls() -> bool:
    return hasattr(Live.RackDevice.RackDevice, "insert_chain")


async def _opener(draft: Draft, item: Item, pad: Node) -> Item | None:
    """A sample loaded for a Drum Rack inside another rack would replace the outer one."""
    if rack_of(pad).parent is not pad.track:
        require_chain_calls("Filling a pad of a Drum Rack inside another rack")
        return None
    if item.sort is Sort.SAMPLE and item.root != ON_DISK:
        return item
    if not _has_chain_calls() and (samples := await draft.facilities.library.search("sample", 1, [Sort.SAMPLE])):
        return samples[0]
    require_chain_calls("Putting an instrument on an empty pad")
    return None


async def _on_pad(draft: Draft, item: Item, pad: Node) -> Change:
    opener = await _opener(draft, item, pad)
    text = f"Add {item.name} on {address(pad)}"
    chain = sketch_pad(draft, pad, item.name)
    chain.start_empty("devices")
    device = _sketch(draft, item, chain, 0)

    async def run(journal: Journal) -> None:
        await fill_pad(journal, item, chain, device, opener)

    return Change(chain, text, DEVICES, Risk.LOW, run, creates=True, witness=item.reference)


def _new_sample(item: Item, simpler: Node) -> Change:
    """The old sample's markers, slices and warping cannot be put back, nor can a Simpler be emptied."""
    sample = simpler.live.sample if simpler.exists else None

    async def run(journal: Journal) -> None:
        await swap_sample(journal, item, simpler)

    return Change(
        simpler,
        f"{address(simpler)} sample",
        DEVICES,
        Risk.LOW,
        run,
        before=Path(sample.file_path).name if sample else None,
        after=item.file,
        overwrites=bool(sample),
        irreversible=True,
    )


def _as_clip(draft: Draft, item: Item, owner: Node) -> list[Change]:
    if item.sort is not Sort.SAMPLE or not owner.track or owner.track.role is not Role.AUDIO:
        raise SetError(f"Only a sample can go in a slot, on an audio track. For {item.name}, name the track alone.")
    require_thawed(owner)
    if item.root == ON_DISK:
        return add_audio_clip(draft, Place(owner), Path(item.folders[0]), None)
    slot, changes = free_slot(draft, owner)
    clip = draft.create(slot, "clip", name=item.name, is_midi_clip=False, **{UNMEASURED: True})

    async def run(journal: Journal) -> None:
        # The browser would overwrite a clip without a word.
        require_empty(slot)
        await load_clip(journal, item, slot, clip)
        forget_shape(clip)

    text, scopes = f"New audio clip {address(clip)}", frozenset({Scope.AUDIO})
    return [*changes, Change(clip, text, scopes, Risk.LOW, run, after=item.file, creates=True, witness=item.reference)]
