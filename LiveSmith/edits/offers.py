"""Buttons that an applied plan leaves on its card, each of which runs another plan."""

from dataclasses import dataclass

from .arguments import Json


@dataclass(frozen=True)
class Offer:
    label: str
    steps: list[Json]
    chosen: bool | None = None
    """For one of several to switch between, whether it is the one in force. Those run with no card of their own."""


@dataclass(frozen=True)
class Offers:
    title: str
    """Later offers with the same title take the place of these, on whichever card."""
    buttons: list[Offer]
