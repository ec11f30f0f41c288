"""Reads a Standard MIDI File in steps.

mido decodes the meta events, but the tracks are walked here: its reader cannot pause, keeps an object for each event,
and refuses valid files that have foreign chunks or a running status across a system exclusive message.
"""

import struct
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from contextlib import suppress
from operator import itemgetter
from typing import Any, TypeVar

from ..._vendor import mido
from ..notes import MusicError
from ..time import beat_length
from .contents import BEND, KEY_PRESSURE, NUMBER, PRESSURE, PROGRAM, Control, Midi, Part

T = TypeVar("T")
Steps = Generator[None, None, T]

LARGEST_FILE = 8 * 1024 * 1024
MOST_TRACKS = 1024
MOST_PARTS = 512
MOST_CONTROLS = 8192
"""Lanes of controllers, counted over all tracks and channels."""
MOST_MARKS = 2000
"""Of each kind of meta event. Later ones are passed over."""
LONGEST_NAME = 80
STRIDE = 1024
"""Bytes between pauses."""

_NAME, _INSTRUMENT, _LYRIC, _MARKER, _END, _TEMPO, _METER, _KEY = 0x03, 0x04, 0x05, 0x06, 0x2F, 0x51, 0x58, 0x59
_SILENCERS = (120, 123)
_MAC_HEADER = 128
_SOUNDING = struct.Struct("qq")
"""A note's index and start, in a queue of those that have yet to end."""
_CUT_SHORT = "This MIDI file is damaged: it is cut short. Export or download it again."


def read_midi(data: bytes) -> Midi:
    """All at once. On Live's thread, use `await paced(reading(data))`."""
    steps = reading(data)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            midi: Midi = end.value
            return midi


def reading(data: bytes) -> Steps[Midi]:
    """Raises MusicError, with the cause, for a file that is damaged or not supported."""
    at = _find_header(data)
    if len(data) < at + 14:
        raise MusicError(_CUT_SHORT)
    size, form, tracks, resolution = struct.unpack_from(">LHHH", data, at + 4)
    _check_header(size, form, tracks, resolution)
    reader, at, number = _Reader(data, resolution), at + 8 + size, 0
    while number < tracks:
        start, end = at + 8, at + 8 + int.from_bytes(data[at + 4 : at + 8], "big")
        if end > len(data):
            raise MusicError(_CUT_SHORT)
        if data[at : at + 4] == b"MTrk":
            number += 1
            try:
                yield from reader.track(number, start, end)
            except IndexError:
                raise MusicError(f"This MIDI file is damaged: track {number} ends inside an event.") from None
        at = end
        yield
    return (yield from reader.finish(form, tracks))


def _find_header(data: bytes) -> int:
    if not data:
        raise MusicError("This MIDI file is empty: it has 0 bytes.")
    if len(data) > LARGEST_FILE:
        raise MusicError(f"A MIDI file can have at most {LARGEST_FILE >> 20} MB.")
    if data.startswith(b"RIFF") and data[8:12] == b"RMID":
        raise MusicError("This is an RMID file, which is not supported. Export it as a Standard MIDI File.")
    if data.startswith(b"SMF2"):
        raise MusicError("This is a MIDI 2.0 file, which is not supported. Export it as a MIDI 1.0 Standard MIDI File.")
    for at in (0, _MAC_HEADER):
        if data.startswith(b"MThd", at):
            return at
    raise MusicError("This is not a Standard MIDI File: it does not begin with a MIDI header.")


def _check_header(size: int, form: int, tracks: int, resolution: int) -> None:
    if size < 6 or form > 2 or not resolution:
        raise MusicError("This MIDI file is damaged: its header gives no valid format or resolution.")
    if resolution & 0x8000:
        raise MusicError("This MIDI file has SMPTE timing, which is not supported. Export it timed in bars and beats.")
    if tracks > MOST_TRACKS:
        raise MusicError(f"This MIDI file has {tracks:,} tracks, and the limit is {MOST_TRACKS:,}.")


def _text(raw: bytes) -> str:
    """The standard names no encoding. Today's programs write UTF-8, and older ones Windows' own."""
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", "replace")
    return "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_NAME])


