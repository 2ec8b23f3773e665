"""The prompt values that some agents ask for, as the fields of a form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from runjury_base.problems import FieldError, refuse_any
from runjury_base.text import text_or_empty
from runjury_contracts.agents.agents import AgentVersion, Variable
from runjury_turns.agents.variables import asks_for, read_value

_AUTOMATIC = {"today": "Today's date", "now": "The time", "user": "The user"}


@dataclass(frozen=True)
class ValueField:
    name: str
    variables: list[Variable]
    """Each agent's of that name."""

    @property
    def required(self) -> bool:
        return any(variable.required for variable in self.variables)

    @property
    def hint(self) -> str | None:
        return next((variable.description for variable in self.variables if variable.description), None)

    @property
    def choices(self) -> list[str]:
        options = (["true", "false"] if one.type == "boolean" else one.choices for one in self.variables)
        return list(dict.fromkeys(choice for some in options for choice in some))

    @property
    def placeholder(self) -> str | None:
        first = self.variables[0]
        if self.required:
            return None
        if first.auto:
            return _AUTOMATIC[first.auto]
        return text_or_empty(first.default)

    def attributes(self, text: str) -> dict[str, str]:
        types = {variable.type for variable in self.variables}
        # A browser would empty a number input that holds anything else.
        if types & {"number", "integer"} and re.fullmatch(r"(-?[0-9]+(\.[0-9]+)?)?", text):
            return {"type": "number", "step": "1" if "integer" in types else "any"}
        return {}

    def problem(self, value: object, enforce: bool) -> str | None:
        if value is None or value == "":
            return "is required" if self.required and enforce else None
        try:
            for variable in self.variables:
                read_value(variable, text_or_empty(value))
        except ValueError as error:
            return str(error)
        return None


@dataclass(frozen=True)
class PromptValues:
    """The values that these agents' prompts take."""

    agents: Sequence[AgentVersion]

    @property
    def fields(self) -> list[ValueField]:
        by_name: dict[str, list[Variable]] = {}
        for agent in self.agents:
            for variable in agent.variables:
                by_name.setdefault(variable.name, []).append(variable)
        return [ValueField(name, variables) for name, variables in by_name.items()]

    @property
    def is_free(self) -> bool:
        """Whether an agent takes whatever it is given, which no variable's name could be."""
        return any(asks_for(agent, "") for agent in self.agents)

    def orphans(self, values: Mapping[str, Any] | None) -> list[str]:
        return [name for name in values or () if not any(asks_for(agent, name) for agent in self.agents)]

    def check(self, document: Mapping[str, Any], *, enforce: bool = True) -> None:
        """Refuses the `values` with which an agent could not be played."""
        values = document.get("values", {})
        if isinstance(values, dict):
            problems = {one.name: one.problem(values.get(one.name), enforce) for one in self.fields}
            refuse_any(FieldError.at(["values", name], problem) for name, problem in problems.items() if problem)
