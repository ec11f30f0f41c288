"""Setting one property or parameter of an object. Modules that know a kind of object register its properties."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..liveset.address import find, mixer_control
from ..liveset.fingerprint import is_automated, setting
from ..liveset.names import address, fold, listing
from ..liveset.nodes import Kind, Node, NotYet, SetError
from ..liveset.units import readout, solve
from .arguments import Value, number, truth
from .change import Change, Journal, confirm, join_undo_step, settled
from .permissions import Risk, Scope, scope_of

OVERRIDES = "This is automated. The new value overrides the automation until Re-Enable Automation is pressed in Live."
_SPELLINGS = {
    "colour": "color",
    "key": "scale",
    "launch_quantisation": "launch_quantization",
    "monitoring": "monitor",
    "time_signature": "meter",
}
Planner = Callable[[Node, Value], list[Change] | Awaitable[list[Change]]]


@dataclass(frozen=True)
class Property:
    plan: Planner
    scope: Scope | None
    """None for the scope of the object itself."""
    risk: Risk
    hint: str


PROPERTIES: dict[Kind, dict[str, Property]] = {kind: {} for kind in Kind}


def prop(
    name: str, *kinds: Kind, scope: Scope | None = None, risk: Risk = Risk.LOW, hint: str = ""
) -> Callable[[Planner], Planner]:
    """Register how a property is planned. A planner that raises NotYet is run again when its object exists."""

    def register(plan: Planner) -> Planner:
        for kind in kinds:
            PROPERTIES[kind][name] = Property(plan, scope, risk, hint)
        return plan

    return register


@dataclass(frozen=True)
class Codec:
    parse: Callable[[Value], Any]
    show: Callable[[Any], str] = str


SWITCH = Codec(truth, lambda on: "on" if on else "off")


def choice(*names: str) -> Codec:
    def parse(value: Value) -> int:
        if fold(str(value)) not in names:
            raise SetError(f'"{value}" is not one of: {", ".join(names)}.')
        return names.index(fold(str(value)))

    return Codec(parse, lambda index: names[index])


def bounded(low: float, high: float, unit: str = "", whole: bool = False) -> Codec:
    def parse(value: Value) -> float:
        result = number(fold(str(value)).removesuffix(unit.lower()))
        if not low <= result <= high or (whole and not result.is_integer()):
            top = f"{high:g} {unit}".strip()
            raise SetError(f"It takes {'a whole number ' if whole else ''}from {low:g} to {top}.")
        return int(result) if whole else result

    return Codec(parse, lambda value: f"{value:.5g} {unit}".strip())


def plain(
    name: str,
    attribute: str,
    codec: Codec,
    *kinds: Kind,
    scope: Scope | None = None,
    risk: Risk = Risk.LOW,
    hint: str = "",
) -> None:
    """Register a property that is simply one of Live's."""

    @prop(name, *kinds, scope=scope, risk=risk, hint=hint)
    def plan(node: Node, value: Value) -> list[Change]:
        return [assign(node, name, attribute, codec.parse(value), codec.show, scope=scope, risk=risk)]


def assign(
    node: Node,
    name: str,
    attribute: str,
    value: Any,
    show: Callable[[Any], str] = str,
    *,
    scope: Scope | None = None,
    risk: Risk = Risk.LOW,
    control: Any = None,
) -> Change:
    """Write one of Live's properties. `control` is the parameter through which Live automates it, if any."""
    before = show(node.get(attribute)) if node.exists or attribute in node.planned else None
    owner, name = (node.parent, node.name) if node.parent and node.collection == "mixer" else (node, name)
    text = f"{address(owner)} {name}".rstrip() if node.kind is not Kind.SONG else name.capitalize()
    node.planned[attribute] = value

    async def run(journal: Journal) -> str:
        await write(journal, node, attribute, value, control)
        return show(getattr(node.live, attribute))

    automated = is_automated(control)
    return Change(
        node,
        text,
        frozenset({scope or scope_of(node)}),
        risk,
        run,
        before=before,
        after=show(value),
        warning=OVERRIDES if automated else "",
        overwrites=automated,
        witness="automated" if automated else None,
    )


