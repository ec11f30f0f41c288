import shutil

import pytest

import fake_live
from tests.midi_bytes import band, line, smf, track
from tests.studio import step


@pytest.fixture
def attach(studio, tmp_path):
    def attach(data, name="Idea.mid"):
        (tmp_path / name).write_bytes(data)
        found = studio.attach(tmp_path / name)
        return {"path": found["path"], "name": found["name"]}

    return attach


def imported(studio, **body):
    studio.request("midi/import", **body)
    studio.approve()
    studio.settle()
    assert studio.card["state"] == "applied"


def clips(studio, first):
    return [
        (track.name, clip.name, clip.start_time, clip.length, len(studio.notes(clip)))
        for track in list(studio.song.tracks)[first:]
        for clip in track.arrangement_clips
    ]


def test_each_part_gets_a_track_even_where_its_name_is_taken_and_revert_takes_all_back(studio, tmp_path):
    before, tracks, tempo = studio.snapshot(), len(studio.song.tracks), studio.song.tempo
    (tmp_path / "Band.mid").write_bytes(band(2))
    studio.add_midi(tmp_path / "Band.mid")
    expected = [(name, name, 0, 8, n) for name, n in (("Piano", 6), ("Low <b>end</b>", 8), ("Kit", 16))]
    assert (clips(studio, tracks), studio.song.tempo) == (expected, tempo)
    studio.revert()
    assert studio.snapshot() == before
    for _ in range(2):
        studio.add_midi(tmp_path / "Band.mid")
    assert clips(studio, tracks) == expected * 2


def test_parts_go_where_they_are_sent(studio, attach):
    file, tracks = attach(band(2)), len(studio.song.tracks)
    studio.apply(step("add_track", name="A/B @2"), step("add_track", name="Twin"), step("add_track", name="Twin"))
    offered = studio.request("midi/destinations", **file)
    assert [part["pedal"] for part in offered["parts"]] == [True, False, False]
    odd, _, twin = offered["tracks"][-3:]
    imported(studio, **file, parts={"1": twin, "2": odd, "3": odd}, start="9|3", pedal=True)
    assert clips(studio, tracks) == [("A/B @2", "Low <b>end</b> + Kit", 34, 8, 24), ("Twin", "Piano", 34, 8, 6)]
    assert {note[2] for note in studio.notes(studio.song.tracks[tracks + 2].arrangement_clips[0])} == {3.5}
    imported(studio, **file, merge=True)
    assert clips(studio, tracks + 3) == [("Idea", "Idea", 0, 8, 30)]


def test_the_pinned_clip_suggests_the_track_and_the_start(studio, attach):
    file = attach(band(1))
    studio.apply(step("add_track", name="Here"), step("add_clip", "Here/@17", length="1"))
    studio.song.view.selected_track = studio.track("Here")
    studio.song.view.detail_clip = studio.track("Here").arrangement_clips[0]
    studio.request("pin", kind="clip")
    studio.song.view.selected_track = studio.song.tracks[0]
    offered = studio.request("midi/destinations", **file)
    assert (offered["track"], offered["start"]) == ("Here", "17")


def test_the_preview_says_what_live_cannot_hold(studio, attach):
    imported(studio, **attach(smf(track([(60, 0, 2), (62, 0, 2)]), track([(60, 0, 1), (62, 1, 2)]))), merge=True)
    assert "Left out: 1 note doubled" in studio.changes[-1]["warning"]
    assert "Shortened: 1 note" in studio.changes[-1]["warning"]
    assert studio.notes(list(studio.song.tracks)[-1].arrangement_clips[0]) == [(60, 0, 2), (62, 0, 1), (62, 1, 2)]


def test_a_refused_or_cancelled_import_changes_nothing(studio, attach):
    file, before = attach(band(1)), studio.snapshot()
    for body, cause in [
        (file | {"start": "soon"}, "not a position"),
        (file | {"parts": {"7": ""}}, "no part"),
        (file | {"parts": {"1": "Nowhere"}}, "Nowhere"),
        (file | {"parts": {"one": ""}}, "number of each part"),
        (file | {"path": "settings.json"}, "no such file"),
        (attach(smf(track()), "Silent.mid"), "no notes"),
    ]:
        with pytest.raises(fake_live.ApiError, match=cause):
            studio.request("midi/import", **body)
    studio.request("midi/import", **file)
    studio.request("plan/cancel", id=studio.card["id"])
    studio.settle()
    studio.permit(scopes=["midi"])
    with pytest.raises(fake_live.ApiError, match="Structure"):
        studio.request("midi/import", **file)
    assert studio.snapshot() == before


def test_an_interrupted_import_must_be_inspected(studio, attach):
    file = attach(band(1))
    studio.request("midi/import", **file, parts={"2": ""})
    studio.request("plan/cancel", id=studio.card["id"])
    studio.settle()
    shown, left, folder = studio.state()["conversation"]["id"], "0" * 16, studio.data_dir / "conversations"
    saved = folder / f"{shown}.jsonl"
    studio.until(lambda: saved.exists() and b'"cancelled"' in saved.read_bytes())
    # A copy, as Live would have left it had it closed while the plan ran.
    lines = saved.read_text("utf-8").replace('"cancelled"', '"running"').replace(shown, left)
    (folder / f"{left}.jsonl").write_text(lines, "utf-8")
    shutil.copytree(folder / shown, folder / left)
    file["path"] = file["path"].replace(shown, left)
    studio.request("conversation/open", id=left)
    assert studio.request("midi/destinations", **file)["interrupted"]
    with pytest.raises(fake_live.ApiError, match="was interrupted"):
        studio.request("midi/import", **file)
    imported(studio, **file, inspected=True)
    assert not studio.request("midi/destinations", **file)["interrupted"]


def test_a_model_reads_and_places_a_file_by_its_ref(studio, attach):
    file = attach(smf(track(line(64), "Arp"), track([(36, 0, 16)], "Sub", 2)))
    text = studio.look("f1/part 1", bars="2-3")
    assert "\n2| " in text
    assert "\n1| " not in text
    assert "Sub" not in text
    studio.round_trip(
        step("add_track", name="Pluck"), step("add_midi", "Pluck/slot 2", source="f1", parts=[1], bars="2-4")
    )
    clip = studio.track("Pluck").clip_slots[1].clip
    assert (clip.length, studio.notes(clip)) == (8, sorted((p, s - 4, d) for p, s, d, _ in line(64)[16:48]))
    assert "1 Arp, 2 Sub" in studio.refused(step("add_midi", source="f1", parts=["Pad"]))
    assert "f9" in studio.refused(step("add_midi", source="f9"))
    assert "Nothing was changed" in studio.refused(step("add_midi", source=file["path"]))
    studio.apply(step("add_track", name="F1"))
    assert "Arp" not in studio.look("F1")
