"""What a script stores in a Song or a Track."""

import json
from copy import deepcopy
from typing import Any, ClassVar

from .node import Node


class DataStore(Node):
    unrecorded: ClassVar[tuple[str, ...]] = ("data",)
    data: dict[str, Any] = {}  # noqa: RUF012  (replaced, never changed in place)

    def get_data(self, key: str, default: Any) -> Any:
        return deepcopy(self.data[key]) if key in self.data else default

    def set_data(self, key: str, value: Any) -> None:
        try:
            json.dumps(value)
        except (TypeError, ValueError):
            raise self.world.missing("set_data of a value that is not like JSON") from None
        self.data = {**self.data, key: deepcopy(value)}
