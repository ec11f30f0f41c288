"""Round a call that declares files: refs become staged copies, and what the tool writes becomes artifacts."""

from dataclasses import dataclass
from pathlib import Path

from ...documents.formats import HEAD, Unreadable, identify
from ...extensions.mcp.servers import McpError
from ...host.crunch import paced
from ...models.messages import Json
from ...music.notes import MusicError, quote
from ...music.score import check_size
from ...music.smf import LARGEST_FILE, reading
from ...store.files import LARGEST_UPLOAD
from ...store.names import stem_of
from ...store.works import REF, Version
from ...workshop import Workshop
from ..audio.sound_header import header_of
from ..library.artifacts import Artifacts
from ..library.materials import Material, is_ref, material
from ..library.saving import save_file
from ..outside.calling import Invocation, Proceed, around_call
from ..outside.results import MOST_BLOCKS
from .declaration import Declaration, declaration, require_grant
from .stage import Stage


@dataclass(frozen=True)
class Output:
    """One that has been checked."""

    content: bytes | Path
    """MIDI, or the file of a sound."""
    suffix: str = ""
    seconds: float = 0


@around_call
async def _exchange(invocation: Invocation, proceed: Proceed) -> Json:
    if (declared := declaration(invocation.tool)) is None:
        return await proceed()
    if declared.order:
        raise McpError("This tool writes sections for MIDI continuation, and is chosen there.")
    shop, server = invocation.caller.shop, invocation.link.server
    if declared.outputs:
        require_grant(server, "output")
    sources = await _sources(invocation, declared)
    asked = {
        name: value for name, value in invocation.arguments.items() if name not in declared.inputs | declared.outputs
    }
    with await Stage.open(shop) as stage:
        files = {name: shop.files.locate(each.file.path) for name, each in sources.items()}
        given = {name: await stage.give(file, file.suffix) for name, file in files.items()}
        places = {
            name: stage.place("output", ".mid" if k == "midi" else ".wav") for name, k in declared.outputs.items()
        }
        invocation.arguments = asked | {name: str(path) for name, path in (given | places).items()}
        names = {str(given[name]): each.ref for name, each in sources.items()}
        result = _without_paths(await proceed(), names | {str(path): name for name, path in places.items()})
        if result.get("isError") is True or not places:
            return result
        require_grant(invocation.link.server, "output")
        outputs = await _outputs(invocation, declared, stage, places)
        parameters = {"tool": invocation.tool.name} | asked | {name: each.ref for name, each in sources.items()}
        work = None
        for name, output in outputs.items():
            stem = name.replace("_", " ") if declared.outputs[name] == "stem" else ""
            version = await _save(invocation, output, next(iter(sources.values()), None), parameters, stem, work)
            work = version.work
            invocation.notes.append(f"Saved {version.line}")
            invocation.shown["artifacts"] = [*invocation.shown.get("artifacts", ()), version.card]
        return result


async def _sources(invocation: Invocation, declared: Declaration) -> dict[str, Material]:
    """Only this conversation's files can be named, and never a path."""
    sources = {}
    for name, kind in declared.inputs.items():
        if (ref := invocation.arguments.get(name)) in (None, ""):
            if name in declared.required:
                raise McpError(f"{quote(name)} is missing. Name an artifact or attachment, such as a1.v2 or f1.")
            continue
        require_grant(invocation.link.server, "input")
        if not isinstance(ref, str) or not is_ref(ref):
            raise McpError(
                f"{quote(name)} takes an artifact or attachment, such as a1.v2 or f1. Save a clip as an artifact first."
            )
        sources[name] = await material(invocation.caller.conversation, ref, kind)
    return sources


async def _outputs(
    invocation: Invocation, declared: Declaration, stage: Stage, places: dict[str, Path]
) -> dict[str, Output]:
    """All are checked before any is saved."""
    outputs, shop = {}, invocation.caller.shop
    for name, place in places.items():
        is_midi = declared.outputs[name] == "midi"
        if path := await stage.take(place, LARGEST_FILE if is_midi else LARGEST_UPLOAD):
            try:
                outputs[name] = await (_midi if is_midi else _audio)(shop, path)
            except (MusicError, Unreadable) as error:
                raise McpError(f"The tool's output {quote(name)} was not saved. {error}") from error
        elif name in declared.required:
            raise McpError(f"The tool did not write its output {quote(name)}, so nothing was saved.")
    return outputs


async def _midi(shop: Workshop, path: Path) -> Output:
    data = await shop.files.read_at(path)
    midi = await paced(reading(data))
    if not midi.count:
        raise MusicError("It has no notes.")
    check_size(len(midi.parts), midi.count)
    return Output(data)


async def _audio(shop: Workshop, path: Path) -> Output:
    """Known by its first bytes, so a tool may write an MP3 to the place that it was given."""
    suffix = identify(await shop.files.read_at(path, 0, HEAD), "")[1]
    if suffix not in ("wav", "mp3"):
        raise Unreadable("It is neither WAV nor MP3.")
    return Output(path, f".{suffix}", (await header_of(shop, path, suffix)).seconds)


async def _save(
    invocation: Invocation, output: Output, source: Material | None, parameters: Json, stem: str, work: str | None
) -> Version:
    """The first input is its source. With none, that is the artifact that the request works from."""
    caller, server = invocation.caller, invocation.link.server
    conversation, artifacts = caller.conversation, caller.conversation.part(Artifacts)
    parent = source.ref if source else "" if caller.by_user else artifacts.source
    name = stem_of(source.name) if source else invocation.tool.title
    if REF.fullmatch(parent):
        name = (await artifacts.get(parent)).name
    details: Json = {"made_by": server.name, "parameters": parameters, "parent": parent, "work": work}
    if isinstance(output.content, bytes):
        return await save_file(conversation, output.content, name, pads=await artifacts.kits(parent), **details)
    file = await caller.shop.files.keep(conversation.id, output.content, output.suffix)
    return await artifacts.add("audio", name, file, stem=stem, overview={"seconds": output.seconds}, **details)


def _without_paths(result: Json, names: dict[str, str]) -> Json:
    """A staged file is gone when the model reads of it, and its path holds the user's name."""

    def renamed(block: object) -> object:
        if not isinstance(block, dict) or not isinstance(text := block.get("text"), str):
            return block
        for path, name in names.items():
            text = text.replace(path, name)
        return block | {"text": text}

    blocks = result.get("content")
    return result | {"content": list(map(renamed, blocks[:MOST_BLOCKS]))} if isinstance(blocks, list) else result
