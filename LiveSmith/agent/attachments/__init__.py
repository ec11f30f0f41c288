"""Files that the user adds to a conversation: `conversation.part(Attachments)`."""

from .attachment import Attachment
from .shelf import Attachments

__all__ = ["Attachment", "Attachments"]
