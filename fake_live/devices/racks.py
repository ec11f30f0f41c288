"""The four racks: chains, pads, macros and variations."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any

from ..lom import inserted
from ..lom.errors import require, within
from .catalogue import DRUM_RACK, MACRO_COUNT, RACKS
from .catalogue.controls import Role
from .chains import FIRST_PAD, PAD_COUNT, Chain, DrumChain, DrumPad
from .device import Device, DeviceView
from .parameter import Parameter, parameter
from .presets import SEND, ChainPreset, setting

_PADS_IN_ROW, _PADS_SHOWN = 4, 16
Variation = tuple[tuple[int, float], ...]


class Macro(Parameter):
    def turn(self, value: float) -> None:
        super().turn(value)
        for each in self.parent.mapped():
            if self.parent.macros[each.mapping.macro] is self:
                position = each.mapping.low + (each.mapping.high - each.mapping.low) * value / self.max
                each.turn(round(position) if each.control.curve.whole else position)


class RackView(DeviceView):
    live = "RackDevice.RackDevice.View"
    transient = ("chain", "note", "row", "is_showing_chain_devices")
    chain: Chain | None = None
    note: int = FIRST_PAD
    row: int = FIRST_PAD // _PADS_IN_ROW
    is_showing_chain_devices: bool = True

    @property
    def selected_chain(self) -> Chain | None:
        return self.chain if self.chain and not self.chain.dead else next(iter(self.parent.chains), None)

    @selected_chain.setter
    def selected_chain(self, chain: Chain | None) -> None:
        require(chain is None or chain.parent is self.parent, "The chain belongs to another rack")
        self.chain = chain

    @property
    def selected_drum_pad(self) -> DrumPad | None:
        pads: tuple[DrumPad, ...] = self.parent.drum_pads
        return pads[self.note] if pads else None

    @selected_drum_pad.setter
    def selected_drum_pad(self, pad: DrumPad) -> None:
        require(pad in self.parent.drum_pads, "The pad belongs to another rack")
        self.note = pad.note

    @property
    def drum_pads_scroll_position(self) -> int:
        self.parent.require_drums()
        return self.row

    @drum_pads_scroll_position.setter
    def drum_pads_scroll_position(self, row: int) -> None:
        self.parent.require_drums()
        self.row = within(row, 0, (PAD_COUNT - _PADS_SHOWN) // _PADS_IN_ROW, "Invalid scroll position")


class Rack(Device):
    live = "RackDevice.RackDevice"
    class_names = tuple(model.class_name for model in RACKS)
    view_class = RackView
    can_have_chains = True
    transient = ("pads", "is_showing_chains", "selected_variation", "recalled")
    chains: tuple[Chain, ...] = ()
    return_chains: tuple[Chain, ...] = ()
    is_showing_chains: bool = False
    visible_macro_count: int = 8
    variations: tuple[Variation, ...] = ()
    selected_variation: int = -1
    recalled: Variation = ()

    def contents(self) -> dict[str, Any]:
        return {
            "chains": tuple(map(self.new_chain, self.preset.chains)),
            "return_chains": tuple(Chain(self, each, is_return=True) for each in self.preset.return_chains),
        }

    def new_chain(self, source: ChainPreset) -> Chain:
        return (DrumChain if self.can_have_drum_pads else Chain)(self, source)

    def insert_chain(self, index: int) -> Chain:
        index = within(len(self.chains) if index == -1 else index, 0, len(self.chains), "Invalid chain index.")
        chain = self.new_chain(ChainPreset("", sends=(setting(SEND),) * len(self.return_chains)))
        self.chains = inserted(self.chains, index, chain)
        return chain

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        kinds = {index + 1: Macro for index in range(MACRO_COUNT)}
        return tuple(parameter(self, each, kinds.get(n, Parameter)) for n, each in enumerate(self.preset.settings))

    @property
    def chain_selector(self) -> Parameter:
        if self.can_have_drum_pads:
            raise self.world.missing("A Drum Rack's chain_selector")
        return self.parameters[-1]

    @property
    def can_show_chains(self) -> bool:
        return self.type is Role.INSTRUMENT and bool(self.chains)

    @property
    def can_have_drum_pads(self) -> bool:
        return self.preset.model is DRUM_RACK

    def require_drums(self) -> None:
        require(self.can_have_drum_pads, "Only drum racks can have pads!")

    @property
    def has_drum_pads(self) -> bool:
        self.require_drums()
        outer = self.rack
        while outer and not outer.can_have_drum_pads:
            outer = outer.rack
        return outer is None

    @cached_property
    def pads(self) -> tuple[DrumPad, ...]:
        return tuple(DrumPad(self, note=note) for note in range(PAD_COUNT))

    @property
    def drum_pads(self) -> tuple[DrumPad, ...]:
        return self.pads if self.has_drum_pads else ()

    @property
    def visible_drum_pads(self) -> tuple[DrumPad, ...]:
        view: Any = self.view
        return self.drum_pads[view.row * _PADS_IN_ROW :][:_PADS_SHOWN]

    def copy_pad(self, source: int, destination: int) -> None:
        pads = self.drum_pads
        original, target = (pads[within(n, 0, len(pads) - 1, "Invalid pad index.")] for n in (source, destination))
        require(original.chains, "The source pad is empty.")
        copies = tuple(chain.copy(self, in_note=destination) for chain in original.chains)
        target.delete_all_chains()
        self.chains += copies

    @property
    def macros(self) -> tuple[Parameter, ...]:
        return self.parameters[1 : MACRO_COUNT + 1]

    @property
    def outer_parameters(self) -> tuple[Parameter, ...]:
        return self.parameters[: MACRO_COUNT + 1]

    def mapped(self) -> Iterator[Any]:
        """A macro reaches its own rack's selector, and the mixers and devices one level down."""
        reach = list(self.parameters[MACRO_COUNT + 1 :])
        for chain in (*self.chains, *self.return_chains):
            mixer = chain.mixer_device
            reach += (mixer.chain_activator, mixer.fader, mixer.pan, *mixer.sends)
            for device in chain.devices:
                reach += device.outer_parameters
        return (each for each in reach if each.mapping)

    @property
    def macros_mapped(self) -> tuple[bool, ...]:
        used = {each.mapping.macro for each in self.mapped()}
        return tuple(index in used for index in range(MACRO_COUNT))

    @property
    def has_macro_mappings(self) -> bool:
        return any(self.macros_mapped)

    def add_macro(self) -> None:
        require(self.visible_macro_count < MACRO_COUNT, "The maximum number of macro controls is already reached!")
        self.visible_macro_count += 2 - self.visible_macro_count % 2

    def remove_macro(self) -> None:
        require(self.visible_macro_count > 1, "The minimum number of macro controls is already reached!")
        self.visible_macro_count = max(self.visible_macro_count - 2, 1)

    def _mapped_values(self) -> Variation:
        return tuple((index, self.macros[index].value) for index, mapped in enumerate(self.macros_mapped) if mapped)

    def _turn_macros(self, values: Variation) -> None:
        for index, value in values:
            self.macros[index].turn(value)

    def randomize_macros(self) -> None:
        chance = Random(self.world.revision)
        self._turn_macros(tuple((n, chance.uniform(0, self.macros[n].max)) for n, _ in self._mapped_values()))

    @property
    def variation_count(self) -> int:
        return len(self.variations)

    @property
    def selected_variation_index(self) -> int:
        return self.selected_variation if self.selected_variation < len(self.variations) else -1

    @selected_variation_index.setter
    def selected_variation_index(self, index: int) -> None:
        self.selected_variation = within(index, -1, len(self.variations) - 1, "Invalid variation index.")

    def store_variation(self) -> None:
        self.variations += (self._mapped_values(),)

    def recall_selected_variation(self) -> None:
        if (index := self.selected_variation_index) >= 0:
            self.recalled = self.variations[index]
            self.recall_last_used_variation()

    def recall_last_used_variation(self) -> None:
        self._turn_macros(self.recalled)

    def delete_selected_variation(self) -> None:
        if (index := self.selected_variation_index) >= 0:
            self.variations = self.variations[:index] + self.variations[index + 1 :]
            self.selected_variation = -1
