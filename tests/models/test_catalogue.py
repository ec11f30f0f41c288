"""Listing models, finding local servers and checking connections."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from LiveSmith.models import client as client_module
from LiveSmith.models.catalogue import catalogue
from LiveSmith.models.client import LocalServer
from LiveSmith.models.messages import ModelError
from LiveSmith.models.presets import PRESETS
from tests.providers import Provider
from tests.providers.client import profile_of


def test_every_page_of_models_is_listed(secure, either, protocol):
    secure.reset(models=["fake-model", "b", "text-embedding-3", "c", "d"])
    listed = either.run(either.models.list_models(profile_of(secure, protocol, model="")))
    assert (listed.models, listed.suggested) == (("fake-model", "b", "c", "d"), "fake-model")


def test_listing_proves_the_key(provider, client, protocol):
    with pytest.raises(ModelError, match="did not accept the API key"):
        client.run(client.models.list_models(profile_of(provider, protocol, api_key="sk-wrong")))


def test_openrouters_key_is_proved_elsewhere_since_its_list_is_public(provider, client):
    with pytest.raises(ModelError, match="did not accept the API key"):
        client.run(client.models.list_models(profile_of(provider, preset="openrouter", api_key="sk-wrong")))
    assert [each["path"] for each in provider.log] == ["/v1/key"]


@pytest.mark.parametrize(
    ("preset", "fit", "unfit", "suggested"),
    [
        (
            "openai",
            "gpt-4.1 gpt-6.2-sol gpt-5.5 gpt-6.3-astra",
            "whisper-1 gpt-image-1 tts-1 gpt-realtime",
            "gpt-6.2-sol",
        ),
        ("anthropic", "claude-opus-5-6 claude-sonnet-4-20250514 claude-sonnet-4-6", "", "claude-sonnet-4-6"),
        (
            "gemini",
            "models/gemini-2.5-flash models/gemini-3.5-flash",
            "models/imagen-4 models/veo-3",
            "gemini-3.5-flash",
        ),
        ("ollama", "qwen3:8b llama3.2:3b-instruct", "nomic-embed-text:latest", "qwen3:8b"),
        ("llamacpp", "/Users/kim/Audio/qwen.gguf", "", "/Users/kim/Audio/qwen.gguf"),
        ("lmstudio", "", "text-embedding-nomic", None),
    ],
)
def test_only_models_for_chat_are_offered_and_a_recent_one_is_suggested(preset, fit, unfit, suggested):
    service = next(each for each in PRESETS if each.id == preset)
    found = catalogue([{"id": name} for name in f"{unfit} {fit}".split()], service)
    assert (list(found.models), found.suggested) == (fit.replace("models/", "").split(), suggested)


def test_a_servers_own_evidence_outranks_a_name():
    entries = [
        {"id": "old", "lifecycle": "retired"},
        {"id": "gone", "shutdown_date": "2020-01-01"},
        {"id": "mute", "supported_parameters": ["temperature"]},
        {"id": "good-audio", "supported_parameters": ["tools"]},
    ]
    assert catalogue(entries, PRESETS[0]).models == ("good-audio",)


def test_discovery_passes_over_dead_silent_and_locked_servers(provider, either, monkeypatch):
    monkeypatch.setattr(client_module, "DISCOVERY_LIMIT", 0.4)
    with (
        Provider(key="", models=["qwen"]) as local,
        socket.socket() as dead,
        socket.create_server(("127.0.0.1", 0)) as mute,
    ):
        dead.bind(("127.0.0.1", 0))
        servers = {name: f"127.0.0.1:{sock.getsockname()[1]}" for name, sock in {"Dead": dead, "Mute": mute}.items()}
        servers |= {"Locked": provider.base_url, "Nonsense": "?", "Ollama": local.base_url}
        assert either.run(either.models.discover(servers)) == [LocalServer("Ollama", "chat", local.base_url, ("qwen",))]


def test_a_warmed_connection_carries_the_following_requests(secure, client, protocol):
    secure.script("a", "b")
    profile = profile_of(secure, protocol)
    for _ in range(2):
        client.run(client.models.warm(profile))
    assert (secure.connections, secure.log) == ((1, 1), [])
    assert [client.reply(profile).text for _ in range(2)] == ["a", "b"]
    assert [each["connection"] for each in secure.requests] == [1, 1]


def test_doctors_check_verifies_the_certificate_without_the_key(secure, either, monkeypatch):
    report = either.run(either.models.check_tls(profile_of(secure)))
    assert report == f"Verified the certificate of 127.0.0.1:{secure.port} through {either.http.transport}."
    assert secure.key not in str(secure.log)
    monkeypatch.delenv("SSL_CERT_FILE")
    either.run(either.models.warm(profile_of(secure)))
    with pytest.raises(ModelError, match="not trusted"):
        either.run(either.models.check_tls(profile_of(secure)))


def test_doctors_check_does_not_call_plain_http_verified(provider, client):
    assert "no certificate" in client.run(client.models.check_tls(profile_of(provider)))


def test_importing_the_client_loads_no_transport():
    code = "import sys, LiveSmith.models.client; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=Path(__file__).parents[2], text=True
    ).split()
    assert "LiveSmith.models.client" in loaded
    assert not {"ssl", "subprocess", "http.client", "LiveSmith._vendor.urllib3"} & set(loaded)
