"""Scenes, locators, and editing the Arrangement by the bar."""

import random

import pytest

from fake_live.lom.audio_files import write_silence
from tests.edits.arranging import cues, reverts, sounding, spans, state
from tests.edits.faults import fail_each_write
from tests.shared_data import shared
from tests.studio import step

DEMO_CUES = [(0, "Intro"), (16, "Verse"), (48, "Break"), (64, "Drop"), (112, "Outro")]


def beats(start, end):
    return [time + 0.3 for time in range(start, end)]


@pytest.mark.parametrize("at_marker", [False, True])
def test_locators_land_where_asked_a_repeat_changes_nothing_and_the_playhead_goes_back(open_studio, at_marker):
    studio = open_studio(None, cue_at_insert_marker=at_marker)
    studio.song.current_song_time, studio.song.start_time = 6.0, 2.0
    steps = [step("add_locator", bar, name=name) for bar, name in ((1, "A"), (9, "B"), ("201|3", "Far"))]
    studio.round_trip(*steps)
    assert cues(studio) == [(0, "A"), (32, "B"), (802, "Far")]
    before = studio.snapshot()
    assert studio.apply(*steps).count("nothing changed") == 3
    assert studio.snapshot() == before
    assert (studio.song.current_song_time, studio.song.start_time, spans(studio.song.tracks[0])) == (6, 2, [])


@pytest.mark.parametrize("bar", ["7|2", "5|2"])
def test_a_locator_that_live_snaps_elsewhere_fails_and_spares_its_neighbour(open_studio, bar):
    studio = open_studio(cue_grid=4.0)
    with pytest.raises(Exception, match=r"snaps a locator.*as it was"):
        studio.apply(step("add_locator", bar))
    assert cues(studio) == DEMO_CUES


def test_locators_are_moved_renamed_and_deleted(studio):
    reverts(
        studio,
        step("set", "locator Break", name="Bridge"),
        step("move", "locator Bridge", to=15),
        step("delete", "locator Intro"),
        step("add_locator", 2, name="Count"),
        step("move", "locator Count", to="@3"),
    )
    assert cues(studio) == [(8, "Count"), (16, "Verse"), (56, "Bridge"), *DEMO_CUES[3:]]


def test_playback_goes_on_from_where_it_was_after_a_locator_is_placed(studio):
    studio.apply(step("play", start=9))
    studio.song.start_time = 20.0
    studio.apply(step("add_locator", 3))
    assert "pauses" in studio.changes[0]["warning"]
    assert (studio.song.is_playing, cues(studio)[1][0], studio.song.start_time) == (True, 8, 20)
    assert 32 < studio.song.current_song_time < 48
    studio.song.record_mode = True
    studio.tick(2)
    with pytest.raises(Exception, match="recording"):
        studio.apply(step("add_locator", 4))


def test_scenes_are_added_copied_and_edited_in_one_plan(studio):
    studio.round_trip(
        step("add_scene", after="Intro", name="Build", color="red", tempo=128),
        step("copy", "scene Verse", name="Verse 2", tempo=90),
        step("edit_notes", "Bass/slot Verse 2", script="transpose +5"),
        step("set", "scene Drop", color="blue", tempo="140 BPM"),
    )
    scenes = studio.song.scenes
    assert [(scene.name, scene.tempo) for scene in scenes][1:4] == [("Build", 128), ("Verse", -1), ("Verse 2", 90)]
    old, new = (studio.notes(studio.track("Bass").clip_slots[row].clip) for row in (2, 3))
    assert new == [(pitch + 5, *rest) for pitch, *rest in old]
    studio.round_trip(step("set", "scene Build", tempo="off"))
    studio.apply(step("delete", "scene Verse 2"))
    assert (len(studio.song.scenes), studio.changes[0]["irreversible"]) == (9, True)


