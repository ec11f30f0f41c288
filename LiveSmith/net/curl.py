"""The transport for a Live that has no ssl: the system's curl. Arguments are public, so the call goes in on stdin."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

from .._vendor import certifi
from ..host.workers import Job
from .call import CONNECT_LIMIT, READ_SIZE, USER_AGENT, Call, Fault, Head, NetError, Piece, extra_roots
from .proxy import Proxy

_FAULTS = {
    1: Fault.NOT_HTTP,
    3: Fault.NO_NAME,
    6: Fault.NO_NAME,
    7: Fault.REFUSED,
    8: Fault.NOT_HTTP,
    28: Fault.REFUSED,
    35: Fault.HANDSHAKE,
    51: Fault.CERTIFICATE,
    60: Fault.CERTIFICATE,
    77: Fault.ROOTS,
    2: Fault.NO_CURL,
    26: Fault.NO_CURL,
}
"""By exit code. Any other is a cut connection."""
_SETTINGS = ("silent", "show-error", "no-buffer", "include", "globoff", "http1.1", "suppress-connect-headers")
_UNWANTED_VARIABLES = ("CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSLKEYLOGFILE")
_LONGEST_HEAD = 200
"""Lines."""


class Curl:
    name = "curl"

    def exchange(self, call: Call, proxy: Proxy | None, job: Job[Piece]) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="livesmith-", ignore_cleanup_errors=True) as name:
                _run(call, proxy, Path(name), job)
        except OSError as error:
            raise NetError(Fault.NO_CURL, error.strerror or "it failed") from None

    def warm(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None:
        """Each call is a process of its own, so no connection can be kept."""

    def reach(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None:
        self.exchange(Call(url), proxy, job)

    def close(self) -> None:
        """Nothing outlives a call."""


def _run(call: Call, proxy: Proxy | None, folder: Path, job: Job[Piece]) -> None:
    config = "\n".join((*_SETTINGS, *_options(call, proxy, folder), "")).encode("ascii")
    # Files are named from the working folder, because curl on Windows may misread a path that is not ASCII.
    with subprocess.Popen(
        [_program(), "-q", "-K", "-"],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name not in _UNWANTED_VARIABLES},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        assert process.stdin and process.stderr
        output = cast(BufferedReader, process.stdout)
        try:
            job.on_cancel(process.kill)
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(config)
            if head := _read_head(output):
                # curl has read it by now, and a crash of Live during a long reply must not leave it behind.
                with suppress(OSError):
                    (folder / "body").unlink()
                job.emit(head)
                while piece := output.read1(READ_SIZE):
                    job.emit(piece)
            complaint = process.stderr.read().decode("utf-8", "replace")
            code = process.wait()
        finally:
            process.kill()
    if code or not head:
        detail = re.sub(r"^curl: (\(\d+\) )?(SSL[^:]*: )?", "", complaint.partition("\n")[0].strip())
        fault = _FAULTS.get(code, Fault.CUT)
        if fault is Fault.HANDSHAKE and "certificate" in detail:  # Windows reports some bad certificates this way.
            fault = Fault.CERTIFICATE
        if proxy and not head and fault not in (Fault.CERTIFICATE, Fault.ROOTS, Fault.NO_CURL):
            raise _blame(proxy, code, detail)
        raise NetError(fault, detail if fault is Fault.CERTIFICATE else f"it ended with code {code}")


def _blame(proxy: Proxy, code: int, complaint: str) -> NetError:
    if status := re.search(r"CONNECT.* (\d{3})$|code (\d{3}) from proxy", complaint):
        return NetError(Fault.PROXY_REFUSED, f"{proxy} (HTTP {status[1] or status[2]})")
    if code in (5, 7, 28):
        return NetError(Fault.NO_PROXY, str(proxy))
    # Any other failure may have come after the request was sent.
    refused = code in (35, 97) or "CONNECT" in complaint
    return NetError(Fault.PROXY_REFUSED, str(proxy)) if refused else NetError(Fault.CUT)


def _options(call: Call, proxy: Proxy | None, folder: Path) -> Iterator[str]:
    yield _option("url", call.url)
    yield _option("request", call.verb)
    # Both are always given, so that no variable of the environment counts. With socks5h the proxy looks names up.
    yield _option("proxy", str(proxy).replace("socks5:", "socks5h:") if proxy else "")
    yield _option("noproxy", "" if proxy else "*")
    yield _option("user-agent", USER_AGENT)
    yield _option("connect-timeout", str(CONNECT_LIMIT))
    yield _option("header", "Expect:")
    for name, value in call.headers.items():
        yield _option("header", f"{name}: {value}")
    if call.body is not None:
        _write_private(folder / "body", call.body)
        yield _option("data-binary", "@body")
    secure_proxy = proxy is not None and proxy.scheme == "https"
    if (secure_proxy or call.url.startswith("https:")) and (extra := extra_roots()):
        roots = extra.read_bytes()
        if b"-----BEGIN" not in roots:
            raise NetError(Fault.ROOTS)
        # Naming a file replaces the system's roots, so the usual ones go into it too.
        _write_private(folder / "roots.pem", (roots, b"\n", Path(certifi.where()).read_bytes()))
        yield _option("cacert", "roots.pem")
        if secure_proxy:
            yield _option("proxy-cacert", "roots.pem")
        if sys.platform == "win32":  # Windows refuses a private authority that publishes no revocation list.
            yield "ssl-revoke-best-effort"


def _option(name: str, value: str) -> str:
    """`Call` admits no line breaks, so a value cannot leave its quotes."""
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{name} = "{escaped}"'


def _write_private(path: Path, pieces: Iterable[bytes]) -> None:
    path.touch(0o600, exist_ok=False)
    with path.open("wb") as file:
        file.writelines(pieces)


def _program() -> str:
    """The system's own comes first, since Live may start with a bare PATH."""
    windows = Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "System32", "curl.exe")
    system = windows if sys.platform == "win32" else Path("/usr/bin/curl")
    found = str(system) if system.is_file() else shutil.which("curl")
    if found is None:
        raise NetError(Fault.NO_CURL, "it is not installed")
    return found


def _read_head(output: BufferedReader) -> Head | None:
    status, headers = 0, dict[str, str]()
    for _ in range(_LONGEST_HEAD):
        line = output.readline(READ_SIZE).decode("latin-1")
        if not line:
            return None
        if match := re.match(r"HTTP/\S+ (\d{3})", line):
            status, headers = int(match[1]), {}
        elif line.strip():
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
        elif status >= 200:
            return Head(status, headers)
    raise NetError(Fault.NOT_HTTP)
