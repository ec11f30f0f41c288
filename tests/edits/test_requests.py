"""Reference plans for everyday musical requests, and faults that similar tools have had."""

import itertools
import math
import random

import pytest

from tests.edits.music import differences, put_notes
from tests.studio import plan, step

KICK, CLOSED_HAT, OPEN_HAT, CLAP = 36, 37, 38, 40
AM7, DM7, G7, CMAJ7 = {9, 0, 4, 7}, {2, 5, 9, 0}, {7, 11, 2, 5}, {0, 4, 7, 11}


def clip(studio, track, slot):
    return studio.track(track).clip_slots[slot - 1].clip


def fields(live):
    """By id: everything that Live stores of a note."""
    names = [
        "pitch",
        "start_time",
        "duration",
        "velocity",
        "mute",
        "probability",
        "velocity_deviation",
        "release_velocity",
    ]
    return {note.note_id: {name: getattr(note, name) for name in names} for note in live.get_all_notes_extended()}


@pytest.fixture
def ask(studio, model):
    """One model call does it all, only the named clips differ afterwards, and one Undo restores the Set."""
    studio.connect(model)

    def run(*steps, changes, reply="Done."):
        before = studio.snapshot()
        model.reset([plan(*steps, reply=reply)])
        answer = studio.chat("Please do it")
        after = studio.snapshot()
        assert len(model.requests) == 1
        assert differences(before, after) == set(changes)
        studio.song.undo()
        assert studio.snapshot() == before
        studio.song.redo()
        assert studio.snapshot() == after
        return answer

    return run


def played(count=64, pitches=(60, 63, 67), spread=0.1):
    rng = random.Random(4)
    return [
        (pitches[index % len(pitches)], 0.5 + index * 0.25 + rng.uniform(-spread, spread), 0.1, rng.randint(60, 110))
        for index in range(count - 4)
    ]


def test_house_drums_land_on_the_pads_with_those_names(studio, ask):
    notes = "1-4| Kick: 1 2 3 4\n1-4| Clap: 2 4\n1-4| Open Hat: 1.5 2.5 3.5 4.5"
    ask(step("add_clip", "Drums/slot 6", notes=notes), changes=["Drums/slot 6"])
    starts = {pitch: [] for pitch in (KICK, CLAP, OPEN_HAT)}
    for pitch, start, _ in studio.notes(clip(studio, "Drums", 6)):
        starts[pitch].append(start)
    assert starts == {KICK: list(range(16)), CLAP: list(range(1, 16, 2)), OPEN_HAT: [n + 0.5 for n in range(16)]}
    assert clip(studio, "Drums", 6).length == 16


def test_written_chords_are_voiced_smoothly_round_middle_c(studio, ask):
    ask(step("generate", "Keys/slot 6", chords="Am7, Dm7, G7, Cmaj7"), changes=["Keys/slot 6"])
    notes = studio.notes(clip(studio, "Keys", 6))
    bars = [[pitch for pitch, start, length in notes if (start, length) == (bar * 4, 4)] for bar in range(4)]
    assert sum(map(len, bars)) == len(notes)
    assert [{pitch % 12 for pitch in bar} for bar in bars] == [AM7, DM7, G7, CMAJ7]
    assert all(48 <= pitch <= 76 for pitch, _, _ in notes)
    assert all(abs(a - b) <= 4 for one, two in itertools.pairwise(bars) for a, b in zip(one, two, strict=True))
    assert len(studio.changes[-1]["roll"]["notes"]) == 16


def test_bass_plays_the_current_root_on_each_kick(studio, ask):
    kicks = (0, 0.75, 2.5)
    put_notes(clip(studio, "Drums", 1), [(KICK, at, 0.25) for at in kicks] + [(CLAP, 1, 0.25), (CLOSED_HAT, 1.5, 0.25)])
    ask(step("generate", "Bass", part="bass", follow="Keys/slot 1", on="Drums/Kick"), changes=["Bass/slot 1"])
    notes = sorted(studio.notes(clip(studio, "Bass", 1)), key=lambda note: note[1])
    roots = (9, 5, 0, 7)
    assert [(start, pitch % 12) for pitch, start, _ in notes] == [
        (bar * 4 + at, root) for bar, root in enumerate(roots) for at in kicks
    ]
    assert all(28 <= pitch <= 52 for pitch, _, _ in notes)
    assert all(one[1] + one[2] <= two[1] for one, two in itertools.pairwise(notes))


def test_variations_go_below_the_beat_and_leave_its_kick_alone(studio, ask):
    scripts = ("hats: shift 1/16", "not kick: humanise 12ms vel 15 seed 2", "clap: delete")
    steps = []
    for slot, script in zip((3, 6, 7), scripts, strict=True):
        steps += [step("copy", "Drums/slot 2"), step("edit_notes", f"Drums/slot {slot}", script=script)]
    ask(*steps, changes=["Drums/slot 3", "Drums/slot 6", "Drums/slot 7"])
    beats = [studio.notes(clip(studio, "Drums", slot)) for slot in (2, 3, 6, 7)]
    assert len({tuple(beat) for beat in beats}) == 4
    kicks = {tuple(note for note in beat if note[0] == KICK) for beat in beats}
    assert [len(each) > 0 for each in kicks] == [True]


