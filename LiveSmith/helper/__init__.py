"""The one process outside Live: it decodes and measures audio, and hosts MCP stdio children."""
