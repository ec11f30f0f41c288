"""Audio to measure."""

import numpy as np
import soundfile


def tone(decibels, seconds, rate=48000, hertz=1000, channels=2, phase=0.0):
    wave = 10 ** (decibels / 20) * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate + phase)
    return np.tile(wave[:, None], channels).astype(np.float32)


def music(seconds, rate, channels, seed):
    """A kick, hats and chords, in sections of unequal level."""
    random, time = np.random.default_rng(seed), np.arange(round(seconds * rate)) / rate
    beat = time % 0.5
    kick = np.sin(2 * np.pi * (48 * beat - 3 * np.exp(-40 * beat))) * np.exp(-9 * beat)
    sections = np.repeat(10 ** random.uniform(-0.9, 0, int(seconds / 4) + 1), 4 * rate)[: len(time)]
    sides = []
    for _ in range(channels):
        hats = random.normal(0, 0.12, len(time)) * np.exp(-30 * ((time + 0.25) % 0.5))
        chord = sum(np.sin(2 * np.pi * hertz * time + random.uniform(0, 2)) for hertz in (131, 311, 392, 932))
        sides.append((0.55 * kick + hats + 0.06 * chord) * sections)
    return np.stack(sides, axis=1).astype(np.float32)


def write(path, samples, rate=48000, subtype=None, **options):
    with soundfile.SoundFile(path, "w", rate, samples.shape[1], subtype, **options) as file:
        # The Vorbis encoder overflows its stack on a long write.
        for start in range(0, len(samples), 1 << 14):
            file.write(samples[start : start + (1 << 14)])
    return path


def varied_files(folder):
    random = np.random.default_rng(0)
    for seed, (rate, channels, suffix, subtype) in enumerate(
        [
            (44100, 2, "wav", "PCM_16"),
            (48000, 1, "wav", "PCM_24"),
            (96000, 2, "wav", "FLOAT"),
            (192000, 1, "wav", "PCM_32"),
            (22050, 2, "wav", "PCM_U8"),
            (11025, 1, "wav", "PCM_16"),
            (8000, 1, "wav", "PCM_16"),
            (48000, 6, "flac", "PCM_16"),
            (48000, 6, "ogg", "VORBIS"),
            (44100, 2, "aiff", "PCM_24"),
            (88200, 1, "aiff", "FLOAT"),
            (32000, 2, "flac", "PCM_24"),
            (44100, 2, "mp3", None),
            (48000, 1, "mp3", None),
            (44100, 2, "ogg", "VORBIS"),
            (48000, 2, "ogg", "OPUS"),
        ]
    ):
        samples = music(24, rate, channels, seed)
        yield write(folder / f"music-{rate}-{channels}-{subtype}.{suffix}", samples, rate, subtype)
    for rate in 44100, 48000:
        yield write(folder / f"clipped-{rate}.wav", np.clip(8 * music(20, rate, 2, rate), -0.98, 0.98), rate)
        yield write(folder / f"noise-{rate}.wav", random.uniform(-0.5, 0.5, (10 * rate, 2)), rate)
    yield write(folder / "sub.wav", tone(-6, 10, 96000, 30), 96000)
    yield write(folder / "gaps.wav", np.concatenate([tone(-20, 5), tone(-200, 8), tone(-45, 6), tone(-12, 2)]))
    yield write(folder / "quiet.wav", music(16, 44100, 2, 3) / 100, 44100, "PCM_24")
