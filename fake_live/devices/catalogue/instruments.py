"""Live's instruments, each with its main parameters rather than all of them.

Simpler, Drum Sampler, Wavetable, Drift, Analog and Meld follow dumps of Live 12.4, with curves fitted to five points.
Operator's names follow Ableton's bank definitions and its ranges a real Set; its curves are approximations.
Sampler has the parameters that it shares with Simpler.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .. import curves
from ..curves import SEND, VOLUME
from .controls import (
    CIRCUITS,
    DEVICE_ON,
    FILTER_TYPES,
    RATES,
    Control,
    Model,
    Role,
    amount,
    choice,
    count,
    db,
    gain,
    hz,
    ms,
    normalised,
    number,
    pan,
    semitones,
    stepped,
    switch,
)

_instrument = partial(Model, role=Role.INSTRUMENT)

_FILTER = "Filter/Slot/Value/SimplerFilter/"
_LFO = "Lfo/Slot/Value/SimplerLfo/"
_OPERATOR_WAVES = "|".join((
    "Sine|Sine 4 Bit|Sine 8 Bit",
    *(f"{shape} {size}" for shape in ("Saw", "Square") for size in (3, 4, 6, 8, 16, 32, 64, "D")),
    "Triangle|Noise Looped|Noise White|User",
))  # fmt: skip
_ANALOG_FILTERS = (
    "Low-pass 12dB/oct|Low-pass 24dB/oct|Band-pass 6dB/oct|Band-pass 12dB/oct|Notch 2-pole|Notch 4-pole|"
    "High-pass 12dB/oct|High-pass 24dB/oct|Formant 6dB/oct|Formant 12dB/oct"
)
# Analog prints its cutoff with no unit, and cuts digits off instead of rounding.
_ANALOG_CUTOFF = curves.exponential(30, 22000.01, lambda x: f"{x:3.0f}" if x < 1000 else f"{x // 100 / 10:.1f}k")


def _envelope(name: str, saved: str, level: bool = True) -> Iterator[Control]:
    yield ms(f"{name} Attack", 0.1, 20000, 0.1, saved + "AttackTime")
    yield ms(f"{name} Decay", 1, 60000, 600, saved + "DecayTime")
    sustain, path = f"{name} Sustain", saved + "SustainLevel"
    yield gain(sustain, SEND, 0, path) if level else amount(sustain, 0, path)
    yield ms(f"{name} Release", 1, 60000, 50, saved + "ReleaseTime")


def _operators() -> Iterator[Control]:
    for index, letter in enumerate("ABCD"):
        saved = f"Operator.{index}/"
        yield switch(f"Osc-{letter} On", True, saved + "IsOn")
        yield count(f"{letter} Coarse", 0, 48, 1, saved + "Tune/Coarse")
        yield count(f"{letter} Fine", 0, 1000, 0, saved + "Tune/Fine")
        yield gain(f"Osc-{letter} Level", SEND, curves.SILENCE if index else 0, saved + "Volume")
        yield choice(f"Osc-{letter} Wave", _OPERATOR_WAVES, 0, saved + "WaveForm")
        yield from _envelope(f"{letter}e", saved + "Envelope/")


def _wavetable_halves() -> Iterator[Control]:
    for n in (1, 2):
        yield switch(f"Osc {n} On", n == 1)
        yield semitones(f"Osc {n} Transp", 24)
        yield normalised(number(f"Osc {n} Detune", -50, 50, unit=" ct"))
        yield amount(f"Osc {n} Pos")
        yield normalised(pan(f"Osc {n} Pan"))
        yield gain(f"Osc {n} Gain", curves.amplitude())
    for n in (1, 2):
        yield switch(f"Filter {n} On|Flt {n} On", n == 1)
        yield choice(f"Filter {n} Type|Flt {n} Type", FILTER_TYPES, n - 1)
        yield hz(f"Filter {n} Freq|Flt {n} Freq", 20, 20480, 20000 if n == 1 else 20)
        yield normalised(amount(f"Filter {n} Res|Flt {n} Res", high=125))
        yield normalised(db(f"Filter {n} Drive|Flt {n} Drive", 0, 24))


def _analog_halves() -> Iterator[Control]:
    for n in (1, 2):
        yield switch(f"OSC{n} On/Off", True)
        yield choice(f"OSC{n} Shape", "Sine|Saw|Rect|Noise", 1)
        yield count(f"OSC{n} Octave", -3, 3)
        yield semitones(f"OSC{n} Semi", 12)
        yield normalised(db(f"OSC{n} Level", -40, 9.5))
        yield switch(f"F{n} On/Off", n == 1)
        yield choice(f"F{n} Type", _ANALOG_FILTERS, 1)
        yield Control(f"F{n} Freq", _ANALOG_CUTOFF, 22001)
        yield amount(f"F{n} Resonance")
        yield ms(f"AEG{n} Attack", 5, 15000, 5)
        yield ms(f"AEG{n} Decay", 5, 15000, 626)
        yield number(f"AEG{n} Sustain", 0, 1, 1)
        yield ms(f"AEG{n} Rel", 5, 15000, 500)


def _drift_envelopes() -> Iterator[Control]:
    for n in (1, 2):
        yield ms(f"Env {n} Attack", 0, 60000, 1, exponent=5)
        yield ms(f"Env {n} Decay", 5, 60000, 600, exponent=5)
        yield ms(f"Env {n} Release", 10, 60000, 600, exponent=5)
        yield amount(f"Env {n} Sustain", 70 if n == 1 else 20)


_SAMPLING = (
    switch("Snap", False, "Player/Snap"),
    amount("S Start", 0, "Player/LoopModulators/SampleStart"),
    amount("S Length", 100, "Player/LoopModulators/SampleLength"),
    switch("S Loop On", False, "Player/LoopModulators/LoopOn"),
    amount("S Loop Length", 100, "Player/LoopModulators/LoopLength"),
    choice("Glide Mode", "Off|Portamento|Glide", 0, "Globals/PortamentoMode"),
    ms("Glide Time", 0.1, 10000, 50, "Globals/PortamentoTime"),
    semitones("Transpose", 48, "Pitch/TransposeKey"),
    number("Detune", -50, 50, 0, "Pitch/TransposeFine", " ct"),
    db("Volume", -36, 36, -12, "VolumeAndPan/Volume"),
    amount("Vol < Vel", 35, "VolumeAndPan/VolumeVelScale"),
    pan("Pan", "VolumeAndPan/Panorama"),
    *_envelope("Ve", "VolumeAndPan/Envelope/"),
    ms("Fade In", 0, 2000, 0.1, "VolumeAndPan/OneShotEnvelope/FadeInTime", exponent=3),
    choice("Trigger Mode", "Trigger|Gate", 0, "VolumeAndPan/OneShotEnvelope/SustainMode"),
    ms("Fade Out", 0, 2000, 0.1, "VolumeAndPan/OneShotEnvelope/FadeOutTime", exponent=3),
    switch("F On", True, "Filter/IsOn"),
    choice("Filter Type", FILTER_TYPES, 0, _FILTER + "Type"),
    choice("Filter Circuit - LP/HP", CIRCUITS, 0, _FILTER + "CircuitLpHp"),
    choice("Filter Slope", "12 dB|24 dB", 1, _FILTER + "Slope"),
    hz("Filter Freq", 30, 22000, 22000, _FILTER + "Freq"),
    amount("Filter Res", 0, _FILTER + "Res", high=125),
    db("Filter Drive", 0, 24, 0, _FILTER + "Drive"),
    number("Fe < Env", -72, 72, 0, _FILTER + "Envelope/Amount"),
    *_envelope("Fe", _FILTER + "Envelope/", level=False),
    switch("L On", True, "Lfo/IsOn"),
    hz("L Rate", 0.01, 30, 1, _LFO + "Frequency"),
    stepped("L Sync Rate", RATES, 4, _LFO + "BeatRate"),
)
_SIMPLER_ONLY = ("Player/", "VolumeAndPan/OneShotEnvelope/", "Lfo/")

INSTRUMENTS = (
    _instrument("Simpler", "OriginalSimpler", controls=_SAMPLING),
    _instrument("Sampler", "MultiSampler", edition="suite", controls=tuple(
        control for control in _SAMPLING if not control.saved.startswith(_SIMPLER_ONLY)
    )),
    _instrument("Drum Sampler", "DrumCell", controls=(
        semitones("Transpose", 48),
        normalised(number("Detune", -50, 50, unit=" ct")),
        amount("Vel > Vol", 35),
        switch("Filter On", True),
        hz("Filter Freq", 30, 22000, 22000),
        normalised(amount("Filter Res", high=90)),
        choice("Filter Type", "Low-Pass 12dB|Low-Pass 24dB|High-Pass 24dB|Peak"),
        ms("Attack", 0.1, 20000, 0.1),
        ms("Hold", 1, 60000, 300),
        ms("Decay", 1, 60000, 1000),
        choice("Env Mode", "Trigger|Gate"),
        amount("Start"),
        amount("Length", 100),
        normalised(db("Volume", -36, 36, -12)),
        normalised(pan("Pan")),
        switch("FX On", True),
        choice("FX Type", "Stretch|Loop|Pitch Env|Punch|8-Bit|FM|Ring Mod|Sub Osc|Noise"),
    )),
    _instrument("Operator", "Operator", edition="suite", controls=(
        choice("Algorithm", "|".join(f"Alg. {n}" for n in range(1, 12)), 0, "Globals/Algorithm"),
        semitones("Transpose", 48, "Globals/Transpose"),
        gain("Volume", VOLUME, -12, "Globals/Volume"),
        pan("Panorama", "Globals/Panorama"),
        amount("Tone", 70, "Globals/Tone"),
        switch("Glide On", False, "Globals/PortamentoOn"),
        ms("Glide Time", 0.1, 10000, 50, "Globals/PortamentoTime"),
        *_operators(),
        switch("LFO On", False, "Lfo/LfoOn"),
        number("LFO Rate", 0, 127, 64, "Lfo/LfoRate"),
        amount("LFO Amt", 25, "Lfo/LfoAmount"),
        switch("Filter On", True, "Filter/OnOff"),
        choice("Filter Type", FILTER_TYPES, 0, "Filter/Type"),
        hz("Filter Freq", 30, 18500, 12000, "Filter/Frequency"),
        amount("Filter Res", 20, "Filter/Resonance", high=125),
        number("Fe Amount", -100, 100, 0, "Filter/EnvelopeAmount", " %"),
        *_envelope("Fe", "Filter/Envelope/", level=False),
    )),
    _instrument("Wavetable", "InstrumentVector", edition="suite", controls=(
        *_wavetable_halves(),
        switch("Sub On"),
        gain("Sub Gain", curves.amplitude(), -6),
        choice("Sub Transpose", "0|-1|-2", 1),
        ms("Amp Attack", 0, 20000, 1, exponent=4),
        ms("Amp Decay", 1.5, 20000, 600, exponent=4),
        ms("Amp Release", 1.5, 20000, 600, exponent=4),
        gain("Amp Sustain", curves.amplitude(0, 2), -6),
        amount("LFO 1 Amount", 100),
        Control("LFO 1 Rate|LFO 1 Freq", curves.power(0.01, 30, 3, curves.hertz), 1),
        amount("Unison Amount", 30),
        semitones("Transpose", 48),
        ms("Glide", 0, 20000, 0, exponent=4),
        gain("Volume", curves.amplitude(0, 2), -6),
    )),
    _instrument("Analog", "UltraAnalog", edition="suite", controls=(
        choice("Voices", "Mono|2|4|8|12|16|20|24|28|32", 3),
        gain("Volume", curves.amplitude(6, 2)),
        count("Octave", -3, 3),
        semitones("Semitone", 12),
        switch("Unison On/Off"),
        switch("Glide On/Off"),
        amount("Glide Time", 50),
        switch("Noise On/Off"),
        *_analog_halves(),
    )),
    _instrument("Meld", "InstrumentMeld", edition="suite", power=replace(DEVICE_ON, original="On"), controls=(
        *(replace(switch(f"{side} On", True), original=f"MeldVoice_Engine{side}_On") for side in "AB"),
        *(replace(semitones(f"{side} Transpose", 12), original=f"MeldVoice_Engine{side}_Oscillator_Pitch_Transpose")
          for side in "AB"),
    )),
    _instrument("Drift", "Drift", controls=(
        hz("LP Freq", 20, 20000, 20000),
        normalised(number("LP Reso|LP Res", 0, 1.01)),
        choice("LP Type", "I|II"),
        hz("HP Freq", 10, 20480, 10),
        amount("LFO Amt|LFO Amount", 100),
        choice("Osc 1 Wave", "Sine|Triangle|Shark Tooth|Saturated|Saw|Pulse|Rectangle", 4),
        number("Osc 1 Shape", 0, 1),
        count("Osc 1 Oct", -2, 3),
        choice("Osc 2 Wave", "Sine|Triangle|Saturated|Saw|Rectangle"),
        count("Osc 2 Oct", -3, 2, -1),
        *(gain(f"Osc {n} Gain", curves.amplitude(6, 2.3), -6) for n in (1, 2)),
        *(switch(f"Osc {n} On", True) for n in (1, 2)),
        gain("Noise Gain", curves.amplitude(6, 2.3), curves.SILENCE),
        *_drift_envelopes(),
        amount("Spread", 10),
        amount("Drift", 7.2),
        switch("Legato On"),
        ms("Glide Time", 0, 2000, 0, exponent=4),
        gain("Volume", curves.amplitude(), -6),
        semitones("Transpose", 48),
    )),
)  # fmt: skip
