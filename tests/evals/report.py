"""Results as lines of text."""

from statistics import median

from tests.evals.scenario import SETS


def line(result):
    used = result["tokens"]
    verdict = "pass" if result["passed"] else "FAIL"
    notes = [result["reason"]] if result["reason"] else []
    notes += [f"failed call: {text}" for text in result["failed_calls"]]
    notes += [f"fault in Live Smith: {text}" for text in result["faults"]]
    if result["undos"] not in (0, 1):
        notes.append(f"presses of Undo to restore the Set: {result['undos']}, for {result['plans']} plan(s)")
    head = f"{verdict} {result['name']:<24} {result['calls']:>2} calls {used['input']:>7,} in {used['output']:>6,} out"
    return "\n".join([head, *("       " + " ".join(note.split()) for note in notes)])


def totals(results):
    groups = {name: [result for result in results if result["set"] == name] for name in SETS} | {"all": results}
    return "\n".join(_total(name, group) for name, group in groups.items() if group)


def _total(name, results):
    passed, calls = sum(result["passed"] for result in results), [result["calls"] for result in results]
    sent, received = (sum(result["tokens"][side] for result in results) for side in ("input", "output"))
    return (
        f"{name}: {passed} of {len(results)} passed ({passed / len(results):.0%}); {sum(calls)} model calls, median "
        f"{median(calls):g}; tokens {sent:,} in, {received:,} out; "
        f"{sum(len(result['failed_calls']) for result in results)} failed tool calls"
    )
