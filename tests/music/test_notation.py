import random
from dataclasses import replace

import pytest

from LiveSmith.music.notation import BRIEF, GUIDE, format_notes, parse_notes
from LiveSmith.music.notes import MusicError, Note, parse_pitch, pitch_name, settle
from LiveSmith.music.pads import AnyPads
from LiveSmith.music.time import bar_length, format_length, format_position, parse_length, parse_position
from tests.bench.notation import ENCODING, corpora, tokens_per_note

KIT = {40: "Kick 909", 36: "Clap", 51: "Hihat Open 808", 38: "Hihat Closed 808", 45: "Snare"}
AWKWARD = [
    "C3",
    "c3",
    "808",
    "Kick",
    "kick",
    "",
    "a: b",
    "1| x",
    "底鼓",
    "x...",
    "v90",
    "a;b // c",
    "repeat 1",
    "D1 (x)",
]
AWKWARD += ["# 1", "Tom\n2", '"Hi"', "[fx]", "bar 2", "1-2", "```", "a\\nb", "F#1 Bell", "-", "mute", "Hat :2"]
AWKWARD += ["Kick \u2013 909", "B♭ Bell", "`x`", "1\uff5c x", "Hat…", "8\u20139", "~~~", "a ♯ b"]
METERS = [(4, 4), (3, 4), (6, 8), (7, 8), (5, 4), (13, 16), (2, 2), (1, 1), (3, 32)]


def facts(notes):
    return sorted(
        (round(n.start * 960), n.pitch, max(1, round(n.duration * 960)), round(n.velocity), n.mute, *rest)
        for n in notes
        for rest in [(round(n.probability, 3), n.velocity_deviation, n.release_velocity)]
    )


def played(text, meter=(4, 4)):
    return [(n.pitch, round(n.start, 3), round(n.duration, 3)) for n in parse_notes(text, meter, KIT)]


def random_clip(rng, meter):
    grid = rng.choice([1, 1, 120, 160, 240, 240, 320, 960])
    pitches = rng.sample(range(128), rng.choice([1, 3, 12]))
    lengths = [rng.choice([grid, 240, 3840, round(bar_length(meter) * 1920), rng.randint(1, 9000)]) for _ in range(3)]
    lengths, velocities = lengths[: rng.randint(1, 3)], rng.sample([1, 50, 77, 100, 127], rng.randint(1, 5))
    ticks, rare = round(bar_length(meter) * 960), rng.choice([0, 0, 0.2])

    def note():
        plain = Note(rng.choice(pitches), rng.randrange(0, ticks, grid) / 960, rng.choice(lengths) / 960)
        return replace(
            plain,
            velocity=rng.choice(velocities),
            mute=rng.random() < rare,
            probability=rng.choice([0, 0.01, 0.335]) if rng.random() < rare else 1,
            velocity_deviation=rng.randint(-127, 127) if rng.random() < rare else 0,
            release_velocity=rng.randrange(128) if rng.random() < rare else 64,
        )

    kinds = [[note() for _ in range(rng.randrange(7))] for _ in range(rng.choice([1, 3, 8]))]
    bars = [rng.choice(kinds) for _ in range(rng.randint(1, 6))] * rng.randint(1, 3) + [rng.choice(kinds)]
    notes = [
        replace(n, start=n.start + number * ticks / 960)
        for number, bar in enumerate(bars, rng.randint(-5, 2))
        for n in bar
    ]
    return notes, {pitch: rng.choice(AWKWARD) for pitch in [*pitches[1:], 36]} if rng.random() < 0.5 else None


@pytest.mark.parametrize("meter", METERS)
def test_any_clip_reads_back_exactly(meter):
    rng = random.Random(str(meter))
    for _ in range(150):
        notes, pads = random_clip(rng, meter)
        text = format_notes(notes, meter, pads)
        assert facts(parse_notes(text, meter, pads)) == facts(notes), text


@pytest.mark.parametrize("name", corpora())
def test_real_material_reads_back_within_its_token_target(name):
    target, load = corpora(songs=slice(20, None, 28))[name]
    clips = load()
    assert tokens_per_note(clips) <= target
    for notes, meter in clips[:6]:
        assert facts(parse_notes(format_notes(notes, meter), meter)) == facts(notes)


