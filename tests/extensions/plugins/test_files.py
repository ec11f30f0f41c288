"""Files in and out of a direct local connection, under its grants."""

import io
import json
import sys
import wave
from pathlib import Path

import pytest

from fake_live import ApiError, ToolError
from LiveSmith.music.notes import Note
from LiveSmith.music.smf import Track, read_midi, write_midi
from tests.extensions.mcp.serving import connect
from tests.providers import Call, Reply

MIDI = write_midi([Track("Bass", [Note(40, 0, 1, 100)])])
MP3 = (Path(__file__).parents[2] / "documents" / "samples" / "beats.mp3").read_bytes()


def wav():
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    return data.getvalue()


def writes(**files):
    return {"write": {name: data.hex() for name, data in files.items()}}


def filer(studio, *grants):
    return connect(
        studio, "Filer", command=[sys.executable, "-S", str(Path(__file__).with_name("filer.py"))], grants=grants
    )


def until_cleared(studio):
    studio.until(lambda: not any(path.is_dir() for path in (studio.data_dir / "scratch").glob("*")))


def test_each_grant_is_needed_and_a_result_is_saved_with_its_source(studio, model, tmp_path):
    studio.call("save_artifact", name="Tune", notes="1| C3/1")
    server, log = filer(studio), tmp_path / "seen.json"
    act = writes(out=MIDI) | {"log": str(log)}
    for grants, said in ([], "may not save"), (["input"], "may not save"), (["output"], "may not read"):
        studio.request("server/save", id=server["id"], grants=grants)
        with pytest.raises(ToolError, match=said):
            studio.call("filer__midi", source="a1", act=act)
    assert not log.exists()
    assert "Saved a2.v1" in studio.call("filer__midi", act=act)

    studio.request("server/save", id=server["id"], grants=["input", "output"])
    studio.connect(model)
    model.script(Reply(calls=[Call("filer__midi", {"source": "a1", "act": act, "out": str(tmp_path / "x")})]), "Done.")
    studio.chat("Go")
    offered = {each["function"]["name"]: each["function"] for each in model.requests[0]["body"]["tools"]}
    assert "filer__next" not in offered
    assert set(offered["filer__midi"]["parameters"]["properties"]) == {"source", "order", "act"}
    told = model.requests[1]["body"]["messages"][-1]["content"]
    assert told == 'Read a1.v1\nSaved a1.v2 "Tune": midi, 1 bar, 1 note, from a1.v1'
    seen, saved = json.loads(log.read_text()), studio.request("artifacts/open", ref="a1.v2")
    assert (seen["mode"], read_midi(bytes.fromhex(seen["data"])).parts[0].pitches[0]) == (0o400, 60)
    assert (studio.data_dir / saved["version"]["path"]).read_bytes() == MIDI
    assert (saved["version"]["made_by"], saved["parameters"]["source"]) == ("Filer", "a1.v1")
    assert not (tmp_path / "x").exists()
    assert studio.request("tool/form", tool="filer__midi")["schema"]["properties"]["source"]["enum"][0] == "a1.v2"

    assert 'a3.v1 "audio": audio, 0.5 seconds' in studio.call("filer__audio", act=writes(out=wav()))
    assert "a3.s1" in studio.call("filer__audio", source="a3", act=writes(out=MP3, spare=wav()))
    assert studio.request("artifacts/open", ref="a3.v2")["version"]["file_name"].endswith(".mp3")
    until_cleared(studio)


def test_what_is_wrong_with_an_input_or_output_saves_nothing(studio, tmp_path):
    studio.call("save_artifact", name="Tune", notes="1| C3/1")
    filer(studio, "input", "output")
    (own := tmp_path / "own.mid").write_bytes(MIDI)
    for tool, given, said in [
        ("midi", {"source": str(own)}, "takes an artifact"),
        ("midi", {"source": "a9"}, "no artifact"),
        ("audio", {"source": "a1"}, "needs audio"),
        ("midi", {}, "did not write"),
        ("midi", {"act": writes(out=MIDI, spare=MIDI[:-5])}, "cut short"),
        ("midi", {"act": writes(out=write_midi([]))}, "no notes"),
        ("midi", {"act": {"link": str(own)}}, "link or a folder"),
        ("midi", {"act": {"grow": 9 << 20}}, "over 8 MB"),
        ("midi", {"act": writes(out=MIDI) | {"fail": True}}, "Read None"),
        ("audio", {"act": writes(out=MIDI)}, "neither WAV nor MP3"),
        ("audio", {"act": writes(out=wav()[:20])}, "not saved"),
        ("wrong", {"out": "x"}, "Tell its author"),
    ]:
        with pytest.raises(ToolError, match=said):
            studio.call(f"filer__{tool}", **given)
    assert studio.request("artifacts/list")["works"][0]["versions"] == studio.request("artifacts/list")["total"] == 1
    until_cleared(studio)


def test_a_conditioning_tool_needs_both_grants_and_its_sections_are_checked(studio, tmp_path):
    server, log = filer(studio, "input"), tmp_path / "seen.json"

    def fill(data, **more):
        arguments = {"act": writes(out=data) | {"log": str(log)} | more}
        setup = {"clips": ["Bass/slot 2"], "bars": 1, "capacity": 2, "direction": "Darker", "arguments": arguments}
        studio.request("continuation/setup", generator=f"{server['id']}/next", **setup)
        studio.request("continuation/fill")
        if "hang" in more:
            studio.until(log.exists)
            studio.request("stop")
        studio.settle()
        return studio.request("continuation/state")

    with pytest.raises(ApiError, match="not available"):
        fill(MIDI)
    studio.request("server/save", id=server["id"], grants=["input", "output"])
    assert fill(MIDI, hang=True)["sections"] == []
    until_cleared(studio)
    assert "after its end" in fill(write_midi([Track("Bass", [Note(40, 4, 1, 100)])]))["trouble"]
    assert "could not write the section" in fill(MIDI, fail=True)["trouble"]
    assert len(fill(MIDI)["sections"]) == 2
    seen = json.loads(log.read_text())
    given, order = read_midi(bytes.fromhex(seen["data"])), seen["order"]
    assert (given.resolution, [part.name for part in given.parts]) == (960, ["Bass", "Bass (previous)"])
    assert order.items() >= {"section": 2, "beats": 4, "previous_beats": 4, "direction": "Darker"}.items()
    assert given.parts[1].notes()[0].start == order["source_beats"]
    studio.request("server/save", id=server["id"], values={"MODEL": "large"})
    assert "no longer" in studio.request("continuation/state")["outdated"]
