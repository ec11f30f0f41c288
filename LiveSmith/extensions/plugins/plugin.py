"""One installed Plugin: its package, and what the user has set."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..connections import ServiceError
from ..mcp.rpc import Json
from ..mcp.servers import Offer
from .contents import PluginError
from .manifest import Package
from .parameters import Parameter, Value, as_text, is_empty
from .servers import PARAMETER

DATA = "data"


@dataclass(frozen=True)
class Plugin:
    package: Package
    home: Path
    """It holds the package's folder, and the Plugin's own data."""
    stored: Json = field(repr=False)
    damage: str = ""

    @property
    def name(self) -> str:
        return self.package.name

    @property
    def digest(self) -> str:
        return str(self.stored["digest"])

    @property
    def root(self) -> Path:
        return self.home / self.digest

    @cached_property
    def values(self) -> dict[str, Value | None]:
        """A saved value that an update no longer takes gives way to the default."""
        found = [(each, self._saved(each)) for each in self.package.parameters.values()]
        return {each.key: each.default if value is None else value for each, value in found}

    @cached_property
    def public(self) -> dict[str, Value | None]:
        return {key: value for key, value in self.values.items() if not self.package.parameters[key].sensitive}

    @property
    def secrets(self) -> tuple[str, ...]:
        now = [value for key, value in self.values.items() if key not in self.public]
        return tuple(dict.fromkeys(filter(None, map(as_text, [*now, *self.stored.get("secrets", {}).values()]))))

    @property
    def missing(self) -> list[str]:
        """The titles of required parameters that have no value."""
        return [p.title for p in self.package.parameters.values() if p.required and is_empty(self.values[p.key])]

    @property
    def enabled(self) -> bool:
        return self.stored.get("enabled") is True and not self.missing and not self.damage

    @cached_property
    def servers(self) -> tuple[list[Offer], list[tuple[str, str]]]:
        """Those that can be offered with these values, and why the others cannot."""
        offers, faults = [], []
        for declared in self.package.servers:
            whole, shown = (declared.expanded(self.root, self.home / DATA, v) for v in (self.values, self.public))
            try:
                whole.check()
            except ServiceError as error:
                faults.append((declared.name, str(error)))
                continue
            names = f"{self.name}/{declared.name}", declared.name, self.package.title, self.digest
            offers.append(
                Offer(*names, whole.target, shown.target, whole.values, whole.asks, whole.sign_in, self.secrets)
            )
        return offers, faults

    def for_skill(self, text: str) -> str:
        """A model reads it, so a sensitive value is never filled in, and neither is a folder."""

        def one(match: re.Match[str]) -> str:
            if match[1] in self.public:
                return as_text(self.public[match[1]])
            return "[secret]" if match[1] in self.values else match[0]

        return PARAMETER.sub(one, text)

    def with_values(self, given: Json) -> Json:
        """What to store. A parameter that is not named keeps its value, and an empty one goes back to its default."""
        kept: Json = {"values": {}, "secrets": {}}
        for key, parameter in self.package.parameters.items():
            value = given.get(key, self._saved(parameter))
            if not is_empty(value):
                if fault := parameter.fault(value):
                    raise PluginError(fault)
                kept["secrets" if parameter.sensitive else "values"][key] = value
        return self.stored | kept

    def _saved(self, parameter: Parameter) -> Value | None:
        """A secret stays one: an update cannot reveal it by calling its parameter ordinary."""
        value: Value | None = self.stored.get("values", {}).get(parameter.key)
        if parameter.sensitive:
            value = self.stored.get("secrets", {}).get(parameter.key, value)
        return None if value is None or parameter.fault(value) else value
