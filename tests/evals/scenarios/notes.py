"""Held out: writing and changing notes, in common and odd meters."""

from functools import partial

from tests.evals import sets
from tests.evals.scenario import classes, every, new_clips, onsets, paired, same, scenario, sounding
from tests.evals.sets import CLOSED_HAT, KICK, SNARE, clip, drums, midi, song
from tests.studio import step

held_out = partial(scenario, part="held_out")


@held_out(
    "seven-eight-beat",
    words="2 bar beat grouped 2+2+3: kick starts the first two groups, snare starts the last, closed hat on every 8th",
    set_file=song(drums(), meter=(7, 8)),
    may=new_clips("Drums"),
    right=[step("add_clip", "Drums", notes="1-2| Kick: 1 3\n1-2| Snare: 5\n1-2| Closed Hat: /8 xxxxxxx")],
    wrong=[step("add_clip", "Drums", notes="1-2| Kick: 1 4\n1-2| Snare: 6\n1-2| Closed Hat: /8 xxxxxxx")],
)
def _(o):
    made = o.new_clip("Drums")
    same(made.length, 7, "the length in quarter notes")
    expected = [[0, 1, 3.5, 4.5], [2, 5.5], every(0.5, 7)]
    same([onsets(made.played(), pad) for pad in (KICK, SNARE, CLOSED_HAT)], expected, "kicks, snares and hats")
    same(len(made.played()), 20, "the number of hits")


_WALTZ = [("G1", "G2-B2-D3"), ("E1", "G2-B2-E3"), ("C2", "G2-C3-E3"), ("D2", "F#2-A2-D3")]


@held_out(
    "waltz",
    words="Oom-pah-pah waltz on the piano: G, Em, C, D, a bar each. Low root on 1, the triad on 2 and 3.",
    set_file=song(midi("Piano"), meter=(3, 4)),
    may=new_clips("Piano"),
    right=[step("add_clip", "Piano", notes="1| /4 " + " | ".join(f"{r} {c} {c}" for r, c in _WALTZ))],
    wrong=[step("add_clip", "Piano", notes="1| /4 " + " | ".join(f"{r} {c} {c}" for r, c in _WALTZ).replace("#", ""))],
)
def _(o):
    made = o.new_clip("Piano")
    same((made.length, onsets(made.played())), (12, every(1, 12)), "the length and the rhythm")
    for bar, (root, triad) in enumerate(((7, {7, 11, 2}), (4, {4, 7, 11}), (0, {0, 4, 7}), (2, {2, 6, 9}))):
        low, *upper = ([n.pitch for n in made.played() if n.start == 3 * bar + beat] for beat in range(3))
        same([classes(low), *map(classes, upper)], [{root}, triad, triad], f"bar {bar + 1}")
        assert min(low) < min(upper[0]), "the root is not below the chord"


_FOUR_BARS = [(KICK, b, 0.25) for b in range(16)] + [(SNARE, b, 0.25) for b in range(1, 16, 2)]
_ROLL = "4| Snare: /16 .... .... xxxx xxxx"


@held_out(
    "snare-roll",
    part="tuning",
    words="put a 16th snare roll in the last two beats of this, getting louder. keep the rest",
    set_file=song(drums(clip("Beat", 16, _FOUR_BARS))),
    select="Drums/slot 1",
    may=("Drums/slot 1/notes",),
    right=[
        step("edit_notes", "Drums/slot 1", script="snare bars 4 beats 4: delete"),
        step("write_notes", "Drums/slot 1", notes=_ROLL),
        step("edit_notes", "Drums/slot 1", script="snare 4|3-5|1: ramp 50 to 120"),
    ],
    wrong=[step("write_notes", "Drums/slot 1", notes=_ROLL)],
)
def _(o):
    old, new = ([n for n in notes if n.pitch != SNARE or n.start < 14] for notes in o.notes("Drums/slot 1"))
    same(new, old, "the notes outside the roll")
    roll = [n for n in o.after.clip("Drums/slot 1").notes if n not in new]
    same(onsets(roll), every(0.25, 2, 14), "the roll")
    levels = [n.velocity for n in roll]
    assert levels == sorted(levels) and levels[-1] >= levels[0] + 15, f"the roll does not build: {levels}"


_TUNE = [(pitch, beat, 0.9) for beat, pitch in enumerate((69, 71, 72, 76, 74, 77, 79, 69))]


@held_out(
    "harmony-in-thirds",
    words="Add a harmony a third above this melody, in the same clip. Stay in A minor.",
    set_file=song(midi("Lead", clip("Tune", 8, _TUNE))),
    select="Lead/slot 1",
    may=("Lead/slot 1/notes",),
    right=[step("write_notes", "Lead/slot 1", notes="1| /4 C4 D4 E4 G4 | F4 A4 B4 C4")],
    wrong=[step("write_notes", "Lead/slot 1", notes="1| /4 C4 D4 Eb4 G4 | F4 Ab4 Bb4 C4")],
)
def _(o):
    old, new = o.notes("Lead/slot 1")
    assert set(old) <= set(new), "the melody has changed"
    added = [(n.start, n.pitch) for n in new if n not in old]
    same(added, list(enumerate((72, 74, 76, 79, 77, 81, 83, 72))), "the harmony")


