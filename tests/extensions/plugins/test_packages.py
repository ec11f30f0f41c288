"""Reading ZIPs and manifests, with no Live."""

import copy
import io
import json
import random
import struct
import zipfile
from pathlib import Path

import pytest

from LiveSmith.extensions.mcp.servers import SignIn
from LiveSmith.extensions.plugins import archive
from LiveSmith.extensions.plugins.archive import Archive
from LiveSmith.extensions.plugins.contents import Folder, PluginError
from LiveSmith.extensions.plugins.manifest import read_package
from LiveSmith.extensions.plugins.plugin import Plugin
from tests.extensions.plugins.packing import CLAUDE, SKILL, Link, example, portable, zipped

CODEX = {
    ".codex-plugin/plugin.json": {
        "name": "kit",
        "skills": "./skills/",
        "mcpServers": "./.mcp.json",
        "apps": "./.app.json",
        "interface": {"displayName": "The Kit"},
    },
    ".mcp.json": {"mcpServers": {"web": {"url": "https://kit.example/mcp", "bearer_token_env_var": "KIT"}}},
    ".app.json": {},
    "skills/groove/SKILL.md": SKILL,
}


def opened(files, **how):
    return Archive(io.BytesIO(files if isinstance(files, bytes) else zipped(files, **how)))


def read(files, **how):
    return read_package(opened(files, **how), "fallback")


def plugin(package, **stored):
    return Plugin(package, Path("/home"), {"digest": "d1", "enabled": True, **stored})


def test_a_claude_code_package_gives_its_skills_servers_and_what_is_unsupported():
    package = read(CLAUDE)
    assert (package.name, package.version, package.author, package.layout) == ("beat-kit", "2.1", "Zoë", "Claude Code")
    assert package.skills == ["skills/groove/SKILL.md", "more/fills/skill.md"]
    assert (package.unsupported, package.faults) == (["commands", "agents", "hooks", "lspServers", "channels"], [])
    values = {"folders": ["/a b", "${PLUGIN_DATA}"]}
    local, web, inline = plugin(package, values=values, secrets={"token": "s3cret-value"}).servers[0]
    assert local.target.command == ("/home/d1/bin/serve", "--token=s3cret-value", "info", "/home/data/cache")
    assert (local.shown.command[1], local.target.cwd) == ("--token=${user_config.token}", "/home/d1")
    assert local.values.items() >= {"SWING": "54", "LOUD": "false", "PLUGIN_DATA": "/home/data"}.items()
    assert (local.id, local.asks, local.secrets) == ("beat-kit/local", ("KEY",), ("s3cret-value",))
    assert (web.sign_in, web.values) == (SignIn("c", 49321), {})
    assert inline.target.command == ("npx", "-y", "kit", "/a b", "${PLUGIN_DATA}")


def test_codex_packages_and_those_with_no_manifest_are_read():
    package = read(CODEX)
    assert (package.title, package.layout, package.unsupported) == ("The Kit", "Codex", ["apps"])
    assert (package.skills, [each.asks for each in package.servers]) == (
        ["skills/groove/SKILL.md"],
        [("Authorization",)],
    )
    both = read(CODEX | portable("kit", extensions={"com.openai": {"hooks": {}}}, mood=1))
    assert (both.layout, both.unsupported) == ("Agent Plugin", ["hooks", "apps", "mood"])
    assert read({"skills/groove/SKILL.md": SKILL}).name == "fallback"


def finder(files):
    """A wrapping folder, resource forks, and decomposed UTF-8 names with no flag to say so."""
    litter = {"__MACOSX/E/._plugin.json": "\0\5", "E/.DS_Store": "\0", "E/": "", "__MACOSX/plugin.json": "\0"}
    return zipped({f"E/{name}": each for name, each in files.items()} | litter | {"E/Cafe##.txt": "x"}).replace(
        b"Cafe##", "Cafe\u0301".encode()
    )


def saved_as(encoding, newline):
    return lambda files: zipped(
        {n: text.decode().replace("\n", newline).encode(encoding) if "." in n else text for n, text in files.items()}
    )


