"""Images, PDFs and audio in requests."""

import json
import random
from base64 import b64encode
from pathlib import Path

import pytest

from LiveSmith.models import media as media_module
from LiveSmith.models.media import Source, data, spliced
from LiveSmith.models.messages import ErrorKind, ToolResult, ToolResults, UserMessage
from tests.providers import Call, Reply
from tests.providers.client import media_of, profile_of


def sent(provider):
    return json.dumps(provider.requests[-1]["body"])


def encoded(media):
    return b64encode(Path(media.path).read_bytes()).decode()


def test_a_file_of_many_pieces_arrives_whole_on_both_transports(secure, either, tmp_path):
    song = media_of(tmp_path, "song.wav", random.Random(1).randbytes(3 * media_module.PIECE + 1))
    secure.script("Heard")
    either.reply(profile_of(secure, inputs={"audio": True}), UserMessage("", (song,)))
    (part,) = secure.requests[0]["body"]["messages"][-1]["content"]
    assert part["input_audio"] == {"data": encoded(song), "format": "wav"}


def test_a_files_place_is_found_wherever_the_body_is_cut(client, tmp_path):
    image, other = media_of(tmp_path, "a.png"), media_of(tmp_path, "b.png")
    text = f'["{data(image)}","{data(other)}","{data(image)}"]'.encode()
    for size in range(1, len(text), 3):
        pieces = [text[start : start + size] for start in range(0, len(text), size)]
        body = client.run(spliced(pieces, {image: Source(Path(image.path), image.size)}))
        assert json.loads(whole := b"".join(body)) == [encoded(image), data(other), encoded(image)]
        assert body.size == len(whole)


def test_a_tools_files_reach_the_model_and_thinking_survives_them(provider, client, protocol, tmp_path):
    cover, plot = media_of(tmp_path, "cover.png", b"cover"), media_of(tmp_path, "plot.png", b"a plot")
    provider.script(Reply(thinking="Hm.", calls=[Call("look"), Call("look")]), "Seen")
    profile, asked = profile_of(provider, protocol), UserMessage("Look", (cover,))
    first = client.reply(profile, asked)
    results = ToolResults((ToolResult(first.calls[0].id, "Plot", media=(plot,)), ToolResult(first.calls[1].id, "Text")))
    assert client.reply(profile, asked, first, results, "And this").text == "Seen"
    assert [sent(provider).count(part) for part in (encoded(cover), encoded(plot), "Hm.")] == [1, 1, 1]


def test_a_model_that_cannot_take_an_earlier_file_is_told_of_it_instead(provider, client, tmp_path):
    song, cover, gone = (media_of(tmp_path, name, name.encode()) for name in ("song.mp3", "cover.png", "gone.pdf"))
    provider.script("Heard", "Noted", "Again")
    listener, asked = profile_of(provider, inputs={"audio": True}), UserMessage("Listen", (song, cover, gone))
    first = client.reply(listener, asked)
    Path(gone.path).unlink()
    second = client.reply(profile_of(provider, "anthropic", inputs={"audio": True}), asked, first, "More")
    assert "[song.mp3 is left out: this model cannot take it.]\\n[gone.pdf is left out: the file is gone.]" in sent(
        provider
    )
    assert (encoded(song) in sent(provider), encoded(cover) in sent(provider)) == (False, True)
    assert second.warning == "fake-model was not sent these files: song.mp3, gone.pdf"
    third = client.reply(profile_of(provider, "anthropic"), asked, first, "More", second, "More")
    assert not third.warning


def test_audio_is_never_sent_on_a_guess(provider, client, protocol, tmp_path):
    provider.script("Hm")
    client.reply(profile_of(provider, protocol), UserMessage("Listen", (song := media_of(tmp_path, "song.wav"),)))
    assert encoded(song) not in sent(provider)


def test_the_newest_files_get_the_budget_and_a_message_past_it_is_refused(provider, client, tmp_path, monkeypatch):
    monkeypatch.setattr(media_module, "INLINE_BUDGET", 100)
    old, new = (media_of(tmp_path, f"{name}.png", name.encode() * 20) for name in ("old", "new"))
    provider.script("One", "Two")
    profile = profile_of(provider)
    first = client.reply(profile, UserMessage("A", (old,)))
    client.reply(profile, UserMessage("A", (old,)), first, UserMessage("B", (new,)))
    assert encoded(new) in sent(provider)
    assert "old.png is left out: the request has no room" in sent(provider)
    assert "fewer files" in client.failure(profile, UserMessage("C", (old, new))).message
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (400, "Could not process image"),
        (400, "invalid message format"),
        (404, "No endpoints found that support image input"),
        (413, "Request exceeds the maximum size"),
        (500, "image input is not supported - hint: you may need to provide the mmproj"),
    ],
)
def test_a_refused_file_does_not_end_the_conversation(provider, client, tmp_path, status, said):
    good, bad = media_of(tmp_path, "good.png", b"good one"), media_of(tmp_path, "bad.png", b"bad one")
    provider.script("Nice", Reply(status=status, body=json.dumps({"error": {"message": said}})), "Without it")
    profile = profile_of(provider)
    history = [UserMessage("A", (good,)), client.reply(profile, UserMessage("A", (good,))), UserMessage("B", (bad,))]
    assert client.failure(profile, *history).kind is ErrorKind.MEDIA
    assert "bad.png" in client.reply(profile, *history).warning
    assert (encoded(good) in sent(provider), encoded(bad) in sent(provider)) == (True, False)


def test_an_overflow_is_still_an_overflow_when_there_are_files(provider, client, protocol, tmp_path):
    provider.script(Reply(error="context"))
    asked = UserMessage("A", (media_of(tmp_path, "a.png"),))
    assert client.failure(profile_of(provider, protocol), asked).kind is ErrorKind.CONTEXT
