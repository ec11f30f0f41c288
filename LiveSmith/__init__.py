"""Live Smith, an AI production assistant that lives inside Ableton Live."""

__version__ = "0.1.0"
