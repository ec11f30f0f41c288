"""One object in detail, as text for a model."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath

from ..host.crunch import crunch
from ..host.tasks import breathe
from ..music.notation import format_notes
from ..music.notes import Note, pitch_name
from ..music.time import bar_length, format_position
from .clips import clip_time, notes_of, pad_names, region, span
from .envelopes import envelope_lines
from .names import address, bar, count, label, labels, listing, tidy, title
from .nodes import Kind, Node, Role
from .outline import file_line, length, levels, outline, quoted, switches
from .routing import choosers
from .selection import focused_view, selected
from .units import readout, value_range

PAGE_NOTES = 400
MONITORING = ("in", "auto", "off")
CROSSFADE = ("a", "none", "b")
WARP_MODES = ("beats", "tones", "texture", "re-pitch", "complex", "rex", "complex pro")
AUTOMATION = ("", " (automated)", " (automation overridden)")


async def describe(node: Node, bars: tuple[float, float] | None = None) -> list[str]:
    if node.kind is Kind.CLIP:
        return await clip_lines(node, bars) + await envelope_lines(node, bars)
    return await _BY_KIND[node.kind](node)


async def _song(song: Node) -> list[str]:
    live = song.live
    where = file_line(live)
    playhead = f"playhead at {bar(song, live.current_song_time)}"
    return [*(await outline(song)).values(), selection_line(song), f"{where}; {playhead}"]


def selection_line(song: Node) -> str:
    view, track, clip = focused_view(), selected(song, "track"), selected(song, "clip")
    parts = [f"track {address(track)}"] if track else []
    if view == "Session" and (slot := selected(song, "slot")):
        parts.append(label(slot) + ("" if slot.clip else " (empty)"))
    if device := selected(song, "device"):
        parts.append(f"its device {address(device).removeprefix(f'{address(track or song)}/')}")
    if clip:
        parts.append(f"displayed clip {address(clip)}")
    return f"Selected, in {view} View: {', '.join(parts) or 'nothing'}"


async def _track(track: Node) -> list[str]:
    live = track.live
    state = " ".join(levels(track) + switches(track)) or "0 dB"
    lines = [f"{address(track)}: {track.role} track, {state}, color {live.color:06x}"]
    lines += [] if track.role is Role.MAIN else [_routing(track)]
    if track.collection == "tracks" and live.is_grouped:
        lines.append(f"In group {tidy(live.group_track.name)}")
    if track.role is not Role.MAIN and live.muted_via_solo:
        lines.append("Silenced by another track's solo")
    lines += await _tree(track)
    for clip in track.clips:
        lines.append(clip_line(clip))
        await breathe()
    if track.holds_clips:
        for lane in track.children("lanes"):
            lines += await _lane(lane)
    return lines


def _routing(track: Node) -> str:
    parts = [f"{name} {chooser}" for name, chooser in choosers(track).items()]
    if track.holds_clips:
        parts.insert(1, f"monitor {MONITORING[track.live.current_monitoring_state]}")
    side = CROSSFADE[track.live.mixer_device.crossfade_assign]
    return ", ".join(parts + ([] if side == "none" else [f"crossfade {side.upper()}"]))


async def _tree(node: Node, depth: int = 0) -> list[str]:
    lines = []
    for each, name in zip(node.inside, labels(node.inside), strict=True):
        await breathe()
        lines.append(f"{' ' * depth}{each.kind} {name}{_traits(each)}")
        sole_chain = each.kind is Kind.PAD and len(each.inside) == 1
        if sole_chain and not any(device.inside for device in each.inside[0].inside):
            lines[-1] += f": {', '.join(device.get('class_display_name') for device in each.inside[0].inside)}"
        else:
            lines += await _tree(each.inside[0] if sole_chain else each, depth + 1)
    return lines


def _traits(node: Node) -> str:
    live = node.live
    if node.kind is Kind.DEVICE:
        automated = [parameter.name for parameter in live.parameters if parameter.automation_state]
        words = [live.class_display_name] if live.class_display_name != live.name else []
        words += [] if live.is_active else ["OFF"]
        words += [f"automated: {listing(automated, 6)}"] if automated else []
    else:
        chains = node.inside if node.kind is Kind.PAD else [node]
        words = [pitch_name(live.note)] if node.kind is Kind.PAD else []
        words += levels(chains[0]) if len(chains) == 1 else []
        words += [word for word, on in (("MUTED", live.mute), ("SOLO", live.solo)) if on]
    return f" ({', '.join(words)})" if words else ""


async def _device(device: Node) -> list[str]:
    live = device.live
    lines = [f"{address(device)}{_traits(device)}"]
    parameters = device.children("parameters")
    hidden: set[str] = set()
    if live.can_have_chains:
        hidden = {f"Macro {number}" for number in range(live.visible_macro_count + 1, 17)}
        lines += [count(live.variation_count, "macro variation")] if live.variation_count else []
    for parameter, name in zip(parameters, labels(parameters), strict=True):
        if parameter.get("original_name") not in hidden:
            lines.append(_parameter_line(parameter, name))
        await breathe()
    lines += [f"{name} = {chooser}" for name, chooser in choosers(device).items()]
    if live.class_name == "OriginalSimpler":
        lines.append(f"sample = {PurePath(live.sample.file_path).name if live.sample else 'none'}")
    if live.class_name.endswith("PluginDevice"):
        lines.append("A plug-in shows only the parameters that the user has added with its Configure button.")
    return lines + await _tree(device)


def _parameter_line(parameter: Node, name: str) -> str:
    live = parameter.live
    choices = value_range(live)
    limits = "" if choices == "Off|On" else f" [{choices}]"
    locked = "" if live.is_enabled else " (controlled by a macro)"
    return f"{name} = {readout(live)}{limits}{AUTOMATION[live.automation_state]}{locked}"


async def _parameter(parameter: Node) -> list[str]:
    return [_parameter_line(parameter, address(parameter))]


async def _container(node: Node) -> list[str]:
    return [f"{address(node)}: {node.kind}{_traits(node) or ' (0 dB)'}", *await _tree(node)]


async def _lane(lane: Node) -> list[str]:
    return [title(lane), *(f" {clip_line(clip)}" for clip in lane.children("arrangement"))]


async def _scene(scene: Node) -> list[str]:
    live = scene.live
    tempo = f", {live.tempo:.5g} BPM" if live.tempo_enabled else ""
    meter = (
        f", {live.time_signature_numerator}/{live.time_signature_denominator}" if live.time_signature_enabled else ""
    )
    lines = [f"{title(scene)}{tempo}{meter}"]
    for track in scene.root.children("tracks"):
        if track.holds_clips and (clip := track.slot(scene).clip):
            lines.append(f"{title(clip)} {length(clip)}")
        await breathe()
    return lines


async def _locator(locator: Node) -> list[str]:
    return [title(locator)]


async def _slot(slot: Node) -> list[str]:
    return [f"{address(slot)} is empty"]


def clip_line(clip: Node) -> str:
    live = clip.live
    if clip.parent and clip.parent.kind is Kind.SLOT:
        place, playing = label(clip.parent), live.is_playing
    else:
        place, playing = f"{label(clip)}-{bar(clip, span(clip)[1])}", False
    flags = {"MUTED": live.muted, "playing": playing, "recording": live.is_recording, "envelopes": live.has_envelopes}
    return f"{place}{quoted(clip)} " + ", ".join([length(clip), *(word for word, on in flags.items() if on)])


async def clip_lines(clip: Node, bars: tuple[float, float] | None = None, most: int = PAGE_NOTES) -> list[str]:
    live = clip.live
    owner = address(next(node for node in clip.lineage if node.kind in (Kind.TRACK, Kind.LANE)))
    lines = [f"{owner}/{clip_line(clip)}; {_markers(clip)}"]
    if not live.is_midi_clip:
        warp = (
            f"warp {WARP_MODES[live.warp_mode]}, {count(len(live.warp_markers), 'marker')}"
            if live.warping
            else "unwarped"
        )
        pitch = f"pitch {live.pitch_coarse:+} st {live.pitch_fine:+g} ct"
        return [*lines, f"Audio {PurePath(live.file_path).name}: {warp}, gain {live.gain_display_string}, {pitch}"]
    notes = await notes_of(clip)
    shown = [note for note in notes if bars is None or bars[0] <= note.start < bars[1]]
    page = _whole_bars(shown, most, bar_length(clip.meter))
    lines.append(count(len(notes), "note") + (":" if page else ""))
    text = await crunch(partial(format_notes, page, clip.meter, pad_names(clip.track) or None), 2 * len(page))
    lines += text.splitlines()
    if len(page) < len(shown):
        rest, end = (format_position(time, clip.meter) for time in (shown[len(page)].start, shown[-1].end + 1))
        lines.append(f'{len(shown) - len(page)} more notes: look again with bars "{rest}-{end}"')
    return lines


def _whole_bars(notes: list[Note], most: int, bar_beats: float) -> list[Note]:
    if len(notes) <= most:
        return notes
    cut = notes[most].start // bar_beats * bar_beats
    return [note for note in notes if note.start < cut] or [n for n in notes if n.start <= notes[most - 1].start]


def _markers(clip: Node) -> str:
    place = partial(clip_time, clip)
    start, end = region(clip)
    if not clip.get("looping"):
        return f"plays its {place(start)}-{place(end)} once"
    marker = clip.get("start_marker")
    return f"loops its {place(start)}-{place(end)}" + (f", starting at {place(marker)}" if marker != start else "")


_BY_KIND: dict[Kind, Callable[[Node], Awaitable[list[str]]]] = {
    Kind.SONG: _song,
    Kind.TRACK: _track,
    Kind.DEVICE: _device,
    Kind.PARAMETER: _parameter,
    Kind.CHAIN: _container,
    Kind.PAD: _container,
    Kind.LANE: _lane,
    Kind.SCENE: _scene,
    Kind.LOCATOR: _locator,
    Kind.SLOT: _slot,
}
