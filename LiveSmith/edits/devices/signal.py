"""Where a device may stand: MIDI effects, then at most one instrument, then audio effects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...liveset.names import address, labels, listing
from ...liveset.nodes import Kind, Node, Role, SetError
from ..draft import Draft
from ..tracks import require_thawed

HOLDERS = (Kind.TRACK, Kind.CHAIN, Kind.PAD, Kind.DEVICE)


class Stage(IntEnum):
    """The values are those of Live's `Device.type`."""

    UNKNOWN = 0
    """A plug-in or a file does not tell before it is loaded."""
    INSTRUMENT = 1
    AUDIO_EFFECT = 2
    MIDI_EFFECT = 4

    @property
    def rank(self) -> int:
        return {Stage.MIDI_EFFECT: 0, Stage.INSTRUMENT: 1}.get(self, 2)


def stage_of(device: Node) -> Stage:
    return Stage(int(device.get("type")))


@dataclass(frozen=True)
class Spot:
    """In a track, a chain or an empty pad: beside one of its devices, or else as late as the signal allows."""

    holder: Node
    beside: Node | None = None
    side: str = ""

    def __str__(self) -> str:
        return f"{self.side or 'after'} {address(self.beside)}" if self.beside else f"on {address(self.holder)}"

    @property
    def devices(self) -> list[Node]:
        return [] if self.holder.kind is Kind.PAD else self.holder.children("devices")

    @property
    def instrument(self) -> Node | None:
        return next((device for device in self.devices if stage_of(device) is Stage.INSTRUMENT), None)

    @property
    def takes_midi(self) -> bool:
        if self.holder.kind is Kind.TRACK:
            return self.holder.role is Role.MIDI
        return self.holder.collection != "return_chains" and stage_of(rack_of(self.holder)) is not Stage.AUDIO_EFFECT

    def check(self, stage: Stage, name: str) -> None:
        require_thawed(self.holder)
        where = address(self.holder)
        if stage in (Stage.INSTRUMENT, Stage.MIDI_EFFECT) and not self.takes_midi:
            raise SetError(f"{name} needs MIDI, and {where} takes only audio effects. Put it on a MIDI track.")
        in_midi_rack = self.holder.kind is Kind.CHAIN and stage_of(rack_of(self.holder)) is Stage.MIDI_EFFECT
        if in_midi_rack and stage in (Stage.INSTRUMENT, Stage.AUDIO_EFFECT):
            raise SetError(f"{where} takes only MIDI effects.")
        if self.holder.kind is Kind.PAD and stage in (Stage.AUDIO_EFFECT, Stage.MIDI_EFFECT):
            raise SetError(f"{where} is empty. Give it a sample or an instrument first.")

    def index(self, stage: Stage, without: Node | None = None) -> int:
        """In the draft."""
        others = [device for device in self.devices if device is not without]
        wanted = others.index(self.beside) + (self.side != "before") if self.beside in others else len(others)
        return _nearest(stage, [stage_of(device) for device in others], wanted)

    def live_index(self, stage: Stage, without: Any = None) -> int:
        others = [device for device in self.holder.live.devices if device != without]
        beside = self.beside.live if self.beside else None
        wanted = others.index(beside) + (self.side != "before") if beside in others else len(others)
        return _nearest(stage, [Stage(int(device.type)) for device in others], wanted)


def _nearest(stage: Stage, others: Sequence[Stage], wanted: int) -> int:
    first, last = (sum(other.rank < stage.rank + more for other in others) for more in (0, 1))
    return min(max(wanted, first), last)


def rack_of(node: Node) -> Node:
    return next(each for each in node.lineage if each.kind is Kind.DEVICE)


def is_simpler(device: Node) -> bool:
    return bool(device.get("class_display_name") == "Simpler")


def spots(draft: Draft, text: str, *also: Kind) -> list[Spot]:
    """An address of tracks, chains or pads, or of a device with "before" or "after" in front."""
    try:
        return [spot_at(node) for node in draft.targets([text], *HOLDERS, *also)]
    except SetError:
        if not (match := re.fullmatch(r"\s*(before|after) (.+)", text, re.IGNORECASE)):
            raise
    return [spot_at(draft.find(match[2], Kind.DEVICE), match[1].lower())]


def spot_at(node: Node, side: str = "") -> Spot:
    if node.kind is Kind.DEVICE and node.parent:
        return Spot(node.parent, node, side)
    chains = node.children("chains") if node.kind is Kind.PAD else []
    if len(chains) > 1:
        raise SetError(f"{address(node)} has several chains. Add one of these to it: {listing(labels(chains))}.")
    return Spot(chains[0] if chains else node)


def live_instrument(holder: Any) -> Any:
    return next((device for device in holder.devices if int(device.type) == Stage.INSTRUMENT), None)


def place_of(device: Any) -> tuple[Any, int]:
    holder = device.canonical_parent
    return holder, list(holder.devices).index(device)


def delete_device(device: Any) -> None:
    holder, index = place_of(device)
    holder.delete_device(index)


def move_device(song: Any, device: Any, holder: Any, index: int) -> None:
    """`index` is where it is to end up. Live counts the gaps as they are before the move."""
    source, was = place_of(device)
    if (source, was) != (holder, index):
        song.move_device(device, holder, index + (source == holder and was < index))
