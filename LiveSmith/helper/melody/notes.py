"""Where a contour's notes begin: after a silence, at a dip in its level, or where it settles on another pitch."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .contour import FRAME, Contour, Series

Span = tuple[int, int]
"""Frames, from and up to."""

SHORTEST = 6
STEP_COST = 2.5
"""What a new note costs, in frames that are a semitone or more away from the old one."""
DIP = 4.5
"""dB under the level on both sides."""
ROUGH = 10
"""The dB that a whole loss of clarity counts as."""
OPENING = 8
"""dB in 50 ms that begin a note even with no dip before them."""
REMNANT = 14
APART = 9
"""Frames between attacks."""
REACH = 10
"""Frames within which a dip falls and rises again."""
ATTACK, LOUD = 9, 3
"""Frames that may pass before a note has a pitch, and the dB within which they are as loud as it."""
SCOOP = 15
"""Frames in which a singer finds the pitch after the sound has begun."""
DRIFT = 0.55
"""Semitones in 80 ms. A slower change is no new note."""
SWING = 13
"""Frames that half a cycle of vibrato lasts at most."""


@dataclass(frozen=True)
class Heard:
    start: float
    end: float
    pitch: int
    level: float


def cut_into_notes(contour: Contour) -> list[Heard]:
    pitch = _mended(contour)
    attacks = _attacks(contour)
    spans = [note for phrase in _runs(~np.isnan(pitch)) for note in _notes_of(pitch, attacks, phrase)]
    spans = [span for span in spans if not _is_remnant(contour.level, *span)]
    if not spans:
        return []
    centres = np.array([_centre(pitch[start:end]) for start, end in spans])
    tuned = np.rint(centres - _tuning(centres, np.array([end - start for start, end in spans])))
    return [
        Heard(round(start * FRAME, 3), round(end * FRAME, 3), int(number), float(contour.level[start:end].max()))
        for (start, end), number in zip(spans, tuned, strict=True)
    ]


def _runs(flags: np.ndarray) -> Iterator[Span]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _mended(contour: Contour) -> Series:
    """An attack, or one note ringing into the next, gives a wild pitch or none. Those frames are the next note's."""
    pitch = contour.pitch.copy()
    steps = np.flatnonzero(~(np.abs(np.diff(pitch)) < 3) & ~(np.isnan(pitch[1:]) & np.isnan(pitch[:-1]))) + 1
    for start, end in reversed(list(pairwise([0, *steps.tolist()]))):
        if np.isnan(pitch[start]):
            loud = contour.level[max(start, end - ATTACK) : end] > contour.level[end : end + SHORTEST].mean() - LOUD
            pitch[end - int(np.cumprod(loud[::-1]).sum()) : end] = pitch[end]
            # A rough voice loses its pitch for moments in the middle of a note.
            holds = end - start < SCOOP and np.ptp(contour.level[max(start - 1, 0) : end + 1]) < 2 * DIP
            if start and (holds or end - start <= 3) and abs(pitch[start - 1] - pitch[end]) < 2:
                pitch[start:end] = pitch[end]
        elif end - start <= ATTACK and abs(pitch[end - 1] - pitch[end]) > 10:
            continues = start > 0 and abs(pitch[start] - pitch[start - 1]) < 5
            pitch[start:end] = pitch[start:end] if continues else pitch[end]
    return pitch


def _attacks(contour: Contour) -> list[int]:
    """Where the sound rises fastest out of a dip, or a hummed consonant opens into a vowel."""
    sound = 0.7 * contour.level + 0.3 * np.maximum(contour.brightness, contour.level - 40)
    dip = np.minimum(*_slopes(sound, REACH))
    score = dip + np.minimum(ROUGH * np.minimum(*_slopes(contour.clarity, REACH)), dip)
    score = np.maximum(score, DIP * _slopes(sound, 5)[1] / OPENING)
    around = sliding_window_view(np.pad(score, SHORTEST), 2 * SHORTEST + 1).max(axis=1)
    climb = np.diff(sound, append=sound[-1])
    return [
        int(frame + climb[frame : frame + 6].argmax()) for frame in np.flatnonzero((score >= DIP) & (score == around))
    ]


def _slopes(series: Series, reach: int) -> tuple[Series, Series]:
    """How far each frame lies under the highest of those before it, and of those after."""
    peaks = sliding_window_view(np.pad(series, reach, mode="edge"), reach + 1).max(axis=1)
    return peaks[:-reach] - series, peaks[reach:] - series


