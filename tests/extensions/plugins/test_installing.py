"""A Plugin's life: installed, set, enabled, updated and removed."""

import json
import shutil

import pytest

from fake_live import ApiError, ToolError
from tests.extensions.mcp.serving import connect, status, toy_site
from tests.extensions.plugins.packing import card, example, install, portable, upload, zipped

TOKEN = "tok-0123456789"
PARAMETERS = {
    "token": {"title": "Token", "sensitive": True, "required": True},
    "swing": {"type": "number", "title": "Swing", "default": 54, "min": 50, "max": 75},
}
SKILLS = {
    "skills/groove/SKILL.md": "\ufeff---\r\nname: groove\r\n---\r\nSwing ${user_config.swing}, ${user_config.token}.",
    "skills/empty/SKILL.md": "No front matter",
}
SERVERS = {"web": {"type": "stdio", "command": "never-started", "args": ["${user_config.token}"]}}


def kit(parameters=PARAMETERS, **more):
    return portable("kit", SERVERS, parameters, **more) | SKILLS


def written(studio):
    studio.until(lambda: not any((studio.data_dir / "scratch").iterdir()))
    return set((studio.data_dir / "plugins").rglob("*"))


def test_parameters_reach_skills_and_survive_an_update_and_secrets_reach_no_one(studio, model):
    shown = install(studio, kit())
    assert (shown["enabled"], shown["missing"], shown["skills"]) == (False, ["Token"], ["kit:groove"])
    assert [part for part, _ in shown["faults"]] == ["skills/empty/SKILL.md"]
    assert studio.request("server/list")["offers"] == []
    for name, body, said in [
        ("skill/switch", {"id": "kit:groove", "on": True}, "disabled"),
        ("plugin/switch", {"on": True}, "Token first"),
        ("plugin/parameters", {"values": {"token": TOKEN, "swing": 80}}, "at most 75"),
    ]:
        with pytest.raises(ApiError, match=said):
            studio.request(name, **body, name="kit")
    studio.request("plugin/parameters", name="kit", values={"token": TOKEN})
    studio.request("plugin/parameters", name="kit", values={"swing": 60})
    studio.request("plugin/switch", name="kit", on=True)
    studio.connect(model)
    model.script("Fine.")
    studio.chat("$kit:groove please")
    assert "Swing 60, [secret]." in json.dumps(model.requests)

    waiting = upload(studio, zipped(kit(version="2")))
    assert not studio.request("plugin/install", upload=waiting)["installed"]
    assert card(studio, "kit")["version"] == ""
    studio.request("plugin/install", upload=waiting, update=True)
    shown = card(studio, "kit")
    assert (shown["version"], shown["enabled"]) == ("2", True)
    assert [(each["is_set"], each["value"]) for each in shown["parameters"]] == [(True, None), (True, 60)]
    assert {path.name for path in (studio.data_dir / "plugins/plugin-kit").iterdir()} == {"data", shown["digest"]}
    public = [shown, studio.request("server/list"), studio.request("skill/list"), studio.state(), model.requests]

    narrowed = {"token": {"title": "Token"}, "swing": PARAMETERS["swing"] | {"max": 58}}
    shown = install(studio, kit(narrowed), update=True)
    assert [each["value"] for each in shown["parameters"]] == [None, 54]
    assert TOKEN not in json.dumps([*public, shown, studio.request("skill/view", id="kit:groove")])


def test_a_refused_zip_leaves_nothing_and_harms_no_installed_plugin(studio):
    shown, before = install(studio, kit()), written(studio)
    damaged = zipped(kit() | {"z.bin": "x" * 99}, compression=0).replace(b"x" * 99, b"y" * 99)
    for data in zipped(kit() | {"../out": "x"}), zipped(portable("Bad Name")), damaged, damaged.replace(b"kit", b"new"):
        with pytest.raises(ApiError, match=r"leaves|needs a name|damaged"):
            install(studio, data, update=True)
        assert (written(studio), card(studio, "kit")) == (before, shown)


def test_an_update_wants_a_new_review_and_removal_keeps_only_artifacts(studio):
    install(studio, example())
    studio.request("plugin/switch", name="echoes", on=True)
    server = connect(studio, "Echoes", offer="echoes/Echoes", grants=["input", "output"])
    studio.request("skill/switch", id="echoes:echoing", on=True)
    studio.call("save_artifact", name="Tune", notes="1| C3/4")
    assert "a2.v1" in studio.call("echoes__render", source="a1")
    (own := studio.data_dir / "plugins/plugin-echoes/data/own.txt").write_text("Kept")
    install(studio, example() | {"new.txt": ""}, update=True)
    assert (status(studio, server)["state"], status(studio, server)["grants"], own.exists()) == ("off", [], True)
    studio.request("plugin/switch", name="echoes", on=False)
    studio.request("plugin/remove", name="echoes")
    assert json.loads((studio.data_dir / "mcp-servers.json").read_text())["servers"] == {}
    assert not own.parent.parent.exists()
    assert studio.state()["guidance"]["skills"] == []
    assert not studio.request("artifacts/open", ref="a2")["missing"]


def test_a_plugin_whose_files_are_gone_says_so_and_is_mended_by_installing_it_again(studio):
    shown = install(studio, {"skills/a/SKILL.md": "---\n---\nPlay."}, name="My Kit.zip")
    assert shown["skills"] == ["my-kit:a"]
    # As another Live would: this one then reads the package from its folder.
    path, home = studio.data_dir / "plugins.json", studio.data_dir / "plugins/plugin-my-kit"
    shutil.rmtree(home)
    path.write_text(path.read_text().replace(shown["digest"], "other"))
    studio.request("plugin/switch", name="my-kit", on=True)
    assert (card(studio, "my-kit")["enabled"], "ZIP again" in card(studio, "my-kit")["damage"]) == (False, True)
    assert install(studio, {"skills/a/SKILL.md": "---\n---\nPlay."}, name="My Kit.zip", update=True)["enabled"]


def test_a_web_server_gets_its_secret_which_no_result_or_error_shows(studio):
    with toy_site() as site:
        web = {
            "type": "streamable-http",
            "url": site.url + "?k=${user_config.token}",
            "headers": {"X-K": "${user_config.token}"},
        }
        install(studio, portable("kit", {"web": web}, PARAMETERS))
        studio.request("plugin/parameters", name="kit", values={"token": TOKEN})
        studio.request("plugin/switch", name="kit", on=True)
        assert site.log == []
        server = connect(studio, "Web", offer="kit/web")
        studio.request("plugin/parameters", name="kit", values={"swing": 60})
        assert studio.call("web__echo", text=TOKEN) == '{"text": "[secret]"}'
        assert TOKEN in json.dumps(site.log)
    with pytest.raises(ToolError) as failure:
        studio.call("web__echo", text="Gone")
    assert TOKEN not in json.dumps([str(failure.value), status(studio, server)])
