"""Racks: their chains, pads, macros and variations."""

import re
from dataclasses import dataclass, field
from typing import Any

from ...liveset.fingerprint import AUTOMATION_PLAYS, fingerprint, setting
from ...liveset.names import address, fold, tidy
from ...liveset.nodes import Kind, Node, SetError
from ...music.notes import parse_pitch, pitch_name
from ..action import action
from ..arguments import Value, Values
from ..change import Change, Journal, confirm, join_undo_step
from ..deletion import deleter, holdings
from ..devices.signal import Spot, rack_of
from ..draft import Draft
from ..permissions import Risk, Scope, scopes_with_contents
from ..properties import assign, bounded, prop, set_values
from ..relocation import COPIERS, Destination, relocates
from ..tracks import require_thawed
from .device_places import remove
from .devices import DEVICES, add_device, require_chain_calls, sketch_pad

MACROS = 16
_CHOKE = bounded(0, 16, whole=True)


def _require_rack(device: Node) -> None:
    if not device.get("can_have_chains"):
        raise SetError(f"{address(device)} is not a rack.")


def _shows_pads(rack: Node) -> bool:
    is_new_kit = not rack.exists and rack.get("can_have_drum_pads") and rack.parent is rack.track
    return bool(is_new_kit or rack.children("pads"))


@action(
    "add_chain",
    "a chain in a rack, with devices by name. Further keys as for set.",
    scopes={Scope.DEVICES, Scope.MIXER},
    risk=Risk.PROTECTED,
    topic="racks",
    details="Scripts cannot remove a chain again. A Drum Rack's pads are filled with add_device; one that is nested "
    'in another has chains instead, each with a "note".',
)
@dataclass(frozen=True)
class AddChain:
    at: str
    name: str
    devices: list[str] = field(default_factory=list)
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        rack, name = draft.find(self.at, Kind.DEVICE), tidy(self.name)
        _require_rack(rack)
        require_chain_calls("Adding a chain")
        require_thawed(rack)
        if _shows_pads(rack):
            raise SetError(f"Fill a Drum Rack's pad with add_device at {address(rack)}/C1 and so on.")
        if not name:
            raise SetError("Give the chain a name.")
        chain = draft.create(rack, "chains", name=name)
        chain.start_empty("devices")
        text = f"New chain {address(chain)}"

        async def run(journal: Journal) -> None:
            rack.live.insert_chain(-1)
            journal.lost("added a rack chain")
            chain.live = rack.live.chains[len(rack.live.chains) - 1]
            chain.live.name = name
            await confirm(lambda: chain.live.name == name, "Live did not take the name.")

        scopes = frozenset({Scope.DEVICES, Scope.MIXER})
        changes = [Change(chain, text, scopes, Risk.LOW, run, creates=True, irreversible=True)]
        for device in self.devices:
            changes += await add_device(draft, Spot(chain), device)
        return changes + await set_values(chain, self.values)


@deleter(Kind.PAD)
async def _clear(draft: Draft, pad: Node) -> list[Change]:
    require_thawed(pad)
    name, chains = address(pad), pad.children("chains")

    async def run(journal: Journal) -> None:
        if len(pad.live.chains):
            pad.live.delete_all_chains()
            journal.lost(f"cleared {name}")
            await confirm(lambda: not len(pad.live.chains), "The pad is not empty.")

    change = Change(
        pad,
        f"Clear pad {name}",
        DEVICES,
        Risk.PROTECTED,
        run,
        before=holdings(pad),
        irreversible=bool(chains),
        witness=await fingerprint(pad) if pad.exists else None,
    )
    chains.clear()
    return [change]


@deleter(Kind.CHAIN)
async def _empty(draft: Draft, chain: Node) -> list[Change]:
    """A nested Drum Rack shows no pads to a script, so there a pad is cleared by emptying its chain."""
    if chain.parent and chain.parent.kind is Kind.PAD and len(chain.siblings) == 1:
        return await _clear(draft, chain.parent)
    devices = list(chain.children("devices"))
    if not devices or chain.collection != "chains" or not rack_of(chain).get("can_have_drum_pads"):
        raise SetError("Live's API cannot delete a chain. Mute it or delete its devices, or the user can press Delete.")
    changes = [change for device in reversed(devices) for change in await remove(draft, device)]
    changes[-1].warning = "The pad will be silent, but its empty chain stays: only the user can delete that."
    return changes


@relocates(COPIERS, Kind.PAD)
async def _copy_pad(draft: Draft, pad: Node, destination: Destination) -> list[Change]:
    rack = rack_of(pad)
    require_thawed(pad)
    if not pad.children("chains"):
        raise SetError(f"{address(pad)} is empty.")
    free = (each for each in pad.siblings[pad.get("note") :] if not each.children("chains"))
    target = draft.find(destination.to, Kind.PAD) if destination.to else next(free, None)
    if target is None or target.parent is not rack or target.children("chains"):
        raise SetError(f"to must be an empty pad of the same rack, as in {address(rack)}/C3.")
    text, place, scopes = f"Copy pad {address(pad)}", pitch_name(target.get("note")), scopes_with_contents(pad)
    chains = [sketch_pad(draft, target, chain.name) for chain in pad.children("chains")]

    async def run(journal: Journal) -> None:
        rack.live.copy_pad(pad.live.note, target.live.note)
        journal.undo(target.live.delete_all_chains, lambda: fingerprint(target))
        await confirm(lambda: len(target.live.chains) == len(chains), "The pad was not copied.")
        for chain, live in zip(chains, target.live.chains, strict=True):
            chain.live = live

    return [Change(chains[0], text, scopes, Risk.LOW, run, after=place, creates=True, uses=(pad,))]


