"""The catalogue of a conversation's artifacts: works, their versions and their stems."""

import re
from collections.abc import Container
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from .fields import typed
from .files import StoredFile
from .names import file_stem

Json = dict[str, Any]
Medium = Literal["midi", "audio"]

REF = re.compile(r"(a[1-9][0-9]{0,5})(?:\.[vs][1-9][0-9]{0,5})?", re.IGNORECASE)
"""A work (a1), one of its versions (a1.v2), or one of its stems (a1.s1)."""
LONGEST_NAME = 120


@dataclass(frozen=True)
class Version:
    """One saved file, which never changes. A stem is a component of its source, and takes no version number."""

    ref: str
    kind: Medium
    name: str
    path: str
    size: int
    created: float
    made_by: str = ""
    """The model, service or tool."""
    parent: str = ""
    """The artifact or attachment that it was made from."""
    stem: str = ""
    details: str = ""
    """The path of a JSON file with its generation parameters, since lyrics and notes would swell the catalogue."""
    overview: Json = field(default_factory=dict)
    key: str = ""

    @property
    def work(self) -> str:
        return self.ref.partition(".")[0]

    @property
    def file(self) -> StoredFile:
        return StoredFile(self.path, self.size)

    @property
    def title(self) -> str:
        return f"{self.name} ({self.stem})" if self.stem else f"{self.name} {self.ref.partition('.')[2]}"

    @property
    def file_name(self) -> str:
        title = replace(self, name=file_stem(self.name) or "Untitled", stem=file_stem(self.stem)).title
        return f"{title}.{self.path.rpartition('.')[2]}"

    @property
    def row(self) -> Json:
        """As the catalogue stores it."""
        return {name: value for name, value in asdict(self).items() if value != ""}

    @property
    def line(self) -> str:
        """For a model."""
        sizes = {unit: self.overview[f"{unit}s"] for unit in ("bar", "note", "second") if f"{unit}s" in self.overview}
        facts = [f"{size:g} {unit}{'s' * (size != 1)}" for unit, size in sizes.items()]
        facts += [f"{self.stem} stem"] * bool(self.stem) + [f"from {self.parent}"] * bool(self.parent)
        return f'{self.ref} "{self.name}": {", ".join([self.kind, *facts])}'

    @property
    def card(self) -> Json:
        """An item's `artifacts` field is a list of these."""
        shown = ("ref", "kind", "name", "path", "size", "created", "made_by", "parent", "stem", "overview", "file_name")
        return {name: getattr(self, name) for name in shown}


@dataclass
class Work:
    id: str
    kind: Medium
    versions: list[Version] = field(default_factory=list)
    stems: list[Version] = field(default_factory=list)
    primary: str = ""

    def default(self, missing: Container[str] = ()) -> Version:
        """The primary version, or else the latest whose file is still there. A work may have only stems."""
        ranked = [each for each in self.versions if each.ref == self.primary] + self.versions[::-1] + self.stems
        return next((each for each in ranked if each.path not in missing), ranked[0])


class Catalogue:
    def __init__(self) -> None:
        self.works: dict[str, Work] = {}
        self.saved: dict[str, Version] = {}
        """In the order of saving."""

    def follow(self, stored: Json) -> "Catalogue":
        """Catch up with the document, whose rows are only ever appended."""
        for row in stored.get("saved", [])[len(self.saved) :]:
            if row["ref"] in self.saved:
                raise KeyError(row["ref"])
            version = self.saved[row["ref"]] = typed(Version(**row))
            work = self.works.setdefault(version.work, Work(version.work, version.kind))
            (work.stems if version.stem else work.versions).append(version)
        for work_id, ref in stored.get("primary", {}).items():
            self.works[work_id].primary = ref
        return self

    def next_ref(self, kind: Medium, beside: str, stem: bool) -> str:
        """MIDI and audio never share a work, even when one was made from the other."""
        work = self.works.get(beside.partition(".")[0])
        if work is None or work.kind != kind:
            work = Work(f"a{len(self.works) + 1}", kind)
        return f"{work.id}.s{len(work.stems) + 1}" if stem else f"{work.id}.v{len(work.versions) + 1}"
