"""THIRI, a hosted theory service. It takes parsed chords and keys, so no text from the Set can reach it."""

import re
from collections.abc import Sequence
from typing import Any

from ..models.messages import Json
from ..music.harmony import Chord, Key
from ..music.harmony.choices import choose
from ..music.notes import PITCHES
from .connections import THIRI, ServiceError
from .services import Limits, Services

LIMITS = Limits(seconds=8, megabytes=2, cached=True)
MOST_CHORDS = 32
"""Each may be a call, and calls count against the user's quota."""
MOST_ITEMS = 64
OCTAVE = 3
STYLES = {name: name for name in ("pad", "rootless", "bill_evans", "shell", "triad", "drop-2", "drop-3", "guide-tones")}
TECHNIQUES = {
    "tritone substitution": "tritone_sub",
    "ii-V": "ii_v_insertion",
    "secondary dominants": "secondary_dominant",
    "passing diminished": "diminished_passing",
    "modal interchange": "modal_interchange",
    "chain of dominants": "chain_of_dominants",
    "coltrane changes": "coltrane_changes",
    "backdoor": "backdoor",
}
_NOTE_NAME = re.compile(r"[A-G][#b]{0,2}-?\d")


class Thiri:
    def __init__(self, services: Services, name: str, for_client: bool) -> None:
        self._services = services
        self._connection = services.connections.choose(THIRI, name, for_client)

    @property
    def credit(self) -> str:
        head = self._services.heads.get(self._connection)
        figures = {word: head.headers.get(f"x-quota-{word}", "") for word in ("used", "limit")} if head else {}
        quota = ", ".join(f"{word} {value}" for word, value in figures.items() if re.fullmatch(r"\d{1,7}", value))
        return f"From {self._connection.name}." + (f" Monthly quota: {quota}." if quota else "")

    async def analyze(self, chords: Sequence[Chord], key: Key) -> list[str]:
        lines = []
        for symbol in _symbols(list(dict.fromkeys(chords))):
            reply = await self._post("analyze", {"chord": symbol, "key": str(key)})
            scales = [each.get("name") if isinstance(each, dict) else each for each in self._list(reply, "scales")]
            facts = [self._text(reply.get(name)) for name in ("name", "numeral", "function")]
            facts.append("borrowed" if reply.get("borrowed") else "")
            facts.append(f"scales: {', '.join(map(self._text, scales[:6]))}" if scales else "")
            lines.append(f"{symbol}: {'; '.join(filter(None, facts)) or 'nothing known'}")
        return lines

    async def voice(self, chords: Sequence[Chord], key: Key, style: str) -> list[list[int]]:
        """MIDI pitches, since THIRI's note names number the octaves otherwise than Live."""
        body: Json = {
            "style": choose(style or "pad", STYLES, "a THIRI style"),
            "octave": OCTAVE,
            "keyContext": str(key),
        }
        voicings: list[list[int]] = []
        previous: list[str] = []
        for symbol in _symbols(chords):
            reply = await self._post(
                "voicing", body | {"chord": symbol} | ({"previousNotes": previous} if previous else {})
            )
            pitches = self._list(reply, "midi")
            if not pitches or not all(type(pitch) is int and pitch in PITCHES for pitch in pitches):
                raise self._misshapen()
            voicings.append(sorted(set(pitches)))
            previous = [name for name in self._list(reply, "notes") if _NOTE_NAME.fullmatch(str(name))]
        return voicings

    async def reharmonise(self, chords: Sequence[Chord], key: Key, technique: str) -> list[str]:
        chosen = choose(technique, TECHNIQUES, "a THIRI technique") if technique else "auto"
        reply = await self._post("reharmonize", {"progression": _symbols(chords), "technique": chosen, "key": str(key)})
        lines = []
        for each in self._list(reply, "alternatives"):
            if not isinstance(each, dict):
                raise self._misshapen()
            progression = " ".join(map(self._text, self._list(each, "progression")))
            lines.append(f"{self._text(each.get('technique'))}: {progression} ({self._text(each.get('explanation'))})")
        return lines

    async def _post(self, route: str, body: Json) -> Json:
        return await self._services.post(self._connection, f"/v2/{route}", body, LIMITS)

    def _list(self, reply: Json, name: str) -> list[Any]:
        """No field of a reply is promised."""
        items = reply.get(name) or []
        if not isinstance(items, list) or len(items) > MOST_ITEMS:
            raise self._misshapen()
        return items

    def _text(self, value: object) -> str:
        if not isinstance(value, str | None):
            raise self._misshapen()
        return " ".join(self._connection.scrub(value or "")[:200].split())

    def _misshapen(self) -> ServiceError:
        self._services.forget(self._connection)
        return ServiceError(f"{self._connection.name} answered in a form that is not THIRI's.")


def _symbols(chords: Sequence[Chord]) -> list[str]:
    if len(chords) > MOST_CHORDS:
        raise ServiceError(f"THIRI is asked about {MOST_CHORDS} chords at most, and this has {len(chords)}.")
    return [chord.symbol for chord in chords]
