"""Live's Python as one script sees it, inside a process whose other code keeps everything.

The script's modules are imported afresh with builtins of their own. Their `__import__` refuses what the host lacks,
whichever thread asks and whatever the process has already imported.
"""

from __future__ import annotations

import atexit
import builtins
import importlib
import importlib.util
import io
import locale
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from inspect import ismodule
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from .process import overlaid
from .stdlib import needs
from .systems import Host

_USERS_OF_MISSING_MODULES = frozenset(
    {"http", "urllib", "ftplib", "imaplib", "nntplib", "poplib", "smtplib", "xml", "xmlrpc", "plistlib", "unittest"}
    | {"aifc", "sunau"}
)
"""Standard packages that would hand on a missing module. The script gets copies, imported under its own rules."""

_IMPORT_GRACE = 5.0


class _View(ModuleType):
    """A standard module with a few names replaced."""

    def __init__(self, module: ModuleType, **replaced: object) -> None:
        super().__init__(module.__name__)
        vars(self).update(replaced, _module=module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._module, name, value)


@cache
def _compiled(name: str, path: str, stamp: tuple[int, int]) -> CodeType | None:
    return SourceFileLoader(name, path).get_code(name)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, names: dict[str, Any]) -> None:
        super().__init__(name, path)
        self._builtins = names

    def get_code(self, fullname: str) -> CodeType | None:
        status = Path(self.path).stat()
        return _compiled(fullname, self.path, (status.st_mtime_ns, status.st_size))

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)


