"""Everything that `world.snapshot()` holds, under paths that stay the same when tracks, scenes and devices move.

It is read from the simulator's own state, so a check does not depend on how Live Smith sees the Set.
Paths look like song/tempo, Bass/volume, Bass/send A, Bass/slot 2/notes, Bass/@16 and Bass/devices/Round Bass/LP Freq.
An object keeps its first name through a rename. Values are in display units, and times in beats.
"""

import math
import re
from dataclasses import dataclass
from itertools import count

from fake_live.devices.curves import SILENCE
from fake_live.devices.parameter import Parameter
from fake_live.lom.clip import Clip as ClipNode
from fake_live.lom.envelopes import Envelope
from fake_live.lom.node import Node, nodes_in
from fake_live.lom.notes import Note

_UNNAMED = {"mixer_device", "clip", "parameters", "sends", "scenes", "clip_slots", "arrangement_clips", "main_only"}
"""Fields that add no word to a path."""
_TRACKS = {"tracks", "return_tracks", "master_track"}


@dataclass(frozen=True)
class Clip:
    name: str
    notes: tuple
    """An audio clip has one on each of its beats, whose pitch is that beat, so that it can be followed too."""
    muted: bool
    looped: bool
    brace: tuple
    marks: tuple
    span: tuple

    @property
    def length(self):
        start, end = self.brace if self.looped else self.marks
        return end - start

    def played(self, beats=None):
        """What sounds in so many beats from its launch, or in one pass."""
        beats = self.length if beats is None else beats
        start, end = self.marks[0], (self.brace if self.looped else self.marks)[1]
        heard, elapsed = [], 0.0
        while elapsed < beats and not self.muted:
            due = (n for n in self.notes if start - 1e-6 <= n.start < end - 1e-6 and not n.mute)
            heard += [n._replace(start=round(n.start - start + elapsed, 5)) for n in due]
            if not self.looped:
                break
            elapsed, start = elapsed + end - start, self.brace[0]
        return sorted((n for n in heard if n.start < beats - 1e-6), key=lambda n: (n.start, n.pitch))


def shown(parameter, raw=None):
    curve, raw = parameter.control.curve, parameter.value if raw is None else raw
    return curve.label(raw) if curve.items else round(curve.shown(raw), 4)


