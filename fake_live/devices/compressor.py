"""Compressor, the one device whose sidechain Live's API can route."""

from typing import Any

from ..lom.routing import RoutingChannel, RoutingType, sources
from ..lom.track import track_of
from .device import Device

_NO_INPUT = "No Input"
_TAPS = ("Pre FX", "Post FX", "Post Mixer")


class Compressor(Device):
    live = "CompressorDevice.CompressorDevice"
    class_names = ("Compressor2",)
    source: Any = None
    channel: str = _TAPS[1]

    @property
    def _fed(self) -> bool:
        return self.source is not None and not self.source.dead

    @property
    def available_input_routing_types(self) -> list[RoutingType]:
        return [RoutingType(self, target) for target in (*sources(track_of(self)), _NO_INPUT)]

    @property
    def available_input_routing_channels(self) -> list[RoutingChannel]:
        return [RoutingChannel(self, name) for name in (_TAPS if self._fed else ("",))]

    @property
    def input_routing_type(self) -> RoutingType:
        return RoutingType(self, self.source if self._fed else _NO_INPUT)

    @input_routing_type.setter
    def input_routing_type(self, choice: RoutingType) -> None:
        if choice not in self.available_input_routing_types:
            raise ValueError("Routing type is not available")
        if choice != self.input_routing_type:
            self.source, self.channel = choice.attached_object, Compressor.channel

    @property
    def input_routing_channel(self) -> RoutingChannel:
        return RoutingChannel(self, self.channel if self._fed else "")

    @input_routing_channel.setter
    def input_routing_channel(self, choice: RoutingChannel) -> None:
        if choice not in self.available_input_routing_channels:
            raise ValueError("Routing channel is not available")
        if self._fed:
            self.channel = choice.target
