"""Scenes, and take lanes."""

from dataclasses import dataclass, field

from ...liveset.names import address, fold, title
from ...liveset.nodes import Kind, Node, SetError
from ..action import action
from ..arguments import Value, Values
from ..change import Change, Journal, confirm
from ..deletion import deleter, destroy, holdings
from ..draft import Draft
from ..permissions import Risk, Scope, contents, scopes_with_contents
from ..properties import prop, set_values
from ..relocation import COPIERS, Destination, relocates
from ..slots import add_scene, delete_scene, likeness, realise, track_of
from .song import BPM


@action("add_scene", "further keys: name, color, tempo.", scopes={Scope.STRUCTURE}, risk=Risk.LOW)
@dataclass(frozen=True)
class AddScene:
    after: str = ""
    values: Values = field(default_factory=dict)

    async def plan(self, draft: Draft) -> list[Change]:
        change = add_scene(draft, find_scene(draft, self.after) if self.after else None)
        return [change, *await set_values(change.target, self.values)]


def find_scene(draft: Draft, text: str) -> Node:
    """A bare name or number will do, even if a track or locator has the same."""
    return draft.find(text if fold(text).startswith(("scene ", "selected ")) else f"scene {text}", Kind.SCENE)


@relocates(COPIERS, Kind.SCENE)
async def _copy(draft: Draft, source: Node, destination: Destination) -> list[Change]:
    if destination.to or destination.length:
        raise SetError(
            "A scene's copy goes just below it, so leave out to and length. For the Arrangement use arrange."
        )
    song, clips, text = draft.song, contents(source), f"Copy {title(source)}"
    scopes, held = scopes_with_contents(source), holdings(source)
    scene = draft.create(song, "scenes", source.siblings.index(source) + 1, name=source.name, is_empty=True)
    copies = [draft.create(track_of(clip).slot(scene), "clip", **likeness(clip)) for clip in clips]

    async def run(journal: Journal) -> None:
        index, rows = source.live_index, len(song.live.scenes)
        song.live.duplicate_scene(index)
        await confirm(lambda: len(song.live.scenes) > rows, "Live made no copy.")
        journal.created(scene, song.live.scenes[index + 1], lambda: delete_scene(scene))
        for copy in copies:
            realise(copy, track_of(copy).slot(scene).live.clip)
            journal.created(copy, copy.live, lambda: None)  # So that Revert notices edits to it.

    after = f"{address(scene)}, {held}"
    return [Change(scene, text, scopes, Risk.LOW, run, after=after, creates=True, uses=(source, *clips))]


@deleter(Kind.SCENE)
async def _delete(draft: Draft, scene: Node) -> list[Change]:
    if len(scene.siblings) == 1:
        raise SetError("Live keeps at least one scene. Add another before this step.")
    clips = contents(scene)
    change = await destroy(draft, scene, lambda: delete_scene(scene))
    change.uses += tuple(clips)
    return [change]


def _tempo_text(tempo: float) -> str:
    return BPM.show(tempo) if tempo > 0 else "off"


def _write_tempo(scene: Node, tempo: float) -> None:
    if tempo > 0:
        scene.live.tempo = tempo
    else:
        scene.live.tempo_enabled = False


@prop("tempo", Kind.SCENE, hint="or off")
def tempo(scene: Node, value: Value) -> list[Change]:
    """Live reads a tempo that is switched off as -1, and switches it on when one is written."""
    wanted = -1.0 if fold(str(value)) in ("off", "none", "false") else BPM.parse(value)
    before = _tempo_text(scene.get("tempo")) if scene.exists else None
    scene.planned["tempo"] = wanted

    async def run(journal: Journal) -> None:
        old = scene.live.tempo
        if _tempo_text(old) != _tempo_text(wanted):
            _write_tempo(scene, wanted)
            journal.undo(lambda: _write_tempo(scene, old), lambda: scene.live.tempo)
            await confirm(lambda: abs(scene.live.tempo - wanted) < 1e-3, "Live did not take the tempo.")

    text, scopes = f"{address(scene)} tempo", frozenset({Scope.STRUCTURE})
    return [Change(scene, text, scopes, Risk.LOW, run, before=before, after=_tempo_text(wanted))]


@action(
    "add_lane",
    "a take lane on a track; add_clip and copy then take Bass/lane 1/@9.",
    scopes={Scope.STRUCTURE},
    risk=Risk.PROTECTED,
    topic="takes",
    details="Needs Live 12.2. Takes need a free range. Only the user can move or delete a take or a lane.",
)
@dataclass(frozen=True)
class AddLane:
    at: str
    name: str = ""

    async def plan(self, draft: Draft) -> list[Change]:
        track = draft.place(self.at).owner
        if track.kind is not Kind.TRACK:
            raise SetError("A take lane belongs to a track, so give the track alone.")
        if not hasattr(type(draft.song.live.master_track), "create_take_lane"):
            raise SetError("Take lanes need Live 12.2 or later.")
        lane = draft.create(track, "lanes", name="")
        lane.start_empty("arrangement")

        async def run(journal: Journal) -> None:
            had = len(track.live.take_lanes)
            track.live.create_take_lane()
            journal.lost("added a take lane")
            await confirm(lambda: len(track.live.take_lanes) > had, "Live made no lane.")
            lane.live = track.live.take_lanes[had]

        text, scopes = f"New take lane {address(lane)}", frozenset({Scope.STRUCTURE})
        made = Change(lane, text, scopes, Risk.PROTECTED, run, creates=True, irreversible=True, uses=(track,))
        return [made, *await set_values(lane, {"name": self.name} if self.name else {})]
