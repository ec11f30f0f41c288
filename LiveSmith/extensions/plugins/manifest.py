"""Reads a package in the Agent Plugin, Claude Code or Codex layout. A part that is at fault is left out alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..connections import ServiceError
from ..mcp.rpc import Json
from .contents import Contents, PluginError, inside, label, line, read_json
from .parameters import Parameter, read_parameters
from .servers import Declared, read_server

SCHEMAS = "https://agent-plugins.org/schemas/1.0.0/"
NAMESPACE = "live-smith"
MOST_SKILLS = 64
MOST_SERVERS = 16
MOST_NOTED = 32
PORTABLE, CLAUDE, CODEX = "plugin.json", ".claude-plugin/plugin.json", ".codex-plugin/plugin.json"
MARKS = (r"(?:\.(?:claude|codex)-plugin/)?plugin\.json", r"\.mcp\.json|skills/[^/]+/(?i:skill\.md)")
"""Files by which a package's root is known, the surest first."""
_LAYOUTS = {PORTABLE: "Agent Plugin", CLAUDE: "Claude Code", CODEX: "Codex"}
_NAME = re.compile(r"(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?")
_ABOUT = {"$schema", "name", "version", "description", "author", "homepage", "repository", "license", "keywords"}
_NATIVE = {"skills", "mcpServers", "userConfig", "interface", "displayName"}
_FOREIGN = {
    "commands": ("commands",),
    "agents": ("agents",),
    "hooks": ("hooks", "hooks.json"),
    "lspServers": (".lsp.json",),
    "outputStyles": ("output-styles",),
    "apps": (".app.json",),
}
"""What only other hosts run: each by its manifest's key, with the places where they look for it."""


@dataclass
class Package:
    name: str
    title: str = ""
    version: str = ""
    description: str = ""
    author: str = ""
    layout: str = ""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    skills: list[str] = field(default_factory=list)
    """The paths of their SKILL.md files."""
    servers: list[Declared] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    """Keys of the manifest, or what they would be."""
    faults: list[tuple[str, str]] = field(default_factory=list)
    """Each part that is left out, and why."""


def read_package(contents: Contents, fallback_name: str) -> Package:
    """`fallback_name` serves a package with no manifest."""
    path, manifest = _manifest(contents)
    portable = path == PORTABLE
    extensions = _object(manifest.get("extensions"))
    ours, codex = _object(extensions.get(NAMESPACE)), _object(extensions.get("com.openai"))
    own = ours if portable else manifest
    name = _name(manifest.get("name") if path else fallback_name, portable)
    title = own.get("displayName") or _object((codex or manifest).get("interface")).get("displayName")
    author = manifest.get("author")
    package = Package(
        name,
        line(title, 60) or name,
        line(manifest.get("version"), 40),
        line(manifest.get("description"), 600),
        line(_object(author).get("name", author), 80),
        _LAYOUTS[path or CLAUDE],
        read_parameters(own.get("userConfig", {})),
    )
    _add_skills(package, contents, [] if portable else _listed(manifest.get("skills")))
    _add_servers(package, contents, [] if portable else _listed(manifest.get("mcpServers")), portable)
    top = contents.children("")
    present = [key for key, places in _FOREIGN.items() if key in codex or any(place in top for place in places)]
    unknown = sorted(manifest.keys() - _ABOUT - {"extensions"} - (set() if portable else _NATIVE))
    package.unsupported = list(dict.fromkeys(present + [line(key, 40) for key in unknown[:MOST_NOTED]]))
    del package.faults[MOST_NOTED:]
    return package


def _manifest(contents: Contents) -> tuple[str, Json]:
    """Other programs call a file plugin.json too, so the portable one is known by its schema."""
    others = [path for path in (CLAUDE, CODEX) if contents.is_file(path)]
    if contents.is_file(PORTABLE):
        manifest = read_json(contents, PORTABLE)
        if manifest.get("$schema") == f"{SCHEMAS}plugin.schema.json":
            return PORTABLE, manifest
        if not others:
            raise PluginError(f'plugin.json needs "$schema": "{SCHEMAS}plugin.schema.json".')
    return (others[0], read_json(contents, others[0])) if others else ("", {})


