"""Display values, on every parameter of every device that the simulator knows."""

import pytest

from fake_live.devices.catalogue import installed
from tests.studio import step


def test_every_parameter_takes_what_it_displays(studio):
    from LiveSmith.liveset.units import readout, solve

    wrong, swept = [], set()
    for model in installed(studio.world.version).values():
        studio.apply(step("add_track", name=model.name, devices=[model.name]))
        controls = (model.power, *model.controls)
        for control, parameter in zip(controls, studio.track(model.name).devices[0].parameters, strict=True):
            low, high = parameter.min, parameter.max
            texts = tuple(readout(parameter, low + (high - low) * part) for part in (0, 0.13, 0.5, 0.77, 1))
            if (texts, control.curve.whole) in swept:
                continue
            swept.add((texts, control.curve.whole))
            for text in dict.fromkeys(texts):
                try:
                    parameter.value = solve(parameter, text, parameter.value)
                    got = readout(parameter)
                except Exception as error:
                    got = str(error)
                if got != text:
                    wrong.append((model.name, parameter.name, text, got))
    assert wrong == []
    assert len(swept) > 150


@pytest.mark.parametrize(
    ("device", "key", "value", "cause"),
    [
        ("Reverb", "Decay Time", 2.5, "seconds or milliseconds"),
        ("Reverb", "Decay Time", "3 dB", "wrong unit"),
        ("Glue Compressor", "Attack", "1 s", "out of range"),
        ("Saturator", "Type", "fuzz", "Analog Clip"),
    ],
)
def test_a_value_that_cannot_be_meant_says_what_is_taken(studio, device, key, value, cause):
    assert cause in studio.refused(step("add_device", "Vocal", name=device, **{key: value}))
