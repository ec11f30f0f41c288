"""The melody of a sound, as notes on its beats, and chords that fit it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...extensions.helper.link import Helper, HelperError
from ...host.crunch import crunch, paced
from ...liveset.clips import extent
from ...liveset.describe import WARP_MODES
from ...liveset.names import title
from ...liveset.nodes import Node, SetError
from ...liveset.parts import configured_key
from ...music import harmony
from ...music.harmony import Key, Span
from ...music.harmony.accompaniment import harmonise_steps
from ...music.notes import EPSILON, PITCHES, Note, settle
from ...music.time import bar_length
from ...workshop import Workshop
from .sounds import Sound

FINEST = 96
"""Parts of a beat. Finer timing is below what the analysis can tell, and only costs tokens."""
OVERHANG = 0.25
"""Beats by which a last note may ring over the bar line without adding a bar."""
LONGEST = 300
"""Seconds of audio."""


@dataclass(frozen=True)
class Tune:
    song: Node
    clips: list[Node]
    """Empty for an attachment or an artifact."""
    start: float
    """In the song, or on the clip's own ruler."""
    length: float
    notes: list[Note]
    """From `start`."""


async def tune_of(shop: Workshop, song: Node, sounds: Sequence[Sound], for_chords: bool, step: float = 0) -> Tune:
    """What clips or a file play, in whole bars. `step` is a grid to quantise to."""
    clips = [sound.clip for sound in sounds if sound.clip]
    if sum(end - start for sound in sounds for start, end in sound.spans) > LONGEST:
        raise SetError(f"That is more than {LONGEST} seconds of audio. Choose fewer bars.")
    if for_chords and (loose := next((clip for clip in clips if not clip.get("warping")), None)):
        raise SetError(f"{title(loose)} is not warped, so its beats are unknown. Turn Warp on first.")
    tempo, bar = song.get("tempo"), bar_length(song.meter)
    notes = [note for sound in sounds for note in await melody_of(shop, sound, tempo)]
    if not notes:
        name = title(clips[0]) if clips else sounds[0].name
        raise SetError(f"No melody can be heard in {name}. For chords or drums, use convert.")
    if clips and clips[0].collection == "arrangement":
        start = (min(sound.grid[0][1] for sound in sounds) + EPSILON) // bar * bar
        length = math.ceil((max(sound.grid[-1][1] for sound in sounds) - start) / bar - EPSILON) * bar
    elif clips and sounds[0].grid:
        start, end = extent(clips[0])
        length = end - start
    else:
        start, length = 0, math.ceil(max(notes[-1].end - OVERHANG, notes[-1].start + OVERHANG) / bar) * bar
    return Tune(song, clips, start, length, await crunch(lambda: _placed(notes, start, length, step), len(notes)))


def _placed(notes: list[Note], start: float, length: float, step: float) -> list[Note]:
    def snapped(time: float) -> float:
        return min(length, max(0, round((time - start) / step) * step if step else time - start))

    moved = [
        replace(note, start=snapped(note.start), duration=max(step, snapped(note.end) - snapped(note.start)))
        for note in notes
    ]
    return settle([note for note in moved if note.start < length - EPSILON and note.duration > 0])


async def fitting_chords(tune: Tune, key: Key | None) -> tuple[list[Span], Key]:
    """From the tune's start. With no key, it is inferred."""
    song = tune.song
    if key is None:
        key, chosen = (await paced(harmony.rank_keys_steps(tune.notes, song.meter)))[0].key, configured_key(song)
        # A short tune fits several keys, and then the Set's own scale says which is meant.
        key = chosen if chosen and all(note.pitch % 12 in chosen.pitch_classes for note in tune.notes) else key
    spans = await paced(harmonise_steps(tune.notes, key, tune.length, song.meter))
    return [replace(span, end=min(span.end, tune.length)) for span in spans if span.start < tune.length], key


async def melody_of(shop: Workshop, sound: Sound, tempo: float) -> list[Note]:
    """`tempo` counts only for a sound that has no beats of its own."""
    semitones, speed = 0.0, 1.0
    if timing := sound.timing:
        semitones = timing.settings.get("pitch_coarse", 0) + timing.settings.get("pitch_fine", 0) / 100
        sound, speed = replace(sound, grid=tuple(timing.grid)), 2 ** (semitones / 12)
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
