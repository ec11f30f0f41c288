"""OAuth for a native app: the browser's round trip with PKCE, and the token endpoint."""

import base64
import hashlib
import hmac
import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl, quote_plus, urlencode, urlsplit

from ..host import long_json
from ..host.browser import open_page
from ..host.tasks import Scheduler, next_tick
from ..host.workers import Workers
from .address import is_loopback, server_of
from .call import Call, NetError
from .http import MEGABYTE, Http
from .server import Request, Response, Server

Json = dict[str, Any]

PATIENCE = 600
"""Seconds that the user has in the browser."""
EARLY = 60
"""Seconds before its end at which a token is renewed."""
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="dark light">
<title>Live Smith</title><body style="font: 16px system-ui; text-align: center; margin-top: 30vh">
<p>You can close this tab and go back to Live Smith.</p><p lang="zh-Hans">可以关闭此标签页并返回 Live Smith。</p>"""


class OAuthError(Exception):
    """The message is for the user, and never holds a token. `code` is the server's, such as invalid_grant."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Client:
    """Who we are to a token endpoint."""

    token_url: str
    id: str
    resource: str = ""
    secret: str = field(default="", repr=False)
    basic: bool = False
    """The secret goes in a header rather than in the form."""


@dataclass(frozen=True, repr=False)
class Tokens:
    access: str
    refresh: str = ""
    expires: float | None = None
    scope: str = ""
    id_token: str = ""

    @property
    def stale(self) -> bool:
        return self.expires is not None and time.time() > self.expires - EARLY


class Callback:
    """One sign-in. It listens on loopback inside its `with` block, and takes only the answer that has its state."""

    def __init__(self, scheduler: Scheduler, path: str, port: int = 0, *, exact: bool = False) -> None:
        """With `exact`, a port that is taken is an error; otherwise another is used."""
        self.state, self.verifier = _base64(os.urandom(24)), _base64(os.urandom(48))
        self._path = path
        self._answer: dict[str, str] | None = None
        self._server = Server(scheduler, self._receive)
        self.port = self._server.listen(port)
        if exact and port not in (0, self.port):
            self._server.close()
            raise OAuthError(f"Another program holds port {port}, which this sign-in needs. Close it, and try again.")
        self.url = f"http://127.0.0.1:{self.port}{path}"

    def __enter__(self) -> "Callback":
        return self

    def __exit__(self, *_: object) -> None:
        self._server.close()

    @property
    def challenge(self) -> dict[str, str]:
        digest = hashlib.sha256(self.verifier.encode()).digest()
        return {"code_challenge": _base64(digest), "code_challenge_method": "S256"}

    def page(self, endpoint: str, **more: str) -> str:
        """The address at which the user signs in. Empty values are left out."""
        usual = {"response_type": "code", "redirect_uri": self.url, "state": self.state, **self.challenge}
        query = urlencode({name: value for name, value in (usual | more).items() if value})
        return f"{secure(endpoint)}{'&' if '?' in endpoint else '?'}{query}"

    async def answer(self, issuer: str = "", *, names_itself: bool = False) -> dict[str, str]:
        """What the browser brings back, which has a `code`. `names_itself` says that `iss` is promised."""
        deadline = time.monotonic() + PATIENCE
        while self._answer is None:
            if time.monotonic() > deadline:
                raise OAuthError("The sign-in was not finished in time. Try again.")
            self._server.pump(time.perf_counter())
            await next_tick()
        if issuer and self._answer.get("iss", "" if names_itself else issuer) != issuer:
            raise OAuthError("The answer came from another sign-in service than the one asked, so it was not used.")
        if not self._answer.get("code"):
            code = _code(self._answer.get("error"))
            raise OAuthError(f"The sign-in was declined or failed ({code}).", code)
        return self._answer

    async def _receive(self, request: Request) -> Response:
        given = dict(parse_qsl(request.query))
        if request.path != self._path or not hmac.compare_digest(given.get("state", "").encode(), self.state.encode()):
            return Response.error(400, "This is not the sign-in that Live Smith is waiting for.")
        self._answer = self._answer or given
        return Response(200, _PAGE.encode(), "text/html; charset=utf-8", {"cache-control": "no-store"})


