import pytest

from fake_live.lom import ArgumentError
from fake_live.lom.notes import Note, numbered


def read(clip):
    return [(note.pitch, note.start_time, note.duration) for note in clip.get_all_notes_extended()]


def test_a_specification_takes_keywords_and_reads_back_rounded(live, clip):
    note = live.Clip.MidiNoteSpecification(pitch=60, start_time=1 / 3, duration=1, probability=0.1)
    ids = clip.add_new_notes((note,))
    (note,) = clip.get_notes_by_id(ids)
    assert isinstance(ids, live.Base.IntU64Vector)
    assert (note.velocity, note.mute, note.velocity_deviation, note.release_velocity) == (100, False, 0, 64)
    assert note.probability == 0.10000000149011612
    assert 0 < abs(note.start_time - 1 / 3) < 1e-6


def test_add_new_notes_refuses_dicts_lists_and_float_pitches(live, clip, make_world):
    with pytest.raises(TypeError, match="TNoteSpecification"):
        clip.add_new_notes(({"pitch": 60},))
    with pytest.raises(ArgumentError):
        live.Clip.MidiNoteSpecification(60.0, 0, 1)
    notes = [live.Clip.MidiNoteSpecification(60, 0, 1)]
    with pytest.raises(ArgumentError):
        clip.add_new_notes(notes)
    assert len(make_world(note_lists=True).song.tracks[0].clip_slots[0].create_clip(4).add_new_notes(notes)) == 1


@pytest.mark.parametrize("note", [(128, 0, 1), (60, 0, 0), (60, 0, 1, 0), (60, 0, 1, 128), (60, float("nan"), 1)])
def test_an_invalid_note_refuses_the_whole_call(clip, add, note):
    with pytest.raises(RuntimeError, match="Invalid note"):
        add(clip, (50, 0, 1), note)
    assert read(clip) == []


def test_notes_come_by_pitch_then_time_from_anywhere_in_the_clip(clip, add):
    add(clip, (64, 0, 1), (60, 9, 1), (60, -1, 1))
    assert read(clip) == [(60, -1, 1), (60, 9, 1), (64, 0, 1)]
    assert [note.pitch for note in clip.get_notes_extended(60, 5, 0, 9)] == [64]
    clip.remove_notes_extended(from_pitch=60, pitch_span=1, from_time=-1, time_span=2)
    assert read(clip) == [(60, 9, 1), (64, 0, 1)]


def test_colliding_notes_replace_or_shorten_silently(clip, add):
    add(clip, (60, 0, 4), (62, 0, 1), (64, 1, 1))
    ids = add(clip, (60, 1, 1), (62, 0, 3), (62, 0, 2), (64, 0, 4))
    assert read(clip) == [(60, 0, 1), (60, 1, 1), (62, 0, 2), (64, 0, 1), (64, 1, 1)]
    assert len(ids) == 3


def test_only_the_vector_that_live_gave_applies_modifications(clip, add):
    add(clip, (60, 0, 1), (62, 0, 1))
    notes = clip.get_all_notes_extended()
    for note in notes:
        note.pitch += 2
    for wrong in (list, tuple):
        with pytest.raises(ArgumentError):
            clip.apply_note_modifications(wrong(notes))
    assert read(clip) == [(60, 0, 1), (62, 0, 1)]
    clip.apply_note_modifications(notes)
    assert [(note.note_id, note.pitch) for note in clip.get_all_notes_extended()] == [(1, 62), (2, 64)]


def test_an_unknown_id_is_refused_and_ids_are_not_used_again(clip, add):
    ids = add(clip, (60, 0, 1))
    stale = clip.get_all_notes_extended()
    clip.remove_notes_by_id(ids)
    assert add(clip, (60, 0, 1)) != ids
    for attempt in (lambda: clip.apply_note_modifications(stale), lambda: clip.get_notes_by_id(ids)):
        with pytest.raises(RuntimeError, match="All given IDs must be present in clip"):
            attempt()


def test_expression_survives_modification_and_not_rewriting(world, clip, add):
    node = world.node(clip)
    node.notes = numbered([Note(60, 0, 1, expression="slide")])
    notes = clip.get_all_notes_extended()
    notes[0].velocity = 50
    clip.apply_note_modifications(notes)
    assert not hasattr(notes[0], "expression")
    assert node.notes[0].expression == "slide"
    add(clip, (60, 0, 1))
    assert node.notes[0].expression is None


def test_the_legacy_calls_work_and_two_of_them_open_a_dialog(live, clip):
    app = live.Application.get_application()
    clip.set_notes(((60, 0.0, 1.0, 100, False), (62, 1, 1, 90, True)))
    assert clip.get_notes(1, 0, 4, 128) == ((62, 1, 1, 90, True),)
    assert app.open_dialog_count == 0
    clip.remove_notes(0, 60, 4, 1)
    clip.select_all_notes()
    clip.replace_selected_notes(((70, 0, 1, 100, False),))
    assert (clip.get_selected_notes(), app.open_dialog_count) == (((70, 0, 1, 100, False),), 2)
    app.press_current_dialog_button(0)
    assert app.open_dialog_count == 1


@pytest.mark.parametrize("world", [{"edition": "lite"}], indirect=True)
def test_an_edition_may_lack_chance_and_velocity_ranges(live, clip, add):
    add(clip, (60, 0, 1, 100, False, 0.5, 10))
    note = clip.get_all_notes_extended()[0]
    assert (note.probability, note.velocity_deviation) == (1, 0)
    assert list(live.Application.get_application().unavailable_features) == [0]


def test_quantize_takes_recording_quantization_values(clip, add):
    add(clip, (60, 0.375 - 0.0625, 1))
    clip.quantize(5, 0.5)
    assert read(clip) == [(60, 0.28125, 1)]
    for grid in (0, 9):
        with pytest.raises(RuntimeError, match="Invalid quantization"):
            clip.quantize(grid, 1)


def test_duplicate_loop_pushes_later_notes_forward(clip, add):
    add(clip, (60, 1, 1), (62, 5, 1))
    clip.duplicate_loop()
    assert (read(clip), clip.length) == ([(60, 1, 1), (60, 5, 1), (62, 9, 1)], 8)


def test_notes_duplicate_by_id_and_by_region_and_crop_to_the_loop(clip, add):
    clip.duplicate_notes_by_id(add(clip, (60, 0, 1)))
    clip.duplicate_region(1, 1, 3, -1, 12)
    assert read(clip) == [(60, 0, 1), (60, 1, 1), (72, 3, 1)]
    clip.loop_start = clip.start_marker = 2
    clip.crop()
    assert (read(clip), clip.loop_start, clip.loop_end) == ([(72, 1, 1)], 0, 2)