def _missing(name: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(f"No module named {name!r}", name=name)


class Interpreter:
    """While entered, `sys.modules` holds the script's own copy of its package, and Live's `provided` modules."""

    def __init__(self, folder: Path, host: Host, provided: Mapping[str, ModuleType]) -> None:
        self.exit_handlers: list[partial[object]] = []
        self._folder, self._host, self._provided = folder, host, provided
        self._homes: dict[str, list[str]] = {}
        """Where each top-level module of the script's is found."""
        self._copies: dict[str, ModuleType] = {}
        self._copying = threading.RLock()
        self._importing: list[str] = []
        self._closed = False
        self._undo = ExitStack()
        self._builtins = {**vars(builtins), "__import__": self._import, "open": self._open}
        util = _View(importlib.util, find_spec=self._find_for_script)
        self._views = {
            "sys": _View(sys, executable=str(folder / "no Python ships with Live")),
            "io": _View(io, open=self._open),
            "builtins": _View(builtins, open=self._open, __import__=self._import),
            "atexit": _View(atexit, register=self._at_exit, unregister=self._not_at_exit),
            "importlib": _View(importlib, import_module=self.import_module, __import__=self._import, util=util),
            "importlib.util": util,
        }

    def __enter__(self) -> Interpreter:
        self._adopt(self._folder.name, [str(self._folder.parent)])
        sys.meta_path.insert(0, self)
        self._undo.callback(sys.meta_path.remove, self)
        self._undo.callback(sys.path.__setitem__, slice(None), list(sys.path))
        # pathlib, tempfile, logging and subprocess ask these for the default encoding on their caller's behalf.
        for module, name in (io, "text_encoding"), (locale, "getencoding"), (locale, "getpreferredencoding"):
            answer = partial(self._default_encoding, getattr(module, name))
            self._undo.enter_context(overlaid(vars(module), {name: answer}))
        return self

    def __exit__(self, *_: object) -> None:
        # A worker halfway through an import would otherwise finish it among the process's own modules.
        self._closed = True
        deadline = time.monotonic() + _IMPORT_GRACE
        while self._importing and time.monotonic() < deadline:
            time.sleep(0.001)
        self._undo.close()

    def import_module(self, name: str, package: str | None = None) -> ModuleType:
        name = importlib.util.resolve_name(name, package)
        top = name.partition(".")[0]
        if top in self._homes or self._is_on_own_path(top):
            return self._import_own(name)
        if not (top in sys.stdlib_module_names or top in self._provided):
            raise _missing(top)
        self._require(name)
        if top in _USERS_OF_MISSING_MODULES:
            return self._copy(name)
        return self._views.get(name) or importlib.import_module(name)

    def _require(self, name: str) -> None:
        """Refuse a standard module that the host lacks, or that is built on one that it lacks."""
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names and (lacking := needs(name) & self._host.missing):
            raise _missing(top if top in lacking else min(lacking, key=len))

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """The import system's hook, which claims the script's modules."""
        if name.partition(".")[0] not in self._homes:
            return None
        return self._spec(name, self._homes.get(name, path))

    def _spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec:
        spec = PathFinder.find_spec(name, path)
        if spec is None:
            raise _missing(name)
        if isinstance(spec.loader, ExtensionFileLoader):
            raise ImportError(f"Live cannot load the native extension {name}", name=name)
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self._builtins)
        return spec

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        # Modules written in C import their partners by calling this with an empty list, then look in sys.modules.
        if fromlist == [] and name not in self._host.missing and name in sys.stdlib_module_names:
            return builtins.__import__(name)
        module = self.import_module("." * level + name, (globals or {}).get("__package__"))
        if not fromlist:
            return self.import_module(module.__name__.partition(".")[0])
        if hasattr(module, "__path__"):
            for child in getattr(module, "__all__", ()) if "*" in fromlist else fromlist:
                if not hasattr(module, child):
                    self._import_if_present(f"{module.__name__}.{child}")
                elif module.__name__.partition(".")[0] in sys.stdlib_module_names:
                    member = getattr(module, child)  # Some packages import a member only when it is asked for.
                    self._require(member.__name__ if ismodule(member) else getattr(member, "__module__", None) or "")
        return module

    def _import_if_present(self, name: str) -> None:
        try:
            self.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name:
                raise

    def _import_own(self, name: str) -> ModuleType:
        self._importing.append(name)
        try:
            if self._closed:
                raise ImportError(f"Live has quit, so {name} cannot be imported", name=name)
            return importlib.import_module(name)
        finally:
            self._importing.remove(name)

    def _is_on_own_path(self, top: str) -> bool:
        """Scripts may put their own folders on sys.path, and import what is there by its plain name."""
        if top in sys.stdlib_module_names or top in self._provided or self._closed:
            return False
        folders = [entry for entry in sys.path if Path(entry).is_relative_to(self._folder)]
        if PathFinder.find_spec(top, folders) is None:
            return False
        self._adopt(top, folders)
        return True

    def _adopt(self, top: str, folders: list[str]) -> None:
        def take_out() -> dict[str, ModuleType]:
            return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == top}

        self._homes[top] = folders
        self._undo.callback(sys.modules.update, take_out())
        self._undo.callback(take_out)

    def _copy(self, name: str) -> ModuleType:
        with self._copying:
            if name not in self._copies:
                parent, _, child = name.rpartition(".")
                spec = self._spec(name, getattr(self._copy(parent), "__path__", []) if parent else None)
                self._copies[name] = module = importlib.util.module_from_spec(spec)
                try:
                    assert spec.loader is not None
                    spec.loader.exec_module(module)
                except BaseException:
                    del self._copies[name]
                    raise
                if parent:
                    setattr(self._copies[parent], child, module)
            return self._copies[name]

    def _find_for_script(self, name: str, package: str | None = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        with suppress(ModuleNotFoundError):
            self.import_module(top or package or "")
            return importlib.util.find_spec(name, package)
        return None

    def _open(
        self, file: Any, mode: str = "r", buffering: int = -1, encoding: str | None = None, *rest: Any, **more: Any
    ) -> Any:
        if encoding is None and "b" not in mode:
            encoding = self._host.encoding
        return open(file, mode, buffering, encoding, *rest, **more)  # noqa: PTH123

    def _default_encoding(self, real: Callable[..., str], *arguments: Any, **keywords: Any) -> str:
        if not (arguments and isinstance(arguments[0], str)) and self._script_is_asking():
            return self._host.encoding
        return real(*arguments, **keywords)

    def _script_is_asking(self) -> bool:
        """Whether the nearest caller outside the standard library and this module is the script."""
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_builtins is not self._builtins:
            name = frame.f_globals.get("__name__", "")
            if name != __name__ and name.partition(".")[0] not in sys.stdlib_module_names:
                return False
            frame = frame.f_back
        return frame is not None

    def _at_exit(self, handler: Callable[..., object], /, *arguments: object, **keywords: object) -> object:
        self.exit_handlers.append(partial(handler, *arguments, **keywords))
        return handler

    def _not_at_exit(self, handler: object) -> None:
        self.exit_handlers = [call for call in self.exit_handlers if call.func != handler]
