"""The 23 tools that the first Ableton MCP servers made known, as translations into our actions and readers."""

from . import browsing, editing  # noqa: F401  # Importing them fills the register.
from .register import TOOLS, call

__all__ = ["TOOLS", "call"]
