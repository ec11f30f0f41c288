"""How a model reads a conversation's MIDI files, by their refs."""

import json

from ...edits.midi_files import stored_midi
from ...host.crunch import crunch
from ...liveset.address import parse_bars
from ...liveset.names import fold
from ...liveset.nodes import Node
from ...music.smf import describe_midi
from ...store.works import REF, Catalogue
from ..conversation import Conversation
from .artifacts import Artifacts
from .materials import is_ref, material

BUDGET = 10_000
"""Characters of note text in one look."""
MOST_LISTED = 100


async def look_at_file(conversation: Conversation, song: Node, text: str, bars: str) -> str:
    """For "f1", "a1.v2/part 2" or "artifacts". Nothing for an address in the Set: a track may be called A1."""
    ref, _, part = text.partition("/")
    everything, artifacts = fold(text) == "artifacts", conversation.part(Artifacts)
    if not (everything or is_ref(ref)) or any(fold(track.name) == fold(ref) for track in song.all_tracks):
        return ""
    if everything:
        return _library(await artifacts.catalogue())
    if REF.fullmatch(ref.strip()) and (version := await artifacts.get(ref)).kind != "midi":
        asked = json.dumps((await artifacts.details(version)).get("parameters") or {}, ensure_ascii=False)
        return f"{version.line}. Made by {version.made_by or 'the user'} with {asked[:BUDGET]}"
    found = await material(conversation, ref, "midi")
    midi = await stored_midi(conversation.shop, found.file.path)
    parts, span = [midi.part(part)] if part.strip() else [], parse_bars(bars, midi.meter) if bars else None
    kits = await artifacts.kits(found.ref)
    return f"{found.ref}: " + await crunch(lambda: describe_midi(midi, found.ref, BUDGET, parts, span, kits))


def _library(catalogue: Catalogue) -> str:
    """A line for each of the latest works, with its default version."""
    works = list(catalogue.works.values())
    lines = [f"...a1 to {works[-MOST_LISTED - 1].id} are not listed"] if len(works) > MOST_LISTED else []
    for work in works[-MOST_LISTED:]:
        more = [f"v1 to v{len(work.versions)}"] * (len(work.versions) > 1) + ["primary"] * bool(work.primary)
        lines.append("; ".join([work.default().line, *more, *(f"{stem.ref} {stem.stem}" for stem in work.stems)]))
    return "\n".join(lines) or "This conversation has no artifacts."
