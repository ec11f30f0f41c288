"""The two services that let an app like this one sign in, and each one's round trip through the browser."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

from ..net import oauth
from ..net.address import is_loopback
from ..net.oauth import Callback, Client, OAuthError, Tokens
from ..store.accounts import Account, Accounts
from ..workshop import Workshop
from .id_token import verified
from .presets import SIGN_INS

Show = Callable[[str], Awaitable[None]]
"""Takes the user to a page."""

OPENAI = "https://auth.openai.com"
OPENAI_PORT = 1455
SHARING = "chatgpt.tokens.use.direct"
SCOPE = f"openid profile email offline_access resource.invoke {SHARING}"
UNREGISTERED = "dynamic_agent_client"


def _located(url: str) -> str:
    """Tests stand a server on this computer in for both services."""
    stand_in = os.environ.get("LIVESMITH_SIGN_IN_SERVER", "")
    return stand_in + urlsplit(url).path.replace("/api/v1", "/v1") if stand_in and is_loopback(stand_in) else url


def base_url(service: str) -> str:
    return _located(SIGN_INS[service].base_url)


async def _host_id(shop: Workshop) -> str:
    stored = await shop.document("sign-in.json").change(lambda value: {"host": uuid.uuid4().urn} | value)
    return str(stored["host"])


async def chatgpt(shop: Workshop, key: str, show: Show) -> Account:
    accounts, issuer, nonce = shop.part(Accounts), _located(OPENAI), os.urandom(16).hex()
    known = accounts.get(key)
    client = Client(f"{issuer}/api/accounts/oauth/token", UNREGISTERED, SIGN_INS["chatgpt"].base_url)
    asked = {"scope": SCOPE, "nonce": nonce, "resource": client.resource, "ext_agent_host_id": await _host_id(shop)}
    asked |= {"client_id": known.client.id} if known else {"client_id": UNREGISTERED, "agent_name_hint": "Live Smith"}
    with Callback(shop.scheduler, "/auth/callback", OPENAI_PORT) as callback:
        await show(callback.page(f"{issuer}/api/accounts/authorize", **asked))
        answer = await callback.answer(issuer)
        client = replace(client, id=known.client.id if known else answer.get("client_id") or UNREGISTERED)
        if client.id == UNREGISTERED:
            raise OAuthError("ChatGPT did not register Live Smith. Try again.")
        try:
            tokens = await oauth.redeem(shop.http, client, callback, answer["code"])
        except OAuthError as error:
            if error.code == "invalid_grant":
                raise OAuthError("ChatGPT refused the sign-in. It needs a Plus or Pro account.", error.code) from None
            raise
    _, keys = await oauth.fetch(shop.http, f"{issuer}/.well-known/jwks.json")
    claims = verified(tokens.id_token, keys, issuer, client.id, nonce)
    if SHARING not in (tokens.scope or answer.get("scope", "")).split():
        raise OAuthError("Live Smith was not allowed to use your ChatGPT plan. Sign in again, and allow that.")
    return Account(
        client, tokens, {"email": str(claims.get("email") or ""), "revoke": f"{issuer}/api/accounts/oauth/revoke"}
    )


async def openrouter(shop: Workshop, _: str, show: Show) -> Account:
    """It has no state of its own, so ours rides in the callback's address. What it gives is an ordinary key."""
    exchange = f"{base_url('openrouter')}/auth/keys"
    with Callback(shop.scheduler, "/auth/callback") as callback:
        asked = {"callback_url": f"{callback.url}?state={callback.state}", **callback.challenge}
        await show(f"{_located('https://openrouter.ai/auth')}?{urlencode(asked)}")
        grant = {"code": (await callback.answer())["code"], "code_verifier": callback.verifier}
        status, answer = await oauth.fetch(shop.http, exchange, grant | {"code_challenge_method": "S256"})
    if status != 200 or not isinstance(key := answer.get("key"), str) or not re.fullmatch(r"[!-~]+", key):
        raise oauth.refused(exchange, status, {})
    return Account(Client(exchange, ""), Tokens(key))


async def revoke(shop: Workshop, account: Account) -> bool:
    """False if the service can end a sign-in, and has not confirmed that it did."""
    if account.tokens is None or "revoke" not in account.notes:
        return True
    form = {"token": account.tokens.refresh, "token_type_hint": "refresh_token"}
    with suppress(OAuthError):
        return (await oauth.post_form(shop.http, account.client, account.notes["revoke"], form))[0] == 200
    return False


ROUND_TRIPS = {"chatgpt": chatgpt, "openrouter": openrouter}
