"""The 24 major and minor keys, ranked by a part's notes, chords and cadences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import mul

from ..notes import Note
from ..time import Meter, bar_length
from . import weights
from .beats import MAX_BEATS, SLACK, pulse
from .detection import detect_chords_steps
from .scales import Key
from .steps import Steps, at_once, audible, batches

# Each is a weight for every pitch class; chords count towards their roots. Over a whole song the notes alone tell the
# key best, while a loop has too few and needs the rest, so the first profile takes over as a part has more to say.
_CHORD_PROFILES = ("major", "minor", "to major", "to minor")
PROFILES = ("song", "notes", "outer notes", "first chord", "last chord", *_CHORD_PROFILES)
_LOOP_BARS, _SONG_BARS = 12, 24


@dataclass(frozen=True)
class RankedKey:
    tonic: int
    mode: str
    confidence: float  # The 24 sum to 1.

    @property
    def key(self) -> Key:
        return Key(self.tonic, self.mode)


def rank_keys_steps(notes: Iterable[Note], meter: Meter = (4, 4)) -> Steps[list[RankedKey]]:
    """Best first; empty when no note sounds. It assumes one key throughout."""
    profiles = yield from key_profiles(notes, meter)
    if not any(map(any, profiles)):
        return []
    odds = {}
    for tonic in range(12):
        turned = [profile[tonic:] + profile[:tonic] for profile in profiles]
        for mode in ("major", "minor"):
            rows = (weights.KEY_PROFILES[mode, name] for name in PROFILES)
            odds[tonic, mode] = math.exp(sum(sum(map(mul, *pair)) for pair in zip(rows, turned, strict=True)))
    total = sum(odds.values())
    return sorted((RankedKey(*key, odd / total) for key, odd in odds.items()), key=lambda key: -key.confidence)


rank_keys = at_once(rank_keys_steps)


def key_profiles(notes: Iterable[Note], meter: Meter) -> Steps[list[list[float]]]:
    sounding = yield from audible(notes)
    profiles = {name: [0.0] * 12 for name in PROFILES}
    if not sounding:
        return list(profiles.values())
    for batch in batches(sounding, 1000):
        for note in batch:
            profiles["notes"][note.pitch % 12] += note.duration
        yield
    profiles["song"] = profiles["notes"]
    for edge in (sounding[:12], sounding[:-13:-1]):
        profiles["outer notes"][min(note.pitch for note in edge if abs(note.start - edge[0].start) < SLACK) % 12] += 1
    songlike = yield from _songlike(sounding, meter)
    spans = (yield from detect_chords_steps(sounding, meter)) if songlike < 1 else []
    for index, span in enumerate(spans):
        kind = "minor" if span.chord.interval(3) == 3 else "major"
        profiles[kind][span.root] += span.end - span.start
        if index and (span.root - spans[index - 1].root) % 12 == 5:
            profiles[f"to {kind}"][span.root] += span.end - span.start
    if spans:
        profiles["first chord"][spans[0].root] = profiles["last chord"][spans[-1].root] = 1
    totals = {name: sum(profile) for name, profile in profiles.items()}
    totals |= dict.fromkeys(_CHORD_PROFILES, totals["major"] + totals["minor"])
    shares = dict.fromkeys(PROFILES, 1 - songlike) | {"song": songlike}
    return [[shares[name] * math.sqrt(value / (totals[name] or 1)) for value in profiles[name]] for name in PROFILES]


def _songlike(notes: Sequence[Note], meter: Meter) -> Steps[float]:
    """From 0 for a loop to 1 for a song. Only bars that differ count, so repeating a loop does not change its key."""
    bar = bar_length(meter)
    pitches: dict[float, int] = defaultdict(int)
    end = notes[0].end
    for batch in batches(notes, 1000):
        for note in batch:
            pitches[(note.start + SLACK) // bar] |= 1 << note.pitch
            end = max(end, note.end)
        yield
    if end - notes[0].start > (MAX_BEATS - 2) * min(1, pulse(meter)):
        return 1  # too long to find chords in
    return min(1, max(0, (len(set(pitches.values())) - _LOOP_BARS) / (_SONG_BARS - _LOOP_BARS)))
