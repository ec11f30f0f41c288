"""Recording what Main or a track puts out. In the simulator a track sounds as a tone at its `loudness`."""

import re

import pytest

import fake_live
from fake_live.lom.audio_files import write_tone
from tests.providers import Call, Reply
from tests.studio import VERSIONS, step


@pytest.fixture
def band(open_studio, tmp_path):
    """Keys plays bars 1-3 of the Arrangement at -20 dB, and Vox bars 3-5 at -30. Both have a Session clip."""

    def open_band(**options):
        studio = open_studio(None, **options)
        path = write_tone(tmp_path / "Vox.wav", [(4, 0.1)]).path
        studio.apply(
            step("set", "1-MIDI", name="Keys"),
            step("set", "3-Audio", name="Vox"),
            step("add_device", "Keys", name="Drift"),
            *(step("add_clip", f"Keys/{place}", notes="1| C3/4", length="2") for place in ("@1", "slot 1")),
            *(step("add_clip", f"Vox/{place}", file=path, warp=True, length="2") for place in ("@3", "slot 1")),
        )
        studio.world.node(studio.track("Vox")).loudness = -30
        song = studio.song
        song.tempo, song.loop_start, song.loop_length, song.loop = 480, 4, 4, True
        song.start_time, song.current_song_time = 2, 3
        song.view.selected_track, song.view.detail_clip = studio.track("Vox"), studio.track("Vox").clip_slots[0].clip
        studio.track("Keys").arm = studio.track("Vox").implicit_arm = True
        studio.tick(2)
        return studio

    return open_band


def poise(studio):
    song, whole = studio.song, studio.snapshot()
    tracks = [(track.arm, track.implicit_arm, track.playing_slot_index) for track in song.tracks]
    transport = song.is_playing, song.is_playing or song.current_song_time, song.start_time, song.loop
    return whole, tracks, transport, song.back_to_arranger, song.view.selected_track, song.view.detail_clip


def peaks(text):
    return [round(float(level)) for level in re.findall(r", peak (\S+) dB", text)]


def under_way(studio):
    studio.approve()
    studio.until(lambda: studio.song.tracks[-1].clip_slots[0].is_recording)
    studio.tick(3)


RECORD = step("record", bars="1-9")


@pytest.mark.parametrize(
    ("version", "host"),
    [
        pytest.param(version, host, marks=[pytest.mark.outside] * ((row + column + 1) % 2))
        for row, version in enumerate(VERSIONS)
        for column, host in enumerate(("full", "lean"))
    ],
)
def test_playing_session_clips_are_recorded_and_never_printed(band, version, host):
    studio = band(version=version, host=host)
    studio.track("Keys").clip_slots[0].fire()
    studio.tick(5)
    before = poise(studio)
    text = studio.call("record", at=["Keys"])
    assert 'Recorded a1.v1 "Keys, 4 bars of what plays": audio, 2 seconds' in text
    assert (peaks(text), poise(studio)) == ([-20], before)
    text = studio.call("record", bars="3-5")
    assert "The Session is heard in place of the Arrangement on: Keys." in text
    assert (peaks(text), poise(studio)) == ([-18], before)


@pytest.mark.parametrize("arrives_warped", [False, True])
def test_a_recording_comes_back_on_its_own_beats_at_another_tempo(band, arrives_warped):
    studio = band(imports_warped=arrives_warped)
    studio.call("record", bars="2-4")
    assert studio.request("audio/destinations", ref="a1.v1")["start"] == "2"
    studio.song.tempo = 100
    places = (step("add_clip", at, file="a1") for at in ("Print/@2", "Print/slot 1"))
    studio.round_trip(step("add_track", name="Print", kind="audio"), *places)
    (printed,), launched = studio.track("Print").arrangement_clips, studio.track("Print").clip_slots[0].clip
    assert (printed.start_time, printed.end_time, launched.length) == (4, 12, 8)
    for clip in printed, launched:
        assert clip.beat_to_sample_time(4) / clip.sample_rate == pytest.approx(0.5, abs=0.001)


