"""What the tests of clips and sections read back, worked out without the product's code."""

from dataclasses import dataclass


def spans(track):
    return [(round(clip.start_time, 6), round(clip.end_time, 6)) for clip in track.arrangement_clips]


def cues(studio):
    return sorted((cue.time, cue.name) for cue in studio.song.cue_points)


def sounding(studio, times):
    """For each track with clips to hold, and each time: the clip's name and the place in its content, or None."""
    heard = []
    for track in map(studio.world.node, studio.song.tracks):
        row = []
        for time in times:
            clip = next((clip for clip in track.arrangement_clips if clip.span[0] <= time < clip.span[1]), None)
            row.append(clip and (clip.name, round(clip.after(time - clip.span[0]), 5)))
        heard.append(row)
    return heard


HAIR = 1e-7
"""A thousandth of a sample or so, in beats. Broom Bap stores one unwarped clip's end 3e-8 beats from where its markers
put it, and moving the clip back works the end out again."""


def _differences(old, new, path=""):
    if path == "/cue_points":
        old, new = (sorted(cues, key=lambda cue: cue["time"]) for cues in (old, new))
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _differences(old.get(key), new.get(key), f"{path}/{key}")
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, f"{path}/{index}")
    elif not (isinstance(old, float) and isinstance(new, float) and abs(old - new) <= HAIR):
        yield f"{path}: {str(old)[:80]} became {str(new)[:80]}"


@dataclass
class State:
    """The snapshot, less the order in which locators were made and the last bits of times that have been added to."""

    snapshot: dict
    __hash__ = None

    def since(self, earlier):
        return list(_differences(earlier.snapshot, self.snapshot))

    def __eq__(self, other):
        return not self.since(other)


def state(studio):
    return State(studio.snapshot())


def reverts(studio, *steps):
    """`round_trip`, by `state`."""
    before = state(studio)
    studio.apply(*steps)
    assert state(studio) != before
    studio.revert()
    assert state(studio) == before
    return studio.apply(*steps)
