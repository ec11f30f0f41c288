"""What `set` changes on a clip."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ...liveset.address import parse_range
from ...liveset.clips import clip_time, in_seconds, span
from ...liveset.describe import WARP_MODES
from ...liveset.names import address, fold
from ...liveset.nodes import Kind, Node, NotYet, Role, SetError
from ...liveset.units import parse_reading, target_reading
from ...music.time import format_length, parse_length, parse_position
from ..arguments import Value, number, truth
from ..change import Change, Journal
from ..clips.rearrangement import Rearrangement, gap_end, remember
from ..clips.shapes import (
    OPEN_ENDED,
    SLIVER,
    TOUCH,
    UNMEASURED,
    Shape,
    forget_shape,
    reshape,
    shape_now,
    shape_of,
    sized,
    unmeasured,
)
from ..clips.timeline import row_of
from ..permissions import Risk, scope_of
from ..properties import SWITCH, Codec, assign, bounded, choice, plain, prop, set_values, write
from ..tracks import require_thawed, track_of
from .song import LAUNCH_GRIDS

UNITY = 0.4
"""The raw clip gain of 0 dB."""
GAINS = (-60, 24)
_WARPED = "warped"
"""Planned on an unmeasured clip: how an earlier step has set its warp switch."""
_NO_LOOP = 'Unwarped audio cannot loop. Put "warp": true before this.'
_OFF = ("false", "off", "no", "0")
Shaper = Callable[[Node, Shape, Value], Shape]

plain("mute", "muted", SWITCH, Kind.CLIP)
plain("legato", "legato", SWITCH, Kind.CLIP)
plain("launch_mode", "launch_mode", choice("trigger", "gate", "toggle", "repeat"), Kind.CLIP)
plain("launch_quantization", "launch_quantization", choice("global", *LAUNCH_GRIDS), Kind.CLIP)


def _require_audio(clip: Node) -> None:
    if track_of(clip).role is not Role.AUDIO:
        raise SetError("Only audio clips have it. For a MIDI clip use edit_notes.")
    require_thawed(clip)


def _audio(name: str, attribute: str, codec: Codec, hint: str, relative: bool = False) -> None:
    @prop(name, Kind.CLIP, hint=hint)
    def plan(clip: Node, value: Value) -> list[Change]:
        _require_audio(clip)
        if relative and (match := re.fullmatch(r"(up|down) (?:by )?(.+)", fold(str(value)))):
            value = clip.get(attribute) + codec.parse(match[2]) * (1 if match[1] == "up" else -1)
        return [assign(clip, name, attribute, codec.parse(value), codec.show)]


_audio("warp_mode", "warp_mode", choice(*WARP_MODES), "|".join(mode for mode in WARP_MODES if mode != "rex"))
_audio("pitch", "pitch_coarse", bounded(-48, 48, "st", whole=True), "audio, semitones", relative=True)
_audio("detune", "pitch_fine", bounded(-49, 49, "ct"), "cents", relative=True)


def _describe(clip: Node, shape: Shape) -> str:
    place = partial(clip_time, clip)
    text = f"{'loops' if shape.looping else 'plays'} {place(shape.start)}-{place(shape.end)}"
    text += f" from {place(shape.marker)}" if shape.marker != shape.start else ""
    timed = shape.looping and clip.collection == "arrangement"
    return text + (f" for {format_length(shape.beats, clip.root.meter)}" if timed else "")


def _seconds(clip: Node) -> float:
    """The length of its file."""
    live = clip.live if clip.exists else clip.planned.get("original")
    return math.inf if live is None else float(live.sample_length / live.sample_rate)


def change_shape(clip: Node, name: str, shape: Shape) -> Change:
    old, text, row = shape_of(clip), f"{address(clip)} {name}", row_of(clip)
    require_thawed(clip)
    if shape.end - shape.start < SLIVER:
        raise SetError("That would leave the clip with no length.")
    if in_seconds(clip) and shape.end > (seconds := _seconds(clip)) + 1e-6:
        raise SetError(f"Unwarped audio ends with its file, at {seconds:.3f} s. Set warp and looping to go further.")
    before, after = _describe(clip, old), _describe(clip, shape)
    if clip.collection == "arrangement" and shape != old:
        edit, (start, end) = Rearrangement(clip.root), span(clip)
        if shape.beats > old.beats:
            edit.clear(row, end, start + shape.beats)
        elif shape.beats < old.beats:
            edit.drawing.mark_removed(clip, start + shape.beats, end)
        edit.place(clip, start, shape)
        change = edit.change(
            track_of(clip), text, edit.drawing.picture(start, start + max(old.beats, shape.beats)), after=after
        )
        change.before = before
        if not edit.overwrites:
            change.risk = Risk.LOW
        return change
    clip.planned |= shape.planned

    async def run(journal: Journal) -> None:
        if before != after:
            remember(journal, clip, row, shape)
            await reshape(clip.live, shape)

    return Change(clip, text, frozenset({scope_of(clip)}), Risk.LOW, run, before=before, after=after)


def _shaping(name: str, hint: str = "") -> Callable[[Shaper], Shaper]:
    def register(wanted: Shaper) -> Shaper:
        @prop(name, Kind.CLIP, hint=hint)
        async def plan(clip: Node, value: Value) -> list[Change]:
            if UNMEASURED in clip.planned and name in ("loop", "looping") and fold(str(value)) not in _OFF:
                if _WARPED not in clip.planned:
                    # Live may or may not warp a file, and only warped audio loops.
                    return await set_values(clip, {"warp": True, name: value})
                if not clip.planned[_WARPED]:
                    raise SetError(_NO_LOOP)
            if name == "length" and clip.collection == "arrangement" and UNMEASURED in clip.planned:
                _reserve(clip, parse_length(str(value), clip.root.meter))
            return [change_shape(clip, name, wanted(clip, shape_of(clip), value))]

        return wanted

    return register


def _reserve(clip: Node, beats: float) -> None:
    """The length is set once the clip has been measured, which is too late to ask about overwriting."""
    start = span(clip)[0]
    if start + beats > gap_end(row_of(clip), start, clip) + TOUCH:
        raise unmeasured(clip)
    clip.planned |= {"end_time": start + beats, OPEN_ENDED: False}


def _require_warped(clip: Node) -> None:
    if in_seconds(clip):
        raise SetError(_NO_LOOP)


@_shaping("length", "bars; in the Arrangement its extent")
def _length(clip: Node, shape: Shape, value: Value) -> Shape:
    beats = parse_length(str(value), clip.root.meter)
    if clip.is_new and clip.exists and in_seconds(clip):
        # The preview could not know that it would come unwarped, and so end with its file.
        beats = min(beats, (_seconds(clip) - shape.start) * shape.scale)
    return sized(clip, shape, beats)


@_shaping("looping")
def _looping(clip: Node, shape: Shape, value: Value) -> Shape:
    if truth(value) == shape.looping:
        return shape
    if not shape.looping:
        _require_warped(clip)
        return replace(shape, looping=True, end_marker=shape.end)
    end = shape.marker + shape.beats if clip.collection == "arrangement" else shape.end
    return Shape(False, shape.marker, end, shape.marker, end, end - shape.marker)


@_shaping("loop", "its own bars, such as 1-5")
def _loop(clip: Node, shape: Shape, value: Value) -> Shape:
    if fold(str(value)) in ("true", "false", "on", "off"):
        return _looping(clip, shape, value)
    _require_warped(clip)
    start, end = parse_range(str(value), clip)
    return replace(Shape.loop(start, end), beats=shape.beats)


@_shaping("start", "where in its own bars it starts; seconds if unwarped")
def _start(clip: Node, shape: Shape, value: Value) -> Shape:
    if in_seconds(clip):
        if not fold(str(value)).endswith("s") or (reading := parse_reading(str(value))) is None or reading.number < 0:
            raise SetError('Unwarped audio is measured in seconds, such as "1.5 s".')
        time = number(reading.number) / 1000
    else:
        time = parse_position(str(value), clip.meter)
    if time >= shape.end:
        raise SetError(f"That is past its end: it {_describe(clip, shape)}.")
    if shape.looping:
        return shape.starting_at(time, shape.beats)
    return replace(shape, start=time, marker=time, beats=(shape.end - time) * shape.scale)


@prop("warp", Kind.CLIP)
def warp(clip: Node, value: Value) -> list[Change]:
    _require_audio(clip)
    on, timed = truth(value), clip.collection == "arrangement"
    clip.planned[_WARPED] = on
    if UNMEASURED in clip.planned:
        raise NotYet(clip)
    was = clip.get("warping")
    if on != was:
        clip.planned[UNMEASURED] = True
        if timed:
            clip.planned["end_time"] = gap_end(row_of(clip), span(clip)[0], clip)

    async def run(journal: Journal) -> None:
        if clip.live.warping != on:
            # Switching warp off switches looping off too, and switching it back does not restore that.
            remember(journal, clip, row_of(clip), shape_now(clip))
            await write(journal, clip, "warping", on)
            forget_shape(clip)

    stops = not on and clip.get("looping")
    return [
        Change(
            track_of(clip) if timed else clip,
            f"{address(clip)} warp",
            frozenset({scope_of(clip)}),
            Risk.LOW,
            run,
            before=SWITCH.show(was),
            after=SWITCH.show(on),
            warning="Unwarped audio does not loop." if stops else "",
            uses=(clip,),
        )
    ]


def _decibels(live: Any) -> float:
    reading = parse_reading(live.gain_display_string)
    return reading.number if reading else -math.inf


def _raw_gain(decibels: float) -> float:
    """A fit to Live's curve, which is good down to about -40 dB."""
    return UNITY + decibels / 40 if decibels >= 0 else max(0, UNITY + (42 - math.sqrt(42**2 - 800 * decibels)) / 400)


