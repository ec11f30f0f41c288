"""Everything that can be read of an object, in a form to compare: has it changed since we last looked?"""

from typing import Any

from ..host.tasks import breathe
from .clips import notes_digest
from .envelopes import all_contents
from .nodes import Kind, Node, Role, alive, read_set
from .routing import choosers

AUTOMATION_PLAYS = 1
_CLIP = (
    *("name", "color", "muted", "looping", "loop_start", "loop_end", "start_marker", "end_marker", "has_envelopes"),
    *("launch_mode", "launch_quantization", "legato", "velocity_amount"),
    *("signature_numerator", "signature_denominator"),
)
_SAMPLE = ("file_path", "start_marker", "end_marker", "gain", "warping")
_AUDIO = ("file_path", "gain", "pitch_coarse", "pitch_fine", "warping", "warp_mode")


def is_automated(parameter: Any) -> bool:
    """Whether automation is moving it, and has not been overridden. None stands for no parameter."""
    return parameter is not None and parameter.automation_state == AUTOMATION_PLAYS


def setting(parameter: Any) -> object:
    """A parameter's value, unless automation is moving it."""
    return "automated" if is_automated(parameter) else parameter.value


async def fingerprint(node: Node) -> object:
    """Read afresh from Live, whatever the node remembers. None for an object that is gone."""
    if not alive(node.live):
        return None
    return await _read(Node(node.kind, read_set(node.root.live), node.collection, node.live))


async def _read(node: Node) -> object:
    await breathe()
    live = node.live
    match node.kind:
        case Kind.CLIP:
            return await _clip(node)
        case Kind.TRACK:
            return await _track(node)
        case Kind.SCENE:
            meter = live.time_signature_numerator, live.time_signature_denominator
            return live.name, live.color, live.tempo, meter, [slot.clip for slot in live.clip_slots]
        case Kind.LOCATOR:
            return live.name, live.time
        case Kind.LANE:
            return live.name, [await _read(clip) for clip in node.children("arrangement")]
        case Kind.DEVICE:
            sample = live.sample if live.class_name == "OriginalSimpler" else None
            played = [getattr(sample, name) for name in _SAMPLE] if alive(sample) else None
            own: object = [setting(parameter) for parameter in live.parameters], played
        case Kind.CHAIN:
            own = live.mute, live.solo, _mixer(live)
        case _:
            own = None
    return live.name, own, [await _read(each) for each in node.inside]


async def _clip(clip: Node) -> object:
    live = clip.live
    place = (live.start_time, live.end_time) if clip.collection == "arrangement" else None
    if live.is_midi_clip:
        content: object = await notes_digest(live)
    else:
        content = [getattr(live, name) for name in _AUDIO], [(m.beat_time, m.sample_time) for m in live.warp_markers]
    return place, [getattr(live, name) for name in _CLIP], content, await all_contents(clip)


def _mixer(live: Any) -> object:
    mixer = live.mixer_device
    # Silent sends are left out, so that a return added elsewhere is no change to this track.
    sends = [setting(send) for send in mixer.sends if send.value > send.min or send.automation_state]
    return [setting(fader) for fader in (mixer.volume, mixer.panning) if alive(fader)], sends


def _routing(track: Node) -> object:
    """By kind and channel, since the names of tracks come and go."""
    sides = [(side.current("type").category, side.current("channel").display_name) for side in choosers(track).values()]
    return sides, track.holds_clips and track.live.current_monitoring_state


async def _track(track: Node) -> object:
    live = track.live
    contents = track.children("devices") + (track.clips + track.children("lanes") if track.holds_clips else [])
    # Live renumbers names as tracks come and go.
    name = live.name.lstrip("0123456789") if track.role is not Role.RETURN else live.name[1:]
    own = name, live.color, live.mute, _mixer(live), _routing(track)
    return own, await dependents(track), [await _read(each) for each in contents]


async def dependents(track: Node) -> list[Any]:
    """The other tracks that send to it, are routed to or from it, or belong to it."""
    live, is_return, found = track.live, track.role is Role.RETURN, []
    for other in (*track.root.live.tracks, *track.root.live.return_tracks):
        if other == live:
            continue
        linked = [other.output_routing_type.attached_object, other.group_track]
        if other.can_be_armed:
            linked.append(other.input_routing_type.attached_object)
        # Paired afresh each time, since the user may delete a return between two tracks.
        sends = zip(track.root.live.return_tracks, other.mixer_device.sends, strict=False) if is_return else ()
        send = next((send for target, send in sends if target == live), None)
        if live in linked or (send is not None and (send.value > send.min or send.automation_state)):
            found.append(other)
        await breathe()
    return found
