"""The native devices that the simulator knows, and which of them each version and edition of Live offers."""

from .. import curves
from .audio_effects import AUDIO_EFFECTS
from .colour_effects import COLOUR_EFFECTS
from .controls import Control, Model, Role, Version, count
from .instruments import INSTRUMENTS
from .midi_effects import MIDI_EFFECTS

MACRO_COUNT = 16
_MACRO = curves.linear(0, 127, lambda x: str(int(x)))
MACROS = tuple(Control(f"Macro {n + 1}", _MACRO, 0, f"MacroControls.{n}") for n in range(MACRO_COUNT))
CHAIN_SELECTOR = count("Chain Selector", 0, 127, 0, "ChainSelector")
DRUM_RACK = Model("Drum Rack", "DrumGroupDevice", Role.INSTRUMENT, MACROS)
RACKS = (
    DRUM_RACK,
    Model("Instrument Rack", "InstrumentGroupDevice", Role.INSTRUMENT, (*MACROS, CHAIN_SELECTOR)),
    Model("Audio Effect Rack", "AudioEffectGroupDevice", Role.AUDIO_EFFECT, (*MACROS, CHAIN_SELECTOR)),
    Model("MIDI Effect Rack", "MidiEffectGroupDevice", Role.MIDI_EFFECT, (*MACROS, CHAIN_SELECTOR)),
)
MODELS = (*INSTRUMENTS, *AUDIO_EFFECTS, *COLOUR_EFFECTS, *MIDI_EFFECTS, *RACKS)

_NAMES_ONLY = {
    Role.INSTRUMENT: {
        "Collision": "Collision", "InstrumentImpulse": "Impulse", "LoungeLizard": "Electric",
        "ProxyInstrumentDevice": "External Instrument", "StringStudio": "Tension",
    },
    Role.MIDI_EFFECT: {"MidiCcControl": "CC Control", "MidiNoteLength": "Note Length", "MidiRandom": "Random"},
    Role.AUDIO_EFFECT: {
        "AutoShift": "Auto Shift", "Corpus": "Corpus", "Looper": "Looper", "Resonator": "Resonators",
        "ProxyAudioEffectDevice": "External Audio Effect", "Shifter": "Shifter", "Spectral": "Spectral Time",
        "Transmute": "Spectral Resonator", "Vinyl": "Vinyl Distortion", "Vocoder": "Vocoder",
    },
}  # fmt: skip
UNMODELLED = tuple(Model(name, tag, role) for role, names in _NAMES_ONLY.items() for tag, name in names.items())
"""Live has these too. They load from a Set file, but a new one would need values that we do not know."""

BY_CLASS = {model.class_name: model for model in (*MODELS, *UNMODELLED)}
_EDITIONS = {"lite": 0, "intro": 0, "standard": 1, "suite": 2}


def installed(version: Version, edition: str = "suite") -> dict[str, Model]:
    return {
        model.name: model
        for model in MODELS
        if model.since <= version < model.until and _EDITIONS[model.edition] <= _EDITIONS.get(edition, 2)
    }
