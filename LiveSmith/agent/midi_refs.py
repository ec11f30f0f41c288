"""How a model reads a conversation's MIDI files and uses them in plans, by their refs."""

from collections.abc import Sequence

from ..edits.actions.midi_files import ADD_MIDI
from ..edits.arguments import Json
from ..edits.midi_files import stored_midi
from ..host.crunch import crunch
from ..liveset.address import parse_bars
from ..liveset.names import fold
from ..liveset.nodes import Node, SetError
from ..music.smf import describe_midi
from ..workshop import Refusal
from .conversation import Conversation
from .materials import is_ref, material

BUDGET = 10_000
"""Characters of note text in one look."""


async def look_at_file(conversation: Conversation, song: Node, text: str, bars: str) -> str:
    """For "f1" or "a1.v2/part 2". Nothing if the text is an address in the Set: a track may be called A1."""
    ref, _, part = text.partition("/")
    if not is_ref(ref) or any(fold(track.name) == fold(ref) for track in song.all_tracks):
        return ""
    found = await material(conversation, ref, "midi")
    midi = await stored_midi(conversation.shop, found.file.path)
    parts, span = [midi.part(part)] if part.strip() else [], parse_bars(bars, midi.meter) if bars else None
    return f"{found.ref}: " + await crunch(lambda: describe_midi(midi, found.ref, BUDGET, parts, span))


async def with_sources(conversation: Conversation, steps: Sequence[Json]) -> list[Json]:
    """A step can name only this conversation's files. Each is fixed here, so that what is previewed is applied."""
    resolved = list(steps)
    for index, step in enumerate(steps):
        if step.get("do") == ADD_MIDI and step.get("source") is not None:
            try:
                found = await material(conversation, str(step["source"]), "midi")
            except Refusal as error:
                raise SetError(f"Step {index + 1} ({ADD_MIDI}): {error}") from error
            resolved[index] = step | {"source": found.file.path}
    return resolved
