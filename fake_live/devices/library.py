"""What an installation of Live holds: the tree behind the browser. The presets, kits, Packs and plug-ins are ours."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..lom.audio_files import read_audio
from .catalogue import installed
from .catalogue.controls import Model, Role, Version, amount, hz, ms
from .presets import ChainPreset, Preset, SampleFile, kit, max_device, pad, plugin, preset, rack, simpler

CORE = "Core Library"


@dataclass(frozen=True, slots=True)
class LiveClip:
    """An .alc file: a MIDI clip of (pitch, start, duration) with the instrument that plays it."""

    instrument: Preset
    length: float
    notes: tuple[tuple[int, float, float], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    name: str
    children: tuple["Entry", ...] = ()
    content: Preset | SampleFile | LiveClip | None = None
    is_device: bool = False
    source: str = CORE


GERMAN = {
    "Instruments": "Instrumente", "Audio Effects": "Audio-Effekte", "MIDI Effects": "MIDI-Effekte",
    "User Library": "Benutzerbibliothek", "Current Project": "Aktuelles Projekt", "Drums": "Schlagzeug",
    "Sounds": "Klänge", "Drum Hits": "Einzelschläge", "Bass": "Bässe", "Pad": "Flächen", "Piano & Keys": "Tasten",
    "Presets": "Voreinstellungen", "Favorites": "Favoriten",
}  # fmt: skip
LANGUAGES: dict[str, Mapping[str, str]] = {"en": {}, "de": GERMAN}
"""Folder names in another language. They stand for the problem, and are not Live's own translations."""

_PADS = {
    36: "Kick", 37: "Rim", 38: "Snare", 39: "Clap", 41: "Low Tom", 42: "Closed Hat", 45: "Mid Tom", 46: "Open Hat",
    48: "High Tom", 49: "Crash", 51: "Ride",
}  # fmt: skip
_MACHINES = ("808", "909", "707")
_SOUNDS: dict[str, tuple[tuple[str, str, dict[str, float | str]], ...]] = {
    "Bass": (
        ("Drift", "Round Sub Bass", {"Osc 1 Wave": "Sine", "Osc 1 Oct": -1, "LP Freq": 400}),
        ("Operator", "Rubber FM Bass", {"Osc-B Level": -14, "Be Decay": 180, "Be Sustain": -30}),
        ("Analog", "Acid Saw Bass", {"F1 Freq": 700, "F1 Resonance": 70}),
    ),
    "Pad": (
        ("Wavetable", "Slow Glass Pad", {"Amp Attack": 900, "Amp Release": 2500, "Flt 1 Freq": 3000}),
        ("Drift", "Warm Tape Pad", {"Env 1 Attack": 600, "Env 1 Release": 1800, "LP Freq": 1800}),
    ),
    "Piano & Keys": (
        ("Operator", "Soft Electric Piano", {"Osc-B Level": -22, "Ae Decay": 2400, "Ae Sustain": -24}),
        ("Drift", "House Organ", {"Osc 1 Wave": "Triangle", "Env 1 Release": 40}),
    ),
    "Synth Lead": (("Drift", "Hollow Square Lead", {"Osc 1 Wave": "Rectangle", "Glide Time": 40}),),
}
_EFFECT_PRESETS: tuple[tuple[str, str, dict[str, float | str]], ...] = (
    ("Reverb", "Small Room", {"Decay Time": 600, "Dry/Wet": 25}),
    ("Reverb", "Long Hall", {"Decay Time": 5500, "Predelay": 30}),
    ("Compressor", "Gentle Squeeze", {"Threshold": -18, "Ratio": 2, "Attack": 20}),
    ("EQ Eight", "Low Cut", {"1 Filter Type A": "High Pass 48dB", "1 Frequency A": 100}),
    ("Delay", "Dotted Eighth", {"Feedback": 35, "Dry/Wet": 30}),
    ("Chord", "Minor Seventh", {"Shift1": 3, "Shift2": 7, "Shift3": 10}),
)
_PLUGINS = (
    plugin("Nebula Synth", Role.INSTRUMENT, "Cutoff", "Resonance", "Attack", "Release", programs=("Init", "Wide")),
    plugin("Plate Verb", Role.AUDIO_EFFECT, "Decay", "Damping", "Mix"),
)
_MAX_DEVICES = (
    max_device("LFO", Role.AUDIO_EFFECT, hz("Rate", 0.1, 40, 1), amount("Depth", 100)),
    max_device("Shaper", Role.AUDIO_EFFECT, hz("Rate", 0.1, 40, 1), amount("Depth", 100)),
    max_device("DS Kick", Role.INSTRUMENT, hz("Pitch", 30, 200, 50), ms("Decay", 10, 2000, 400)),
)
"""Live ships devices of these names; their parameters here are placeholders."""


def sample(name: str, seconds: float = 0.5) -> SampleFile:
    """A file that Live knows of. It is not on this disk."""
    return SampleFile(f"/{CORE}/Samples/{name}.wav", round(seconds * 44100))


