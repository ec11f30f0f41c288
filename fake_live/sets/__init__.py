"""Sets to open in a World. Each is a builder for `world.open`, or returns one."""

from .als import load_als
from .als_xml import SetError
from .default import default_set
from .demo import demo_set
from .huge import huge_set

__all__ = ["SetError", "default_set", "demo_set", "huge_set", "load_als"]
