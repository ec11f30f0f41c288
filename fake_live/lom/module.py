"""Builds the `Live` module of one version from the list of Live's names, so that it can hold no other."""

from __future__ import annotations

from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import wrappers
from .errors import LimitationError, NotSimulated
from .surface import Entry, surface
from .timer import timer_class
from .values import PROVIDED, BoostEnum, GrowingVector, Vector
from .versions import Version, exists

if TYPE_CHECKING:
    from .world import World

_LISTENER_METHODS = {"add": "add_{}_listener", "remove": "remove_{}_listener", "has": "{}_has_listener"}


class Classes(dict[str, Any]):
    """A version's classes by path, each made when first asked for."""

    def __init__(self, version: Version) -> None:
        super().__init__({"Base.LimitationError": LimitationError})
        self._version = version

    def __missing__(self, path: str) -> Any:
        entry = surface()[path]
        module, _, name = path.partition(".")
        namespace = {"__module__": module, "__qualname__": name, **entry["constants"]}
        short = name.rpartition(".")[2]
        if path in PROVIDED:
            made = PROVIDED[path]
        elif entry["base"] == "int":
            made = _enum(type(short, (BoostEnum,), namespace), entry["constants"])
        elif short.endswith("Vector"):
            bases = (Vector,) if short == "Vector" else (self["Base.Vector"], GrowingVector)
            made = type(short, bases, {**namespace, "__slots__": ()})
        else:
            made = type(short, (self._base(path, entry),), {**namespace, "__slots__": (), **self._members(path, entry)})
        self[path] = made
        return made

    def _base(self, path: str, entry: Entry) -> Any:
        if path == "LomObject.LomObject":
            return type("instance", (wrappers.Wrapper,), {"__slots__": (), "_live_ptr": property(wrappers.live_ptr)})
        base = entry["base"] and _find(entry["base"], path)
        return self[base] if base else wrappers.Wrapper

    def _members(self, path: str, entry: Entry) -> dict[str, Any]:
        owner = path.partition(".")[2]
        members: dict[str, Any] = {name: self[f"{path}.{name}"] for name in _children(path)}
        for name, kind in entry["reads"].items():
            call = f"{owner}.{name}"
            write = wrappers.writer(call, name, entry["writes"][name]) if name in entry["writes"] else None
            members[name] = property(wrappers.reader(call, name, kind, self._result(kind, path)), write)
        for name, (parameters, kind) in entry["methods"].items():
            members[name] = wrappers.method(f"{owner}.{name}", name, parameters, self._result(kind, path))
        members = {name: member for name, member in members.items() if exists(f"{owner}.{name}", self._version)}
        for name in (name for name in entry["listeners"] if exists(f"{owner}.{name}", self._version)):
            for verb, form in _LISTENER_METHODS.items():
                members[form.format(name)] = wrappers.listener_method(f"{owner}.{form.format(name)}", name, verb)
        if owner == "DeviceParameter":
            members["__str__"] = lambda parameter: parameter.str_for_value(parameter.value)
        if path.split(".")[0] in ("Licensing", "MidiMap") or owner == "ControlDescription":
            members["__init__"] = _not_constructed
        return members

    def _result(self, kind: str, near: str) -> Any:
        """The vector or enum class that a value of this kind is given as."""
        name = kind.partition("[")[0].partition(" ")[0]
        path = _find(name, near)
        return self[path] if path and (name.endswith("Vector") or surface()[path]["base"] == "int") else None


def _not_constructed(self: object, *arguments: object) -> None:
    raise NotSimulated(f"{type(self).__name__} is not simulated")


def _enum(cls: Any, constants: dict[str, int]) -> Any:
    cls.names = {name: cls(value) for name, value in constants.items()}
    cls.values = {int(member): member for member in cls.names.values()}
    for name, member in cls.names.items():
        member.name = name
        setattr(cls, name, member)
    return cls


@cache
def _children(path: str) -> list[str]:
    return [other.rpartition(".")[2] for other in surface() if other.rpartition(".")[0] == path]


@cache
def _find(name: str, near: str) -> str:
    """The stubs name a class without its module; the nearest is meant."""
    paths = [path for path in surface() if path.endswith(f".{name}")]
    return min(paths, key=lambda path: path.split(".")[0] != near.split(".", maxsplit=1)[0], default="")


classes_of = cache(Classes)


def build_modules(world: World) -> dict[str, ModuleType]:
    modules = {"Live": ModuleType("Live")}
    modules["Live"].__path__ = []
    for path in (path for path in _children("") if exists(path, world.version)):
        members = {name: world.classes[f"{path}.{name}"] for name in _children(path)}
        for name, (parameters, _) in surface()[path]["methods"].items():
            members[name] = wrappers.function(world, f"{path}.{name}", PROVIDED.get(f"{path}.{name}"), parameters)
        module = modules[f"Live.{path}"] = ModuleType(path)
        vars(module).update(
            {name: member for name, member in members.items() if exists(f"{path}.{name}", world.version)}
        )
        setattr(modules["Live"], path, module)
    vars(modules["Live.Base"])["Timer"] = timer_class(world)
    return modules
