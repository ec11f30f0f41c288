"""What the tests of clips and sections read back, worked out without the product's code."""

import fake_live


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


def state(studio):
    """The snapshot, less the order in which locators were made and the last bits of times that have been added to."""
    snapshot = studio.snapshot()
    snapshot["cue_points"] = sorted(snapshot["cue_points"], key=lambda cue: cue["time"])
    for track in snapshot["tracks"]:
        for clip in track["arrangement_clips"]:
            clip.update({key: [round(time, 8) for time in clip[key]] for key in ("span", "marks", "brace")})
    return snapshot


def reverts(studio, *steps):
    """`round_trip`, by `state`."""
    before = state(studio)
    studio.apply(*steps)
    assert state(studio) != before
    studio.revert()
    assert state(studio) == before
    return studio.apply(*steps)


def fail_at_each_write(studio, *steps, every=1):
    """Returns the messages of the failures that left something in the Set. The plan ends up applied, or in part."""
    before, playhead = state(studio), studio.song.current_song_time
    for after in range(0, 500, every):
        studio.world.fail(None, after=after)
        try:
            studio.apply(*steps)
        except fake_live.ToolError as error:
            if "Still in the Set" in str(error):
                return [str(error)]
            assert state(studio) == before, f"write {after}: {error}"
            assert studio.song.current_song_time == playhead
        else:
            studio.world.cancel_failure()
            assert after > 0
            return []
    raise AssertionError("The plan never succeeded.")
