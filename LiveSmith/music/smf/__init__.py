"""Standard MIDI Files: reading, writing, and telling a model what one holds."""

from .contents import Midi, Part
from .description import describe_midi
from .reader import LARGEST_FILE, read_midi, reading
from .writer import Track, write_midi

__all__ = ["LARGEST_FILE", "Midi", "Part", "Track", "describe_midi", "read_midi", "reading", "write_midi"]
