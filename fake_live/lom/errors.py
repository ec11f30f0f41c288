"""The ways in which Live, or the simulator in its place, says no."""

from typing import TypeVar

Number = TypeVar("Number", int, float)


class Crash(BaseException):
    """Live would have crashed here. Not an Exception, so that a script's guard cannot pass over it."""


class NotSimulated(Exception):
    """Live has this and the simulator does not. Not a RuntimeError, which scripts take for Live's own answer."""


class LimitationError(Exception):
    __module__ = "Base"


class ArgumentError(TypeError):
    __module__ = "Boost.Python"


def require(condition: object, message: str) -> None:
    if not condition:
        raise RuntimeError(message)


def within(value: Number, low: float, high: float, message: str) -> Number:
    require(low <= value <= high, message)
    return value