async def visit(workers: Workers, page: str) -> bool:
    """Open the system's browser, and say whether that worked. The window should offer the link too."""
    try:
        await workers.run(lambda: open_page(secure(page)), "browser")
    except OSError:
        return False
    return True


async def redeem(http: Http, client: Client, callback: Callback, code: str) -> Tokens:
    grant = {"code": code, "code_verifier": callback.verifier, "redirect_uri": callback.url}
    return await _tokens(http, client, {"grant_type": "authorization_code", **grant})


async def renew(http: Http, client: Client, old: Tokens) -> Tokens:
    new = await _tokens(http, client, {"grant_type": "refresh_token", "refresh_token": old.refresh})
    kept = {name: getattr(new, name) or getattr(old, name) for name in ("refresh", "scope", "id_token")}
    return replace(new, **kept)


async def post_form(http: Http, client: Client, url: str, form: Mapping[str, str]) -> tuple[int, Json]:
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    if client.secret and client.basic:
        pair = f"{quote_plus(client.id)}:{quote_plus(client.secret)}"
        headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
    else:
        form = {**form, "client_id": client.id, "client_secret": client.secret}
    body = urlencode({name: value for name, value in form.items() if value})
    return await _exchange(http, url, headers, [body.encode()])


async def fetch(http: Http, url: str, document: Json | None = None) -> tuple[int, Json]:
    """GET, or POST a document. Gives the status, and an object that is empty if the answer was none."""
    if document is None:
        return await _exchange(http, url, {}, None)
    return await _exchange(http, url, {"Content-Type": "application/json"}, [json.dumps(document).encode()])


def refused(url: str, status: int, answer: Json) -> OAuthError:
    code = _code(answer.get("error", status))
    return OAuthError(f"{server_of(url)} refused the sign-in ({code}).", code)


def secure(url: object) -> str:
    """Addresses come from servers' metadata, and one of them is handed to the system to open."""
    if isinstance(url, str) and re.fullmatch(r"https?://[\w.:\[\]-]+([/?][!-~]*)?", url, re.ASCII):
        with suppress(ValueError):
            if urlsplit(url).port != 0 and (url.startswith("https:") or is_loopback(url)):
                return url
    raise OAuthError("The sign-in service names an address that is not https, so it was not used.")


async def _tokens(http: Http, client: Client, grant: Mapping[str, str]) -> Tokens:
    status, answer = await post_form(http, client, client.token_url, {**grant, "resource": client.resource})
    access, refresh, scope, id_token = (
        value if isinstance(value := answer.get(name), str) else ""
        for name in ("access_token", "refresh_token", "scope", "id_token")
    )
    if status != 200 or not re.fullmatch(r"[!-~]+", access):
        raise refused(client.token_url, status, answer)
    life = re.fullmatch(r"(\d{1,10})(\.\d*)?", str(answer.get("expires_in")))
    return Tokens(access, refresh, time.time() + int(life[1]) if life else None, scope, id_token)


async def _exchange(http: Http, url: str, headers: Mapping[str, str], body: list[bytes] | None) -> tuple[int, Json]:
    try:
        with http.open(Call(secure(url), {"Accept": "application/json", **headers}, body)) as response:
            head = await response.head()
            return head.status, await long_json.load_object(await response.read_up_to(MEGABYTE)) or {}
    except NetError as error:
        raise OAuthError(error.describe(server_of(url))) from None


def _code(given: object) -> str:
    """Only a code is repeated: a description may quote what was sent."""
    return str(given) if re.fullmatch(r"[a-z_]{1,40}|\d{3}", str(given)) else "no reason given"


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
