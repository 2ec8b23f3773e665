"""The Python functions that `evaluate` is given directly, each under a name that its request can hold."""

from collections.abc import Mapping
from typing import Any

from runjury_base.functions import FunctionRole, GivenFunction, function_name
from runjury_kit.settings import SetupError


class FunctionsAtHand:
    def __init__(self, timeout_ms: int | None) -> None:
        if timeout_ms is not None and not (isinstance(timeout_ms, int) and timeout_ms > 0):
            raise SetupError("`timeout_ms` must be a whole number above 0.")
        self._timeout_ms = timeout_ms
        self.functions: dict[tuple[FunctionRole, str], GivenFunction] = {}

    def add(self, function: object, role: FunctionRole, place: str) -> str:
        """Its reference. A second function of the same name, such as a second lambda, gets a number."""
        from runjury.functions.function import UserFunction, reference_to

        reference = plain = reference_to(function)
        number = 1
        taken = {function_name(other) for its_role, other in self.functions if its_role == role}
        while function_name(reference) in taken:
            number += 1
            reference = f"{plain}_{number}"
        try:
            self.functions[role, reference] = UserFunction(function, role, self._timeout_ms)
        except ValueError as error:
            raise SetupError(f"{place}: {error}") from None
        return reference

    def named(self, metric: Any, position: int) -> Any:
        """The metric, with a reference in the place of any function."""
        if callable(metric):
            metric = {"function": metric}
        if not (isinstance(metric, Mapping) and callable(metric.get("function"))):
            return metric
        return {"kind": "python", **metric, "function": self.add(metric["function"], "check", f"metrics[{position}]")}
