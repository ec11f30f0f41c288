"""Every command of the window's, with each field missing or of the wrong type. A 500 or a logged fault is a bug."""

import base64
import json
import re
import uuid
from contextlib import closing, suppress

import pytest

from fake_live import ApiError
from fake_live.host.wire import Exchange
from tests import midi_bytes
from tests.endurance import mutation
from tests.endurance.inside import registers, retry_at_once
from tests.extensions.mcp.serving import connect, toy_site
from tests.extensions.plugins import packing
from tests.studio import step

LEFT_OUT = {"helper/setup", "window/open", "probes"}
"""They take no field, and would install or open something."""
LAST = re.compile("delete|remove|revoke|clear|disable|uninstall")
BLANKS = {"str": "a", "int": 1, "float": 1.0, "bool": True, "list": [], "dict": {}}
HUGE = ("x" * 2_000_000, ["a"] * 200_000, {str(number): "a" for number in range(100_000)})
"""Each is past the limit of any field. None may be kept."""


class Watched(dict):
    """A body that notes which fields its command looks for."""

    asked = None

    def get(self, key, default=None):
        self.asked.add(key)
        return super().get(key, default)

    def __contains__(self, key):
        self.asked.add(key)
        return super().__contains__(key)


def furnish(studio, model, site, folder):
    """A conversation that holds one of everything, and a valid body for each command or family of commands."""
    studio.connect(model)
    studio.permit(approval="everything")
    (folder / "band.mid").write_bytes(midi_bytes.band(1))
    file = studio.attach(folder / "band.mid")
    studio.call("save_artifact", notes="1| C3/1")
    studio.apply(step("set", "Bass", mute=True))
    packing.install(studio, packing.example())
    state, server = studio.state(), connect(studio, url=site.url)
    here, profile = state["conversation"]["id"], state["profile"]["id"]
    choices = {"parts": {"1": ""}, "start": "40", "merge": False, "pedal": True, "inspected": True}
    own = {"model": model.model, "small": False, "max_output": 999, "effort": "", "window": 99999, "threshold": 50000}
    connection = {"id": profile, "name": "Mine", "protocol": "chat", "base_url": model.base_url, "api_key": model.key}
    draft = connection | {"model": model.model, "models": [own | {"search": False, "inputs": {}, "evidence": {}}]}
    draft |= {"preset": "", "sign_in": "", "max_tokens_field": "max_tokens", "idle_limit": 60}
    skill = base64.b64encode(b"---\nname: mine\n---\nBe brief.").decode()
    return here, {
        "artifacts": {"ref": "a1.v1"},
        "attachments": {"id": file["id"], "upload": str(uuid.uuid4()), "name": "a.txt", "head": "6869", "size": 2},
        "attachments/open": {"id": "f99"},
        "call": {"tool": "look", "arguments": {"at": "Bass"}},
        "continuation": {"clips": ["Bass/slot 2"], "bars": 1, "capacity": 1, "ref": "a1.v1"} | choices,
        "conversation": {"id": here, "title": "A title", "before": studio.card["id"]},
        "conversation/settings": {"scopes": state["conversation"]["scopes"], "approval": "everything"},
        "file": {"path": file["path"]},
        "mcp": {"id": studio.request("mcp/add", name="Guest")["id"], "name": "Another"},
        "midi": {"path": file["path"], "before": file["path"], "after": file["path"]} | choices,
        "model": {"profile": profile, "model": model.model, "effort": ""},
        "models": draft,
        "pin": {"kind": "track"},
        "plan": {"id": studio.card["id"], "skip": [0]},
        "profile": draft,
        "proxy": {"mode": "manual", "url": model.origin},
        "server": {"id": server["id"], "binding": server["binding"]},
        "server/save": {"id": "", "name": "Other", "url": site.url, "values": {"X-Key": "a-long-key"}, "offer": ""}
        | {
            "sign_in": {"client_id": "a", "scope": "", "port": 0},
            "patience": 5,
            "grants": [],
            "command": [],
            "cwd": "",
        },
        "service/save": {"id": "", "provider": "thiri", "name": "Mine", "api_key": "a-long-key", "enabled": False}
        | {"base_url": model.origin},
        "plugin": {"name": "echoes", "values": {"fade": 10}},
        "skill": {"id": "variation", "data": skill, "name": "SKILL.md"},
        "tool": {"tool": "toy__echo"},
    }


