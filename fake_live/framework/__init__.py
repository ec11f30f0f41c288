"""Small originals of the Ableton base classes that other people's Remote Scripts build on."""

from __future__ import annotations

from types import ModuleType

from .surfaces import Component, ControlSurface, EncoderElement, LegacyControlSurface, SessionComponent

_CONTENTS: dict[str, dict[str, object]] = {
    "_Framework": {},
    "_Framework.ControlSurface": {"ControlSurface": LegacyControlSurface},
    "_Framework.EncoderElement": {"EncoderElement": EncoderElement},
    "_Framework.SessionComponent": {"SessionComponent": SessionComponent},
    "ableton": {},
    "ableton.v2": {},
    "ableton.v2.control_surface": {"ControlSurface": ControlSurface, "Component": Component},
}


def framework_modules() -> dict[str, ModuleType]:
    modules: dict[str, ModuleType] = {}
    for name, contents in _CONTENTS.items():
        modules[name] = ModuleType(name)
        vars(modules[name]).update(contents or {"__path__": []})
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(modules[parent], child, modules[name])
    return modules
