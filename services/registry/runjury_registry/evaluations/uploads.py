"""Reading the test sets that came as files inside a document. The reader is imported only if there is one."""

from asyncio import to_thread
from typing import TYPE_CHECKING

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, errors_under, invalid_field
from runjury_contracts.evaluations.evaluations import EvaluationSpec, TestSetSpec
from runjury_grading.methods import default_methods

if TYPE_CHECKING:
    from runjury_registry.spreadsheets.reader import CaseFile


class Uploads:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files: dict[tuple[str | int, ...], CaseFile] = {}

    async def with_cases(self, spec: EvaluationSpec, *location: str | int) -> EvaluationSpec:
        """The evaluation at that place of the document, with its file read and its methods settled."""
        if (given := spec.test_set) is None:
            return spec
        cases = given.cases
        with errors_under(*location, "test_set"):
            if _has_file(given):
                from runjury_registry.spreadsheets.reader import read_cases

                file = self._files[*location, "test_set"] = await to_thread(read_cases, given, self._limits)
                cases = file.cases
        methods = given.methods if "methods" in given.model_fields_set else default_methods(cases)
        test_set = TestSetSpec(methods=methods, values=given.values, cases=cases)
        return spec.model_copy(update={"test_set": test_set})

    @property
    def warnings(self) -> list[FieldError]:
        return [warning.under(*place) for place, file in self._files.items() for warning in file.warnings]

    def placed(self, error: FieldError) -> FieldError:
        for place, file in self._files.items():
            if tuple(error.location[: len(place)]) == place:
                return file.placed(error)
        return error


def _has_file(test_set: TestSetSpec) -> bool:
    if test_set.file is None and test_set.content is None:
        if test_set.sheet or test_set.columns:
            raise invalid_field("sheet" if test_set.sheet else "columns", "is only for a test set with a file")
        return False
    if test_set.cases:
        raise invalid_field("cases", "cannot stand beside a file; give one of the two")
    return True