def _notes_of(pitch: Series, attacks: list[int], phrase: Span) -> list[Span]:
    first, last = phrase
    if last - first < SHORTEST:
        return []
    cuts = [first]
    for attack in attacks:
        if cuts[-1] + APART <= attack <= last - SHORTEST:
            cuts.append(attack)
    notes = []
    for start, end in pairwise([*cuts, last]):
        part = pitch[start:end]
        edges = _without_glides(part, _without_vibrato(part, _plateaus(part)))
        notes += [(start + left, start + right) for left, right in pairwise(edges)]
    return notes


def _is_remnant(level: Series, start: int, end: int) -> bool:
    """A breath, a consonant or an echo: short, and far quieter than what is beside it."""
    return bool(
        end - start < SCOOP and np.median(level[start:end]) < level[max(start - 15, 0) : end + 15].max() - REMNANT
    )


def _plateaus(pitch: Series) -> list[int]:
    """The edges of the steps that fit best, at any tuning."""
    levels = np.unique(np.rint(pitch * 5)) / 5
    misfit = np.minimum((pitch[:, None] - levels) ** 2, 1)
    total, since = np.zeros(len(levels)), np.zeros(len(levels), int)
    starts = []
    for frame, row in enumerate(misfit):
        fresh = total.min() + STEP_COST
        since[total > fresh] = frame
        total = np.minimum(total, fresh) + row
        starts.append(int(since[total.argmin()]))
    edges = [len(pitch)]
    while edges[-1]:
        edges.append(starts[edges[-1] - 1])
    return edges[::-1]


def _without_vibrato(pitch: Series, edges: list[int]) -> list[int]:
    """Three or more short, narrow steps up and down in turn are one note."""
    centres = np.array([np.median(pitch[start:end]) for start, end in pairwise(edges)])
    steps, lengths = np.diff(centres), np.diff(edges)
    turns = (
        (steps[:-1] * steps[1:] < 0) & (np.maximum(abs(steps[:-1]), abs(steps[1:])) < 1.9) & (lengths[1:-1] <= SWING)
    )
    inside = {edges[index] for start, end in _runs(turns) if end - start > 1 for index in range(start + 1, end + 2)}
    return [edge for edge in edges if edge not in inside]


def _without_glides(pitch: Series, edges: list[int]) -> list[int]:
    """A slide or a scoop belongs to the note that it leads to, and a fall at the end to the note that it leaves."""
    kept: list[int] = []
    held = pitch[:0]
    for index, (start, end) in enumerate(pairwise(edges)):
        centre = _centre(pitch[start:end])
        steady = int((np.abs(pitch[start:end] - centre) < 0.35).sum())
        if steady < SHORTEST and end - start < SCOOP:
            continue
        if not kept and end - start < SCOOP and end < len(pitch):
            following = pitch[end : edges[index + 2]]
            if len(following) > end - start and abs(_centre(following) - centre) < 4:
                continue
        if kept and _is_same_note(held, pitch[start:end], float(np.ptp(pitch[max(start - 4, 0) : start + 4]))):
            kept.pop()
        kept.append(end)
        held = pitch[start:end]
    return [0, *(_departure(pitch, start, end) for start, end in pairwise([0, *kept[:-1]])), len(pitch)]


def _is_same_note(before: Series, after: Series, jump: float) -> bool:
    """A wavering pitch has to move further to be another note."""
    step = abs(np.median(before) - np.median(after))
    waver = min(np.median(np.abs(part - np.median(part))) for part in (before, after))
    return bool(step < 0.6 + waver or (step < 1.5 and jump < DRIFT))


def _departure(pitch: Series, start: int, end: int) -> int:
    """The steps meet halfway through a slide, which is heard from a little sooner."""
    direction = np.sign(np.median(pitch[end : end + SHORTEST]) - _centre(pitch[start:end]))
    edge = end
    while edge > max(end - 3, start + SHORTEST) and (pitch[edge - 1] - pitch[edge - 2]) * direction > 0.08:
        edge -= 1
    return edge


def _centre(pitch: Series) -> float:
    """The mean of the frames near the middle pitch. A note is often scooped into, so its start counts less."""
    body = pitch[len(pitch) // 3 :]
    return float(body[np.abs(body - np.sort(body)[len(body) // 2]) < 1.2].mean())


def _tuning(centres: Series, lengths: np.ndarray) -> float:
    """Semitones by which all notes are off alike. Notes that are each off in their own way are simply rounded."""
    mean = np.average(np.exp(2j * np.pi * centres), weights=np.minimum(lengths, 50))
    return float(np.angle(mean) / (2 * np.pi)) if len(centres) >= 6 and abs(mean) > 0.7 else 0.0
