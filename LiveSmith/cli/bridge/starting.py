"""`start_live`, the one tool that the bridge carries out itself."""

import os
import subprocess
import sys
from pathlib import Path
from time import monotonic

from ...extensions.mcp.rpc import Json
from ...host.browser import open_document
from ...store.disk import StoreError
from ...store.settings import read_settings
from .line import Failure, Line, NotServing

NAME = "start_live"
TOOL: Json = {
    "name": NAME,
    "description": "Start Ableton Live with a Set, when Live is closed and the user asks for that. "
    "path: the full path of the .als file. It never replaces a Set that is open.",
    "inputSchema": {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]},
    "annotations": {"readOnlyHint": False, "destructiveHint": False, "openWorldHint": False},
}
_BETWEEN_TRIES = 0.25


def start_live(given: Json, line: Line, reader: str, folder: Path, token: str) -> str:
    """`reader` is the tool that describes the Set."""
    path = Path(os.path.expanduser(str(given.get("path", "")).strip().strip("\"'")))  # noqa: PTH111  # Path's raises.
    if not (path.is_absolute() and path.suffix.lower() == ".als" and os.path.isfile(path)):  # noqa: PTH113
        raise Failure("path should be the full path of an .als file that exists. Ask the user where the Set is.")
    try:
        described = line.call(reader, {})
    except NotServing:
        _check_welcome(folder, token)
    else:
        raise Failure(f"Live is running already, so nothing was opened. It has this Set:\n{described}")
    try:
        if _live_is_running():
            raise Failure(
                "Live is running, but Live Smith does not answer, so nothing was opened. Live may still be loading, "
                "or the user may need to choose LiveSmith as a Control Surface."
            )
        open_document(str(path))
    except (OSError, subprocess.SubprocessError) as error:
        raise Failure(f"Live was not started: {error}") from error
    deadline, cause = monotonic() + line.patience, ""
    while monotonic() < deadline and not line.hung_up.wait(_BETWEEN_TRIES):
        line.report("Waiting for Live to load the Set.")
        try:
            return f"Live has started. Check that this is {path.name}:\n{line.call(reader, {})}"
        except Failure as error:
            cause = "" if isinstance(error, NotServing) else f" {error}"
    raise Failure(f"Live was asked to open {path.name}, and is not ready yet.{cause} Call {reader} in a while.")


def _check_welcome(folder: Path, token: str) -> None:
    """With Live closed, nothing else would hold the bridge to the user's settings."""
    try:
        settings = read_settings(folder)
    except (ValueError, StoreError) as error:
        raise Failure(f"Live Smith's settings cannot be read: {error}") from error
    if not (settings.mcp and any(client["token"] == token for client in settings.mcp_clients)):
        raise Failure("Live was not started, because MCP is off in Live Smith's Settings or this token is revoked.")


def _live_is_running() -> bool:
    """Silence from Live Smith does not prove that Live is closed, and opening a file would replace its Set."""
    if sys.platform == "win32":
        return b"Ableton Live" in subprocess.run(["tasklist", "/NH"], capture_output=True, check=True).stdout
    return subprocess.run(["pgrep", "-x", "Live"], capture_output=True, check=False).returncode == 0
