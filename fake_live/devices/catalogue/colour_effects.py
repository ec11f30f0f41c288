"""Live's distortion, modulation and repeating effects, its multiband compressor, and its two meters.

Names, choices and raw ranges follow dumps of Live 12 or Ableton's bank definitions, and display ranges and defaults a
published survey of its saved devices. Curves between the ends, and the labels of Beat Repeat's steps, are approximate.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .. import curves
from .audio_effects import SIDECHAIN, mix
from .controls import (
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
    in_seconds,
    ms,
    normalised,
    number,
    pan,
    stepped,
    switch,
    trim,
)

_effect = partial(Model, role=Role.AUDIO_EFFECT)

_SHAPERS = (
    "Soft Sine|Digital Clip|Bit Crusher|Diode Clipper|Tube Preamp|Half Wave Rectifier|Full Wave Rectifier|Polynomial|"
    "Fractal|Tri Fold|Noise Injection|Shards"
)
_ROAR_FILTERS = "LP|BP|HP|Notch|Peak|Morph|Comb|Resampling|Dispersion"
_SIXTEENTHS = "1|2|3|4|5|6|8|16"
_BANDS = ("Low", "Mid", "High")
_percentage = partial(Control, curve=curves.linear(0, 100, curves.percent), default=50)


def _roar_stages() -> Iterator[Control]:
    for n in (1, 2, 3):
        shaper, cut = f"Stage{n}_Shaper_", f"Stage{n}_Filter_"
        yield switch(f"Stage {n} On", True, f"Stage{n}_On")
        yield switch(f"Shaper {n} On", True, shaper + "On")
        yield choice(f"Shaper {n} Type", _SHAPERS, 0, shaper + "Type")
        yield amount(f"Shaper {n} Amt", 0, shaper + "Amount")
        yield normalised(amount(f"Shaper {n} Bias", 0, shaper + "Bias", low=-100))
        yield trim(f"Shaper {n} Level", 24, shaper + "Trim")
        yield switch(f"Flt {n} On", True, cut + "On")
        yield choice(f"Flt {n} Type", _ROAR_FILTERS, 0, cut + "Type")
        yield hz(f"Flt {n} Freq", 20, 20000, 16000, cut + "Frequency")
        yield amount(f"Flt {n} Res", 10, cut + "Resonance")


def _dynamics_bands() -> Iterator[Control]:
    """Ratios stay as Live's raw numbers, because no report gives their readouts."""
    yield from (db(f"Output Gain ({band})", -24, 24, 0, f"Gain{band}") for band in _BANDS)
    yield from (db(f"Input Gain ({band})", -24, 24, 0, f"InputGain{band}") for band in _BANDS)
    yield from (switch(f"Band Activator ({band})", True, f"Active{band}") for band in _BANDS)
    for side, level in ("Above", -20), ("Below", -60):
        yield from (db(f"{side} Threshold ({band})", -80, 0, level, f"{side}Threshold{band}") for band in _BANDS)
    for side, lowest in ("Above", -1), ("Below", -3):
        yield from (number(f"{side} Ratio ({band})", lowest, 1, 0, f"{side}Ratio{band}") for band in _BANDS)
    for stage, times in ("Attack", (50, 10, 5)), ("Release", (300, 200, 100)):
        for band, time in zip(_BANDS, times, strict=True):
            yield Control(f"{stage} Time ({band})", curves.decades(0.1, 5000, curves.milliseconds), time, stage + band)


def _filtered_delays() -> Iterator[Control]:
    for n, frequency, beats, feedback, level in (1, 704, 2, 21, 4), (2, 449, 0, 46, -4), (3, 918, 4, 24, 6):
        yield hz(f"{n} Filter Freq", 50, 18000, frequency, f"MidFreq{n}")
        yield number(f"{n} Filter Width", 0.5, 9, 4, f"BandWidth{n}")
        yield choice(f"{n} Beat Delay", _SIXTEENTHS, beats, f"BeatDelayEnum{n}")
        yield amount(f"{n} Feedback", feedback, f"Feedback{n}")
        yield replace(pan(f"{n} Pan", f"Pan{n}"), default=50 * (n - 2))
        yield gain(f"{n} Volume", curves.VOLUME, level, f"Volume{n}")


