"""Meters that are fed one block after another, and keep no audio."""