def sampled_kit(name: str, pads: Mapping[int, str]) -> Preset:
    return kit(name, *(pad(sound, note, simpler(sample(sound))) for note, sound in pads.items()))


def preset_file(content: Preset, source: str = CORE) -> Entry:
    return Entry(content.name + (".adg" if content.chains else ".adv"), content=content, source=source)


def sample_file(name: str, seconds: float = 0.5, source: str = CORE) -> Entry:
    return Entry(f"{name}.wav", content=sample(name, seconds), source=source)


def folder(name: str, children: Iterable[Entry] = (), source: str = CORE) -> Entry:
    return Entry(name, tuple(children), source=source)


def folder_on_disk(path: Path) -> Entry:
    """A real folder's audio files as they are now, to install in a browser."""
    folders = [folder_on_disk(each) for each in sorted(path.iterdir()) if each.is_dir()]
    files = (each for each in sorted(path.iterdir()) if each.suffix.lower() in (".wav", ".aif", ".aiff", ".flac"))
    samples = [Entry(each.name, content=SampleFile(*read_audio(str(each))), source=path.name) for each in files]
    return folder(path.name, folders + samples, path.name)


def _presets(models: Mapping[str, Model], rows: Iterable[tuple[str, str, dict[str, float | str]]]) -> list[Preset]:
    return [preset(models[device], name, values) for device, name, values in rows if device in models]


def _devices(models: Mapping[str, Model], role: Role, presets: list[Preset]) -> list[Entry]:
    entries = [
        Entry(name, tuple(preset_file(each) for each in presets if each.model is model), preset(model), is_device=True)
        for name, model in models.items()
        if model.role is role
    ]
    return sorted(entries, key=lambda entry: entry.name)


def _third_party(devices: Iterable[Preset], role: Role | None = None) -> list[Entry]:
    return [Entry(each.name, content=each, is_device=True) for each in devices if role in (None, each.model.role)]


def factory_library(version: Version, edition: str) -> dict[str, Entry]:
    """The browser's roots, under the names of Browser's properties."""
    models = installed(version, edition)
    sounds = {category: _presets(models, rows) for category, rows in _SOUNDS.items()}
    layers = (ChainPreset(each.name, (each,)) for each in _presets(models, _SOUNDS["Pad"]))
    sounds["Pad"].append(rack("Instrument Rack", "Layered Dusk Pad", *layers, macros={"Brightness": "LP Freq"}))
    kits = [sampled_kit(f"{m} Core Kit", {note: f"{name} {m}" for note, name in _PADS.items()}) for m in _MACHINES]
    presets = [*(each for group in sounds.values() for each in group), *kits, *_presets(models, _EFFECT_PRESETS)]
    hits = {name: [sample_file(f"{name} {machine}") for machine in _MACHINES] for name in _PADS.values()}
    loops = [sample_file("Shaker Loop 120 bpm", 4), sample_file("Vinyl Crackle", 8), sample_file("Vocal Ooh C3", 2)]
    max_devices = _MAX_DEVICES if edition == "suite" else ()
    beat = LiveClip(kits[1], 4, tuple((36, float(step), 0.25) for step in range(4)))

    def devices(name: str, role: Role) -> Entry:
        return folder(name, _devices(models, role, presets) + _third_party(max_devices, role))

    return {
        "sounds": folder("Sounds", (folder(name, map(preset_file, group)) for name, group in sounds.items())),
        "drums": folder("Drums", (
            Entry("Drum Rack", content=preset("Drum Rack"), is_device=True),
            folder("Drum Hits", (folder(name, files) for name, files in hits.items())),
            *map(preset_file, kits),
        )),
        "instruments": devices("Instruments", Role.INSTRUMENT),
        "audio_effects": devices("Audio Effects", Role.AUDIO_EFFECT),
        "midi_effects": devices("MIDI Effects", Role.MIDI_EFFECT),
        "max_for_live": folder("Max for Live", _third_party(max_devices)),
        "plugins": folder("Plug-Ins", [folder("VST3", [folder("Example Audio", _third_party(_PLUGINS))])]),
        "clips": folder("Clips", [Entry("Four on the Floor 124 bpm.alc", content=beat)]),
        "samples": folder("Samples", (*(file for files in hits.values() for file in files), *loops)),
        "packs": folder("Packs", [_pack("Attic Drums")]),
        "user_library": _user_library("User Library"),
        "current_project": folder("Current Project"),
    }  # fmt: skip


def _pack(name: str) -> Entry:
    pads = {36: "Attic Kick", 38: "Attic Snare", 42: "Attic Hat"}
    drums = folder("Drums", [preset_file(sampled_kit("Dusty Attic Kit", pads), name)], name)
    return folder(name, (drums, folder("Samples", (sample_file(s, 0.5, name) for s in pads.values()), name)), name)


def _user_library(name: str) -> Entry:
    vocal = rack("Audio Effect Rack", "My Vocal Chain", ChainPreset("Chain", (preset("Gate"), preset("Compressor"))))
    presets = folder("Presets", [preset_file(vocal, name)], name)
    return folder(name, (presets, folder("Samples", [sample_file("Café Ambience", 12, name)], name)), name)
