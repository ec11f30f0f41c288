"""Night Bus: 32 bars of house in A minor, written for this simulator."""

import wave
from array import array
from collections.abc import Iterable
from dataclasses import replace
from math import sin, tau
from pathlib import Path

from ..devices.library import sample, sampled_kit
from ..devices.presets import PANNING, SEND, VOLUME, Preset, Setting, preset, setting
from ..lom.audio_files import AudioFile
from ..lom.notes import Note, numbered
from ..lom.track import Kind
from .default import effect_return
from .saved import SavedClip, SavedEnvelope, SavedSet, SavedTrack

_TEMPO = 122.0
_SECTIONS = (("Intro", 0, 16), ("Verse", 16, 48), ("Break", 48, 64), ("Drop", 64, 112), ("Outro", 112, 128))
_SPARE_SCENES = 3
_PHRASE = 16.0
_PADS = {36: "Kick", 37: "Closed Hat", 38: "Open Hat", 39: "Snare", 40: "Clap", 41: "Rim", 42: "Shaker", 43: "Crash"}
"""Not in General MIDI's order, so that only someone who reads the pads' names hits the right ones."""
_CHORDS = ((57, 60, 64, 67), (57, 60, 64, 65), (55, 59, 60, 64), (55, 59, 62, 64))  # Am7, Fmaj7, Cmaj7, G6
_ROOTS = (33, 29, 36, 31)
_TUNE = (
    (76, 0.5, 0.5), (79, 1, 0.5), (81, 1.5, 1.5), (79, 3.5, 0.5), (76, 4, 1.5), (72, 6, 0.5), (74, 6.5, 1),
    (76, 8.5, 0.5), (79, 9, 0.5), (84, 9.5, 1), (83, 11, 1), (79, 12, 1.5), (74, 14, 0.5), (76, 14.5, 1.5),
)  # fmt: skip
_VOICE_RATE = 16000
_HITS = {"X": 112.0, "x": 88.0, "-": 56.0}
_FILTER = "filter"


def _clip(name: str, length: float, **state: object) -> SavedClip:
    return SavedClip({"name": name, "looped": True, "brace": (0.0, length), "marks": (0.0, length), **state})


def _midi(name: str, notes: Iterable[Note], length: float = _PHRASE) -> SavedClip:
    return _clip(name, length, notes=numbered(list(notes)))


def _beat(name: str, rows: dict[str, str]) -> SavedClip:
    pitches = {pad: pitch for pitch, pad in _PADS.items()}
    hits = ((pad, step, mark) for pad, row in rows.items() for step, mark in enumerate(row) if mark in _HITS)
    return _midi(name, (Note(pitches[pad], step / 4, 0.25, _HITS[mark]) for pad, step, mark in hits), 4.0)


def _chords(name: str, rhythm: tuple[tuple[float, float], ...]) -> SavedClip:
    strikes = ((chord, 4 * bar + start, length) for bar, chord in enumerate(_CHORDS) for start, length in rhythm)
    return _midi(name, (Note(pitch, start, length, 84.0) for chord, start, length in strikes for pitch in chord))


def _bass(name: str, figure: tuple[tuple[int, float, float], ...]) -> SavedClip:
    bars = enumerate(_ROOTS)
    return _midi(name, (Note(root + up, 4 * bar + start, length) for bar, root in bars for up, start, length in figure))


def _track(kind: Kind, name: str, colour: int, level: float, *devices: Preset, **clips: SavedClip) -> SavedTrack:
    """Each clip goes into the scene that it is given under, and fills the section of that name."""
    session, arrangement = {}, []
    for scene, (section, start, end) in enumerate(_SECTIONS):
        if clip := clips.get(section.lower()):
            session[scene] = replace(clip, state={**clip.state, "color_index": colour})
            arrangement.append(SavedClip({**session[scene].state, "span": (float(start), float(end))}))
    return SavedTrack(
        kind,
        {"title": name, "color_index": colour},
        key=name,
        mixer={"volume": setting(VOLUME, level)},
        devices=devices,
        session=session,
        arrangement=tuple(arrangement),
    )


def _sends(reverb: float, delay: float) -> tuple[Setting, ...]:
    return setting(SEND, reverb), setting(SEND, delay)


def _drums() -> SavedTrack:
    ticking = {"Closed Hat": "x.-.x.-.x.-.x.--", "Rim": "...x......x....."}
    groove = {"Kick": "X...X...X...X...", "Clap": "....X.......X...", "Closed Hat": "-.x.-.x.-.x.-.x-"}
    full = {**groove, "Closed Hat": "x-..x-..x-..x-.-", "Open Hat": "..x...x...x...x.", "Snare": ".......-.......-"}
    return _track(
        Kind.MIDI, "Drums", 14, -4, sampled_kit("Night Kit", _PADS), preset("Compressor", values={"Threshold": -12}),
        intro=_beat("Ticking", ticking), verse=_beat("Groove", groove), drop=_beat("Full Beat", full),
        outro=_beat("Last Stop", {"Kick": groove["Kick"], "Shaker": "-.x-" * 4}),
    )  # fmt: skip


