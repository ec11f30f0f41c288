"""Whether a style hides what has it, which it may inherit."""

from dataclasses import dataclass, field

LONGEST_LINEAGE = 32


@dataclass
class Styles:
    parents: dict[str, str] = field(default_factory=dict)
    hiding: dict[str, bool] = field(default_factory=dict)
    """Only for the styles that say so themselves, either way."""

    def hides(self, name: str) -> bool | None:
        for _ in range(LONGEST_LINEAGE):
            if name in self.hiding or name not in self.parents:
                break
            name = self.parents[name]
        return self.hiding.get(name)