@prop("gain", Kind.CLIP, hint="audio, dB")
def gain(clip: Node, value: Value) -> list[Change]:
    _require_audio(clip)
    before = clip.get("gain_display_string")
    wanted = target_reading(fold(str(value)), parse_reading(before))
    if (
        not wanted
        or wanted.unit not in ("", "db")
        or not (GAINS[0] <= wanted.number <= GAINS[1] or wanted.number == -math.inf)
    ):
        raise SetError(f'It takes {GAINS[0]} dB to {GAINS[1]} dB, or -inf, such as "-3 dB" or "down 3 dB".')
    decibels = round(wanted.number, 1)
    clip.planned["gain_display_string"] = after = f"{decibels:.1f} dB"

    async def run(journal: Journal) -> str:
        # Live shows a clip's gain only for the value that it has, so the fit is corrected by trying values.
        live, old = clip.live, clip.live.gain
        low, high, raw = 0.0, 1.0, _raw_gain(decibels)
        for attempt in range(24):
            if math.isclose(_decibels(live), decibels, abs_tol=0.051):
                return str(live.gain_display_string)
            live.gain = raw
            if not attempt:
                journal.undo(lambda: setattr(clip.live, "gain", old), lambda: clip.live.gain)
            low, high = (raw, high) if _decibels(live) < decibels else (low, raw)
            raw = (low + high) / 2
        raise SetError(f"Live's gain would not settle on {after}.")

    return [
        Change(clip, f"{address(clip)} gain", frozenset({scope_of(clip)}), Risk.LOW, run, before=before, after=after)
    ]