COLOUR_EFFECTS = (
    _effect("Roar", "Roar", edition="suite", controls=(
        trim("Drive", 24, "Input_InputGain"),
        normalised(amount("Tone Amt", 0, "Input_ToneAmount", low=-100)),
        hz("Tone Freq", 80, 2000, 180, "Input_ToneFrequency"),
        switch("Color On", False, "Input_ColorOn"),
        amount("Blend", 50, "Input_Blend"),
        hz("Low Mid X-Over", 20, 5000, 200, "Input_LowMidCrossover"),
        hz("Mid High X-Over", 200, 18000, 2000, "Input_MidHighCrossover"),
        *_roar_stages(),
        amount("Fb Amt|Feedback", 0, "Feedback_FeedbackAmount"),
        amount("Comp Amt", 25, "Output_CompressionAmount"),
        gain("Output", curves.linear(-48, 12, curves.decibels, raw=(0, 1)), 0, "Output_OutputGain"),
        mix(saved="Output_DryWet"),
    )),
    _effect("Overdrive", "Overdrive", edition="standard", controls=(
        hz("Filter Freq", 50, 20000, 1250, "MidFreq"),
        number("Filter Width", 0.5, 9, 6.5, "BandWidth"),
        *(_percentage(name, saved=name.replace("/", "")) for name in ("Drive", "Dry/Wet", "Tone")),
        amount("Preserve Dynamics", 50, "PreserveDynamics"),
    )),
    _effect("Pedal", "Pedal", edition="suite", controls=(
        choice("Type", "Overdrive|Distortion|Fuzz", 0, "Type"),
        amount("Gain", 0, "Gain"),
        db("Output", -20, 20, 0, "Output"),
        *(amount(name, 0, name, low=-100) for name in ("Bass", "Mid", "Treble")),
        choice("Mid Freq", "Low|Mid|High", 1, "MidFreq"),
        switch("Sub", False, "Sub"),
        mix(),
    )),
    _effect("Dynamic Tube", "Tube", edition="standard", controls=(
        mix(),
        db("Drive", -15, 15, 0, "PreDrive"),
        db("Output", -15, 15, 0, "PostDrive"),
        amount("Bias", 0, "Bias"),
        amount("Envelope", 0, "AutoBias", -300, 300),
        ms("Attack", 1, 400, 5, "AutoBiasAttack"),
        ms("Release", 1, 1500, 35, "AutoBiasRelease"),
        number("Tone", -1, 1, 0, "Tone"),
        choice("Tube Type", "A|B|C", 0, "Type"),
    )),
    _effect("Cabinet", "Cabinet", edition="suite", controls=(
        choice("Cabinet Type", "1x12|2x12|4x12|4x10|4x10 Bass", 0, "CabinetType"),
        choice("Microphone Type", "Condenser|Dynamic", 0, "MicrophoneTypeSwitch"),
        choice("Microphone Position", "Near On-Axis|Near Off-Axis|Far", 0, "MicrophonePosition"),
        switch("Dual Mono", False, "DualMono"),
        mix(),
    )),
    _effect("Redux", "Redux2", controls=(
        hz("Sample Rate", 20, 40000, 40000, "SampleRate"),
        amount("Jitter", 0, "Jitter"),
        count("Bit Depth", 1, 16, 16, "BitDepth"),
        amount("Quantizer Shape", 0, "QuantizerShape"),
        switch("DC Shift", False, "QuantizerDcShift"),
        switch("Pre-Filter On", False, "EnablePreFilter"),
        switch("Post-Filter On", False, "EnablePostFilter"),
        normalised(number("Post-Filter", -4, 4, 0, "PostFilterValue")),
        mix(),
    )),
    _effect("Erosion", "Erosion", controls=(
        choice("Mode", "Noise|Wide Noise|Sine", 2, "Mode"),
        hz("Frequency", 300, 18000, 5450, "Freq"),
        normalised(number("Amount", 0, 200, 0, "Amplitude")),
        Control("Width", curves.exponential(0.1, 2.5), 0.3, "BandQ"),
    )),
    _effect("Phaser-Flanger", "PhaserNew", controls=(
        amount("Amount", 100, "Modulation_Amount"),
        switch("Mod Sync", True, "Modulation_Sync"),
        stepped("Mod Rate", RATES, 4, "Modulation_SyncedRate"),
        hz("Mod Freq", 0.01, 40, 0.2, "Modulation_Frequency"),
        choice("Mode", "Phaser|Flanger|Doubler", 0, "Mode"),
        count("Notches", 1, 42, 4, "Notches"),
        in_seconds(ms("Flange Time", 0.1, 20, 2.5, "FlangerDelayTime")),
        in_seconds(ms("Doubler Time", 20, 150, 80, "DoublerDelayTime")),
        hz("Center Freq", 70, 18500, 1000, "CenterFrequency"),
        amount("Spread", 50, "Spread"),
        normalised(amount("Feedback", 0, "Feedback", high=99)),
        amount("Warmth", 0, "Warmth"),
        gain("Output Gain", curves.amplitude(6, 2), 0, "OutputGain"),
        mix(),
    )),
    _effect("Beat Repeat", "BeatRepeat", controls=(
        amount("Chance", 100, "Chance"),
        stepped("Interval", "1/32|1/16|1/8|1/4|1/2|1 Bar|2 Bars|4 Bars", 5, "Interval"),
        count("Offset", 0, 15, 0, "Offset", "/16"),
        stepped("Grid", "1/256|1/128|1/96|1/64|1/48|1/32|1/24|1/16|1/12|1/8|1/6|1/4|1/3|1/2|3/4|1 Bar", 7, "Grid"),
        switch("Block Triplets", False, "BlockTripplets"),
        count("Variation", 0, 10, 0, "GridChance"),
        amount("Decay", 0, "DampVolume"),
        amount("Pitch Decay", 0, "DampPitch"),
        gain("Volume", curves.VOLUME, 0, "WetLevel"),
    )),
    _effect("Filter Delay", "FilterDelay", edition="standard", controls=(
        *_filtered_delays(),
        gain("Dry", curves.SEND, -5, "DryVolume"),
    )),
    _effect("Grain Delay", "GrainDelay", controls=(
        ms("Spray", 0, 500, 0, "Spray", exponent=3),
        hz("Frequency", 1, 150, 60, "Freq"),
        number("Pitch", -36, 12, 0, "Pitch"),
        amount("Feedback", 0, "Feedback", high=95),
        amount("DryWet", 100, "NewDryWet"),
        ms("Time Delay", 1, 128, 40, "MsDelay"),
    )),
    _effect("Multiband Dynamics", "MultibandDynamics", edition="standard", controls=(
        Control("Low-Mid Crossover", curves.decades(30, 3000, curves.hertz), 120, "SplitLowMid"),
        Control("Mid-High Crossover", curves.decades(300, 15000, curves.hertz), 2500, "SplitMidHigh"),
        switch("Soft Knee On/Off", True, "SoftKnee"),
        choice("Peak/RMS Mode", "RMS|Peak", 0, "EnvelopeIsPeak"),
        db("Master Output", -24, 24, 0, "OutputGain"),
        amount("Amount", 100, "GlobalAmount"),
        *_dynamics_bands(),
        *SIDECHAIN,
    )),
    _effect("Spectrum", "SpectrumAnalyzer", edition="standard"),
    _effect("Tuner", "Tuner"),
)  # fmt: skip
