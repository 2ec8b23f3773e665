"""Refusals, as RFC 9457 problem documents and as the exception that carries one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from itertools import islice
from typing import Self

from runjury_base.documents import Record

Location = Sequence[str | int]


class FieldError(Record):
    field: str
    """The place as a person reads it: `agents[0].prompt`. Empty for the document as a whole."""
    location: list[str | int]
    """The same place as keys and positions."""
    message: str

    @classmethod
    def at(cls, location: Location, message: str) -> Self:
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)
        return cls(field=field.removeprefix("."), location=list(location), message=message)

    def under(self, *parents: str | int) -> Self:
        return self.at([*parents, *self.location], self.message)

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Problem(Record):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[FieldError] = []


class Refused(Exception):
    """A request that will not succeed as it stands. The message is safe to show to the caller."""

    def __init__(self, status: int, detail: str, errors: Iterable[FieldError] = (), retry_after: int = 0) -> None:
        super().__init__(detail)
        self.retry_after = retry_after
        """In seconds, for the header of that name. With 0 there is none."""
        self.problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=list(errors))


class Unavailable(Exception):
    """Something that Runjury depends on is down. The same work will succeed later, so it is never given up."""


MOST_ERRORS = 50


def invalid(*errors: FieldError) -> Refused:
    at_least = "at least " if len(errors) >= MOST_ERRORS else ""
    more = f" (and {at_least}{len(errors) - 1} more)" if len(errors) > 1 else ""
    return Refused(422, f"{errors[0]}{more}", errors[:MOST_ERRORS])


def invalid_field(field: str, message: str) -> Refused:
    return invalid(FieldError.at([field], message))


def refuse_any(errors: Iterable[FieldError]) -> None:
    """Looks no further than a refusal lists, since finding an error can be costly."""
    if found := list(islice(errors, MOST_ERRORS)):
        raise invalid(*found)


def not_found(noun: str, name: object) -> Refused:
    return Refused(404, f"There is no {noun} {str(name)[:100]!r}.")


def taken(noun: str, identifier: str) -> Refused:
    return Refused(409, f"The {noun} {identifier!r} already exists.", [FieldError.at(["identifier"], "is taken")])


@contextmanager
def errors_under(*parents: str | int) -> Iterator[None]:
    """For code that knows only a part of a document: puts the fields that it refuses in their place."""
    try:
        yield
    except Refused as refusal:
        if not refusal.problem.errors:
            raise
        raise invalid(*(error.under(*parents) for error in refusal.problem.errors)) from None
