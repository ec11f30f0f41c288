"""What a model can do comes from its provider, or from the user."""

import random

import pytest

from LiveSmith.models.evidence import _FACTS, FORMATS, Evidence
from LiveSmith.models.profile import Profile
from tests.providers.client import profile_of

YES, NO = {"supported": True}, {"supported": False}
CLAUDE = {
    "max_input_tokens": 200_000,
    "capabilities": {
        "image_input": YES,
        "pdf_input": NO,
        "thinking": YES | {"types": {"disabled": YES}},
        "effort": YES | {"low": YES, "high": YES, "max": NO, "xhigh": None},
        "server_tools": {"web_search": YES},
    },
}
ROUTED = {"context_length": 1000, "architecture": {"input_modalities": ["text", "image", "file", "audio"]}}
LEVELS = [{"effort": "xhigh"}, "low", {"effort": "ultra"}]


def model(entry, protocol="chat", **more):
    return Profile.checked(protocol, "https://gate.example", "m", evidence=Evidence.within(entry).facts, **more)


def marks(profile):
    """Images, PDF, audio and search."""
    support = [*map(profile.support, FORMATS), profile.search_support]
    return "".join({"supported": "+", "unverified": "?", "unsupported": "-"}[each] for each in support)


@pytest.mark.parametrize(
    ("profile", "expected", "window", "efforts"),
    [
        (model({"id": "gpt-vision-audio"}, "responses"), "????", None, None),
        (model(CLAUDE, "anthropic"), "+--+", 200_000, "none low high"),
        (model({"capabilities": None, "max_input_tokens": 0}, "anthropic"), "??-?", None, None),
        (model(ROUTED | {"supported_parameters": ["reasoning"]}, preset="openrouter"), "+++-", 1000, "low medium high"),
        (model(ROUTED | {"supported_parameters": ["tools"]}), "+?+-", 1000, ""),
        (model(ROUTED, "anthropic"), "+?-?", 1000, None),
        (model({"input_modalities": ["text"]}), "----", None, None),
        (model(ROUTED | {"supported_mime_types": ["image/png", "audio/x-wav", "audio/mp3"]}), "?-+-", 1000, None),
        (
            model(ROUTED | {"supported_reasoning_levels": LEVELS}, "responses", sign_in="chatgpt"),
            "+?--",
            1000,
            "low xhigh",
        ),
        (model(ROUTED, inputs={"image": False, "pdf": True}, window=500), "-++-", 500, None),
    ],
)
def test_support_needs_evidence_for_our_formats_and_a_protocol_that_carries_them(profile, expected, window, efforts):
    assert (marks(profile), profile.context_window) == (expected, window)
    assert profile.evidence.efforts == (None if efforts is None else tuple(efforts.split()))


def test_compaction_is_at_nine_tenths_unless_the_user_says():
    assert [model(ROUTED).compact_at, model(ROUTED, threshold=300).compact_at, model({}).compact_at] == [900, 300, None]


def test_evidence_of_any_shape_can_be_read():
    chance = random.Random(7)
    values = [None, True, -1, 10**30, 0.5, "", "vlm", [], [None, {}, ["x"], "image"], {"effort": []}, [{"effort": {}}]]
    for _ in range(300):
        facts = {path: chance.choice(values) for path in chance.sample(_FACTS, 8)}
        profile = Profile.checked("responses", "https://gate.example", "m", evidence=facts)
        assert (len(marks(profile)), profile.context_window) == (4, None)
        assert all(isinstance(text, str) for text in (profile.evidence.label, *profile.efforts))


@pytest.mark.parametrize(
    ("preset", "path", "document", "expected"),
    [
        ("ollama", "/api/show", {"capabilities": ["vision"], "parameters": 'stop "x"\nnum_ctx    4096'}, "+??-"),
        (
            "lmstudio",
            "/api/v0/models",
            {"data": [{"id": "fake-model", "type": "llm", "loaded_context_length": 4096}]},
            "-??-",
        ),
        (
            "llamacpp",
            "/props",
            {"default_generation_settings": {"n_ctx": 4096}, "modalities": {"vision": False, "audio": True}},
            "-?+-",
        ),
        ("gemini", "/v1beta/models", {"models": [{"name": "fake-model", "inputTokenLimit": 4096}]}, "???-"),
    ],
)
def test_a_servers_own_api_adds_evidence_and_may_be_missing(provider, client, preset, path, document, expected):
    def listed():
        return client.run(client.models.list_models(profile_of(provider, preset=preset))).evidence["fake-model"]

    assert listed() == Evidence()
    provider.serve(path, document)
    profile = profile_of(provider, evidence=listed().facts)
    assert (marks(profile), profile.context_window) == (expected, 4096)
