"""Sounds from the Set or the conversation: measured, recorded, transcribed, or sent to a model."""
