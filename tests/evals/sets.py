"""The Sets that scenarios start from."""

import functools
import tempfile
from dataclasses import replace
from pathlib import Path

import soundfile

from fake_live.devices.library import sampled_kit
from fake_live.devices.presets import ChainPreset, preset, rack
from fake_live.lom.audio_files import AudioFile
from fake_live.lom.notes import Note, numbered
from fake_live.lom.track import Kind
from fake_live.sets import demo_set, load_als
from fake_live.sets.saved import SavedClip, SavedSet, SavedTrack
from tests.helper.melodies import tones
from tests.shared_data import shared

KICK, CLOSED_HAT, OPEN_HAT, SNARE, CLAP = range(36, 41)
"""In the demo's kit and in KIT."""
KIT = sampled_kit("Dry Kit", dict(enumerate(("Kick", "Closed Hat", "Open Hat", "Snare", "Clap"), KICK)))
DEMO_TRACKS = ("Drums", "Bass", "Keys", "Pad", "Lead", "Vocal")
HUMMED = (57, 60, 64, 62, 60, 59, 57, 52)
"""A note to a beat."""


@functools.cache
def _real(name):
    return load_als(shared(f"sets/{name}.als"))


def broom_bap(world):
    _real("Broom Bap")(world)


def techno(world):
    _real("Techno Live Set")(world)


def clip(name, length, notes=(), meter=(4, 4)):
    """Notes are (pitch, start, duration), and perhaps velocity."""
    state = {"name": name, "looped": True, "brace": (0.0, float(length)), "marks": (0.0, float(length))}
    return SavedClip(state | _meter(meter) | {"notes": numbered([Note(*note) for note in notes])})


def midi(name, *clips, devices=()):
    return SavedTrack(
        Kind.MIDI, {"title": name}, key=name, devices=devices or (preset("Drift"),), session=dict(enumerate(clips))
    )


def audio(name, *devices):
    return SavedTrack(Kind.AUDIO, {"title": name}, key=name, devices=devices)


def drums(*clips):
    return midi("Drums", *clips, devices=(KIT,))


def song(*tracks, tempo=120.0, meter=(4, 4)):
    return SavedSet(tracks=tracks, scenes=({},) * 8, state={"tempo": tempo} | _meter(meter))


def _meter(meter):
    return dict(zip(("signature_numerator", "signature_denominator"), meter, strict=True))


@functools.cache
def _hum_folder():
    folder = tempfile.TemporaryDirectory()
    soundfile.write(Path(folder.name, "Hum.wav"), tones(HUMMED, 16000, 0.5), 16000)
    return folder


def humming(world):
    file = AudioFile(str(Path(_hum_folder().name, "Hum.wav")), 4 * 16000, 16000)
    state = {"name": "Hum", "file": file, "warped": True, "markers": ((0.0, 0.0), (4.0, 8.0))}
    hum = SavedClip(state | {"looped": True, "brace": (0.0, 8.0), "marks": (0.0, 8.0)})
    song(replace(audio("Voice"), session={0: hum}), midi("Bass"))(world)


def demo_with(name, state=(), **fields):
    """The demo, with one track altered."""
    tracks = (replace(t, state=t.state | dict(state), **fields) if t.key == name else t for t in demo_set.tracks)
    return replace(demo_set, tracks=tuple(tracks))


def chords(*voicings, beats=4):
    return [(pitch, beats * bar, beats) for bar, voicing in enumerate(voicings) for pitch in voicing]


UNARRANGED = replace(demo_set, tracks=tuple(replace(t, arrangement=()) for t in demo_set.tracks), locators=())
STEMS = song(
    audio("Kick"),
    midi("Bass"),
    midi(
        "Keys",
        devices=(
            preset("Drift"),
            preset("EQ Eight", values={"1 Filter Type A": "High Pass 12dB", "1 Frequency A": 120}),
        ),
    ),
    midi("Pad"),
    audio("Guitar", preset("Saturator")),
    audio("Vocal"),
)
LAYERS = song(
    midi(
        "Stack",
        devices=(
            rack(
                "Instrument Rack",
                "Big Stack",
                ChainPreset("Sub", (preset("Operator"),)),
                ChainPreset("Body", (preset("Drift"), preset("Saturator"))),
                ChainPreset("Air", (preset("Drift"), preset("Reverb"))),
            ),
            preset("Reverb"),
        ),
    )
)