def test_tightening_halves_each_distance_to_the_grid(studio, ask):
    put_notes(clip(studio, "Keys", 1), played())
    before = fields(clip(studio, "Keys", 1))
    ask(step("edit_notes", "Keys/slot 1", script="quantise 1/16 50%"), changes=["Keys/slot 1"])
    halfway = {
        key: note
        | {"start_time": pytest.approx((note["start_time"] + round(note["start_time"] * 4) / 4) / 2, abs=1e-3)}
        for key, note in before.items()
    }
    assert fields(clip(studio, "Keys", 1)) == halfway


def test_everything_pitched_goes_up_in_both_views_and_the_result_names_the_audio(studio, ask):
    pitched = {}
    for name in "Bass", "Keys", "Pad", "Lead":
        track = studio.track(name)
        pitched |= {f"{name}/slot {n}": slot.clip for n, slot in enumerate(track.clip_slots, 1) if slot.has_clip}
        pitched |= {f"{name}/clip {n}": each for n, each in enumerate(track.arrangement_clips, 1)}
    before = {name: fields(each) for name, each in pitched.items()}
    everything = [f"{name}/clips" for name in ("Bass", "Keys", "Pad", "Lead", "Vocal")]
    answer = ask(step("edit_notes", everything, script="transpose +2"), changes=pitched)
    for name, notes in before.items():
        assert fields(pitched[name]) == {key: note | {"pitch": note["pitch"] + 2} for key, note in notes.items()}
    assert "audio" in answer
    assert "Vocal" in answer


def test_only_the_hats_are_humanised_within_both_bounds(studio, ask):
    before = fields(clip(studio, "Drums", 4))
    ask(step("edit_notes", "Drums/slot 4", script="hats: humanise 10ms vel 12 seed 1"), changes=["Drums/slot 4"])
    after = fields(clip(studio, "Drums", 4))
    assert after.keys() == before.keys()
    changed = [key for key in before if after[key] != before[key]]
    assert set(changed) == {key for key, note in before.items() if note["pitch"] in (CLOSED_HAT, OPEN_HAT)}
    for key in changed:
        assert abs(after[key]["start_time"] - before[key]["start_time"]) * 60_000 / studio.song.tempo <= 10 + 1e-6
        assert abs(after[key]["velocity"] - before[key]["velocity"]) <= 12


def test_quantising_lands_every_onset_and_counts_what_moved_even_when_that_is_nothing(studio):
    keys = clip(studio, "Keys", 1)
    put_notes(keys, [*played(), (72, 0, 1), (72, 2, 1)])
    quantise = step("edit_notes", "Keys/slot 1", script="quantise 1/16")
    assert "60 notes moved, 2 unchanged" in studio.round_trip(quantise)
    assert all(math.isclose(start * 4, round(start * 4), abs_tol=1e-3) for _, start, _ in studio.notes(keys))
    before = studio.snapshot()
    assert "nothing changed" in studio.apply(quantise)
    assert studio.snapshot() == before


@pytest.mark.parametrize("seed", range(4))
def test_humanising_keeps_every_note_however_close_they_lie(studio, seed):
    keys = clip(studio, "Keys", 1)
    put_notes(keys, [(60, index / 32, 1 / 32, 1 + index % 2 * 126) for index in (*range(100), *range(480, 512))])
    before = fields(keys)
    studio.apply(step("edit_notes", "Keys/slot 1", script=f"humanise 50ms vel 40 seed {seed}"))
    after = fields(keys)
    assert after != before
    assert after.keys() == before.keys()
    assert all(0 <= note["start_time"] < 16 and note["velocity"] >= 1 for note in after.values())


def test_converted_midi_is_cleaned_once_and_for_all(studio):
    keys = clip(studio, "Keys", 1)
    ghost, fragments, double = (79, 1.02, 0.03, 8), [(60, 0, 0.98, 90), (60, 1, 0.05, 60)], (64, 2.01, 1, 80)
    put_notes(keys, [ghost, *fragments, (64, 2, 0.01, 85), double, (67, 4, 2, 100)])
    before = studio.snapshot()
    studio.apply(step("edit_notes", "Keys/slot 1", script="clean"))
    assert [(pitch, round(start, 1)) for pitch, start, _ in studio.notes(keys)] == [(60, 0), (64, 2), (67, 4)]
    assert studio.changes[0]["irreversible"]
    assert "nothing changed" in studio.apply(step("edit_notes", "Keys/slot 1", script="clean"))
    studio.song.undo()
    assert studio.snapshot() == before
