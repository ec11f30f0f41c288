"""Tiny Remote Scripts for testing the simulator's host."""

from textwrap import dedent

PLAIN = """
import Live
from _Framework.ControlSurface import ControlSurface

events = []


class Surface(ControlSurface):
    def __init__(self, c_instance):
        super().__init__(c_instance)
        self.each_tick = lambda: None
        self.timer = Live.Base.Timer(callback=self.tick, interval=1, repeat=True, start=True)
        events.append("create")

    def tick(self):
        events.append("tick")
        self.each_tick()

    def update_display(self):
        super().update_display()
        events.append("display")

    def disconnect(self):
        super().disconnect()
        self.timer.stop()
        events.append("disconnect")


def create_instance(c_instance):
    return Surface(c_instance)


def shutdown():
    events.append("shutdown")


def run(source):
    names = dict(globals())
    exec(source, names)
    return names.get("result")
"""


def write_script(parent, name="Plain", source=PLAIN, **modules):
    """By default, a script that notes Live's calls in `events`, and runs any source as its own with `run`."""
    folder = parent / name
    folder.mkdir()
    for module, text in {"__init__": source, **modules}.items():
        (folder / f"{module}.py").write_text(dedent(text), encoding="utf-8")
    return folder
