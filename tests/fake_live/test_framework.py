import pytest

import fake_live
from tests.scripts import write_script

MODERN = """
from ableton.v2.control_surface import Component, ControlSurface

seen = []


class Tempo(Component):
    def disconnect(self):
        seen.append(self.song.tempo)


class Surface(ControlSurface):
    def __init__(self, c_instance):
        super().__init__(c_instance=c_instance)
        with self.component_guard():
            Tempo(name="tempo")
        self.show_message(f"Live {self.application.get_major_version()}")


create_instance = Surface
"""


@pytest.fixture
def live(tmp_path):
    with fake_live.launch(script=write_script(tmp_path), pace="fast") as live:
        yield live


def test_scheduled_messages_run_with_the_display(live):
    surface, seen = live.slots[0].surface, []
    surface.schedule_message(2, seen.append, "later")
    surface.schedule_message(1, lambda: surface.schedule_message(0, seen.append, "again"))
    live.tick(10)
    assert seen == []
    live.tick(10)
    assert seen == ["later", "again"]


def test_a_surface_cannot_take_the_name_of_its_tasks(live):
    with pytest.raises(AttributeError):
        live.slots[0].surface._tasks = []


def test_parts_need_the_guard_and_go_with_their_surface(live):
    from _Framework.EncoderElement import EncoderElement
    from _Framework.SessionComponent import SessionComponent

    with pytest.raises(RuntimeError, match="component_guard"):
        SessionComponent(4, 2)
    with live.slots[0].surface.component_guard():
        session, knob, turns = SessionComponent(4, 2), EncoderElement(1, 0, 20, 0), []
    session.set_offsets(1, 3)
    assert (session.width(), session.height(), session.track_offset(), session.scene_offset()) == (4, 2, 1, 3)
    knob.add_value_listener(turns.append)
    knob.receive_value(64)
    live.remove_slot(live.slots[0])
    knob.receive_value(65)
    assert turns == [64]


def test_a_v2_surface_has_properties_and_owns_its_components(tmp_path):
    with fake_live.launch(script=write_script(tmp_path, "Modern", MODERN)) as live:
        assert (live.messages, live.errors) == (["Live 12"], [])
    assert live.script.seen == [120]


def test_scheduling_from_another_thread_works_and_is_noted(live):
    seen = []
    live.beside(lambda: live.slots[0].surface.schedule_message(0, seen.append, "ran"))
    assert live.until(lambda: seen) == ["ran"]
    assert live.world.off_thread == ["c_instance.song"]


def test_scheduled_work_stops_when_update_display_skips_the_base(live):
    surface, seen = live.slots[0].surface, []
    surface.update_display = lambda: None
    surface.schedule_message(0, seen.append, "ran")
    live.tick(30)
    assert seen == []
