"""One attached file, and the limits on what one message may carry."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from ...documents.formats import Kind
from ...models.messages import Json
from ...store.fields import typed
from ...store.files import StoredFile
from ...workshop import Refusal

MB = 1024 * 1024
MOST_FILES = 4
MOST_SOUNDS = 2
LONGEST_SOUND = 15 * 60
ALL_FILES = 256 * MB
LARGEST_TO_CONVERT = 20 * MB
_DOCUMENTS = {Kind.TEXT, Kind.DOCUMENT, Kind.PDF, Kind.MIDI}


@dataclass(frozen=True)
class Attachment:
    id: str
    """f1, f2 and so on. A number is never used twice."""
    name: str
    kind: Kind
    file: StoredFile
    text: StoredFile | None = None
    """What a model reads of it, in UTF-8."""
    pages: int = 0
    cut: bool = False
    """The file has more text than was extracted."""
    seconds: float = 0
    sample_rate: int = 0
    channels: int = 0
    original: str = ""
    """For an excerpt, the attachment that it was cut from."""
    start: float = 0
    """Seconds into the original."""
    replaced: str = ""
    """The pending attachment whose place this took, and which returns if this is removed."""
    uploaded: bool = False
    """Its file is no artifact's, and goes when the last attachment that has it does."""
    sent: bool = False

    @property
    def format(self) -> str:
        return self.file.path.rpartition(".")[2]

    @classmethod
    def load(cls, stored: Json) -> "Attachment":
        text = stored["text"] and StoredFile(**stored["text"])
        fields: Json = stored | {"kind": Kind(stored["kind"]), "file": StoredFile(**stored["file"]), "text": text}
        return typed(cls(**fields))

    @property
    def card(self) -> Json:
        """For the window. It is a stored file too."""
        facts = (
            "id",
            "name",
            "kind",
            "format",
            "pages",
            "cut",
            "seconds",
            "sample_rate",
            "channels",
            "original",
            "start",
        )
        return asdict(self.file) | {name: value for name in facts if (value := getattr(self, name))}


def check_size(kind: Kind, size: int) -> None:
    if kind is Kind.IMAGE and size > 5 * MB:
        raise Refusal("An image can have at most 5 MB. Save it smaller.")
    if kind is Kind.MIDI and size > 8 * MB:
        raise Refusal("A MIDI file can have at most 8 MB.")
    if kind is Kind.AUDIO and size > 128 * MB:
        raise Refusal("An audio file can have at most 128 MB. Export a part of it, or an MP3.")
    if kind in _DOCUMENTS and size > 20 * MB:
        raise Refusal("A document can have at most 20 MB.")


def check_room(pending: Sequence[Attachment], kind: Kind, size: int) -> None:
    check_size(kind, size)
    files = [(each.kind, each.file.size) for each in pending] + [(kind, size)]
    if len(files) > MOST_FILES:
        raise Refusal(f"A message can have at most {MOST_FILES} files.")
    if sum(kind is Kind.AUDIO for kind, _ in files) > MOST_SOUNDS:
        raise Refusal(f"A message can have at most {MOST_SOUNDS} audio files.")
    if sum(size for kind, size in files if kind is Kind.IMAGE) > 16 * MB:
        raise Refusal("A message's images can have at most 16 MB together.")
    if sum(size for kind, size in files if kind in _DOCUMENTS) > 20 * MB:
        raise Refusal("A message's documents can have at most 20 MB together.")
    if sum(size for _, size in files) > ALL_FILES:
        raise Refusal(f"A message's files can have at most {ALL_FILES // MB} MB together.")
