"""A job is a module here with `run(arguments, progress)`, which returns what JSON can hold.

It is imported when first asked for, and runs on a thread of its own. It calls `progress` often, with the share that
is done, because that is also where it is stopped.
"""

import importlib
import importlib.util
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Progress = Callable[[float], None]


class JobError(Exception):
    """The message is for the user."""


def run_job(name: str, arguments: Json, progress: Progress) -> Any:
    if not name.isidentifier() or not importlib.util.find_spec(f".{name}", __name__):
        raise JobError(f"The helper has no job {name}. Install Live Smith again, then restart Live.")
    try:
        job = importlib.import_module(f".{name}", __name__)
    except (ImportError, OSError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise JobError(f"The helper is incomplete ({reason}). Set it up again in Settings, under Extensions.") from None
    return job.run(arguments, progress)
