"""How MIDI files, scores and the Set's clips become artifacts."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...edits.midi_files import stored_midi
from ...host.crunch import crunch, paced
from ...liveset.capture import capture
from ...liveset.names import address, tidy, title
from ...liveset.nodes import Node, SetError
from ...models.messages import Json
from ...music.score import MOST_NOTES, Score
from ...music.smf import Midi, reading
from ...music.smf.names import DRUMS
from ...store.files import LARGEST_UPLOAD, PIECE, StoredFile
from ...store.works import Version
from ..conversation import Conversation
from .artifacts import Artifacts

SKETCH_STEPS, SKETCH_ROWS, SKETCH_NOTES = 24, 8, 400
SOUND_FILES = (".wav", ".aif", ".aiff", ".flac", ".mp3", ".ogg", ".m4a")


async def save_file(conversation: Conversation, data: bytes, name: str, **details: Any) -> Version:
    """Keep a MIDI file byte for byte, if it can be read. `details` are those of `Artifacts.add`."""
    overview = _overview(await paced(reading(data)))
    file = await conversation.shop.files.keep(conversation.id, data, ".mid")
    return await conversation.part(Artifacts).add("midi", name, file, overview=overview, **details)


async def save_score(conversation: Conversation, score: Score, name: str, **details: Any) -> Version:
    """A file has only General MIDI's pads, so a kit's own names are kept beside it for the next version."""
    data = await crunch(score.file)
    return await save_file(conversation, data, name, pads=own_pads(score), **details)


def own_pads(score: Score) -> Json:
    return {voice.name: dict(voice.pads) for voice in score.voices if voice.pads and voice.pads is not DRUMS}


async def open_score(conversation: Conversation, ref: str, file: StoredFile) -> tuple[Score, Midi]:
    midi = await stored_midi(conversation.shop, file.path)
    score = await crunch(lambda: Score.of(midi))
    own = await conversation.part(Artifacts).kits(ref)
    return replace(score, voices=[replace(v, pads=own.get(v.name, v.pads)) for v in score.voices]), midi


async def save_clips(conversation: Conversation, clips: Sequence[Node], name: str = "", **details: Any) -> Version:
    """MIDI clips become the parts of one file. An audio clip gives a copy of its sample."""
    first = clips[0]
    name = name or clip_name(first)
    details = {"made_by": "Live", "parameters": {"clips": [address(clip) for clip in clips]}} | details
    if len(clips) > 1 or first.get("is_midi_clip"):
        return await save_score(conversation, await capture(first.root, clips, MOST_NOTES), name, **details)
    if first.get("is_recording"):
        raise SetError(f"{title(first)} is still being recorded.")
    sample, rate = Path(first.get("file_path")), first.get("sample_rate")
    overview = {"seconds": round(first.get("sample_length") / rate, 3)} if rate > 0 else {}
    file = await keep_sample(conversation, sample)
    return await conversation.part(Artifacts).add("audio", name, file, overview=overview, **details)


def clip_name(clip: Node) -> str:
    return tidy(clip.name) or tidy((clip.track or clip).name)


async def keep_sample(conversation: Conversation, sample: Path, most: int | None = LARGEST_UPLOAD) -> StoredFile:
    shop, suffix = conversation.shop, sample.suffix.lower()
    if suffix not in SOUND_FILES:
        raise SetError(f"{sample.name} is not a WAV, AIFF, FLAC, MP3, Ogg or M4A file.")
    copy = await shop.files.scratch()

    def work() -> None:
        try:
            if most and sample.stat().st_size > most:
                raise SetError(f"{sample.name} is over {most // PIECE} MB. Crop the sample first.")
            shutil.copyfile(sample, copy)
        except OSError as error:
            raise SetError(f"Could not copy {sample.name}: {error.strerror or error}.") from error

    await shop.workers.run(work, "disk")
    return await shop.files.keep(conversation.id, copy, suffix)


def _overview(midi: Midi) -> Json:
    """`sketch` is a thumbnail: two hex digits for each step in time, with a bit for each band of pitch."""
    stride = midi.count // SKETCH_NOTES + 1
    notes = [
        (part.pitches[at], part.starts[at] / midi.resolution, part.ends[at] / midi.resolution)
        for part in midi.parts
        for at in range(0, part.count, stride)
    ]
    low, high = min(notes, default=(0,))[0], max(notes, default=(0,))[0]
    columns, scale = bytearray(SKETCH_STEPS), SKETCH_STEPS / max([1, midi.length, *(end for *_, end in notes)])
    for pitch, start, end in notes:
        row = (pitch - low) * SKETCH_ROWS // (high - low + 1) if high > low else SKETCH_ROWS // 2
        for step in range(int(start * scale), max(int(start * scale) + 1, int(end * scale))):
            columns[step] |= 1 << row
    return {"notes": midi.count, "parts": len(midi.parts), "bars": midi.bars, "sketch": columns.hex()}
