"""Finding a Drum Rack's pads by the names that people give them."""

import re
from collections.abc import Mapping

from .notes import PITCHES, MusicError, as_typed, parse_pitch, pitch_name, quote

Pads = Mapping[int, str]

_PINNED = re.compile(r"(\S+) \(.*\)")
_ALIASES = {
    word: meaning.split()
    for meaning, words in {
        "hat": "hihat hihats hats hh",
        "closed hat": "ch chh closedhat closedhihat",
        "open hat": "oh ohh openhat openhihat",
        "kick": "bd kik bassdrum kickdrum",
        "snare": "sd snr snaredrum",
        "clap": "cp clp handclap",
        "rim": "rimshot rs",
        "low": "lo",
        "high": "hi",
    }.items()
    for word in words.split()
}
# Only ever offered as a hint: many kits are not in this order.
_GENERAL_MIDI = {
    36: "Kick",
    37: "Rim",
    38: "Snare",
    39: "Clap",
    42: "Closed Hat",
    46: "Open Hat",
    49: "Crash",
    51: "Ride",
}


class AnyPads(dict[int, str]):
    """Stands in for a kit that is not loaded yet: each new name takes the next free pitch from C1."""

    def add(self, name: str) -> int:
        pitch = next((pitch for pitch in PITCHES[36:] if pitch not in self), None)
        if pitch is None:
            raise MusicError(f"No pad is left for {quote(name)}. Use fewer names.")
        self[pitch] = name
        return pitch


def find_pads(name: str, pads: Pads | None) -> list[int]:
    """Every pitch that a name fits: a note, a pad's whole name, or else words of it ("hats" fits open and closed)."""
    name = _tidy(name).strip("\"'")
    pads = {} if pads is None else pads
    if (pinned := _PINNED.fullmatch(name)) and (note := _note(pinned[1])):
        return note
    exact = [pitch for pitch, pad in pads.items() if _tidy(pad).casefold() == name.casefold()]
    if found := sorted({*exact, *_note(name)}):
        return found
    if isinstance(pads, AnyPads):
        return [pads.add(name)]
    wanted = _words(name)
    named = {pitch: _words(_tidy(pad)) for pitch, pad in pads.items()}
    found = [pitch for pitch, words in named.items() if wanted and wanted <= words]
    if not found and pads:
        raise MusicError(f"No pad is called {quote(name)}. The pads are {_listed(pads, sorted(pads))}.")
    if not found:
        usual = [pitch_name(pitch) for pitch, pad in _GENERAL_MIDI.items() if wanted & _words(pad)]
        hint = f" (General MIDI has it on {' or '.join(usual)})" if usual else ", such as C1"
        raise MusicError(f"{quote(name)} is not a note, and there are no named pads here. Use a note's name{hint}.")
    return sorted(found)


def find_pad(name: str, pads: Pads | None) -> int:
    found = find_pads(name, pads)
    if len(found) > 1:
        raise MusicError(f"{quote(name)} fits several pads. Write one of {_listed(pads or {}, found)}.")
    return found[0]


def pad_label(pitch: int, pads: Pads | None) -> str:
    """A name that finds this pitch alone and cannot be mistaken for notation; failing that, `C1 (name)`."""
    name = _tidy((pads or {}).get(pitch, ""))
    plain = " ".join(re.sub(r"[|;:\\\"']|//|(?<!\S)#", " ", name).split())
    label = plain or pitch_name(pitch)
    try:
        if plain == name and not label.lower().startswith(("repeat", "copy")) and find_pads(label, pads) == [pitch]:
            return label
    except MusicError:
        pass
    return f"{pitch_name(pitch)} ({plain or 'no name'})"


def _tidy(name: str) -> str:
    return " ".join(as_typed(name).split())


def _note(word: str) -> list[int]:
    try:
        return [] if word.isdigit() else [parse_pitch(word)]
    except MusicError:
        return []


def _words(name: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    spaced = re.sub(r"bass[ _-]drum", "kick", re.sub(r"hi(gh)?[ _-]hat", "hat", spaced))
    words = re.findall(r"\d+|[^\W\d_]+", spaced)
    return {meaning.removesuffix("s") or meaning for word in words for meaning in _ALIASES.get(word, [word])}


def _listed(pads: Pads, pitches: list[int]) -> str:
    return ", ".join(pad_label(pitch, pads) for pitch in pitches)