def _drum_chains(node: Node) -> list[Node]:
    chains = node.children("chains") if node.kind is Kind.PAD else [node]
    if not chains or node.collection == "return_chains" or not rack_of(node).get("can_have_drum_pads"):
        raise SetError("Only a filled pad of a Drum Rack has that.")
    return chains


@prop("choke", Kind.PAD, Kind.CHAIN, hint="group 1-16, or none")
def choke(node: Node, value: Value) -> list[Change]:
    group = 0 if fold(str(value)) in ("none", "off", "false") else _CHOKE.parse(value)
    return [assign(chain, "choke", "choke_group", group, lambda n: str(n or "none")) for chain in _drum_chains(node)]


@prop("note", Kind.CHAIN, hint="in a nested Drum Rack")
def note(chain: Node, value: Value) -> list[Change]:
    require_chain_calls("Choosing a chain's note")
    return [assign(each, "note", "in_note", parse_pitch(str(value)), pitch_name) for each in _drum_chains(chain)]


def _show_macros(rack: Any, number: int) -> None:
    for _ in range(MACROS):
        if rack.visible_macro_count != number:
            (rack.add_macro if rack.visible_macro_count < number else rack.remove_macro)()


@prop("macros", Kind.DEVICE, hint="how many a rack shows")
def macros(rack: Node, value: Value) -> list[Change]:
    _require_rack(rack)
    wanted, before = bounded(1, MACROS, whole=True).parse(value), rack.get("visible_macro_count")
    if wanted % 2 and wanted > 1:
        raise SetError("Live shows macros in pairs. Give 1 or an even number.")
    rack.planned["visible_macro_count"] = wanted

    async def run(journal: Journal) -> None:
        old = rack.live.visible_macro_count
        if old != wanted:
            journal.undo(lambda: _show_macros(rack.live, old), lambda: rack.live.visible_macro_count)
            _show_macros(rack.live, wanted)
            await confirm(lambda: rack.live.visible_macro_count == wanted, "Live shows another number of macros.")

    return [Change(rack, f"{address(rack)} macros", DEVICES, Risk.LOW, run, before=str(before), after=str(wanted))]


@prop("variation", Kind.DEVICE, risk=Risk.PROTECTED, hint='of a rack: "store", a number to recall, or "delete 2"')
def variation(rack: Node, value: Value) -> list[Change]:
    _require_rack(rack)
    word, stored, name = fold(str(value)), rack.get("variation_count"), address(rack)
    if word in ("store", "new", "save"):
        rack.planned["variation_count"] = stored + 1
        return [Change(rack, f"Store variation {stored + 1} of {name}", DEVICES, Risk.LOW, lambda j: _store(j, rack))]
    match = re.fullmatch(r"(delete |recall )?(\d{1,3})", word)
    if not match or not 1 <= int(match[2]) <= stored:
        raise SetError(f'It takes "store", a number to recall, or "delete" and a number. There are {stored}.')
    index = int(match[2]) - 1
    if match[1] != "delete ":
        automated = any(macro.automation_state for macro in rack.live.parameters)
        text = f"Recall variation {index + 1} of {name}"
        return [Change(rack, text, DEVICES, Risk.LOW, lambda j: _recall(j, rack, index), overwrites=automated)]
    rack.planned["variation_count"] = stored - 1

    async def run(journal: Journal) -> None:
        _delete_variation(rack.live, index)
        journal.lost(f"deleted a variation of {name}")
        await confirm(lambda: rack.live.variation_count == stored - 1, "The variation is still there.")

    return [Change(rack, f"Delete variation {index + 1} of {name}", DEVICES, Risk.LOW, run, irreversible=True)]


def _delete_variation(rack: Any, index: int) -> None:
    rack.selected_variation_index = index
    rack.delete_selected_variation()


async def _store(journal: Journal, rack: Node) -> None:
    live = rack.live
    index = live.variation_count
    live.store_variation()
    journal.undo(lambda: _delete_variation(live, index), lambda: live.variation_count)
    await confirm(lambda: live.variation_count > index, "Live stored no variation.")


async def _recall(journal: Journal, rack: Node, index: int) -> None:
    live, song = rack.live, rack.root.live
    knobs = [(macro, macro.value, macro.automation_state) for macro in list(live.parameters)[1 : MACROS + 1]]
    live.selected_variation_index = index
    live.recall_selected_variation()
    join_undo_step(song)
    turned = [(macro, value, state) for macro, value, state in knobs if macro.value != value]

    def restore() -> None:
        for macro, value, state in turned:
            macro.value = value
            if state == AUTOMATION_PLAYS:
                macro.re_enable_automation()
        join_undo_step(song)

    if turned:
        journal.undo(restore, lambda: [setting(macro) for macro, _, _ in turned])