def post(studio, name, body):
    """Work that waits for the user is stopped."""
    with closing(Exchange(f"{studio.url}api/{name}", studio.token, body)) as exchange:
        try:
            studio.until(exchange.pump, 5)
        except TimeoutError:
            studio.request("stop")
            studio.until(exchange.pump)
    return exchange.status, exchange.body.decode(errors="replace")


def stored_bytes(studio):
    with suppress(FileNotFoundError):
        return sum(path.stat().st_size for path in studio.data_dir.rglob("*.json*"))
    return stored_bytes(studio)


def completed(studio, name, body):
    """With a value for each field that the command says that it needs, so that one with no sample is tried too."""
    for _ in range(10):
        wanted = re.search(r'"(\w+)\\" should be an? (\w+)\.', post(studio, name, body)[1])
        if not wanted or wanted[1] in body:
            break
        body = body | {wanted[1]: BLANKS.get(wanted[2])}
    return body


def variants(fuzz, body, asked):
    for key in sorted(asked | body.keys()):
        yield {name: value for name, value in body.items() if name != key}
        for value in (*mutation.VALUES, *HUGE) if fuzz.scale > 1 else fuzz.sample(mutation.VALUES, 1):
            yield body | {key: value}
    if any(isinstance(value, list | dict) and value for value in body.values()):
        yield from (mutation.document(fuzz, body, wording=0) for _ in fuzz.rounds(4))


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("file/get", {"path": f"conversations/a/{'0' * 32}.txt", "start": 2**63}),
        ("attachments/add", {"upload": str(uuid.uuid4()), "name": "a", "start": 10**400}),
        ("server/save", {"offer": [1]}),
        ("settings", {"shortcuts": ["a"] * 1000}),
        ("continuation/setup", {"clips": ["Bass/slot 2"], "bars": 1, "capacity": 1, "arguments": {"a": "a" * 99_999}}),
    ],
)
def test_what_the_long_run_once_found_is_refused(open_studio, model, name, body):
    studio = open_studio(env={"LIVESMITH_SIGN_IN_SERVER": model.origin})
    studio.connect(model)
    with pytest.raises(ApiError, match=r"too large|number of seconds|Plugin|shortcuts are|64 kB"):
        studio.request(name, **body)


def test_every_command_survives_every_field(fuzz, open_studio, model, tmp_path):
    studio = open_studio(env={"LIVESMITH_SIGN_IN_SERVER": model.origin})
    commands, _ = registers(studio)
    retry_at_once(studio)
    with toy_site("modern") as site, pytest.MonkeyPatch.context() as patch:
        here, samples = furnish(studio, model, site, tmp_path)
        for name in sorted(commands.keys() - LEFT_OUT, key=lambda name: (bool(LAST.search(name)), name)):
            # Whatever a damaged field comes to name, a request for it gets no further than this test's own server.
            studio.request("proxy", **samples["proxy"])
            with suppress(ApiError):
                studio.request("conversation/open", id=here)
            watched, run = type("Body", (Watched,), {"asked": set()}), commands[name]
            with patch.context() as spying:
                spying.setitem(commands, name, lambda shop, body, run=run, watched=watched: run(shop, watched(body)))
                body = completed(studio, name, samples.get(name) or samples.get(name.partition("/")[0], {}))
            fuzz.read_log(studio, (name, body))
            for variant in variants(fuzz, body, watched.asked):
                given = name, {key: value for key, value in variant.items() if value != body.get(key, ...)}
                is_huge = any(value is huge for value in variant.values() for huge in HUGE)
                before = stored_bytes(studio) if is_huge else 0
                with fuzz.trying(given):
                    status, text = post(studio, name, variant)
                    assert status in (200, 400, 401, 409), f"{name} answered {status}"
                    assert status == 200 or 0 < len(json.loads(text)["error"]) < 1000, f"{name} has no short refusal"
                    # A browser cannot parse them, so one would stop every window.
                    assert not re.search(r"[:,\[] ?-?(NaN|Infinity)\b", text), f"{name} did not answer in JSON"
                    if is_huge:
                        assert len(text) + stored_bytes(studio) - before < 500_000, f"{name} kept a huge value"
                fuzz.read_log(studio, given)
            studio.request("stop")
            studio.settle()
            json.dumps(studio.state(), allow_nan=False)
            fuzz.read_log(studio, name)
    model.reset()
    fuzz.verdict()
