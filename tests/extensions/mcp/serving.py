"""Starting servers for the client's tests, and connecting to them as the window does."""

import http.client
import json
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit


def toy(transport, *traits):
    return [sys.executable, "-S", str(Path(__file__).with_name("toy.py")), transport, *traits]


def get(url):
    """As a browser would, following redirects, but only on this computer."""
    parts = urlsplit(url)
    assert parts.hostname in ("127.0.0.1", "localhost")
    with closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request("GET", f"{parts.path}?{parts.query}")
        response = connection.getresponse()
        return get(response.headers["location"]) if response.status == 302 else response.read()


class Site:
    def __init__(self, origin):
        self.origin, self.url = origin, f"{origin}/mcp"

    @property
    def log(self):
        return json.loads(get(f"{self.origin}/log"))

    def forget(self, what):
        get(f"{self.origin}/forget?{what}")


@contextmanager
def toy_site(*traits):
    with subprocess.Popen(toy("http", *traits), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Site(process.stdout.readline().strip())


def status(live, server):
    return next(each for each in live.request("server/list")["servers"] if each["id"] == server["id"])


def settled(live, server, busy=("loading", "signing")):
    deadline = time.monotonic() + 60
    while (now := status(live, server))["state"] in busy:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return now


def connect(live, name="Toy", **fields):
    server = live.request("server/save", name=name, **fields)
    live.request("server/enable", id=server["id"], binding=server["binding"])
    return settled(live, server)


def begin_sign_in(live, server):
    """Its status once it has a page, or has failed."""
    live.request("server/sign_in", id=server["id"])
    while (now := status(live, server))["state"] == "signing" and not now["page"]:
        time.sleep(0.005)
    return now


def sign_in(live, server):
    if page := begin_sign_in(live, server)["page"]:
        live.beside(lambda: get(page))
    return settled(live, server)


def disconnect(live):
    for server in live.request("server/list")["servers"]:
        live.request("server/delete", id=server["id"])
