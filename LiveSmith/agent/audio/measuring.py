"""`analyze` for audio: the helper's figures as a few lines for the model, and as a plot for the user."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...extensions.helper.link import Helper, HelperError
from ...models.messages import Json
from ...music.time import clock, format_position
from ..toolbox import Answer, Caller, use
from .recording import gather, record
from .sounds import MOST_SOUNDS, Sound
from .sounds import sound as one_sound

_OCTAVES = "31 63 125 250 500 1k 2k 4k 8k 16k"
_EMPTY_BAND = -100
_PLOTTED = ("lufs", "true_peak_db", "lra", "rms_db", "correlation", "seconds", "third_octaves_db", "curve")


async def measure(caller: Caller, at: Sequence[str], bars: str) -> Answer:
    """With several names, the last is the reference."""
    gathered = await gather(caller, at, bars, MOST_SOUNDS)
    if isinstance(gathered, Answer):
        return gathered
    if not gathered.lines:
        return await _report(caller, gathered.groups)
    answer = await use(caller, "analyze", lambda: _Afterwards(gathered.groups))
    return Answer("\n".join([*gathered.lines, answer.text]), answer.is_error)


async def record_and_measure(caller: Caller, at: Sequence[str], bars: str, reference: str) -> Answer:
    """The recording is a result even if it cannot be measured."""
    wanted = [[await one_sound(caller.conversation, caller.song(), reference)]] if reference else []
    recorded = await record(caller, at, bars)
    if isinstance(recorded, Answer):
        return recorded
    answer = await use(caller, "analyze", lambda: _Afterwards(recorded.groups + wanted))
    return replace(answer, text="\n".join([*recorded.lines, answer.text]), is_error=False)


@dataclass(frozen=True)
class _Afterwards:
    """A tool of its own, so that its plot comes below the plan's card."""

    named: list[list[Sound]]
    activity = "Measure the recording"

    async def run(self, caller: Caller) -> Answer:
        return await _report(caller, self.named)


async def _report(caller: Caller, named: list[list[Sound]]) -> Answer:
    found = [sound for group in named for sound in group]
    lines, measured = [], []
    for index, sound in enumerate(found):
        try:
            figures = await _figures(caller, sound, index, len(found))
        except HelperError as error:
            lines.append(str(error))
        else:
            lines += _describe(sound, figures)
            measured.append((sound, figures))
    if not measured:
        return Answer("\n".join(dict.fromkeys(lines)), is_error=True)
    compared = len(named) > 1 and len(measured) > 1 and named[-1] == [measured[-1][0]]
    plots = [{"name": sound.name, **{key: figures[key] for key in _PLOTTED}} for sound, figures in measured]
    if compared:
        reference, wanted = measured[-1]
        for (sound, figures), plot in zip(measured[:-1], plots, strict=False):
            plot["louder"] = louder = _louder(figures, wanted)
            lines.append(
                f"{sound.name} against {reference.name}: {louder:+.1f} dB; "
                f"those bands at equal loudness: {_differences(figures, wanted, louder)}"
            )
    if any(sound.clip for sound, _ in measured):
        lines.append("A clip is measured in its file, before clip gain, warping, devices and the mixer.")
    return Answer("\n".join(lines), shown={"measurement": {"sounds": plots, "compared": compared}})


async def _figures(caller: Caller, sound: Sound, index: int, total: int) -> Json:
    conversation, told = caller.conversation, False

    def progress(done: float) -> None:
        nonlocal told
        told = True
        conversation.announce(f"Measuring, {round(100 * (index + done) / total)}%")

    try:
        figures: Json = await caller.shop.part(Helper).call("measure", sound.arguments, progress)
        return figures
    finally:
        if told:
            conversation.announce("")


def _describe(sound: Sound, figures: Json) -> list[str]:
    channels = {1: "mono", 2: "stereo"}.get(figures["channels"], f"{figures['channels']} channels")
    heading = f"{sound.name}: {clock(figures['seconds'])}, {channels}, {figures['rate'] / 1000:g} kHz"
    if sound.clip and (gain := sound.clip.get("gain_display_string")).split()[0].strip("-+0."):
        heading += f", clip gain {gain}"
    levels = "true peak {true_peak_db:.1f} dBTP, peak {peak_db:.1f} dB, RMS {rms_db:.1f} dB".format_map(figures)
    octaves = " ".join(f"{level:.0f}" if level > _EMPTY_BAND else "none" for level in figures["octaves_db"])
    return [heading, f"{_loudness(sound, figures)}; {levels}{_image(figures)}", f"dB at {_OCTAVES} Hz: {octaves}"]


def _loudness(sound: Sound, figures: Json) -> str:
    if figures["lufs"] is None:
        return "Too short for LUFS" if figures["max_momentary_lufs"] is None else "Nearly silent, under -70 LUFS"
    text = f"{figures['lufs']:.1f} LUFS" + (" (3 more on two speakers)" if figures["channels"] == 1 else "")
    if figures["loudest_at"] is None:
        return text
    beat = sound.beat_at(figures["loudest_at"])
    place = clock(figures["loudest_at"]) + " in"
    if beat is not None and sound.meter:
        place = format_position(round(beat), sound.meter)
    return f"{text}, range {figures['lra']:.1f} LU, loudest 3 s {figures['max_short_term_lufs']:.1f} from {place}"


def _image(figures: Json) -> str:
    if figures["channels"] != 2:
        return ""
    left, right = figures["channel_rms_db"]
    if figures["correlation"] is None:
        return f"; only the {'left' if left > right else 'right'} side sounds"
    text = f"; correlation {figures['correlation']:.2f}"
    if figures["bass_correlation"] is not None:
        text += f" (bass {figures['bass_correlation']:.2f})"
    if abs(left - right) >= 1:
        text += f", {'left' if left > right else 'right'} {abs(left - right):.1f} dB louder"
    return text


def _louder(figures: Json, wanted: Json) -> float:
    """In dB, as Live plays them: a mono file on both speakers."""
    if None in (figures["lufs"], wanted["lufs"]):
        return float(figures["rms_db"] - wanted["rms_db"])
    ours, theirs = (each["lufs"] + 3.01 * (each["channels"] == 1) for each in (figures, wanted))
    return float(ours - theirs)


def _differences(figures: Json, wanted: Json, louder: float) -> str:
    return " ".join(
        f"{round(ours - theirs - louder):+d}" if min(ours, theirs) > _EMPTY_BAND else "n/a"
        for ours, theirs in zip(figures["octaves_db"], wanted["octaves_db"], strict=True)
    )
