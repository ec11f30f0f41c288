"""Just enough of Standard MIDI Files for the example: notes, track names and the first tempo."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PPQ = 960
META, NAME, TEMPO, METER, END = 0xFF, 0x03, 0x51, 0x58, 0x2F


@dataclass(frozen=True, order=True)
class Note:
    start: int
    end: int
    pitch: int
    velocity: int
    channel: int


@dataclass
class Song:
    """Times are in ticks, 960 to a beat."""

    tracks: list[tuple[bytes, list[Note]]] = field(default_factory=list)
    settings: dict[int, bytes] = field(default_factory=dict)
    """The first tempo and meter, as the file has them."""

    @property
    def seconds_per_tick(self) -> float:
        return int.from_bytes(self.settings.get(TEMPO, b"\x07\xa1\x20"), "big") / 1e6 / PPQ


def read(path: str) -> Song:
    data, song = Path(path).read_bytes(), Song()
    at = data.index(b"MThd")
    resolution = int.from_bytes(data[at + 12 : at + 14], "big")
    while at < len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "big")
        if data[at : at + 4] == b"MTrk":
            _read_track(song, io.BytesIO(data[at + 8 : at + 8 + size]), resolution)
        at += 8 + size
    return song


def _read_track(song: Song, track: io.BytesIO, resolution: int) -> None:
    name, notes = b"", []
    sounding: dict[tuple[int, int], tuple[int, int]] = {}
    for time, status, data in _events(track):
        tick, key = round(time * PPQ / resolution), (data[0], status & 15)
        if status == META and data[0] == NAME:
            name = data[1:]
        elif status == META and data[0] in (TEMPO, METER):
            song.settings.setdefault(data[0], data[1:])
        elif status >> 4 in (8, 9):
            if key in sounding:
                start, velocity = sounding.pop(key)
                notes.append(Note(start, tick, data[0], velocity, status & 15))
            if status >> 4 == 9 and data[1]:
                sounding[key] = tick, data[1]
    if notes:
        song.tracks.append((name, sorted(notes)))


def _events(track: io.BytesIO) -> Iterator[tuple[int, int, bytes]]:
    time = running = 0
    while track.tell() < len(track.getbuffer()):
        time += _number(track)
        status = track.read(1)[0]
        if status == META:
            yield time, status, track.read(1) + track.read(_number(track))
        elif status >= 0xF0:
            track.read(_number(track))
        else:
            if status < 0x80:
                track.seek(-1, io.SEEK_CUR)
            else:
                running = status
            yield time, running, track.read(1 if running >> 4 in (12, 13) else 2)


def _number(track: io.BytesIO) -> int:
    value = 0
    while (byte := track.read(1)[0]) & 0x80:
        value = (value | byte & 0x7F) << 7
    return value | byte


def write(path: str, song: Song) -> None:
    chunks = [_chunk([(0, _meta(kind, data)) for kind, data in song.settings.items()])]
    for name, notes in song.tracks:
        events = [(note.end, bytes([0x80 | note.channel, note.pitch, 64])) for note in notes]
        events += [(note.start, bytes([0x90 | note.channel, note.pitch, note.velocity])) for note in notes]
        chunks.append(_chunk([(0, _meta(NAME, name)), *sorted(events)]))
    Path(path).write_bytes(struct.pack(">4sLHHH", b"MThd", 6, 1, len(chunks), PPQ) + b"".join(chunks))


def _chunk(events: list[tuple[int, bytes]]) -> bytes:
    body, now = bytearray(), 0
    for tick, event in events:
        body += _spelled(tick - now) + event
        now = tick
    body += b"\0" + _meta(END, b"")
    return struct.pack(">4sL", b"MTrk", len(body)) + body


def _meta(kind: int, data: bytes) -> bytes:
    return bytes([META, kind]) + _spelled(len(data)) + data


def _spelled(number: int) -> bytes:
    return bytes([*(number >> shift & 0x7F | 0x80 for shift in (21, 14, 7) if number >> shift), number & 0x7F])