def _same(one: Any, other: Any) -> bool:
    """Live keeps many numbers as float32."""
    return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9) if isinstance(one, float) else bool(one == other)


async def write(journal: Journal, node: Node, attribute: str, value: Any, control: Any = None) -> None:
    """Set a property of the node's object, wait until it reads back, and record the way back."""
    old = getattr(node.live, attribute)
    if _same(old, value):
        return
    automated = is_automated(control)

    def put(new: Any) -> None:
        setattr(node.live, attribute, new)
        join_undo_step(node.root.live)

    async def restore() -> None:
        put(old)
        await confirm(lambda: _same(getattr(node.live, attribute), old), "Live did not take the old value.")
        if automated:
            control.re_enable_automation()

    put(value)
    journal.undo(restore, lambda: getattr(node.live, attribute) if control is None else setting(control))
    await confirm(lambda: _same(getattr(node.live, attribute), value), "Live did not take the value.")


def set_parameter(parameter: Node, wanted: Value) -> Change:
    live = parameter.live
    if not live.is_enabled:
        raise SetError("A macro controls it, so set the macro instead.")
    value = solve(live, str(wanted), parameter.get("value"))
    return assign(parameter, "", "value", value, lambda raw: readout(live, raw), control=live)


async def set_values(node: Node, values: Mapping[str, Value]) -> list[Change]:
    """Each key is a property of the object, one of its mixer's controls, or one of a device's parameters."""
    return [change for key, value in values.items() for change in await _set_value(node, key, value)]


async def _set_value(node: Node, key: str, value: Value) -> list[Change]:
    known = PROPERTIES[node.kind].get(_SPELLINGS.get(word := fold(key).replace(" ", "_"), word))
    control = None
    try:
        if known and not _is_parameter(node, key):
            changes: list[Change] = await settled(known.plan(node, value))
            return changes
        control = node if node.kind is Kind.PARAMETER and key == "value" else mixer_control(node, fold(key))
        if control is None and node.kind is Kind.PAD and len(node.children("chains")) != 1:
            raise SetError("The pad has several chains: name one." if node.children("chains") else "The pad is empty.")
        if control is None and node.kind is not Kind.DEVICE:
            raise SetError(f"A {node.kind} has no such property. It has: {listing(property_names(node.kind), 40)}.")
        return [set_parameter(control or find(node, key, Kind.PARAMETER), value)]
    except NotYet as waiting:
        scope = known.scope if known and known.scope else scope_of(control or node)
        return [
            Change(
                node,
                f"{address(node)} {key}",
                frozenset({scope}),
                known.risk if known else Risk.LOW,
                after=str(value).lower() if isinstance(value, bool) else str(value),
                uses=(waiting.node,),
                expand=lambda: _set_now(node, key, value),
            )
        ]
    except SetError as error:
        raise SetError(f'"{key}" of {address(node)}: {error}') from error


def _is_parameter(node: Node, key: str) -> bool:
    """A macro or a plug-in's parameter may be called Low Cut or Variation, and then it is what the key means."""
    named = node.kind is Kind.DEVICE and node.exists and fold(key) != "name"
    return named and any(fold(parameter.name) == fold(key) for parameter in node.children("parameters"))


async def _set_now(node: Node, key: str, value: Value) -> list[Change]:
    changes = await _set_value(node, key, value)
    if any(change.expand for change in changes):
        raise SetError(f'"{key}" needs an object that is not there.')
    return changes


def property_names(kind: Kind) -> list[str]:
    mixer = ["volume", "pan", "send A"] if kind in (Kind.TRACK, Kind.CHAIN, Kind.PAD) else []
    names = [name + (f" ({each.hint})" if each.hint else "") for name, each in PROPERTIES[kind].items()]
    return mixer + names + (["value"] if kind is Kind.PARAMETER else [])
