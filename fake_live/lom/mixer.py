"""A track's mixer. Its parameters come from fake_live.devices."""

from __future__ import annotations

from typing import Any

from .content import content
from .errors import require, within
from .node import Node, ranges


class MixerDevice(Node):
    live = "MixerDevice.MixerDevice"
    limits = ranges(panning_mode=(0, 1))

    volume: Any
    panning: Any
    track_activator: Any
    left_split_stereo: Any
    right_split_stereo: Any
    sends: tuple[Any, ...] = ()
    main_only: tuple[Any, ...] = ()
    panning_mode: int = 0
    assignment: int = 1

    def __init__(self, track: Node, *, main: bool) -> None:
        super().__init__(track)
        make = content().mixer_parameter
        for kind in ("volume", "panning", "track_activator", "left_split_stereo", "right_split_stereo"):
            vars(self)[kind] = make(self, kind)
        if main:
            vars(self)["main_only"] = tuple(make(self, kind) for kind in ("crossfader", "cue_volume", "song_tempo"))

    def add_send(self, target: Node) -> None:
        self.sends += (content().mixer_parameter(self, "send", target),)

    def _of_main(self, index: int, what: str) -> Any:
        require(self.main_only, f"Only the main track has {what}!")
        return self.main_only[index]

    crossfader = property(lambda mixer: mixer._of_main(0, "a crossfader"))
    cue_volume = property(lambda mixer: mixer._of_main(1, "a cue volume"))
    song_tempo = property(lambda mixer: mixer._of_main(2, "the song tempo"))

    @property
    def crossfade_assign(self) -> int:
        require(not self.main_only, "Main track has no crossfader assignment!")
        return self.assignment

    @crossfade_assign.setter
    def crossfade_assign(self, side: int) -> None:
        if side != self.crossfade_assign:
            self.assignment = within(side, 0, 2, "Invalid crossfade assignment")
