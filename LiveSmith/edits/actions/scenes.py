"""Scenes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...liveset.names import address, fold, title
from ...liveset.nodes import Kind, Node, SetError
from ..action import action
from ..arguments import Value, Values
from ..change import Change, Journal, confirm
from ..clips.slots import add_scene, delete_scene, likeness, realise
from ..deletion import deleter, destroy, holdings
from ..draft import Draft
from ..permissions import Risk, Scope, contents, scopes_with_contents
from ..properties import prop, set_values
from ..relocation import COPIERS, Destination, relocates
from ..tracks import track_of
from .song import BPM, parse_meter


@action("add_scene", "further keys: name, color, tempo, meter.", scopes={Scope.STRUCTURE}, risk=Risk.LOW)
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


@dataclass(frozen=True)
class _Launched:
    """What a scene sets when it is launched. Live reads one that is off as -1, and switches it on when written."""

    name: str
    switch: str
    attributes: tuple[str, ...]
    parse: Callable[[Value], Sequence[float]]
    form: str

    def show(self, numbers: Sequence[float]) -> str:
        return self.form.format(*numbers) if numbers[0] > 0 else "off"

    def read(self, scene: Node) -> list[float]:
        return [getattr(scene.live, attribute) for attribute in self.attributes]

    def write(self, scene: Node, numbers: Sequence[float]) -> None:
        if numbers[0] < 0:
            setattr(scene.live, self.switch, False)
            return
        for attribute, number in zip(self.attributes, numbers, strict=True):
            setattr(scene.live, attribute, number)

    def plan(self, scene: Node, value: Value) -> list[Change]:
        wanted = [-1] * len(self.attributes) if fold(str(value)) in ("off", "none", "false") else self.parse(value)
        before = self.show([scene.get(attribute) for attribute in self.attributes]) if scene.exists else None
        after = self.show(wanted)
        scene.planned.update(zip(self.attributes, wanted, strict=True))

        async def run(journal: Journal) -> None:
            old = self.read(scene)
            if self.show(old) != after:
                journal.undo(lambda: self.write(scene, old), lambda: self.read(scene))
                self.write(scene, wanted)
                await confirm(lambda: self.show(self.read(scene)) == after, f"Live did not take the {self.name}.")

        text, scopes = f"{address(scene)} {self.name}", frozenset({Scope.STRUCTURE})
        return [Change(scene, text, scopes, Risk.LOW, run, before=before, after=after)]


_SIGNATURE = ("time_signature_numerator", "time_signature_denominator")
for _each in (
    _Launched("tempo", "tempo_enabled", ("tempo",), lambda value: [round(BPM.parse(value), 2)], "{:.5g} BPM"),
    _Launched("meter", "time_signature_enabled", _SIGNATURE, parse_meter, "{}/{}"),
):
    prop(_each.name, Kind.SCENE, hint="or off")(_each.plan)
