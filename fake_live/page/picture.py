"""The Set as plain data for the page, read through Live's own API."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]

SHOWN_PARAMETERS = 8
SHOWN_CHAINS = 16


def all_tracks(song: Any) -> list[Any]:
    """Tracks are numbered in this order on the page and in its API."""
    return [*song.tracks, *song.return_tracks, song.master_track]


def transport(song: Any) -> Json:
    return {
        "playing": song.is_playing,
        "position": song.current_song_time,
        "can_undo": song.can_undo,
        "can_redo": song.can_redo,
    }


def whole_set(song: Any) -> Json:
    tracks, view = all_tracks(song), song.view
    kinds = [*map(_kind, song.tracks), *["return"] * len(song.return_tracks), "main"]
    selected, shown = view.selected_track, view.detail_clip
    shown = shown if shown != None else None  # noqa: E711 (a deleted object equals None)
    return {
        "name": song.name,
        "tempo": song.tempo,
        "meter": [song.signature_numerator, song.signature_denominator],
        "scenes": [scene.name for scene in song.scenes],
        "locators": [{"name": cue.name, "time": cue.time} for cue in sorted(song.cue_points, key=lambda cue: cue.time)],
        "tracks": [_track(track, kind, shown) for track, kind in zip(tracks, kinds, strict=True)],
        "selection": {"track": tracks.index(selected), "scene": list(song.scenes).index(view.selected_scene)},
        "devices": devices(selected),
        "clip": shown and clip_detail(shown),
    }


def devices(track: Any) -> list[Json]:
    return [
        {
            "name": device.name,
            "kind": device.class_display_name,
            "on": device.is_active,
            "parameters": [_control(parameter) for parameter in list(device.parameters)[1 : SHOWN_PARAMETERS + 1]],
            "chains": [chain.name for chain in list(device.chains)[:SHOWN_CHAINS]] if device.can_have_chains else [],
        }
        for device in track.devices
    ]


def clip_detail(clip: Any) -> Json:
    notes = clip.get_all_notes_extended() if clip.is_midi_clip else ()
    return {
        **_clip(clip, clip),
        "loop": [clip.loop_start, clip.loop_end],
        "file": "" if clip.is_midi_clip else clip.file_path,
        "notes": [
            {"pitch": n.pitch, "start": n.start_time, "duration": n.duration, "velocity": n.velocity, "mute": n.mute}
            for n in sorted(notes, key=lambda note: (note.start_time, note.pitch))
        ],
    }


def _kind(track: Any) -> str:
    return "group" if track.is_foldable else "midi" if track.has_midi_input else "audio"


def _color(thing: Any) -> str:
    return f"#{thing.color:06x}"


def _control(parameter: Any) -> Json:
    low, high, value = parameter.min, parameter.max, parameter.value
    return {"name": parameter.name, "text": parameter.str_for_value(value), "level": (value - low) / (high - low or 1)}


def _track(track: Any, kind: str, shown: Any) -> Json:
    mixer, holds_clips = track.mixer_device, kind in ("midi", "audio")
    return {
        "name": track.name,
        "kind": kind,
        "color": _color(track),
        "mute": kind != "main" and track.mute,
        "solo": kind != "main" and track.solo,
        "arm": holds_clips and track.arm,
        "volume": _control(mixer.volume),
        "pan": _control(mixer.panning),
        "sends": [] if kind == "main" else [_control(send) for send in mixer.sends],
        "slots": [_clip(slot.clip, shown) if slot.has_clip else None for slot in track.clip_slots if holds_clips],
        "arrangement": [
            {**_clip(clip, shown), "start": clip.start_time, "end": clip.end_time}
            for clip in (track.arrangement_clips if holds_clips else ())
        ],
    }


def _clip(clip: Any, shown: Any) -> Json:
    return {
        "name": clip.name,
        "color": _color(clip),
        "midi": clip.is_midi_clip,
        "muted": clip.muted,
        "playing": clip.is_playing,
        "selected": clip == shown,
    }
