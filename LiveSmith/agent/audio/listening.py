"""A sound as a file that a model can hear, and the note in the chat that it was sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from ...documents.formats import MEDIA_TYPES, Unreadable
from ...extensions.helper.link import HelperError
from ...liveset.nodes import SetError
from ...models.media import INLINE_BUDGET
from ...models.messages import Media
from ...music.time import clock
from ...store.files import FOLDER, PIECE
from ..toolbox import Answer, Caller
from .recording import gather
from .sounds import Sound, seconds_in, write_wav

MOST_SOUNDS = 2
LONGEST = 15 * 60
"""Seconds of each."""
WELCOME = 14 * PIECE
"""Bytes in all that, as base64, stay under the 20 MB at which some providers refuse a request."""
_FORMS = ((48000, 2), (32000, 2), (24000, 2), (16000, 2), (16000, 1))
"""Rates and channels, best first."""


@dataclass(frozen=True)
class Heard:
    media: Media
    seconds: float
    form: str


async def listen(caller: Caller, at: Sequence[str], bars: str, any_track: bool) -> Answer:
    profile = caller.conversation.profile
    title = f"Record it and send it to {profile.model}"
    gathered = await gather(caller, at, bars, MOST_SOUNDS, any_track, title)
    if isinstance(gathered, Answer):
        return gathered
    found = [sound for group in gathered.groups for sound in group]
    try:
        heard = [await _prepare(caller, sound, WELCOME // len(found)) for sound in found]
    except (HelperError, SetError) as error:
        return Answer("\n".join([*gathered.lines, f"{error} Nothing was sent."]), is_error=True)
    if sum(each.media.size for each in heard) > INLINE_BUDGET:
        raise SetError(f"A request can carry {INLINE_BUDGET // PIECE} MB of files. Choose a part, or one at a time.")
    lines = [f"Attached for this request: {each.media.name}, {clock(each.seconds)}, {each.form}." for each in heard]
    if any(sound.clip for sound in found):
        lines.append("A clip is heard as its file, before clip gain, warping, devices and the mixer.")
    cards = [
        {"name": each.media.name, "path": each.media.path, "size": each.media.size, "seconds": each.seconds}
        for each in heard
    ]
    sent = {"model": profile.model, "host": urlsplit(profile.base_url).hostname, "sounds": cards}
    # A card of its own, so that it comes below a recording's approval.
    caller.conversation.show("card", heard=sent)
    return Answer("\n".join(gathered.lines + lines), media=tuple(each.media for each in heard))


async def _prepare(caller: Caller, sound: Sound, room: int) -> Heard:
    """A whole stored file goes as it is, unless it is a WAV that is too large. That needs no helper."""
    shop, conversation, suffix = caller.shop, caller.conversation, sound.path.suffix[1:]
    try:
        seconds = sum(end - start for start, end in sound.spans) or await seconds_in(shop, sound.path)
    except FileNotFoundError:
        raise SetError(f"The file of {sound.name} is missing.") from None
    except (OSError, Unreadable):
        raise SetError(f"The file of {sound.name} cannot be read.") from None
    if seconds > LONGEST:
        raise SetError(f"{sound.name} lasts {clock(seconds)}, and the limit is {clock(LONGEST)}. Choose a part.")
    if not (sound.clip or sound.spans) and suffix in MEDIA_TYPES:
        size = await shop.files.size(sound.path)
        if suffix != "wav" or size <= room:
            path = f"{FOLDER}/{conversation.id}/{sound.path.name}"
            return Heard(Media(MEDIA_TYPES[suffix], sound.name, path, size), seconds, "as it is saved")
    rate, channels = next((form for form in _FORMS if seconds * form[0] * form[1] * 2 <= room), _FORMS[-1])
    written, made = await write_wav(shop, sound, rate=rate, mono=channels == 1)
    file = await shop.files.keep(conversation.id, written, ".wav")
    form = f"{made['rate'] / 1000:g} kHz {'mono' if made['channels'] == 1 else 'stereo'}"
    form += "" if rate == _FORMS[0][0] else " to fit; a shorter part keeps the highs"
    return Heard(Media(MEDIA_TYPES["wav"], sound.name, file.path, file.size), round(made["seconds"], 3), form)