@pytest.mark.parametrize(
    "pack",
    [
        finder,
        lambda files: zipped(files, "echoes-main/plugins/echoes/"),
        lambda files: zipped(files, "./", zipfile.ZIP_STORED),
        lambda files: zipped({f"E\\{name}".replace("/", "\\"): each for name, each in files.items()} | {"E\\x\\": ""}),
        lambda files: zipped(files | {"node_modules/x/plugin.json": "{", "tests/plugin.json": "{"}),
        saved_as("utf-8-sig", "\r\n"),
        saved_as("utf-16", "\r\n"),
        saved_as("utf-8", "\r"),
    ],
)
def test_a_package_as_people_really_save_it_reads_like_a_clean_one(pack, tmp_path):
    found = opened(pack(example()))
    found.unpack(tmp_path, (), lambda: None)
    assert read_package(found, "") == read_package(Folder(tmp_path), "") == read(example())
    assert not list(tmp_path.rglob(".*"))
    assert (tmp_path / "Caf\u00e9.txt").exists() == (pack is finder)


def test_links_that_stay_inside_become_copies(tmp_path):
    links = {"skills": Link("other"), "other": Link("shared/skills"), "a/b": Link("../plugin.json"), "no": Link("gone")}
    found = opened(portable() | {"shared/skills/groove/SKILL.md": SKILL, "run": ""} | links, folder="kit/")
    found.unpack(tmp_path, {"run"}, lambda: None)
    assert (tmp_path / "skills/groove/SKILL.md").read_text() == SKILL
    assert (tmp_path / "a/b").read_bytes() == (tmp_path / "plugin.json").read_bytes()
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))
    assert (tmp_path / "run").stat().st_mode & 0o100


@pytest.mark.parametrize(
    ("more", "said"),
    [
        *(
            ({name: "x"}, "leaves")
            for name in ("../x", "a/../../x", "/x", "C:x", "..\\x", "\\\\h\\x", "a/.. /x", "../")
        ),
        *(({"a/l": Link(to)}, "leaves") for to in ("../..", "/x", "C:\\x", "..\\..\\x")),
        ({"a": Link("b"), "b": Link("a")}, "back to itself"),
        ({"a/up": Link("..")}, "back to itself"),
        ({"a": Link("b"), "a/x": "x"}, "inside the link"),
        ({"x": "1", "X": "2"}, "twice"),
        ({"x": "1", "X/y": "2"}, "inside the link or file"),
        ({"x" * 401: ""}, "longer than"),
        ({"d0/f": ""} | {f"d{n + 1}/{s}": Link(f"../d{n}") for n in range(40) for s in "ab"}, "20,000 files"),
    ],
)
def test_a_zip_that_reaches_outside_or_is_ambiguous_is_refused(more, said):
    with pytest.raises(PluginError, match=said):
        opened(portable() | more)


