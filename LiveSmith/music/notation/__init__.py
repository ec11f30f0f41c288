"""One text form in which a model both reads and writes notes."""

from .formatter import format_notes
from .parser import parse_notes
from .teaching import BRIEF, GUIDE

__all__ = ["BRIEF", "GUIDE", "format_notes", "parse_notes"]
