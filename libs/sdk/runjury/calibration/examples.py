"""From a dataset's rows to recorded conversations with a label."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from runjury.datasets import Dataset, DatasetError, foreign_headers, header_key, json_list
from runjury.reports.text import excerpt
from runjury_base.field_errors import suggest
from runjury_kit.settings import SetupError

_NO_QUESTION = "Answer from the context."
"""For a file without questions, such as one of summaries: a turn starts with a message."""
_YES = "yes"
_NO = "no"
_SPELLINGS = {
    **dict.fromkeys(("y", "true", "t", "pass", "passed", "1", "1.0"), _YES),
    **dict.fromkeys(("n", "false", "f", "fail", "failed", "0", "0.0"), _NO),
}


@dataclass(frozen=True)
class LabelledExample:
    place: str
    id: str | None
    """It stays with the client, since an id can give the label away."""
    recording: dict[str, Any]


class Labels:
    """Which values mean that an answer should pass, and which that it should fail."""

    def __init__(self, passing: Collection[str] = (), failing: Collection[str] = ()) -> None:
        passes = _words(passing)
        fails = _words(failing)
        if both := passes & fails:
            raise SetupError(f"The label {min(both)!r} cannot mean both pass and fail.")
        # Where `true` is said to fail, as in a column `hallucinated`, `false` passes.
        passes = passes or {_NO if _YES in fails else _YES} - fails
        fails = fails or {_YES if _NO in passes else _NO} - passes
        self._meanings = dict.fromkeys(passes, True) | dict.fromkeys(fails, False)

    def read(self, label: str) -> bool:
        if (should_pass := self._meanings.get(_word(label))) is None:
            known = " or ".join(map(repr, sorted(self._meanings, reverse=True)))
            raise ValueError(
                f"the label {excerpt(label, 40)!r} is not {known}; say what it means with --pass-label or --fail-label"
            )
        return should_pass


def examples_of(dataset: Dataset, columns: Mapping[str, str | None], labels: Labels) -> list[LabelledExample]:
    """Raises DatasetError, which names every malformed row. A column that is no field is not sent anywhere."""
    if not dataset.table.rows:
        raise DatasetError(dataset.name, "there are no examples in it")
    try:
        headers = match_columns(dataset.table.columns, columns)
    except ValueError as error:
        raise DatasetError(dataset.name, str(error)) from None
    return dataset.read_rows(partial(_example, headers, labels))


def _example(headers: Mapping[str, str], labels: Labels, place: str, row: Mapping[str, str]) -> LabelledExample:
    cells = {field: cell for field, header in headers.items() if (cell := row.get(header, "")).strip()}
    needed = ["label"] if "messages" in cells else ["label", "question", "answer"]
    if empty := [headers[field] for field in needed if field in headers and field not in cells]:
        raise ValueError(f"has no value for {empty[0]!r}")
    if "messages" not in cells:
        cells = {"question": _NO_QUESTION, **cells}
    roles = {"instructions": "system", "question": "user", "answer": "assistant"}
    turns = {
        field: [{"role": role, "content": cells[field]}] if field in cells else [] for field, role in roles.items()
    }
    if not turns["answer"] and "messages" not in cells:
        raise ValueError(f"has no value for {headers['messages']!r}")
    history = _objects(cells, "messages") or []
    messages = [*turns["instructions"], *history, *turns["question"], *turns["answer"]]
    if not messages or messages[-1].get("role") == "user":
        raise ValueError("does not end with an answer, which is what the label is about")
    recording = {
        "messages": messages,
        "tools": _objects(cells, "tools"),
        "context": _passages(cells["context"]) if "context" in cells else None,
        "expected": cells.get("expected"),
        "should_pass": labels.read(cells["label"]),
    }
    return LabelledExample(place, cells.get("id"), recording)


def _objects(cells: Mapping[str, str], field: str) -> list[dict[str, Any]] | None:
    if field not in cells:
        return None
    if (objects := json_list(cells[field], dict)) is None:
        raise ValueError(f"the {field} must be a JSON list of objects, in OpenAI's form")
    return objects


def _passages(context: str) -> list[str]:
    return [context] if (passages := json_list(context, str)) is None else passages


def _words(labels: Collection[str]) -> set[str]:
    return {_word(labels)} if isinstance(labels, str) else set(map(_word, labels))


def _word(label: object) -> str:
    word = str(label).strip().casefold()
    return _SPELLINGS.get(word, word)


_OTHER_NAMES = {
    "label": ("should pass",),
    "id": (),
    "question": ("message", "input", "prompt", "query"),
    "answer": ("response", "output"),
    "context": ("contexts",),
    "expected": ("expected answer", "expected response", "reference"),
    "instructions": (),
    "messages": (),
    "tools": (),
}
_NEVER_JUDGED = ("label", "id")


def match_columns(headers: Sequence[str], given: Mapping[str, str | None]) -> dict[str, str]:
    """By field, the header of its column. Raises ValueError. In `given`, nothing for a header reads from none."""
    found = {_field(field): _header(header, headers) for field, header in given.items() if header}
    left_out = {_field(field) for field, header in given.items() if not header}
    free = [header for header in headers if header not in found.values()]
    for field in _OTHER_NAMES.keys() - found.keys() - left_out:
        if header := _by_name(field, free):
            found[field] = header
    for hidden in _NEVER_JUDGED:
        if shown := [field for field in found if field not in _NEVER_JUDGED and found[field] == found.get(hidden)]:
            raise ValueError(f"{found[hidden]!r} cannot be the {shown[0]}: a judge must not see the {hidden}")
    for field in ("label", "answer"):
        if field not in found and (field == "label" or "messages" not in found):
            choice = ", ".join(map(repr, headers[:30]))
            raise ValueError(f"no column holds the {field}; name one as --columns {field}=HEADER, out of {choice}")
    return found


def _field(field: str) -> str:
    if _plain(field) not in _OTHER_NAMES:
        raise ValueError(f"--columns takes FIELD=HEADER, and {field!r} is no field{suggest(field, _OTHER_NAMES)}")
    return _plain(field)


def _header(typed: str, headers: Sequence[str]) -> str:
    alike = [typed] if typed in headers else [header for header in headers if _plain(header) == _plain(typed)]
    if len(alike) != 1:
        raise ValueError(f"there is no column {typed!r}{suggest(typed, headers)}")
    return alike[0]


def _by_name(field: str, headers: Sequence[str]) -> str | None:
    named = [header for header in headers if header_key(header) == field]
    named = named or [header for header in headers if _plain(header) in _OTHER_NAMES[field]]
    named = named or foreign_headers(field, headers)
    if len(named) > 1:
        raise ValueError(f"{named[0]!r} or {named[1]!r} could be the {field}; choose with --columns {field}=HEADER")
    return named[0] if named else None


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()
