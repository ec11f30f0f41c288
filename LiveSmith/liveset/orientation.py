"""Where the user is in the Set, read within one callback so that all of it was true at one moment."""

from ..host.crunch import paced
from ..host.tasks import breathe
from ..music.harmony import Evidence, Status, format_evidence, tonal_evidence_steps
from ..music.harmony.evidence import MAX_STORED_NOTES
from ..music.notes import pitch_name
from ..music.time import format_position
from .address import LOOP, parse_range
from .clips import note_of, region
from .describe import selection_line
from .names import address, bar, count, labels, listing, title
from .nodes import Node
from .outline import file_line, song_line
from .parts import configured_key, unpitched
from .selection import selected


async def orientation(song: Node) -> list[str]:
    clip, key = selected(song, "clip"), configured_key(song)
    lines = _surroundings(song, clip)
    status = unpitched(clip, [clip]) if clip else Status.NO_CLIP
    if clip is None or status:
        return [*lines, format_evidence(Evidence(status or Status.NO_CLIP))]
    start, end = region(clip)
    bars = "-".join(format_position(time, clip.meter) for time in (start, end))
    # Live hands over copies, so from here on the Set may change.
    copies, notes = clip.live.get_all_notes_extended(), []
    if len(copies) > MAX_STORED_NOTES:
        return [*lines, format_evidence(Evidence(Status.TOO_MANY_NOTES))]
    for copy in copies:
        notes.append(note_of(copy))
        await breathe()
    evidence = await paced(tonal_evidence_steps(notes, start, end, key))
    return [*lines, f"From the unmuted notes stored in that clip's {bars}:", format_evidence(evidence)]


def _surroundings(song: Node, clip: Node | None) -> list[str]:
    live, tracks = song.live, song.children("tracks")
    brace = "-".join(bar(song, time) for time in parse_range(LOOP, song))
    switches = {
        f"loop off, its brace at {brace}": not live.loop,
        "Arrangement Record on": live.record_mode,
        "Session Record on": live.session_record,
        "can undo": live.can_undo,
        "can redo": live.can_redo,
    }
    scale = f"{pitch_name(live.root_note + 24)[:-1]} {live.scale_name}, Scale Mode {'on' if live.scale_mode else 'off'}"
    lines = [
        "; ".join([song_line(song), *(words for words, on in switches.items() if on)]),
        file_line(live),
        f"Scale setting, which may be a default and is not a detected key: {scale}",
        f"{count(len(tracks), 'track')}: {listing(labels(tracks))}",
        selection_line(song),
    ]
    if owner := clip.track if clip else selected(song, "track"):
        subject = f"{title(clip)} belongs to {address(owner)}" if clip else f"On {address(owner)}"
        lines.append(f"{subject}; its devices: {listing(labels(owner.children('devices')))}")
    return lines
