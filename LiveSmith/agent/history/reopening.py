"""Reads a saved conversation, and settles what was under way when Live closed."""

from collections.abc import Callable

from ...host.tasks import breathe
from ...models import messages
from ...models.messages import Json
from ...store.conversations import DAMAGE, Conversations
from ...store.disk import StoreError
from ...workshop import Workshop
from ..chat.follow_ups import FollowUps
from ..conversation import Conversation

_INTERRUPTED: dict[tuple[str, object], Json] = {
    ("plan", "pending"): {"state": "cancelled", "message": "Live closed before this was approved."},
    ("plan", "running"): {"state": "partial", "message": "Live closed while this ran. Look at the Set."},
    ("plan", "applied"): {"can_revert": False, "revert_note": "Revert is offered only while the Set stays open."},
    ("tool", "running"): {"state": "failed", "text": "Live closed while this ran."},
}


def _is_whole(waiting: object) -> bool:
    match waiting:
        case {"id": str(), "text": str(), "before": list(), "media": list(), "shown": dict()}:
            return True
    return False


async def reopen(
    shop: Workshop, store: Conversations, conversation_id: str, publish: Callable[[Conversation, str], None]
) -> Conversation:
    record, history = await store.load(conversation_id, messages.load)
    try:
        for count, item in enumerate(list(record.items.values()), 1):
            mended = (
                {"streaming": False} if item.get("streaming") else _INTERRUPTED.get((item["kind"], item.get("state")))
            )
            if mended and not mended.items() <= item.items():
                record.put_item(item | mended)
                await breathe()
            elif count % 1000 == 0:
                await breathe()
        conversation = Conversation(shop, store, record, publish)
        conversation.messages = history
        if not isinstance(record.queue, list) or not all(map(_is_whole, record.queue)):
            raise ValueError("a waiting message is not valid")
        conversation.part(FollowUps).pause()
    except DAMAGE as error:
        raise StoreError(f"{conversation_id}.jsonl is damaged ({error}), and is left as it is.") from error
    last = next(reversed(record.items.values()), {})
    if last.get("kind") == "user":
        conversation.notify("Live closed before this was answered.", draft=last.get("text"), retry=True)
    return conversation
