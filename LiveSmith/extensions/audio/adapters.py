"""The adapter of each audio provider."""

from .adapter import Adapter
from .elevenlabs import ElevenLabs
from .lalal import Lalal
from .lyria import Lyria
from .mureka import Mureka
from .suno import Suno
from .sunoapi import SunoApi

ADAPTERS: dict[str, type[Adapter]] = {
    "elevenlabs": ElevenLabs,
    "mureka": Mureka,
    "lyria": Lyria,
    "suno": Suno,
    "sunoapi": SunoApi,
    "lalal": Lalal,
}
