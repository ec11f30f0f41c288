"""Which Python runs the helper. Everything here reads the disk."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...workshop import Refusal

FORMAT = 1
PYTHON_VARIABLE = "LIVESMITH_HELPER_PYTHON"
SOURCE = Path(__file__).resolve().parents[2] / "helper"
REQUIREMENTS = SOURCE / "requirements.txt"


class HelperError(Refusal):
    """The helper could not do it. The message is for the user."""


@dataclass(frozen=True)
class Environment:
    state: Literal["missing", "outdated", "ready", "chosen"]
    """`chosen` is a Python that the variable names, and that is not ours to set up."""
    python: str = ""

    def required(self) -> str:
        if self.state == "missing":
            raise HelperError("This needs the helper, which is not set up. Set it up in Settings, under Extensions.")
        if self.state == "outdated":
            raise HelperError("The helper was set up for another version. Update it in Settings, under Extensions.")
        return self.python


def home(data: Path) -> Path:
    return data / "helper"


def find_environment(data: Path) -> Environment:
    if chosen := os.environ.get(PYTHON_VARIABLE):
        return Environment("chosen", chosen)
    try:
        noted = json.loads((home(data) / "ready.json").read_bytes())
        python, current = home(data) / noted["python"], (noted["format"], noted["pins"]) == (FORMAT, _pins())
    except (OSError, ValueError, KeyError, TypeError):
        return Environment("missing")
    # The link dangles once the Python that the environment was made from is removed.
    return Environment("ready" if current else "outdated", str(python)) if python.exists() else Environment("missing")


def note_ready(data: Path, python: Path) -> None:
    """An environment cannot be renamed, so a new one is built beside the old and this note is what is swapped."""
    note = {"format": FORMAT, "python": python.relative_to(home(data)).as_posix(), "pins": _pins()}
    draft = home(data) / "ready.new"
    draft.write_text(json.dumps(note), encoding="utf-8")
    draft.replace(home(data) / "ready.json")


def _pins() -> str:
    return hashlib.sha256(b" ".join(word for word in REQUIREMENTS.read_bytes().split() if b"==" in word)).hexdigest()
