"""What a model that can hear is sent, as the provider receives it."""

import base64
import io

import pytest
import soundfile

import fake_live
from fake_live.lom.audio_files import write_tone
from tests.providers import Call, Reply
from tests.studio import step


@pytest.fixture
def ears(open_studio, model, tmp_path):
    """Vox has a second at a tenth of full scale and then one at half, from bar 1."""
    studio = open_studio(None)
    studio.file = write_tone(tmp_path / "Vox.wav", [(1, 0.1), (1, 0.5)]).path
    studio.apply(step("set", "3-Audio", name="Vox"), step("add_clip", "Vox/@1", file=studio.file, warp=True))
    studio.connect(model, inputs={"audio": True})
    return studio


def listen(studio, model, **arguments):
    model.script(Reply(calls=[Call("listen", arguments)]), "I have heard it.")
    studio.chat("How does it sound?")
    last = max(index for index, item in enumerate(studio.items) if item["kind"] == "tool")
    return {key: value for item in reversed(studio.items[last:]) for key, value in item.items()}


def audio(request):
    parts = [
        part
        for each in request["body"]["messages"]
        if isinstance(each.get("content"), list)
        for part in each["content"]
    ]
    return [base64.b64decode(part["input_audio"]["data"]) for part in parts if part["type"] == "input_audio"]


def facts(data):
    samples, rate = soundfile.read(io.BytesIO(data), always_2d=True)
    return round(len(samples) / rate, 2), round(float(samples.max()), 2), rate, samples.shape[1]


def test_a_range_is_sent_for_this_request_only_and_the_chat_shows_it(ears, model):
    item = listen(ears, model, at="Vox/@1|3-2")
    assert [[facts(data) for data in audio(each)] for each in model.requests] == [[], [(1, 0.5, 44100, 2)]]
    assert (item["heard"]["model"], item["heard"]["host"]) == (model.model, "127.0.0.1")
    assert (ears.data_dir / item["heard"]["sounds"][0]["path"]).read_bytes() == audio(model.requests[1])[0]
    model.script("Yes.")
    ears.chat("Is the tempo 120?")
    assert audio(model.requests[-1]) == []
    assert "it was for an earlier request" in str(model.requests[-1]["body"])
    assert ears.items[-1]["kind"] == "assistant"


def test_a_saved_result_goes_exactly_as_it_is(ears, model, tmp_path):
    ears.call("save_artifact", source="Vox/@1")
    listen(ears, model, at="a1")
    assert audio(model.requests[-1]) == [(tmp_path / "Vox.wav").read_bytes()]


def test_the_mix_is_recorded_and_heard_in_two_requests(ears, model):
    item = listen(ears, model, at=["Main", "Vox"], bars="1-1|3", record=True)
    assert ears.card["title"] == f"Record it and send it to {model.model}"
    assert [facts(data) for data in audio(model.requests[1])] == [(1, 0.1, 44100, 2)] * 2
    assert [each["name"] for each in item["heard"]["sounds"]] == ["a1.v1 (Main, bars 1-1|3)", "a2.v1 (Vox, bars 1-1|3)"]


def test_a_long_sound_is_thinned_to_fit_and_a_longer_one_refused(ears, model, tmp_path):
    soundfile.write(tmp_path / "Endless.wav", [0.5, 0, -0.5, 0] * 901 * 25, 100)
    long = write_tone(tmp_path / "Long.wav", [(90, 0.5)]).path
    ears.apply(*(step("add_clip", "4-Audio", file=str(path)) for path in (long, tmp_path / "Endless.wav")))
    assert "32 kHz stereo to fit" in listen(ears, model, at="4-Audio/slot 1")["text"]
    assert [facts(data) for data in audio(model.requests[-1])] == [(90, 0.5, 32000, 2)]
    for arguments, cause in (
        ({"at": "4-Audio/slot 2"}, "the limit is 15:00"),
        ({"at": ["Vox", "a1", "a2"]}, "The limit is 2"),
    ):
        item = listen(ears, model, **arguments)
        assert cause in item["text"] and "heard" not in item and audio(model.requests[-1]) == []


def test_a_model_that_is_not_known_to_hear_has_no_such_tool(ears, model):
    with pytest.raises(fake_live.ToolError, match="Only the model"):
        ears.call("listen", at="Vox")
    ears.connect(model, inputs={})
    assert "There is no tool" in listen(ears, model, at="Vox")["text"]
    assert "listen" not in str(model.requests[0]["body"]["tools"])
    assert audio(model.requests[1]) == []
