"""The vendors' own packages and Live Smith make the same requests of one server, whose replies they can read."""

import os
import subprocess

import pytest

from tests.extensions.audio.fake_services import KEY, connect, disconnect, fake_services
from tests.judges import judge

pytestmark = pytest.mark.outside

PINS = "elevenlabs==2.86.0", "google-genai==3.12.0", "mureka-mcp==0.0.13", "mcp<2"
ELEVENLABS = """
from elevenlabs import ElevenLabs
client, mp3 = ElevenLabs(api_key=key, base_url=url), "mp3_44100_128"
music = client.music.compose(
    prompt="dub 夜", music_length_ms=10500, force_instrumental=True, model_id="music_v2", output_format=mp3)
assert b"".join(music)[:2] == b"\\xff\\xfb"
assert b"".join(client.text_to_sound_effects.convert(
    text="rain", duration_seconds=2.5, loop=True, prompt_influence=0, model_id="eleven_text_to_sound_v2",
    output_format=mp3))
"""
LYRIA = """
from google import genai
# Its default is now v1. Google documents Lyria under v1beta.
client = genai.Client(api_key=key, http_options={"base_url": url, "api_version": "v1beta"})
made = client.interactions.create(model="lyria-3.5", input="dub", store=False, response_format={"type": "audio"})
assert made.output_audio.data.startswith("UklGR")
client.interactions.create(model="lyria-3-clip-preview", input="dub", store=False)
"""
MUREKA = """
import asyncio
from mureka_mcp import api
assert asyncio.run(api.generate_song("la la", "dub", folder))
assert asyncio.run(api.generate_instrumental("dub", folder))
assert asyncio.run(api.generate_lyrics("rain"))["title"] == "Rain"
"""
CASES = {
    "elevenlabs": (
        ELEVENLABS,
        ("generate_music", {"prompt": "dub 夜", "seconds": 10.5, "instrumental": True}),
        ("generate_sound", {"prompt": "rain", "seconds": 2.5, "loop": True, "influence": 0}),
    ),
    "lyria": (
        LYRIA,
        ("generate_music", {"prompt": "dub"}),
        ("generate_music", {"prompt": "dub", "model": "lyria-3-clip-preview"}),
    ),
    "mureka": (
        MUREKA,
        ("generate_music", {"prompt": "dub", "lyrics": "la la"}),
        ("generate_music", {"prompt": "dub", "instrumental": True}),
        ("write_lyrics", {"prompt": "rain"}),
    ),
}


def essentials(fake):
    named = "authorization", "xi-api-key", "x-goog-api-key", "content-type"
    calls = [each for each in fake.requests if not each.path.startswith("/files/")]
    fake.requests.clear()
    return [[each.method, each.path, [each.headers.get(name) for name in named], each.body] for each in calls]


@pytest.mark.parametrize("provider", CASES)
def test_our_requests_are_the_sdks(studio, tmp_path, provider):
    script, *calls = CASES[provider]
    with fake_services() as fake:
        env = {"MUREKA_API_KEY": KEY, "MUREKA_API_URL": fake.url, "PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        given = f"url, key, folder = {(fake.url, KEY, str(tmp_path))!r}\n"
        subprocess.run([judge(*PINS), "-c", given + script], env=env, check=True, timeout=120)
        theirs = essentials(fake)
        connect(studio, fake, provider)
        for tool, arguments in calls:
            studio.call(tool, **arguments)
        ours = essentials(fake)
        disconnect(studio)
    if provider == "mureka":
        # Its package leaves the number of tracks at two, and both are billed.
        for each in theirs[0], theirs[2]:
            each[3] |= {"n": 1, "stream": False}
    assert ours == theirs
