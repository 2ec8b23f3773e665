"""Lays an edit of a scenario, a case or the methods over what has been saved since its form was drawn."""

from typing import Any

_ABSENT = object()


class EditMerge:
    """Where both have changed one field or row, the edit stands and `clashed` is set."""

    def __init__(self) -> None:
        self.clashed = False

    def fields(self, read: dict[str, Any], mine: dict[str, Any], latest: dict[str, Any]) -> dict[str, Any]:
        sides = read, mine, latest
        values = {key: self._field(*(side.get(key, _ABSENT) for side in sides)) for key in mine | latest}
        return {key: value for key, value in values.items() if value is not _ABSENT}

    def _field(self, read: Any, mine: Any, latest: Any) -> Any:
        sides = read, mine, latest
        # A check's fields make sense only together.
        if all(isinstance(side, dict) and "kind" not in side for side in sides):
            return self.fields(*sides)
        if all(isinstance(side, list) and len(side) == len(read) for side in sides):
            return [self._whole(*rows) for rows in zip(*sides, strict=True)]
        return self._whole(*sides)

    def _whole(self, read: Any, mine: Any, latest: Any) -> Any:
        if mine == read:
            return latest
        if latest not in (read, mine):
            self.clashed = True
        return mine
