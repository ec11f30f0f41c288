"""One job: what is kept of it across a restart, and what the window shows."""

from dataclasses import dataclass, field, fields
from enum import StrEnum, auto

from ...extensions.audio.adapters import ADAPTERS
from ...extensions.audio.order import Order, Work
from ...extensions.audio.transfer import Progress
from ...host.tasks import Task
from ...models.messages import Json
from ...store.works import Version


class Stage(StrEnum):
    UPLOADING = auto()
    """Nothing has been ordered, so nothing is stored."""
    ORDERING = auto()
    """On the disk before the order is sent. Only the first run of a job sends it."""
    WAITING = auto()
    SAVING = auto()
    PAUSED = auto()
    """Its result can still be fetched, and the next start tries."""
    STOPPED = auto()
    """The same, but the user stopped it."""
    UNKNOWN = auto()
    FAILED = auto()
    OVER = auto()
    """Only its traces remain to be removed."""


RESUMABLE = (Stage.PAUSED, Stage.STOPPED)


@dataclass
class Job:
    id: str
    conversation: str
    connection: str
    provider: str
    service: str
    work: Work
    order: Order
    title: str
    parent: str = ""
    sound: str = ""
    """The name of what is uploaded."""
    timing: Json | None = None
    """How the clip that it comes from was warped."""
    stage: Stage = Stage.UPLOADING
    upload: str = ""
    task: str = ""
    message: str = ""
    progress: Progress = field(default_factory=Progress, init=False)
    running: Task[None] | None = field(default=None, init=False)
    saved: list[Version] = field(default_factory=list, init=False)
    lyrics: str = field(default="", init=False)
    awaited: bool = field(default=False, init=False)
    """A tool call is waiting, and will show the result."""

    @classmethod
    def read(cls, row: Json) -> "Job":
        if row["provider"] not in ADAPTERS:
            raise ValueError("its provider is not known")
        typed: Json = {"work": Work(row["work"]), "order": Order(**row["order"]), "stage": Stage(row["stage"])}
        return cls(**row | typed)

    @property
    def row(self) -> Json:
        kept = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        return kept | {"order": self.order.given}

    @property
    def active(self) -> bool:
        return self.running is not None and not self.running.done

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def shown(self) -> Json:
        named = ("id", "conversation", "service", "title", "stage", "task", "message")
        cancels = self.stage is Stage.UPLOADING or (self.stage is Stage.WAITING and ADAPTERS[self.provider].cancels)
        return {name: getattr(self, name) for name in named} | {"share": self.progress.share, "cancels": cancels}
