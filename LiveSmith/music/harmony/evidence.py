"""Tonal evidence: which pitch classes are stored, and which diatonic scales hold them. It never names the key."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from ..notes import EPSILON, Note
from .passage import PlacedClip, check_range, unroll_steps
from .scales import DIATONIC_MODES, Key
from .steps import Steps, at_once, batches

MAX_STORED_NOTES = 4096
SHOWN_GROUPS = 3
_FEWEST_CLASSES = 3


class Status(Enum):
    """The last four are for whoever reads the Set to give, as `Evidence(Status.DRUMS)`."""

    MEASURED = "measured"
    INSUFFICIENT = "insufficient: fewer than three pitch classes"
    TOO_MANY_NOTES = f"none: the clip stores more than {MAX_STORED_NOTES} notes, and is not sampled"
    AUDIO = "none: an audio clip"
    DRUMS = "none: a Drum Rack plays it"
    RECORDING = "none: the clip is recording"
    NO_CLIP = "none: no clip is displayed"


@dataclass(frozen=True)
class Fit:
    """`support` is the share of the measured duration inside a scale. It is no probability of being in that key."""

    key: Key
    support: float
    outside: tuple[int, ...]  # pitch classes heard that the scale lacks
    unheard: tuple[int, ...]  # the scale's pitch classes that were not heard, and so leave it in doubt

    @property
    def relatives(self) -> tuple[Key, ...]:
        """The keys and modes with the same seven notes, major first; none if the scale is not diatonic."""
        if self.key.mode not in DIATONIC_MODES:
            return ()
        major = self.key.tonic - DIATONIC_MODES[self.key.mode]
        return tuple(Key((major + offset) % 12, mode) for mode, offset in DIATONIC_MODES.items())


@dataclass(frozen=True)
class Evidence:
    status: Status
    durations: tuple[float, ...] = (0.0,) * 12  # beats, by pitch class
    configured: Fit | None = None
    groups: tuple[Fit, ...] = ()
    tied_best_group_count: int = 0
    candidates_truncated: bool = False  # A group that is not shown fits as well as one that is.


def tonal_evidence_steps(
    notes: Sequence[Note], start: float, end: float, configured: Key | None = None
) -> Steps[Evidence]:
    """Evidence from a clip's stored notes between its loop_start and loop_end, which are its bounds when unlooped."""
    check_range(start, end)
    if len(notes) > MAX_STORED_NOTES:
        return Evidence(Status.TOO_MANY_NOTES)
    return _weigh((yield from _durations(notes, start, end)), configured)


def passage_evidence_steps(
    clips: Sequence[PlacedClip], start: float, end: float, configured: Key | None = None
) -> Steps[Evidence]:
    """Evidence from one track's Arrangement clips, each loop counted as often as it plays."""
    if any(len(clip.notes) > MAX_STORED_NOTES for clip in clips if clip.start_time < end and clip.end_time > start):
        return Evidence(Status.TOO_MANY_NOTES)
    notes = yield from unroll_steps(clips, start, end)
    return _weigh((yield from _durations(notes, start, end)), configured)


tonal_evidence = at_once(tonal_evidence_steps)
passage_evidence = at_once(passage_evidence_steps)


def combine_evidence(parts: Iterable[Evidence], configured: Key | None = None) -> Evidence:
    """A part that is insufficient alone still counts; one with no evidence adds nothing."""
    durations = [part.durations for part in parts]
    return _weigh([sum(part[index] for part in durations) for index in range(12)], configured)


def format_evidence(evidence: Evidence) -> str:
    """Lines for a model or a person, worded so that neither takes a fit or Live's setting for the key."""
    lines = [f"Tonal evidence: {evidence.status.value}"]
    if any(evidence.durations):
        speller = evidence.groups[0].key if evidence.groups else Key(0)
        heard = (
            f"{speller.spell(index)} {round(beats, 2):g}" for index, beats in enumerate(evidence.durations) if beats
        )
        lines.append(f"Beats by pitch class: {', '.join(heard)}")
    if evidence.configured:
        lines.append(
            f"Live's scale setting (not a detected key), {evidence.configured.key}: {_fit(evidence.configured)}"
        )
    lines += [f"{' = '.join(map(str, group.relatives))}: {_fit(group)}" for group in evidence.groups]
    if evidence.groups:
        tied = evidence.tied_best_group_count
        lines.append(
            (f"{tied} groups tie for best. " if tied > 1 else "")
            + ("Others that fit as well as one shown are left out. " if evidence.candidates_truncated else "")
            + "These are shares of note duration; they confirm no key."
        )
    return "\n".join(lines)


def _fit(fit: Fit) -> str:
    text = f"{min(fit.support, 0.99) if fit.outside else 1:.0%} inside"
    for label, classes in (("outside", fit.outside), ("not heard", fit.unheard)):
        if classes:
            text += f"; {label} {' '.join(map(fit.key.spell, classes))}"
    return text


def _durations(notes: Sequence[Note], start: float, end: float) -> Steps[list[float]]:
    durations = [0.0] * 12
    for batch in batches(notes, 1000):
        for note in batch:
            if not note.mute and (inside := min(end, note.end) - max(start, note.start)) > EPSILON:
                durations[note.pitch % 12] += inside
        yield
    return durations


def _weigh(durations: Sequence[float], configured: Key | None) -> Evidence:
    heard = {index for index, beats in enumerate(durations) if beats}

    def fit(key: Key) -> Fit:
        outside = sorted(heard - key.pitch_classes)
        support = round(1 - sum(durations[index] for index in outside) / sum(durations), 6)
        return Fit(key, support, tuple(outside), tuple(sorted(key.pitch_classes - heard)))

    setting = fit(configured) if configured and heard else None
    if len(heard) < _FEWEST_CLASSES:
        return Evidence(Status.INSUFFICIENT, tuple(durations), setting)
    groups = sorted((fit(Key(tonic)) for tonic in range(12)), key=lambda group: -group.support)
    tied = sum(group.support == groups[0].support for group in groups)
    truncated = groups[SHOWN_GROUPS].support == groups[SHOWN_GROUPS - 1].support
    return Evidence(Status.MEASURED, tuple(durations), setting, tuple(groups[:SHOWN_GROUPS]), tied, truncated)
