"""Shows that the environment works, and says what it holds."""

import platform

import numpy
import soundfile

from . import Json, Progress


def run(_arguments: Json, _progress: Progress) -> Json:
    return {
        "python": platform.python_version(),
        "numpy": numpy.__version__,
        "libsndfile": soundfile.__libsndfile_version__,
    }
