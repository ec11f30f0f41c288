"""The saved MCP connections. A review and credentials hold for one target, and lapse when that changes."""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...liveset.names import fold
from ...net.oauth import OAuthError, secure
from ...store.disk import StoreError
from ...store.document import Document
from ..connections import MOST_CONNECTIONS, ServiceError, checked_name
from .rpc import Json
from .servers import GRANTS, PATIENCE, McpError, Offer, Server, SignIn, Target

MOST_VALUES = 64
LONGEST_VALUE = 8192
LONGEST_PATIENCE = 3600
_OURS = re.compile(
    r"host|accept(-encoding)?|connection|content-.*|transfer-encoding|last-event-id|mcp-.*", re.IGNORECASE
)


class Roster:
    def __init__(self, document: Document) -> None:
        self.offers: dict[str, Offer] = {}
        self.all: dict[str, Server] = {}
        self._document = document

    async def load(self) -> None:
        self._read(await self._document.load())

    def get(self, server_id: str) -> Server:
        if server_id not in self.all:
            raise McpError("That connection has been removed.")
        return self.all[server_id]

    async def save(self, given: Json) -> Server:
        """It never switches a connection on. A value that is left empty keeps the saved one, for the same target."""
        old = self.get(str(given["id"])) if given.get("id") else None
        fields = (old.stored | {"values": dict.fromkeys(old.values, "")} if old else {}) | given
        if offer_id := str((old.stored if old else given).get("offer") or ""):
            if offer_id not in self.offers:
                raise McpError("That Plugin has been switched off or removed.")
            offer = self.offers[offer_id]
            fields = {"name": self._free(offer.name), "sign_in": offer.sign_in and vars(offer.sign_in)} | fields
        new = self._server(fields | {"id": old.id if old else os.urandom(8).hex(), "offer": offer_id})
        kept = old if old and old.binding == new.binding else None
        values = {name: value or (kept.values.get(name, "") if kept else "") for name, value in new.values.items()}
        if missing := [name for name in (*values, *(new.offer.asks if new.offer else ())) if not values.get(name)]:
            if old and missing[0] in old.values:
                raise McpError(
                    f"A saved value goes only to the server that it was saved for. Enter {missing[0]} again."
                )
            raise McpError(f"Enter a value for {missing[0]}.")
        new = replace(new, values=values, enabled=bool(kept and kept.enabled))
        if not new.offer and any(
            secret in " ".join([new.name, new.target.url, *new.target.command]) for secret in new.secrets
        ):
            raise McpError(
                "A key belongs only in its own field, since the name, the address and the command are shown."
            )
        if any(each.id != new.id and fold(each.name) == fold(new.name) for each in self.all.values()):
            raise McpError("Another connection has that name. Give this one its own.")
        if not old and len(self.all) >= MOST_CONNECTIONS:
            raise McpError(f"There can be {MOST_CONNECTIONS} connections. Remove one first.")
        await self._put(new)
        return new

    async def enable(self, server_id: str, reviewed: str | None) -> None:
        """`reviewed` is the binding that the user was shown. None switches it off."""
        server = self.get(server_id)
        if reviewed not in (None, server.binding):
            raise McpError("This connection has changed since it was shown. Review it again.")
        if reviewed and server.offer and (missing := [each for each in server.offer.asks if each not in server.values]):
            raise McpError(f"Enter a value for {missing[0]}.")
        await self._put(replace(server, enabled=reviewed is not None))

    async def delete(self, server_id: str) -> None:
        await self._change(lambda stored: {key: each for key, each in stored.items() if key != server_id})

    def packaged(self, prefix: str) -> list[str]:
        """The ids of the connections to offers whose ids start so, also while those are not offered."""
        stored = _records(self._document.value)
        return [key for key, each in stored.items() if each.get("offer") and str(each["offer"]).startswith(prefix)]

    async def _put(self, server: Server) -> None:
        await self._change(lambda stored: stored | {server.id: server.stored})

    async def _change(self, edit: Callable[[Json], Json]) -> None:
        self._read(await self._document.change(lambda value: value | {"servers": edit(_records(value))}))

    def _read(self, value: Json) -> None:
        """One that cannot be used, as when its Plugin is off, is passed over and stays in the file."""
        self.all = {}
        for stored in _records(value).values():
            with suppress(ServiceError, KeyError, TypeError):
                server = self._server(stored)
                lapsed = stored["binding"] != server.binding
                self.all[server.id] = replace(server, enabled=False, values={}, grants=()) if lapsed else server

    def _free(self, name: str) -> str:
        taken = {fold(each.name) for each in self.all.values()}
        names = (name[:56], *(f"{name[:56]} {number}" for number in range(2, MOST_CONNECTIONS + 3)))
        return next(each for each in names if fold(each) not in taken)

    def _server(self, fields: Json) -> Server:
        offer = self.offers[fields["offer"]] if fields["offer"] else None
        target = offer.target if offer else _target(fields)
        if target.url:
            check_url(target.url)
        values = checked_values(fields.get("values") or {}, bool(target.url))
        sign_in = checked_sign_in(fields.get("sign_in")) if target.url else None
        if sign_in and "authorization" in map(str.lower, (*values, *(offer.values if offer else ()))):
            raise McpError("OAuth sets the Authorization header itself. Remove that header, or choose manual headers.")
        patience, grants = fields.get("patience", PATIENCE), fields.get("grants", [])
        if not isinstance(patience, int | float) or not 1 <= patience <= LONGEST_PATIENCE:
            raise McpError(f"The time limit is from 1 to {LONGEST_PATIENCE} seconds.")
        if not (name := checked_name(fields.get("name"))):
            raise McpError("Give the connection a name.")
        granted = tuple(each for each in GRANTS if isinstance(grants, list) and each in grants and not target.url)
        enabled = fields.get("enabled") is True
        return Server(fields["id"], name, target, values, sign_in, enabled, granted, patience, offer)


