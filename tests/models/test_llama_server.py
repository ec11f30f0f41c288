"""A real server and a real model. SmolLM2-135M is too small to call tools, so those in its history are made up."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from LiveSmith.models.messages import (
    AssistantMessage,
    ErrorKind,
    ModelError,
    Stop,
    TextDelta,
    ToolCall,
    ToolResult,
    ToolResults,
)
from LiveSmith.models.profile import Profile
from tests.providers.client import Client

pytestmark = pytest.mark.outside
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "live-smith-tests")
KEY = "sk-local-5c1d9e7a"


def program():
    server = Path(shutil.which("llama-server") or CACHE / "llama/bin/llama-server")
    if not server.exists():
        if not shutil.which("micromamba"):
            pytest.skip("needs llama-server or micromamba on the PATH")
        subprocess.check_call(
            ["micromamba", "create", "-y", "-p", CACHE / "llama", "-c", "conda-forge", "llama.cpp=*=cpu*"]
        )
    return server


def weights():
    model, python = CACHE / "smollm2.gguf", CACHE / "convert/bin/python"
    if not model.exists():
        subprocess.check_call([sys.executable, "-m", "venv", CACHE / "convert"])
        subprocess.check_call([python, "-m", "pip", "install", "-q", "gguf==0.19.0", "huggingface_hub==2.9.0"])
        subprocess.check_call([python, "-P", Path(__file__).parents[1] / "providers/to_gguf.py", CACHE / "partial"])
        (CACHE / "partial").rename(model)
    return model


@pytest.fixture(scope="module")
def llama():
    """Its address, and the id of its model."""
    command = [
        program(),
        "-m",
        weights(),
        "--api-key",
        KEY,
        "--jinja",
        "-c",
        "2048",
        "-np",
        "1",
        "-t",
        "1",
        "--temp",
        "0",
    ]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as server, Client() as client:
        try:
            profile = Profile.checked("chat", f"127.0.0.1:{port}", api_key=KEY)
            for _ in range(600):
                assert server.poll() is None
                try:
                    model = client.run(client.models.list_models(profile)).suggested
                    break
                except ModelError:
                    time.sleep(0.1)
            yield profile.base_url, model
        finally:
            server.kill()


def profile_of(llama, protocol, key=KEY, max_output=40):
    return Profile.checked(protocol, *llama, key, max_output=max_output, preset="llamacpp")


def test_a_streamed_chat_of_two_turns(llama, either, protocol):
    profile, parts = profile_of(llama, protocol), {"tools": (), "system": "Answer in one sentence.", "timeout": 120}
    question = "What is the capital of France?"
    first = either.reply(profile, question, **parts)
    assert ("Paris" in first.text, first.stop) == (True, Stop.END)
    assert len(either.events) > 3
    assert either.shown(TextDelta) == first.text
    second = either.reply(profile, question, first, "And of Italy?", **parts)
    assert "Rome" in second.text
    assert second.usage.input > first.usage.input > first.usage.output > 0
    print(protocol, either.http.transport, repr(first.text), repr(second.text), second.usage)


def test_tools_and_an_untidy_history_are_accepted(llama, client, protocol):
    calls = AssistantMessage("Looking.", (ToolCall("a", "look", "{}"), ToolCall("b", "apply", '{"steps": [')))
    results = ToolResults((ToolResult("a", "Two tracks"), ToolResult("b", "Malformed", is_error=True)))
    history = ["Hello", AssistantMessage("Hello."), "Look", calls, results, "Stopped", "Say hello"]
    assert client.reply(profile_of(llama, protocol, max_output=8), *history, timeout=120).text


def test_a_wrong_key_and_a_full_context_are_named(llama, client, protocol):
    assert client.failure(profile_of(llama, protocol, key="sk-wrong")).kind is ErrorKind.KEY
    assert client.failure(profile_of(llama, protocol), "word " * 3000).kind is ErrorKind.CONTEXT


def test_a_reply_cut_by_the_output_limit_says_so(llama, client, protocol):
    message = client.reply(profile_of(llama, protocol, max_output=3), "Tell a long story.", tools=(), timeout=120)
    assert message.stop is Stop.LENGTH
