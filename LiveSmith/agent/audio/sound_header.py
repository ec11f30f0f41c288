"""The length, rate and channels of an audio file in the data folder, with no need of the helper."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...host.crunch import crunch
from ...workshop import Workshop

if TYPE_CHECKING:
    from ...documents.sound import Sound


async def header_of(shop: Workshop, path: Path, suffix: str) -> "Sound":
    """Raises Unreadable."""
    module = await shop.load("...documents.sound", __package__)
    # Finding an Ogg's end or an MP3's first frame is a walk through the file, in Python.
    found: Sound = await crunch(lambda: module.measure_file(path, suffix))
    return found