def test_scenes_are_laid_out_as_sections_with_locators(studio):
    studio.apply(step("clear", range="1-99"), step("delete", [f"locator {name}" for _, name in DEMO_CUES]))
    studio.world.node(studio.track("Pad").clip_slots[2].clip).envelopes = ()
    session = [track["clip_slots"] for track in studio.snapshot()["tracks"]]
    text = studio.round_trip(step("arrange", sections=["Intro 8", "Verse 16", "Drop 16 bars", "Outro 8"]))
    assert cues(studio) == [(0, "Intro"), (32, "Verse"), (96, "Drop"), (160, "Outro")]
    assert spans(studio.track("Drums")) == [(0, 32), (32, 96), (96, 160), (160, 192)]
    assert spans(studio.track("Bass")) == [(32, 96), (96, 160)]
    assert [track["clip_slots"] for track in studio.snapshot()["tracks"]] == session
    (change,) = studio.changes
    assert change["timeline"]["rows"][0]["name"] == "Locators"
    assert f"{sum(len(track.arrangement_clips) for track in studio.song.tracks)} clips on" in text


def test_a_new_song_is_one_plan_with_one_approval_and_a_full_preview(open_studio):
    studio = open_studio(None)
    parts = {"Drums": "909 Core Kit", "Bass": "Drift", "Keys": "Drift", "Lead": "Drift"}
    notes = {"Drums": "1-8| Kick: x... x... x... x..."}
    steps = [step("add_track", name=name, instrument=sound, volume="-9 dB") for name, sound in parts.items()]
    steps += [step("add_clip", f"{name}/slot 1", notes=notes.get(name, "1-8| A2/1")) for name in parts]
    sections = ["scene 1 8 as Intro without Bass, Lead", "1 24 as Verse without Lead", "1 28 as Drop", "1 4 as End"]
    before = studio.snapshot()
    with studio.proposing(*steps, step("arrange", sections=sections)) as answer:
        assert [len(row["spans"]) for row in studio.changes[-1]["timeline"]["rows"]] == [4, 4, 3, 4, 2]
        studio.approve()
        answer()
    assert spans(studio.track("Drums")) == [(0, 32), (32, 128), (128, 240), (240, 256)]
    assert {len(studio.notes(clip)) for clip in studio.track("Drums").arrangement_clips} == {32}
    assert spans(studio.track("Lead")) == [(128, 240), (240, 256)]
    studio.revert()
    assert studio.snapshot() == before


def test_the_breakdown_gets_eight_bars_longer(studio):
    heard, before = sounding(studio, beats(0, 128)), state(studio)
    reverts(studio, step("bars", edit="repeat", range="Break", times=2))
    assert sounding(studio, beats(0, 160)) == [row[:64] + row[48:64] * 2 + row[64:] for row in heard]
    assert cues(studio) == [*DEMO_CUES[:3], (96, "Drop"), (144, "Outro")]
    (change,) = studio.changes
    assert "automation" in change["warning"]
    assert "cannot follow" in change["warning"]
    studio.song.undo()
    assert state(studio) == before


@pytest.mark.parametrize(
    ("bars", "expected"),
    [
        ("Verse", [(0, "Intro"), (16, "Break"), (32, "Drop"), (80, "Outro")]),
        ("5-9", [(0, "Intro"), (16, "Verse"), (32, "Break"), (48, "Drop"), (96, "Outro")]),
        ("11-19", [(0, "Intro"), (16, "Verse"), (40, "Drop"), (80, "Outro")]),
    ],
)
def test_removing_bars_keeps_the_locator_of_each_section_that_is_left(studio, bars, expected):
    studio.apply(step("bars", edit="remove", range=bars))
    assert cues(studio) == expected


def test_a_removal_is_drawn_where_it_is_taken_from(studio):
    studio.apply(step("bars", edit="remove", range="7-9"))
    bass = next(row for row in studio.changes[0]["timeline"]["rows"] if row["name"] == "Bass")
    assert [span[:3] for span in bass["spans"]] == [[24, 32, -1], [16, 24, 0], [32, 48, 0]]
    assert studio.changes[0]["overwrites"]


