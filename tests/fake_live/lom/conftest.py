import pytest

from fake_live.lom import World
from fake_live.lom.audio_files import write_silence
from fake_live.lom.track import Kind


def small_set(world):
    for _ in range(3):
        world.set.add_scene()
    for kind in (Kind.MIDI, Kind.MIDI, Kind.AUDIO, Kind.AUDIO):
        world.set.add_track(kind)
    world.set.add_track(Kind.RETURN, title="Reverb")


@pytest.fixture
def make_world():
    def make(*arguments, **quirks):
        world = World(*arguments, **quirks)
        world.open(small_set)
        return world

    return make


@pytest.fixture
def world(request, make_world):
    """Parametrise it indirectly with a dictionary of arguments for another Live."""
    return make_world(**getattr(request, "param", {}))


@pytest.fixture
def live(world):
    return world.module


@pytest.fixture
def song(world):
    return world.song


@pytest.fixture
def tick(world):
    return lambda seconds=0.01: world.advance(seconds)


@pytest.fixture
def midi(song):
    return song.tracks[0]


@pytest.fixture
def audio(song):
    return song.tracks[2]


@pytest.fixture
def clip(midi):
    return midi.clip_slots[0].create_clip(4)


@pytest.fixture
def add(live):
    def add(clip, *notes):
        return list(clip.add_new_notes(tuple(live.Clip.MidiNoteSpecification(*note) for note in notes)))

    return add


@pytest.fixture
def wav(tmp_path):
    """Two seconds, so four beats."""
    return write_silence(tmp_path / "loop.wav", 2).path


@pytest.fixture
def sample(audio, wav, tick):
    sample = audio.clip_slots[0].create_audio_clip(wav)
    sample.warping = True
    tick()
    return sample
