"""The data folder's files, with one value missing or of the wrong type, as after editing by hand."""

import json
import shutil
from contextlib import suppress

import pytest

from fake_live import ApiError
from tests import midi_bytes
from tests.endurance import mutation
from tests.extensions.mcp.serving import toy_site
from tests.extensions.plugins import packing
from tests.providers import Provider
from tests.studio import Studio, step

READS = ("profile/list", "service/list", "server/list", "plugin/list", "skill/list", "mcp/list", "instructions/get")
READS += ("tools", "conversation/list", "attachments/list", "artifacts/list", "continuation/state", "brief/get")
"""None of them contacts anything, so a damaged address is never used."""


def fill(studio, model, site, folder):
    studio.connect(model)
    model.script("Hello")
    (folder / "band.mid").write_bytes(midi_bytes.band(1))
    studio.attach(folder / "band.mid")
    studio.chat("Hello")
    studio.attach(folder / "band.mid")
    studio.call("save_artifact", notes="1| C3/1")
    studio.apply(step("set", "Bass", mute=True))
    studio.request("continuation/setup", clips=["Bass/slot 2"], bars=1, capacity=1)
    studio.request("pin", kind="track")
    studio.request("mcp/add", name="Guest")
    studio.request("instructions/save", text="Be brief.", base=studio.request("instructions/get")["revision"])
    studio.request("skill/import", data="LS0tCm5hbWU6IGEKLS0tCkI=")
    studio.request("service/save", provider="thiri", api_key="a-long-key", base_url=model.origin)
    studio.request("server/save", name="Toy", url=site.url)
    packing.install(studio, packing.example())
    return studio.state()["conversation"]["id"]


@pytest.fixture(scope="module")
def saved(launch, tmp_path_factory):
    """A data folder with one of everything, and its conversation's id."""
    folder = tmp_path_factory.mktemp("stored")
    with Provider() as model, toy_site() as site, launch(data_dir=folder / "whole") as live:
        return folder / "whole", fill(Studio(live, "demo"), model, site, folder)


def damage(chance, path):
    lines = path.read_text().splitlines() if path.suffix == ".jsonl" else [path.read_text()]
    at = chance.randrange(len(lines))
    before, after = json.loads(lines[at]), mutation.document(chance, json.loads(lines[at]), wording=0)
    lines[at] = json.dumps(after)
    path.write_text("\n".join(lines) + "\n")
    pairs = zip(mutation.places(before), mutation.places(after), strict=False)
    return [(key, b[other]) for (a, key), (b, other) in pairs if key != other or a[key] != b[other]][:4][-1:]


@pytest.mark.parametrize(
    ("name", "key", "value", "command"),
    [
        ("artifacts.json", "saved", -1, "artifacts/list"),
        ("artifacts.json", "path", 1, "artifacts/list"),
        ("attachments.json", "path", 1, "attachments/list"),
        ("continuation.json", "tempo", "a", "continuation/state"),
        ("*.jsonl", "queue", None, "conversation/open"),
    ],
)
def test_what_the_long_run_once_found_is_reported_as_damage(launch, saved, tmp_path, name, key, value, command):
    whole, conversation = saved
    shutil.copytree(whole, folder := tmp_path / "damaged")
    path = next((folder / "conversations").rglob(name))
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    next(holder for holder, found in reversed(list(mutation.places(lines))) if found == key)[key] = value
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    with launch(data_dir=folder) as live, pytest.raises(ApiError, match=r"409: .* is damaged"):
        live.request("conversation/open", id=conversation)
        live.request(command, id=conversation)


def test_a_damaged_file_is_refused_or_passed_over_and_stops_nothing_else(fuzz, launch, saved, tmp_path):
    (whole, conversation), folder = saved, tmp_path / "damaged"
    names = sorted(
        path.relative_to(whole) for glob in ("*.json", "conversations/**/*.json*") for path in whole.glob(glob)
    )
    names.sort(key=lambda name: str(name).replace(conversation, ""))
    for _ in fuzz.rounds(1):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(whole, folder)
        given = [(name.name, damage(fuzz, folder / name)) for name in names if fuzz.random() < 0.4]
        with launch(data_dir=folder) as live, fuzz.trying(given):
            for name, body in [("conversation/open", {"id": conversation}), *((name, {}) for name in READS)]:
                with suppress(ApiError):
                    live.request(name, **body)
            assert "MIDI" in live.call("look")
            live.state()
        if " ERROR " in (log := (folder / "livesmith.log").read_text()):
            fuzz.note_fault(log, given)
    fuzz.verdict()
