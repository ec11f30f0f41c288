"""A strict stand-in for Ableton Live, for testing Remote Scripts. docs/simulator.md is its manual."""

from .harness import ApiError, ChatError, Harness, ToolError, launch
from .lom import Crash, NotSimulated
from .relay import Relay
from .sets import SetError

__all__ = ["ApiError", "ChatError", "Crash", "Harness", "NotSimulated", "Relay", "SetError", "ToolError", "launch"]
