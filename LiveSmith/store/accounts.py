"""OAuth accounts, in a private file of their own. Nothing here reaches a window or a model."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Protocol

from ..host.tasks import Scheduler, Task
from ..net import oauth
from ..net.http import Http
from ..net.oauth import Client, OAuthError, Tokens
from .disk import StoreError
from .document import Document, Json

_ENDED = ("invalid_grant", "invalid_client", "unauthorized_client")


class SignedOut(OAuthError):
    """Only the user can mend this, in the browser."""

    def __init__(self, message: str = "The sign-in has ended. Sign in again in Settings.") -> None:
        super().__init__(message)


@dataclass(frozen=True)
class Account:
    client: Client
    tokens: Tokens | None = None
    """None while there is only a registration."""
    notes: Json = field(default_factory=dict)
    """The owner's, such as what the account is bound to."""


class _Shop(Protocol):
    http: Http
    scheduler: Scheduler
    secret_sources: list[Callable[[], Iterable[str]]]

    def document(self, name: str) -> Document: ...


class Accounts:
    """A part of the workshop. A key names the owner, as "mcp/ID" does."""

    def __init__(self, shop: _Shop) -> None:
        self._http, self._scheduler = shop.http, shop.scheduler
        self._document = shop.document("accounts.json")
        self._renewals: dict[str, Task[Tokens | OAuthError | StoreError]] = {}
        shop.secret_sources.append(self._secrets)

    async def load(self) -> None:
        await self._document.load()

    def get(self, key: str) -> Account | None:
        """From memory, so after `load`."""
        return _account(self._document.value.get("accounts", {}).get(key))

    async def put(self, key: str, account: Account | None) -> None:
        """None removes it."""
        await self._change(key, lambda _: account)

    async def access(self, key: str, rejected: str = "") -> str:
        """A token to send now. `rejected` is one that a server has just refused. Raises SignedOut."""
        await self.load()
        account = self.get(key)
        if account is None or account.tokens is None:
            raise SignedOut
        tokens = account.tokens
        if tokens.access != rejected and not (tokens.stale and tokens.refresh):
            return tokens.access
        # Refresh tokens rotate, so one renewal serves all callers, and a caller that stops does not stop it.
        if key not in self._renewals or self._renewals[key].done:
            self._renewals[key] = self._scheduler.spawn(self._renew(key, tokens), "renew a sign-in")
        outcome = await self._renewals[key]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome.access

    async def _renew(self, key: str, old: Tokens) -> Tokens | OAuthError | StoreError:
        try:
            # A second Live may have renewed it already.
            account = await self._change(key, lambda same: same)
            if account and account.tokens == old:
                new = await self._ask(account.client, old)
                account = await self._change(
                    key, lambda now: replace(now, tokens=new) if now and now.tokens == old else now
                )
        except (OAuthError, StoreError) as error:
            return error
        return account.tokens if account and account.tokens else SignedOut()

    async def _ask(self, client: Client, old: Tokens) -> Tokens | None:
        try:
            return await oauth.renew(self._http, client, old) if old.refresh else None
        except OAuthError as error:
            if error.code in _ENDED:
                return None
            raise

    async def _change(self, key: str, edit: Callable[[Account | None], Account | None]) -> Account | None:
        def edited(value: Json) -> Json:
            accounts = dict(value.get("accounts", {}))
            if new := edit(_account(accounts.pop(key, None))):
                accounts[key] = asdict(new)
            return value | {"accounts": accounts} if accounts or value else value

        await self._document.change(edited)
        return self.get(key)

    def _secrets(self) -> Iterator[str]:
        for account in filter(None, map(self.get, self._document.value.get("accounts", {}))):
            yield account.client.secret
            if account.tokens:
                yield from (account.tokens.access, account.tokens.refresh, account.tokens.id_token)


def _account(stored: Json | None) -> Account | None:
    if stored is None:
        return None
    try:
        return Account(Client(**stored["client"]), stored["tokens"] and Tokens(**stored["tokens"]), stored["notes"])
    except (KeyError, TypeError):
        return None
