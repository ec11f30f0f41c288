"""Files that the user adds to a conversation: `conversation.part(Attachments)`."""

from . import telling  # noqa: F401  # Importing it registers the enclosure.
from .attachment import Attachment
from .shelf import Attachments

__all__ = ["Attachment", "Attachments"]
