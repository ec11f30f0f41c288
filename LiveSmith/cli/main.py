"""The command's arguments."""

from __future__ import annotations

import argparse
import contextlib
import io
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..api.mcp.terms import CLASSIC, STANDARD, TOKEN_VARIABLE, Choices
from ..host.library import SCRIPT_DIR, NoLibraryError
from ..host.paths import data_dir
from .bridge import Bridge
from .doctor import doctor
from .helper import set_up_helper
from .install import InstallError, install, target_in

COMMANDS = {
    "install": "copy the script into Live's User Library (--to DIR for another place)",
    "demo": "try it in a simulated Live (takes a .als; `demo --help` has the rest)",
    "doctor": "name what is wrong, in a report without secrets",
}


def main(arguments: Sequence[str] | None = None, program: str = "livesmith") -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] == "demo":
        return _demo(arguments[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe cannot spell every folder's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser(program).parse_args(arguments)
    if options.command == "mcp":
        return _bridge(options)
    try:
        target = target_in(options.to) if options.to else None
        if options.command == "doctor":
            return doctor(target)
        print(install(target), flush=True)
        if not options.no_helper:
            set_up_helper()
    except (InstallError, NoLibraryError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(program, description="An AI production assistant inside Ableton Live.")
    parser.add_argument("--version", action="version", version=f"Live Smith {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        command.add_argument("--to", type=Path, metavar="DIR", help="a User Library, or a folder of Remote Scripts")
        if name == "install":
            command.add_argument("--no-helper", action="store_true", help="download nothing; Settings can set it up")
    bridge = commands.add_parser("mcp", help=f"serve MCP on stdio, for the client whose token is in {TOKEN_VARIABLE}")
    bridge.add_argument("--classic", action="store_true", help="offer the 23 classic tools instead")
    bridge.add_argument("--wait", type=float, metavar="SECONDS", help="how long a plan may wait for approval")
    return parser


def _bridge(options: argparse.Namespace) -> int:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    try:
        if not (token.isascii() and token.isalnum()):
            raise ValueError(
                f"Set {TOKEN_VARIABLE} to a client's token, from the MCP section of Live Smith's Settings."
            )
        choices = Choices(CLASSIC if options.classic else STANDARD, options.wait)
    except ValueError as error:
        print(error, file=sys.stderr)
        return 2
    with contextlib.suppress(KeyboardInterrupt):
        Bridge(data_dir(), token, choices, sys.stdout.buffer).serve(sys.stdin.buffer)
    return 0


def _demo(arguments: Sequence[str]) -> int:
    """In a fresh interpreter, since the simulator must be the first to import the script, as Live is."""
    command = [sys.executable, "-P", "-m", "fake_live", *arguments]
    search_path = os.pathsep.join(filter(None, [str(SCRIPT_DIR.parent), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": search_path}
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)
    try:
        return subprocess.call(command, env=environment)
    except KeyboardInterrupt:
        return 0
