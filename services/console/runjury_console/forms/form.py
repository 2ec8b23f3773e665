"""A form and its fields, as routes and templates see them."""

import json
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote

from pydantic import BaseModel
from starlette.datastructures import FormData

from runjury_base.problems import FieldError, Refused, Unavailable, invalid
from runjury_base.text import read_json
from runjury_console.forms.codecs import MOST_DEPTH
from runjury_console.forms.document import (
    Path,
    RawEntry,
    as_json,
    change_rows,
    field_text,
    find,
    input_name,
    raw_entries,
    read_document,
)
from runjury_console.forms.merging import merged
from runjury_console.web.wording import explained, placed


@dataclass
class Form:
    """A JSON document as a page edits it, with what the API refused of it."""

    data: dict[str, Any] = field(default_factory=dict)
    name: str = "form"
    """Tells the forms of one page apart."""
    plain: bool = False
    """Its inputs are named by their keys, as a query's are."""
    action: str | None = None
    """What the button asked for, by default `save`. None if the form is only to be drawn again."""
    focus: Path | None = None
    problem: str | None = None
    errors: list[FieldError] = field(default_factory=list)
    """Those that no field has shown yet."""
    refused_fields: int = 0
    read: dict[str, Any] | None = None
    """What was stored when it was drawn, if it is to be merged with later saves."""

    @classmethod
    def of(cls, record: BaseModel, spec: type[BaseModel]) -> Self:
        """To edit what the API returned: those of its fields that `spec` takes."""
        return cls(record.model_dump(mode="json", include=set(spec.model_fields), exclude_none=True))

    @classmethod
    def submitted(cls, sent: FormData) -> Self:
        try:
            form = cls(read_document(sent), str(sent.get("form", "form")))
            if "read" in sent:
                form.read = dict(read_json(str(sent["read"]), MOST_DEPTH))
            if "do" in sent:
                form.focus = change_rows(form.data, str(sent["do"]))
            else:
                form.action = str(sent.get("intent", "save"))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Refused(400, "The form cannot be read. Reload the page and try again.") from None
        return form

    def catch_up(self, stored: dict[str, Any]) -> None:
        """Takes over what has been saved since, in each field that was not touched here."""
        if self.read is not None:
            self.data = merged(self.read, self.data, deepcopy(stored))
        self.read = deepcopy(stored)

    def __call__(self, *path: str | int) -> "FormField":
        return FormField(self, path)

    def document(self) -> dict[str, Any]:
        """A copy for the API, with the secrets. Raises Refused while an entry cannot be read."""
        if unreadable := [
            FieldError.at(path, entry.problem) for path, entry in raw_entries(self.data) if entry.problem
        ]:
            raise invalid(*unreadable)
        return dict(as_json(self.data, with_raw=True))

    def refusals(self, *inside: str | int) -> "_Refusals":
        """In this `with` block, a refusal ends the block and is noted in the form.

        `inside` is where the form's document lies within the one whose fields the API names.
        """
        return _Refusals(self, list(inside))

    @property
    def kept(self) -> str:
        return json.dumps(as_json(self.data, with_raw=False), ensure_ascii=False)

    @property
    def as_read(self) -> str:
        return json.dumps(self.read, ensure_ascii=False)


@dataclass(frozen=True)
class _Refusals:
    """A class, because a type checker takes a `contextmanager` to let every exception through."""

    form: Form
    inside: list[str | int]

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, Unavailable):
            self.form.problem = str(error)
        elif isinstance(error, Refused) and (error.problem.status != 401 or self.form.name == "sign-in"):
            self.form.problem = explained(error.problem)
            self.form.refused_fields = len(error.problem.errors)
            self.form.errors = [self._ours(one) for one in error.problem.errors]
        else:
            return False
        return True

    def _ours(self, error: FieldError) -> FieldError:
        depth = len(self.inside)
        return FieldError.at(error.location[depth:], error.message) if error.location[:depth] == self.inside else error


@dataclass(frozen=True)
class FormField:
    """One place in a form, such as `form("tools", 0, "name")`, as a template draws it."""

    form: Form
    path: Path

    def __call__(self, *path: str | int) -> "FormField":
        return FormField(self.form, (*self.path, *path))

    @property
    def id(self) -> str:
        return ".".join(quote(str(part), safe="") for part in (self.form.name, *self.path))

    @property
    def value(self) -> Any:
        value = find(self.form.data, self.path)
        return None if isinstance(value, RawEntry) else value

    @property
    def secret_from(self) -> str | None:
        value = find(self.form.data, self.path)
        return value.secret_from if isinstance(value, RawEntry) else None

    @property
    def removed(self) -> bool:
        """Whether it is null, and not merely left out."""
        parent = find(self.form.data, self.path[:-1])
        return isinstance(parent, dict) and parent.get(self.path[-1], False) is None

    def name(self, codec: str) -> str:
        return str(self.path[-1]) if self.form.plain else input_name(codec, self.path)

    def text(self, codec: str = "text") -> str:
        return field_text(codec, find(self.form.data, self.path))

    def rows(self) -> list["FormField"]:
        return [self(position) for position in range(len(self.value))] if isinstance(self.value, list) else []

    def order(self, verb: str, *details: object) -> str:
        return json.dumps([verb, self.path, *details])

    def take_errors(self, *, below: bool = True) -> list[str]:
        """The refusals of this place, and of what lies in it. Each is handed out once."""
        depth = len(self.path) if below else None
        mine = [error for error in self.form.errors if tuple(error.location[:depth]) == self.path]
        self.form.errors = [error for error in self.form.errors if error not in mine]
        return [placed(FieldError.at(error.location[len(self.path) :], error.message)) for error in mine]
