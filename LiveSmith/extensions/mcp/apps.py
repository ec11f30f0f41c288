"""MCP Apps: which tools have an interface, and the content security policy under which its page may run."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...net.address import is_public
from .rpc import Json, object_at
from .servers import EXTENSIONS, McpError
from .tools import Tool

MEDIA_TYPE = "text/html;profile=mcp-app"
LARGEST_PAGE = 10 * 1024 * 1024
MOST_SITES = 32
"""Of each kind."""
_KINDS = ("connectDomains", "resourceDomains", "frameDomains", "baseUriDomains")
# Our server has no TLS and no name, so a source that needs both can never match it.
_SITE = re.compile(
    r"(?P<scheme>https://|wss://)?(\*\.)?(?P<host>([a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]+)(:\d{1,5})?(/[\w./@~-]*)?",
    re.ASCII | re.IGNORECASE,
)


EXTENSIONS["io.modelcontextprotocol/ui"] = {"mimeTypes": [MEDIA_TYPE]}


@dataclass(frozen=True)
class Reach:
    """What a page has declared that it needs."""

    allowed: Mapping[str, list[str]]
    refused: list[str]
    clipboard: bool

    @classmethod
    def of(cls, ui: Json) -> "Reach":
        allowed: dict[str, list[str]] = {}
        refused = []
        for kind in _KINDS:
            declared = object_at(ui, "csp").get(kind)
            entries = declared if isinstance(declared, list) else []
            if len(entries) > MOST_SITES:
                raise McpError(f"An interface can name at most {MOST_SITES} sites of each kind.")
            allowed[kind] = [site for each in entries if (site := _site(each))]
            refused += [str(each)[:100] for each in entries if not _site(each)]
        return cls(allowed, list(dict.fromkeys(refused)), "clipboardWrite" in object_at(ui, "permissions"))

    @property
    def policy(self) -> str:
        """Never 'self', which would be our server. With no allow-same-origin, the page's origin is its alone."""
        connect, resource, frame, base = (self.allowed[kind] for kind in _KINDS)
        loaded = ["data:", "blob:", *resource]
        directives = {
            "sandbox": ["allow-scripts", "allow-forms"],
            "default-src": [],
            "script-src": ["'unsafe-inline'", "'unsafe-eval'", *loaded],
            "style-src": ["'unsafe-inline'", *loaded],
            **dict.fromkeys(("img-src", "font-src", "media-src"), loaded),
            "worker-src": ["data:", "blob:"],
            "connect-src": ["data:", "blob:", *connect],
            "frame-src": frame,
            "base-uri": base,
            "form-action": [],
        }
        return "; ".join(" ".join([name, *(sources or ["'none'"])]) for name, sources in directives.items())


def resource_of(tool: Tool) -> str:
    """The address of its interface, or nothing. The flat key is an older spelling."""
    uri = ui_of(tool.listed).get("resourceUri") or tool.meta.get("ui/resourceUri")
    return uri if isinstance(uri, str) and uri.startswith("ui://") else ""


def ui_of(described: Any) -> Json:
    return object_at(object_at(described, "_meta"), "ui")


def page_in(read: Json) -> tuple[str, Json]:
    """The HTML in a result of resources/read, and what that says of it."""
    for each in read["contents"] if isinstance(read.get("contents"), list) else ():
        if isinstance(each, dict) and re.sub(r'[ "]', "", str(each.get("mimeType")).lower()) == MEDIA_TYPE:
            try:
                html = each["text"] if "text" in each else base64.b64decode(each["blob"]).decode("utf-8-sig")
            except (KeyError, TypeError, ValueError):
                html = None
            if not isinstance(html, str) or not html:
                raise McpError("The interface's page is empty or damaged.")
            if len(html) > LARGEST_PAGE:
                raise McpError(f"An interface's page can have at most {LARGEST_PAGE >> 20} MB.")
            return html, ui_of(each)
    raise McpError(f"The server sent no page of type {MEDIA_TYPE} for this interface.")


def _site(declared: object) -> str:
    found = isinstance(declared, str) and len(declared) <= 200 and _SITE.fullmatch(declared)
    if not found or not is_public(found["host"]):
        return ""
    return found[0] if found["scheme"] else f"https://{found[0]}"
