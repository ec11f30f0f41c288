"""Real files go into Live and out through the writer, and symusic, a reader written in C++, says what is in them."""

import importlib
import subprocess
import sys
from collections import Counter

import pytest

from LiveSmith.music.notes import Note, settle
from LiveSmith.music.smf import Track, read_midi, write_midi
from tests.shared_data import shared

pytestmark = [pytest.mark.outside, pytest.mark.timeout(1800)]

JUDGE = ["symusic==0.6.0", "platformdirs==4.16.0", "pySmartDL==1.3.4"]
FOLDERS = {"smf": 54, "drums": 20, "chords": 299}
MISSED = {"076.mid": 1, "084.mid": 1, "086.mid": 1, "088.mid": 1, "test-running-status-sysex.mid": 4}
"""The judge drops a note that has no note-off, and loses the running status in the middle of that last scale."""


@pytest.fixture(scope="module")
def judge(request):
    folder = request.config.cache.mkdir("symusic")
    if not (folder / "symusic").exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder, *JUDGE], check=True
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        symusic = importlib.import_module("symusic")

    def notes(data):
        """A note of no length is one tick long to us."""
        score = symusic.Score.from_midi(data)
        tick = score.ticks_per_quarter
        found = (note for track in score.tracks for note in track.notes)
        return [Note(note.pitch, note.time / tick, max(1, note.duration) / tick, note.velocity) for note in found]

    return notes


def files(folder):
    found = [path for path in sorted(shared(folder).glob("*.mid")) if path.stat().st_size]
    assert len(found) == FOLDERS[folder]
    return found


def ticks(notes):
    return sorted((note.pitch, round(note.start * 960), round(note.end * 960), note.velocity) for note in notes)


@pytest.mark.parametrize("folder", FOLDERS)
def test_reading_and_writing_keep_every_note(judge, folder):
    for path in files(folder):
        truth, midi = ticks(judge(path.read_bytes())), read_midi(path.read_bytes())
        tracks = [Track(part.name, part.notes(), part.channel) for part in midi.parts]
        ours = ticks(note for track in tracks for note in track.notes)
        assert not Counter(truth) - Counter(ours), path.name
        assert len(ours) - len(truth) == MISSED.get(path.name, 0), path.name
        assert ticks(judge(write_midi(tracks, midi.tempo, midi.meter))) == ours, path.name


@pytest.mark.parametrize("folder", FOLDERS)
def test_live_gets_every_note_that_it_can_hold(judge, folder, studio):
    for path in files(folder):
        parts, first = read_midi(path.read_bytes()).parts, len(studio.song.tracks)
        if not parts:
            continue
        studio.add_midi(path)
        for part, track in zip(parts, list(studio.song.tracks)[first:], strict=True):
            held = track.arrangement_clips[0].get_all_notes_extended()
            written = write_midi([Track("", [Note(n.pitch, n.start_time, n.duration, n.velocity) for n in held])])
            assert ticks(judge(written)) == ticks(settle(sorted(part.notes(), key=lambda n: n.duration))), path.name
        studio.revert()
