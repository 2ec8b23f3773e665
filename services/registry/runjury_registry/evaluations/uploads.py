"""Reading the test sets that came as files inside a document. The reader is imported only if there is one."""

from asyncio import to_thread
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeVar

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, errors_under, invalid_field, refuse_any
from runjury_contracts.evaluations.evaluations import EvaluationSpec, TestSetSpec
from runjury_contracts.evaluations.suites import Suite
from runjury_grading.methods import default_methods
from runjury_registry.refusals import errors_moved

if TYPE_CHECKING:
    from runjury_registry.spreadsheets.reader import CaseFile


Sent = TypeVar("Sent", EvaluationSpec, Suite)


@asynccontextmanager
async def checked(
    sent: Sent, limits: Limits, find_errors: Callable[[Sent, Limits], Iterable[FieldError]]
) -> AsyncIterator[tuple[Sent, list[FieldError]]]:
    """The valid document with its files read, and their warnings. What the block refuses of a case names its row."""
    files: dict[tuple[str | int, ...], CaseFile] = {}

    async def with_cases(spec: EvaluationSpec, *location: str | int) -> EvaluationSpec:
        if (given := spec.test_set) is None:
            return spec
        cases = given.cases
        with errors_under(*location, "test_set"):
            if _has_file(given):
                from runjury_registry.spreadsheets.reader import read_cases

                file = files[*location, "test_set"] = await to_thread(read_cases, given, limits)
                cases = file.cases
        methods = given.methods if "methods" in given.model_fields_set else default_methods(cases)
        return spec.model_copy(update={"test_set": TestSetSpec(methods=methods, values=given.values, cases=cases)})

    def placed(error: FieldError) -> FieldError:
        for place, file in files.items():
            if tuple(error.location[: len(place)]) == place:
                return file.placed(error)
        return error

    if isinstance(sent, Suite):
        read = [await with_cases(spec, "evaluations", at) for at, spec in enumerate(sent.evaluations)]
        whole = sent.model_copy(update={"evaluations": read})
    else:
        whole = await with_cases(sent)
    with errors_moved(placed):
        await to_thread(refuse_any, find_errors(whole, limits))
        yield whole, [warning.under(*place) for place, file in files.items() for warning in file.warnings]


def _has_file(test_set: TestSetSpec) -> bool:
    if test_set.file is None and test_set.content is None:
        if test_set.sheet or test_set.columns:
            raise invalid_field("sheet" if test_set.sheet else "columns", "is only for a test set with a file")
        return False
    if test_set.cases:
        raise invalid_field("cases", "cannot stand beside a file; give one of the two")
    return True
