"""The Set that Live opens when it starts."""

from ..devices.presets import preset
from ..lom.track import Kind
from .saved import SavedSet, SavedTrack

_KINDS = (Kind.MIDI, Kind.MIDI, Kind.AUDIO, Kind.AUDIO)


def effect_return(title: str, device: str, colour: int) -> SavedTrack:
    wet = preset(device, values={"Dry/Wet": 100})
    return SavedTrack(Kind.RETURN, {"title": title, "color_index": colour}, devices=(wet,))


default_set = SavedSet(
    tracks=(
        *(SavedTrack(kind, {"color_index": 14 + 3 * index}) for index, kind in enumerate(_KINDS)),
        effect_return("Reverb", "Reverb", 9),
        effect_return("Delay", "Delay", 11),
    ),
    scenes=({},) * 8,
)
