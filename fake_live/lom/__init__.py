"""Live's object model. Nodes hold a Set's state; scripts see them only through wrappers made from Live's own names."""

from .errors import ArgumentError, Crash, LimitationError, NotSimulated
from .node import Node, inserted, without
from .quirks import EDITIONS, Edition, Quirks
from .values import f32, provides
from .versions import VERSIONS
from .world import World

__all__ = [
    "EDITIONS",
    "VERSIONS",
    "ArgumentError",
    "Crash",
    "Edition",
    "LimitationError",
    "Node",
    "NotSimulated",
    "Quirks",
    "World",
    "f32",
    "inserted",
    "provides",
    "without",
]
