"""Run a Remote Script in a simulated Live, in real time, with a page that shows the Set."""

from __future__ import annotations

import argparse
import importlib.util
import os
import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack, closing
from inspect import get_annotations
from pathlib import Path
from tempfile import TemporaryDirectory

from .harness import LIVE_SMITH, ApiError, Harness, launch, script_folder
from .host.process import quiet_environment
from .host.systems import HOSTS
from .lom import EDITIONS, VERSIONS, Crash, Quirks
from .lom.versions import parse_version
from .page.commands import Commands
from .page.server import SetPage
from .relay import MODEL, Relay
from .sets import SetError
from .sets.demo import sung_demo_set


def _quirk(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    kinds = get_annotations(Quirks)
    if name not in kinds:
        raise argparse.ArgumentTypeError(f"There is no quirk {name!r}. Choose from {', '.join(kinds)}.")
    try:
        return name, {"": True, "true": True, "false": False}[value.lower()] if kinds[name] is bool else kinds[name](
            value
        )
    except (KeyError, ValueError):
        wanted = "true or false" if kinds[name] is bool else "a number"
        raise argparse.ArgumentTypeError(f"{name} takes {wanted}.") from None


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m fake_live", description=__doc__)
    add = parser.add_argument
    add("set", nargs="?", default="demo", metavar="SET.als", help="the Set to open (default: a demo Set)")
    add("--script", default=LIVE_SMITH, metavar="DIR", help="a Remote Script's folder (default: Live Smith)")
    add("--no-script", dest="script", action="store_const", const=None, help="show the Set alone")
    add("--live", default="12.4", metavar="VERSION", help=f"{', '.join(VERSIONS)} (default: %(default)s)")
    add("--edition", default="suite", choices=EDITIONS, help="default: %(default)s")
    add("--host", default="full", choices=list(HOSTS), help="full is macOS, lean the worst plausible Windows")
    add("--quirk", type=_quirk, action="append", default=[], metavar="NAME[=VALUE]", help="such as any_thread")
    add("--relay", type=Path, metavar="DIR", help="be the model yourself: requests and replies are files in DIR")
    add("--data", type=Path, metavar="DIR", help="Live Smith's data folder (default: under ~/.fake-live)")
    add("--no-browser", action="store_true", help="print the addresses and open nothing")
    options = parser.parse_args(arguments)
    try:
        if parse_version(options.live)[:2] not in [parse_version(known)[:2] for known in VERSIONS]:
            parser.error(f"The simulated Live can be {', '.join(VERSIONS)}.")
        options.script = options.script and script_folder(options.script)
    except ValueError as error:
        parser.error(str(error))
    options.is_live_smith = options.script is not None and options.script.name == LIVE_SMITH.name
    if options.relay and not options.is_live_smith:
        parser.error("--relay stands in for Live Smith's model, so the script must be Live Smith.")
    # The relay gets a folder apart, so that its profile never replaces one with a key.
    options.data = options.data or Path.home() / ".fake-live" / ("relay" if options.relay else "demo")
    return options


def _environment(no_browser: bool) -> dict[str, str | None]:
    """The user's own settings, but never the port that a real Live Smith would want."""
    variables = {name: os.environ.get(name) for name in quiet_environment()}
    variables["LIVESMITH_PORT"] = variables["LIVESMITH_PORT"] or "0"
    if variables["LIVESMITH_HELPER_PYTHON"] is None and importlib.util.find_spec("soundfile"):
        del variables["LIVESMITH_HELPER_PYTHON"]
    if no_browser:
        del variables["BROWSER"]
    return variables


def _start(options: argparse.Namespace, stack: ExitStack) -> tuple[Harness, SetPage]:
    opened = sung_demo_set(Path(stack.enter_context(TemporaryDirectory()))) if options.set == "demo" else options.set
    running = launch(
        opened,
        options.live,
        options.host,
        options.data,
        script=options.script,
        edition=options.edition,
        env=_environment(options.no_browser),
        pace="wall",
        **dict(options.quirk),
    )
    live = stack.enter_context(running)
    page = stack.enter_context(closing(SetPage(Commands(live, opened))))
    if options.relay:
        live.use_model("chat", stack.enter_context(Relay(options.relay)).url, MODEL)
        print(f"Relay: {options.relay.resolve()} (README.md there says how to reply)")
    if options.is_live_smith:
        print(f"Window: {live.window_url}")
        if live.request("helper/status")["state"] in ("missing", "outdated"):
            print("To measure audio or run Plugins, set up the helper: Settings > Extensions > Helper.")
    print(
        f"Set page: {page.url}\nSimulated Live {options.live} is running. It makes no sound. Ctrl-C ends it.",
        flush=True,
    )
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
        if options.is_live_smith and not live.state()["settings"]["open_at_start"]:
            live.request("window/open")
    return live, page


def _print_log(log: list[str]) -> None:
    while log:
        print(log.pop(0), file=sys.stderr)


def main(arguments: list[str] | None = None) -> int:
    options = _options(arguments)
    # A flag, because an exception could land in the middle of the script's callback.
    signals: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda number, _: signals.append(number))
    log: list[str] = []
    try:
        with ExitStack() as stack:
            stack.callback(lambda: _print_log(log))
            live, page = _start(options, stack)
            log = live.log
            while not signals:
                live.tick()
                page.pump()
                _print_log(log)
                live.tick_times.clear()
                live.errors.clear()
    except (SetError, OSError, ApiError) as error:
        print(error, file=sys.stderr)
        return 1
    except Crash as crash:
        print(f"Live would have crashed: {crash}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
