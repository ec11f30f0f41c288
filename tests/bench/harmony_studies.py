"""Generated exercises with known chords and keys: the short loops, arpeggios and waltzes that the songs lack."""

import random

from LiveSmith.music.harmony.beats import pulse
from LiveSmith.music.harmony.chords import spell_chord
from LiveSmith.music.harmony.scales import Key
from LiveSmith.music.notes import Note
from LiveSmith.music.time import bar_length
from tests.bench.harmony_songs import Label, Song

# Semitones above the tonic, the triad and the seventh chord; the tonic first, and commoner chords more than once.
DEGREES = {
    "major": [(0, "", "maj7"), (2, "m", "m7"), (4, "m", "m7"), *[(5, "", "maj7"), (7, "", "7"), (9, "m", "m7")] * 2],
    "minor": [(0, "m", "m7"), (2, "dim", "m7b5"), (3, "", "maj7"), (7, "", "7"), (7, "m", "m7"), (10, "", "7")]
    + [(5, "m", "m7"), (8, "", "maj7")] * 2,
}


def studies(count, seed):
    rng = random.Random(seed)
    return [_study(rng) for _ in range(count)]


def melodies(count, seed):
    """Unaccompanied lines that wander from the tonic chord to the tonic or run along the scale, with no chords."""
    rng = random.Random(seed)
    songs = []
    for _ in range(count):
        key = Key(rng.randrange(12), rng.choice(list(DEGREES)))
        line = [rng.choice([0, 0, 2, 4])]
        for _ in range(rng.choice([7, 15, 31])):
            line.append(rng.choice([0, 2, 4, 7]) if rng.random() < 0.3 else line[-1] + rng.choice([-1, 1]))
        line[-1] = rng.choice([0, 0, 0, line[-1]])
        if rng.random() < 0.2:
            line = list(range(rng.choice([5, 8, 8, 15])))[:: rng.choice([1, -1])]
        pitches = [60 + key.tonic + step // 7 * 12 + key.intervals[step % 7] for step in line]
        length = rng.choice([0.5, 1])
        songs.append(Song(0, [Note(pitch, i * length, length) for i, pitch in enumerate(pitches)], (4, 4), [], key))
    return songs


def _study(rng):
    key = Key(rng.randrange(12), rng.choice(list(DEGREES)))
    meter = rng.choice([(4, 4), (4, 4), (3, 4), (6, 8)])
    length = bar_length(meter) / (rng.choice([1, 1, 2]) if meter == (4, 4) else 1)
    degrees = [rng.choice(DEGREES[key.mode]) for _ in range(rng.choice([4, 4, 8]))]
    tonic, dominant = DEGREES[key.mode][0], (7, "", "7")
    form = rng.random()
    if form < 0.7:
        degrees[0] = tonic
    if form > 0.55:
        degrees[-2:] = rng.choice([[dominant, tonic], [dominant, tonic], [tonic, tonic], [degrees[-2], tonic]])
    sevenths, texture = rng.choice([0, 0, 0.5, 1]), rng.choice([_arpeggio, _arpeggio, _oom_pah, _tune, _walk, _walk])
    style, notes, labels = rng.random(), [], []
    for index, (degree, triad, seventh) in enumerate(degrees):
        chord = spell_chord(key.tonic + degree, seventh if rng.random() < sevenths else triad, key)
        pitches = [48 + chord.root + interval for interval in chord.intervals]
        played = texture(pitches, length, pulse(meter), key, random.Random(style), rng)
        notes += [Note(pitch, index * length + start, duration) for pitch, start, duration in played]
        labels.append(Label(index * length, (index + 1) * length, chord.root, chord.pitch_classes, chord.quality))
    return Song(0, sorted(notes, key=lambda note: (note.start, note.pitch)), meter, labels, key)


def _arpeggio(pitches, length, unit, key, style, rng):
    step = style.choice([step for step in (0.25, 0.5, 0.5, 1) if length / step >= 4 and unit % step == 0])
    rising = [*pitches, pitches[0] + 12]
    order = style.choice([pitches, rising, rising + rising[-2:0:-1], rising[::-1], [pitches[0], *pitches[:0:-1]]])
    octave, gate = style.choice([0, 12]), style.choice([0.5, 0.9, 1])
    return [(order[i % len(order)] + octave, i * step, step * gate) for i in range(int(length / step))]


def _oom_pah(pitches, length, unit, key, style, rng):
    step, gate = 1 if unit == 1 else 0.5, style.choice([0.5, 1])
    stabs = [(pitch + 12, i * step, step * gate) for i in range(1, int(length / step)) for pitch in pitches[1:]]
    return [(pitches[0] - 12, 0, style.choice([step, length])), *stabs]


def _tune(pitches, length, unit, key, style, rng):
    scale = [pitch for pitch in range(72, 85) if pitch % 12 in key.pitch_classes]
    tones = [pitch for pitch in scale if any((pitch - tone) % 12 == 0 for tone in pitches)]
    melody = [(rng.choice(scale if i % 2 else tones), i / 2, 0.5) for i in range(int(length * 2))]
    return [(pitch, 0, length) for pitch in pitches] + melody


def _walk(pitches, length, unit, key, style, rng):
    line = [pitches[0], *rng.choices(pitches, k=2), pitches[0] + rng.choice([-2, -1, 1, *range(-4, 9)])]
    bass = [(line[i] - 12, i * unit, unit) for i in range(int(length / unit))]
    floor = style.randrange(52, 64)
    voicing = [floor + (pitch - floor) % 12 for pitch in pitches[style.choice([0, 1]) :]]
    voicing[-1] += style.choice([0, 12])
    return [(pitch, 0, length) for pitch in voicing] + bass