def patched(data, offset, form, value):
    """With a field of the last entry in its directory changed."""
    data = bytearray(data)
    struct.pack_into(form, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


def test_what_is_no_usable_zip_is_told_apart(tmp_path, monkeypatch):
    good = zipped(portable() | {"big": "x" * 5000})
    for data, said in [
        (b"", "not a ZIP"),
        (b"Rar!\x1a" * 50, "not a ZIP"),
        (good[:-30], "cut short"),
        (good[:-12] + struct.pack("<H", 65_000) + good[-10:], "20,000 files"),
        (patched(good, 8, "<H", 1), "password"),
        (patched(good, 24, "<L", 513 << 20), "more than 512 MB"),
        (zipped(portable(), compression=zipfile.ZIP_BZIP2), "Deflate"),
        (zipped({"song.als": "x"}), "holds no Plugin"),
        (zipped({"a/plugin.json": "{}", "b/.claude-plugin/plugin.json": "{}"}), "several Plugins"),
        (zipped({f"k/{name}": each for name, each in portable().items()} | {"k/l": Link("../x"), "x": ""}), "leaves"),
    ]:
        with pytest.raises(PluginError, match=said):
            opened(data)
    with pytest.raises(PluginError, match="damaged"):
        opened(patched(good, 24, "<L", 10)).unpack(tmp_path, (), lambda: None)
    assert (tmp_path / "big").stat().st_size <= 10
    monkeypatch.setattr(archive, "MOST_EXPANDED", 9000)
    with pytest.raises(PluginError, match="expands"):
        opened(portable() | {"big": "x" * 5000, "again": Link("big")})


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"plugin.json": '{\n"name": "a",\n// note\n}'}, "line 3, column 1"),
        ({"plugin.json": b'{"name": "caf\xe9"}'}, "Save it as UTF-8"),
        ({"plugin.json": "[" * 100_000}, "too deeply"),
        ({"plugin.json": " " * 300_000}, "at most 256 kB"),
        ({"plugin.json": {"name": "kit"}}, r"needs \"\$schema"),
        (portable("a--b"), "needs a name"),
        (portable("../up"), "needs a name"),
        (portable(parameters={"key": {"sensitive": "yes"}}), "true or false"),
        (portable(parameters={"n": {"type": "number", "default": 9, "max": 5}}), "does not fit"),
    ],
)
def test_a_manifest_that_cannot_be_used_says_why(files, said):
    with pytest.raises(PluginError, match=said):
        read(files)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"type": "sse", "url": "https://kit.example"}, "SSE"),
        ({"type": "streamable-http", "url": "http://kit.example"}, "https://"),
        ({"type": "streamable-http", "url": "https://kit.example", "oauth": {"clientSecret": "x"}}, "only clientId"),
        ({"type": "streamable-http", "url": "https://kit.example/${PLUGIN_DATA}"}, "folders"),
        ({"type": "stdio", "command": "x", "timeout": 5}, 'unknown field "timeout"'),
        ({"type": "stdio", "command": "node server.js"}, "program's name"),
        ({"type": "stdio", "command": "./../x"}, "leaves"),
        ({"type": "stdio", "command": "./gone"}, "missing"),
        ({"type": "stdio", "command": "x", "cwd": "${PLUGIN_DATA}/../.."}, "leaves"),
        ({"type": "stdio", "command": "x", "args": ["${user_config.nope}"]}, "does not declare"),
    ],
)
def test_a_server_at_fault_is_left_out_alone(entry, said):
    package = read(portable(servers={"bad": entry, "good": {"type": "stdio", "command": "x", "args": ["${HOME}"]}}))
    assert [each.target.command for each in package.servers] == [("x", "${HOME}")]
    assert [(name, said in why) for name, why in package.faults] == [("bad", True)]


ODD = [None, True, 0, -1, 1.5, 10**400, float("nan"), "", " ", ".", "..", "./", "\0", "\ud800", "é" * 300, [], {}]
ODD += ["${", "${user_config.token}", "${user_config.folders}", "${PLUGIN_ROOT}", "${X}", "http://[", [[]], {"": {}}]


def mutated(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.1:
        return copy.deepcopy(chance.choice(ODD))
    value = copy.copy(value)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.15:
        moved = value.pop(key)
        return value | {str(chance.choice([*ODD, "cwd", "url", "type"])): moved} if isinstance(value, dict) else value
    value[key] = mutated(value[key], chance)
    return value


def test_any_manifest_or_damaged_zip_is_read_or_gets_a_clear_error():
    chance, outcomes = random.Random(10), set()
    whole = {name: json.loads(text) if name.endswith(".json") else "" for name, text in example().items()}
    for turn in range(1500):
        files = dict(chance.choice([CLAUDE, CLAUDE, CODEX, whole]))
        for _ in range(chance.randint(1, 3)):
            name = chance.choice([name for name in files if name.endswith(("plugin.json", "mcp.json"))])
            files[name] = mutated(files[name], chance)
        texts = {name: json.dumps(each) for name, each in files.items()}
        data = bytearray(zipped(texts, compression=zipfile.ZIP_STORED if turn % 3 else zipfile.ZIP_DEFLATED))
        for _ in range(0 if turn % 3 else 3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            package = read(bytes(data))
            said = [why for _, why in package.faults + plugin(package).servers[1]]
            json.dumps([[each.schema, each.default] for each in package.parameters.values()], allow_nan=False)
        except PluginError as error:
            said = [str(error)]
        assert all(text.endswith(".") and len(text) < 300 and text.isprintable() for text in said), said
        outcomes.update(text[:12] for text in said)
    assert len(outcomes) > 20
