"""MIDI files put together byte by byte, so that no test depends on the writer that it checks."""

import struct

END = b"\x00\xff\x2f\x00"


def quantity(number):
    septets = [number & 0x7F]
    while number := number >> 7:
        septets.append(number & 0x7F | 0x80)
    return bytes(reversed(septets))


def meta(kind, data, tick=0):
    return tick, bytes([0xFF, kind]) + quantity(len(data)) + data


def chunk(body):
    return b"MTrk" + struct.pack(">L", len(body)) + body


def track(notes=(), name=None, channel=1, events=(), resolution=480):
    """Notes are (pitch, start, duration[, velocity]) in beats, and events (tick, bytes)."""
    timed = [meta(3, name if isinstance(name, bytes) else name.encode())] if name else []
    timed += events
    for pitch, start, duration, *velocity in sorted(notes, key=lambda note: note[1]):
        timed.append((round(start * resolution), bytes([0x8F + channel, pitch, *(velocity or [100])])))
        timed.append((round((start + duration) * resolution), bytes([0x7F + channel, pitch, 64])))
    body, now = bytearray(), 0
    for tick, data in sorted(timed, key=lambda event: event[0]):
        body += quantity(tick - now) + data
        now = tick
    return chunk(bytes(body) + END)


def smf(*tracks, form=1, resolution=480):
    return b"MThd" + struct.pack(">LHHH", 6, form, len(tracks), resolution) + b"".join(tracks)


def pedal(down, up, channel=1):
    return [(round(beat * 480), bytes([0xAF + channel, 64, value])) for beat, value in ((down, 127), (up, 0))]


def line(count, step=0.25):
    return [(48 + index * 7 % 29, index * step, step, 60 + index % 60) for index in range(count)]


def band(bars=8):
    """Piano with a pedal, a bass and drums, at 92 BPM."""
    chords = [(57, 60, 64), (53, 57, 60), (55, 60, 64), (55, 59, 62)]
    keys = [(pitch + 12, 4 * bar, 1, 80) for bar in range(bars) for pitch in chords[bar % 4]]
    bass = [(chords[beat // 4 % 4][0] - 12, beat, 0.75) for beat in range(4 * bars)]
    drums = [((36, 42, 38, 42)[step % 4], step / 2, 0.25) for step in range(8 * bars)]
    return smf(
        track(events=[meta(0x51, round(60e6 / 92).to_bytes(3, "big"))]),
        track(keys, "Piano", events=[event for bar in range(bars) for event in pedal(4 * bar, 4 * bar + 3.5)]),
        track(bass, "Low <b>end</b>", 2),
        track(drums, "Kit", 10),
    )
