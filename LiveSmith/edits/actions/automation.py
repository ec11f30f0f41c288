"""`automate`: the envelopes of Session clips."""

import contextlib
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

from ...host.tasks import breathe
from ...liveset.address import find, mixer_control, only, parameters_named, parse_range
from ...liveset.clips import extent, in_seconds
from ...liveset.envelopes import Point, contents, envelopes, level, short_address, simplified, spelled, trace
from ...liveset.names import address, fold, listing, title
from ...liveset.nodes import Kind, Node, NotYet, SetError, alive
from ...liveset.units import readout, solve
from ...music.notes import EPSILON, quote
from ...music.time import bar_length, format_position, parse_position
from ..action import action
from ..change import Change, Journal, confirm
from ..clips.envelopes import backup, draw, restore, verify
from ..draft import Draft
from ..permissions import Risk, Scope, scope_of
from ..pictures import Curve
from ..tracks import require_thawed, track_of

MOST_VALUES = 256
MOST_DRAWN = 96
MOST_QUOTED = 6
Span = tuple[float, float]


@dataclass
class Lane:
    """One parameter's envelope in one clip, through all the steps of a plan. Any of them restores the original."""

    clip: Node
    parameter: Node
    original: object = None
    saved: list[Point] | None = None
    points: list[Point] = field(default_factory=list)

    @property
    def envelope(self) -> Any:
        return self.clip.live.automation_envelope(self.parameter.live)

    def record(self, journal: Journal, exact: bool) -> None:
        if exact:
            journal.undo(self._put_back, lambda: contents(self.envelope, self.clip))
        else:
            journal.lost(f"overwrote an envelope of {address(self.clip)}")

    async def _put_back(self) -> None:
        if self.saved:
            await restore(self.envelope, self.saved)
        else:
            await self.clear()

    async def clear(self) -> None:
        self.clip.live.clear_envelope(self.parameter.live)
        await confirm(lambda: not alive(self.envelope), "The envelope is still there.")


async def _lane(clip: Node, parameter: Node, plays: Span) -> Lane:
    lanes: dict[tuple[Node, Node], Lane] = clip.root.planned.setdefault("envelopes", {})
    if (clip, parameter) not in lanes:
        lanes[clip, parameter] = lane = Lane(clip, parameter)
        if clip.exists and alive(envelope := lane.envelope):
            lane.original, lane.saved = await contents(envelope, clip), await backup(envelope)
            lane.points = await trace(envelope, *plays)
    return lanes[clip, parameter]


def _parameter(track: Node, text: str, step: int) -> Node:
    """A fader, an address from the track or from the top, or just a name that one of the track's devices has."""
    if control := mixer_control(track, fold(text)):
        return control
    for start in (track, track.root) if "/" in text else ():
        with contextlib.suppress(SetError):
            found = find(start, text, Kind.PARAMETER)
            if found.track is track:
                return found
    devices = [node for node in track.descend() if node.kind is Kind.DEVICE and (node.made_by or 0) <= step]
    if named := [parameter for device in devices for parameter in parameters_named(device, fold(text))]:
        return only([parameter for parameter in named if fold(parameter.name) == fold(text)] or named, text)
    words = [word[:4] for word in re.findall(r"\w{3,}", fold(text))]
    every = [(device.name, each.name) for device in devices[:16] for each in device.children("parameters")[1:]]
    every.sort(key=lambda pair: -sum(word in fold(" ".join(pair)) for word in words))
    raise SetError(
        f"{address(track)} has no parameter {quote(text)}, and a clip automates only its own track. "
        f"It has volume, pan, sends, and: {listing(map('/'.join, every), 40)}."
    )


def _times(given: list[float | None], span: Span) -> list[float]:
    """Those without a position are spread evenly between their neighbours, or the ends of the span."""
    anchors = {0: span[0], len(given) - 1: span[1]} | {i: time for i, time in enumerate(given) if time is not None}
    known = sorted(anchors.items())
    times = [anchors.get(index, level(known, index)) for index in range(len(given))]
    if any(later < earlier - EPSILON for earlier, later in pairwise([span[0], *times, span[1]])):
        raise SetError("The positions must be in order, and within the clip's own bars, or within `bars` if given.")
    return [min(max(time, span[0]), span[1]) for time in times]


