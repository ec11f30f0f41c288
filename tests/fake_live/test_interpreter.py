import http.client
import importlib
import locale
import ssl
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import fake_live
from tests.scripts import write_script

WAYS_TO_IMPORT = [
    "import {}",
    "__import__('{}')",
    "import importlib; importlib.import_module('{}')",
    "import builtins; builtins.__import__('{}')",
    "from concurrent.futures import ThreadPoolExecutor as T; T().submit(lambda: __import__('{}')).result()",
]


@pytest.fixture
def script(tmp_path):
    return write_script(tmp_path, secure="import ssl")


@pytest.fixture
def lean(script):
    with fake_live.launch(script=script, host="lean") as live:
        yield live.script.run


@pytest.fixture
def full(script):
    with fake_live.launch(script=script) as live:
        yield live.script.run


def test_a_lean_script_cannot_import_what_windows_may_lack(lean):
    for name in "ssl", "_ssl", "asyncio.events", "ctypes", "pyexpat", "xml.parsers.expat", "Plain.secure":
        for way in WAYS_TO_IMPORT:
            with pytest.raises(ModuleNotFoundError):
                lean(way.format(name))
    with pytest.raises(ModuleNotFoundError, match="ssl"):
        lean("from . import secure")
    assert lean("from importlib.util import find_spec as f; result = f('ssl'), f('json').name") == (None, "json")


def test_no_script_can_import_what_live_lacks_or_others_installed(full):
    for name in "sqlite3", "tkinter", "multiprocessing", "pytest", "h11", "fake_live":
        with pytest.raises(ModuleNotFoundError, match=name):
            full(f"import {name}")


def test_standard_modules_do_not_hand_on_what_is_missing(lean):
    assert not lean("import http.client; result = hasattr(http.client, 'HTTPSConnection')")
    assert not lean("from urllib import request; result = hasattr(request, 'HTTPSHandler')")
    with pytest.raises(ImportError, match="expat"):
        lean("from xml.etree import ElementTree; ElementTree.fromstring('<a/>')")


@pytest.mark.parametrize(
    ("source", "lacking"),
    [
        ("import statistics", "decimal"),
        ("from fractions import Fraction", "decimal"),
        ("import importlib.metadata", "csv"),
        ("from concurrent.futures import ProcessPoolExecutor", "multiprocessing"),
        ("import concurrent.futures.process", "multiprocessing"),
    ],
)
def test_a_standard_module_that_is_built_on_a_missing_one_is_missing_too(script, source, lacking):
    with fake_live.launch(script=script, without=("decimal", "csv")) as live:
        live.script.run("import json, logging, random, socket, subprocess, tempfile, uuid, http.client, email.message")
        with pytest.raises(ModuleNotFoundError, match=lacking):
            live.script.run(source)


def test_the_full_host_has_them(full):
    assert full("import asyncio, ctypes, http.client; result = http.client.HTTPSConnection.default_port") == 443
    assert full("import xml.etree.ElementTree as tree; result = tree.fromstring('<a/>').tag") == "a"


def test_the_tests_own_code_keeps_everything(lean, tmp_path):
    assert importlib.import_module("ssl") is ssl
    assert http.client.HTTPSConnection.default_port == 443
    assert Path(sys.executable).exists()
    with (tmp_path / "text").open("w") as file:
        assert file.encoding == locale.getpreferredencoding() != "cp1252"


@pytest.mark.parametrize(
    "source",
    [
        "with open(path, 'w') as file: file.write('é')",
        "import io\nwith io.open(path, mode='w') as file: file.write('é')",
        "import pathlib; pathlib.Path(path).write_text('é')",
        "import os\nwith os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT), 'w') as file: file.write('é')",
    ],
)
def test_text_files_are_not_utf8_on_the_lean_host_unless_the_script_says_so(lean, tmp_path, source):
    path = tmp_path / "text"
    lean(f"path = {str(path)!r}\n{source}")
    assert path.read_bytes() == b"\xe9"
    lean(f"import pathlib; pathlib.Path({str(path)!r}).write_text('é', encoding='utf-8')")
    assert path.read_bytes() == "é".encode()


def test_there_is_no_python_to_start(full):
    with pytest.raises(FileNotFoundError):
        full("import subprocess, sys; subprocess.run([sys.executable, '-V'])")


def test_native_extensions_do_not_load(full, script):
    (script / f"fast{EXTENSION_SUFFIXES[0]}").touch()
    with pytest.raises(ImportError, match="native extension"):
        full("from . import fast")


def test_a_package_on_the_scripts_own_path_is_its_own_copy(script):
    (script / "lib").mkdir()
    (script / "lib" / "pytest.py").write_text("origin = 'the script'", encoding="utf-8")
    with fake_live.launch(script=script) as live:
        source = "import sys; sys.path.append(__path__[0] + '/lib'); import pytest; result = pytest.origin"
        assert live.script.run(source) == "the script"
    assert sys.modules["pytest"] is pytest


def test_each_launch_imports_afresh_beside_the_tests_own_copy(script, monkeypatch):
    mine = type(sys)("Plain")
    monkeypatch.setitem(sys.modules, "Plain", mine)
    for _ in range(2):
        with fake_live.launch(script=script) as live:
            assert live.script.events == ["create"]
        assert sys.modules["Plain"] is mine


def test_exit_handlers_run_once_when_live_quits(script):
    with fake_live.launch(script=script) as live:
        live.script.run("import atexit; atexit.register(shutdown); atexit.register(events.append, 'exit')")
    assert live.script.events == ["create", "disconnect", "shutdown", "exit"]
