"""`save_artifact`: keep an idea as a file, with no change to the Set and no approval."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial

from ...edits.arguments import Text
from ...host.crunch import crunch
from ...host.tasks import breathe
from ...liveset.address import find_all, parse_bars
from ...liveset.capture import capture
from ...liveset.clips import pad_names
from ...liveset.names import fold
from ...liveset.nodes import Kind, Node, Role, SetError
from ...music.score import EVERYTHING, MOST_NOTES, Score, Span, transformed, write
from ...store.names import stem_of
from ...store.works import REF, Version
from ..library.artifacts import Artifacts
from ..library.materials import is_ref, material
from ..library.saving import clip_name, open_score, save_clips, save_file, save_score
from ..toolbox import Answer, Caller, tool

GUIDE = """\
save_artifact(name?, notes?, source?[], script?, replace?, reply?) saves MIDI to the conversation's Artifacts.
notes: note text. `part NAME` starts a part; one named like a drum track has its pads, and Drums has General MIDI's. \
Lines `tempo 90`, `meter 6/8` and `length 8 bars` override the Set's or the source's.
source: an artifact (a1, a1.v2), which gets a next version; an attached file (f1); clips, a part for each; or \
tracks (* for all), with their Arrangement's MIDI. An audio clip alone saves its sample. By default, \
the source that the user chose for this request; "none" starts a new work.
A part in notes replaces the source's part of that name, or with replace "3-5" only that range; "none" adds to it. \
Parts left out stay, and an empty one is removed.
script: transforms, run after notes. Under `part NAME` they go for that part, and otherwise for all but the drums.
look at "artifacts" lists them."""


@tool(
    "save_artifact",
    "Save MIDI as a file, leaving the Set alone. notes: note text; a line `part NAME` starts each part. "
    "source: clips, tracks, or an artifact for its next version, which notes (whole parts) or script (transforms) "
    "change. reply ends the turn.",
    for_clients=False,
    guide=GUIDE,
)
@dataclass(frozen=True)
class SaveArtifact:
    name: str = ""
    notes: Text = ""
    source: list[str] = field(default_factory=list)
    script: Text = ""
    replace: str = ""
    reply: str = ""

    @property
    def activity(self) -> str:
        return f"Save {self.name}" if self.name else "Save an artifact"

    async def run(self, caller: Caller) -> Answer:
        version, remark = await self._save(caller)
        closing = self.reply if self.reply.strip() and not remark else None
        return Answer(f"Saved {version.line}. {remark}".strip(), closing=closing, shown={"artifacts": [version.card]})

    async def _save(self, caller: Caller) -> tuple[Version, str]:
        conversation, song = caller.conversation, caller.song()
        artifacts = conversation.part(Artifacts)
        inherited = "" if caller.by_user or self.source else artifacts.source
        sources = [text for text in self.source if text.strip().lower() not in ("", "none")]
        if inherited and (await artifacts.get(inherited)).kind == "midi":
            sources = [inherited]
        changes = bool(self.notes.strip() or self.script.strip())
        if not (sources or self.notes.strip()):
            raise SetError("Give notes, or a source: clips, an artifact or an attached MIDI file.")
        score, name, parent, remark = Score((), round(song.get("tempo"), 3), song.meter), "Idea", inherited, ""
        if len(sources) == 1 and is_ref(sources[0]):
            found = await material(conversation, sources[0], "midi")
            parent, is_artifact = found.ref, REF.fullmatch(found.ref)
            name = (await artifacts.get(parent)).name if is_artifact else stem_of(found.name)
            if not changes and is_artifact:
                raise SetError(f"{parent} is saved already. Give notes or a script for its next version.")
            if not changes:
                data = await caller.shop.files.read(found.file.path)
                return await save_file(conversation, data, self.name or name, parent=parent), ""
            score, midi = await open_score(conversation, parent, found.file)
            if len(midi.tempos) > 1 or len(midi.meters) > 1:
                remark = "It keeps only the source's first tempo and meter."
        elif sources:
            named = [node for text in sources for node in find_all(song, text, Kind.CLIP, Kind.TRACK)]
            tracks = [node for node in named if node.kind is Kind.TRACK]
            clips = list(dict.fromkeys([clip for node in named for clip in await _clips(node)]))
            if not clips:
                raise SetError("There are no clips at source.")
            if not (changes or tracks):
                return await save_clips(conversation, clips, self.name), ""
            score = await capture(song, clips, MOST_NOTES, by_track=bool(tracks))
            name = "Arrangement" if len(tracks) > 1 else tracks[0].name if tracks else clip_name(clips[0])
        name = self.name.strip() or name
        score = await self._changed(song, score, name)
        asked = {key: value for key, value in asdict(replace(self, name="", reply="")).items() if value}
        maker = "" if caller.by_user else conversation.profile.model
        return await save_score(conversation, score, name, made_by=maker, parameters=asked, parent=parent), remark

    async def _changed(self, song: Node, score: Score, name: str) -> Score:
        if self.notes.strip():
            text = fold(f"{self.notes} {name}")
            named = [track for track in song.children("tracks") if track.holds_clips and fold(track.name) in text]
            kits = {fold(track.name): pad_names(track) for track in named}
            score = await crunch(partial(write, score, self.notes, name, self._cleared(score), kits))
        if self.script.strip():
            key = song.get("root_note"), tuple(song.get("scale_intervals"))
            score = await crunch(partial(transformed, score, self.script, *key))
        return score

    def _cleared(self, score: Score) -> Span:
        word = self.replace.strip().lower()
        if word in ("", "all", "true"):
            return EVERYTHING
        if word in ("none", "false"):
            return 0, 0
        return parse_bars(word, score.meter)


async def _clips(node: Node) -> list[Node]:
    """A track stands for the MIDI that it plays in the Arrangement."""
    if node.kind is Kind.CLIP:
        return [node]
    await breathe()
    return [clip for clip in node.children("arrangement") if not clip.get("muted")] if node.role is Role.MIDI else []
