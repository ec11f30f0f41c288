"""The simulator as a child process, for tests whose own thread is busy driving a browser."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from fake_live import ApiError
from fake_live.host.process import quiet_environment

ROOT = Path(__file__).resolve().parent.parent


def post(signed_in_url, name, body):
    url, token = signed_in_url.split("#token=")
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = Request(f"{url}api/{name}", json.dumps(body).encode(), headers)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as answer:
            return json.load(answer)
    except HTTPError as error:
        raise ApiError(error.code, json.load(error)["error"]) from None


class ChildLive:
    """A track is a name or a number. A clip is a track with `slot=`, or with `clip=` for the Arrangement."""

    def __init__(self, process, data_dir, addresses):
        self.process, self.data_dir = process, data_dir
        self.page_url, self.window_url = addresses["Set page"], addresses.get("Window", "")
        self.url, _, self.token = self.window_url.partition("#token=")

    def request(self, name, /, **body):
        """A command of Live Smith's API."""
        return post(self.window_url, name, body)

    def use_model(self, protocol, base_url, model, api_key=""):
        self.request("profile/save", protocol=protocol, base_url=base_url, model=model, api_key=api_key)

    def user(self, command, /, **body):
        """A command of the Set page's: select, rename, undo, redo, play, stop or reopen."""
        return post(self.page_url, command, body)

    def set(self):
        return self.user("set")["set"]

    def track(self, name):
        return next(track for track in self.set()["tracks"] if track["name"] == name)

    def notes(self, track, **place):
        return self.user("clip", track=track, **place)["notes"]

    def quit(self):
        self.process.terminate()
        try:
            return self.process.wait(15)
        finally:
            self.process.kill()


@contextmanager
def child_live(*arguments, data_dir=None, env=None):
    """`arguments` are the command line's. Nothing is opened unless `env` names a BROWSER. Fails if Live ends badly."""
    with tempfile.TemporaryDirectory() as temporary:
        data_dir = Path(data_dir or temporary)
        quiet = [] if "BROWSER" in (env or {}) else ["--no-browser"]
        command = [sys.executable, "-m", "fake_live", *map(str, arguments), "--data", str(data_dir), *quiet]
        variables = {**os.environ, **quiet_environment(), **(env or {})}
        with subprocess.Popen(command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                addresses = {}
                while "Set page" not in addresses:
                    line = process.stdout.readline()
                    assert line, "The simulator ended before it was ready; its reason is on stderr."
                    label, _, address = line.strip().partition(": ")
                    addresses[label] = address
                live = ChildLive(process, data_dir, addresses)
                yield live
                assert live.quit() == 0
            finally:
                process.kill()