def test_a_range_is_recorded_from_its_first_beat_to_its_last_past_the_loop(band):
    studio = band(routing_delay=0.3, records_wav=True, default_track_effect="Utility")
    studio.apply(step("set", "Vox", volume="-6 dB"))
    before = poise(studio)
    text = studio.call("record", at=["Main", "Vox"], bars="2-4")
    assert 'a2.v1 "Vox, bars 2-4": audio, 1 second' in text
    assert (peaks(text), poise(studio)) == ([-20, -36], before)
    assert peaks(studio.call("analyze", what="loudness", at=["a1@0-0.45s", "a1@0.55-1s"])) == [-20, -36]
    assert not studio.card["can_revert"]


def test_by_default_it_is_the_loop_or_else_the_tracks_arrangement(band):
    studio = band()
    assert '"Main, bars 2-3"' in studio.apply(step("record"))
    studio.song.loop = False
    studio.tick()
    assert '"Vox, bars 3-5"' in studio.call("record", at="Vox")
    assert '"Main, bars 1-5"' in studio.call("analyze", what="loudness", at="Main")


@pytest.mark.parametrize("call", [Call("record", {}), Call("analyze", {"what": "loudness", "at": ["Master"]})])
def test_how_loud_is_my_mix_takes_one_approval_in_any_mode_and_two_requests(band, model, call):
    studio = band()
    studio.connect(model)
    studio.permit(approval="everything")
    model.script(Reply(calls=[call]), "About -20 LUFS.")
    earlier = studio.card["id"]
    studio.request("send", text="How loud is my mix?")
    studio.until(lambda: studio.card["id"] != earlier)
    studio.tick(20)
    assert (studio.card["state"], len(studio.song.tracks), studio.song.is_playing) == ("pending", 4, False)
    studio.approve()
    studio.settle()
    assert len(model.requests) == 2
    assert re.search(r"Recorded a1.v1.*-2\d\.\d LUFS", model.requests[1]["body"]["messages"][-1]["content"], re.DOTALL)


def test_a_reference_is_checked_before_the_recording_and_compared_after_it(band, tmp_path):
    studio = band()
    earlier = studio.card
    with pytest.raises(fake_live.ToolError, match="f1"):
        studio.call("record", reference="f1")
    assert studio.card == earlier
    studio.attach(write_tone(tmp_path / "Hit.wav", [(1, 0.2)]).path)
    assert "against f1 (Hit.wav): -6.0 dB" in studio.call("record", bars="1-3", reference="f1")


@pytest.mark.parametrize("playing", [False, True])
def test_stop_at_any_moment_puts_everything_back(band, playing):
    studio = band()
    if playing:
        studio.track("Keys").clip_slots[0].fire()
        studio.tick(5)
    before = poise(studio)
    for ticks in range(14):
        with studio.proposing(RECORD) as answer:
            studio.approve()
            studio.tick(ticks)
            studio.request("stop")
            studio.request("stop")
            answer()
        studio.settle()
        assert (studio.card["state"], poise(studio)) == ("cancelled", before), ticks


def test_each_write_that_live_refuses_leaves_everything_as_it_was(band):
    studio = band()
    before, writes = poise(studio), 0
    while True:
        studio.world.fail(None, after=writes)
        try:
            studio.call("record", bars="1-1|3")
            break
        except fake_live.ToolError as error:
            assert poise(studio) == before, (writes, error)
        writes += 1
    studio.world.cancel_failure()
    assert writes > 15


@pytest.mark.parametrize(
    ("meddle", "cause"),
    [
        (lambda song: song.stop_playing(), "Playback was stopped"),
        (lambda song: song.jump_by(-100), "The playhead was moved"),
        (lambda song: song.jump_by(100), "The playhead was moved"),
        (lambda song: song.tracks[4].stop_all_clips(False), "ended the recording early"),
    ],
)
def test_a_recording_that_the_user_cuts_short_is_no_result(band, meddle, cause):
    studio = band()
    before = poise(studio)
    with studio.proposing(RECORD) as answer:
        under_way(studio)
        studio.tick(10)
        meddle(studio.song)
        assert cause in answer()["text"]
    assert poise(studio) == before
    assert studio.look("artifacts") == "This conversation has no artifacts."


