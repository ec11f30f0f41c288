"""ElevenLabs answers an order with the audio itself."""

from pathlib import Path
from typing import ClassVar

from ...models.messages import Json
from .adapter import Adapter, Output, Result, present
from .order import NEEDED, Order, Work, between, check_field, longest

FORMAT = "output_format=mp3_44100_128"
"""The best that every plan allows."""
SOUND_MODELS = ("eleven_text_to_sound_v2", "eleven_text_to_sound_v3")
_PROMPT = longest(4100)


class ElevenLabs(Adapter):
    offers: ClassVar = {
        Work.MUSIC: {
            "prompt": _PROMPT | NEEDED,
            "lyrics": _PROMPT,
            "instrumental": {},
            "seconds": between(3, 600),
            "model": {},
        },
        Work.SOUND: {
            "prompt": _PROMPT | NEEDED,
            "seconds": between(0.5, 30),
            "loop": {},
            "influence": between(0, 1) | {"default": 0.3},
            "model": {"default": SOUND_MODELS[0], "description": ", ".join(SOUND_MODELS)},
        },
    }
    key_header = "xi-api-key"
    patience = 600

    def model(self, work: Work, order: Order) -> str:
        return (order.model or SOUND_MODELS[0]) if work is Work.SOUND else super().model(work, order)

    def request(self, work: Work, order: Order, upload: str, key: str) -> tuple[str, Json]:
        if work is Work.SOUND:
            return f"/v1/sound-generation?{FORMAT}", present(
                text=order.prompt,
                duration_seconds=order.seconds or None,
                loop=order.loop,
                prompt_influence=order.influence,
                model_id=order.model,
            )
        prompt = f"{order.prompt}\n\nLyrics:\n{order.lyrics}" if order.lyrics else order.prompt
        check_field("prompt with lyrics", prompt, _PROMPT, self.connection.name)
        return f"/v1/music?{FORMAT}", present(
            prompt=prompt,
            music_length_ms=round(order.seconds * 1000) if order.seconds else None,
            force_instrumental=order.instrumental,
            model_id=order.model,
        )

    async def accepted(self, work: Work, reply: Path) -> Result:
        return Result([Output("audio", reply)])
