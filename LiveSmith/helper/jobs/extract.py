"""A document's text, for a Live that has no XML parser. It is written to `target`."""

from pathlib import Path

from ...documents.extraction import Extract, extract
from ...documents.formats import Unreadable
from . import Json, Progress


def run(arguments: Json, progress: Progress) -> Json:
    steps = extract(Path(arguments["path"]).read_bytes(), arguments["suffix"])
    try:
        while True:
            next(steps)
            progress(0)
    except Unreadable as error:
        return {"refusal": str(error)}
    except StopIteration as end:
        found: Extract = end.value
    Path(arguments["target"]).write_bytes(found.text)
    return {"suffix": found.suffix, "cut": found.cut}