async def _course(parameter: Node, marks: list[tuple[str, float | None]], span: Span, stepped: bool) -> list[Point]:
    """From the span's start to its end. A relative value moves from the one before it."""
    live, values = parameter.live, [parameter.get("value")]
    for text, _ in marks:
        values.append(solve(live, text, values[-1]))
        await breathe()
    del values[0]
    given = [time for _, time in marks]
    if stepped or live.is_quantized or len(values) == 1:
        edges = pairwise(_times([*given, None], span))
        points = [(time, value) for edge, value in zip(edges, values, strict=True) for time in edge]
    else:
        points = list(zip(_times(given, span), values, strict=True))
    points = [(span[0], values[0]), *points, (span[1], values[-1])]
    return [point for point, following in zip(points, [*points[1:], None], strict=True) if point != following]


def _spliced(old: list[Point], new: list[Point]) -> list[Point]:
    (start, _), (end, _) = new[0], new[-1]
    head = [point for point in old if point[0] < start]
    tail = [point for point in old if point[0] > end]
    arriving = next((value for time, value in old if time == start), level(old, start))
    return [*head, *([(start, arriving)] if head else []), *new, *([(end, level(old, end))] if tail else []), *tail]


def _change(lane: Lane, verb: str, after: list[Point], plays: Span, exact: bool) -> Change:
    """Sketches `after` on the lane."""
    clip, parameter, before = lane.clip, lane.parameter, lane.points
    live, lane.points = parameter.live, after
    size = live.max - live.min or 1

    def drawn(points: list[Point]) -> list[Point]:
        kept = simplified(points, size / 200, MOST_DRAWN) if points else []
        return [(round(time, 3), round((value - live.min) / size, 3)) for time, value in kept]

    limits = readout(live, live.min), readout(live, live.max)
    return Change(
        clip,
        f"{verb} {short_address(parameter)} in {title(clip)}",
        frozenset({scope_of(clip), scope_of(parameter)}),
        Risk.PROTECTED,
        before=spelled(before, parameter, clip, MOST_QUOTED) if before else None,
        after=spelled(after, parameter, clip, MOST_QUOTED) if after else "no envelope",
        overwrites=lane.original is not None,
        irreversible=not exact,
        uses=(parameter,),
        witness=(lane.original, after),
        curve=Curve(*plays, bar_length(clip.meter), *limits, drawn(before), drawn(after)),
    )


def _write(lane: Lane, points: list[Point], plays: Span) -> Change:
    clip, parameter = lane.clip, lane.parameter
    exact = lane.original is None or lane.saved is not None
    old = lane.points or [(time, parameter.get("value")) for time in plays]
    change = _change(lane, "Automate", _spliced(old, points), plays, exact)

    async def run(journal: Journal) -> str:
        envelope = lane.envelope
        if not alive(envelope):
            envelope = clip.live.create_automation_envelope(parameter.live)
        if not alive(envelope):
            raise SetError("Live made no envelope for this parameter.")
        lane.record(journal, exact)
        await verify(clip.live, parameter.live, await draw(envelope, points, plays))
        return spelled(await trace(lane.envelope, *plays), parameter, clip, MOST_QUOTED)

    change.run = run
    return change


def _clear(lane: Lane, span: Span | None, plays: Span) -> list[Change]:
    """Over a span, the envelope is left at the parameter's own value, which is what plays where there is none."""
    if not lane.points and lane.clip.exists:
        return []
    if span:
        return [_write(lane, [(time, lane.parameter.get("value")) for time in span], plays)]
    # An envelope may have a loop of its own, which cannot be read and goes with it.
    exact = lane.original is None

    async def run(journal: Journal) -> None:
        if alive(lane.envelope):
            await lane.clear()
            lane.record(journal, exact)

    change = _change(lane, "Clear the envelope of", [], plays, exact)
    change.run = run
    return [change]