def test_a_step_that_counts_bars_after_a_section_edit_cannot_outlive_it(studio):
    steps = step("bars", edit="insert", range="5-17"), step("move", "Bass/@17", to="@60")
    with studio.proposing(*steps) as answer:
        studio.approve(skip=[0])
        assert "depends on a step that was unticked" in answer()["text"]


def test_a_tracks_copy_takes_part_in_a_section_edit_of_the_same_plan(studio):
    reverts(studio, step("copy", "Bass", name="Twin"), step("bars", edit="insert", range="6|2-7|2"))
    assert spans(studio.track("Twin")) == spans(studio.track("Bass")) == [(16, 21), (25, 52), (68, 116)]


def test_bars_that_hold_whole_passes_of_a_loop_change_only_its_length(studio):
    reverts(studio, step("bars", edit="repeat", range="7-11"), step("bars", edit="remove", range="23-27"))
    assert spans(studio.track("Bass")) == [(16, 64), (80, 112)]


def test_an_edge_that_would_leave_a_sliver_leaves_nothing(open_studio):
    studio = open_studio(None)
    track = studio.song.tracks[0]
    studio.apply(step("add_clip", "1-MIDI", length=1))
    for start in (3.9995, 8.0005):
        track.duplicate_clip_to_arrangement(track.clip_slots[0].clip, start)
    studio.apply(step("bars", edit="repeat", range="2-4"))
    assert len(spans(track)) == 4
    studio.apply(step("clear", range="2-6"))
    assert spans(track) == []


def test_a_frozen_track_stops_a_section_edit_before_it_starts(studio):
    studio.world.node(studio.track("Keys")).is_frozen = True
    assert "Keys is frozen" in studio.refused(step("bars", edit="insert", range="5-9"))


def test_a_section_edit_needs_the_scopes_of_all_that_it_touches(studio):
    studio.permit(scopes=["midi", "structure"], approval="low_risk")
    assert "Audio" in studio.refused(step("bars", edit="insert", range="5-9"))
    with studio.proposing(step("clear", "Synths", range="6-7")) as answer:
        assert [row["name"] for row in studio.changes[0]["timeline"]["rows"]] == ["Keys"]
        studio.track("Keys").delete_clip(studio.track("Keys").arrangement_clips[1])
        studio.approve()
        assert "changed while the plan waited" in answer()["text"]


@pytest.mark.parametrize(
    "edit",
    [
        step("bars", edit="insert", range="28-40"),
        step("bars", edit="repeat", range="28|3-30"),
        step("arrange", sections=["Outro 1", "Intro 2"], start=32),
    ],
)
def test_a_failure_during_a_section_edit_leaves_the_set_as_it_was(studio, edit):
    studio.apply(step("clear", ["Drums", "Bass", "Pad", "Lead", "Vocal"], range="1-99"))
    fail_each_write(studio, edit, read=state)


def test_clips_are_deleted_only_once_all_else_has_worked(studio):
    before = state(studio)
    studio.world.fail("Song.set_or_delete_cue")
    with pytest.raises(Exception, match="as it was"):
        studio.apply(step("bars", edit="remove", range="Verse"))
    assert state(studio) == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (step("clear", range="9"), "not a range"),
        (step("clear", range="Outro"), "No locator follows"),
        (step("clear", "Main", range="1-2"), "cannot hold clips"),
        (step("bars", edit="repeat", range="1-5", times=65), "from 1 to 64"),
        (step("arrange", sections=["Verse"]), "not a section"),
        (step("arrange", sections=["Chorus 8"]), "Verse"),
        (step("arrange", sections=["scene 8 8"]), "hold clips"),
        (step("move", "locator Drop", to=5), "there already"),
        (step("delete", [f"scene {8 - row}" for row in range(8)]), "at least one scene"),
    ],
)
def test_a_bad_section_step_says_how_to_repair_it(studio, edit, cause):
    assert cause in studio.refused(edit)


