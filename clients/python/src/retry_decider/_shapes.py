"""Tests JSON objects against the shapes of clients/dialects.yaml, which explains paths and tests."""

import json
from collections.abc import Iterable
from typing import Any

from ._dialects import Condition, Shape

Object = dict[str, Any]

# It bounds the search for a nonzero value.
_MAX_DEPTH = 16


def parse_json(data: bytes) -> tuple[Object, bool]:
    """The fields of a JSON object, and whether the data is well formed. Any other value has no fields."""
    try:
        return fields_of(json.loads(data.decode(errors="replace"))), True
    except (ValueError, RecursionError):
        return {}, False


def fields_of(value: object) -> Object:
    return value if isinstance(value, dict) else {}


class Shapes:
    """A list of shapes. They are indexed by a field that each needs, since every event of a stream is tested."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._by_field: dict[str, list[Shape]] = {}
        for shape in shapes:
            field = next(path[0] for path, test, _ in shape if test != "empty")
            self._by_field.setdefault(field, []).append(shape)

    def match(self, fields: Object) -> bool:
        """Whether the object has any of the shapes."""
        for field in self._by_field.keys() & fields.keys():
            for shape in self._by_field[field]:
                if _has_shape(fields, shape):
                    return True
        return False


def _has_shape(fields: Object, shape: Shape) -> bool:
    return all(_meets(fields, condition) for condition in shape)


def _meets(fields: Object, condition: Condition) -> bool:
    path, test, allowed = condition
    if path[0] not in fields:
        return test == "empty"
    values = [fields[path[0]]]
    for step in path[1:]:
        values = [child for value in values for child in _children(value, step)]
    if test == "present":
        return bool(values)
    if test == "filled":
        return any(values)
    if test == "empty":
        return not any(values)
    if test == "nonzero":
        return any(_is_nonzero(value, _MAX_DEPTH) for value in values)
    return any(value in allowed for value in values)


def _children(value: object, step: str) -> Iterable[Any]:
    if isinstance(value, list):
        return value if step == "*" or step.startswith("!") else ()
    fields = fields_of(value)
    if step == "*":
        return fields.values()
    if step.startswith("!"):
        return [child for name, child in fields.items() if name != step[1:]]
    return [fields[step]] if step in fields else ()


def _is_nonzero(value: object, depth: int) -> bool:
    """Whether a value holds more than null, false, 0, "0" and blank strings."""
    if isinstance(value, dict | list):
        return depth > 0 and any(_is_nonzero(child, depth - 1) for child in _children(value, "*"))
    if isinstance(value, str):
        return value.strip() not in ("", "0")
    return bool(value)