def _check(clip: Node, clearing: bool) -> None:
    if clip.collection != "clip":
        raise SetError(
            f"{title(clip)} is in the Arrangement, where Live lets no script write automation. "
            "Automate a Session clip and copy that to the Arrangement."
        )
    if in_seconds(clip) and not clearing:
        raise SetError(f"{title(clip)} is unwarped, so Live would not play an envelope. Switch its warping on first.")
    require_thawed(clip)


@action(
    "automate",
    'a Session clip\'s envelope. parameter: volume, send A or Device/Name. values: ["200 Hz","8 kHz"], spread over '
    'the clip or its bars, or placed: "2 kHz @3".',
    scopes={Scope.MIDI, Scope.AUDIO, Scope.DEVICES, Scope.MIXER},
    risk=Risk.PROTECTED,
    details="Bars count inside the clip, and the envelope outside them stays. Two values at one position make a jump. "
    'Steps hold each value until the next. To clear every readable envelope, give parameter "*". '
    "Before Live 12.4 a ramp is written as fine steps.",
    reshapes=False,
)
@dataclass(frozen=True)
class Automate:
    at: list[str]
    parameter: str
    values: list[str] = field(default_factory=list)
    bars: str = ""
    shape: Literal["ramp", "steps", "clear"] = "ramp"

    async def plan(self, draft: Draft) -> list[Change]:
        if bool(self.values) == (self.shape == "clear"):
            raise SetError('Give either values, such as ["200 Hz", "8 kHz"], or the shape "clear".')
        changes = []
        for clip in draft.targets(self.at, Kind.CLIP):
            _check(clip, self.shape == "clear")
            changes += await self._plan(clip, draft.step)
            await breathe()
        return changes

    async def _plan(self, clip: Node, step: int) -> list[Change]:
        plays = extent(clip)
        span = parse_range(self.bars, clip) if self.bars else plays
        if span[0] < plays[0] - EPSILON or span[1] > plays[1] + EPSILON:
            start, end = (format_position(time, clip.meter) for time in plays)
            raise SetError(f"{title(clip)} plays its own bars {start}-{end}. Stay within them, or lengthen its loop.")
        marks = self._marks(clip)
        if marks:
            clip.planned["has_envelopes"] = True

        async def changes() -> list[Change]:
            if self.parameter.strip() == "*" and not marks:
                parameters = [parameter for parameter, _ in await envelopes(clip)]
            else:
                parameters = [_parameter(track_of(clip), self.parameter, step)]
            found = []
            for parameter in parameters:
                if marks and not parameter.live.is_enabled:
                    raise SetError(f"A macro controls {address(parameter)}, so automate the macro instead.")
                lane = await _lane(clip, parameter, plays)
                if marks:
                    found.append(_write(lane, await _course(parameter, marks, span, self.shape == "steps"), plays))
                else:
                    found += _clear(lane, span if span != plays else None, plays)
            return found

        try:
            return await changes()
        except NotYet as waiting:
            on_mixer = mixer_control(track_of(clip), fold(self.parameter))
            scopes = frozenset({scope_of(clip), Scope.MIXER if on_mixer else Scope.DEVICES})
            text, after = f"Automate {self.parameter} in {title(clip)}", ", ".join(self.values)[:300] or "no envelope"
            return [Change(clip, text, scopes, Risk.PROTECTED, after=after, uses=(waiting.node,), expand=changes)]

    def _marks(self, clip: Node) -> list[tuple[str, float | None]]:
        """Each value with its position, if it has one. Several may come in one string."""
        parts = [part for text in self.values for part in re.split(r",\s|(?<!\d),|;|→|->| to ", text)]
        if len(parts) > MOST_VALUES:
            raise SetError(f"An envelope takes at most {MOST_VALUES} values in a step. Write it in parts, with bars.")
        pairs = [part.partition("@") for part in parts if part.strip()]
        if self.values and not pairs:
            raise SetError("The values are blank.")
        return [(value.strip(), parse_position(place, clip.meter) if sign else None) for value, sign, place in pairs]
