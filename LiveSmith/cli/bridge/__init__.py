"""`livesmith mcp`: MCP on stdio, for clients that cannot speak HTTP or should outlast Live's restarts."""

from .stdio import Bridge

__all__ = ["Bridge"]