class Reading:
    def __init__(self, song, earlier=None):
        self.facts, self.nodes, self.clips, self.orders = {}, {}, {}, {}
        self._labels = dict(earlier._labels) if earlier else {}
        self._taken = set(earlier._taken) if earlier else set()
        self._song = song
        self._read(song, "song")
        paths = {id(node): path for path, node in self.nodes.items()}
        self.facts.update({path: paths.get(id(fact)) for path, fact in self.facts.items() if isinstance(fact, Node)})

    def __getitem__(self, path):
        assert path in self.facts, f"there is no {path}"
        return self.facts[path]

    def under(self, pattern):
        """The paths of the objects that fit, in the Set's order."""
        return [path for path in self.nodes if fits(pattern, path)]

    def clip(self, path):
        assert path in self.clips, f"there is no clip at {path}"
        return self.clips[path]

    def heard(self, track, start=0, end=math.inf):
        """The (beat, pitch) of each note that the track's Arrangement starts in a range, counted from its start."""
        clips = [self.clips[path] for path in self.under(f"{track}/@*")]
        notes = [(c.span[0] + n.start, n.pitch) for c in clips for n in c.played(c.span[1] - c.span[0])]
        return sorted((round(beat - start, 4), pitch) for beat, pitch in notes if start <= round(beat, 4) < end)

    def _read(self, node, path):
        if isinstance(node, Parameter):
            return self._parameter(node, path)
        if isinstance(node, Envelope):
            self.facts[f"{path}/curves"] = node.curves
            self.facts[path] = tuple((beat, shown(node.parameter, raw)) for beat, raw in node.points)
            self.nodes[path] = node
            return None
        if node.live != "ClipSlot.ClipSlot":
            self.nodes.setdefault(path, node)
        if isinstance(node, ClipNode):
            self.clips[path] = _clip(node)
        for name, value in node.saved().items():
            self._field(node, path, name, value)
        return None

    def _field(self, node, path, name, value):
        prefix = "" if name in _TRACKS else f"{path}/" if name in _UNNAMED else f"{path}/{name}/"
        if name == "cue_points":
            self.facts["song/locators"] = sorted((cue.time, cue.name) for cue in value)
        elif name == "has_stop_button":
            self.facts.update({} if value else {f"{path} stop button": "removed"})
        elif name == "notes":
            self.facts[f"{path}/notes"] = self.clips[path].notes
        elif isinstance(value, Node) and value.parent is node:
            self._read(value, "Main" if name == "master_track" else path if name in _UNNAMED else prefix[:-1])
        elif (children := nodes_in(value)) and children[0].parent is node:
            paths = [prefix + self._label(child, name, index, prefix) for index, child in enumerate(children)]
            self.orders[f"{path}/{name}/order"] = paths
            for child, child_path in zip(children, paths, strict=True):
                self._read(child, child_path)
        elif value != ():
            self.facts[f"{path}/{name}"] = value

    def _parameter(self, node, path):
        """A silent send is left out, so that a new return changes no other track. The tempo is the song's."""
        if path != "Main/Song Tempo" and (node.control.names != "Send" or shown(node) > SILENCE):
            self.facts[path] = shown(node)
        if node.mapping or node.automated:
            self.facts[f"{path}/driven"] = (node.mapping, node.automated)

    def _label(self, node, field, index, prefix):
        match field:
            case "arrangement_clips":
                return f"@{node.span[0]:.8g}"
            case "clip_slots":
                return self._label(self._song.scenes[index], "scenes", index, "song/").replace("scene", "slot")
            case "sends":
                return f"send {chr(ord('A') + index)}"
            case "envelopes":
                return node.parameter.name
        if id(node) not in self._labels:
            name = getattr(node, "name", field)
            numbered = (f"scene {n}" if field == "scenes" else f"{name}#{n}" if n > 1 else name for n in count(1))
            label = next(label for label in numbered if prefix + label not in self._taken)
            self._taken.add(prefix + label)
            self._labels[id(node)] = (label, node)  # Holding the node keeps its id from being used again.
        return self._labels[id(node)][0]


def _clip(node):
    beats = range(math.floor(min(node.marks[0], node.brace[0])), math.ceil(max(node.marks[1], node.brace[1])))
    notes = node.notes if node.is_midi_clip else [Note(beat, beat, 1) for beat in beats]
    tidy = (n._replace(start=round(n.start, 6), duration=round(n.duration, 6), id=0) for n in notes)
    ordered = tuple(sorted(tidy, key=lambda n: (n.start, n.pitch)))
    return Clip(node.name, ordered, node.muted, node.looped, node.brace, node.marks, node.span)


def fits(pattern, path, or_inside=False):
    """* stands for any part of one name."""
    return re.fullmatch(re.escape(pattern).replace(r"\*", "[^/]*") + ("(/.*)?" if or_inside else ""), path)


def differences(before, after):
    """+path for a new object, -path for one that has gone, and the bare path for each other fact that differs."""
    signs = {path: "+" for path in after.nodes if path not in before.nodes}
    signs |= {path: "-" for path in before.nodes if path not in after.nodes}

    def inside(path):
        return any(path[: cut.start()] in signs for cut in re.finditer("/", path))

    facts = [path for path in before.facts | after.facts if before.facts.get(path) != after.facts.get(path)]
    for path, old in before.orders.items():
        new = after.orders.get(path, [])
        if "/clip_slots/" not in path and [each for each in old if each in new] != [e for e in new if e in old]:
            facts.append(path)
    objects = [sign + path for path, sign in signs.items() if not inside(path)]
    return objects + [path for path in facts if path not in signs and not inside(path)]
