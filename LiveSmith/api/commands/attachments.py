"""Adding files to the next message, and taking them off it."""

from ...agent.attachments import Attachment, Attachments
from ...agent.attachments.attachment import LARGEST_TO_CONVERT, LONGEST_SOUND, MB
from ...agent.attachments.intake import study
from ...agent.conversation import Conversation
from ...agent.deletion import before_delete
from ...documents.formats import CONVERTIBLE, Unreadable, identify
from ...host.browser import open_document
from ...host.tasks import Cancelled, Task, until
from ...models.messages import Json
from ...workshop import Refusal, Workshop
from ..command import BadRequest, command, need, shown

TIME_TO_STOP = 5.0


def _arriving(_: Conversation) -> dict[str, Task[Attachment]]:
    """The uploads that are being read. They do not make the conversation busy, and Stop leaves them alone."""
    return {}


@command("attachments/list")
async def listing(shop: Workshop, body: Json) -> Json:
    shelf = shown(shop, body).part(Attachments)
    return {"pending": [each.card for each in await shelf.pending()]}


@command("attachments/get")
async def get(shop: Workshop, body: Json) -> Json:
    return (await shown(shop, body).part(Attachments).for_user(need(body, "id", str))).card


@command("attachments/check")
async def check(shop: Workshop, body: Json) -> Json:
    """Refuses a file by its first bytes and its size, before it is uploaded."""
    size = need(body, "size", int)
    try:
        kind, suffix = identify(bytes.fromhex(need(body, "head", str)), need(body, "name", str))
    except ValueError:
        raise BadRequest('"head" should be hexadecimal.') from None
    except Unreadable as error:
        raise Refusal(str(error)) from error
    convert = suffix == CONVERTIBLE
    if convert and size > LARGEST_TO_CONVERT:
        raise Refusal(f"An image that must be converted can have at most {LARGEST_TO_CONVERT // MB} MB.")
    await shown(shop, body).part(Attachments).check(kind, 0 if convert else size, need(body, "of", str, ""))
    return {"kind": kind, "convert": convert}


@command("attachments/add")
async def add(shop: Workshop, body: Json) -> Json:
    """With `of` and `start`, the upload is an excerpt of that attachment."""
    conversation, upload_id, name = shown(shop, body), need(body, "upload", str), need(body, "name", str)
    shelf, path, of = conversation.part(Attachments), shop.files.uploaded(upload_id), need(body, "of", str, "")
    start = body.get("start", 0)
    if not (isinstance(start, int | float) and 0 <= start <= LONGEST_SOUND):
        raise BadRequest('"start" should be a number of seconds.')

    arriving = conversation.part(_arriving)
    task = arriving[upload_id] = shop.scheduler.spawn(study(conversation, path, name), "attach")
    try:
        new = await task
    except Cancelled:
        raise Refusal("The file was not added.") from None
    finally:
        arriving.pop(upload_id, None)
    return (await (shelf.add_excerpt(new, of, start) if of else shelf.add(new))).card


@command("attachments/cancel")
async def cancel(shop: Workshop, body: Json) -> None:
    upload_id = need(body, "upload", str)
    if task := shown(shop, body).part(_arriving).get(upload_id):
        task.cancel()
    else:
        await shop.files.discard(shop.files.uploaded(upload_id))


@command("attachments/remove")
async def remove(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Attachments).remove(need(body, "id", str))


@command("attachments/again")
async def again(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Attachments).use_again(need(body, "id", str))


@command("attachments/original")
async def original(shop: Workshop, body: Json) -> None:
    await shown(shop, body).part(Attachments).use_original(need(body, "id", str))


@command("attachments/open")
async def open_copy(shop: Workshop, body: Json) -> None:
    """The copy's suffix comes from the file's content and never from its name, so that no script is ever run."""
    attachment = await shown(shop, body).part(Attachments).for_user(need(body, "id", str))
    copy = await shop.files.lend(attachment.file.path, attachment.name)
    try:
        await shop.workers.run(lambda: open_document(str(copy)), "open")
    except OSError as error:
        raise Refusal(f"No program would open the file: {error}") from error


@before_delete
async def stop_reading(conversation: Conversation) -> None:
    tasks = list(conversation.part(_arriving).values())
    for task in tasks:
        task.cancel()
    await until(lambda: all(task.done for task in tasks), TIME_TO_STOP)
