import json
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from fake_live import ApiError, ToolError
from fake_live.host.wire import Exchange
from tests.documents.making import wav
from tests.extensions.audio.fake_services import (
    DROP,
    HANG,
    KEY,
    MP3,
    Half,
    connect,
    disconnect,
    fake_services,
    splitting,
    tone,
)
from tests.providers import Call, Reply
from tests.studio import step


@pytest.fixture
def fake(studio):
    with fake_services() as fake:
        yield fake
        disconnect(studio)
        for each in fake.seen("/files/"):
            assert KEY not in str(each.headers)
        kept = [path.read_bytes() for path in studio.data_dir.glob("**/*.json*") if path.name != "settings.json"]
        assert not [each for each in kept if KEY.encode() in each or b"link-secret" in each]


def cards(studio):
    return [card for item in studio.items for card in item.get("artifacts", []) if not card.get("is_source")]


def stored(studio):
    return [(studio.data_dir / card["path"]).read_bytes() for card in cards(studio)]


def stages(studio):
    return [job["stage"] for job in studio.state()["jobs"]]


def act(studio, command):
    studio.request(f"job/{command}", id=studio.state()["jobs"][-1]["id"])


def error_of(studio, tool="generate_music", **arguments):
    with pytest.raises(ToolError) as caught:
        studio.call(tool, **arguments)
    return str(caught.value)


def attach(studio, tmp_path, data):
    (tmp_path / "My song.wav").write_bytes(data)
    return studio.attach(tmp_path / "My song.wav")["id"]


@contextmanager
def calling(studio, ready, tool="generate_music", **arguments):
    with closing(Exchange(f"{studio.url}api/call", studio.token, {"tool": tool, "arguments": arguments})) as exchange:
        studio.until(lambda: exchange.pump() or ready())
        yield
        studio.until(exchange.pump)


ONE = {"model": "auto", "n": 1, "stream": False}
SUNO_API = {"model": "V6", "instrumental": False}
ORDERS = [
    (
        "elevenlabs",
        {"seconds": 10, "instrumental": True},
        "/v1/music?output_format=mp3_44100_128",
        {"prompt": "dub", "music_length_ms": 10000, "force_instrumental": True, "model_id": "music_v2"},
        [MP3],
    ),
    ("mureka", {}, "/v1/song/easy-generate", {"prompt": "dub", **ONE}, [tone("song")]),
    ("mureka", {"instrumental": True}, "/v1/instrumental/generate", {"prompt": "dub", **ONE}, [tone("song")]),
    (
        "mureka",
        {"lyrics": "夜色", "singer": "male"},
        "/v1/song/generate",
        {"prompt": "dub", "lyrics": "夜色", "gender": "male", **ONE},
        [tone("song")],
    ),
    (
        "lyria",
        {"model": "lyria-3-clip-preview", "seconds": 30, "instrumental": True},
        "/v1beta/interactions",
        {"model": "lyria-3-clip-preview", "input": "dub\n\nInstrumental only, with no vocals.", "store": False},
        [tone("lyria")],
    ),
    ("suno", {}, "/v0/audio", {"description": "dub"}, [MP3]),
    ("suno", {"lyrics": "la", "title": "T"}, "/v0/audio", {"style": "dub", "lyrics": "la", "title": "T"}, [MP3]),
    (
        "sunoapi",
        {"lyrics": "la", "title": "T"},
        "/api/v1/generate",
        {"customMode": True, "prompt": "la", "style": "dub", "title": "T", **SUNO_API},
        [tone("one"), tone("two")],
    ),
]


@pytest.mark.parametrize(("provider", "given", "path", "body", "files"), ORDERS, ids=[each[0] for each in ORDERS])
def test_an_order_is_sent_once_and_its_alternatives_share_a_work(studio, fake, provider, given, path, body, files):
    name = connect(studio, fake, provider)["name"]
    studio.call(f"generate_music ({name})", prompt="dub", **given)
    told = {"callBackUrl": f"{fake.url}/told"} if provider == "sunoapi" else {}
    assert [(each.path, each.body) for each in fake.orders] == [(path, body | told)]
    assert stored(studio) == files
    assert [(card["ref"], card["made_by"], card["path"][-3:]) for card in cards(studio)] == [
        (f"a1.v{number}", name, "mp3" if data == MP3 else "wav") for number, data in enumerate(files, 1)
    ]
    studio.until(lambda: not list(studio.data_dir.glob("jobs/*")))
    assert stages(studio) == []