def test_playback_comes_back_where_it_was_unless_the_user_has_stopped_it(band):
    studio = band()
    song = studio.song
    song.loop, song.start_time = False, 30
    song.start_playing()
    studio.tick(3)
    with studio.proposing(step("record", bars="1-2")) as answer:
        under_way(studio)
        studio.until(lambda: len(song.tracks) == 4)
        assert song.is_playing and 30 < song.current_song_time < 40
        answer()
    with studio.proposing(RECORD) as answer:
        under_way(studio)
        song.stop_playing()
        answer()
    assert (song.is_playing, song.start_time) == (False, 30)


def test_what_the_user_selects_meanwhile_stays_selected(band):
    studio = band()
    with studio.proposing(RECORD) as answer:
        under_way(studio)
        assert studio.song.view.selected_track.name == "Vox"
        studio.song.view.selected_track = studio.track("Keys")
        assert not answer()["is_error"]
    assert studio.song.view.selected_track.name == "Keys"


def test_the_users_own_take_is_never_cut(band):
    studio = band()
    song, slot = studio.song, studio.track("Keys").clip_slots[3]
    with studio.proposing(RECORD) as answer:
        slot.fire()
        studio.tick(3)
        studio.approve()
        assert "Live is recording" in answer()["text"]
    assert slot.is_recording
    song.stop_playing()
    studio.tick(2)
    with studio.proposing(RECORD) as answer:
        under_way(studio)
        studio.track("Keys").arm = True
        studio.tick()
        studio.track("Keys").clip_slots[4].fire()
        assert "The user has begun to record" in answer()["text"]
    studio.until(lambda: studio.track("Keys").clip_slots[4].is_recording)
    assert (song.is_playing, len(song.tracks)) == (True, 4)
    song.record_mode = True
    studio.tick(2)
    with pytest.raises(fake_live.ToolError, match="Live is recording"):
        studio.call("record")


def test_arrangement_record_pressed_meanwhile_goes_on_with_the_users_tracks_armed(band):
    studio = band()
    song = studio.song
    with studio.proposing(RECORD) as answer:
        under_way(studio)
        song.record_mode = True
        assert "The user has begun to record" in answer()["text"]
    assert (song.is_playing, song.record_mode, studio.track("Keys").arm) == (True, True, True)
    assert (studio.card["state"] == "partial") == (len(song.tracks) == 5)


def test_a_set_that_is_closed_meanwhile_leaves_the_next_one_alone(band):
    studio = band()
    with studio.proposing(RECORD) as answer:
        under_way(studio)
        studio.open_set(None, gap=0)
        before = studio.snapshot()
        assert answer()["is_error"]
    assert (studio.snapshot(), studio.song.is_playing) == (before, False)


def test_what_stands_in_the_way_is_named(band, open_studio):
    studio = band()
    assert "2-MIDI gives no audio" in studio.refused(step("record", "2-MIDI"))
    assert "the limit is 10:00" in studio.refused(step("record", bars="1-2000"))
    assert "The song runs from" in studio.refused(step("record", bars="900-901"))
    assert "one range" in studio.refused(step("record", ["Keys/@1-2", "Vox/@3-4"]))
    assert "only step" in studio.refused(step("set", "Vox", mute=True), step("record"))
    assert "is silent" in studio.call("record", bars="6-7")
    studio.permit(scopes=["audio", "structure"])
    assert "leaves out Mixer" in studio.refused(step("record"))
    assert "Play a scene first" in open_studio(None).refused(step("record"))


def test_an_edition_with_no_track_to_spare_says_so(band):
    studio = band(edition="lite")
    for _ in range(3):
        studio.song.create_audio_track(-1)
    assert "allows no more" in studio.refused(step("record", ["Main", "Vox"]))