def test_the_bass_comes_out_of_broom_baps_first_verse(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    expected = sounding(studio, beats(0, 260))
    bass = list(studio.song.tracks).index(studio.track("14-Beat That Bass"))
    assert any(expected[bass][32:96])
    expected[bass][32:96] = [None] * 64
    studio.apply(step("clear", "Beat That Bass", range="9-25"))
    assert sounding(studio, beats(0, 260)) == expected


def test_bars_go_into_broom_bap_as_one_row_of_the_card(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    heard, before = sounding(studio, beats(0, 260)), state(studio)
    studio.apply(step("bars", edit="insert", range="11|2-14|2"))
    assert sounding(studio, beats(0, 272)) == [row[:41] + [None] * 12 + row[41:] for row in heard]
    assert len(studio.changes) == 1
    studio.revert()
    assert state(studio) == before


def scatter(studio, chance, wav):
    """Clips of every sort, with loops that start early and late, made through Live's own calls."""
    for number, track in enumerate(studio.song.tracks):
        slot, time = track.clip_slots[0], chance.randrange(4) / 2
        while time < 40:
            slot.create_clip(8.0) if number < 2 else slot.create_audio_clip(wav)
            clip = slot.clip
            clip.name, clip.looping = f"{number}@{time}", number != 3 and chance.random() < 0.7
            if clip.looping:
                clip.loop_start, clip.loop_end = chance.choice([(0.0, 8.0), (2.0, 5.0), (1.0, 3.0)])
                clip.start_marker = chance.choice([0.0, 1.5, 2.5])
            laid = track.duplicate_clip_to_arrangement(clip, time)
            slot.delete_clip()
            if laid.looping:
                laid.looping = False
                laid.loop_end = laid.loop_start + chance.randrange(2, 30) / 2
                laid.looping = True
            time = laid.end_time + chance.choice([0, 0, 1.5])


@pytest.mark.parametrize("seed", range(6))
def test_random_range_edits_sound_as_a_simple_model_says(open_studio, tmp_path, seed):
    """The model is a list for each track of what sounds on each eighth note."""
    chance, studio = random.Random(seed), open_studio(None, split_keeps_tail=seed >= 3, cue_grid=0)
    top, bottom = [(4, 4), (7, 8), (3, 4)][seed % 3]
    studio.song.signature_numerator, studio.song.signature_denominator = top, bottom
    studio.song.tempo = chance.choice([93.0, 120.0])
    scatter(studio, chance, write_silence(tmp_path / "take.wav", 7 * 60 / 93).path)
    times = [cell / 2 + 0.01 for cell in range(120)]

    def position(cell):
        bar, eighth = divmod(cell, top * 8 // bottom)
        return f"{bar + 1}|{1 + eighth * bottom / 8}"

    for _ in range(8):
        rows, before = sounding(studio, [*times, *(time + 60 for time in times)]), state(studio)
        start = chance.randrange(70)
        end, kind = start + chance.randrange(1, 25), chance.choice(["clear", "insert", "repeat", "remove"])
        gap, bars = [None] * (end - start), f"{position(start)}-{position(end)}"
        studio.apply(step("clear", range=bars) if kind == "clear" else step("bars", edit=kind, range=bars))
        for row, heard in zip(rows, sounding(studio, times), strict=True):
            middle = {"clear": gap, "insert": gap + row[start:end], "repeat": row[start:end] * 2, "remove": []}[kind]
            assert heard == (row[:start] + middle + row[end:])[:120], (kind, bars)
        assert all(last - first > 0.001 for track in studio.song.tracks for first, last in spans(track))
        if not studio.changes[0]["irreversible"] and state(studio) != before and chance.random() < 0.5:
            studio.revert()
            assert state(studio) == before
