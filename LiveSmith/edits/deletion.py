"""Deleting objects. Modules that know a kind of object register how it is deleted."""

from collections import Counter
from collections.abc import Awaitable, Callable

from ..liveset.fingerprint import fingerprint
from ..liveset.names import count, title
from ..liveset.nodes import Kind, Node, NotYet, SetError, alive
from .change import Change, Journal, confirm
from .draft import Draft
from .permissions import Risk, contents, scopes_with_contents

Deleter = Callable[[Draft, Node], Awaitable[list[Change]]]
DELETERS: dict[Kind, Deleter] = {}


def deleter(*kinds: Kind) -> Callable[[Deleter], Deleter]:
    def register(plan: Deleter) -> Deleter:
        DELETERS.update(dict.fromkeys(kinds, plan))
        return plan

    return register


async def delete(draft: Draft, node: Node) -> list[Change]:
    if node.kind not in DELETERS:
        raise SetError(f"Live's API cannot delete a {node.kind}. The user can select it in Live and press Delete.")
    return await DELETERS[node.kind](draft, node)


async def destroy(draft: Draft, node: Node, call: Callable[[], object], warning: str = "") -> Change:
    """A deletion that only Live's Undo reverses, since the object may hold what the API cannot read."""
    name = title(node)

    async def run(journal: Journal) -> None:
        live = node.live
        call()
        journal.lost(f"deleted {name}")
        await confirm(lambda: not alive(live), "It is still there.")

    change = Change(
        node,
        # A scene's address says what it is.
        f"Delete {name}" if node.kind is Kind.SCENE else f"Delete {node.kind} {name}",
        scopes_with_contents(node),
        Risk.PROTECTED,
        run,
        before=holdings(node),
        warning=warning,
        irreversible=True,
        witness=await fingerprint(node) if node.exists else None,
    )
    draft.remove(node)
    return change


def holdings(node: Node) -> str | None:
    try:
        kinds = Counter(each.kind for each in contents(node))
    except NotYet:
        return None
    words = [count(number, kind) for kind, number in kinds.items()]
    return ", ".join(words) or ("empty" if node.kind in (Kind.TRACK, Kind.SCENE) else None)
