"""Finds objects by address. A name must match whole, so that an edit never lands on a near miss."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..music.notes import EPSILON, MusicError, parse_pitch
from ..music.time import Meter, parse_position
from .names import address, fold, label, labels, listing, tidy, title
from .nodes import Kind, Node, NotYet, Role, SetError, letter
from .parameters import near_parameters
from .selection import selected

BRIEF = """\
Addresses: song | Main | Bass (track; Bass#2 if two share a name) | A (return) | scene 2 | locator Verse | \
Bass/slot 1 | Bass/@9 (Arrangement clip at bar 9) | Bass/lane 1/@9 | Bass/EQ Eight | Drums/Kick/Simpler (any depth). \
Many: * (all tracks) | Bass/clips (both views) | Bass/@9-17."""
LONGEST = 1000
LOOP = "loop"
_NUMBERED = re.compile(r"(track|scene|slot|lane) ?#?(\d{1,5})")
_DEFAULT_PREFIX = re.compile(r"^\d+[- ]")


class Unfinished(NotYet):
    """An address that leads into something not yet created. `rest` is what remains to be followed from there."""

    def __init__(self, node: Node, rest: str) -> None:
        super().__init__(node)
        self.rest = rest


def find_all(start: Node, text: str | None, *kinds: Kind) -> list[Node]:
    """What the address names below `start`, or with None `start` itself. With `kinds`, anything else is an error."""
    if text and len(text) > LONGEST:
        raise SetError(f"An address has at most {LONGEST} characters.")
    found = [start] if text is None else _follow(start, text.split("/"), kinds)
    if Kind.SLOT not in kinds:
        found = [(node.clip or node) if node.kind is Kind.SLOT else node for node in found]
    for node in found:
        if kinds and node.kind not in kinds:
            what = "an empty slot" if node.kind is Kind.SLOT and not node.clip else f"a {node.kind}"
            raise SetError(f"{address(node)} is {what}; this needs a {' or '.join(kinds)}.")
    return found


def only(found: Sequence[Node], text: str) -> Node:
    if len(found) != 1:
        raise SetError(f'"{text}" must name one object, but names {listing(map(address, found))}.')
    return found[0]


def find(start: Node, text: str, *kinds: Kind) -> Node:
    return only(find_all(start, text, *kinds), text)


def _follow(node: Node, parts: list[str], kinds: Sequence[Kind]) -> list[Node]:
    # Names may hold slashes, and so may a position such as 9|1+1/3.
    for taken in range(min(len(parts), 6), 0, -1):
        rest = parts[taken:]
        try:
            found = _step(node, fold("/".join(parts[:taken])), () if rest else kinds)
        except NotYet:
            raise Unfinished(node, "/".join(parts)) from None
        except MusicError:
            if taken == 1:
                raise
            continue
        if found is not None:
            return [end for each in found for end in _follow(each, rest, kinds)] if rest else found
    if any(not each.exists and each.planned.get("can_have_chains", True) for each in node.descend()):
        raise Unfinished(node, "/".join(parts))
    raise SetError(_miss(node, parts[0]))


def _step(node: Node, word: str, kinds: Sequence[Kind]) -> list[Node] | None:
    """What one part of an address names, or None. Only the forms that mean many may give an empty list."""
    if node.kind is Kind.SONG:
        return _in_song(node, word)
    if node.kind is Kind.SLOT:
        return [node.clip] if node.clip and word in ("clip", fold(node.clip.name)) else None
    if node.kind is Kind.LANE or node.holds_clips:
        if word.startswith("@"):
            return _on_timeline(node, word[1:])
        if word in ("clips", "slots"):
            clips = node.clips if node.holds_clips else node.children("arrangement")
            return [clip for clip in clips if word == "clips" or clip.collection == "clip"]
    if node.holds_clips and (found := _row(node, word)):
        return found
    if control := mixer_control(node, word):
        return [control]
    return _one(word, _named_below(node, word, kinds), node)


def _in_song(song: Node, word: str) -> list[Node] | None:
    form, _, rest = word.partition(" ")
    # A name such as Master or Track 2 means the track that has it. Only `track #2` always goes by place.
    by_name = "#" in word or word == "master" or word.startswith("track")
    if by_name and not word.startswith("track #") and (named := _named(song.all_tracks, word)):
        return _one(word, named, song)
    if word == "song":
        return [song]
    if word in ("main", "master"):
        return song.children("main")[:]
    if word == "*":
        return song.children("tracks")[:]
    if form == "selected" and (chosen := selected(song, rest or "track")):
        return [chosen]
    if (match := _NUMBERED.fullmatch(word)) and match[1] in ("track", "scene"):
        return [_nth(song.children(f"{match[1]}s"), int(match[2]), f"The Set has no {word}", match[1])]
    if form == "locator" and rest.startswith("@"):
        time = parse_position(rest[1:], song.meter)
        return [cue for cue in song.children("locators") if abs(cue.get("time") - time) < 1e-3] or None
    if form in ("scene", "locator") and rest:
        return _one(word, _named(song.children(f"{form}s"), rest), song)
    if form == "return" and rest:
        return _one(word, _returns(song.children("returns"), rest), song)
    tracks = song.all_tracks
    found = (
        _named(tracks, word)
        or _named(tracks, word, lambda track: _DEFAULT_PREFIX.sub("", track.name))
        + _returns(song.children("returns"), word)
        or _named(song.children("scenes") + song.children("locators"), word)
    )
    return _one(word, list(dict.fromkeys(found)), song)


def _returns(returns: Sequence[Node], word: str) -> list[Node]:
    by_letter = [each for each in returns if letter(each).lower() == word]
    return by_letter or _named(returns, word) or _named(returns, word, lambda each: without_letter(each.name))


def without_letter(name: str) -> str:
    return re.sub(r"^[A-Za-z][- ]", "", name)


def mixer_control(node: Node, word: str) -> Node | None:
    """The volume, pan or send of a track, a chain, or a pad with one chain."""
    if node.kind is Kind.PAD and len(node.children("chains")) == 1:
        node = node.children("chains")[0]
    if node.kind not in (Kind.TRACK, Kind.CHAIN):
        return None
    if word in ("volume", "pan", "panning"):
        return node.fader("volume" if word == "volume" else "pan")
    if match := re.fullmatch(r"send[ _](?:to )?(.+)", word):
        found = _one(word, _returns(node.send_targets, match[1]), node)
        if not found:
            raise SetError(f'{address(node)} has no "{word}". Its sends go to: {listing(labels(node.send_targets))}.')
        return node.send(found[0])
    return None


def _row(track: Node, word: str) -> list[Node] | None:
    form, _, rest = word.partition(" ")
    if (match := _NUMBERED.fullmatch(word)) and match[1] != "track":
        rows = track.children("lanes") if match[1] == "lane" else track.slots
        return [_nth(rows, int(match[2]), f"{address(track)} has no {word}", match[1])]
    if form == "lane":
        return _one(word, _named(track.children("lanes"), rest), track)
    if form in ("slot", "scene") and (scenes := _one(word, _named(track.root.children("scenes"), rest), track.root)):
        return [track.slot(scenes[0])]
    return None


def parse_range(text: str, node: Node) -> tuple[float, float]:
    """In the song's time, "loop" is the Arrangement's loop brace, whether or not looping is on."""
    if fold(text) == LOOP and node.kind is not Kind.CLIP:
        start = node.root.get("loop_start")
        return start, start + node.root.get("loop_length")
    return parse_bars(text, node.meter)


def parse_bars(text: str, meter: Meter) -> tuple[float, float]:
    """Two positions with a dash between. The second is where the range ends, so 9-17 is eight bars."""
    parts = re.split(r"(?<=\d) ?(?:-|\u2013|\.\.|to) ?", text.strip(), maxsplit=1)
    if len(parts) == 2:
        start, end = (parse_position(part, meter) for part in parts)
        if start < end:
            return start, end
    raise SetError(f'"{text}" is not a range. Write where it starts and ends: 9-17 is the eight bars from bar 9.')


def _on_timeline(owner: Node, where: str) -> list[Node] | None:
    many = where == LOOP or re.search(r"\d ?-", where)
    if many:
        start, end = parse_range(where, owner)
    else:
        # A printed position is rounded to a tick, so it may lie just before the clip that it names.
        start = end = parse_position(where, owner.meter) + 1 / 960
    clips = [
        clip
        for clip in owner.children("arrangement")
        if clip.get("start_time") < end - EPSILON and clip.get("end_time") > start + EPSILON
    ]
    return clips if clips or many else None


def _named_below(node: Node, word: str, kinds: Sequence[Kind]) -> list[Node]:
    if "#" in word and node.kind is not Kind.LANE:
        level = node.inside[0].inside if node.kind is Kind.PAD and len(node.inside) == 1 else node.inside
        if found := _named(level, word):
            return found
    below = list(node.descend())
    found = _named(below, word, numbered=False) or _named(below, word, _type_name, numbered=False)
    if node.kind is Kind.LANE or node.holds_clips:
        found += _named(node.clips or node.children("arrangement"), word)
    found = found or _pad_at([node, *below], word)
    if node.kind is Kind.DEVICE and (not found or Kind.PARAMETER in kinds):
        found += parameters_named(node, word)
    found = [each for each in found if each.kind in kinds] or found
    # A pad, its chain and its Simpler usually share a name, which then means the outermost.
    return [each for each in found if not any(above in found for above in list(each.lineage)[1:])]


def _type_name(node: Node) -> str:
    return str(node.get("class_display_name")) if node.kind is Kind.DEVICE else "\0"


def _pad_at(nodes: list[Node], word: str) -> list[Node]:
    if not re.fullmatch(r"(pad )?[a-g][#b]?-?\d", word):
        return []
    pitch = parse_pitch(word.removeprefix("pad "))
    racks = [node for node in nodes if node.kind is Kind.DEVICE and node.get("can_have_drum_pads")]
    return [pad for rack in racks for pad in rack.children("pads") if pad.get("note") == pitch]


def parameters_named(device: Node, word: str) -> list[Node]:
    parameters = device.children("parameters")
    return (
        _named(parameters, word)
        or _named(parameters, word, lambda parameter: parameter.get("original_name"))
        or near_parameters(device, word)
    )


def _named(
    nodes: Iterable[Node], word: str, name: Callable[[Node], Any] = lambda node: node.name, numbered: bool = True
) -> list[Node]:
    candidates = list(nodes)
    if numbered and (match := re.fullmatch(r"(.*?) ?#(\d{1,4})", word)):
        same = [node for node in candidates if fold(name(node)) == match[1]]
        if 1 <= int(match[2]) <= len(same):
            return [same[int(match[2]) - 1]]
    return [node for node in candidates if word and fold(name(node)) == word]


def _one(word: str, found: list[Node], within: Node) -> list[Node] | None:
    if len(found) > 1:
        names = (_certain(node, within) for node in found)
        raise SetError(f'"{word}" is ambiguous. Use one of: {listing(names)}.')
    return found or None


def _certain(node: Node, within: Node) -> str:
    """An address that cannot also mean something deeper with the same name."""
    shallow = node.kind is Kind.DEVICE and node.parent is within and "#" not in label(node)
    return f"{address(node)}#1" if shallow else address(node)


def _nth(nodes: Sequence[Node], number: int, missing: str, what: str) -> Node:
    if not 1 <= number <= len(nodes):
        raise SetError(f"{missing}: {what}s are numbered from 1, and there are {len(nodes)}.")
    return nodes[number - 1]


def _miss(node: Node, part: str) -> str:
    word = fold(part)
    if node.kind is Kind.SONG and (match := re.fullmatch(r"selected (clip|slot|device)", word)):
        return f"No {match[1]} is selected in Live. Give its address, or ask the user to select one."
    if node.kind is Kind.SONG and word.partition(" ")[0] in ("scene", "locator"):
        names = [title(each) for each in node.children(f"{word.partition(' ')[0]}s")]
    elif node.kind is Kind.SONG:
        names = labels(node.all_tracks)
    elif word.startswith("@") and (node.kind is Kind.LANE or node.holds_clips):
        names = [label(clip) for clip in node.children("arrangement")]
    else:
        names = labels(node.inside) + (labels(node.children("parameters")) if node.kind is Kind.DEVICE else [])
        if node.kind is Kind.TRACK and node.role is not Role.GROUP:
            names += [title(clip).partition("/")[2] for clip in node.clips]
    close = [name for name in names if any(each in fold(name) for each in word.split() if len(each) > 2)]
    where = "The Set" if node.kind is Kind.SONG else address(node)
    # A device that a failed plan has taken back cannot be looked at, so this is the place to learn its names.
    most = 120 if node.kind is Kind.DEVICE else 24
    return f'{where} has no "{tidy(part)}". It has: {listing(dict.fromkeys(close + names), most)}.'