def test_stems_are_components_of_their_source_and_the_upload_is_deleted(studio, fake, tmp_path):
    for provider in "lyria", "lalal", "mureka":
        connect(studio, fake, provider)
    studio.call("generate_music", prompt="dub", service="lyria")
    text = studio.call("separate_stems", at="a1", bars="0:00-0:01", stems=["Vocals", "drums", "vocals"])
    assert text.splitlines()[1] == 'a1.s2 "dub v1": audio, 2 seconds, drums stem, from a1.v1'
    assert stored(studio)[1:] == [tone("vocals"), tone("drum"), tone("rest")]
    assert fake.orders[1].body["presets"] == {"encoder_format": "wav", "stem_list": ["vocals", "drum"]}
    assert len(fake.seen("upload/")[0].body) == 44 + 8000 * 3
    studio.until(lambda: fake.seen("delete/"))

    studio.call("separate_stems", at=attach(studio, tmp_path, tone("mix")), stems="strings")
    assert (cards(studio)[-2]["ref"], cards(studio)[-2]["name"], cards(studio)[-2]["parent"]) == (
        "a2.s1",
        "My song",
        "f1",
    )
    assert fake.orders[2].body["presets"] == {"encoder_format": "wav", "stem": "strings", "splitter": "phoenix"}
    assert "silent" in error_of(studio, "separate_stems", at=attach(studio, tmp_path, wav(bytes(800))), stems="bass")
    assert studio.call("write_lyrics", prompt="rain") == "Rain\n\n[Verse]\nIt rains"
    assert len(fake.seen("upload/")) == 2


def test_a_wrong_order_is_refused_before_anything_is_sent(studio, fake):
    for provider in "elevenlabs", "mureka", "lyria", "sunoapi", "lalal":
        connect(studio, fake, provider)
    for arguments, said in [
        ({"service": ""}, "service is one of: ElevenLabs, Mureka"),
        ({"prompt": " "}, "prompt must be given"),
        ({"seconds": 601}, "seconds is from 3 to 600"),
        ({"prompt": "x" * 4101}, "4101 characters"),
        ({"lyrics": "la", "instrumental": True}, "An instrumental has no lyrics"),
        ({"source": "a9"}, "There is no artifact"),
        ({"service": "Mureka", "seconds": 9}, "Mureka takes no seconds"),
        ({"service": "Mureka", "instrumental": True, "model": "mureka-o2"}, "makes no instrumentals"),
        ({"service": "Lyria", "model": "lyria-realtime-exp"}, "withdrawn"),
        ({"service": "SunoAPI.org", "lyrics": "la"}, "needs a title"),
    ]:
        assert said in error_of(studio, **{"prompt": "dub", "service": "ElevenLabs"} | arguments)
    assert "one at a time" in error_of(studio, "separate_stems", stems=["wind", "bass"])
    assert "choices for stems" in error_of(studio, "separate_stems", stems=["kazoo"])
    with pytest.raises(ApiError, match="callback address of your own"):
        connect(studio, fake, "sunoapi", name="Other", callback_url="")
    assert fake.requests == []


def test_each_refusal_has_its_own_message_and_a_doubt_is_called_one(studio, fake):
    for provider in "elevenlabs", "mureka", "lyria", "suno", "sunoapi":
        connect(studio, fake, provider)
    bad_prompt = {"status": "bad_prompt", "data": {"prompt_suggestion": "warm dub"}}
    for service, answer, stage, said in [
        ("ElevenLabs", (401, {"detail": {"status": "quota_exceeded"}}), "failed", "no credit or quota"),
        ("ElevenLabs", (400, {"detail": {"status": "invalid_api_key", "message": KEY}}), "failed", "accept its key"),
        ("ElevenLabs", (400, {"detail": bad_prompt}), "failed", "bad_prompt: warm dub"),
        ("ElevenLabs", (429, {"detail": {"status": "system_busy"}}), "failed", "too many requests"),
        ("ElevenLabs", (200, b"<html>"), "failed", "not audio"),
        ("ElevenLabs", (307, b"", {"Location": f"{fake.url}/files/elsewhere"}), "failed", "redirect"),
        ("ElevenLabs", Half(), "unknown", "was cut"),
        ("Mureka", (429, {"error": {"message": "Your balance is empty"}}), "failed", "no credit or quota"),
        ("Mureka", (451, {"error": {"message": "No"}}), "failed", "moderation"),
        ("Mureka", (502, b"Bad gateway"), "unknown", "error of its own"),
        ("Mureka", DROP, "unknown", "was cut"),
        ("Mureka", (200, {"id": "../x"}), "unknown", "form that"),
        ("Lyria", (200, {"status": "failed", "errors": [{"message": "Safety filter"}]}), "failed", "moderation"),
        ("Lyria", (200, {"status": "completed", "outputs": []}), "failed", "without any audio"),
        ("Suno Platform", (403, {"error": "No"}), "failed", "your plan"),
        ("SunoAPI.org", (200, {"code": 429, "msg": "No"}), "failed", "no credit or quota"),
        ("SunoAPI.org", (200, {"code": 500, "msg": "Oh"}), "unknown", "error of its own"),
    ]:
        fake.requests.clear()
        fake.instead["/"] = answer
        text = error_of(studio, prompt="dub", service=service)
        assert (said in text, "not known whether" in text, KEY in text) == (True, stage == "unknown", False), text
        assert (stages(studio), len(fake.requests)) == ([stage], 1)
        act(studio, "dismiss")


