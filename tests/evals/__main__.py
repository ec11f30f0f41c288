"""Measures how well a model uses Live Smith's tools. See docs/evals.md."""

import argparse
import contextlib
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import fake_live
from LiveSmith.cli.install import place
from LiveSmith.host.paths import data_dir
from tests.evals import report
from tests.evals.runner import Relayed, Service, run
from tests.evals.scenario import SETS
from tests.evals.scenarios import SCENARIOS

KEY = "LIVESMITH_API_KEY"


def _parser():
    parser = argparse.ArgumentParser(prog="python -m tests.evals", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="scenarios to run; by default all")
    add("--set", choices=SETS)
    add("--shard", default="1/1", metavar="I/N", help="every Nth scenario, from the Ith")
    add("--list", action="store_true", help="name the scenarios, and run nothing")
    add("--merge", nargs="+", type=Path, metavar="FILE", help="join results files, and run nothing")
    add("--relay", type=Path, metavar="DIR", help="write each request to DIR, and wait for its reply there")
    add("--protocol", default="chat", choices=("chat", "responses", "anthropic"))
    add("--base-url", help=f"with --model, in place of the saved profile; the key is read from {KEY}")
    add("--model")
    add("--small", action="store_true", help="small-model mode")
    add("--max-output", type=int, metavar="TOKENS")
    add("--timeout", type=float, default=1800, metavar="SECONDS", help="for each scenario")
    add("--out", type=Path, default=Path("dist/evals.json"), help="results and transcripts (default: %(default)s)")
    return parser


def _chosen(options):
    if unknown := [name for name in options.names if name not in SCENARIOS]:
        raise ValueError(f"There is no scenario {', '.join(unknown)}. --list names them.")
    shard = re.fullmatch(r"(\d+)/(\d+)", options.shard)
    if not shard or not 1 <= int(shard[1]) <= int(shard[2]):
        raise ValueError("A shard is I/N with I from 1 to N, such as 2/3.")
    named = [SCENARIOS[name] for name in dict.fromkeys(options.names or SCENARIOS)]
    chosen = [each for each in named if options.set in (None, each.part)][int(shard[1]) - 1 :: int(shard[2])]
    if not chosen:
        raise ValueError("No scenario fits those names, that set and that shard.")
    return chosen


def _profile(options):
    if bool(options.base_url) != bool(options.model):
        raise ValueError("Give both --base-url and --model, or neither to use the saved profile.")
    if options.model:
        profile = {"protocol": options.protocol, "base_url": options.base_url, "model": options.model}
        profile |= {"api_key": os.environ.get(KEY, ""), "small": False}
    else:
        path = data_dir() / "settings.json"
        saved = json.loads(path.read_bytes()).get("profiles") if path.exists() else None
        if not saved:
            raise ValueError("No model is connected in Live Smith. Give --base-url and --model, or --relay.")
        if (profile := saved[0]).get("sign_in"):
            raise ValueError("A sign-in serves only the window. Give --base-url and --model, or --relay.")
    return profile | {name: value for name in ("small", "max_output") if (value := getattr(options, name))}


def _model(options, stack):
    if not options.relay:
        return Service(_profile(options), options.timeout)
    if options.out.resolve().is_relative_to(options.relay.resolve()):
        raise ValueError("--out must be outside the relay's folder, where the model could read it.")
    relay, done = stack.enter_context(fake_live.Relay(options.relay)), options.relay / "DONE"
    done.unlink(missing_ok=True)
    stack.callback(done.write_text, "There are no more requests.\n", encoding="utf-8")
    return Relayed(relay, options.small, options.timeout)


def _save(path, model, results):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"model": model, "results": results}, indent=1), encoding="utf-8")


def _run(options):
    chosen, results = _chosen(options), []
    with contextlib.ExitStack() as stack:
        model = _model(options, stack)
        label = model.profile["model"] + (" (small-model mode)" if model.profile.get("small") else "")
        # A copy, so that editing the source during a long run does not change what is measured.
        script = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "LiveSmith"
        place(script)
        live = stack.enter_context(fake_live.launch(script=script, pace="fast"))
        for scenario in chosen:
            results.append(run(scenario, live, model))
            _save(options.out, label, results)
            print(report.line(results[-1]), flush=True)
    return results


def _merge(options):
    files = [json.loads(path.read_bytes()) for path in options.merge]
    results = [result for file in files for result in file["results"]]
    names, models = [result["name"] for result in results], {file["model"] for file in files}
    if len(models) > 1 or len(set(names)) < len(names):
        raise ValueError("These are not shards of one run: they differ in model, or share a scenario.")
    _save(options.out, models.pop(), results)
    print(*map(report.line, results), sep="\n")
    return results


def main(arguments=None):
    options = _parser().parse_args(arguments)
    try:
        if options.list:
            return print(*(f"{each.name:<24} {each.part:<9} {each.words}" for each in _chosen(options)), sep="\n")
        results = _merge(options) if options.merge else _run(options)
    except (ValueError, OSError, fake_live.ApiError) as error:
        sys.exit(str(error))
    return print(f"\n{report.totals(results)}\nResults and transcripts: {options.out}")


if __name__ == "__main__":
    main()
