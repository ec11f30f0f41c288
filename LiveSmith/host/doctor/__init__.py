"""Names what is wrong with an installation, for the window and the command alike.

The checks read the disk and import modules, so inside Live they belong on a worker. None touches Live's API.
"""

from .checks import Check, report, scrub
from .folder import check_installed, check_running_folder
from .logs import check_live_log, check_own_log
from .runtime import check_live_version, check_modules, check_tick_rate

__all__ = [
    "Check",
    "check_installed",
    "check_live_log",
    "check_live_version",
    "check_modules",
    "check_own_log",
    "check_running_folder",
    "check_tick_rate",
    "report",
    "scrub",
]
