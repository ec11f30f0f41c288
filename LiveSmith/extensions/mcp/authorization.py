"""OAuth with an MCP server: finding its sign-in service, registering with that, and holding the token."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from ...net import oauth
from ...net.call import Head
from ...net.oauth import Callback, Client, OAuthError
from ...store.accounts import Account, Accounts, SignedOut
from ...workshop import Workshop
from .rpc import Json
from .servers import McpError, Server

CALLBACK = "/mcp/oauth/callback"
_PARAMETER = re.compile(r'([\w-]+)\s*=\s*(?:"([^"]*)"|([^\s,]+))')
_METHODS = ("none", "client_secret_basic", "client_secret_post")


class NeedsSignIn(McpError):
    pass


class NotSignedIn(NeedsSignIn):
    """With no further cause to tell."""


class Authorization:
    """Using a server may renew its token, but only `sign_in` ever opens a browser."""

    def __init__(self, shop: Workshop, server: Server) -> None:
        self._shop, self._server, self._accounts = shop, server, shop.part(Accounts)
        self.challenge: dict[str, str] = {}
        """What the server's latest refusal asked for."""
        self.known = ""
        """The latest token."""

    @property
    def account(self) -> Account | None:
        account = self._accounts.get(self._server.account)
        return account if account and account.notes.get("binding") == self._server.account_binding else None

    @property
    def signed_in(self) -> bool:
        return bool((account := self.account) and account.tokens)

    async def token(self, rejected: str = "", head: Head | None = None) -> str:
        """Empty if there is none, so that the server says what it wants."""
        if not self.signed_in:
            return ""
        try:
            self.known = await self._accounts.access(self._server.account, rejected)
        except SignedOut:
            self.known = ""
            if head:
                raise self.refusal(head) from None
        return self.known

    def refusal(self, head: Head) -> McpError:
        name, found = self._server.name, _PARAMETER.findall(head.headers.get("www-authenticate", ""))
        self.challenge = {key.lower(): quoted or bare for key, quoted, bare in found}
        if not self._server.sign_in:
            if "resource_metadata" in self.challenge:
                return McpError(f"{name} wants a sign-in. In Settings, edit the connection and choose OAuth.")
            return McpError(f"{name} refused the request ({head.status}). Check its headers in Settings.")
        if head.status == 401:
            return NotSignedIn(f"{name} needs a sign-in. That is done in Settings, under MCP servers.")
        if self.challenge.get("error") == "insufficient_scope":
            return NeedsSignIn(f"{name} needs more permissions. Sign in again in Settings, under MCP servers.")
        return McpError(f"{name} does not allow this account to do that.")

    async def sign_in(self, show: Callable[[str], None]) -> None:
        """`show` is given the page's address, in case no browser opens."""
        assert self._server.sign_in
        shop, wanted, old = self._shop, self._server.sign_in, self.account
        resource, service = await self._discover()
        issuer = service["issuer"]
        if old and old.notes["issuer"] != issuer:
            if wanted.client_id:
                raise OAuthError("The server now uses another sign-in service. Sign out, and check the client ID.")
            old = None
        with Callback(shop.scheduler, CALLBACK, old.notes["port"] if old else wanted.port, exact=True) as callback:
            asked = self._scopes(resource, service, old)
            client = Client(oauth.secure(service.get("token_endpoint")), wanted.client_id, resource["resource"])
            notes = {"binding": self._server.account_binding, "issuer": issuer, "port": callback.port}
            if old:
                client = replace(old.client, token_url=client.token_url, resource=client.resource)
            elif not client.id:
                client = await self._register(service, client, callback, asked)
                await self._accounts.put(self._server.account, Account(client, None, notes))
            endpoint = oauth.secure(service.get("authorization_endpoint"))
            page = callback.page(endpoint, client_id=client.id, scope=asked, resource=client.resource)
            show(page)
            await oauth.visit(shop.workers, page)
            promised = service.get("authorization_response_iss_parameter_supported") is True
            answer = await callback.answer(issuer, names_itself=promised)
            tokens = await oauth.redeem(shop.http, client, callback, answer["code"])
        await self._accounts.put(self._server.account, Account(client, tokens, notes | {"scope": asked}))

    def _scopes(self, resource: Json, service: Json, old: Account | None) -> str:
        scopes = self.challenge.get("scope", "").split() or _texts(resource, "scopes_supported")
        # Asking for one more permission must not lose the earlier ones.
        scopes = [*(old.notes.get("scope", "").split() if old else ()), *scopes]
        if scopes and "offline_access" in _texts(service, "scopes_supported"):
            scopes.append("offline_access")
        return " ".join(dict.fromkeys(scopes))

    async def _discover(self) -> tuple[Json, Json]:
        """The metadata of the server, and of its sign-in service."""
        url = self._server.target.url
        origin, path = _split(url)
        usual = f"{origin}/.well-known/oauth-protected-resource"
        named = self.challenge.get("resource_metadata")
        resource = await self._first([named] if named else [usual + path, usual])
        if resource and not _covers(resource.get("resource"), url):
            raise OAuthError("The server's sign-in is for another address than its own, so it was not started.")
        # Before 2025-06-18 a server had no metadata, and was its own sign-in service.
        issuer = oauth.secure(next(iter(_texts(resource, "authorization_servers")), origin))
        root, tenant = _split(issuer)
        places = [
            f"{root}/.well-known/{kind}{tenant}" for kind in ("oauth-authorization-server", "openid-configuration")
        ]
        service = await self._first([*places, f"{root}{tenant}/.well-known/openid-configuration"])
        if not service:
            raise OAuthError("The server does not say how to sign in. If it takes a key, choose manual headers.")
        if service.get("issuer") not in ((issuer, f"{issuer}/") if not tenant else (issuer,)):
            raise OAuthError("The sign-in service names itself otherwise than the server does, so it was not used.")
        if "S256" not in _texts(service, "code_challenge_methods_supported"):
            raise OAuthError("The sign-in service does not offer PKCE, so it cannot be used safely.")
        return resource or {"resource": url}, service

    async def _first(self, urls: list[str]) -> Json:
        for url in dict.fromkeys(urls):
            if url.startswith("http:") and self._server.target.url.startswith("https:"):
                raise OAuthError("The sign-in service names an address that is not https, so it was not used.")
            status, document = await oauth.fetch(self._shop.http, url)
            if status == 200 and document:
                return document
        return {}

    async def _register(self, service: Json, client: Client, callback: Callback, scope: str) -> Client:
        if not service.get("registration_endpoint"):
            raise OAuthError("This server needs a registered client. Enter its ID and port in the advanced settings.")
        url = oauth.secure(service["registration_endpoint"])
        offered = _texts(service, "token_endpoint_auth_methods_supported")
        method = next((each for each in _METHODS if each in offered), "none")
        about = {
            "client_name": "Live Smith",
            "application_type": "native",
            "redirect_uris": [callback.url],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": method,
        }
        status, answer = await oauth.fetch(self._shop.http, url, about | ({"scope": scope} if scope else {}))
        if status not in (200, 201) or not isinstance(answer.get("client_id"), str):
            raise oauth.refused(url, status, answer)
        method = answer.get("token_endpoint_auth_method", method)
        secret = "" if method == "none" else str(answer.get("client_secret") or "")
        return replace(client, id=answer["client_id"], secret=secret, basic=method == "client_secret_basic")


def _split(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower(), parts.path.rstrip("/")


def _covers(resource: object, url: str) -> bool:
    (origin, path), (ours, below) = _split(oauth.secure(resource)), _split(url)
    return origin == ours and f"{below}/".startswith(f"{path}/")


def _texts(document: Json, key: str) -> list[str]:
    values = document.get(key)
    return [each for each in values if isinstance(each, str)] if isinstance(values, list) else []
