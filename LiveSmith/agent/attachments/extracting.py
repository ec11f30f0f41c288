"""Runs the extraction of text a slice at a time, or in the helper if this Live has no XML parser."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...documents.formats import NoXmlParser, Unreadable
from ...host.crunch import paced
from ...models.messages import Json
from ...workshop import Workshop

if TYPE_CHECKING:
    from ...documents.extraction import Extract


async def extracted(shop: Workshop, path: Path, suffix: str) -> "Extract":
    extraction = await shop.load("...documents.extraction", __package__)
    data = await shop.files.read_at(path, 0, extraction.ENOUGH_PLAIN if suffix == "txt" else -1)
    try:
        found: Extract = await paced(extraction.extract(data, suffix))
    except NoXmlParser:
        found = extraction.Extract(**await _by_helper(shop, path, suffix))
    return found


async def _by_helper(shop: Workshop, path: Path, suffix: str) -> Json:
    link = await shop.load("...extensions.helper.link", __package__)
    # The text comes back in a file, since a long answer would be parsed in one go on Live's thread.
    target = await shop.files.scratch()
    try:
        answer: Json = await shop.part(link.Helper).call(
            "extract", {"path": str(path), "suffix": suffix, "target": str(target)}
        )
        if "refusal" in answer:
            raise Unreadable(answer["refusal"])
        return answer | {"text": await shop.files.read_at(target)}
    except link.HelperError as error:
        raise Unreadable(f"This Live has no XML parser, so it cannot read Office documents itself. {error}") from error
    finally:
        await shop.files.discard(target)
