"""The ordered buffer: setting it up, filling its vacant slots, and importing from its head."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import count, takewhile
from typing import Any

from ...edits.editor import editor_of
from ...edits.midi_files import stored_midi
from ...host.crunch import crunch, paced
from ...host.tasks import Task
from ...liveset.address import find_all
from ...liveset.capture import capture, origin, signature
from ...liveset.clips import span
from ...liveset.names import address, title
from ...liveset.nodes import Kind, Node, asking_live, read_set
from ...music.continuation import MOST_NOTES, Order, check_section
from ...music.score import Score, whole_bars
from ...music.smf import reading
from ...music.time import bar_length, parse_position
from ...store.files import FOLDER
from ...store.works import Version
from ...workshop import Refusal
from ..conversation import Conversation, new_id
from ..library.artifacts import Artifacts
from ..library.saving import clip_name, open_score, own_pads, save_file
from ..plans.importing import Choices, import_midi
from ..toolbox import USER_ERRORS, Caller
from .generators import Generator, generators
from .setup import LONGEST_DIRECTION, MOST_BARS, MOST_SECTIONS, MOST_SOURCES, Outdated, Setup, Source

LARGEST_ARGUMENTS = 64 * 1024


class Continuation:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._shop = conversation, conversation.shop
        self._document = self._shop.document(f"{FOLDER}/{conversation.id}/continuation.json")
        self._known: list[Any] = []
        self._filling: Task[None] | None = None
        self.importing = False
        self.trouble = ""
        """Why the last fill ended early."""

    @property
    def filling(self) -> bool:
        return self._filling is not None and not self._filling.done

    async def setup(self) -> Setup | None:
        stored = (await self._document.load()).get("setup")
        return Setup.load(stored) if stored else None

    async def sections(self, setup: Setup) -> list[Version]:
        """All that have been made, in order. Those from `setup.imported` on are the buffer."""
        saved = (await self._conversation.part(Artifacts).catalogue()).saved
        by_key = {version.key: version for version in saved.values()}
        return [by_key[key] for key in takewhile(by_key.__contains__, map(setup.key, count(1)))]

    async def set_up(
        self, at: Sequence[str], generator_id: str, bars: int, capacity: int, direction: str, arguments: dict[str, Any]
    ) -> None:
        """It replaces the buffer, whose sections stay among the artifacts."""
        self._require_idle()
        if not 1 <= bars <= MOST_BARS or not 1 <= capacity <= MOST_SECTIONS:
            raise Refusal(
                f"A section has from 1 to {MOST_BARS} bars, and the buffer from 1 to {MOST_SECTIONS} sections."
            )
        if len(direction) > LONGEST_DIRECTION:
            raise Refusal(f"The direction can have at most {LONGEST_DIRECTION:,} characters.")
        if len(json.dumps(arguments)) > LARGEST_ARGUMENTS:
            raise Refusal(f"A generator's settings can have at most {LARGEST_ARGUMENTS // 1024} kB.")
        generator = (await generators(self._conversation)).get(generator_id)
        if generator is None:
            raise Refusal("That generator is not available. Connect a model, or choose another.")
        with asking_live():
            song = self._song()
            found = (clip for text in at[: MOST_SOURCES + 1] for clip in find_all(song, text, Kind.CLIP))
            clips = list(dict.fromkeys(found))
            if not 1 <= len(clips) <= MOST_SOURCES:
                raise Refusal(f"Choose from 1 to {MOST_SOURCES} MIDI clips.")
            context = await capture(song, clips, MOST_NOTES)
            for clip, voice in zip(clips, context.voices, strict=True):
                if not voice.notes:
                    raise Refusal(f"{title(clip)} plays no notes. Leave it out.")
            setup = Setup(
                id=new_id(),
                name=clip_name(clips[0]),
                sources=[Source(address(clip), title(clip), await signature(clip)) for clip in clips],
                tempo=context.tempo,
                meter=list(context.meter),
                bars=bars,
                capacity=capacity,
                generator=generator.id,
                generator_name=generator.name,
                configuration=generator.configuration,
                direction=direction.strip(),
                arguments=arguments,
                start=_first_start(clips, context),
            )
        await self._conversation.save(touched=True)
        self._require_idle()
        await self._document.change(lambda _: {"setup": asdict(setup)})
        self._known, self.trouble = [clip.live for clip in clips], ""
        self._tell()

    async def clear(self) -> None:
        self._require_idle()
        await self._document.change(lambda _: {})
        self._known, self.trouble = [], ""
        self._tell()

    async def check(self, setup: Setup) -> tuple[list[Node], Generator]:
        """Raises Outdated if the sources, the tempo or the generator have changed."""
        generator = (await generators(self._conversation)).get(setup.generator)
        if generator is None or generator.configuration != setup.configuration:
            raise Outdated(
                f"The generator is no longer {setup.generator_name} as it was. Go back to it, or set up again."
            )
        with asking_live():
            clips = await setup.clips(self._song(), self._known)
            sources = [Source(address(c), title(c), s.signature) for c, s in zip(clips, setup.sources, strict=True)]
        if setup.id == self._document.value.get("setup", {}).get("id"):
            self._known = [clip.live for clip in clips]
        if sources != setup.sources:
            await self._amend(setup, sources=[asdict(source) for source in sources])
        return clips, generator

    async def fill(self) -> None:
        """Begins, and goes on by itself until the buffer is full or the conversation is stopped."""
        await self.check(await self._required())
        if self.filling:
            return
        self.trouble = ""
        self._filling = self._conversation.begin(self._fill(), "Writing the next section")
        self._filling.when_done(self._tell)
        self._tell()

    def stop(self) -> None:
        if self._filling:
            self._filling.cancel()

    async def _fill(self) -> None:
        try:
            while True:
                setup = await self._required()
                sections = await self.sections(setup)
                if len(sections) - setup.imported >= setup.capacity:
                    return
                await self._write(setup, len(sections) + 1, sections[-1] if sections else None)
        except USER_ERRORS as error:
            self.trouble = "" if isinstance(error, Outdated) else str(error)
            self._conversation.notify(str(error), "error")

    async def _write(self, setup: Setup, number: int, last: Version | None) -> None:
        conversation = self._conversation
        clips, generator = await self.check(setup)
        with asking_live():
            context = await capture(clips[0].root, clips, MOST_NOTES)
        beats = setup.bars * bar_length(context.meter)
        previous = replace((await open_score(conversation, last.ref, last.file))[0], beats=beats) if last else None
        data = await generator.generate(
            conversation, Order(context, previous, number, beats, setup.direction, setup.arguments)
        )
        await crunch(partial(check_section, await paced(reading(data)), beats, context.meter))
        asked = {"sources": [source.title for source in setup.sources], "section": number, "bars": setup.bars}
        asked |= setup.arguments | ({"direction": setup.direction} if setup.direction else {})
        name, parent = f"{setup.name} · {number}", last.ref if last else ""
        details = {"made_by": generator.name, "parameters": asked, "parent": parent, "pads": own_pads(context)}
        # What was paid for is kept either way. If its sources have changed meanwhile, it cannot be imported as next.
        version = await save_file(conversation, data, name, work="", key=setup.key(number), **details)
        conversation.show("card", artifacts=[version.card | {"is_section": True}])
        self._tell()
        await self.check(setup)

    async def import_next(self, caller: Caller, ref: str, choices: Choices) -> None:
        """`ref` is the section that the user saw at the head. Only an import that is applied in full advances."""
        with self._one_import():
            setup = await self._required()
            queued = (await self.sections(setup))[setup.imported :]
            if not queued or queued[0].ref != ref:
                raise Refusal("That section is no longer the next one.")
            await self.check(setup)
            midi = await stored_midi(self._shop, queued[0].path)
            if not await import_midi(caller, queued[0].path, queued[0].name, choices, partial(self.check, setup)):
                return
            meter = setup.meter[0], setup.meter[1]
            await self._amend(
                setup,
                imported=setup.imported + 1,
                start=parse_position(choices.start, meter) + setup.bars * bar_length(meter),
                tracks=setup.tracks | {midi.part(str(number)).label: at for number, at in choices.parts.items()},
            )
            # A new track may share a source's name, which changes the source's address.
            with suppress(Outdated):
                await self.check(setup)

    @contextmanager
    def _one_import(self) -> Iterator[None]:
        if self.importing:
            raise Refusal("A section is waiting in the chat. Apply or cancel it first.")
        self.importing = True
        self._tell()
        try:
            yield
        finally:
            self.importing = False
            self._tell()

    def _require_idle(self) -> None:
        if self.filling or self.importing:
            raise Refusal("The buffer is in use. Wait for it, or press Stop.")

    async def _required(self) -> Setup:
        if (setup := await self.setup()) is None:
            raise Refusal("Set up the continuation first.")
        return setup

    async def _amend(self, setup: Setup, **changes: Any) -> None:
        """In a task of its own: Stop must not keep a section that is in the Set at the head of the buffer."""

        def amended(now: dict[str, Any]) -> dict[str, Any]:
            return {"setup": now["setup"] | changes} if now.get("setup", {}).get("id") == setup.id else now

        await self._shop.scheduler.spawn(self._document.change(amended))

    def _song(self) -> Node:
        return read_set(self._shop.part(editor_of).song)

    def _tell(self) -> None:
        self._shop.tell("continuation", conversation=self._conversation.id)


def _first_start(clips: Sequence[Node], context: Score) -> float:
    """Straight after sources in the Arrangement, or else after all that their tracks have there."""
    if (start := origin(clips)) is not None:
        return start + context.beats
    ends = [span(last)[1] for clip in clips if clip.track for last in clip.track.children("arrangement")[-1:]]
    return whole_bars(max(ends), context.meter) if ends else 0
