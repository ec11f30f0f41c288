"""Live's MIDI effects. Names follow Ableton's bank definitions; ranges other than Chord's are approximations."""

from functools import partial

from .controls import Model, Role, amount, choice, count, ms, number, semitones, stepped, switch

_effect = partial(Model, role=Role.MIDI_EFFECT)

NOTE_NAMES = "C|C#|D|D#|E|F|F#|G|G#|A|A#|B"
_STYLES = (
    "Up|Down|UpDown|DownUp|Up & Down|Down & Up|Converge|Diverge|Con & Diverge|Pinky Up|Pinky UpDown|Thumb Up|"
    "Thumb UpDown|Play Order|Chord Trigger|Random|Random Other|Random Once"
)
_KEY_RANGE = (count("Lowest", 0, 127), count("Range", 0, 127, 127))

MIDI_EFFECTS = (
    _effect("Arpeggiator", "MidiArpeggiator", controls=(
        choice("Style", _STYLES),
        count("Offset", 0, 8),
        switch("Sync On", True),
        stepped("Synced Rate", "1/128|1/96|1/64|1/48|1/32|1/24|1/16|1/12|1/8|1/6|1/4|1/3|1/2|1/1", 8),
        choice("Groove", "Straight|Swing 8|Swing 16|Swing 32"),
        ms("Free Rate", 10, 1000, 100),
        number("Gate", 1, 200, 50, unit=" %"),
        choice("Retrigger Mode", "Off|Note|Beat"),
        switch("Hold On"),
        count("Transp. Steps", 0, 8),
        count("Transp. Dist.", -24, 24, 12, unit=" st"),
    )),
    _effect("Chord", "MidiChord", controls=(
        *(semitones(f"Shift{n}", 36, f"Shift{n}") for n in range(1, 7)),
        *(amount(f"Velocity{n}", 100, f"Velocity{n}", 1, 200) for n in range(1, 7)),
    )),
    _effect("Scale", "MidiScale", controls=(choice("Base", NOTE_NAMES), semitones("Transpose", 36), *_KEY_RANGE)),
    _effect("Pitch", "MidiPitcher", controls=(semitones("Pitch", 128), *_KEY_RANGE)),
    _effect("Velocity", "MidiVelocity", controls=(
        number("Drive", -1, 1),
        number("Compand", -1, 1),
        count("Random", 0, 64),
        choice("Mode", "Clip|Gate|Fixed"),
        count("Out Hi", 0, 127, 127),
        count("Out Low", 0, 127, 1),
        *_KEY_RANGE,
    )),
)  # fmt: skip
