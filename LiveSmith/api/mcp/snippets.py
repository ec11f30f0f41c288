"""Configuration to paste into each client."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...host.library import SCRIPT_DIR
from .terms import CLASSIC, INFORMED_WAIT, TOKEN_VARIABLE, Choices

NAME = "live-smith"
_PYTHONS = ("py", "python3", *(f"python3.{minor}" for minor in range(11, 17)), "python")
_WHERE = "import sys; assert sys.version_info >= (3, 11); sys.stdout.buffer.write(sys.executable.encode('utf-8'))"


@dataclass(frozen=True)
class Snippet:
    app: str
    where: str
    text: str


def snippets(site: str, token: str, choices: Choices) -> list[Snippet]:
    """Searches the disk, so call it on a worker. `site` is the window's address."""
    url, bearer = site.removesuffix("/") + choices.path, f"Bearer {token}"
    command, environment = _bridge()
    flags = ["--classic"] if choices.tools == CLASSIC else []
    over_stdio = {
        "command": command[0],
        "args": [*command[1:], "mcp", *flags],
        "env": {TOKEN_VARIABLE: token, **environment},
    }
    return [
        Snippet(
            "Claude Desktop",
            "In Claude's Settings, choose Developer, then Edit Config. Merge this in and restart Claude. "
            "It needs Python 3.11 or later on this computer.",
            _servers(over_stdio),
        ),
        Snippet(
            "Claude Code",
            "Run this in a terminal.",
            f'claude mcp add --scope user --transport http {NAME} "{url}" --header "Authorization: {bearer}"',
        ),
        Snippet(
            "Codex",
            "Add this to ~/.codex/config.toml and restart Codex.",
            f'[mcp_servers.{NAME}]\nurl = "{url}"\nhttp_headers = {{ Authorization = "{bearer}" }}\n'
            f"tool_timeout_sec = {2 * INFORMED_WAIT:g}",
        ),
        Snippet(
            "Cursor",
            "Merge this into ~/.cursor/mcp.json and restart Cursor.",
            _servers({"url": url, "headers": {"Authorization": bearer}}),
        ),
    ]


def _servers(entry: object) -> str:
    return json.dumps({"mcpServers": {NAME: entry}}, indent=2)


def _bridge() -> tuple[list[str], dict[str, str]]:
    """By its full path, since a desktop app has a bare PATH. Run from this very folder, its version always matches."""
    usual = [str(Path.home() / ".local" / "bin"), "/opt/homebrew/bin", "/usr/local/bin"]
    path = os.pathsep.join([*os.get_exec_path(), *usual])
    environment = {name: os.environ[name] for name in ("LIVESMITH_DATA",) if name in os.environ}
    python = _python(path)
    if not python and (installed := shutil.which("livesmith", path=path)):
        return [installed], environment
    python = python or ("python" if sys.platform == "win32" else "python3")
    return [python, "-m", f"{SCRIPT_DIR.name}.cli"], environment | {"PYTHONPATH": str(SCRIPT_DIR.parent)}


def _python(path: str) -> str | None:
    """Each is tried, because a version manager leaves a stand-in under every name."""
    for found in filter(None, (shutil.which(name, path=path) for name in _PYTHONS)):
        # macOS's own is too old, and running it offers to install the developer tools.
        if (sys.platform, found) != ("darwin", "/usr/bin/python3"):
            with suppress(OSError, ValueError, subprocess.SubprocessError):
                flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
                said = subprocess.run(
                    [found, "-I", "-c", _WHERE],
                    input=b"",
                    capture_output=True,
                    timeout=5,
                    check=True,
                    creationflags=flags,
                )
                return said.stdout.decode("utf-8")
    return None
