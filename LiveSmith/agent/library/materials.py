"""The files of a conversation, by the refs that the model and the window know them by."""

import re
from dataclasses import dataclass

from ...edits.clips.timing import Timing
from ...music.notes import quote
from ...store.files import StoredFile
from ...store.works import REF
from ...workshop import Refusal
from ..attachments import Attachments
from ..conversation import Conversation
from .artifacts import Artifacts

_ATTACHMENT = re.compile(r"f[1-9][0-9]{0,5}", re.IGNORECASE)


@dataclass(frozen=True)
class Material:
    ref: str
    """Exact: "a1" has become "a1.v2"."""
    name: str
    """A file's name, with its extension."""
    kind: str
    """Such as "midi" or "audio"."""
    file: StoredFile


def is_ref(text: str) -> bool:
    """Whether it has the form of an attachment's or an artifact's ref."""
    return bool(REF.fullmatch(text.strip()) or _ATTACHMENT.fullmatch(text.strip()))


async def material(conversation: Conversation, ref: str, kind: str = "", by_user: bool = False) -> Material:
    """`ref` is such as f1, a1, a1.v2 or a1.s1. With `kind`, a file of any other is refused.

    The user can reach a file that has not been sent, also while a request is under way.
    """
    if _ATTACHMENT.fullmatch(ref.strip()):
        shelf = conversation.part(Attachments)
        attached = await (shelf.for_user if by_user else shelf.get)(ref.strip().lower())
        found = Material(attached.id, attached.name, attached.kind, attached.file)
    else:
        version = await conversation.part(Artifacts).get(ref)
        found = Material(version.ref, version.file_name, version.kind, version.file)
    if kind and found.kind != kind:
        raise Refusal(f"{found.ref} ({quote(found.name)}) is of the kind {found.kind}, and this needs {kind}.")
    return found


async def timing_of(conversation: Conversation, ref: str) -> Timing | None:
    """How a recording or a stem lay in the Set. `ref` is exact."""
    artifacts = conversation.part(Artifacts)
    version = (await artifacts.catalogue()).saved.get(ref)
    stored = version and (await artifacts.details(version)).get("timing")
    return Timing(**stored) if stored else None
