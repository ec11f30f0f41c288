"""The Groove Pool. Grooves are kept and can be assigned, and move no note."""

from .node import Node, ranges


class Groove(Node):
    live = "Groove.Groove"
    limits = ranges(base=(0, 5))
    name: str = ""
    base: int = 3
    quantization_amount: float = 0.0
    random_amount: float = 0.0
    timing_amount: float = 100.0
    velocity_amount: float = 0.0


class GroovePool(Node):
    live = "GroovePool.GroovePool"
    grooves: tuple[Groove, ...] = ()
