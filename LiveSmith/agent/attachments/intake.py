"""Finds out what a file is, reads what a model needs of it, and stores both."""

from dataclasses import asdict, replace
from pathlib import Path

from ...documents import pages
from ...documents.formats import CONVERTIBLE, HEAD, Kind, Unreadable, identify
from ...edits.midi_files import stored_midi
from ...music.notes import MusicError
from ...store.files import StoredFile
from ...store.names import one_line
from ...workshop import Refusal, Workshop
from ..audio.sound_header import header_of
from ..conversation import Conversation
from .attachment import LONGEST_SOUND, Attachment, check_size
from .extracting import extracted

LONGEST_NAME = 120
_OWNER = "attachments"
_PDF_END = 64 * 1024


async def study(conversation: Conversation, source: StoredFile | Path, name: str) -> Attachment:
    """A path is an upload, which is moved or deleted. The attachment has no id yet."""
    try:
        return await _study(conversation, source, name)
    except Unreadable as error:
        raise Refusal(str(error)) from error
    finally:
        if isinstance(source, Path):
            await conversation.shop.files.discard(source)


async def _study(conversation: Conversation, source: StoredFile | Path, name: str) -> Attachment:
    shop, files = conversation.shop, conversation.shop.files
    path = source if isinstance(source, Path) else files.locate(source.path)
    size = await files.size(path)
    kind, suffix = identify(await files.read_at(path, 0, HEAD), name)
    if suffix == CONVERTIBLE:
        raise Unreadable("Only the window can convert this image. Drop it there, or save it as a PNG.")
    check_size(kind, size)
    found, text = Attachment("", _tidied(name), kind, StoredFile("", size), uploaded=isinstance(source, Path)), b""
    if kind in (Kind.TEXT, Kind.DOCUMENT):
        extract = await extracted(shop, path, suffix)
        found, suffix, text = replace(found, cut=extract.cut), extract.suffix, extract.text
    elif kind is Kind.AUDIO:
        found = await _measured(shop, found, path, suffix)
    elif kind is Kind.PDF and b"%%EOF" not in await files.read_at(path, max(0, size - _PDF_END)):
        raise Unreadable("The PDF is incomplete. Download or export it again.")
    file = source if isinstance(source, StoredFile) else await files.keep(conversation.id, path, f".{suffix}", _OWNER)
    if kind is Kind.MIDI:
        try:
            await stored_midi(shop, file.path)
        except MusicError:
            if found.uploaded:
                await files.discard(files.locate(file.path))
            raise
    if text:
        stored = await files.keep(conversation.id, text, ".txt", _OWNER)
        found = replace(found, text=stored, pages=len(pages.split(text)))
    return replace(found, file=file)


def _tidied(name: str) -> str:
    name = one_line(name[:1000]) or "File"
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 21]}…{name[-20:]}"


async def _measured(shop: Workshop, found: Attachment, path: Path, suffix: str) -> Attachment:
    found = replace(found, **asdict(await header_of(shop, path, suffix)))
    if round(found.seconds) > LONGEST_SOUND:
        raise Unreadable(f"Audio can be at most {LONGEST_SOUND // 60} minutes long. Export a part of it.")
    return found
