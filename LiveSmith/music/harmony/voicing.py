"""Voicings in the common styles, chosen so that the voices move as little as they can."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from ..notes import MusicError, pitch_name
from .choices import choose
from .chords import Chord
from .steps import Steps, at_once

Voicing = tuple[int, ...]  # rising pitches
CENTRES = range(36, 97)
_REACH = 9  # semitones that a voicing's average may lie from the centre
_PULL = 0.35  # towards the centre, so that a long progression does not drift


def _rotations(intervals: Sequence[int]) -> Iterator[Voicing]:
    """Each way to pack the tones inside an octave."""
    tones = sorted({interval % 12 for interval in intervals})
    return (tuple(tones[turn:] + [tone + 12 for tone in tones[:turn]]) for turn in range(len(tones)))


def _third(chord: Chord) -> int:
    return chord.interval(3, 4, 2, 5) or 0


def _guide_tones(chord: Chord) -> list[int]:
    return [_third(chord), chord.interval(7, 6, 5) or 0]


def _four_voices(chord: Chord) -> Iterator[Voicing]:
    tones = list(chord.intervals)
    for spare in (7, 0, 14):
        if len(tones) > 4 and spare in tones:
            tones.remove(spare)
    for shape in _rotations(tones):
        yield shape if len(shape) > 3 else (*shape, *(tone + 12 for tone in shape))[:4]


def _dropped(voice: int) -> Callable[[Chord], Iterator[Voicing]]:
    def shapes(chord: Chord) -> Iterator[Voicing]:
        for shape in _four_voices(chord):
            yield tuple(sorted({tone - 12 * (place == len(shape) - voice) for place, tone in enumerate(shape)}))

    return shapes


def _over_root(upper: Sequence[int], floor: Voicing = (0,)) -> Iterator[Voicing]:
    for shape in _rotations(upper):
        lift = 12 if shape[0] < floor[-1] + 2 else 0
        yield floor + tuple(tone + lift for tone in shape)


def _open(chord: Chord) -> Iterator[Voicing]:
    fifth = chord.interval(5)
    upper = [interval for interval in chord.intervals if len(chord.tones) < 4 or interval not in (0, fifth)]
    return _over_root(upper, (0, fifth) if fifth else (0, 12))


def _rootless(chord: Chord) -> Iterator[Voicing]:
    """The root is left to the bass; a seventh chord takes its ninth instead, or its eleventh if it is diminished."""
    tones = [interval for interval in chord.intervals if interval] or [7]
    if len(tones) == 3 and chord.interval(7, 6) and not chord.interval(9, 2):
        tones.append(17 if chord.interval(5) == 6 else 14)
    if len(tones) > 4 and 7 in tones:
        tones.remove(7)
    shapes = list(_rotations(tones))
    return iter([shape for shape in shapes if shape[0] % 12 in _guide_tones(chord)] or shapes)


# Each gives shapes in semitones from the root, and says whether a slash bass is put beneath them.
VOICINGS: dict[str, tuple[Callable[[Chord], Iterator[Voicing]], bool]] = {
    "close": (lambda chord: _rotations(chord.intervals), True),
    "open": (_open, True),
    "pad": (_open, True),
    "triad": (lambda chord: _rotations([0, _third(chord), chord.interval(5) or 0]), True),
    "shell": (lambda chord: _over_root(_guide_tones(chord)), True),
    "rootless": (_rootless, False),
    "drop-2": (_dropped(2), True),
    "drop-3": (_dropped(3), True),
    "guide tones": (lambda chord: _rotations(_guide_tones(chord)), False),
}


def voice_chords_steps(chords: Sequence[Chord], style: str = "close", around: int = 60) -> Steps[list[Voicing]]:
    """The smoothest path through the whole progression, rather than the nearest voicing at each change."""
    choose(style, VOICINGS, "a voicing style")
    if around not in CENTRES:
        raise MusicError(f"Chords can be centred from {pitch_name(CENTRES[0])} to {pitch_name(CENTRES[-1])}.")
    costs: dict[Voicing, float] = {(): 0}
    routes: list[dict[Voicing, Voicing]] = []
    for chord in chords:
        reached, route = {}, {}
        for voicing, cost in _candidates(chord, style, around):
            moved, route[voicing] = min((total + _motion(last, voicing), last) for last, total in costs.items())
            reached[voicing] = moved + cost
        costs = reached
        routes.append(route)
        yield
    path = [min(costs, key=costs.__getitem__)]
    for route in reversed(routes):
        path.append(route[path[-1]])
    return path[-2::-1]


voice_chords = at_once(voice_chords_steps)


@lru_cache(maxsize=256)
def _candidates(chord: Chord, style: str, around: int) -> list[tuple[Voicing, float]]:
    shapes, takes_bass = choose(style, VOICINGS, "a voicing style")
    found = []
    for shape in shapes(chord):
        pitches = [chord.root + tone for tone in shape]
        if takes_bass and chord.bass != chord.root and pitches[0] % 12 != chord.bass:
            pitches.insert(0, pitches[0] - (pitches[0] - chord.bass) % 12)
        offset = sum(pitches) / len(pitches) - around
        for shift in range(-24, 121, 12):
            if abs(offset + shift) <= _REACH:
                voicing = tuple(pitch + shift for pitch in pitches)
                found.append((voicing, _PULL * (offset + shift) ** 2 + _roughness(voicing)))
    return found


def _roughness(voicing: Voicing) -> float:
    """Close notes are muddy low down, a semitone hides the top note, and a minor ninth grates."""
    muddy = sum(max(0, 48 - low) for low, high in pairwise(voicing) if high - low < 5)
    grating = sum(high - low == 13 for low, high in combinations(voicing, 2))
    return 2 * muddy + 6 * grating + 4 * (len(voicing) > 1 and voicing[-1] - voicing[-2] == 1)


def _motion(before: Voicing, after: Voicing) -> float:
    """Squared, so that one leap costs more than several steps."""
    if len(before) == len(after):
        return sum((old - new) ** 2 for old, new in zip(before, after, strict=True))
    more, fewer = (before, after) if len(before) > len(after) else (after, before)
    return sum(min((pitch - other) ** 2 for other in fewer) for pitch in more) if fewer else 0
