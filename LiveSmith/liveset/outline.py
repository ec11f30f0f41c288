"""The whole Set in few tokens, as keyed lines so that a later request can send only those that changed."""

import math
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import Live

from ..host.tasks import breathe
from ..music.notes import EPSILON, pitch_name
from ..music.time import bar_length, format_length
from .clips import pad_names, span
from .fingerprint import dependents
from .names import bar, count, labels, listing, tidy
from .nodes import Kind, Node, Role, SetError, alive, asking_live, letter_at
from .routing import NOWHERE
from .units import readout

FULL = 40
"""Tracks up to which the outline has every track's clips, devices and sends."""
BUDGET = 6500
"""Characters for the lines of regular tracks."""
LEGEND = "~ = automated; levels left out are 0 dB, centre, no sends; arr 9-17 = Arrangement clips within those bars"


async def outline(song: Node, budget: int = BUDGET) -> dict[str, str]:
    lines = {"song": song_line(song)}
    if locators := song.children("locators"):
        places = (f"{tidy(cue.name)} {bar(cue, cue.get('time'))}" for cue in locators)
        lines["locators"] = f"Locators (bar): {listing(places, 40)}"
    scenes = song.children("scenes")
    named = [f"{number} {tidy(scene.name)}" for number, scene in enumerate(scenes, 1) if scene.name]
    lines["scenes"] = count(len(scenes), "scene") + (f": {listing(named)}" if named else "")
    full = await _tracks(song, budget, full=True) if len(song.children("tracks")) <= FULL else None
    if full and "more" not in full:
        return lines | {"legend": f"Tracks ({LEGEND}):"} | full
    brief = await _tracks(song, budget)
    return lines | {"legend": "Tracks (~ = automated; look at one for its clips and devices):"} | brief


async def _tracks(song: Node, budget: int, full: bool = False) -> dict[str, str]:
    """The selected track is always there, and in full."""
    tracks, chosen = song.all_tracks, song.live.view.selected_track
    lines: dict[str, str] = {}
    size = omitted = 0
    for track, name in zip(tracks, labels(tracks), strict=True):
        is_chosen = alive(chosen) and track.live == chosen
        if size > budget and track.collection == "tracks" and not is_chosen:
            omitted += 1
            lines["more"] = f"...and {omitted} more tracks, which look at * lists"
            continue
        try:
            with asking_live():
                line = await track_line(track, name, full or is_chosen)
        except SetError as error:
            line = f"{name}: cannot be read. {error}"
        lines[f"track {name}"] = line
        size += len(line)
        await breathe()
    return lines


def song_line(song: Node) -> str:
    live = song.live
    tempo = f"{live.tempo:.5g}{_mark(live.master_track.mixer_device.song_tempo)} BPM"
    parts = [tempo, "{}/{}".format(*song.meter)]
    if live.scale_mode:
        parts.append(f"scale setting {pitch_name(live.root_note + 24)[:-1]} {live.scale_name}")
    if live.loop:
        parts.append(f"loop {bar(song, live.loop_start)}-{bar(song, live.loop_start + live.loop_length)}")
    parts.append("RECORDING" if is_recording(live) else "playing" if live.is_playing else "stopped")
    return f'Set "{tidy(set_name(live)) or "Untitled"}": {", ".join(parts)}'


def set_name(song: Any) -> str:
    return str(song.name or PurePath(song.file_path or "").stem)


def file_line(song: Any) -> str:
    return f"File: {PurePath(song.file_path).name}" if song.file_path else "Not saved yet"


def is_recording(song: Any) -> bool:
    return bool(song.is_playing and (song.record_mode or song.session_record))


async def track_line(track: Node, name: str, full: bool = True) -> str:
    role = [] if track.role is Role.MAIN else [str(track.role)]
    parts = [" ".join(role + levels(track, full) + switches(track))]
    if full:
        parts += [await _devices(track), _pads(track), _session(track), _arrangement(track), _routing(track)]
        parts += [await _vacancy(track), _silence(track)]
    indent = " " * len(groups(track.live)) if track.collection == "tracks" else ""
    return f"{indent}{name}: {'; '.join(part for part in parts if part) or '0 dB'}"


async def _vacancy(track: Node) -> str:
    """A bus looks empty too, but deleting it would silence other tracks."""
    if not track.holds_clips or track.children("devices") or track.clips:
        return ""
    if any(lane.children("arrangement") for lane in track.children("lanes")):
        return ""
    return "no clips, but other tracks are routed through it" if await dependents(track) else "empty"


def _silence(track: Node) -> str:
    """Causes that the rest of its line does not show."""
    if not track.holds_clips:
        return ""
    live = track.live
    # One pad that is off does not silence a kit, so only racks without pads are opened.
    devices = track.children("devices")
    racks = [each for each in devices if each.live.can_have_chains and not each.live.can_have_drum_pads]
    devices = devices + [each for rack in racks for chain in rack.inside for each in chain.inside]
    off = [each for each in devices if not each.live.is_active]
    sources = [each for each in off if each.live.type == Live.Device.DeviceType.instrument]
    unrouted = live.output_routing_type.category == NOWHERE
    causes = {
        "another track is soloed": live.muted_via_solo,
        "its group is muted": any(group.mute for group in groups(live)),
        f"{tidy(sources[0].name) if sources else ''} is off": sources,
        "no instrument": unrouted and live.has_midi_output and track.clips,
        "output is sends only": unrouted and live.has_audio_output,
        "monitor In hides its clips": live.current_monitoring_state == 0 and track.clips,
    }
    found = [cause for cause, holds in causes.items() if holds]
    return f"unheard: {', '.join(found)}" if found else ""


