"""Reads clips, with their notes, warp markers and envelopes, out of a Set file."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from ..devices.curves import VOLUME, to_decibels
from ..devices.presets import Setting
from ..lom import f32
from ..lom.audio_files import AudioFile
from ..lom.envelopes import Point
from ..lom.notes import Note, numbered
from .als_devices import read_sample
from .als_xml import child, children, flag, number, properties, text, to_number
from .saved import SavedClip, SavedEnvelope

_METER = "TimeSignature/TimeSignatures/RemoteableTimeSignature/"
_CLIP: dict[str, tuple[str, type]] = {
    "muted": ("Disabled", bool),
    "looped": ("Loop/LoopOn", bool),
    "signature_numerator": (_METER + "Numerator", int),
    "signature_denominator": (_METER + "Denominator", int),
    "launch_mode": ("LaunchMode", int),
    "launch_quantization": ("LaunchQuantisation", int),
    "legato": ("Legato", bool),
    "velocity_amount": ("VelocityAmount", float),
}
_AUDIO: dict[str, tuple[str, type]] = {
    "warped": ("IsWarped", bool),
    "mode": ("WarpMode", int),
    "coarse": ("PitchCoarse", int),
    "fine": ("PitchFine", float),
    "ram_mode": ("Ram", bool),
}
_GAIN_ABOVE_FADER = 18
"""A clip's gain follows the mixer's law, this many dB higher."""
_CURVE = ("CurveControl1X", "CurveControl1Y", "CurveControl2X", "CurveControl2Y")
_STRAIGHT = (0.5,) * 4
_BEFORE_TIME = -63072000
"""Every envelope opens with an event here, which holds the value before its first point."""


def read_colour(element: Element) -> dict[str, int]:
    index = int(number(element, "Color", -1))
    return {"color_index": index} if index >= 0 else {}


def read_envelopes(elements: list[Element]) -> Iterator[tuple[str, SavedEnvelope]]:
    """Each target that has points, with their values in the file's units."""
    for envelope in elements:
        points: list[Point] = []
        curves = {}
        for event in children(envelope, "Automation/Events"):
            time, value = float(event.attrib["Time"]), to_number(event.attrib["Value"])
            if points and event.tag != "FloatEvent":  # A switch or a chooser holds its value until the next event.
                points.append((time, points[-1][1]))
            points.append((time, value))
            if (curve := tuple(float(event.get(name, 0.5)) for name in _CURVE)) != _STRAIGHT:
                curves[time] = curve
        if timed := tuple(point for point in points if point[0] > _BEFORE_TIME):
            yield text(envelope, "EnvelopeTarget/PointeeId"), SavedEnvelope(timed, curves)


def read_clip(element: Element, settings: Mapping[str, Setting], in_arrangement: bool) -> SavedClip:
    state = {"name": text(element, "Name"), **read_colour(element), **properties(element, _CLIP), **_bounds(element)}
    state |= _audio(element) if element.tag == "AudioClip" else {"notes": numbered(list(_notes(element)))}
    if in_arrangement:
        state["span"] = number(element, "CurrentStart"), number(element, "CurrentEnd")
    visible, hidden = {}, []
    for target, envelope in read_envelopes(children(element, "Envelopes/Envelopes")):
        if target in settings and not in_arrangement:
            control = settings[target].control
            points = tuple((time, control.curve.raw(control.from_file(value))) for time, value in envelope.points)
            visible[target] = envelope._replace(points=points)
        else:
            hidden.append((target, envelope))
    if hidden:
        state["hidden_envelopes"] = tuple(hidden)
    return SavedClip(state, visible, text(element, "GrooveSettings/GrooveId"))


def _bounds(element: Element) -> dict[str, object]:
    """With looping off, the file keeps the clip's bounds in the loop's place, and the loop beside them."""
    loop = child(element, "Loop")
    start, end = number(loop, "LoopStart"), number(loop, "LoopEnd")
    if flag(loop, "LoopOn"):
        return {"brace": (start, end), "marks": (start + number(loop, "StartRelative"), number(loop, "OutMarker"))}
    return {"brace": (number(loop, "HiddenLoopStart"), number(loop, "HiddenLoopEnd")), "marks": (start, end)}


def _notes(clip: Element) -> Iterator[Note]:
    expression: dict[str | None, tuple[object, ...]] = {}
    for curve in children(clip, "Notes/PerNoteEventStore/EventLists"):
        events = tuple((float(e.attrib["TimeOffset"]), float(e.attrib["Value"])) for e in children(curve, "Events"))
        expression[curve.get("NoteId")] = (*expression.get(curve.get("NoteId"), ()), (curve.get("CC"), events))
    for key in children(clip, "Notes/KeyTracks"):
        pitch = int(number(key, "MidiKey"))
        for note in children(key, "Notes"):
            yield Note(
                pitch,
                float(note.attrib["Time"]),
                float(note.attrib["Duration"]),
                velocity=float(note.attrib["Velocity"]),
                mute=note.get("IsEnabled") == "false",
                probability=float(note.get("Probability", 1)),
                velocity_deviation=float(note.get("VelocityDeviation", 0)),
                release_velocity=float(note.get("OffVelocity", 64)),
                expression=expression.get(note.get("NoteId")),
            )


def _audio(clip: Element) -> dict[str, object]:
    file, markers = read_sample(clip), (marker.attrib for marker in children(clip, "WarpMarkers"))
    return {
        "file": AudioFile(file.path, file.frames, file.rate),
        "markers": tuple((float(each["SecTime"]), float(each["BeatTime"])) for each in markers),
        "level": f32(VOLUME.raw(to_decibels(number(clip, "SampleVolume", 1)) - _GAIN_ABOVE_FADER)),
        **properties(clip, _AUDIO),
    }
