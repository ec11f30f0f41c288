"""A strict, scripted model server on loopback that speaks all three protocols.

    with Provider([Reply(text="Done", calls=[Call("apply", {"steps": []})])], tls=True) as provider:
        provider.base_url, provider.key, provider.model, provider.ca_file  # the last is for SSL_CERT_FILE
        provider.requests[0]["body"]

It is a child process, because the simulator holds the GIL between ticks. It refuses what the real services refuse,
and `provider.refusals` says why. tests/models/test_sdks.py holds it to the vendors' SDKs.
"""

import atexit
import json
import shutil
import ssl
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

PROTOCOLS = ("chat", "responses", "anthropic")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict | str = field(default_factory=dict)
    """Text is sent as it is, so it can be malformed."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    thinking: str = ""
    calls: list[Call] = field(default_factory=list)
    stop: str = ""
    """One of length, refused and (Anthropic only) pause."""
    usage: tuple[int, int, int] | None = None
    """Input, cached and output. The default is counted from the sizes."""
    piece: int = 12
    """Characters in each delta."""
    delay: float = 0
    """Seconds before each event."""
    error: str = ""
    """A key of errors.ERRORS, answered as that protocol's vendor would."""
    fault: str = ""
    """What happens after the share `at` of the events: cut (the socket closes), end (the body ends properly, but
    early), stall (until `release`), error (an event that reports `error`), or for ever: pings, line or repeat.
    silence never answers, noise does not answer in HTTP, and hangup closes the socket after a whole reply."""
    at: float = 0.5
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: str | None = None
    """The whole answer, with `status` and `headers`. KEY in it becomes the key that was sent."""
    times: int = 1
    """Requests that get this reply. The client tries a passing failure four times."""
    search: str = ""
    """A query that the provider's own web search runs first."""
    pages: list[tuple[str, str]] = field(default_factory=list)
    """The address and title of what it finds, all of which the text cites. With none, the search fails."""


@cache
def _authority():
    import trustme

    folder = Path(tempfile.mkdtemp(prefix="provider-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    return authority, folder


@cache
def _certificate(name):
    authority, folder = _authority()
    authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(folder / f"{name}.pem")
    return str(folder / f"{name}.pem")


@cache
def signing_key():
    from cryptography.hazmat.primitives.asymmetric import rsa

    return rsa.generate_private_key(65537, 2048)


class Provider:
    """`key=""` takes any key or none. `flavour` makes Chat Completions behave as gemini, deepseek or openrouter,
    and Responses as chatgpt."""

    def __init__(
        self, replies=(), *, tls=False, key="sk-test-4f9a2c7e1b8d", models=("fake-model",), flavour="", name="127.0.0.1"
    ):
        self.key = key
        self.model = models[0] if isinstance(models[0], str) else models[0]["id"]
        self.ca_file = str(_authority()[1] / "ca.pem") if tls else None
        server = Path(__file__).with_name("server.py")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self._process = subprocess.Popen([sys.executable, "-E", "-S", str(server)], **pipes)
        self.port = self._ask("start", _certificate(name) if tls else "")
        self.base_url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/v1"
        self.origin = self.base_url.removesuffix("/v1")
        self.reset(replies, models=models, flavour=flavour)

    def reset(self, replies=(), *, models=None, flavour=""):
        """Forget the script and the records, so that one server can serve many tests."""
        self._ask("reset", {"key": self.key, "models": models or [self.model], "flavour": flavour})
        self.script(*replies)

    def script(self, *replies):
        """Add replies. A string is a reply with that text."""
        self._ask("script", [asdict(Reply(each) if isinstance(each, str) else each) for each in replies])

    def interpose(self, reply):
        """A reply with no calls, ahead of those that are scripted."""
        self._ask("interpose", asdict(reply))

    def serve(self, path, document):
        """Answer a path of the server's own API."""
        self._ask("serve", [path, document])

    def sign_in(self, habit="", life=3600):
        """Become the server for LIVESMITH_SIGN_IN_SERVER. `habit` is declines, free, withholds or replays."""
        numbers = signing_key().private_numbers()
        self._ask("sign_in", [self.origin, numbers.public_numbers.n, numbers.d, habit, life])

    def browse(self, page):
        """As the user's browser would: follow the page to its callback, and give what that shows."""
        handlers = ProxyHandler({}), HTTPSHandler(context=ssl.create_default_context(cafile=self.ca_file))
        with build_opener(*handlers).open(page, timeout=20) as answer:
            return answer.read().decode()

    def expire(self, *kinds):
        """End every "access" or "refresh" token that was issued."""
        self._ask("expire", kinds)

    def release(self):
        """Let stalled replies go on."""
        self._ask("release")

    def drain(self):
        """For a long run: the log, which is then forgotten, and the number of replies that are left."""
        return self._ask("drain")

    @property
    def log(self):
        """Every request: method, path, protocol, headers (names in lower case), body, connection and refusal."""
        return self._ask("log")

    @property
    def requests(self):
        """Those that asked a model for a reply."""
        return [each for each in self.log if each["method"] == "POST" and not each["aside"]]

    @property
    def refusals(self):
        return [each["refusal"] for each in self.log if each["refusal"]]

    @property
    def connections(self):
        """How many were accepted, and how many of those are still open."""
        return tuple(self._ask("connections"))

    def close(self):
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _ask(self, command, argument=None):
        print(json.dumps([command, argument]), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())
