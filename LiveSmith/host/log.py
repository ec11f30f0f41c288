"""The product's own log. The logging module is shared with every other Remote Script, so it is left alone."""

import contextlib
import os
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

from .paths import make_private

LARGEST = 1_000_000


class Log:
    def __init__(self, folder: Path, secrets: Callable[[], Iterable[str]]) -> None:
        self.path = folder / "livesmith.log"
        self._secrets = secrets
        self._last = ""

    def info(self, text: str) -> None:
        self._write("INFO", text)

    def error(self, where: str, error: BaseException) -> None:
        trace = "".join(traceback.format_exception(error)).rstrip().replace("\n", "\n  ")
        self._write("ERROR", f"{where}: {type(error).__name__}: {error}\n  {trace}")

    def scrub(self, text: str) -> str:
        for secret in self._secrets():
            text = text.replace(secret, "[secret]")
        return text

    def _write(self, level: str, text: str) -> None:
        # A fault that comes back on every tick is written once.
        if text == self._last:
            return
        self._last = text
        with contextlib.suppress(OSError):
            make_private(self.path.parent)
            if self.path.exists() and self.path.stat().st_size > LARGEST:
                self.path.replace(self.path.with_suffix(".old.log"))
            handle = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with os.fdopen(handle, "a", encoding="utf-8", errors="replace") as file:
                file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S')} {level} {self.scrub(text)}\n")