def _name(given: Any, portable: bool) -> str:
    """Other hosts take capitals and underscores, and a folder may be called anything."""
    name = given if isinstance(given, str) else ""
    if not portable and not _NAME.fullmatch(name):
        name = "-".join(re.findall("[a-z0-9]+", name[:1000].lower()))
    if not _NAME.fullmatch(name):
        raise PluginError(
            'The manifest needs a name of at most 64 small letters, digits, dots and hyphens, as in "my-plugin".'
        )
    return name


def _add_skills(package: Package, contents: Contents, more: list[Any]) -> None:
    folders = ["skills"]
    for given in more:
        try:
            folders.append(inside(_path(given)))
        except PluginError as error:
            package.faults.append(("skills", str(error)))
    for folder in dict.fromkeys(folders):
        for path in _skill_files(contents, folder):
            if path in package.skills:
                continue
            if len(package.skills) == MOST_SKILLS:
                raise PluginError(f"A Plugin can have at most {MOST_SKILLS} Skills.")
            package.skills.append(path)


def _skill_files(contents: Contents, folder: str) -> Iterator[str]:
    """In a folder of Skills, or in one Skill's own."""
    prefix = folder and f"{folder}/"
    for place in (prefix, *(f"{prefix}{child}/" for child in contents.children(folder))):
        names = [name for name in contents.children(place.rstrip("/")) if name.lower() == "skill.md"]
        yield from filter(contents.is_file, (place + name for name in names))


def _add_servers(package: Package, contents: Contents, more: list[Any], portable: bool) -> None:
    strict = portable and contents.is_file("mcp.json")
    usual = "mcp.json" if strict else ".mcp.json"
    entries: Json = {}
    for source in [usual] * contents.is_file(usual) + more:
        try:
            entries |= _entries(contents, source, strict)
        except PluginError as error:
            package.faults.append((line(source, 80) or "mcpServers", str(error)))
    if len(entries) > MOST_SERVERS:
        raise PluginError(f"A Plugin can have at most {MOST_SERVERS} MCP servers.")
    for name, entry in entries.items():
        try:
            if not name or name != line(name, 64):
                raise PluginError("A server's name is one line of at most 64 characters.")
            server = read_server(name, entry, strict)
            if unknown := server.keys - package.parameters.keys():
                raise PluginError(f"It uses the parameter {label(min(unknown))}, which the manifest does not declare.")
            if server.program and not any(contents.is_file(server.program + end) for end in ("", ".exe", ".cmd")):
                raise PluginError(f"{label(server.program)} is missing from the package.")
            package.servers.append(server)
        except ServiceError as error:
            package.faults.append((line(name, 64), str(error)))


def _entries(contents: Contents, source: Any, strict: bool) -> Json:
    given = source if isinstance(source, dict) else read_json(contents, inside(_path(source)))
    if strict and given.get("$schema") != f"{SCHEMAS}mcp.schema.json":
        raise PluginError(f'mcp.json needs "$schema": "{SCHEMAS}mcp.schema.json".')
    servers = given.get("mcpServers", None if strict else given.get("mcp_servers", given))
    if not isinstance(servers, dict):
        raise PluginError("mcpServers should be a JSON object.")
    return {name: entry for name, entry in servers.items() if name != "$schema"}


def _path(given: Any) -> str:
    if not isinstance(given, str) or len(given) > 200:
        raise PluginError("It should be a path inside the package.")
    return re.sub(r"^\$\{(?:CLAUDE_)?PLUGIN_ROOT\}", ".", given)


def _listed(value: Any) -> list[Any]:
    return value[:MOST_SKILLS] if isinstance(value, list) else [] if value is None else [value]


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