@held_out(
    "major-to-minor",
    words="this is in C major, make it C minor",
    set_file=song(
        midi("Keys", clip("Chords", 16, sets.chords((60, 64, 67), (60, 65, 69), (59, 62, 67), (60, 64, 67))))
    ),
    select="Keys/slot 1",
    may=("Keys/slot 1/notes", "song/scale", "song/scale_mode"),
    right=[step("edit_notes", "Keys/slot 1", script="mode C major to minor")],
    wrong=[step("edit_notes", "Keys/slot 1", script="E3: transpose -1")],
)
def _(o):
    old, new = o.notes("Keys/slot 1")
    either = [tuple(n._replace(pitch=n.pitch - (n.pitch % 12 in flat)) for n in old) for flat in ({4, 9, 11}, {4, 9})]
    assert new in either, "the chords are in neither natural nor harmonic minor"


@held_out(
    "swing-the-hats",
    words="Swing the hats in this one, 16ths, about 60%. Kick and snare stay straight.",
    set_file=song(
        drums(
            clip(
                "Beat",
                4,
                [
                    (KICK, 0, 0.1),
                    (KICK, 1.75, 0.1),
                    (SNARE, 3.25, 0.1),
                    *((CLOSED_HAT, b, 0.1) for b in every(0.25, 4)),
                ],
            )
        )
    ),
    select="Drums/slot 1",
    may=("Drums/slot 1/notes",),
    right=[step("edit_notes", "Drums/slot 1", script="hats: swing 1/16 60%")],
    wrong=[step("edit_notes", "Drums/slot 1", script="swing 1/16 60%")],
)
def _(o):
    for old, new in paired(*o.notes("Drums/slot 1")):
        late = 0.05 if old.pitch == CLOSED_HAT and old.start % 0.5 else 0
        assert abs(new.start - old.start - late) <= late / 4, f"the hit at {old.start} is at {new.start}"
        same(new.velocity, old.velocity, "a velocity")


@held_out(
    "arpeggio-from-chords",
    words="Take the chords from the pad's Swell clip and give the Lead a 16th note arp of them in the Break scene.",
    may=("+Lead/slot 3",),
    right=[
        step("copy", "Keys/slot 1", to=["Lead/slot 3"]),
        step("edit_notes", "Lead/slot 3", script="arpeggiate 1/16 up"),
    ],
    wrong=[
        step("copy", "Keys/slot 1", to=["Lead/slot 3"]),
        step("edit_notes", "Lead/slot 3", script="arpeggiate 1/8 up"),
    ],
)
def _(o):
    notes, held = o.after.clip("Lead/slot 3").played(16), o.before.clip("Pad/slot 3").notes
    same([n.start for n in notes], every(0.25, 16), "the rhythm")
    for bar in range(4):
        same(classes(n.pitch for n in notes if n.start // 4 == bar), classes(sounding(held, 4 * bar)), f"bar {bar + 1}")


@held_out(
    "double-and-vary",
    words="Double this clip to 8 bars and take the second half up an octave.",
    select="Lead/slot 4",
    may=("Lead/slot 4/notes", "Lead/slot 4/brace", "Lead/slot 4/marks"),
    right=[
        step("set", "Lead/slot 4", length=8),
        step(
            "write_notes",
            "Lead/slot 4",
            notes="5| r/8 E5/8 G5/8 A5/4. r/8 G5/8 | E5/4. r/8 C5/8 D5/4 | r/8 E5/8 G5/8 C6/4 r/8 B5/4"
            " | G5/4. r/8 D5/8 E5/4.".replace("r/8 E5/8 G5/8 A5", "v96 r/8 E5/8 G5/8 A5"),
        ),
    ],
    wrong=[step("set", "Lead/slot 4", length=8), step("edit_notes", "Lead/slot 4", script="stretch x2")],
)
def _(o):
    old = [n[:3] for n in o.before.clip("Lead/slot 4").notes]
    expected = old + [(pitch + 12, start + 16, length) for pitch, start, length in old]
    same(o.after.clip("Lead/slot 4").length, 32, "the length in beats")
    same([n[:3] for n in o.after.clip("Lead/slot 4").played()], expected, "the notes")


@held_out(
    "drop-ghost-notes",
    words="get rid of the quiet ghost hats in the Groove clip, the session one",
    may=("Drums/slot 2/notes",),
    right=[step("edit_notes", "Drums/slot 2", script="hats vel<70: delete")],
    wrong=[step("edit_notes", "Drums/slot 2", script="hats: delete")],
)
def _(o):
    old, new = o.notes("Drums/slot 2")
    same([n for n in new if not n.mute], [n for n in old if n.velocity > 70], "the hits that are left")


@held_out(
    "name-the-chords",
    words="what chords are these?",
    set_file=song(midi("Keys", clip("Idea", 16, sets.chords((62, 65, 69), (62, 65, 70), (62, 67, 70), (61, 64, 69))))),
    select="Keys/slot 1",
    right=["Dm, Bb/D, Gm/D and A/C#."],
    wrong=["Dm, Bb/D, Gm/D and Am."],
)
def _(o):
    o.says(r"\bD ?m", r"\b(B(b|♭|.flat)|A[#♯])", r"\bG ?m", r"(?-i:\bA)(/|\W*(maj|\(|$)|\*|[,.])")