def _bad_event(track: int) -> MusicError:
    return MusicError(f"This MIDI file is damaged: track {track} holds bytes that are no MIDI event.")


def _quantity(data: bytes, at: int, track: int) -> tuple[int, int]:
    """A number of up to four bytes, and where it ends."""
    value = 0
    for index in range(at, at + 4):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise _bad_event(track)


class _Reader:
    def __init__(self, data: bytes, resolution: int) -> None:
        self._data, self._resolution = data, resolution
        self._parts: dict[tuple[int, int], Part] = {}
        self._controls: dict[tuple[int, int], dict[int, Control]] = defaultdict(dict)
        self._lanes = 0
        self._names: dict[tuple[int, int], str] = {}
        self._marks: dict[int, list[tuple[float, Any]]] = defaultdict(list)
        self._seen: Counter[int] = Counter()
        self._last_tick = 0

    def track(self, number: int, at: int, end: int) -> Steps[None]:
        data, tick, running, pause = self._data, 0, 0, at + STRIDE
        parts: dict[int, Part] = {}
        sounding: dict[int, dict[int, bytearray]] = defaultdict(lambda: defaultdict(bytearray))
        """By channel and pitch. Of two notes at one pitch, the first to begin is the first to end."""
        while at < end:
            if at > pause:
                pause = at + STRIDE
                yield
            if data[at] < 0x80:
                tick, at = tick + data[at], at + 1
            else:
                delta, at = _quantity(data, at, number)
                tick += delta
            status = data[at]
            if status >= 0xF0:
                if status not in (0xF0, 0xF7, 0xFF):
                    raise _bad_event(number)
                kind = data[at + 1] if status == 0xFF else None
                size, at = _quantity(data, at + (1 if kind is None else 2), number)
                if kind == _END:
                    break
                if kind is not None and self._meta(number, tick, kind, data[at : at + min(size, 1024)]):
                    yield
                at += size
                continue
            if status >= 0x80:
                running, at = status, at + 1
            kind, channel, first = running >> 4, (running & 15) + 1, data[at]
            second, at = (0, at + 1) if kind in (0xC, 0xD) else (data[at + 1], at + 2)
            if not running or (first | second) & 0x80:
                raise _bad_event(number)
            if kind == 0x9 and second:
                part = parts.get(channel) or parts.setdefault(channel, self._new_part(number, channel))
                sounding[channel][first] += _SOUNDING.pack(len(part.pitches), tick)
                part.packed_starts += NUMBER.pack(tick)
                part.packed_ends += NUMBER.pack(tick)
                part.pitches.append(first)
                part.velocities.append(second)
                part.releases.append(64)
            elif kind <= 0x9:
                if waiting := sounding[channel].get(first):
                    _release(parts[channel], waiting, tick, second if kind == 0x8 else 64)
            else:
                self._control(number, channel, tick, kind, first, second)
                if kind == 0xB and first in _SILENCERS and channel in parts:
                    yield from _silence(parts[channel], sounding.pop(channel, {}), tick)
        if at > end:
            raise IndexError
        for channel, part in parts.items():
            part.last_tick = tick
            yield from _silence(part, sounding[channel], tick)
        self._last_tick = max(self._last_tick, tick)

    def _new_part(self, track: int, channel: int) -> Part:
        if len(self._parts) == MOST_PARTS:
            raise MusicError(f"This MIDI file has more than {MOST_PARTS} parts, which is the limit.")
        return self._parts.setdefault((track, channel), Part(track, channel, self._resolution))

    def _control(self, track: int, channel: int, tick: int, kind: int, first: int, second: int) -> None:
        if kind == 0xB:
            number, value = first, second
        elif kind == 0xE:
            number, value = BEND, (second << 7 | first) - 8192
        elif kind == 0xA:
            number, value = KEY_PRESSURE, second
        else:
            number, value = PROGRAM if kind == 0xC else PRESSURE, first
        controls = self._controls[track, channel]
        if number not in controls:
            if self._lanes == MOST_CONTROLS:
                raise MusicError(f"This MIDI file uses more than {MOST_CONTROLS:,} controllers, which is the limit.")
            controls[number], self._lanes = Control(), self._lanes + 1
        controls[number].packed_ticks.extend(NUMBER.pack(tick))
        controls[number].packed_values.extend(NUMBER.pack(value))

    def _meta(self, track: int, tick: int, kind: int, raw: bytes) -> bool:
        """Whether it was decoded. One that makes no sense is passed over, as players do."""
        if kind in (_NAME, _INSTRUMENT) and (track, kind) not in self._names:
            self._names[track, kind] = " ".join(_text(raw).split())
            return True
        if kind not in (_LYRIC, _MARKER, _TEMPO, _METER, _KEY) or self._seen[kind] == MOST_MARKS:
            return False
        self._seen[kind] += 1
        with suppress(ValueError, LookupError, ZeroDivisionError, mido.KeySignatureError):
            self._marks[kind].append((tick / self._resolution, _meaning(kind, raw)))
        return True

    def finish(self, form: int, tracks: int) -> Steps[Midi]:
        parts = [self._parts[key] for key in sorted(self._parts)]
        # A channel's program and pedal may lie on a track of their own.
        shared: dict[int, dict[int, Control]] = defaultdict(dict)
        for key, controls in self._controls.items():
            if form != 2 and key not in self._parts:
                shared[key[1]].update(controls)
            yield
        for number, part in enumerate(parts, 1):
            part.number = number
            part.name = self._names.get((part.track, _NAME)) or self._names.get((part.track, _INSTRUMENT), "")
            part.controls = shared[part.channel] | self._controls[part.track, part.channel]
            yield
        _label(parts)
        marks: dict[int, list[tuple[float, Any]]] = defaultdict(list)
        for kind, found in self._marks.items():
            found.sort(key=itemgetter(0))
            marks[kind] = found if kind in (_LYRIC, _MARKER) else list(_changes(found))
            yield
        lyrics = " ".join("".join(text for _, text in marks[_LYRIC])[:MOST_MARKS].split())
        length = self._last_tick / self._resolution
        return Midi(
            form,
            self._resolution,
            tracks,
            length,
            parts,
            marks[_TEMPO],
            marks[_METER],
            marks[_KEY],
            marks[_MARKER],
            lyrics,
        )


