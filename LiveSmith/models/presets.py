"""The services that Live Smith knows, and every way in which one departs from its protocol."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum, auto


class Protocol(StrEnum):
    CHAT = auto()
    RESPONSES = auto()
    ANTHROPIC = auto()


@dataclass(frozen=True)
class Quirks:
    """The defaults suit a server that nothing is known about."""

    max_tokens_field: str = "max_tokens"
    """Chat Completions' name for the output limit."""
    stream_usage: bool = True
    """Whether Chat Completions takes `stream_options`."""
    cache_key: bool = False
    """Whether Chat Completions takes `prompt_cache_key`."""
    cache_marked: str = ""
    """Models whose id starts so are cached over Chat Completions only where `cache_control` says."""
    narrow_schemas: bool = False
    """Tool schemas are limited to Gemini's subset, which has no open objects."""
    needs_reasoning: bool = False
    """Every turn with calls must carry `reasoning_content`, even one that another model wrote."""
    needs_signature: bool = False
    """Every turn with calls must carry a thought signature, even one that another model wrote."""
    cuts_prompts: bool = False
    """A prompt that is too long is shortened without a word."""
    id_prefix: str = ""
    """Comes before each id in the list of models, and is no part of it."""
    key_check: str = ""
    """A path that proves the key, where the list of models is public."""
    files_are_pdfs: bool = False
    """The word "file" among a model's input modalities means PDF."""
    native_key: str = ""
    """The header in which the server's own API wants the key, if not as a bearer token."""
    subscription: bool = False
    """ChatGPT's Responses: tools go in a namespace, and there is no output limit, audio or web search."""


@dataclass(frozen=True)
class Preset:
    id: str
    name: str
    protocol: Protocol
    base_url: str
    key_prefix: str = ""
    key_url: str = ""
    quirks: Quirks = Quirks()
    favourite: str = ""
    """A pattern for the models worth suggesting; of those that the server lists, the newest wins."""
    idle_limit: float = 180
    """Seconds of silence after which a request has stalled. Models can think for long without a word."""

    @property
    def needs_key(self) -> bool:
        return bool(self.key_url)


LOCAL_IDLE_LIMIT = 300
"""A local server may have to load its model, and reads a long prompt slowly."""

CUSTOM = Preset("custom", "", Protocol.CHAT, "")

PRESETS = (
    Preset(
        "openai",
        "OpenAI",
        Protocol.RESPONSES,
        "https://api.openai.com/v1",
        "sk-",
        "https://platform.openai.com/api-keys",
        Quirks(max_tokens_field="max_completion_tokens", cache_key=True),
        r"^gpt-\d+(\.\d+)?(-sol)?$",
    ),
    Preset(
        "anthropic",
        "Anthropic",
        Protocol.ANTHROPIC,
        "https://api.anthropic.com/v1",
        "sk-ant-",
        "https://console.anthropic.com/settings/keys",
        favourite=r"^claude-sonnet-",
    ),
    Preset(
        "gemini",
        "Gemini",
        Protocol.CHAT,
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "AIza",
        "https://aistudio.google.com/apikey",
        Quirks(
            stream_usage=False,
            narrow_schemas=True,
            needs_signature=True,
            id_prefix="models/",
            native_key="x-goog-api-key",
        ),
        r"^gemini-[\d.]+-flash(-preview)?$",
    ),
    Preset(
        "openrouter",
        "OpenRouter",
        Protocol.CHAT,
        "https://openrouter.ai/api/v1",
        "sk-or-",
        "https://openrouter.ai/keys",
        Quirks(cache_marked="anthropic/", key_check="/key", files_are_pdfs=True),
        r"^anthropic/claude-sonnet-[\d.]+$",
    ),
    # DeepSeek's keys start as OpenAI's do, so a pasted key cannot be recognised as one.
    Preset(
        "deepseek",
        "DeepSeek",
        Protocol.CHAT,
        "https://api.deepseek.com",
        "",
        "https://platform.deepseek.com/api_keys",
        Quirks(needs_reasoning=True),
    ),
    Preset(
        "ollama",
        "Ollama",
        Protocol.CHAT,
        "http://127.0.0.1:11434/v1",
        quirks=Quirks(cuts_prompts=True),
        idle_limit=LOCAL_IDLE_LIMIT,
    ),
    Preset("lmstudio", "LM Studio", Protocol.CHAT, "http://127.0.0.1:1234/v1", idle_limit=LOCAL_IDLE_LIMIT),
    Preset("llamacpp", "llama.cpp", Protocol.CHAT, "http://127.0.0.1:8080/v1", idle_limit=LOCAL_IDLE_LIMIT),
)

SIGN_INS = {
    "chatgpt": replace(PRESETS[0], id="chatgpt", name="ChatGPT", quirks=Quirks(subscription=True), favourite=""),
    "openrouter": next(preset for preset in PRESETS if preset.id == "openrouter"),
}

LOCAL_SERVERS = {preset.name: preset.base_url for preset in PRESETS if not preset.needs_key}
"""Where discovery usually looks, by name."""
