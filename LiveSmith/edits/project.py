"""Audio from a conversation is copied out of it before Live uses it, so that deleting the one never breaks a Set."""

from __future__ import annotations

import filecmp
import os
import shutil
from collections.abc import Container
from itertools import count
from pathlib import Path

from ..liveset.nodes import SetError
from ..store.names import file_stem, stem_of
from .arguments import Json
from .change import Change, Journal
from .clips.timing import Timing
from .draft import Draft
from .permissions import Risk

LASTING = "Samples"
"""In the data folder, for a Set that has no Project."""
NO_PROJECT = (
    "The Set is unsaved or its folder is read-only, so the copy goes to Live Smith's Samples folder and stays there "
    "if this conversation is deleted. Live's Collect All and Save moves it into a Project."
)


class Import(str):
    """In a step, the path that a stored file will have once it is copied. No JSON can give one, so no model can."""

    source: Path
    in_project: bool
    timing: Timing | None = None


def plan_import(source: Path, name: str, set_path: str, data_folder: Path, taken: Container[str]) -> Import:
    """Blocks, and writes nothing. `taken` holds the case-folded paths that the plan gives to other files."""
    if not source.is_file():
        raise SetError(f"The file of {name} is missing from Live Smith's data folder.")
    project = _project(set_path)
    folder = project / "Samples" / "Imported" if project else data_folder / LASTING
    safe = file_stem(stem_of(name)) or "Audio"
    paths = (folder / f"{safe}{f' {number}' if number > 1 else ''}{source.suffix}" for number in count(1))
    free = (path for path in paths if str(path).casefold() not in taken)
    planned = Import(next(path for path in free if not os.path.lexists(path) or _same(source, path)))
    planned.source, planned.in_project = source, project is not None
    return planned


def _project(set_path: str) -> Path | None:
    """A Set may lie in a subfolder of its Project."""
    if not set_path:
        return None
    above = Path(set_path).parents
    project = next((each for each in above if os.path.isdir(each / "Ableton Project Info")), above[0])  # noqa: PTH112
    return project if os.access(project, os.W_OK) else None


def _same(source: Path, path: Path) -> bool:
    try:
        return filecmp.cmp(source, path, shallow=False)
    except OSError:
        return False


def copies(draft: Draft, step: Json) -> list[Change]:
    """What must come before a step's own changes. The step is then planned as if its files were there."""
    values = (each for value in step.values() for each in (value if isinstance(value, list) else [value]))
    files = dict.fromkeys(each for each in values if isinstance(each, Import))
    changes = [_copying(draft, file) for file in files]
    # Once in a plan is enough.
    for change in changes[0 if draft.awaited else 1 :]:
        change.warning = ""
    draft.awaited |= {Path(file): file.timing for file in files}
    return changes


def _copying(draft: Draft, file: Import) -> Change:
    target = Path(file)

    async def run(journal: Journal) -> str | None:
        try:
            journal.acted = await draft.facilities.workers.run(lambda: _copy(file.source, target), "copy")
        except OSError as error:
            raise SetError(f"Could not write to {target.parent}: {error.strerror or error}.") from error
        return None if journal.acted else "it is there already"

    if file.in_project:
        text, after, warning = f"Copy {target.name} into the Live Project", "Samples/Imported", ""
    else:
        text, after, warning = f"Copy {target.name} out of the conversation", str(target.parent), NO_PROJECT
    return Change(draft.song, text, frozenset(), Risk.LOW, run, after=after, warning=warning)


def _copy(source: Path, target: Path) -> bool:
    """Whether there was anything to do."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.touch(exist_ok=False)
    except FileExistsError:
        if _same(source, target):
            return False
        raise SetError("Another file has taken that name since the preview. Ask again for a new name.") from None
    try:
        shutil.copyfile(source, target)
    except OSError:
        target.unlink(missing_ok=True)
        raise
    return True
