"""Ways through longer jobs, in the user's words. They are the MCP server's prompts, and topics of `guide`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workflow:
    title: str
    description: str
    arguments: dict[str, str]
    """All are optional."""
    text: str


WORKFLOWS = {
    "session-overview": Workflow(
        "Overview of the Set",
        "Describe the open Set and the selection, changing nothing.",
        {"setPath": "The full path of an .als file to open first"},
        """\
Tell me where things stand in my Live Set. Only read: leave the selection, the transport and the music alone.
1. If a setPath is given below, make sure of that Set first. With Live running, apply open_set, which does nothing if \
it is open already. If Live is closed and you have start_live, use that. With no setPath, open nothing.
2. Call look with no address for the outline, and analyze with no arguments for the selection and its tonal evidence. \
The displayed clip may not be on the selected track.
3. Sum up the tempo, meter, tracks and form, whether Live is playing or recording, and what I have in front of me.
The Set's scale is a setting, which may just be the default. Offer a key only as far as the notes bear it out, name \
the keys that fit equally well, and take no pitches from drums. End by asking what I want to work on.""",
    ),
    "explore-selected-instrument": Workflow(
        "Try other instruments",
        "Compare other sounds for a part on a copy of its track, keeping the original.",
        {"request": "What you are after, such as: warmer synths for this part"},
        """\
Help me try other sounds for one part, and keep the sound that it has now.
1. The part is the one that my request names, or else the displayed clip. Ask one question if several fit.
2. look at its notes and its track's devices, and analyze its key with what plays alongside it. Note its range, \
rhythm and role.
3. find three or four installed candidates, and say why each might suit. Change nothing until I choose.
4. Load my choices with try_instruments, which puts each on a muted copy of the track.
5. Switch between them with hear. Start playback only when I ask, and ask me what I hear.
6. Finish with end_trial, keeping the copy that I prefer, if any.
Nothing can rebuild an instrument once it is replaced. If I want it replaced on the original track, put save_copy \
first in that plan. After a cancelled or failed plan, look again before you go on.""",
    ),
    "inspect-recorded-takes": Workflow(
        "Inspect recorded takes",
        "Read a track's take lanes beside its comp, changing nothing.",
        {"request": "The track, the passage and your question about it"},
        """\
Answer my question about the takes that I recorded. Only read: leave the comp, the selection and playback alone.
1. analyze takes at the track, to see its lanes beside the comp. Before Live 12.2 scripts cannot see lanes, so do not \
conclude that there are none.
2. analyze takes at each take in the passage, as in Vocal/lane 2/@9, and look at the main lane's clips there.
3. Compare what is stored. A clip can hold notes outside its markers, which do not sound. Audio takes often share one \
file, so analyze loudness at the take, and not the file.
You cannot see which takes make up the comp or which lane is auditioned, and a like name or position proves neither. \
Give the evidence without ranking the performances, and ask what I hear and want to keep.""",
    ),
    "audition-recorded-takes": Workflow(
        "Audition recorded takes",
        "Listen to takes one at a time on a temporary track, then return to the comp.",
        {"request": "The track, the passage and the takes to compare"},
        """\
Let me hear my takes one at a time, and then put everything back.
1. analyze takes at the track, and agree the passage and the takes with me. look at the mutes, the solos, and any \
Session clip that overrides the Arrangement.
2. Scripts cannot press a lane's audition button, so use audition_take, which puts each take on a temporary copy of \
the track. If it cannot, show the track and ask me to press the lane's speaker button.
3. play from the start of the passage when I am ready, switch with hear, stop when I say, and ask which I prefer.
4. Return to the comp with end_trial, and look to confirm it.
Leave the comp and the lanes as they are. Use promote_take only if I ask for that.""",
    ),
}
