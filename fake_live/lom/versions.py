"""Which Live has which name, and what the 12.3.6 stubs leave out."""

from typing import Any

Version = tuple[int, int, int]
VERSIONS = ("12.1", "12.2", "12.3", "12.4")

# Modules, and members by their class. From PhotonicVelocity/LiveAPI's dumps of each version, up to 12.3.
_ADDED: dict[Version, str] = {
    (12, 0, 0): "Application.show_message Application.show_on_the_fly_message Application.get_variant",
    (12, 0, 5): "Song.scale_mode Track.back_to_arranger",
    (12, 1, 0): "Licensing.launch_web_browser",
    (12, 1, 10): "Track.create_midi_clip",
    (12, 2, 0): "Envelope TakeLane Track.take_lanes Track.create_take_lane Clip.is_take_lane_clip Clip.is_session_clip "
    "DeviceParameter.display_value Clip.automation_envelopes Envelope.events_in_range Envelope.delete_events_in_range",
    (12, 3, 0): "Track.insert_device Chain.insert_device Track.duplicate_device Chain.duplicate_device "
    "RackDevice.insert_chain DrumChain.in_note Device.can_compare_ab Device.is_using_compare_preset_b "
    "Device.save_preset_to_compare_ab_slot",
    (12, 4, 0): "SimplerDevice.replace_sample Envelope.create_event Song.sync_parameter_changes",
}
SINCE = {name: version for version, names in _ADDED.items() for name in names.split()}

# Signatures are [[name, type] or [name, type, default], ...], then the type returned.
AMENDMENTS: dict[str, dict[str, Any]] = {
    # Seen in 12.4 by adamjmurray/producer-pal (dev/live-api); the last also by elleural/ableton-mcp (docs/spikes.md).
    "SimplerDevice.SimplerDevice": {"replace_sample": [[["file_path", "str"]], "None"]},
    "Envelope.Envelope": {"create_event": [[["event", "EnvelopeEvent"]], "None"]},
    "Song.Song": {"sync_parameter_changes": [[], "None"]},
    # An overload that the stubs omit, from PhotonicVelocity/LiveAPI's dumps and Ableton's own scripts.
    "ClipSlot.ClipSlot": {
        "fire": [
            [["record_length", "float", None], ["launch_quantization", "int", None], ["force_legato", "bool", False]],
            "None",
        ]
    },
}

# The stubs guess many argument names. These are the calls whose keywords published scripts are known to use.
TAKE_KEYWORDS = frozenset(
    {"ClipSlot.fire", "Scene.fire", "Clip.get_notes_extended", "Clip.remove_notes_extended", "Clip.duplicate_region"}
)


def parse_version(text: str) -> Version:
    parts = text.split(".")
    if len(parts) not in (2, 3) or not all(part.isdecimal() for part in parts):
        raise ValueError(f"{text!r} is not a version of Live. Write it like 12.4 or 12.1.10.")
    major, minor, bugfix, *_ = (*map(int, parts), 0)
    return major, minor, bugfix


def exists(name: str, version: Version) -> bool:
    return version >= SINCE.get(name, version)