def groups(live: Any) -> list[Any]:
    """Those that hold a track, from the inside out."""
    return [live.group_track, *groups(live.group_track)] if live.is_grouped else []


def _mark(parameter: Any) -> str:
    return "~" if parameter.automation_state else ""


def _decibels(parameter: Any) -> str:
    return re.sub(r"(\.0+)? dB", "", readout(parameter))


def levels(owner: Node, full: bool = True) -> list[str]:
    """Volume, pan and sends of a track or chain, where they are not at rest."""
    mixer, words = owner.live.mixer_device, []
    if not alive(mixer.volume):
        return []
    if (volume := _decibels(mixer.volume)) not in ("0", "-0") or _mark(mixer.volume):
        words.append(f"{volume}dB{_mark(mixer.volume)}")
    if full:
        if mixer.panning.value or _mark(mixer.panning):
            words.append(readout(mixer.panning) + _mark(mixer.panning))
        sends = [
            f"{letter_at(index)} {_decibels(send)}{_mark(send)}"
            for index, send in enumerate(mixer.sends)
            if send.value > send.min or _mark(send)
        ]
        words += [f"sends {' '.join(sends)}"] if sends else []
    return words


def switches(track: Node) -> list[str]:
    if track.role is Role.MAIN:
        return []
    live = track.live
    on = {
        "MUTED": live.mute,
        "mute~": live.mixer_device.track_activator.automation_state,
        "SOLO": live.solo,
        "armed": track.holds_clips and live.can_be_armed and live.arm,
        "frozen": track.holds_clips and live.is_frozen,
    }
    return [word for word, state in on.items() if state]


async def _devices(track: Node) -> str:
    devices, words = track.children("devices"), []
    for device, name in zip(devices[:8], labels(devices), strict=False):
        automated = any(parameter.automation_state for parameter in device.live.parameters)
        words.append(name + ("~" if automated else "") + ("" if device.live.is_active else " (OFF)"))
        await breathe()
    return ", ".join(words) + (f" and {len(devices) - 8} more" if len(devices) > 8 else "")


def _pads(track: Node) -> str:
    names = [tidy(name) for name in pad_names(track).values()] if track.role is Role.MIDI else []
    if len(names) > 2 and len({re.sub(r"\d+", "", name) for name in names}) == 1:
        return f"{len(names)} pads {names[0]} etc."
    return f"pads {listing(names, 16)}" if names else ""


def _session(track: Node) -> str:
    clips = [(number, slot.clip) for number, slot in enumerate(track.slots, 1) if slot.clip]
    if len(clips) > 6:
        return f"slots {','.join(_runs([(number, number + 1) for number, _ in clips], _slot_run))}"
    words = [f"{number}{quoted(clip)} {length(clip)}" for number, clip in clips]
    return f"slots {', '.join(words)}" if words else ""


def _slot_run(start: float, end: float) -> str:
    return f"{start}" if end == start + 1 else f"{start}..{end - 1}"


def quoted(node: Node) -> str:
    return f' "{tidy(node.name)}"' if node.name else ""


def length(clip: Node) -> str:
    start, end = span(clip)
    return format_length(end - start, clip.root.meter)


def _arrangement(track: Node) -> str:
    if not track.holds_clips:
        return ""
    size = bar_length(track.root.meter)
    exact = map(span, track.children("arrangement"))
    spans = [((start + EPSILON) // size * size, math.ceil((end - EPSILON) / size) * size) for start, end in exact]
    runs = _runs(spans, lambda start, end: f"{bar(track, start)}-{bar(track, end)}")
    if len(runs) > 4:
        runs = [f"{bar(track, spans[0][0])}-{bar(track, spans[-1][1])} with gaps"]
    lanes = [count(len(track.children("lanes")), "take lane")] if track.children("lanes") else []
    return ", ".join(([f"arr {' '.join(runs)}"] if runs else []) + lanes)


def _runs(spans: list[tuple[float, float]], write: Callable[[float, float], str]) -> list[str]:
    joined: list[tuple[float, float]] = []
    for start, end in spans:
        if joined and start - joined[-1][1] < EPSILON:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return [write(start, end) for start, end in joined]


def _routing(track: Node) -> str:
    """Only links to other tracks, which are what a name does not tell."""
    if track.kind is not Kind.TRACK or track.role is Role.MAIN:
        return ""
    live, words = track.live, []
    source: Any = live.input_routing_type.attached_object if track.holds_clips else None
    if alive(source):
        words.append(f"from {tidy(source.name)}")
    target = live.output_routing_type.attached_object
    if alive(target) and target not in (live.group_track, track.root.live.master_track):
        words.append(f"to {tidy(target.name)}")
    return " ".join(words)
