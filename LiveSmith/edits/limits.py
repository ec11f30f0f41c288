"""What Live lets no script do, under the names by which it is asked for, and how the user does it."""

_BY_HAND = {
    "group ungroup": "group or ungroup tracks or devices: select them, Cmd+G or Cmd+Shift+G",
    "reorder sort": "reorder tracks or scenes: drag them",
    "freeze unfreeze": "freeze or unfreeze: select the track, Cmd+Alt+Shift+F",
    "flatten bounce": "flatten or bounce a track: right-click its title",
    "consolidate join": "consolidate clips: select them, Cmd+J",
    "export render": "export audio: Cmd+Shift+R. A MIDI clip: Cmd+Shift+E",
    "save": "save: Cmd+S. For a working copy, save_copy asks the user and confirms it",
    "automation": "read or write Arrangement automation: A shows it. automate writes Session clips' envelopes",
    "map": "map or name macros: the rack's Map button",
    "configure": "reach a plug-in's other parameters: its Configure button",
    "": "delete a take lane, a take or a rack chain: select it, Delete",
}
_TELL = "Tell the user how (Cmd on a Mac, Ctrl on Windows)"
LIMITS = "\n".join([f"Live gives scripts no way to do these. {_TELL}:", *_BY_HAND.values()])


def advice(name: str) -> str:
    """For an action that cannot exist, such as "freeze" or "group_tracks". Otherwise nothing."""
    verb = name.lower().replace("_", " ").strip().partition(" ")[0]
    found = next((way for verbs, way in _BY_HAND.items() if verb in verbs.split()), None)
    return f"Live gives scripts no way to do that. {_TELL}. To {found}." if found else ""
