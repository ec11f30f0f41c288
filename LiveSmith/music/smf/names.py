"""General MIDI's names for programs, drums and controllers."""

_INSTRUMENTS = """\
Grand Piano,Bright Piano,Electric Grand,Honky-tonk Piano,Electric Piano 1,Electric Piano 2,Harpsichord,Clavinet
Celesta,Glockenspiel,Music Box,Vibraphone,Marimba,Xylophone,Tubular Bells,Dulcimer
Drawbar Organ,Percussive Organ,Rock Organ,Church Organ,Reed Organ,Accordion,Harmonica,Tango Accordion
Nylon Guitar,Steel Guitar,Jazz Guitar,Clean Guitar,Muted Guitar,Overdriven Guitar,Distortion Guitar,Guitar Harmonics
Acoustic Bass,Finger Bass,Picked Bass,Fretless Bass,Slap Bass 1,Slap Bass 2,Synth Bass 1,Synth Bass 2
Violin,Viola,Cello,Contrabass,Tremolo Strings,Pizzicato Strings,Harp,Timpani
Strings 1,Strings 2,Synth Strings 1,Synth Strings 2,Choir Aahs,Voice Oohs,Synth Voice,Orchestra Hit
Trumpet,Trombone,Tuba,Muted Trumpet,French Horn,Brass Section,Synth Brass 1,Synth Brass 2
Soprano Sax,Alto Sax,Tenor Sax,Baritone Sax,Oboe,English Horn,Bassoon,Clarinet
Piccolo,Flute,Recorder,Pan Flute,Blown Bottle,Shakuhachi,Whistle,Ocarina
Square Lead,Saw Lead,Calliope Lead,Chiff Lead,Charang Lead,Voice Lead,Fifths Lead,Bass and Lead
New Age Pad,Warm Pad,Polysynth Pad,Choir Pad,Bowed Pad,Metallic Pad,Halo Pad,Sweep Pad
Rain,Soundtrack,Crystal,Atmosphere,Brightness,Goblins,Echoes,Sci-fi
Sitar,Banjo,Shamisen,Koto,Kalimba,Bagpipe,Fiddle,Shanai
Tinkle Bell,Agogo,Steel Drums,Woodblock,Taiko,Melodic Tom,Synth Drum,Reverse Cymbal
Fret Noise,Breath Noise,Seashore,Bird Tweet,Telephone,Helicopter,Applause,Gunshot"""
_DRUMS = """\
Low Kick,Kick,Rim,Snare,Clap,Electric Snare,Low Floor Tom,Closed Hat,High Floor Tom,Pedal Hat,Low Tom,Open Hat
Low Mid Tom,High Mid Tom,Crash,High Tom,Ride,China,Ride Bell,Tambourine,Splash,Cowbell,Crash 2,Vibraslap,Ride 2
High Bongo,Low Bongo,Muted Conga,High Conga,Low Conga,High Timbale,Low Timbale,High Agogo,Low Agogo,Cabasa,Maracas
Short Whistle,Long Whistle,Short Guiro,Long Guiro,Claves,High Woodblock,Low Woodblock,Muted Cuica,Open Cuica
Muted Triangle,Open Triangle"""

DRUMS = dict(enumerate(_DRUMS.replace("\n", ",").split(","), 35))
CONTROLLERS = {
    0: "bank",
    1: "modulation",
    2: "breath",
    4: "foot",
    5: "portamento time",
    7: "volume",
    10: "pan",
    11: "expression",
    64: "sustain pedal",
    65: "portamento",
    66: "sostenuto",
    67: "soft pedal",
    71: "resonance",
    74: "brightness",
    91: "reverb",
    93: "chorus",
}
_PROGRAMS = _INSTRUMENTS.replace("\n", ",").split(",")


def instrument(program: int) -> str:
    return _PROGRAMS[program]
