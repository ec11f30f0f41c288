"""Opening a Set and saving a working copy. Live has a call for neither, so the system and the user do them."""

from dataclasses import dataclass
from pathlib import Path

from ...host import browser
from ...host.tasks import sleep
from ...liveset.nodes import SetError
from ...liveset.outline import is_recording
from ..action import action
from ..change import Change, Journal, confirm
from ..disk import is_file, typed_path
from ..draft import Draft
from ..permissions import Risk, Scope

PATIENCE = 120.0
"""Seconds for the user to answer one of Live's dialogs."""
_SCOPES = frozenset({Scope.STRUCTURE, Scope.MIXER, Scope.AUDIO})


def _is_open(path: Path, open_path: str) -> bool:
    """Asks the disk, since one file has many spellings."""
    try:
        return bool(open_path) and path.samefile(open_path)
    except OSError:
        return False


@action(
    "open_set",
    "opens another Set, by the absolute path of its .als file. It must be the plan's only step.",
    scopes=_SCOPES,
    risk=Risk.GRAVE,
    topic="files",
    details="Live asks the user about unsaved changes. The request ends there: the new Set has its own conversation.",
    alone=True,
)
@dataclass(frozen=True)
class OpenSet:
    path: str

    async def plan(self, draft: Draft) -> list[Change]:
        song, workers = draft.song, draft.facilities.workers
        path = typed_path(self.path)
        if not path.is_absolute() or path.suffix.lower() != ".als":
            raise SetError("Give the whole path of a Set: from the top of the disk to its .als file.")
        if not await is_file(draft, path):
            raise SetError(f"There is no file {path}. Ask the user where the Set is.")

        async def is_it(open_path: str) -> bool:
            return await workers.run(lambda: _is_open(path, open_path), "compare Sets")

        if await is_it(song.live.file_path):
            return []
        if is_recording(song.live):
            raise SetError("Live is recording. Stop that before opening another Set.")

        async def run(journal: Journal) -> None:
            try:
                await workers.run(lambda: browser.open_document(str(path)), "open the Set")
            except OSError as error:
                raise SetError(f"The system did not open it: {error}") from error
            journal.acted = True
            # Live's closing of this Set ends the wait, and the editor then checks which Set has taken its place.
            await sleep(PATIENCE)
            raise SetError("Live has not opened it. Its question about saving was cancelled, or is still waiting.")

        warning = "This closes the open Set. If Live asks about saving it, the answer is yours."
        return [Change(song, f"Open {path}", _SCOPES, Risk.GRAVE, run, warning=warning, opens=is_it)]


@action(
    "save_copy",
    "asks the user to save the Set under a new name, and confirms it. Later steps run only once that is done.",
    scopes={Scope.STRUCTURE},
    risk=Risk.GRAVE,
    topic="files",
    details="Use it before edits that Revert cannot take back, if the user wants the original kept.",
    reshapes=False,
)
@dataclass(frozen=True)
class SaveCopy:
    async def plan(self, draft: Draft) -> list[Change]:
        song = draft.song

        async def run(journal: Journal) -> str:
            failure = "The Set has not been saved under a new name."
            await confirm(lambda: song.live.file_path not in ("", None, change.first_seen), failure, PATIENCE)
            journal.acted = True
            return f"now working in {song.live.file_path}"

        change = Change(
            song,
            "Save a working copy",
            frozenset({Scope.STRUCTURE}),
            Risk.GRAVE,
            run,
            after="in Live, choose File > Save Live Set As (Cmd/Ctrl+Shift+S) and give a new name",
            uses=(song,),
            first_seen=song.live.file_path,
        )
        return [change]
