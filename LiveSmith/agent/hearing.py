"""The melody of a sound, as notes on its beats."""

from ..extensions.helper.link import Helper, HelperError
from ..host.crunch import crunch
from ..liveset.describe import WARP_MODES
from ..liveset.names import title
from ..liveset.nodes import SetError
from ..music.notes import PITCHES, Note
from ..workshop import Workshop
from .sounds import Sound

FINEST = 96
"""Parts of a beat. Finer timing is below what the analysis can tell, and only costs tokens."""


async def melody_of(shop: Workshop, sound: Sound, tempo: float) -> list[Note]:
    """`tempo` counts only for a sound that has no beats of its own."""
    semitones, speed = 0.0, 1.0
    if clip := sound.clip:
        semitones = clip.get("pitch_coarse") + clip.get("pitch_fine") / 100
        if not clip.get("warping"):
            speed = 2 ** (semitones / 12)
        elif WARP_MODES[clip.get("warp_mode")] == "re-pitch":
            raise SetError(
                f"{title(clip)} is in Re-Pitch mode, so its pitch follows the tempo. Choose another Warp mode."
            )
    try:
        heard = await shop.part(Helper).call("melody", sound.arguments | {"velocity": True})
    except HelperError as error:
        raise SetError(str(error)) from error

    def beat(seconds: float) -> float:
        placed = sound.beat_at(seconds)
        return round((seconds / speed * tempo / 60 if placed is None else placed) * FINEST) / FINEST

    def note(each: dict[str, float]) -> Note:
        start = beat(each["start"])
        return Note(round(each["pitch"] + semitones), start, beat(each["end"]) - start, int(each["velocity"]))

    notes = await crunch(lambda: [note(each) for each in heard], len(heard))
    return [each for each in notes if each.duration > 0 and each.pitch in PITCHES]
