"""A conversation's audio as clips, samples and pads."""

import shutil
from pathlib import Path

import pytest

from fake_live.lom.audio_files import write_tone
from tests.studio import VERSIONS, step


@pytest.fixture
def attach(tmp_path):
    def attach(studio, name="Vox.wav", level=0.5):
        return studio.attach(write_tone(tmp_path / "dropped" / name, [(1, level)]).path)

    return attach


@pytest.fixture
def saved(open_studio, tmp_path):
    studio = open_studio(None)
    (tmp_path / "Song Project" / "Ableton Project Info").mkdir(parents=True)
    studio.world.set.file_path = str(tmp_path / "Song Project" / "Ideas" / "Song.als")
    studio.imported = tmp_path / "Song Project" / "Samples" / "Imported"
    return studio


def test_clips_play_a_copy_in_the_project_which_outlives_the_conversation(saved, attach, tmp_path):
    attach(saved)
    saved.round_trip(step("add_clip", "3-Audio/slot 2", file="f1"), step("add_clip", "3-Audio/@5", file="F1"))
    track = saved.song.tracks[2]
    clips = track.clip_slots[1].clip, track.arrangement_clips[0]
    assert [(clip.name, Path(clip.file_path)) for clip in clips] == [("Vox", saved.imported / "Vox.wav")] * 2
    saved.request("conversation/delete", id=saved.state()["conversation"]["id"])
    assert [path.read_bytes() for path in saved.imported.iterdir()] == [(tmp_path / "dropped/Vox.wav").read_bytes()]


def test_it_becomes_a_take(saved, attach):
    saved.needs("12.2")
    attach(saved)
    saved.apply(step("add_lane", "3-Audio"), step("add_clip", "3-Audio/lane 1/@3", file="f1"))
    (take,) = saved.song.tracks[2].take_lanes[0].arrangement_clips
    assert (take.start_time, Path(take.file_path)) == (8, saved.imported / "Vox.wav")


@pytest.mark.parametrize("version", VERSIONS)
def test_it_becomes_a_simpler_and_a_pad_of_a_rack_that_is_still_to_be_loaded(open_studio, attach, version):
    studio = open_studio(None, version=version)
    attach(studio, f"Hit {version}.wav")
    studio.round_trip(
        step("add_track", name="Chop", instrument="f1"),
        step("add_track", name="Kit", instrument="909 kit"),
        step("add_device", "Kit/C4", name="f1"),
    )
    (chain,) = studio.track("Kit").devices[0].drum_pads[72].chains
    used = [Path(simpler.sample.file_path) for simpler in (*studio.track("Chop").devices, *chain.devices)]
    assert used == [studio.data_dir / "Samples" / f"Hit {version}.wav"] * 2
    attach(studio, "Other.wav", 0.3)
    studio.apply(step("add_device", "Chop", name="f2"))
    assert studio.changes[-1]["overwrites"]
    assert [Path(each.sample.file_path).name for each in studio.track("Chop").devices] == ["Other.wav"]
    assert len(studio.song.tracks) == 6


def test_add_to_live_takes_every_form_on_a_new_track_and_at_a_place_that_it_offers(open_studio, attach):
    studio = open_studio()
    attach(studio, "Drums.wav")
    studio.permit(approval="everything")
    places = studio.request("audio/destinations")["places"]
    assert (["Vocal", "Vocal"] in places["session"], places["pad"][0][1]) == (True, "Drums / C1 Kick")
    had = len(studio.song.tracks)
    for form in places:
        for at in studio.request("audio/destinations")["places"][form][-1][0], "":
            studio.request("audio/import", ref="f1", form=form, at=at, start="70")
            studio.settle()
            assert studio.card["state"] == "applied", studio.card["message"]
            assert at in studio.changes[-1]["text"]
    timeline, session, simpler, kit = list(studio.song.tracks)[had:]
    pad = kit.devices[0].drum_pads[36].chains[0].devices[0]
    used = timeline.arrangement_clips[0], session.clip_slots[0].clip, simpler.devices[0].sample, pad.sample
    assert [Path(each.file_path).name for each in used] == ["Drums.wav"] * 4
    assert used[0].start_time == 276


def test_no_file_is_overwritten_and_none_is_written_before_approval(saved, attach):
    attach(saved, level=0.1)
    attach(saved, level=0.2)
    steps = [step("add_clip", "3-Audio", file=ref) for ref in ("f1", "f2")]
    with saved.proposing(*steps) as answer:
        assert not saved.imported.exists()
        saved.imported.mkdir(parents=True)
        (saved.imported / "Vox.wav").write_bytes(b"the user's")
        saved.approve()
        assert "Another file has taken that name" in answer()["text"]
    saved.apply(*steps)
    names = [Path(slot.clip.file_path).name for slot in saved.song.tracks[2].clip_slots if slot.has_clip]
    assert names == ["Vox 2.wav", "Vox 3.wav"]
    assert (saved.imported / "Vox.wav").read_bytes() == b"the user's"


def test_an_unsaved_set_gets_a_lasting_copy_and_the_preview_says_so(open_studio, attach):
    studio = open_studio(None)
    attach(studio, "aux.my: take?.wav")
    with studio.proposing(step("add_clip", "3-Audio", file="f1")) as answer:
        assert "stays there if this conversation is deleted" in studio.changes[0]["warning"]
        studio.approve()
        answer()
    path = Path(studio.song.tracks[2].clip_slots[0].clip.file_path)
    assert path == studio.data_dir / "Samples" / "_aux.my_ take_.wav"


def test_what_stands_in_the_way_is_named(saved, attach, tmp_path):
    file, adding = attach(saved), step("add_clip", "3-Audio", file="f1")
    (tmp_path / "words.txt").write_text("la la")
    saved.attach(tmp_path / "words.txt")
    assert "Step 1 (add_clip): There is no artifact" in saved.refused(adding | {"file": "a1.s1"})
    assert "this needs audio" in saved.refused(step("add_device", "1-MIDI", name="f2"))
    saved.permit(scopes=["midi"])
    assert "leaves out Audio" in saved.refused(adding)
    assert not saved.imported.exists()
    saved.permit(scopes=["audio"])
    saved.imported.parent.write_text("in the way")
    assert "Could not write to" in saved.refused(adding)
    shutil.move(saved.data_dir / file["path"], tmp_path)
    assert "is missing from" in saved.refused(adding)
