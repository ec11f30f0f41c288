"""A row of the Session grid, and the tempo and meter that it may set."""

from __future__ import annotations

from typing import Any

from .clip_slot import ClipSlot
from .colours import Coloured
from .errors import within
from .meter import TEMPOS, valid_meter
from .values import f32


class Scene(Coloured):
    live = "Scene.Scene"
    transient = ("wait",)

    title: str = ""
    color_index: int | None = None
    own_tempo: float = 120.0
    tempo_enabled: bool = False
    meter: tuple[int, int] = (4, 4)
    time_signature_enabled: bool = False
    wait: float | None = None
    """Beats until a launch takes effect."""

    is_empty = property(lambda scene: not any(slot.clip for slot in scene.clip_slots))
    is_triggered = property(lambda scene: scene.wait is not None)

    def saved(self) -> dict[str, Any]:
        """A tempo or meter that is switched off cannot be read, and is not counted."""
        meter = (self.time_signature_numerator, self.time_signature_denominator)
        return {**super().saved(), "own_tempo": self.tempo, "meter": meter}

    @property
    def name(self) -> str:
        return self.title

    @name.setter
    def name(self, name: str) -> None:
        self.title = name

    @property
    def clip_slots(self) -> tuple[ClipSlot, ...]:
        index = self.parent.scenes.index(self)
        return tuple(track.clip_slots[index] for track in self.parent.tracks)

    @property
    def tempo(self) -> float:
        return self.own_tempo if self.tempo_enabled else -1.0

    @tempo.setter
    def tempo(self, tempo: float) -> None:
        self.own_tempo, self.tempo_enabled = f32(within(tempo, *TEMPOS, "Tempo out of range")), True

    @property
    def time_signature_numerator(self) -> int:
        return self.meter[0] if self.time_signature_enabled else -1

    @time_signature_numerator.setter
    def time_signature_numerator(self, numerator: int) -> None:
        self.meter, self.time_signature_enabled = valid_meter(numerator, self.meter[1]), True

    @property
    def time_signature_denominator(self) -> int:
        return self.meter[1] if self.time_signature_enabled else -1

    @time_signature_denominator.setter
    def time_signature_denominator(self, denominator: int) -> None:
        self.meter, self.time_signature_enabled = valid_meter(self.meter[0], denominator), True

    def fire(self, legato: bool, select: bool) -> None:
        song = self.parent
        self.world.later(lambda: self.put("wait", song.wait_for(song.launch_grid(song.clip_trigger_quantization))))
        for slot in self.clip_slots:
            slot.launch(legato=legato)
        if select:
            song.view.selected_scene = self

    def fire_as_selected(self, legato: bool) -> None:
        scenes, view = self.parent.scenes, self.parent.view
        view.selected_scene.fire(legato, False)
        view.selected_scene = scenes[min(scenes.index(view.selected_scene) + 1, len(scenes) - 1)]

    def run(self, beats: float) -> None:
        if self.wait is None:
            return
        self.wait = self.wait - beats if self.wait > beats and self.parent.playing else None
        if self.wait is None and self.tempo_enabled:
            self.parent.tempo = self.own_tempo
        if self.wait is None and self.time_signature_enabled:
            self.parent.signature_numerator, self.parent.signature_denominator = self.meter
