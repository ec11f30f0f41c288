"""Loads the modules of a package whose files each register something."""

import importlib
from collections.abc import Iterable
from pathlib import Path


def import_all(package: str, folders: Iterable[str]) -> None:
    for file in sorted(file for folder in folders for file in Path(folder).glob("[a-z]*.py")):
        importlib.import_module(f"{package}.{file.stem}")
