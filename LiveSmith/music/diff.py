"""What an edit does to a clip's notes."""

from collections.abc import Iterable
from dataclasses import dataclass

from .notes import EPSILON, Note

# Each field, how far Live's rounding may take it, and the word for its change.
_FIELDS = (
    ("start", EPSILON, "moved"),
    ("pitch", 0, "transposed"),
    ("duration", EPSILON, "resized"),
    ("velocity", 0.01, "changed in velocity"),
    ("velocity_deviation", 0.01, "changed in velocity range"),
    ("release_velocity", 0.01, "changed in release velocity"),
    ("probability", 1e-4, "changed in chance"),
    ("mute", 0, "muted or unmuted"),
)


@dataclass(frozen=True)
class Diff:
    added: tuple[Note, ...]
    removed: tuple[Note, ...]
    changed: tuple[tuple[Note, Note], ...]
    unchanged: int

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)

    def summary(self) -> str:
        if not self:
            return f"0 notes moved or changed, of {self.unchanged}"
        words = [word for old, new in self.changed for word in differences(old, new)]
        counts = {"added": len(self.added), "removed": len(self.removed)}
        counts |= {word: words.count(word) for _, _, word in _FIELDS} | {"unchanged": self.unchanged}
        (word, count), *rest = ((word, count) for word, count in counts.items() if count)
        return ", ".join([f"{count} note{'s' * (count != 1)} {word}", *(f"{count} {word}" for word, count in rest)])


def diff(before: Iterable[Note], after: Iterable[Note]) -> Diff:
    """Notes pair by id; one that has no id is added or removed."""
    old_notes = list(before)
    waiting = {note.id: note for note in old_notes if note.id is not None}
    added, changed, unchanged = [], [], 0
    for new in after:
        old = None if new.id is None else waiting.pop(new.id, None)
        if old is None:
            added.append(new)
        elif old != new and differences(old, new):
            changed.append((old, new))
        else:
            unchanged += 1
    removed = tuple(note for note in old_notes if note.id is None or note.id in waiting)
    return Diff(tuple(added), removed, tuple(changed), unchanged)


def differences(old: Note, new: Note) -> list[str]:
    return [word for name, slack, word in _FIELDS if abs(getattr(old, name) - getattr(new, name)) > slack]
