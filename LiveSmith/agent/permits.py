"""What a conversation's running tools wait for the user to allow, apart from plans."""

from dataclasses import dataclass, field

from ..host.tasks import Future
from .conversation import Conversation


@dataclass(frozen=True)
class Permit:
    title: str
    """For the banner that shows while the question is out of sight."""
    subject: str
    """The id of what is to be used."""
    answer: Future[bool] = field(default_factory=Future)


class Permits:
    def __init__(self, _: Conversation) -> None:
        self.wanted: dict[str, Permit] = {}
        """By the tool's item."""

    def refuse_all(self) -> None:
        for permit in self.wanted.values():
            permit.answer.resolve(False)
