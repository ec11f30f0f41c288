"""Which of a device's parameters a name means. Nobody can see a new device's names, so near ones must work."""

import functools
import re

from .names import fold
from .nodes import Node

_SPELLINGS = {
    r"\bside ?chain|\bsc\b": "s c",
    r"\b(low|lo) ?pass": "lp",
    r"\b(high|hi) ?pass": "hp",
    r"\bflt\b": "filter",
    r"\bamt\b": "amount",
    r"\benvelope\b": "env",
    r"\b(enabled?|active)\b": "on",
    r"\bleft\b": "l",
    r"\bright\b": "r",
    r"\bhi\b": "high",
    r"\blo\b": "low",
    r"\bband (?=\d)": "",
}
_OTHERWISE = {
    "mix|wet|wet dry|wet mix|dry wet mix": ("dry wet",),
    "cutoff|filter cutoff|filter freq|filter frequency|cutoff frequency": (
        "filter freq", "lp freq", "filter 1 freq", "f 1 freq", "freq",
    ),
    "resonance|filter resonance|filter res": ("filter res", "lp res", "filter 1 res", "f 1 res", "res"),
    "gain|output|output gain|volume|level": ("output", "output gain", "volume", "gain", "input gain"),
    "on|power": ("device on",),
    "makeup gain": ("makeup", "output"),
    "input gain": ("gain",),
    "pan": ("balance", "panorama"),
    "decay time|reverb time|time": ("decay",),
    "attack time": ("attack",),
    "release time": ("release",),
    "delay time": ("l time",),
    "rate": ("synced rate", "freq"),
    "predelay|pre delay": ("p dly time",),
    **{
        f"{stage}|amp {stage}": (f"amp {stage}", f"ve {stage}", f"ae {stage}", f"aeg 1 {stage}", f"env 1 {stage}")
        for stage in ("attack", "decay", "sustain", "release")
    },
    **{f"{band} q|{band} q a": (f"{band} resonance",) for band in range(1, 9)},
    **{f"{band} resonance|{band} resonance a": (f"{band} q",) for band in range(1, 9)},
}  # fmt: skip
"""What producers say, and what devices and versions of Live call it, the likeliest first."""


def _words(name: str) -> list[str]:
    text = " ".join(re.findall(r"\d+|[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    return text.split()


def _same_word(one: str, other: str) -> bool:
    """Live abbreviates, so Freq stands for Frequency."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= 3 and short.isalpha() and long.startswith(short))


def near_parameters(device: Node, name: str) -> list[Node]:
    """Several, if the name does not tell them apart."""
    have = {parameter: _known_words(parameter.name) for parameter in device.children("parameters")}
    wanted = _words(name)
    if not wanted:
        return []
    if found := _called(have, wanted):
        return found
    others = [each for said, names in _OTHERWISE.items() if " ".join(wanted) in said.split("|") for each in names]
    for other in others:
        if len(found := _called(have, other.split())) == 1:
            return found
    found = _containing(have, wanted)
    for other in [] if found else others:
        if len(instead := _containing(have, other.split())) == 1:
            return instead
    return found


_known_words = functools.lru_cache(maxsize=2000)(_words)


def _called(have: dict[Node, list[str]], wanted: list[str]) -> list[Node]:
    """The whole name, however it is spaced, ordered or abbreviated."""
    run_together = [parameter for parameter, words in have.items() if "".join(words) == "".join(wanted)]
    return run_together or [parameter for parameter in _containing(have, wanted) if len(have[parameter]) == len(wanted)]


def _containing(have: dict[Node, list[str]], wanted: list[str]) -> list[Node]:
    found = [
        parameter
        for parameter, words in have.items()
        if all(any(_same_word(one, other) for other in words) for one in wanted)
    ]
    # EQ Eight's B side is heard only in its L/R and M/S modes.
    names = {parameter.name for parameter in found}
    found = [each for each in found if not (each.name.endswith(" B") and f"{each.name[:-1]}A" in names)]
    return [each for each in found if not each.name.startswith("S/C")] or found