def _records(value: Json) -> Json:
    stored = value.get("servers", {})
    if not isinstance(stored, dict) or not all(isinstance(each, dict) for each in stored.values()):
        raise StoreError("mcp-servers.json is damaged, and is left as it is. Mend it, or remove it.")
    return stored


def check_url(url: str) -> None:
    try:
        secure(url)
    except OAuthError:
        raise McpError(
            "The address must start with https://, unless the server runs on this computer, "
            "and hold no password or spaces."
        ) from None


def _target(fields: Json) -> Target:
    if url := str(fields.get("url") or "").strip():
        return Target(url=url.partition("#")[0])
    words, cwd = fields.get("command") or [], str(fields.get("cwd") or "").strip()
    if not isinstance(words, list) or not all(isinstance(word, str) and "\0" not in word for word in words):
        raise McpError("A command is a list of texts: the program, and then each argument.")
    if len(words) == 1 and re.match(r"\s*[\w.-]+\s+\S", words[0]):
        # A whole line, as a server's instructions give it. A path with spaces does not start with a bare word.
        try:
            words = shlex.split(words[0].replace("\\", "\\\\"))
        except ValueError:
            raise McpError("The command has a quotation mark that is not closed.") from None
    if not words or not (program := words[0].strip().strip("\"'")):
        raise McpError("Give the server's address, or the command that starts it.")
    if len(words) > MOST_VALUES or sum(map(len, (*words, cwd))) > LONGEST_VALUE:
        raise McpError(f"A command has at most {MOST_VALUES} arguments and {LONGEST_VALUE} characters.")
    return Target(command=(program, *words[1:]), cwd=cwd)


def checked_values(given: Any, headers: bool) -> dict[str, str]:
    """No message quotes a name that failed, since a key may have been pasted there."""
    if not isinstance(given, Mapping) or len(given) > MOST_VALUES:
        raise McpError(f"There can be {MOST_VALUES} headers or variables, each with a name and a value.")
    values = {name.strip(): str(value or "").strip() for name, value in given.items()}
    for name, value in values.items():
        if not re.fullmatch(r"[A-Za-z_][\w-]{0,99}", name, re.ASCII):
            raise McpError("The name of a header or variable has only letters, digits, - and _.")
        if headers and _OURS.fullmatch(name):
            raise McpError(f"Live Smith sets the {name} header itself. Remove it.")
        if len(value) > LONGEST_VALUE or "\0" in value:
            raise McpError(f"The value of {name} is too long, or is not text.")
        if headers and not re.fullmatch(r"[ -~]*", value):
            raise McpError(f"The value of {name} must be one line of ASCII.")
    return values


def checked_sign_in(given: object) -> SignIn | None:
    if not isinstance(given, Mapping):
        return None
    client_id, port = str(given.get("client_id") or "").strip(), given.get("port") or 0
    if not isinstance(port, int) or not 0 <= port < 65536 or not re.fullmatch(r"[ -~]{0,500}", client_id):
        raise McpError("A client ID is one line of ASCII, and a callback port is a number up to 65535.")
    if client_id and not port:
        raise McpError("Enter the callback port that this client ID was registered with.")
    return SignIn(client_id, port)
