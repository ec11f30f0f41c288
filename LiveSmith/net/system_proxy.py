"""The user's static proxy settings, read with the system's own tools: Live may have neither winreg nor _scproxy."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import urlsplit

REMEMBERED_FOR = 5
"""Seconds, so that a burst of calls starts one process."""
_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings"
_AUTOMATIC = "The system uses automatic configuration (PAC), which is not supported. Enter the proxy's own address."


def system_proxy(url: str) -> str | None:
    if sys.platform not in ("darwin", "win32"):
        raise ValueError("The system's proxy can be read on macOS and Windows only.")
    choose = on_macos if sys.platform == "darwin" else on_windows
    return choose(_settings(int(time.monotonic() / REMEMBERED_FOR)), url)


@lru_cache(maxsize=1)
def _settings(_period: int) -> str:
    registry = Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "System32", "reg.exe")
    command = ["/usr/sbin/scutil", "--proxy"] if sys.platform == "darwin" else [str(registry), "query", _KEY]
    try:
        return subprocess.check_output(
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            encoding="latin-1",
            timeout=5,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError):
        raise ValueError("The system's proxy settings could not be read.") from None


def on_macos(listing: str, url: str) -> str | None:
    """From what `scutil --proxy` prints. Deeper lines belong to single network interfaces."""
    values = dict(re.findall(r"^  (\w+) : (.*)", listing, re.MULTILINE))
    if "1" in (values.get("ProxyAutoConfigEnable"), values.get("ProxyAutoDiscoveryEnable")):
        raise ValueError(_AUTOMATIC)
    listed = re.search(r"^  ExceptionsList : <array> \{(.*?)\}", listing, re.MULTILINE | re.DOTALL)
    exceptions = re.findall(r"\d+ : (\S+)", listed[1]) if listed else []
    if _is_excepted(url, exceptions + ["<local>"] * (values.get("ExcludeSimpleHostnames") == "1")):
        return None
    for kind, scheme in (urlsplit(url).scheme.upper(), "http"), ("SOCKS", "socks5"):
        if values.get(f"{kind}Enable") == "1":
            host = values.get(f"{kind}Proxy", "")
            return f"{scheme}://{f'[{host}]' if ':' in host else host}:{values.get(f'{kind}Port', '')}"
    return None


def on_windows(listing: str, url: str) -> str | None:
    """From what `reg query` prints. ProxyServer is one address, or a list such as `http=a:1;https=b:2`."""
    values = {name: value.strip() for name, value in re.findall(r"^ +(\w+) +REG_\w+(.*)", listing, re.MULTILINE)}
    if values.get("AutoConfigURL") or values.get("AutoDetect") == "0x1":
        raise ValueError(_AUTOMATIC)
    if values.get("ProxyEnable") != "0x1" or _is_excepted(url, values.get("ProxyOverride", "").split(";")):
        return None
    entries = (entry.rpartition("=") for entry in re.split(r"[; ]+", values.get("ProxyServer", "")) if entry)
    servers = {kind.lower(): server for kind, _, server in entries}
    server = servers.get(urlsplit(url).scheme) or servers.get("")
    if server is None and "socks" in servers:
        raise ValueError("Windows does not say which kind of SOCKS its proxy speaks. Enter its address with socks5://.")
    return server


def _is_excepted(url: str, patterns: Iterable[str]) -> bool:
    host = urlsplit(url).hostname or ""
    for pattern in (each.strip().lower() for each in patterns):
        if fnmatchcase(host, pattern) or (pattern == "<local>" and host.replace("-", "").isalnum()):
            return True
        # macOS leaves out a network's trailing zeros, as in 169.254/16.
        network, _, bits = pattern.partition("/")
        with suppress(ValueError):
            if bits and ip_address(host) in ip_network(f"{network}{'.0' * (3 - network.count('.'))}/{bits}", False):
                return True
    return False