def _meaning(kind: int, raw: bytes) -> object:
    if kind in (_LYRIC, _MARKER):
        return _text(raw)
    message = mido.midifiles.meta.build_meta_message(kind, list(raw[:4]))  # type: ignore[no-untyped-call]
    if kind == _TEMPO:
        return round(60_000_000 / message.tempo, 2)
    if kind == _KEY:
        return message.key
    meter = message.numerator, message.denominator
    beat_length(meter)
    return meter


def _changes(marks: list[tuple[float, T]]) -> Iterator[tuple[float, T]]:
    """The last at each time, where it differs from the one before."""
    previous = None
    for beat, value in dict(marks).items():
        if value != previous:
            yield beat, value
        previous = value


def _release(part: Part, waiting: bytearray, tick: int, velocity: int) -> None:
    """Drum machines write notes of no length, which Live cannot hold. They get one tick."""
    index, start = _SOUNDING.unpack_from(waiting)
    del waiting[: _SOUNDING.size]
    NUMBER.pack_into(part.packed_ends, index * NUMBER.size, tick if tick > start else start + 1)
    part.releases[index] = velocity


def _silence(part: Part, sounding: dict[int, bytearray], tick: int) -> Steps[None]:
    for waiting in sounding.values():
        while waiting:
            _release(part, waiting, tick, 64)
            if len(waiting) % STRIDE == 0:
                yield


def _label(parts: list[Part]) -> None:
    """A track with several channels has one name for them all, so there the instrument says more."""
    on_track = Counter(part.track for part in parts)
    for part in parts:
        names = (part.name, part.instrument) if on_track[part.track] == 1 else (part.instrument, part.name)
        part.label = names[0] or names[1] or f"Part {part.number}"
    uses = Counter(part.label.casefold() for part in parts)
    for part in parts:
        if uses[part.label.casefold()] > 1:
            part.label += f" ({part.number})"
