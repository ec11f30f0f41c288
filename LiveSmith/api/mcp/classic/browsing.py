"""Live's browser, and loading from it."""

from ....agent.toolbox import Caller
from ....edits.arguments import Json
from ....liveset import folders
from ....liveset.names import fold, listing
from ....liveset.nodes import SetError
from . import sounds
from .register import apply, classic, formatted, track, track_at


@classic("The browser's top categories: all, or one such as instruments, drums or audio_effects.", read_only=True)
async def get_browser_tree(_: Caller, category_type: str = "all") -> str:
    if fold(category_type) == "all":
        roots = list(dict.fromkeys([*folders.roots(), sounds.ROOT]))
    else:
        roots = [sounds.ROOT if sounds.is_gathered(category_type) else folders.root_named(category_type)]
    lines = []
    for root in roots:
        name = sounds.NAME if sounds.is_gathered(root) else (await folders.describe_root(root)).name
        lines.append(f"• {name} (path: {root})")
    return "\n".join([f"Browser tree for '{category_type}':", "", *lines])


@classic("A browser folder and what it holds, with URIs, as JSON. A path is like instruments/Drift.", read_only=True)
async def get_browser_items_at_path(_: Caller, path: str) -> str:
    folder = await sounds.open_folder(path)
    items = [vars(child) for child in folder.children]
    return await formatted({"path": path, **vars(folder.entry), "items": items}, 2 * len(items))


async def _path(uri: str) -> tuple[str, ...]:
    """Old prompts also pass a path where a URI belongs."""
    if not uri.strip():
        raise SetError("Give the URI of an item that get_browser_items_at_path has listed.")
    if ":" in uri.partition("/")[0]:
        return await folders.path_of(uri.strip())
    found = await sounds.open_folder(uri)
    return folders.loadable(found.path, found.entry.is_loadable)


def _loading(at: str, path: tuple[str, ...]) -> Json:
    return {"do": "add_device", "at": at, "name": folders.reference(path)}


@classic("Load a browser item onto a track, by its exact URI. An instrument replaces the one there.", destructive=True)
async def load_instrument_or_effect(caller: Caller, track_index: int, uri: str) -> str:
    track(caller, track_index)  # Before a search that may be long.
    path = await _path(uri)
    await apply(caller, _loading(track_at(caller, track_index), path))
    devices = listing(device.name for device in track(caller, track_index).children("devices"))
    return f"Loaded '{path[-1]}' with URI '{uri}' on track {track_index}. Devices on track: {devices}"


@classic("Load a drum rack by its URI, and then the first loadable kit in the folder kit_path.", destructive=True)
async def load_drum_kit(caller: Caller, track_index: int, rack_uri: str, kit_path: str) -> str:
    rack, folder = await _path(rack_uri), await sounds.open_folder(kit_path)
    if (kit := next((child for child in folder.children if child.is_loadable), None)) is None:
        raise SetError(f"Nothing directly in {kit_path} can be loaded. Nothing was changed.")
    chosen, at = await _path(f"{kit_path}/{kit.name}"), track_at(caller, track_index)
    await apply(caller, _loading(at, rack), _loading(at, chosen))
    return f"Loaded drum rack and kit '{kit.name}' on track {track_index}"
