"""A seeded Set, with a library to match, as large as the largest that users have reported."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import Any

from ..devices.catalogue.audio_effects import AUDIO_EFFECTS
from ..devices.catalogue.instruments import INSTRUMENTS
from ..devices.library import Entry, folder, preset_file, sample_file
from ..devices.presets import VOLUME, Preset, preset, setting
from ..lom import World
from ..lom.colours import PALETTE
from ..lom.notes import Note, numbered
from ..lom.track import Kind
from .default import effect_return
from .saved import SavedClip, SavedSet, SavedTrack

_GROUPS, _MIDI_TRACKS_EACH, _AUDIO_TRACKS_EACH = 20, 8, 1
_DEVICES_EACH = 10
_CLIPS_EACH, _NOTES_EACH = 5, 125
_FOLDERS, _FILES_EACH = 100, 499
_CLIP_BEATS = 32.0
_MOODS = ("Dark", "Warm", "Bright", "Dusty", "Soft", "Hard", "Deep", "Wide", "Broken", "Glassy", "Tape", "Metal")
_PARTS = ("Kick", "Snare", "Hat", "Perc", "Bass", "Pad", "Lead", "Keys", "Pluck", "Strings", "Vocal", "Riser")
_SYNTHS = tuple(map(preset, INSTRUMENTS))
_EFFECTS = tuple(preset(model) for model in AUDIO_EFFECTS if model.since == (0,))


def _name(chance: Random) -> str:
    return f"{chance.choice(_MOODS)} {chance.choice(_PARTS)}"


def _clip(chance: Random, **state: object) -> SavedClip:
    steps = chance.sample(range(int(_CLIP_BEATS) * 4), _NOTES_EACH)
    notes = numbered([Note(chance.randrange(36, 84), step / 4, 0.25, chance.randrange(40, 128)) for step in steps])
    bounds = (0.0, _CLIP_BEATS)
    return SavedClip({"name": _name(chance), "looped": True, "brace": bounds, "marks": bounds, "notes": notes, **state})


def _track(chance: Random, kind: Kind, key: str, group: str | None) -> SavedTrack:
    devices, session, arrangement = chance.choices(_EFFECTS, k=_DEVICES_EACH), {}, []
    if kind is Kind.MIDI:
        devices[0] = chance.choice(_SYNTHS)
        session[chance.randrange(8)] = _clip(chance)
        starts = (_CLIP_BEATS * place for place in sorted(chance.sample(range(16), _CLIPS_EACH - 1)))
        arrangement = [_clip(chance, span=(start, start + _CLIP_BEATS)) for start in starts]
    return SavedTrack(
        kind,
        {"title": f"{_name(chance)} {key}", "color_index": chance.randrange(len(PALETTE))},
        key=key,
        group=group,
        mixer={"volume": setting(VOLUME, -chance.randrange(24))},
        devices=tuple(devices),
        session=session,
        arrangement=tuple(arrangement),
    )


def _shelf(chance: Random, index: int) -> Entry:
    name = f"{_name(chance)} Collection {index + 1}"
    titles = [f"{_name(chance)} {index * _FILES_EACH + n + 1}" for n in range(_FILES_EACH)]
    if index % 4:
        return folder(name, (sample_file(title, source=name) for title in titles), name)
    synth = chance.choice(_SYNTHS)
    return folder(name, (preset_file(Preset(synth.model, title, synth.settings), name) for title in titles), name)


@lru_cache(maxsize=1)
def huge_set(seed: int = 0) -> Callable[[World], None]:
    """200 tracks with 2,000 devices and 100,000 notes, two returns, and a Pack of 50,000 browser items."""
    chance = Random(seed)
    tracks: list[SavedTrack] = []
    for _ in range(_GROUPS):
        group = str(len(tracks) + 1)
        tracks.append(_track(chance, Kind.GROUP, group, None))
        for kind in (Kind.MIDI,) * _MIDI_TRACKS_EACH + (Kind.AUDIO,) * _AUDIO_TRACKS_EACH:
            tracks.append(_track(chance, kind, str(len(tracks) + 1), group))
    saved = SavedSet(
        tracks=(*tracks, effect_return("Reverb", "Reverb", 9), effect_return("Delay", "Delay", 11)),
        scenes=({},) * 16,
        locators=tuple((64.0 * part, f"Part {part + 1}") for part in range(8)),
    )
    pack = folder("Everything", (_shelf(chance, index) for index in range(_FOLDERS)))

    def build(world: World) -> None:
        saved(world)
        browser: Any = world.application.browser
        browser.install("packs", pack)

    return build
