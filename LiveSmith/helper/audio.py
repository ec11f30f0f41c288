"""Decodes WAV, AIFF, FLAC, MP3 and Ogg a block at a time, so that a file's length never shows in memory."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np
import soundfile
from numpy.typing import NDArray

from . import mp3
from .containers import is_cut_short, why_unreadable
from .jobs import JobError, Json, Progress

Samples = NDArray[np.float32]
"""Frames by channels, with full scale at 1."""

LONGEST_HOURS = 6
RATES = range(8000, 384001)
MOST_CHANNELS = 8
_UNKNOWN_LENGTH = 1 << 62
_MP3_RUN_UP = 16 * 1152
"""An MP3 frame leans on those before it, so the first after a jump decode wrongly."""
_LONGEST_OGG_PAGE = 255 * 2048
"""In frames. libsndfile misses its mark when it jumps into the last page, or a short way ahead."""
_FROM_VORBIS_ORDER = {3: [0, 2, 1], 5: [0, 2, 1, 3, 4], 6: [0, 2, 1, 5, 3, 4]}


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after every read, which makes an MP3 click."""
        return False


class Audio:
    """Spans of one file, in seconds, joined end to end. An end of None is the file's. Use it in `with`."""

    def __init__(self, path: str, spans: Sequence[Sequence[Any]] = (), name: str = "") -> None:
        self.name = name or Path(path).name
        self._opened = ExitStack()
        with self._opened:
            self._file = self._open(Path(path))
            self.rate: int = self._file.samplerate
            self.channels: int = self._file.channels
            self._spans = self._in_frames(spans or [(0, None)])
            self._opened = self._opened.pop_all()

    @classmethod
    def of(cls, arguments: Json) -> Self:
        """From a job's `path`, `spans` and `name`, as `Sound.arguments` gives them."""
        return cls(arguments["path"], arguments.get("spans", ()), arguments.get("name", ""))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def frames(self) -> int:
        return sum(end - start for start, end in self._spans)

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    def blocks(self, size: int = 1 << 16, progress: Progress = lambda _: None) -> Iterator[Samples]:
        """Each has `size` frames, but for the last, and is the caller's to keep."""
        block, filled, done, total = np.empty((size, self.channels), np.float32), 0, 0, self.frames
        try:
            for start, end in self._spans:
                self._seek(start)
                left = end - start
                while left:
                    progress(done / total)
                    wanted = min(left, size - filled)
                    got = len(self._file.read(out=block[filled : filled + wanted]))
                    filled, left, done = filled + got, left - got, done + got
                    if filled == size:
                        yield self._checked(block)
                        block, filled = np.empty_like(block), 0
                    if got < wanted:
                        if self._length_is_known:
                            raise self._cut_short()
                        break
        except soundfile.LibsndfileError:
            raise self._cut_short() from None
        if not done:
            raise JobError(f"{self.name} has no audio in that range.")
        if filled:
            yield self._checked(block[:filled])

    def _open(self, path: Path) -> _Stream:
        try:
            if not path.is_file():
                raise JobError(f"The file of {self.name} is missing. It was at {path}.")
            with path.open("rb") as file:
                if is_cut_short(file):
                    raise self._cut_short()
                try:
                    stream: _Stream = self._opened.enter_context(_Stream(os.fspath(path)))
                    stated = stream.format != "MP3" or mp3.states_length(file)
                    if not stated and (counted := mp3.with_length(path)):
                        stream = self._opened.enter_context(_Stream(self._opened.enter_context(counted)))
                except soundfile.SoundFileError:
                    raise JobError(why_unreadable(file, self.name)) from None
                self._length_is_known = stated
        except OSError as error:
            raise JobError(f"The file of {self.name} could not be read: {error.strerror or error}.") from None
        return stream

    def _in_frames(self, spans: Sequence[Sequence[Any]]) -> list[tuple[int, int]]:
        if self.rate not in RATES or self.channels > MOST_CHANNELS:
            raise JobError(
                f"{self.name} has {self.channels} channels at {self.rate} Hz. "
                f"The limits are {MOST_CHANNELS} channels, and {RATES[0]} to {RATES[-1]} Hz."
            )
        longest = LONGEST_HOURS * 3600 * self.rate
        if not (length := self._file.frames if self._file.frames < _UNKNOWN_LENGTH else self._counted()):
            raise JobError(f"{self.name} holds no audio.")
        bounds = [
            (max(0, round(start * self.rate)), length if end is None else min(length, round(end * self.rate)))
            for start, end in spans
        ]
        if not (inside := [(start, end) for start, end in bounds if start < end]):
            raise JobError(f"That range lies outside {self.name}, which lasts {length / self.rate:.1f} s.")
        if sum(end - start for start, end in inside) > longest:
            raise JobError(f"{self.name} lasts more than {LONGEST_HOURS} hours. Choose a part of it.")
        return inside

    def _counted(self) -> int:
        """A FLAC file that was written to a pipe does not know its length."""
        count = 0
        try:
            with _Stream(self._file.name) as stream:
                while got := len(stream.read(1 << 16, "float32")):
                    count += got
        except soundfile.LibsndfileError:
            raise self._cut_short() from None
        return count

    def _seek(self, frame: int) -> None:
        here, kind = self._file.tell(), self._file.format
        if frame == here:
            return
        safe = {"MP3": frame - _MP3_RUN_UP, "OGG": self._file.frames - _LONGEST_OGG_PAGE}
        landing = max(0, min(frame, safe.get(kind, frame)))
        if kind == "OGG" and here < frame and landing < here + _LONGEST_OGG_PAGE:
            landing = here
        else:
            self._file.seek(landing)
        self._file.read(frame - landing, "float32")

    def _checked(self, block: Samples) -> Samples:
        if not (block.min() > -1e6 and block.max() < 1e6):
            raise JobError(f"{self.name} is damaged: some of its samples are not numbers that audio can have.")
        order = _FROM_VORBIS_ORDER.get(self.channels) if self._file.format == "OGG" else None
        return block[:, order] if order else block

    def _cut_short(self) -> JobError:
        return JobError(f"{self.name} is cut short or damaged. If it is still being copied or recorded, wait for that.")
