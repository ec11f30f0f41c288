"""Making Plugin ZIPs, and installing them as the window does."""

import io
import json
import stat
import uuid
import zipfile
from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "docs" / "example-plugin"
SCHEMAS = "https://agent-plugins.org/schemas/1.0.0/"
SKILL = "---\nname: groove\ndescription: Swing it\n---\nPlay late.\n"
CLAUDE = {
    ".claude-plugin/plugin.json": {
        "name": "Beat_Kit",
        "version": "2.1",
        "author": {"name": "Zoë"},
        "skills": "./more",
        "hooks": "./hooks/hooks.json",
        "channels": [],
        "mcpServers": {"inline": {"command": "npx", "args": ["-y", "kit", "${user_config.folders}"]}},
        "userConfig": {
            "token": {"type": "string", "title": "Token", "sensitive": True, "required": True},
            "swing": {"type": "number", "title": "Swing", "default": 54, "min": 50, "max": 75},
            "feel": {"type": "string", "options": ["late", "early"], "default": "late"},
            "folders": {"type": "directory", "multiple": True},
            "loud": {"type": "boolean", "default": False},
        },
    },
    ".mcp.json": {
        "local": {
            "command": "${CLAUDE_PLUGIN_ROOT}/bin/serve",
            "args": ["--token=${user_config.token}", "${LEVEL:-info}", "${CLAUDE_PLUGIN_DATA}/cache"],
            "env": {"SWING": "${user_config.swing}", "LOUD": "${user_config.loud}", "KEY": "${KIT_KEY}"},
        },
        "web": {"type": "http", "url": "https://kit.example/mcp", "oauth": {"clientId": "c", "callbackPort": 49321}},
    },
    "bin/serve": "#!/bin/sh\n",
    "skills/groove/SKILL.md": SKILL,
    "more/fills/skill.md": SKILL,
    "commands/go.md": "Go",
    "agents/a.md": "A",
    "hooks/hooks.json": {},
    ".lsp.json": {},
}


class Link(str):
    """As a file's content, it makes that a symbolic link."""


def portable(name="kit", servers=None, parameters=None, **more):
    ours = {"extensions": {"live-smith": {"userConfig": parameters}}} if parameters else {}
    files = {"plugin.json": {"$schema": f"{SCHEMAS}plugin.schema.json", "name": name, **ours, **more}}
    return files | ({"mcp.json": {"$schema": f"{SCHEMAS}mcp.schema.json", "mcpServers": servers}} if servers else {})


def example():
    paths = (path for path in sorted(EXAMPLE.rglob("*")) if path.suffix in (".json", ".md", ".py"))
    return {path.relative_to(EXAMPLE).as_posix(): path.read_bytes() for path in paths}


def zipped(files, folder="", compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(folder + name)
            info.external_attr = (stat.S_IFLNK | 0o777 if isinstance(content, Link) else 0o644) << 16
            text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
            archive.writestr(info, text, compression)
    return data.getvalue()


def upload(live, data):
    name = str(uuid.uuid4())
    (live.data_dir / "scratch").mkdir(exist_ok=True)
    (live.data_dir / "scratch" / name).write_bytes(data)
    return name


def install(live, files, **more):
    data = files if isinstance(files, bytes) else zipped(files)
    return card(live, live.request("plugin/install", upload=upload(live, data), **more)["name"])


def card(live, name):
    return next(each for each in live.request("plugin/list")["plugins"] if each["name"] == name)


def uninstall(live):
    for each in live.request("plugin/list")["plugins"]:
        live.request("plugin/remove", name=each["name"])