def test_what_the_model_is_taught_parses_and_is_short():
    examples = "\n".join(line if line.startswith("  ") else "@@" for line in GUIDE.splitlines()).split("@@")
    examples = [text for text in examples if text.strip()]
    assert len(examples) >= 7
    assert all(parse_notes(text, pads=KIT) for text in examples)
    assert len(ENCODING.encode(BRIEF)) <= 450


def test_house_beat_lands_on_the_named_pads():
    notes = parse_notes("1-4| kick: x...*4\n1-4| clap: 2 4\n1-4| open hat: /8 .x.x.x.x", pads=KIT)
    assert [n.start for n in notes if n.pitch == 40] == list(range(16))
    assert [n.start for n in notes if n.pitch == 36] == list(range(1, 16, 2))
    assert [n.start for n in notes if n.pitch == 51] == [at + 0.5 for at in range(16)]
    assert format_notes(notes, pads=KIT).splitlines()[1] == "1-4| Kick 909: x... x... x... x..."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2| c3/8 r/8 DB3:1.5", [(60, 4, 0.5), (61, 5, 1.5)]),
        ("0|4.5 G2/8 | C3/2.", [(55, -0.5, 0.5), (60, 0, 3)]),
        ("bar 2: C3/8t, D3, E3", [(60, 4, 0.333), (62, 4.333, 0.333), (64, 4.667, 0.333)]),
        ("1| [C3, E3]/2 C3+G3/4", [(60, 0, 2), (64, 0, 2), (60, 2, 1), (67, 2, 1)]),
        ("C3/1\nD3/1", [(60, 0, 4), (62, 4, 4)]),
        ("1| C3/1 D3/1", [(60, 0, 4), (62, 4, 4)]),
        ("1-4| C3:8", [(60, 0, 8), (60, 8, 8)]),
        ("1| C3 3|2 D3", [(60, 0, 1), (62, 9, 1)]),
        ("1| {Am}", [(57, 0, 4), (60, 0, 4), (64, 0, 4)]),
        ("bars 1-2\nKick: 1\nClap: 2", [(40, 0, 0.25), (36, 1, 0.25), (40, 4, 0.25), (36, 5, 0.25)]),
        ("Kick |x_--------------|----x-----------|", [(40, 0, 0.5), (40, 5, 0.25)]),
        ("```\r\n1 | Kick : 1.25 .5 ..5 // note\r\n```", [(40, 0.25, 0.25), (40, 0.5, 0.25), (40, 1.5, 0.25)]),
        ("1| C3/4; 3-4| repeat 1", [(60, 0, 1), (60, 8, 1), (60, 12, 1)]),
    ],
)
def test_ways_of_writing(text, expected):
    assert played(text) == expected


def test_a_kit_that_is_not_loaded_yet_takes_any_name():
    pads = AnyPads()
    assert [n.pitch for n in parse_notes("1| Kick: 1; 1| Hat: 2; 2| kick: 1", pads=pads)] == [36, 37, 36]
    assert pads == {36: "Kick", 37: "Hat"}


def test_beats_are_the_meters_own():
    assert played("2|4 C3:3", (6, 8)) == [(60, 4.5, 1.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1| Kick: x... x... x... x..", "15 steps.*16"),
        ("1| /4 C3 D3 E3 F3 G3", "5 beats"),
        ("1| /4 C3*8\n2| C3", "already reaches bar 2"),
        ("1| C3\n2| C3 H3", 'Line 2: at "H3"'),
        ("1| Am7", "braces"),
        ("1| C3 .5", "joined to its note"),
        ("1| C3:1/8", "not a mark"),
        ("1| C3v128", "1 to 127"),
        ("1| A8", "out of range"),
        ("1|5 C3", "has 4"),
        ("1| hat: 1", "Hihat Closed 808, Hihat Open 808"),
        ("1| cowbell: 1", "The pads are Clap"),
        ("1-2| C3 | D3 | E3", "3 bars long"),
        ("1-99999| Kick: x*16", "50,000"),
        ("5-8| repeat 1-4", "no notes"),
        ("1| C3 v80 D3 v90", 'No note follows "v90"'),
        ("1| [C3 E3] /2 |", 'No note follows "/2"'),
        ("1| Kick: 1 v80 3 v90", "1v80 3v90"),
        ("1| C3/8,D3/8,E3/8", "put spaces"),
        ("1| {Dm7} | G7", r"\{G7\} for the chord, or \[G7\]"),
        ("1-2| | C3", "empty bar"),
        ("1-2| Snare: | 4", "empty bar"),
        ("1| Kick: 1 3 1 3", "in order"),
        ("1| Kick: 1*4", "cannot be repeated"),
        ("1| C3/4/8", "two marks"),
        ("1| C3v1.0", "not a fraction"),
        ("1| C3 #3", "Expected a note"),
    ],
)
def test_a_slip_is_an_error_that_says_what_would_work(text, message):
    with pytest.raises(MusicError, match=message):
        parse_notes(text, pads=KIT)


