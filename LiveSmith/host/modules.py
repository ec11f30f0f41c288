"""Imports that let Live draw, and packages whose files each register something."""

import importlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .crunch import crunch


async def load(module: str, package: str | None) -> Any:
    """An import that was cut short would leave half of what it registers behind."""
    return await crunch(lambda: importlib.import_module(module, package), must_finish=True)


def import_all(package: str, folders: Iterable[str]) -> None:
    for file in sorted(file for folder in folders for file in Path(folder).glob("[a-z]*.py")):
        importlib.import_module(f"{package}.{file.stem}")
