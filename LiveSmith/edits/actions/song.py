"""The song's own settings."""

import re

from ...liveset.names import fold
from ...liveset.nodes import Kind, Node
from ..arguments import Value, number
from ..change import Change
from ..properties import assign, bounded, prop

BPM = bounded(20, 999, "BPM")


@prop("tempo", Kind.SONG)
def tempo(song: Node, value: Value) -> list[Change]:
    if match := re.fullmatch(r"(up|down) (?:by )?(.+?) ?(bpm|%)?", fold(str(value))):
        step = number(match[2]) * (song.get("tempo") / 100 if match[3] == "%" else 1)
        value = round(song.get("tempo") + (step if match[1] == "up" else -step), 2)
    control = song.live.master_track.mixer_device.song_tempo
    return [assign(song, "tempo", "tempo", BPM.parse(value), BPM.show, control=control)]