def test_damaged_text_raises_only_music_errors():
    rng = random.Random(5)
    lines = [line for line in GUIDE.splitlines() if line.startswith("  ")]
    refused = 0
    for _ in range(4000):
        text = list(rng.choice(lines))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text[at : at + rng.randrange(3)] = [rng.choice("|:/@.,-+*[]{}=_%;019 vxrtpC#²İ\n")]
        try:
            assert all(0 <= n.pitch < 128 and n.duration > 0 for n in parse_notes("".join(text), pads=KIT))
        except MusicError:
            refused += 1
    assert 0 < refused < 4000


def test_names_positions_and_lengths_read_back():
    assert [parse_pitch(pitch_name(pitch)) for pitch in range(128)] == list(range(128))
    assert [parse_position(text) for text in (9, "bar 9", "9|3.5", "9.3.2", "0|4")] == [32, 32, 34.5, 34.25, -1]
    assert [parse_length(text) for text in (2, "2 beats", "1/16", "1 bar 2 beats", "1/8.")] == [8, 2, 0.25, 6, 0.75]
    for meter in METERS:
        for beats in (tick / 960 for tick in range(1, 9000, 53)):
            assert parse_position(format_position(-beats, meter), meter) == pytest.approx(-beats, abs=5e-4)
            assert parse_length(format_length(beats, meter), meter) == pytest.approx(beats, abs=5e-4)


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), 1e12, "", "soon", "1/0", True])
def test_nonsense_is_neither_a_position_nor_a_length(bad):
    for parse in (parse_position, parse_length):
        with pytest.raises(MusicError):
            parse(bad)


def test_a_decimal_bar_is_ambiguous():
    with pytest.raises(MusicError, match=r"9\|3"):
        parse_position(9.3)


def test_settle_replaces_and_shortens_as_live_does():
    notes = [Note(60, 1, 1, 10), Note(60, 0, 4), Note(60, 1, 2, 20)]
    assert settle(notes) == [Note(60, 0, 1), Note(60, 1, 2, 20)]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("1\u20142|\tc♯3\u2013E♭3\u2013F♮3/2v80\u2013110,\r\n", "1-2| C#3-Eb3-F3/2v80-110"),
        ("\ufeff1\uff5c C\u22121\u200b\u00a0D3/8\u00d72", "1| C-1 D3/8*2"),
        ("```1| C3 D3```", "1| C3 D3"),
        ("~~~text\n# verse\n`1| C3` # up\n~~~", "1| C3"),
        ("1| Kick: x… x··· x\u2013\u2013\u2013 x...", "1| Kick: x...*4"),
        ("1| Kick: | 1,2.5,4, |", "1| Kick: 1 2.5 4"),
    ],
)
def test_text_as_it_is_really_typed_means_the_same(typed, clean):
    assert parse_notes(typed, pads=KIT) == parse_notes(clean, pads=KIT) != []


def test_a_short_decimal_is_the_nearest_tick_and_a_long_one_is_exact():
    short, long = parse_notes("1|1.333 C3:.333\n2|1.3330000 C3:.1234567")
    assert (short.start, short.duration) == (1 / 3, 1 / 3)
    assert (long.start, long.duration) == pytest.approx((4.333, 0.1234567), abs=1e-12)