def test_a_failed_download_keeps_the_other_song_and_is_resumed_for_nothing(studio, fake):
    connect(studio, fake, "sunoapi")
    fake.instead = {"record-info": [(503, b"")], "/files/one": [Half(), (200, b"<html>"), (403, b"")]}
    assert "answered with 403" in error_of(studio, prompt="dub")
    assert (stages(studio), stored(studio)) == (["paused"], [tone("two")])
    with fake_services() as elsewhere:
        for location, said in (
            ("/files/one", "more than 5 times"),
            (elsewhere.url.replace("http", "ftp"), "not followed"),
        ):
            fake.instead = {"/files/one": (302, b"", {"Location": location})}
            act(studio, "resume")
            studio.until(lambda: stages(studio) == ["paused"])
            assert said in studio.state()["jobs"][0]["message"]
        fake.instead = {"/files/one": (302, b"", {"Location": elsewhere.link("moved here")})}
        act(studio, "resume")
        studio.until(lambda: not stages(studio))
        assert KEY not in str(elsewhere.requests)
    assert [card["ref"] for card in studio.items[-1]["artifacts"]] == ["a1.v2", "a1.v1"]
    assert (len(fake.orders), len(fake.seen("/files/two"))) == (1, 1)


def test_stop_leaves_a_paid_job_running_and_cancel_does_what_the_service_can(studio, fake, tmp_path):
    mureka, _ = connect(studio, fake, "mureka"), connect(studio, fake, "lalal")
    stems = {"at": attach(studio, tmp_path, tone("mix")), "stems": "bass"}
    fake.instead = {"upload/": [HANG], "check/": splitting(40), "query/": (200, {"status": "running"})}
    with calling(studio, lambda: fake.seen("upload/"), "separate_stems", **stems):
        studio.request("stop")
    studio.until(lambda: not stages(studio))
    assert fake.orders == []

    with calling(
        studio, lambda: [job for job in studio.state()["jobs"] if job["share"] == 0.4], "separate_stems", **stems
    ):
        act(studio, "stop")
    studio.until(lambda: fake.seen("delete/"))
    assert (fake.seen("cancel/")[0].body, studio.items[-1]["text"]) == (
        {"task_ids": ["split-1"]},
        "Cancelled at LALAL.AI.",
    )

    with calling(studio, lambda: fake.seen("query/"), prompt="dub"):
        studio.request("stop")
    assert stages(studio) == ["waiting"]
    act(studio, "stop")
    assert stages(studio) == ["stopped"]
    studio.request("service/save", id=mureka["id"], enabled=False)
    act(studio, "resume")
    studio.until(lambda: "switched off" in studio.state()["jobs"][0]["message"])
    studio.request("service/save", id=mureka["id"], enabled=True)
    fake.instead.clear()
    act(studio, "resume")
    studio.until(lambda: not stages(studio))
    assert (stored(studio), len(fake.orders)) == ([tone("song")], 2)


def test_nothing_is_ordered_that_could_not_be_recorded(studio, fake):
    connect(studio, fake, "mureka")
    ledger = studio.data_dir / "jobs.json"
    studio.until(lambda: not list(studio.data_dir.glob("jobs/*")))
    ledger.write_text('{"format": 2}')
    assert "newer Live Smith" in error_of(studio, prompt="dub")
    assert (fake.requests, ledger.read_text()) == ([], '{"format": 2}')
    ledger.unlink()


def test_deleting_a_conversation_ends_its_jobs(studio, fake):
    connect(studio, fake, "mureka")
    fake.instead = {"query/": HANG}
    with calling(studio, lambda: fake.seen("query/"), prompt="a private idea"):
        studio.request("conversation/delete", id=studio.state()["conversation"]["id"])
    studio.until(lambda: "private" not in (studio.data_dir / "jobs.json").read_text())
    assert stages(studio) == []