def _synths() -> tuple[SavedTrack, ...]:
    held, stabs = _chords("Held Chords", ((0, 4),)), _chords("Stabs", ((0, 0.75), (1.5, 0.5), (3, 0.5)))
    keys = _track(
        Kind.MIDI, "Keys", 19, -9, preset("Drift", "Soft Keys", {"Osc 1 Wave": "Triangle"}), preset("Chorus-Ensemble"),
        intro=held, verse=stabs, drop=stabs, outro=held,
    )  # fmt: skip
    synth = preset("Drift", "Warm Pad", {"Env 1 Attack": 600, "LP Freq": 1800})
    cutoff = replace(synth.settings[1], target=_FILTER)
    synth = replace(synth, settings=(synth.settings[0], cutoff, *synth.settings[2:]))
    sweep = ((0.0, cutoff.control.curve.raw(300)), (_PHRASE, cutoff.control.curve.raw(5000)))
    swell = replace(_chords("Swell", ((0, 4),)), envelopes={_FILTER: SavedEnvelope(sweep)})
    pad = _track(Kind.MIDI, "Pad", 22, -14, synth, **{"break": swell, "drop": held})
    hook = _midi("Hook", (Note(pitch, start, length, 96.0) for pitch, start, length in _TUNE))
    lead = _track(Kind.MIDI, "Lead", 24, -11, preset("Drift", "Square Lead", {"Osc 1 Wave": "Rectangle"}), drop=hook)
    return (
        _track(Kind.GROUP, "Synths", 9, 0),
        replace(keys, group="Synths", sends=_sends(-18, -70), mixer={**keys.mixer, "panning": setting(PANNING, -10)}),
        replace(
            pad, group="Synths", sends=_sends(-9, -70), mixer={"volume": replace(pad.mixer["volume"], automated=True)}
        ),
        replace(lead, group="Synths", sends=_sends(-15, -12), mixer={**lead.mixer, "panning": setting(PANNING, 12)}),
    )


def _song(voice: AudioFile | None = None) -> SavedSet:
    bass = _track(
        Kind.MIDI, "Bass", 1, -7, preset("Drift", "Round Bass", {"Osc 1 Wave": "Saturated", "LP Freq": 600}),
        verse=_bass("Offbeats", tuple((0, beat + 0.5, 0.4) for beat in range(4))),
        drop=_bass("Rolling", ((0, 0.5, 0.4), (0, 1.5, 0.25), (12, 1.75, 0.25), (0, 2.5, 0.4), (7, 3.5, 0.4))),
    )  # fmt: skip
    seconds = _PHRASE * 60 / _TEMPO
    file = sample("Night Bus Vocal", seconds)
    markers = ((0.0, 0.0), (seconds, _PHRASE))
    voice = voice or AudioFile(file.path, file.frames, 44100)
    sung = _clip("Vocal Phrase", _PHRASE, file=voice, warped=True, markers=markers)
    vocal = _track(Kind.AUDIO, "Vocal", 12, -8, preset("Channel EQ"), **{"break": sung, "drop": sung})
    returns = effect_return("Reverb", "Reverb", 20), effect_return("Delay", "Delay", 17)
    return SavedSet(
        tracks=(_drums(), bass, *_synths(), replace(vocal, sends=_sends(-12, -20)), *returns),
        scenes=(*({"title": name} for name, _, _ in _SECTIONS), *({},) * _SPARE_SCENES),
        main=SavedTrack(Kind.MAIN, devices=(preset("Limiter"),)),
        state={"tempo": _TEMPO, "root_note": 9, "scale_name": "Minor", "scale_mode": True},
        locators=tuple((float(start), name) for name, start, _ in _SECTIONS),
        selected_track=1,
    )


def sung_demo_set(folder: Path) -> SavedSet:
    """The same Set, with a real file for its vocal: the hook, hummed an octave lower."""
    beat, path = 60 / _TEMPO * _VOICE_RATE, folder / "Night Bus Vocal.wav"
    samples = array("h", bytes(2 * round(_PHRASE * beat)))
    for pitch, start, length in _TUNE:
        first, frames = round(start * beat), round(length * beat)
        step = tau * 220 * 2 ** ((pitch - 69) / 12) / _VOICE_RATE
        for frame in range(frames):
            samples[first + frame] = round(9000 * min(1, frame / 200, (frames - frame) / 400) * sin(step * frame))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, _VOICE_RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return _song(AudioFile(str(path), len(samples), _VOICE_RATE))


demo_set = _song()
