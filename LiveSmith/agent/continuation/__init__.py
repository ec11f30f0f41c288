"""MIDI continuation: a buffer of sections that follow on from clips of the Set."""

from . import by_model  # noqa: F401  # Importing it registers the generator.
from .buffer import Continuation

__all__ = ["Continuation"]
