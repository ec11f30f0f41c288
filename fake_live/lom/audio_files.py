"""The little that Live's API shows of an audio file, and the files that a recording leaves."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from math import pi, sin
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .errors import NotSimulated, require

RATE = 44100
_PERIOD = 100
"""In frames, which makes the test tone 441 Hz."""
_NOT_AUDIO = "The provided path does not appear to point to a valid audio file"


class AudioFile(NamedTuple):
    path: str
    frames: int
    rate: float

    @property
    def seconds(self) -> float:
        """A Set keeps no rate for a file that Live has never found."""
        return self.frames / self.rate if self.rate else 0.0


def read_audio(path: str) -> AudioFile:
    require(Path(path).is_absolute(), "Please provide an absolute path")
    require(Path(path).is_file(), _NOT_AUDIO)
    with Path(path).open("rb") as file:
        magic = file.read(12)
        if magic.startswith((b"ID3", b"OggS", b"\xff\xfb", b"\xff\xf3")) or magic[4:8] == b"ftyp":
            raise NotSimulated("The length of a lossy audio file is not simulated. Use WAV, AIFF or FLAC.")
        try:
            frames, rate = {b"RIFF": _wav, b"FORM": _aiff, b"fLaC": _flac}[magic[:4]](file)
        except (KeyError, struct.error, ZeroDivisionError):
            raise RuntimeError(_NOT_AUDIO) from None
    require(frames and rate, _NOT_AUDIO)
    return AudioFile(path, frames, float(rate))


def _chunks(file: BinaryIO, order: str) -> Iterator[tuple[bytes, tuple[int, bytes]]]:
    while len(header := file.read(8)) == 8:
        name, size = struct.unpack(f"{order}4sI", header)
        start = file.tell()
        yield name, (size, file.read(min(size, 18)))
        file.seek(start + size + size % 2)


def _wav(file: BinaryIO) -> tuple[int, float]:
    chunks = dict(_chunks(file, "<"))
    rate, frame_size = struct.unpack_from("<4xI4xH", chunks[b"fmt "][1])
    return chunks[b"data"][0] // frame_size, rate


def _aiff(file: BinaryIO) -> tuple[int, float]:
    frames, exponent, mantissa = struct.unpack(">2xI2xHQ", dict(_chunks(file, ">"))[b"COMM"][1])
    return frames, mantissa * 2.0 ** (exponent - 16446)


def _flac(file: BinaryIO) -> tuple[int, float]:
    (bits,) = struct.unpack(">6xQ", file.read(14))
    return bits & (2**36 - 1), bits >> 44


def write_tone(path: Path, stretches: Iterable[tuple[float, float]]) -> AudioFile:
    """Stereo, 16 bits, AIFF or WAV by the suffix. Each stretch is (seconds, amplitude)."""
    order = "<" if path.suffix == ".wav" else ">"
    data, elapsed = bytearray(), 0.0
    for seconds, amplitude in stretches:
        samples = (round(32767 * min(amplitude, 1) * sin(2 * pi * frame / _PERIOD)) for frame in range(_PERIOD))
        cycle = b"".join(struct.pack(f"{order}hh", sample, sample) for sample in samples)
        elapsed += seconds
        size, phase = 4 * round(elapsed * RATE) - len(data), len(data) % len(cycle)
        data += (cycle * (size // len(cycle) + 2))[phase : phase + size]
    size = len(data)
    if order == "<":
        header = struct.pack(
            "<4sI8sI2H2I2H4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 2, RATE, RATE * 4, 4, 16, b"data", size
        )
    else:
        header = struct.pack(">4sI8sIHIHHQ", b"FORM", size + 46, b"AIFFCOMM", 18, 2, size // 4, 16, 16398, RATE << 48)
        header += struct.pack(">4s3I", b"SSND", size + 8, 0, 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header + data)
    return AudioFile(str(path), size // 4, float(RATE))


def write_silence(path: str | Path, seconds: float) -> AudioFile:
    return write_tone(Path(path), [(seconds, 0.0)])
