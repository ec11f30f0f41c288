"""The mixer's switches. Its faders are parameters like any other."""

from ...liveset.nodes import Kind, Node, Role, SetError
from ..arguments import Value, truth
from ..change import Change
from ..permissions import Scope
from ..properties import SWITCH, assign, prop


def _switch(node: Node, name: str, value: Value) -> list[Change]:
    if node.kind is Kind.TRACK and node.role is Role.MAIN:
        raise SetError(f"Main has no {name} switch.")
    if node.kind is Kind.PAD and not node.children("chains"):
        raise SetError("The pad is empty.")
    mutes_track = name == "mute" and node.kind is Kind.TRACK and node.exists
    control = node.live.mixer_device.track_activator if mutes_track else None
    return [assign(node, name, name, truth(value), SWITCH.show, scope=Scope.MIXER, control=control)]


@prop("mute", Kind.TRACK, Kind.CHAIN, Kind.PAD, scope=Scope.MIXER)
def mute(node: Node, value: Value) -> list[Change]:
    return _switch(node, "mute", value)


@prop("solo", Kind.TRACK, Kind.CHAIN, Kind.PAD, scope=Scope.MIXER)
def solo(node: Node, value: Value) -> list[Change]:
    return _switch(node, "solo", value)


@prop("arm", Kind.TRACK, scope=Scope.MIXER)
def arm(track: Node, value: Value) -> list[Change]:
    if not track.holds_clips or (track.exists and not track.live.can_be_armed):
        raise SetError("This track cannot be armed.")
    return _switch(track, "arm", value)
