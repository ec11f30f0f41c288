"""Tracks, clips, the transport and the Arrangement."""

from ....agent.toolbox import Caller
from ....edits.arguments import Json
from ....host.crunch import crunch
from ....liveset.address import find
from ....liveset.figures import arrangement_figures, song_figures, track_figures
from ....liveset.names import count
from ....liveset.nodes import Kind, Node, SetError
from . import beats
from .register import apply, classic, formatted, nth, slot_at, track, track_at


@classic("The Set's tempo, meter, track counts, Master level and transport, as JSON.", read_only=True)
async def get_session_info(caller: Caller) -> str:
    return await formatted(song_figures(caller.song()))


@classic("A track's mixer, Session slots and devices, as JSON.", read_only=True)
async def get_track_info(caller: Caller, track_index: int) -> str:
    figures = await track_figures(track(caller, track_index))
    return await formatted({"index": track_index, **figures}, 2 * len(figures["clip_slots"]))


@classic("A track's Arrangement clips, as JSON.", read_only=True)
async def get_arrangement_clips(caller: Caller, track_index: int) -> str:
    clips = await arrangement_figures(node := track(caller, track_index))
    figures = {"track_index": track_index, "track_name": node.name, "clip_count": len(clips), "clips": clips}
    return await formatted(figures, 2 * len(clips))


async def _create_track(caller: Caller, kind: str, index: int) -> str:
    size = len(caller.song().children("tracks"))
    if not -1 <= index <= size:
        raise SetError(f"index {index} is out of range: it is from 0 to {size}, or -1 for the end.")
    place = {} if index == -1 else {"after": f"track #{index}"}
    await apply(caller, {"do": "add_track", "kind": kind, "name": "", **place})
    tracks = caller.song().children("tracks")
    return f"Created new {kind} track: {tracks[index].name} (index {index % len(tracks)})"


@classic("Insert a MIDI track at index, or with -1 at the end. Gives its name and index.")
async def create_midi_track(caller: Caller, index: int = -1) -> str:
    return await _create_track(caller, "MIDI", index)


@classic("Insert an audio track at index, or with -1 at the end. Gives its name and index.", context=False)
async def create_audio_track(caller: Caller, index: int = -1) -> str:
    return await _create_track(caller, "audio", index)


@classic("Add a named return track. Its index counts among the returns.", context=False)
async def create_return_track(caller: Caller, name: str = "Return") -> str:
    await apply(caller, {"do": "add_track", "kind": "return", "name": name})
    returns = caller.song().children("returns")
    return f"Created new return track: {returns[-1].name} (index {len(returns) - 1})"


@classic("Rename a track.", destructive=True)
async def set_track_name(caller: Caller, track_index: int, name: str) -> str:
    await apply(caller, {"do": "set", "at": track_at(caller, track_index), "name": name})
    return f"Renamed track to: {track(caller, track_index).name}"


def _clip(caller: Caller, at: str) -> Node:
    return find(caller.song(), at, Kind.CLIP)


def _place(track_index: int, clip_index: int) -> str:
    return f"at track {track_index}, slot {clip_index}"


@classic("Make an empty MIDI clip in an empty Session slot. length is in beats.")
async def create_clip(caller: Caller, track_index: int, clip_index: int, length: float = 4.0) -> str:
    at, size = slot_at(caller, track_index, clip_index), beats.length("length", length, caller.song().meter)
    await apply(caller, {"do": "add_clip", "at": at, "length": f"{size} beats"})
    return f"Created new clip {_place(track_index, clip_index)} with length {_clip(caller, at).get('length')} beats"


@classic("Import an audio file, by its absolute path, into an empty Session slot of an audio track.")
async def create_audio_clip(caller: Caller, track_index: int, clip_index: int, path: str) -> str:
    if not path:
        raise SetError("Give the audio file's absolute path.")
    await apply(caller, {"do": "add_clip", "at": (at := slot_at(caller, track_index, clip_index)), "file": path})
    clip = _clip(caller, at)
    return f"Created audio clip '{clip.name}' {_place(track_index, clip_index)} (length {clip.get('length')} beats)"


@classic("Add notes to a Session MIDI clip, keeping those that it has. Times are in beats from the clip's start.")
async def add_notes_to_clip(caller: Caller, track_index: int, clip_index: int, notes: list[Json]) -> str:
    meter = _clip(caller, at := slot_at(caller, track_index, clip_index)).meter
    text, added = await crunch(lambda: beats.notation(notes, meter), 6 * len(notes))
    if added:
        await apply(caller, {"do": "write_notes", "at": at, "notes": text})
    merged = f", and left out {len(notes) - added} with the pitch and start of a later one" * (added < len(notes))
    return f"Added {count(added, 'note')} to clip {_place(track_index, clip_index)}{merged}"


@classic("Rename a Session clip.", destructive=True)
async def set_clip_name(caller: Caller, track_index: int, clip_index: int, name: str) -> str:
    _clip(caller, at := slot_at(caller, track_index, clip_index))
    await apply(caller, {"do": "set", "at": at, "name": name})
    return f"Renamed clip {_place(track_index, clip_index)} to '{_clip(caller, at).name}'"


@classic("Set the tempo, in BPM.", destructive=True)
async def set_tempo(caller: Caller, tempo: float) -> str:
    await apply(caller, {"do": "set", "at": "song", "tempo": tempo})
    return f"Set tempo to {round(caller.song().get('tempo'), 2)} BPM"


@classic("Launch a Session clip. Launch quantisation applies.")
async def fire_clip(caller: Caller, track_index: int, clip_index: int) -> str:
    await apply(caller, {"do": "play", "at": slot_at(caller, track_index, clip_index)})
    return f"Started playing clip {_place(track_index, clip_index)}"


@classic("Press a Session slot's stop button, which stops the clip that its track plays. The slot may be empty.")
async def stop_clip(caller: Caller, track_index: int, clip_index: int) -> str:
    nth(caller.song().children("scenes"), clip_index, "clip_index")
    await apply(caller, {"do": "stop", "at": track_at(caller, track_index)})
    return f"Stopped clip {_place(track_index, clip_index)}"


@classic("Start Live's transport.")
async def start_playback(caller: Caller) -> str:
    await apply(caller, {"do": "play"})
    return "Started playback"


@classic("Stop Live's transport, without rewinding.")
async def stop_playback(caller: Caller) -> str:
    await apply(caller, {"do": "stop"})
    return "Stopped playback"


@classic("Show Arrangement View.")
async def switch_to_arrangement_view(caller: Caller) -> str:
    await apply(caller, {"do": "show", "view": "arrangement"})
    return "Switched to Arrangement view"


@classic("Move the playhead to a time in beats.")
async def set_arrangement_time(caller: Caller, time: float) -> str:
    await apply(caller, {"do": "seek", "to": beats.position("time", time, caller.song().meter)})
    return f"Playhead moved to beat {caller.song().get('current_song_time')}"


@classic("Copy a Session clip to a beat of its track's Arrangement, in place of what lies there.", destructive=True)
async def duplicate_to_arrangement(caller: Caller, track_index: int, clip_index: int, destination_time: float) -> str:
    name = _clip(caller, at := slot_at(caller, track_index, clip_index)).name
    to = f"{track_at(caller, track_index)}/@{beats.position('destination_time', destination_time, caller.song().meter)}"
    await apply(caller, {"do": "copy", "at": at, "to": to})
    return f"Duplicated '{name}' {_place(track_index, clip_index)} to the Arrangement at beat {destination_time}"
