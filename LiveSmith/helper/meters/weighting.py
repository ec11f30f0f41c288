"""The K-weighting of ITU-R BS.1770, as matrix products.

A recursive filter goes sample by sample, which numpy cannot do quickly. But a row of its output is a fixed linear
function of that row's input and of the filter's state before it, and the states follow from each other in a few
passes over an array that is much shorter than the audio.
"""

import math

import numpy as np

from ..audio import Samples

ROW = 32
_STATES = 4
_NEGLIGIBLE = 1e-10

Biquad = tuple[float, float, float, float, float]
"""b0, b1, b2, a1, a2."""


def _biquads(rate: int) -> tuple[Biquad, Biquad]:
    """The standard tabulates 48 kHz only. These analogue prototypes give that table, and so any other rate."""
    k, q, gain = math.tan(math.pi * 1681.974450955533 / rate), 0.7071752369554196, 10 ** (3.999843853973347 / 20)
    middle, a0 = gain**0.4996667741545416 * k / q, 1 + k / q + k * k
    shelf = (
        (gain + middle + k * k) / a0,
        2 * (k * k - gain) / a0,
        (gain - middle + k * k) / a0,
        2 * (k * k - 1) / a0,
        (1 - k / q + k * k) / a0,
    )
    k, q = math.tan(math.pi * 38.13547087602444 / rate), 0.5003270373238773
    a0 = 1 + k / q + k * k
    return shelf, (1, -2, 1, 2 * (k * k - 1) / a0, (1 - k / q + k * k) / a0)


class Weighting:
    """For one channel."""

    def __init__(self, rate: int) -> None:
        # The filter is run once on each unit input and each unit state, side by side.
        units = np.eye(ROW + _STATES)
        state, outputs, biquads = units[ROW:].copy(), [], _biquads(rate)
        for sample in units[:ROW]:
            x = sample
            for (b0, b1, b2, a1, a2), z in zip(biquads, (state[:2], state[2:]), strict=True):
                y = b0 * x + z[0]
                z[0], z[1], x = b1 * x - a1 * y + z[1], b2 * x - a2 * y, y
            outputs.append(x)
        self._to_output = np.array(outputs, np.float32).T.copy()
        self._input_to_state = state[:, :ROW].astype(np.float32)
        self._decays = [state[:, ROW:].copy()]
        """What is left of a state after 1, 2, 4... rows."""
        while np.abs(self._decays[-1]).max() > _NEGLIGIBLE:
            self._decays.append(self._decays[-1] @ self._decays[-1])
        self._state = np.zeros(_STATES)

    def apply(self, samples: Samples) -> Samples:
        """All calls but the last must bring whole rows."""
        count = len(samples)
        if count % ROW:
            samples = np.pad(samples, (0, -count % ROW))
        rows = np.empty((len(samples) // ROW, ROW + _STATES), np.float32)
        rows[:, :ROW] = samples.reshape(-1, ROW)
        states = np.empty((_STATES, len(rows) + 1))
        states[:, 0], states[:, 1:] = self._state, self._input_to_state @ rows[:, :ROW].T
        for power, decay in enumerate(self._decays[:-1]):
            states[:, 1 << power :] += decay @ states[:, : -(1 << power)]
        self._state, rows[:, ROW:] = states[:, -1], states[:, :-1].T
        return (rows @ self._to_output).ravel()[:count]
