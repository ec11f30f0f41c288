"""Reads the Set in a producer's terms."""
