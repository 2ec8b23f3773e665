"""Names beside ids, which say nothing to whoever reads a table."""

from collections.abc import Sequence
from contextlib import suppress

from runjury_cli.api import Api
from runjury_cli.showing import Json

_LISTS = {"KEY": ("keys", "name"), "PER": ("people", "email")}


def with_names(api: Api, rows: Sequence[Json], field: str) -> list[Json]:
    """An id stays bare if the caller may not list keys or people, or its owner is gone."""
    from runjury_base.problems import Refused

    labels: dict[object, str] = {}
    for prefix, (path, name) in _LISTS.items():
        if any(str(row.get(field)).startswith(f"{prefix}-") for row in rows):
            with suppress(Refused):
                labels |= {one["id"]: f"{one['id']} ({one[name]})" for one in api.every(path)["items"]}
    return [row | {field: labels.get(row.get(field), row.get(field))} for row in rows]
