"""The MCP servers that a package declares, and what their placeholders stand for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..mcp.roster import LONGEST_VALUE, MOST_VALUES, check_url, checked_sign_in, checked_values
from ..mcp.rpc import Json
from ..mcp.servers import SignIn, Target
from .contents import PluginError, inside, label
from .parameters import Value, as_text

PARAMETER = re.compile(r"\$\{user_config\.([^{}]{0,64})\}")
_PLACEHOLDER = re.compile(r"\$\{(?:user_config\.([^{}]{0,64})|(?:CLAUDE_)?PLUGIN_(ROOT|DATA))\}")
_VARIABLE = re.compile(r"\$\{(?!(?:CLAUDE_)?PLUGIN_(?:ROOT|DATA)\})(\w{1,100})(?::-([^{}]*))?\}")
"""Claude Code fills these in from the user's environment, which no Plugin is given here."""
_ROOTED = re.compile(r"\$\{(?:CLAUDE_)?PLUGIN_(ROOT|DATA)\}[/\\]*")
_LOCAL, _REMOTE = {"type", "command", "args", "env", "cwd"}, {"type", "url", "headers", "oauth"}


@dataclass(frozen=True)
class Declared:
    name: str
    target: Target
    values: Mapping[str, str] = field(default_factory=dict)
    asks: tuple[str, ...] = ()
    sign_in: SignIn | None = None

    @property
    def program(self) -> str:
        """The file of the package that it starts, if it does."""
        match = _ROOTED.match(self.target.command[0]) if self.target.command else None
        return match.string[match.end() :] if match and match[1] == "ROOT" else ""

    @property
    def keys(self) -> set[str]:
        texts = (self.target.url, *self.target.command, self.target.cwd, *self.values.values())
        return {key for text in texts for key in PARAMETER.findall(text)}

    def expanded(self, root: Path, data: Path, values: Mapping[str, Value | None]) -> "Declared":
        """Once: a value that looks like a placeholder stays text. One with no entry in `values` is left as it is."""
        places = {"ROOT": str(root), "DATA": str(data)}

        def one(match: re.Match[str]) -> str:
            return places[match[2]] if match[2] else as_text(values.get(match[1], match[0]))

        def text(template: str) -> str:
            return _PLACEHOLDER.sub(one, template)

        def words(template: str) -> list[str]:
            whole = values.get(match[1], "") if (match := PARAMETER.fullmatch(template)) else ""
            return whole if isinstance(whole, list) else [] if whole is None else [text(template)]

        url, command = text(self.target.url), self.target.command
        command = command and (text(command[0]), *(word for each in command[1:] for word in words(each)))
        sent = {name: text(value) for name, value in self.values.items()}
        if command:
            sent |= {f"{prefix}PLUGIN_{name}": path for prefix in ("", "CLAUDE_") for name, path in places.items()}
        return replace(self, target=Target(url, command, text(self.target.cwd)), values=sent)

    def check(self) -> None:
        """After expansion, since a parameter may be part of an address or a header."""
        if not self.target.command:
            check_url(self.target.url)
            checked_values(self.values, headers=True)
        elif not self.target.command[0]:
            raise PluginError("Its command is empty.")


def read_server(name: str, entry: Any, portable: bool) -> Declared:
    """The portable format is strict. The others have fields for their own hosts, which are passed over."""
    if not isinstance(entry, dict):
        raise PluginError("It should be a JSON object.")
    kind = entry.get("type", None if portable else "http" if "url" in entry else "stdio")
    if kind == "sse":
        raise PluginError("It uses the old HTTP+SSE transport. Only Streamable HTTP and stdio are supported.")
    if kind not in ("stdio", "http", "streamable-http"):
        raise PluginError('Its type should be "stdio" or "streamable-http".')
    if portable and (unknown := entry.keys() - (_LOCAL if kind == "stdio" else _REMOTE)):
        raise PluginError(f"It has the unknown field {label(min(unknown))}.")
    settle: Callable[[str], str] = str if portable else _settled
    declared = _local(name, entry, settle, portable) if kind == "stdio" else _remote(name, entry, settle)
    asked = [] if portable else [key for key, value in declared.values.items() if _is_asked(value)]
    values = {key: settle(value) for key, value in declared.values.items() if key not in asked}
    asks = checked_values(dict.fromkeys((*declared.asks, *asked), ""), kind != "stdio")
    if declared.sign_in and "authorization" in map(str.lower, (*values, *asks)):
        raise PluginError("It has both OAuth and an Authorization header.")
    return replace(declared, values=values, asks=tuple(asks))


