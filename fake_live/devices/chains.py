"""A rack's chains and their mixers, and the pads through which a Drum Rack shows its chains."""

from __future__ import annotations

from functools import cached_property
from typing import Any, ClassVar

from ..lom import Node
from ..lom.colours import Coloured
from ..lom.errors import require
from . import placement
from .catalogue.controls import Role
from .catalogue.midi_effects import NOTE_NAMES
from .device import Device, make_device
from .parameter import Activator, Parameter, parameter
from .presets import SAMPLER_NOTE, ChainPreset

FIRST_PAD = 36
PAD_COUNT = 128


class ChainMixer(Node):
    live = "ChainMixerDevice.ChainMixerDevice"
    chain_activator: Parameter
    fader: Parameter
    pan: Parameter
    sends: tuple[Parameter, ...]

    def __init__(self, chain: Chain, source: ChainPreset) -> None:
        super().__init__(chain)
        vars(self).update(
            chain_activator=parameter(self, source.speaker, Activator, flag="mute"),
            fader=parameter(self, source.volume),
            pan=parameter(self, source.panning),
            sends=tuple(parameter(self, send) for send in source.sends),
        )

    @property
    def volume(self) -> Parameter | None:
        return None if self.parent.parent.type is Role.MIDI_EFFECT else self.fader

    @property
    def panning(self) -> Parameter | None:
        return self.volume and self.pan


class Chain(Coloured):
    live = "Chain.Chain"
    transient = ("silenced",)
    source: ChainPreset
    title: str = ""
    devices: tuple[Device, ...] = ()
    mute: bool = False
    soloed: bool = False
    silenced: bool | None = None
    is_auto_colored: bool = True
    is_return: bool = False

    def __init__(self, rack: Device, source: ChainPreset, **state: Any) -> None:
        super().__init__(rack, source=source, title=source.name, mute=not source.speaker.value, **state)
        vars(self).update(source.properties, devices=tuple(make_device(self, each) for each in source.devices))

    def saved(self) -> dict[str, Any]:
        return {name: value for name, value in super().saved().items() if name != "source"}

    @cached_property
    def mixer_device(self) -> ChainMixer:
        return ChainMixer(self, self.source)

    @property
    def name(self) -> str:
        return self.title or (self.devices[0].name if self.devices else "Chain")

    @name.setter
    def name(self, name: str) -> None:
        self.title = name

    @property
    def solo(self) -> bool:
        return self.soloed

    @solo.setter
    def solo(self, solo: bool) -> None:
        for chain in self.parent.chains:
            chain.silenced = chain.muted_via_solo
            chain.settle(silenced=None)
        self.soloed = solo

    @property
    def muted_via_solo(self) -> bool:
        """`silenced` holds the old answer until the tick after a solo changes."""
        if self.silenced is not None:
            return self.silenced
        return not self.soloed and any(chain.soloed for chain in self.parent.chains)

    @property
    def has_audio_input(self) -> bool:
        return self.is_return or self.parent.type is Role.AUDIO_EFFECT

    @property
    def has_midi_input(self) -> bool:
        return not self.has_audio_input

    @property
    def has_audio_output(self) -> bool:
        return self.has_audio_input or placement.instrument_of(self) is not None

    @property
    def has_midi_output(self) -> bool:
        return not self.has_audio_output

    insert_device = placement.insert_device
    delete_device = placement.delete_device
    duplicate_device = placement.duplicate_device


class DrumChain(Chain):
    live = "DrumChain.DrumChain"
    limits: ClassVar = {"in_note": (0, PAD_COUNT - 1), "out_note": (0, PAD_COUNT - 1), "choke_group": (0, 16)}
    in_note: int = FIRST_PAD
    out_note: int = SAMPLER_NOTE
    choke_group: int = 0


class DrumPad(Node):
    """Has no state of its own, which is why an empty pad ignores mute and solo."""

    live = "DrumPad.DrumPad"
    note: int

    @property
    def chains(self) -> tuple[DrumChain, ...]:
        return tuple(chain for chain in self.parent.chains if chain.in_note == self.note)

    @property
    def name(self) -> str:
        if chains := self.chains:
            return chains[0].name if len(chains) == 1 else "Multi"
        return f"{NOTE_NAMES.split('|')[self.note % 12]}{self.note // 12 - 2}"

    @property
    def mute(self) -> bool:
        return bool(self.chains) and all(chain.mute for chain in self.chains)

    @mute.setter
    def mute(self, mute: bool) -> None:
        for chain in self.chains:
            chain.mute = mute

    @property
    def solo(self) -> bool:
        return any(chain.solo for chain in self.chains)

    @solo.setter
    def solo(self, solo: bool) -> None:
        for chain in self.chains:
            chain.solo = solo

    def delete_all_chains(self) -> None:
        require(self.parent.has_drum_pads, "Nested drum racks have no pads")
        self.parent.chains = tuple(chain for chain in self.parent.chains if chain.in_note != self.note)
