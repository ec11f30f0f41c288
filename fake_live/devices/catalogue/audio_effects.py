"""Live's audio effects.

Names follow Ableton's own bank definitions and dumps of Live 12.4. Display ranges come from real Set files wherever a
control has a saved path. Approximations: the other ranges, most defaults, the wording of some choices, and every raw
curve except EQ Eight's frequency, Utility's gain and width, and Compressor's threshold and ratio.
"""

import math
from collections.abc import Iterator
from functools import partial

from .. import curves
from ..curves import SILENCE, VOLUME, Curve
from .controls import (
    CIRCUITS,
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

_BAND_TYPES = "High Pass 48dB|High Pass 12dB|Low Shelf|Bell|Notch|High Shelf|Low Pass 12dB|Low Pass 48dB"
_BANDS = ((2, 30), (3, 200), (3, 1000), (5, 5000), (3, 100), (3, 10000), (3, 5000), (6, 18000))
_NO_RATIO = 1000.0
_RATIO = Curve(
    0,
    1,
    lambda v: 1 / max(1 - v, 1 / _NO_RATIO),
    lambda x: 1 - 1 / x,
    lambda x: "inf : 1" if x >= _NO_RATIO else f"{curves.digits(x)} : 1",
)
_UTILITY_GAIN = Curve(-1, 1, lambda v: 35 * v if v > -1 else SILENCE, lambda x: max(x / 35, -1), curves.level)
_UTILITY_WIDTH = Curve(0, 2, lambda v: 100 * v * v, lambda x: math.sqrt(x / 100), curves.percent)
_OUTPUT = "Output Gain|Output"
SIDECHAIN = (
    switch("S/C On", False, "SideChain/OnOff"),
    gain("S/C Gain", curves.fader(24), 0, "SideChain/RoutedInput/Volume"),
    amount("S/C Mix", 100, "SideChain/DryWet"),
)


def mix(default: float = 100, saved: str = "DryWet") -> Control:
    return amount("Dry/Wet", default, saved)


def _bands() -> Iterator[Control]:
    for band, (shape, frequency) in enumerate(_BANDS, 1):
        for side in "AB":
            saved = f"Bands.{band - 1}/Parameter{side}/"
            yield switch(f"{band} Filter On {side}", band <= 4, saved + "IsOn")
            yield choice(f"{band} Filter Type {side}", _BAND_TYPES, shape, saved + "Mode")
            yield hz(f"{band} Frequency {side}", 10, 22000, frequency, saved + "Freq")
            yield db(f"{band} Gain {side}", -15, 15, 0, saved + "Gain")
            yield Control(f"{band} Resonance {side}|{band} Q {side}", curves.exponential(0.1, 18), 0.7071, saved + "Q")


def _sidechain_eq(saved: str) -> Iterator[Control]:
    yield switch("S/C EQ On", False, saved + "On")
    yield choice("S/C EQ Type", "Low Shelf|Bell|High Shelf|Low pass|Band pass|High pass", 5, saved + "Mode")
    yield hz("S/C EQ Freq", 30, 15000, 200, saved + "Freq")
    yield Control("S/C EQ Q", curves.exponential(0.1, 12), 0.7071, saved + "Q")
    yield db("S/C EQ Gain", -15, 15, 0, saved + "Gain")


def _delay_lines() -> Iterator[Control]:
    for side in "LR":
        yield switch(f"{side} Sync", True, f"DelayLine_Sync{side}")
        yield in_seconds(ms(f"{side} Time", 1, 5000, 375, f"DelayLine_Time{side}", exponent=5))
        yield choice(f"{side} 16th", "1|2|3|4|5|6|8|16", 2, f"DelayLine_SyncedSixteenth{side}")
        yield normalised(amount(f"{side} Offset", 0, f"DelayLine_Offset{side}", -33.3, 33.3))


def _echo_lines() -> Iterator[Control]:
    for side in "LR":
        yield switch(f"{side} Sync", True, f"Delay_Sync{side}")
        yield in_seconds(ms(f"{side} Time", 1, 2500, 375, f"Delay_Time{side}"))
        yield count(f"{side} 16th", 1, 16, 3, f"Delay_SyncedSixteenth{side}")
        yield choice(f"{side} Sync Mode", "Notes|Triplet|Dotted|16th", 2, f"Delay_SyncMode{side}")


def _from_note(note: float) -> float:
    return 440 * math.pow(2, (note - 69) / 12)


_CUTOFF_NOTES = Curve(20, 135, _from_note, lambda x: 69 + 12 * math.log2(x / 440), curves.hertz)

_TONE = (
    _effect("EQ Eight", "Eq8", edition="standard", controls=(
        db(_OUTPUT, -12, 12, 0, "GlobalGain"),
        amount("Scale", 100, "Scale", -200, 200),
        switch("Adaptive Q", True, "AdaptiveQ"),
        *_bands(),
    )),
    _effect("EQ Three", "FilterEQ3", controls=(
        *(gain(name, VOLUME, 0, name) for name in ("GainLo", "GainMid", "GainHi")),
        hz("FreqLo", 50, 5000, 250, "FreqLo"),
        hz("FreqHi", 200, 18000, 2500, "FreqHi"),
        *(switch(name, True, name) for name in ("LowOn", "MidOn", "HighOn")),
        choice("Slope", "24|48", 1, "Slope"),
    )),
    _effect("Channel EQ", "ChannelEq", controls=(
        switch("Highpass On", False, "HighpassOn"),
        trim("Low Gain", 15, "LowShelfGain"),
        trim("Mid Gain", 12, "MidGain"),
        hz("Mid Freq", 120, 7500, 1500, "MidFrequency"),
        trim("High Gain", 15, "HighShelfGain"),
        trim("Gain|Output", 12, "Gain"),
    )),
    _effect("Auto Filter", "AutoFilter", until=(12, 2), controls=(
        choice("Filter Type", FILTER_TYPES, 0, "FilterType"),
        choice("Filter Circuit - LP/HP", CIRCUITS, 0, "CircuitLpHp"),
        choice("Slope", "12 dB|24 dB", 1, "Slope"),
        Control("Frequency", _CUTOFF_NOTES, 19900, "Cutoff", _from_note),
        amount("Resonance", 0, "Resonance", high=125),
        db("Drive", 0, 24, 0, "Drive"),
        number("Env. Modulation", -127, 127, 0, "ModHub"),
        ms("Env. Attack", 0.1, 30, 6, "Attack"),
        ms("Env. Release", 0.1, 400, 200, "Release"),
        number("LFO Amount", 0, 30, 0, "LfoAmount"),
        hz("LFO Frequency", 0.01, 10, 0.11, "Lfo/Frequency"),
        choice("LFO Sync", "Free|Sync", 0, "Lfo/RateType"),
        stepped("LFO Sync Rate", RATES, 4, "Lfo/BeatRate"),
        *SIDECHAIN,
    )),
    _effect("Auto Filter", "AutoFilter2", since=(12, 2), controls=(
        hz("Frequency", 20, 20000, 10000, "Filter_Frequency"),
        amount("Resonance", 0, "Filter_Resonance"),
        amount("Filter Morph", 0, "Filter_Morph"),
        choice("Filter Type", "Low-pass|High-pass|Band-pass|Notch|Morph|DJ|Comb|Resampling|Notch + LP|Vowel",
               0, "Filter_Type"),
        amount("Drive", 0, "Filter_Drive"),
        amount("LFO Amount", 0, "Lfo_Amount"),
        hz("LFO Freq", 0.1, 60, 1, "Lfo_Frequency"),
        mix(),
    )),
    _effect("Saturator", "Saturator", controls=(
        normalised(db("Drive", -36, 36, 0, "PreDrive")),
        choice("Type", "Analog Clip|Soft Sine|Bass Shaper|Medium Curve|Hard Curve|Sinoid Fold|Digital Clip|Waveshaper",
               0, "Type"),
        switch("Color", True, "ColorOn"),
        normalised(db("Color Amt Low", -36, 36, 0, "BaseDrive")),
        hz("Color Freq", 30, 18500, 1000, "ColorFrequency"),
        amount("Color Width", 30, "ColorWidth"),
        normalised(db("Color Amt Hi", -24, 24, 0, "ColorDepth")),
        normalised(db("Output", -36, 0, 0, "PostDrive")),
        mix(),
    )),
    _effect("Drum Buss", "DrumBuss", edition="standard", controls=(
        switch("Compressor On", False, "EnableCompression"),
        amount("Drive", 20, "DriveAmount"),
        choice("Drive Type", "Soft|Medium|Hard", 0, "DriveType"),
        amount("Crunch", 0, "CrunchAmount"),
        hz("Damping Freq", 500, 20000, 9200, "DampingFrequency"),
        number("Transients", -1, 1, 0, "TransientShaping"),
        hz("Boom Freq", 30, 90, 50, "BoomFrequency"),
        amount("Boom Amt", 0, "BoomAmount"),
        amount("Boom Decay", 100, "BoomDecay"),
        switch("Boom Audition", False, "BoomAudition"),
        gain("Trim", curves.SEND, 0, "InputTrim"),
        gain(_OUTPUT, curves.linear(-40, 3, curves.decibels, raw=(0, 1)), 0, "OutputGain"),
        mix(),
    )),
    _effect("Amp", "Amp", edition="suite", controls=(
        choice("Amp Type", "Clean|Boost|Blues|Rock|Lead|Heavy|Bass", 0, "AmpType"),
        *(normalised(number(name, 0, 10, 5, name)) for name in ("Bass", "Middle", "Treble", "Presence", "Gain")),
        normalised(number("Volume", 0, 10, 9, "Volume")),
        switch("Dual Mono", False, "DualMono"),
        mix(),
    )),
    _effect("Utility", "StereoGain", controls=(
        switch("Left Inv", False, "PhaseInvertL"),
        switch("Right Inv", False, "PhaseInvertR"),
        choice("Channel Mode", "Left|Stereo|Right|Swap", 1, "ChannelMode"),
        Control("Stereo Width", _UTILITY_WIDTH, 100, "StereoWidth", lambda width: 100 * width),
        switch("Mono", False, "Mono"),
        switch("Bass Mono", False, "BassMono"),
        hz("Bass Freq", 50, 500, 120, "BassMonoFrequency"),
        pan("Balance", "Balance"),
        gain("Gain|Output", _UTILITY_GAIN, 0, "Gain"),
        switch("Mute", False, "Mute"),
        switch("DC Filter", False, "DcFilter"),
    )),
)  # fmt: skip

_DYNAMICS = (
    _effect("Compressor", "Compressor2", controls=(
        gain("Threshold", VOLUME, 0, "Threshold"),
        Control("Ratio", _RATIO, 4, "Ratio"),
        Control("Expansion Ratio", curves.linear(1, 2, "1 : {:.2f}".format), 1.15, "ExpansionRatio"),
        ms("Attack", 0.01, 1000, 1, "Attack"),
        ms("Release", 1, 3000, 30, "Release"),
        switch("Auto Release On/Off", False, "AutoReleaseControlOnOff"),
        db(_OUTPUT, -36, 36, 0, "Gain"),
        switch("Makeup", False, "GainCompensation"),
        mix(),
        choice("Model", "Peak|RMS|Expand", 1, "Model"),
        choice("Env Mode", "Lin|Log", 1, "LogEnvelope"),
        db("Knee", 0, 18, 6, "Knee"),
        choice("LookAhead", "0 ms|1 ms|10 ms", 0, "LookAhead"),
        switch("S/C Listen", False, "SideListen"),
        *_sidechain_eq("SideChainEq_"),
        *SIDECHAIN,
    )),
    _effect("Glue Compressor", "GlueCompressor", edition="standard", controls=(
        db("Threshold", -40, 0, 0, "Threshold"),
        db("Range", 0, 70, 70, "Range"),
        db("Makeup|Output", 0, 20, 0, "Makeup"),
        stepped("Attack", ".01|.1|.3|1|3|10|30", 3, "Attack"),
        stepped("Ratio", "2|4|10", 1, "Ratio"),
        stepped("Release", ".1|.2|.4|.6|.8|1.2|A", 3, "Release"),
        mix(),
        switch("Peak Clip In", False, "PeakClipIn"),
        *SIDECHAIN,
        *_sidechain_eq("SideChainEq/"),
    )),
    _effect("Limiter", "Limiter", controls=(
        normalised(db("Gain|Input Gain", -24, 24, 0, "Gain")),
        normalised(db("Ceiling", -24, 0, -0.3, "Ceiling")),
        ms("Release time|Release", 0.01, 3000, 100, "Release"),
        switch("Auto", True, "AutoRelease"),
        choice("Lookahead", "1.5 ms|3 ms|6 ms", 1, "Lookahead"),
        choice("Mode", "Standard|Soft Clip|True Peak", 0, "Mode"),
        switch("Maximize On", False, "Maximize"),
    )),
    _effect("Gate", "Gate", controls=(
        gain("Threshold", VOLUME, -12, "Threshold"),
        Control("Attack", curves.linear(0.02, 150, curves.milliseconds), 3.5, "Attack"),
        ms("Hold", 1, 1500, 10, "Hold"),
        ms("Release", 0.1, 3000, 15, "Release"),
        db("Return", 0, 24, 3, "Return"),
        db("Floor", -75, 0, -40, "Gain"),
        choice("FlipMode", "Normal|Flip", 0, "FlipMode"),
        choice("LookAhead", "0 ms|1.5 ms|10 ms", 1, "LookAhead"),
        *SIDECHAIN,
    )),
)  # fmt: skip

_SPACE = (
    _effect("Reverb", "Reverb", controls=(
        ms("Predelay", 0.5, 250, 2.5, "PreDelay"),
        hz("In Filter Freq|Input Freq", 50, 18000, 830, "BandFreq"),
        number("In Filter Width|Input Width", 0.5, 9, 5.85, "BandWidth"),
        switch("ER Spin On", True, "SpinOn"),
        hz("ER Spin Rate", 0.074, 1.3, 0.3, "EarlyReflectModFreq"),
        number("ER Shape", 0, 1, 0.5, "DiffuseDelay"),
        hz("HiFilter Freq|Diff. Hi Freq", 20, 16000, 4500, "ShelfHiFreq"),
        hz("LowShelf Freq|Diff. Lo Freq", 20, 15000, 90, "ShelfLoFreq"),
        switch("Chorus On", True, "ChorusOn"),
        ms("Decay Time", 200, 60000, 1200, "DecayTime"),
        amount("Diffusion", 60, "AllPassGain"),
        amount("Scale", 40, "AllPassSize"),
        switch("Freeze On", False, "FreezeOn"),
        Control("Room Size", curves.exponential(0.222, 500), 100, "RoomSize"),
        normalised(number("Stereo Image", 0, 120, 100, "StereoSeparation")),
        choice("Density", "Sparse|Low|Mid|High", 3, "RoomType"),
        gain("Reflect Level", curves.linear(-30, 6, curves.decibels, raw=(0, 1)), 0, "MixReflect"),
        gain("Diffuse Level", curves.linear(-30, 6, curves.decibels, raw=(0, 1)), 0, "MixDiffuse"),
        mix(55, "MixDirect"),
    )),
    _effect("Hybrid Reverb", "Hybrid", edition="suite", controls=(
        in_seconds(ms("P.Dly Time", 0, 4000, 10, "PreDelay_Time", exponent=3)),
        in_seconds(ms("Decay", 100, 60000, 3500, "Algorithm_Decay", exponent=3.6)),
        *(amount(name, 50, f"Algorithm_{name}") for name in ("Size", "Damping", "Modulation")),
        hz("EQ Low Freq", 20, 20000, 80, "Eq_LowBandFrequency"),
        hz("EQ High Freq", 20, 20000, 5000, "Eq_HighBandFrequency"),
        mix(50),
    )),
    _effect("Delay", "Delay", controls=(
        choice("Delay Mode", "Repitch|Fade|Jump", 0, "DelayLine_SmoothingMode"),
        switch("Link", True, "DelayLine_Link"),
        switch("Ping Pong", False, "DelayLine_PingPong"),
        *_delay_lines(),
        normalised(amount("Feedback", 50, "Feedback", high=95)),
        switch("Freeze", False, "Freeze"),
        switch("Filter On", True, "Filter_On"),
        hz("Filter Freq", 50, 18000, 1000, "Filter_Frequency"),
        normalised(number("Filter Width", 0.5, 9, 8, "Filter_Bandwidth")),
        hz("Mod Freq|LFO Freq", 0.01, 40, 0.5, "Modulation_Frequency"),
        amount("Dly < Mod|LFO > Delay", 0, "Modulation_AmountTime"),
        mix(50),
    )),
    _effect("Echo", "Echo", edition="suite", controls=(
        *_echo_lines(),
        switch("Link", True, "Delay_TimeLink"),
        normalised(amount("Feedback", 50, "Feedback", high=150)),
        choice("Channel Mode", "Stereo|Ping Pong|Mid/Side", 0, "ChannelMode"),
        normalised(db("Input Gain", -40, 40, 0, "InputGain")),
        gain(_OUTPUT, curves.fader(12), 0, "OutputGain"),
        switch("Filter On", True, "Filter_On"),
        hz("HP Freq", 20, 20000, 50, "Filter_HighPassFrequency"),
        hz("LP Freq", 20, 20000, 5000, "Filter_LowPassFrequency"),
        amount("Reverb Level", 0, "Reverb_Level"),
        amount("Reverb Decay", 50, "Reverb_Decay"),
        normalised(amount("Stereo Width", 100, "StereoWidth", high=200)),
        amount("Dry Wet", 70, "DryWet"),
    )),
    _effect("Chorus-Ensemble", "Chorus2", controls=(
        choice("Mode", "Classic|Ensemble|Vibrato", 0, "Mode"),
        hz("Rate", 0.1, 15, 0.9, "Rate"),
        amount("Amount", 50, "Amount"),
        amount("Feedback", 0, "Feedback"),
        normalised(amount("Width", 100, "Width", high=200)),
        amount("Warmth", 0, "Warmth"),
        gain("Gain|Output", curves.amplitude(6, 2), 0, "OutputGain"),
        mix(50),
    )),
    _effect("Auto Pan", "AutoPan", until=(12, 3), controls=(
        choice("LFO Type", "Frequency|Beats", 0, "Lfo/RateType"),
        amount("Amount", 0, "Lfo/LfoAmount"),
        hz("Frequency", 0.05, 90, 1, "Lfo/Frequency"),
        stepped("Sync Rate", RATES, 4, "Lfo/BeatRate"),
        number("Phase", 0, 360, 180, "Lfo/Phase", "°"),
        choice("Waveform", "Sine|Triangle|SawDown|S&H Width", 0, "Lfo/Type"),
        amount("Shape", 0, "Lfo/LfoShape"),
        switch("Invert", False, "Lfo/LfoInvert"),
    )),
    _effect("Auto Pan-Tremolo", "AutoPan2", since=(12, 3), controls=(
        choice("Mode", "Panning|Tremolo"),
        amount("Amount"),
        hz("Frequency", 0.1, 60, 1),
        stepped("Rate", RATES, 9),
        normalised(number("Phase", 0, 360, 180, unit="°")),
        switch("Invert"),
    )),
)  # fmt: skip

AUDIO_EFFECTS = (*_TONE, *_DYNAMICS, *_SPACE)