def order(prompt="dub"):
    return Reply(calls=[Call("generate_music", {"prompt": prompt})])


def answer(studio, **verdict):
    studio.until(lambda: studio.items[-1].get("consent"))
    item = studio.items[-1]
    assert [each["plan"] for each in studio.state()["waiting"]] == ["Generate music with Mureka"]
    studio.request("service/consent", item=item["id"], **verdict)
    studio.settle()
    return item["consent"]


def test_a_model_asks_first_in_every_mode_until_the_connection_is_allowed(studio, fake, model):
    studio.connect(model)
    studio.permit(approval="everything")
    connection = connect(studio, fake, "mureka", enabled=False)
    model.script(Reply("Hello."), order(), order(), Reply("Made."), order("slower"), Reply("Made."))
    studio.chat("Hello")
    studio.request("service/save", id=connection["id"], enabled=True)
    studio.request("send", text="Make a song")
    assert answer(studio, agreed=False, always=True)["order"] == {"prompt": "dub", "model": "auto"}
    assert fake.requests == []
    before, after = ({tool["function"]["name"] for tool in each["body"]["tools"]} for each in model.requests)
    assert after - before == {"generate_music"}

    studio.request("send", text="Go on")
    answer(studio, agreed=True, always=True)
    studio.request("artifacts/choose", ref="a1")
    studio.chat("Slower")
    assert [(card["ref"], card["parent"]) for card in cards(studio)] == [("a1.v1", ""), ("a1.v2", "a1.v1")]

    fake.instead = {"generate": [DROP]}
    model.script(order(), order())
    studio.request("send", text="Another")
    assert answer(studio, agreed=False)["doubt"]
    assert "Do not order it again" in json.dumps(model.requests[-1])
    assert len(fake.orders) == 3


def test_steering_withdraws_the_question(studio, fake, model):
    studio.connect(model)
    connect(studio, fake, "mureka")
    model.script(order(), Reply("Then I will not."))
    studio.request("send", text="Make a song")
    studio.until(lambda: studio.items[-1].get("consent"))
    studio.request("send", text="/steer No, wait")
    studio.until(lambda: studio.items[-1].get("text") == "Then I will not.")
    assert (fake.requests, studio.state()["waiting"]) == ([], [])


def test_a_model_that_repeats_an_unfinished_order_gets_that_job(studio, fake, model):
    studio.connect(model)
    connect(studio, fake, "mureka", allowed=True)
    fake.instead = {"query/": [(401, {})]}
    model.script(order(), Reply("It is paused."), order(), Reply("Made."))
    studio.chat("Make a song")
    studio.chat("Try again")
    assert "<jobs>" in json.dumps(model.requests[-1])
    assert (stored(studio), len(fake.orders)) == ([tone("song")], 1)


@pytest.mark.parametrize("arrives_warped", [False, True])
@pytest.mark.parametrize("warped", [False, True])
def test_stems_play_in_step_with_their_clip(studio, fake, tmp_path, monkeypatch, arrives_warped, warped):
    connect(studio, fake, "lalal")
    (mix := tmp_path / "mix.wav").write_bytes(tone("mix", 3))
    studio.apply(step("add_track", name="Mix", kind="audio"), step("add_clip", "Mix/@5", file=str(mix), warp=warped))
    (source,) = studio.track("Mix").arrangement_clips
    if warped:
        source.add_warp_marker(studio.world.modules["Live"].Clip.WarpMarker(1.5, 2.5))
        source.pitch_coarse = -2
    studio.call("separate_stems", at="Mix/@5", stems="vocals", bars="0:00-0:02" if not warped else "1-2")
    monkeypatch.setattr(studio.world, "quirks", replace(studio.world.quirks, imports_warped=arrives_warped))
    places = (step("add_clip", at, file="a1.s1") for at in ("Stem/@5", "Stem/slot 1"))
    studio.round_trip(step("add_track", name="Stem", kind="audio"), *places)
    track = studio.track("Stem")
    for clip in track.arrangement_clips[0], track.clip_slots[0].clip:
        assert (clip.warping, clip.pitch_coarse) == (warped, source.pitch_coarse)
        for beat in (1, 2.5, 3) * warped:
            assert clip.beat_to_sample_time(beat) == pytest.approx(source.beat_to_sample_time(beat), abs=1)
    assert not warped or (track.arrangement_clips[0].end_time, track.clip_slots[0].clip.length) == (20, 4)
