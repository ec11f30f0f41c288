"""What differs from one Live to the next, or from one report about Live to the next."""

from dataclasses import dataclass
from enum import Enum
from math import inf


@dataclass(frozen=True)
class Quirks:
    """Each default is the reading that is harder on a script."""

    any_thread: bool = False
    """Let other threads use the API, as some published scripts do."""
    renames_join_undo: bool = False
    """A track's rename belongs to the open undo step, instead of making a late one of its own."""
    parameters_join_open_undo: bool = False
    """A parameter write joins an undo step that is still open on the next tick."""
    undo_pairs_stay_apart: bool = False
    """Several begin/end pairs in one callback make a step each, instead of merging."""
    prompt_rename_listeners: bool = False
    """A name's listeners fire during the write, instead of on the next tick."""
    prompt_arming: bool = False
    """Arming and monitoring read back at once."""
    auto_arm: bool = True
    """A track arms itself, and disarms the others, when it gets its first instrument."""
    default_track_effect: str = ""
    """An audio effect, such as "Utility", that the user's default tracks hold, so that no new track is empty."""
    only_leading_hash: bool = False
    """Only a `#` that begins a track's new name becomes its number, so "F# Bass" stays as written."""
    note_lists: bool = False
    """add_new_notes takes a list as well as a tuple."""
    legacy_note_dialog: bool = True
    """remove_notes and replace_selected_notes leave a warning dialog open."""
    split_keeps_tail: bool = False
    """A clip that lands inside a longer one splits it, instead of discarding its tail."""
    envelope_on_copy: bool = False
    """A Session clip's envelopes stay on its Arrangement copy, instead of being printed to the track."""
    continue_from_seek: bool = False
    """continue_playing starts from a seek made while stopped, instead of where playback ended."""
    cue_grid: float = 1.0
    """The Arrangement grid, in beats, that a new locator snaps to; 0 for none."""
    cue_at_insert_marker: bool = False
    """set_or_delete_cue acts at the start marker. Only one report says so, and it rules out the usual way."""
    imports_warped: bool = False
    """An audio file arrives warped and looped."""
    routing_delay: float = 0.0
    """Seconds, beyond the next tick, before a new track's routing is known."""
    audio_device: bool = True
    """Live has an audio interface, so `Ext. In` exists."""
    conversion_seconds: float = 5.0
    """How long audio_to_midi_clip takes."""
    records_wav: bool = False
    """Recordings are WAV files instead of AIFF."""
    plugin_seconds: float = 1.0
    """How long a plug-in or Max device takes to appear after load_item."""
    browser_reads: float = 450
    """This many reads of browser items in one callback crash Live. Another report walked 48,000 items: give inf."""
    sounds_listable: bool = False
    """Listing the browser's `sounds` does not crash 12.4."""
    browser_keeps_parents: bool = False
    """A browser item can be opened after the script has let go of the folder it is in."""
    browser_language: str = "en"
    """The language of the browser's folder names: "en" or "de"."""
    installation: int = 0
    """Each number stands for another computer, where the same browser items have other URIs."""


class Edition(Enum):
    """The most tracks, return tracks and scenes."""

    LITE = ("Lite", 8, 2, 16)
    INTRO = ("Intro", 16, 2, 16)
    STANDARD = ("Standard", inf, 12, inf)
    SUITE = ("Suite", inf, 12, inf)

    def __init__(self, variant: str, tracks: float, returns: int, scenes: float) -> None:
        self.variant, self.tracks, self.returns, self.scenes = variant, tracks, returns, scenes


EDITIONS = tuple(edition.name.lower() for edition in Edition)
