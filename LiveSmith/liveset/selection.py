"""What the user is looking at in Live."""

from typing import Any

import Live

from ..music.time import format_length
from .clips import span
from .names import label, tidy
from .nodes import Kind, Node, Role, alive


def selected(song: Node, what: str) -> Node | None:
    """The selected "track", "scene", "slot" or "device", or the displayed "clip", which may be on another track."""
    view = song.live.view
    if what == "clip":
        return node_of(song, view.detail_clip)
    if what == "scene":
        return node_of(song, view.selected_scene)
    track = node_of(song, view.selected_track)
    if track is None or what == "track":
        return track
    if what == "slot" and track.holds_clips and (scene := selected(song, "scene")):
        return track.slot(scene)
    return node_of(song, track.live.view.selected_device) if what == "device" else None


def node_of(song: Node, live: Any) -> Node | None:
    """The node of a scene, a track, or a clip, chain or device on one."""
    if not alive(live):
        return None
    if isinstance(live, Live.Scene.Scene):
        return _among(song.children("scenes"), live)
    owner = live
    while alive(owner) and not isinstance(owner, Live.Track.Track):
        owner = owner.canonical_parent
    track = _among(song.all_tracks, owner)
    if track is None or owner == live:
        return track
    if not isinstance(live, Live.Clip.Clip):
        return _among(list(track.descend()), live)
    takes = [clip for lane in track.children("lanes") for clip in lane.children("arrangement")]
    return _among(track.clips + takes, live)


def _among(nodes: list[Node], live: Any) -> Node | None:
    return next((node for node in nodes if node.exists and node.live == live), None)


def focused_view() -> str:
    return "Session" if Live.Application.get_application().view.focused_document_view == "Session" else "Arrangement"


def mark(song: Any) -> tuple[object, ...]:
    """A few cheap readings that differ whenever `glance` would."""
    view = song.view
    track, clip = view.selected_track, view.detail_clip
    shown = (clip, clip.name, clip.length) if alive(clip) else None
    chosen = (track, track.name, track.color, track.view.selected_device) if alive(track) else None
    meter = song.signature_numerator, song.signature_denominator
    slot = view.highlighted_clip_slot
    return (
        chosen,
        shown,
        view.selected_scene,
        alive(slot) and slot.has_clip,
        focused_view(),
        song.tempo,
        meter,
        song.is_playing,
    )


def glance(song: Node) -> dict[str, object]:
    """The window's context strip."""
    track, clip = selected(song, "track"), selected(song, "clip")
    slot = selected(song, "slot") if focused_view() == "Session" else None
    detail = ""
    if clip and clip.parent:
        place = label(clip.parent) if clip.parent.kind is Kind.SLOT else f"bar {label(clip)[1:]}"
        owner = f" on {tidy(clip.track.name)}" if clip.track and clip.track is not track else ""
        start, end = span(clip)
        detail = f"{tidy(clip.name) or 'Clip'}{owner} · {place} · {format_length(end - start, song.meter)}"
    elif slot and not slot.clip:
        detail = f"Empty {label(slot)}"
    elif device := selected(song, "device"):
        detail = tidy(device.name)
    return {
        "track": ("Main" if track.role is Role.MAIN else tidy(track.name)) if track else "",
        "color": hex_color(track) if track else None,
        "detail": detail,
        "tempo": round(song.get("tempo"), 2),
        "meter": "{}/{}".format(*song.meter),
        "playing": song.get("is_playing"),
    }


def hex_color(node: Node) -> str | None:
    color = node.get("color") if node.exists or "color" in node.planned else None
    return None if color is None else f"#{color:06x}"
