"""Files that a step names."""

import os
from pathlib import Path

from ..liveset.nodes import SetError
from .draft import Draft


def typed_path(text: str) -> Path:
    """Windows puts quotes round a copied path."""
    return Path(os.path.expanduser(text.strip().strip("\"'")))  # noqa: PTH111  # Path's own raises for ~unknown.


async def is_file(draft: Draft, path: Path) -> bool:
    """Path's own test raises for too long a name."""
    return path.is_absolute() and await draft.facilities.workers.run(lambda: os.path.isfile(path), "disk")  # noqa: PTH113


async def file_at(draft: Draft, text: str) -> Path:
    if (path := typed_path(text)) not in draft.awaited and not await is_file(draft, path):
        raise SetError(f'There is no file at "{path}". Give its full path, from the root of the disk.')
    return path
