"""The loop, the prompt and the tools."""
