"""Talks to language models: one vocabulary, profiles, and one module per wire protocol."""
