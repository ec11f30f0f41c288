"""Joins Plugins' Skills and servers, and local tools' files and continuations, to conversations."""

from ..plugins import conditioning, exchange, skills  # noqa: F401  # Importing them registers what they add.
