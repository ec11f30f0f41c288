"""What an audio file's header says."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .._vendor.tinytag import TinyTag, TinyTagException
from .formats import Unreadable


@dataclass(frozen=True)
class Sound:
    seconds: float
    sample_rate: int
    channels: int


def measure(file: BinaryIO, suffix: str) -> Sound:
    try:
        tag = TinyTag.get(f"sound.{suffix}", file, tags=False, check_magic_bytes=False)
    except TinyTagException as error:
        raise Unreadable("The audio is damaged. Export it again as WAV or MP3.") from error
    if not (tag.duration and tag.duration > 0 and tag.samplerate and tag.channels):
        raise Unreadable("The file has no audio that can be read. Export it again as WAV or MP3.")
    seconds = tag.duration
    if suffix in ("wav", "aiff") and tag.bitrate and tag.filesize:
        # A recording that was streamed or cut short claims more than it has.
        seconds = min(seconds, tag.filesize * 8 / 1000 / tag.bitrate)
    return Sound(round(seconds, 4), tag.samplerate, tag.channels)


def measure_file(path: Path, suffix: str) -> Sound:
    with path.open("rb") as file:
        return measure(file, suffix)
