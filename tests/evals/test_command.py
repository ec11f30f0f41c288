"""The command, from its options to its report."""

import json
import subprocess
import sys
import time

import pytest

from tests.evals.__main__ import KEY, main
from tests.evals.scenarios import SCENARIOS
from tests.providers import Call, Reply
from tests.shared_data import ROOT
from tests.studio import plan, step


def results(path):
    return json.loads(path.read_bytes())["results"]


def test_a_run_reports_verdicts_calls_tokens_and_failed_calls(model, tmp_path, monkeypatch, capsys):
    slip = Reply(calls=[Call("look", {"at": ["Banjo"]})])
    model.script(slip, plan(*SCENARIOS["request-01"].right), plan(*SCENARIOS["request-05"].wrong))
    monkeypatch.setenv(KEY, model.key)
    out = tmp_path / "out.json"
    main(["request-01", "request-05", "--base-url", model.base_url, "--model", model.model, "--out", str(out)])
    first, second = results(out)
    assert (first["passed"], first["calls"], first["undos"], len(first["failed_calls"])) == (True, 2, 1, 1)
    assert (second["passed"], second["calls"], second["reason"]) == (False, 1, "0.04 went to 0.0")
    assert first["tokens"]["input"] > 0
    assert [message["role"] for message in second["transcript"]] == ["user", "assistant", "tool"]
    printed = capsys.readouterr().out
    assert "all: 1 of 2 passed (50%); 3 model calls, median 1.5" in printed
    assert "Banjo" in printed
    assert model.key not in printed + out.read_text(encoding="utf-8")


def test_one_relay_folder_serves_scenario_after_scenario_and_gives_nothing_away(tmp_path):
    folder, out = tmp_path / "relay", tmp_path / "out.json"
    names = ["request-17", "request-21"]
    command = [sys.executable, "-m", "tests.evals", *names, "--relay", folder, "--out", out, "--timeout", "60"]
    apply = {"name": "apply", "arguments": {"steps": [step("add_track", name="909", instrument="909 kit")]}}
    with subprocess.Popen(command, cwd=ROOT) as child:
        for number, reply in enumerate([{"tool_calls": [apply]}, {"text": "Done."}, {"text": "Bass is on solo."}], 1):
            while not (folder / f"{number:03}.request.md").exists():
                assert child.poll() is None
                time.sleep(0.05)
            (folder / f"{number:03}.reply.json").write_text(json.dumps(reply), encoding="utf-8")
    assert [(each["passed"], each["calls"]) for each in results(out)] == [(True, 2), (True, 1)]
    assert results(out)[0]["tokens"]["input"] > 1.9 * results(out)[1]["tokens"]["input"] > 2000
    assert (folder / "DONE").exists()
    assert not any(name in path.read_text(encoding="utf-8") for name in names for path in folder.iterdir())


def test_shards_share_out_a_set_with_none_left_over(capsys):
    for shard in ("1/3", "2/3", "3/3"):
        main(["--list", "--set", "held_out", "--shard", shard])
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert sorted(listed) == sorted(name for name, each in SCENARIOS.items() if each.part == "held_out")


def test_shards_merge_into_one_report_but_a_scenario_never_counts_twice(tmp_path, capsys):
    common = {"set": "tuning", "reason": "", "tokens": {"input": 10, "output": 1}, "undos": 1}
    paths = [str(tmp_path / f"{calls}.json") for calls in (1, 3)]
    for calls in (1, 3):
        result = common | {"name": f"n{calls}", "passed": calls == 1, "calls": calls, "failed_calls": [], "faults": []}
        (tmp_path / f"{calls}.json").write_text(json.dumps({"model": "m", "results": [result]}), encoding="utf-8")
    main(["--merge", *paths, "--out", str(tmp_path / "all.json")])
    assert "all: 1 of 2 passed (50%); 4 model calls, median 2; tokens 20 in, 2 out" in capsys.readouterr().out
    assert len(results(tmp_path / "all.json")) == 2
    with pytest.raises(SystemExit, match="share a scenario"):
        main(["--merge", paths[0], paths[0]])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["request-99"], "no scenario request-99"),
        (["--shard", "0/2"], "I from 1 to N"),
        (["--model", "m"], "Give both"),
        ([], "No model is connected"),
        (["--relay", "r", "--out", "r/out.json"], "outside the relay's folder"),
    ],
)
def test_a_mistaken_command_says_what_to_change(arguments, message, tmp_path, monkeypatch):
    monkeypatch.setenv("LIVESMITH_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=message):
        main(arguments)