def _local(name: str, entry: Json, settle: Callable[[str], str], portable: bool) -> Declared:
    program, words, cwd = entry.get("command"), entry.get("args", []), entry.get("cwd") or "."
    if not isinstance(words, list) or not all(_is_text(each) for each in (program, cwd, *words)) or not program:
        raise PluginError("It needs a command. That and cwd are texts, and args is a list of texts.")
    if len(words) > MOST_VALUES or sum(map(len, (program, cwd, *words))) > LONGEST_VALUE:
        raise PluginError(f"A command has at most {MOST_VALUES} arguments and {LONGEST_VALUE} characters.")
    if portable and not re.fullmatch(r"\./.+|[^\s/\\$]+", program):
        raise PluginError("Its command should be a program's name, or a path that starts with ./ and has no arguments.")
    program, cwd, passed = settle(program), settle(cwd), entry.get("env_vars", [])
    if not isinstance(passed, list) or not all(map(_is_text, passed)):
        raise PluginError("Its env_vars should be a list of names.")
    is_packaged = _ROOTED.match(program) or re.match(r"(?![A-Za-z]:)[\w.][^/\\]*[/\\]", program)
    command = (_anchored(program) if is_packaged else program, *map(settle, words))
    folder = cwd if not portable and PARAMETER.fullmatch(cwd) else _anchored(cwd)
    return Declared(name, Target(command=command, cwd=folder), _values(entry.get("env", {}), False), tuple(passed))


def _remote(name: str, entry: Json, settle: Callable[[str], str]) -> Declared:
    if not _is_text(entry.get("url")) or len(entry["url"]) > LONGEST_VALUE:
        raise PluginError("It needs a url.")
    url, headers = settle(entry["url"]), _values(entry.get("headers", entry.get("http_headers", {})), True)
    if any(_ROOTED.search(text) for text in (url, *headers.values())):
        raise PluginError("A web server cannot be told the Plugin's folders.")
    if not PARAMETER.search(url):
        check_url(url)
    asks = ("Authorization",) if entry.get("bearer_token_env_var") else ()
    return Declared(name, Target(url=url), headers, asks, _sign_in(entry["oauth"]) if "oauth" in entry else None)


def _sign_in(given: Any) -> SignIn | None:
    if not isinstance(given, dict) or given.keys() - {"clientId", "callbackPort"}:
        raise PluginError("Its oauth can have only clientId and callbackPort.")
    return checked_sign_in({"client_id": given.get("clientId"), "port": given.get("callbackPort")})


def _values(given: Any, headers: bool) -> dict[str, str]:
    if isinstance(given, dict) and not all(map(_is_text, given.values())):
        raise PluginError("Each of its headers or variables should be text.")
    return checked_values(given, headers)


def _anchored(path: str) -> str:
    """From the package's root, unless it starts at the data folder."""
    match = _ROOTED.match(path)
    rest = inside(path[match.end() :] if match else path)
    if PARAMETER.search(rest):
        raise PluginError("A parameter cannot be part of a path inside the Plugin.")
    return f"${{PLUGIN_{match[1] if match else 'ROOT'}}}/{rest}".removesuffix("/")


def _is_asked(value: str) -> bool:
    return any(match[2] is None for match in _VARIABLE.finditer(value))


def _settled(text: str) -> str:
    def default(match: re.Match[str]) -> str:
        if match[2] is None:
            raise PluginError(f"It needs the environment variable {match[1]}. Make that a parameter.")
        return match[2]

    return _VARIABLE.sub(default, text)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value
