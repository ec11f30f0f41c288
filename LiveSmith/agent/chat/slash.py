"""What the user submits: a message, or one of the commands that may begin it."""

import re

from ...host.tasks import Cancelled
from ...models.messages import ModelError
from ...store.disk import StoreError
from ...workshop import Refusal
from ..attachments import Attachments
from ..briefing.compaction import compact
from ..conversation import Conversation
from ..desk import Desk
from .follow_ups import Turn
from .requests import Requests, check_text

_COMMAND = re.compile(r"\s*/(compact|steer|queue|clear)(?:\s+|$)", re.IGNORECASE)


async def submit(conversation: Conversation, text: str, replaces: str = "") -> None:
    shop, requests = conversation.shop, conversation.part(Requests)
    match = _COMMAND.match(check_text(text))
    name, rest = (match[1].lower(), text[match.end() :]) if match else (shop.settings.current.follow_up, text)
    if name == "clear":
        if rest:
            raise Refusal("/clear takes no text. Send it alone, and then your message.")
        shop.part(Desk).start_new()
    elif name == "compact":
        if requests.running:
            raise Refusal("Wait for the request to end, or press Stop, before you compact.")
        if not conversation.messages:
            raise Refusal("There is nothing to compact yet.")
        requests.occupy(_compact(conversation, rest))
    elif match and not rest and not await conversation.part(Attachments).pending():
        raise Refusal(f"Write your message after /{name}.")
    else:
        await requests.send(rest, Turn(name), replaces)


async def _compact(conversation: Conversation, instructions: str) -> bool:
    try:
        await compact(conversation, instructions)
        return True
    except Cancelled:
        conversation.notify("Stopped.")
    except Refusal as error:
        conversation.notify(str(error))
        return True
    except (ModelError, StoreError) as error:
        conversation.notify(str(error), "error")
    finally:
        await conversation.keep()
    return False
