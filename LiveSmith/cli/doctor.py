"""Doctor from outside Live: asks the running script, or else checks what it can from here."""

from __future__ import annotations

import http.client
import json
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from .. import __version__
from ..host import library
from ..host.doctor import Check, check_installed, check_live_log, check_live_version, check_own_log, report
from ..host.paths import data_dir
from ..net.server.listener import ADDRESS
from ..store.disk import StoreError
from ..store.settings import Settings, read_settings
from .helper import check_helper
from .install import shipped_files
from .provider import check_provider

PATIENCE = 30.0
"""Seconds for the script to answer, its TLS handshake included."""

_script = partial(Check, "Running script")
_NOT_RUNNING = _script(
    None, f"None answered, so Live's Python and tick rate were not checked. If Live is open: {library.HOW_TO_SWITCH_ON}"
)


@dataclass(frozen=True)
class _LastStart:
    """What the script noted in server.json, which stays after Live quits."""

    version: str
    port: int | None
    token: str


def doctor(target: Path | None) -> int:
    start = _last_start()
    running, from_live = _ask(start) if start else (_NOT_RUNNING, [])
    checks = [check_installed(target)]
    if checks[0].ok:
        checks.append(_check_files(target or library.usual_target()))
    checks += [running, *from_live]
    try:
        settings = read_settings(data_dir())
    except (StoreError, ValueError) as error:
        settings = Settings()
        checks.append(Check("Settings", False, f"They could not be read: {error}"))
    if not from_live:
        checks += [
            check_live_version(library.newest_version()),
            check_own_log(data_dir() / "livesmith.log"),
            check_live_log(),
            check_helper(),
            check_provider(settings),
        ]
    print(report(checks, [*settings.secrets, start.token if start else ""]))
    return 1 if any(check.ok is False for check in checks) else 0


def _check_files(target: Path) -> Check:
    if missing := [name.as_posix() for name in shipped_files() if not (target / name).is_file()]:
        return Check("Files", False, f"{len(missing)} missing, such as {missing[0]}. Install again, then restart Live.")
    return Check("Files", True, "All there.")


def _last_start() -> _LastStart | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        noted = json.loads((data_dir() / "server.json").read_bytes())
        return _LastStart(str(noted["version"]), urlsplit(str(noted["url"])).port, str(noted["token"]))
    return None


def _ask(start: _LastStart) -> tuple[Check, list[Check]]:
    headers = {"Authorization": f"Bearer {start.token}", "Content-Type": "application/json"}
    try:
        with closing(http.client.HTTPConnection(ADDRESS, start.port, timeout=PATIENCE)) as connection:
            connection.request("POST", "/api/doctor", b"{}", {**headers, "X-Live-Smith-Version": start.version})
            answer = json.loads(connection.getresponse().read())
        if "error" in answer:
            return _script(False, f"Version {start.version} refused: {answer['error']} Restart Live."), []
        checks = [Check(each["name"], each["ok"], each["detail"]) for each in answer["checks"]]
    except ConnectionRefusedError:
        return _NOT_RUNNING, []
    except TimeoutError:
        return _script(False, f"No answer in {PATIENCE:g} s. Close any dialog in Live, or else restart Live."), []
    except (OSError, http.client.HTTPException, ValueError, KeyError, TypeError):
        return _script(None, f"Another program has port {start.port} now. The script moves when Live starts."), []
    return _compare(start.version), checks


def _compare(running: str) -> Check:
    if running == __version__:
        return _script(True, f"Version {running} answered.")
    older = library.version_numbers(running) < library.version_numbers(__version__)
    advice = "Run the install command if you have not, then restart Live." if older else "Update this command."
    return _script(False, f"Live runs version {running}, and this command is {__version__}. {advice}")
