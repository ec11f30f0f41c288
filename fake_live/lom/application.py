"""Live itself: its version, windows and dialogs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from .content import content
from .errors import require, within
from .node import Node
from .quirks import Edition
from .values import provides

if TYPE_CHECKING:
    from .world import World

_DOCUMENTS = ("Session", "Arranger")
_VIEWS = ("Browser", "Arranger", "Session", "Detail", "Detail/Clip", "Detail/DeviceChain")


class ApplicationView(Node):
    live = "Application.Application.View"
    transient = ("focused_document_view", "detail", "panes", "browse_mode")
    focused_document_view: str = "Session"
    detail: str = "Detail/DeviceChain"
    panes: frozenset[str] = frozenset({"Browser", "Detail"})
    browse_mode: bool = False

    def available_main_views(self) -> tuple[str, ...]:
        return _VIEWS

    def _known(self, view: str) -> str:
        require(not view or view in _VIEWS, "The given view name does not exist")
        return view or self.focused_document_view

    def is_view_visible(self, view: str, main_window_only: bool = True) -> bool:
        shown = {self.focused_document_view, *self.panes, *([self.detail] if "Detail" in self.panes else [])}
        return self._known(view) in shown

    def show_view(self, view: str) -> None:
        require(not self.world.initialising, "Views cannot be shown while Live is initialising")
        if (view := self._known(view)) in _DOCUMENTS:
            self.focused_document_view = view
        else:
            self.panes |= {view.partition("/")[0]}
            self.detail = view if "/" in view else self.detail

    focus_view = show_view

    def hide_view(self, view: str) -> None:
        if (view := self._known(view)) == self.focused_document_view:
            self.focused_document_view = _DOCUMENTS[view == "Session"]
        elif self.is_view_visible(view):
            self.panes -= {view.partition("/")[0]}


class Application(Node):
    live = "Application.Application"
    transient = ("view", "browser", "dialogs", "pressed", "control_surfaces")
    canonical_parent = None
    number_of_push_apps_running = 0

    dialogs: tuple[tuple[str, int], ...] = ()
    """The open ones, each a message and a number of buttons. Scripts keep running under them."""
    pressed: tuple[tuple[str, int], ...] = ()
    control_surfaces: tuple[Any, ...] = ()

    open_dialog_count = property(lambda live: len(live.dialogs))
    current_dialog_message = property(lambda live: live.dialogs[-1][0] if live.dialogs else "")
    current_dialog_button_count = property(lambda live: live.dialogs[-1][1] if live.dialogs else 0)
    unavailable_features = property(lambda live: (0,) if live.world.edition in (Edition.LITE, Edition.INTRO) else ())

    @cached_property
    def view(self) -> ApplicationView:
        return ApplicationView(self)

    @cached_property
    def browser(self) -> Node:
        return content().browser(self)

    def get_document(self) -> Node:
        return self.world.set

    def get_major_version(self) -> int:
        return self.world.version[0]

    def get_minor_version(self) -> int:
        return self.world.version[1]

    def get_bugfix_version(self) -> int:
        return self.world.version[2]

    def get_version_string(self) -> str:
        return ".".join(map(str, self.world.version)).removesuffix(".0")

    def get_variant(self) -> str:
        return self.world.edition.variant

    def has_option(self, name: str) -> bool:
        """There is no Options.txt."""
        return False

    def open_dialog(self, message: str, buttons: int) -> None:
        self.dialogs += ((message, buttons),)

    def press_current_dialog_button(self, index: int) -> None:
        within(index, 0, self.current_dialog_button_count - 1, "There is no such button")
        self.pressed += ((self.current_dialog_message, index),)
        self.dialogs = self.dialogs[:-1]

    def show_on_the_fly_message(self, message: str, *options: object) -> int:
        """It blocks until the user answers, which here is the first button after the call's cost."""
        self.pressed += ((message, 0),)
        return 0


@provides("Application.get_application")
def _application(world: World) -> Application:
    return world.application


@provides("Base.log")
def _log(world: World, line: str) -> None:
    world.log.append(line)
