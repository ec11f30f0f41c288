import json
from dataclasses import replace

import pytest

from LiveSmith.models.messages import ModelError
from LiveSmith.models.profile import PRESETS, Profile, clean_url


@pytest.mark.parametrize(
    ("protocol", "pasted", "url", "preset"),
    [
        ("responses", " https://api.openai.com/v1/\n", "https://api.openai.com/v1", "openai"),
        ("responses", "API.OpenAI.com", "https://api.openai.com/v1", "openai"),
        ("chat", '"https://api.openai.com:443/v1/chat/completions"', "https://api.openai.com/v1", "openai"),
        ("anthropic", "https://api.anthropic.com", "https://api.anthropic.com/v1", "anthropic"),
        ("anthropic", "https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1", "anthropic"),
        ("anthropic", "https://api.deepseek.com/anthropic/", "https://api.deepseek.com/anthropic/v1", "deepseek"),
        ("chat", "https://api.deepseek.com/chat/completions", "https://api.deepseek.com", "deepseek"),
        ("chat", "openrouter.ai/api", "https://openrouter.ai/api/v1", "openrouter"),
        ("chat", "localhost:11434", "http://localhost:11434/v1", "ollama"),
        ("chat", "http://127.0.0.1:11434/api/chat", "http://127.0.0.1:11434/v1", "ollama"),
        ("chat", "http://127.0.0.1:11434/api", "http://127.0.0.1:11434/v1", "ollama"),
        ("chat", "[::1]:9000", "http://[::1]:9000/v1", "custom"),
        ("chat", "https://gate.example/", "https://gate.example/v1", "custom"),
        ("chat", "https://gate.example/team/v2", "https://gate.example/team/v2", "custom"),
        ("chat", "https://api.openai.com.example/v1", "https://api.openai.com.example/v1", "custom"),
    ],
)
def test_an_address_is_taken_as_people_paste_it_and_survives_storage(protocol, pasted, url, preset):
    profile = Profile.checked(protocol, pasted, " big\n", "key", effort="low", idle_limit=5)
    assert (profile.base_url, profile.preset.id, profile.model) == (url, preset, "big")
    assert clean_url(protocol, pasted) == url
    assert Profile.checked(**json.loads(json.dumps(profile.dump()))) == profile


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.id)
def test_a_presets_address_brings_its_name_and_quirks(preset):
    profile = Profile.checked(preset.protocol, preset.base_url, "any", "key")
    assert (profile.base_url, profile.name, profile.quirks) == (preset.base_url, preset.name, preset.quirks)


@pytest.mark.parametrize(
    "pasted",
    [" sk-a1\r\n", "\u200bsk-a1\u00a0", "“sk-a1”", "Bearer sk-a1", 'export OPENAI_API_KEY="sk-a1"', "x-api-key: sk-a1"],
)
def test_a_key_is_taken_as_people_paste_it(pasted):
    assert Profile.checked("chat", "https://gate.example", "any", pasted).api_key == "sk-a1"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"api_key": "sk-secret\r\nX-Other: 1"}, "line break"),
        ({"api_key": "sk-secret…"}, "unusual character"),
        ({"api_key": "sk-secret" * 999}, "at most 4096"),
        ({"api_key": None}, "must be text"),
        ({"api_key": "", "base_url": "api.openai.com"}, "OpenAI needs an API key"),
        ({"base_url": "http://192.168.1.5:8080"}, "plain http"),
        ({"base_url": "http://localhost.example"}, "plain http"),
        ({"base_url": "http://127.0.0.1.example"}, "plain http"),
        ({"base_url": "https://me:sk-secret@gate.example"}, "no password"),
        ({"base_url": "https://gate.example/v1?key=sk-secret"}, "key field"),
        ({"base_url": "sk-secret"}, "not a server's address"),
        ({"base_url": ""}, "not a server's address"),
        ({"base_url": "ftp://gate.example"}, "not a server's address"),
        ({"base_url": "https://gate.example:port"}, "not a server's address"),
        ({"base_url": "https://gate.example/a\nb"}, "not a server's address"),
        ({"protocol": "grpc"}, "chat, responses, anthropic"),
        ({"effort": "huge"}, "low, medium, high"),
        ({"max_output": 0}, "whole number"),
        ({"max_tokens_field": "model"}, "max_completion_tokens"),
        ({"idle_limit": float("nan")}, "idle limit"),
    ],
)
def test_bad_input_names_its_cause_and_not_the_key(change, words):
    with pytest.raises(ModelError, match=words) as caught:
        Profile.checked(**{"protocol": "chat", "base_url": "https://gate.example", "api_key": "sk-secret"} | change)
    assert "secret" not in caught.value.message


def test_plain_http_on_the_network_is_allowed_only_without_a_key():
    profile = Profile.checked("chat", "192.168.1.5:11434", "any")
    assert profile.base_url == "http://192.168.1.5:11434/v1"
    with pytest.raises(ModelError, match="plain http"):
        replace(profile, api_key="sk-secret")
