"""The helper's part of `install` and `doctor`."""

import sys

from ..extensions.helper.environment import HelperError, find_environment
from ..extensions.helper.setup import Setup, Stage
from ..host.doctor import Check
from ..host.paths import data_dir

_STAGES = {"creating": "Making the helper's environment", "downloading": "Downloading its packages"}


def set_up_helper() -> None:
    """A failure is only a remark, because all but audio and local MCP servers works without it."""
    if find_environment(data_dir()).state in ("ready", "chosen"):
        return
    untold = dict(_STAGES)

    def report(stage: Stage, _done: float) -> None:
        if stage in untold:
            print(f"{untold.pop(stage)}...", flush=True)

    try:
        Setup(data_dir(), report).run(sys.executable)
    except HelperError as error:
        print(f"{error}\nOnly audio and local MCP servers need the helper. Settings, under Extensions, can try again.")
    else:
        print("The helper, for audio and local MCP servers, is ready.")


def check_helper() -> Check:
    environment = find_environment(data_dir())
    try:
        return Check("Helper", True, f"Its Python is {environment.required()}.")
    except HelperError as error:
        return Check("Helper", None if environment.state == "missing" else False, str(error))
