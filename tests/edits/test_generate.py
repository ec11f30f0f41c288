"""Chords, bass lines and arpeggios from a chart or from another clip."""

import pytest

from tests.edits.faults import fail_each_write
from tests.edits.music import put_notes
from tests.studio import step

KICK = 36


def line(studio, clip):
    return sorted((start, pitch % 12) for pitch, start, _ in studio.notes(clip))


def slot(studio, track, number):
    return studio.track(track).clip_slots[number - 1].clip


def test_one_plan_makes_a_track_its_chords_and_a_bass_under_their_roots(studio):
    studio.round_trip(
        step("add_track", name="Rhodes"),
        step("generate", "Rhodes/slot 6", chords="Am7 Dm7 G7 Cmaj7", name="Changes"),
        step("generate", "Bass", part="bass", follow="Rhodes/slot 6"),
    )
    assert slot(studio, "Rhodes", 6).name == "Changes"
    assert line(studio, slot(studio, "Bass", 6)) == [(0, 9), (4, 2), (8, 7), (12, 0)]
    assert "over Am7, Dm7, G7, Cmaj7" in studio.changes[-1]["text"]


@pytest.mark.parametrize(("chords", "roots"), [("Cm7 Fm7 Gm7 Cm7", [0, 5, 7, 0]), ("Esus4 E Bsus2 B", [4, 4, 11, 11])])
def test_inversions_that_sound_like_other_chords_keep_their_roots_in_a_later_request(studio, chords, roots):
    studio.apply(step("generate", "Keys/slot 6", chords=chords))
    studio.apply(step("generate", "Bass", part="bass", follow="Keys/slot 6"))
    assert [root for _, root in line(studio, slot(studio, "Bass", 6))] == roots


@pytest.mark.parametrize("style", ["close", "rootless", "drop-2", "open", "shell"])
def test_a_bass_keeps_the_written_roots_whatever_the_clip_is_called_and_however_it_is_voiced(studio, style):
    studio.apply(step("generate", "Keys/slot 6", chords="Dm9 Gm9 Bbmaj7 A7#9", style=style, name="Soul keys"))
    studio.apply(step("generate", "Bass", part="bass", follow="Keys/slot 6"))
    assert line(studio, slot(studio, "Bass", 6)) == [(0, 2), (4, 7), (8, 10), (12, 9)]


def test_a_written_slash_chord_keeps_its_bass_and_numerals_repeat_to_the_length(studio):
    studio.apply(step("generate", "Bass/slot 6", part="bass", chords="I V/7 | vi", key="C", length=3))
    assert line(studio, slot(studio, "Bass", 6)) == [(0, 0), (2, 11), (4, 9), (8, 0), (10, 11)]
    assert slot(studio, "Bass", 6).length == 12


@pytest.mark.parametrize(("chords", "beats"), [("C | G | N.C.", 12), ("C G |", 4), ("C, G.", 8), ("C | . | % |\n", 12)])
def test_the_clip_is_as_long_as_the_chart(studio, chords, beats):
    studio.apply(step("generate", "Lead/slot 6", chords=chords))
    assert slot(studio, "Lead", 6).length == beats


def test_an_arpeggio_takes_its_rate_style_and_the_meter(studio):
    studio.song.signature_numerator = 3
    studio.apply(step("generate", "Lead/slot 6", part="arpeggio", chords="C", rate="1/8", style="down"))
    notes = sorted(studio.notes(slot(studio, "Lead", 6)), key=lambda note: note[1])
    assert [start for _, start, _ in notes] == [0, 0.5, 1, 1.5, 2, 2.5]
    assert notes[0][0] > notes[1][0] > notes[2][0]
    assert {pitch % 12 for pitch, _, _ in notes} == {0, 4, 7}


@pytest.mark.parametrize("on", ["kick", "Drums/Kick", "drums/bass drum", "Drums/slot 1/Kick", "Drums/C1"])
def test_the_kick_is_found_however_it_is_named(studio, on):
    put_notes(slot(studio, "Drums", 1), [(KICK, 0, 0.25), (KICK, 2.5, 0.25), (39, 1, 0.25)])
    studio.apply(step("generate", "Bass/slot 1", part="bass", chords="Am F", on=on))
    assert line(studio, slot(studio, "Bass", 1)) == [(0, 9), (2.5, 9), (4, 5), (6.5, 5)]


def test_an_arrangement_passage_is_followed_from_its_own_bar_with_the_kick_that_plays_there(studio):
    drums = next(clip for clip in studio.track("Drums").arrangement_clips if clip.start_time == 16)
    put_notes(drums, [(KICK, 1.5, 0.25)])
    studio.round_trip(step("generate", "Lead", part="bass", follow="Keys/@7-10", on="Drums/Kick"))
    made = studio.track("Lead").arrangement_clips[0]
    assert (made.start_time, made.end_time) == (24, 36)
    assert line(studio, made) == [(1.5, 0), (5.5, 7), (9.5, 9)]


def test_short_stabs_still_give_a_root_on_every_kick(studio):
    put_notes(slot(studio, "Keys", 1), [(pitch, bar * 4 + 0.5, 0.25) for bar in range(4) for pitch in (57, 60, 64)])
    put_notes(slot(studio, "Drums", 1), [(KICK, beat, 0.25) for beat in range(4)])
    studio.apply(step("generate", "Bass", part="bass", follow="Keys/slot 1", on="kick"))
    assert line(studio, slot(studio, "Bass", 1)) == [(beat, 9) for beat in range(16)]


@pytest.mark.parametrize(
    ("at", "arguments", "cause"),
    [
        ("Keys/slot 1", {"chords": "C"}, "in the way"),
        ("Bass/@4", {"chords": "C F"}, "never overwrites"),
        ("Bass", {"follow": "Keys/@5"}, "never overwrites"),
        ("Vocal", {"chords": "C"}, "need a MIDI track"),
        ("Bass", {}, "either chords"),
        ("Bass", {"chords": "ii V"}, "needs a key"),
        ("Bass", {"chords": "C", "style": "polka"}, "Use one of: close"),
        ("Bass", {"follow": "Drums/slot 1"}, "Drum Rack"),
        ("Bass", {"follow": "Vocal/slot 4"}, "audio"),
        ("Bass/slot 6", {"chords": "C", "on": "Drums/Kick"}, "Say which clip of Drums"),
        ("Bass/slot 1", {"chords": "C", "on": "Drums/Cowbell"}, "The pads are Kick"),
        ("Bass/slot 1", {"chords": "C", "on": "Drums/Crash"}, "plays no Crash"),
        ("Bass/slot 1", {"chords": "C", "length": 90_000}, "more than 20,000"),
    ],
)
def test_what_cannot_be_generated_says_why(studio, at, arguments, cause):
    assert cause in studio.refused(step("generate", at, **arguments))


def test_it_needs_the_midi_scope_and_a_refused_write_leaves_no_clip(studio):
    fail_each_write(studio, step("generate", "Lead/@1", chords="C F", name="Intro"))
    studio.permit(scopes=["structure"])
    assert "leaves out MIDI" in studio.refused(step("generate", "Lead", chords="C"))
