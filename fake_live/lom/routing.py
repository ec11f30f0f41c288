"""Where a track's signal may come from and go to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .errors import require
from .node import Node

if TYPE_CHECKING:
    from .track import Track

Target = Any
"""A Track, or the name of anything else."""

_CATEGORIES = {"Resampling": 2, "Main": 3, "No Input": 6, "No Output": 6, "Sends Only": 6, "": 7}
_JACKS = ("1/2", "1", "2")
_MIDI_CHANNELS = ("All Channels", *(f"Ch. {number}" for number in range(1, 17)))
_CHANNELS = {"Ext. In": _JACKS, "Ext. Out": _JACKS, "All Ins": _MIDI_CHANNELS, "Computer Keyboard": _MIDI_CHANNELS}


class _Choice(Node):
    """An entry of a chooser. Two are equal when they stand for the same thing."""

    lasting = False
    target: Target
    display_name: str

    def __init__(self, parent: Node, target: Target) -> None:
        super().__init__(parent, target=target, display_name=getattr(target, "name", target))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.target == other.target

    def __hash__(self) -> int:
        return hash(self.target)


class RoutingType(_Choice):
    live = "Track.RoutingType"

    @property
    def attached_object(self) -> Node | None:
        return self.target if isinstance(self.target, Node) else None

    @property
    def category(self) -> int:
        if isinstance(self.target, Node):
            return 5 if self.target is getattr(self.parent, "group_track", None) else 4
        return _CATEGORIES.get(self.target, 0)


class RoutingChannel(_Choice):
    live = "Track.RoutingChannel"

    @property
    def layout(self) -> int:
        return 0 if self.target in _MIDI_CHANNELS else 1 if self.target.isdecimal() else 2


def _others(track: Track) -> list[Track]:
    song = track.world.set
    return [other for other in song.tracks + song.return_tracks if other is not track and other.routing_known]


def sources(track: Track) -> list[Track]:
    """The tracks that this one can take audio from."""
    return [other for other in _others(track) if other.has_audio_output]


class Side:
    """A track's input or output. The track keeps `<side>_target` and `<side>_channel`, None meaning the default."""

    def __init__(self, track: Track, side: str) -> None:
        self.track, self.side = track, side

    def targets(self) -> list[Target]:
        """The default comes first."""
        track = self.track
        if self.side == "input":
            require(track.can_be_armed, "Only MIDI and audio tracks have an input routing")
            if track.has_midi_input:
                midi = [other for other in _others(track) if other.has_midi_input]
                return ["All Ins", "Computer Keyboard", *midi, "No Input"]
            external = ["Ext. In"] if track.world.quirks.audio_device else []
            return [*external, "Resampling", *sources(track), "Main", "No Input"]
        require(track is not track.world.set.master_track, "Main track has no output routing!")
        others = [
            other for other in _others(track) if other.can_be_armed and other.has_midi_input == track.has_midi_output
        ]
        if track.has_midi_output:
            return [*others, "No Output"]
        return ["Ext. Out", "Main", *([track.group_track] if track.group_track else []), *others, "Sends Only"]

    @property
    def target(self) -> Target:
        track, chosen = self.track, getattr(self.track, f"{self.side}_target")
        gone = getattr(chosen, "dead", False)
        if self.side == "input":
            chosen = chosen or ("All Ins" if track.has_midi_input else "Ext. In")
            return "No Input" if gone or (chosen == "Ext. In" and not track.world.quirks.audio_device) else chosen
        if track.has_midi_output:
            return chosen if not gone and getattr(chosen, "has_midi_input", False) else "No Output"
        if gone:
            return "Sends Only"
        return (track.group_track or "Main") if chosen in (None, "No Output") else chosen

    def channels(self) -> tuple[str, ...]:
        if isinstance(target := self.target, str):
            return _CHANNELS.get(target, ("",))
        if self.side == "output":
            return ("",) if target is self.track.group_track else ("Track In",)
        return ("Pre FX", "Post FX") if self.track.has_midi_input else ("Pre FX", "Post FX", "Post Mixer")

    @property
    def channel(self) -> str:
        chosen = getattr(self.track, f"{self.side}_channel")
        if chosen and not getattr(getattr(self.track, f"{self.side}_target"), "dead", False):
            return str(chosen)
        return self.channels()[-1 if isinstance(self.target, Node) else 0]

    def available_types(self) -> list[RoutingType]:
        targets = self.targets()
        if self.target not in targets:
            targets.append(self.target)  # A device on the machine that saved the Set, say.
        return [RoutingType(self.track, target) for target in (targets if self.track.routing_known else [""])]

    def available_channels(self) -> list[RoutingChannel]:
        self.targets()
        names = dict.fromkeys((*self.channels(), self.channel)) if self.track.routing_known else [""]
        return [RoutingChannel(self.track, name) for name in names]

    def type(self) -> RoutingType:
        self.targets()
        return RoutingType(self.track, self.target if self.track.routing_known else "")

    def current_channel(self) -> RoutingChannel:
        self.targets()
        return RoutingChannel(self.track, self.channel if self.track.routing_known else "")

    def choose_type(self, choice: RoutingType) -> None:
        require(self.track.routing_known and choice in self.available_types(), "Routing type is not available")
        if self.side == "input" and choice.target == "Main":
            self.track.world.crash("Main was chosen as an audio track's input")
        if choice.target != self.target:
            setattr(self.track, f"{self.side}_target", choice.target)
            setattr(self.track, f"{self.side}_channel", None)

    def choose_channel(self, choice: RoutingChannel) -> None:
        require(self.track.routing_known and choice in self.available_channels(), "Routing channel is not available")
        if choice.target != self.channel:
            setattr(self.track, f"{self.side}_channel", choice.target)


def routed(side: str, read: Any, write: Any = None) -> Any:
    """A Track property that reads, and perhaps writes, through one of its sides."""
    return property(
        lambda track: read(Side(track, side)), write and (lambda track, choice: write(Side(track, side), choice))
    )
