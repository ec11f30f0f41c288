"""Keys, chords and the parts made from them. Each `*_steps` is its namesake as a generator that can be paused."""

from .chords import Chord, parse_chord
from .detection import detect_chords, detect_chords_steps
from .evidence import (
    Evidence,
    Status,
    combine_evidence,
    format_evidence,
    passage_evidence,
    passage_evidence_steps,
    tonal_evidence,
    tonal_evidence_steps,
)
from .keys import RankedKey, rank_keys, rank_keys_steps
from .numerals import roman_numeral
from .parts import generate_part, generate_part_steps
from .passage import PlacedClip, unroll, unroll_steps
from .progression import Span, format_progression, format_progression_steps, parse_progression, parse_progression_steps
from .reharmony import Alternative, reharmonise, reharmonise_steps
from .scales import Key, parse_key

__all__ = [
    "Alternative",
    "Chord",
    "Evidence",
    "Key",
    "PlacedClip",
    "RankedKey",
    "Span",
    "Status",
    "combine_evidence",
    "detect_chords",
    "detect_chords_steps",
    "format_evidence",
    "format_progression",
    "format_progression_steps",
    "generate_part",
    "generate_part_steps",
    "parse_chord",
    "parse_key",
    "parse_progression",
    "parse_progression_steps",
    "passage_evidence",
    "passage_evidence_steps",
    "rank_keys",
    "rank_keys_steps",
    "reharmonise",
    "reharmonise_steps",
    "roman_numeral",
    "tonal_evidence",
    "tonal_evidence_steps",
    "unroll",
    "unroll_steps",
]
