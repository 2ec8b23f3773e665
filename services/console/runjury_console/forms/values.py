"""The prompt values that some agents ask for, as the fields of a form."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from runjury_base.problems import FieldError, refuse_any
from runjury_base.text import text_or_empty
from runjury_contracts.agents.agents import AgentVersion, Variable
from runjury_turns.agents.variables import asks_for, read_value, typed_value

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
        """Empty if an agent takes more than a list can offer."""
        options = [["true", "false"] if one.type == "boolean" else one.choices for one in self.variables]
        return list(dict.fromkeys(choice for some in options for choice in some)) if all(options) else []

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
        if types <= {"number", "integer"} and re.fullmatch(r"(-?[0-9]+(\.[0-9]+)?)?", text):
            return {"type": "number", "step": "any" if "number" in types else "1"}
        return {}

    def problem(self, value: object, enforce: bool) -> str | None:
        if value is None or value == "":
            return "is required" if self.required and enforce else None
        problems = []
        for variable in self.variables:
            try:
                read_value(variable, text_or_empty(value))
            except ValueError as error:
                problems.append(str(error))
        # A value that only some agents disallow fails only their steps.
        return problems[0] if len(problems) == len(self.variables) else None


@dataclass(frozen=True)
class PromptValues:
    """The values that these agents' prompts take."""

    agents: Sequence[AgentVersion]
    only: Collection[str] | None = None
    """The names to ask for, if not all."""

    @property
    def fields(self) -> list[ValueField]:
        by_name: dict[str, list[Variable]] = {}
        for agent in self.agents:
            for variable in agent.variables:
                if self.only is None or variable.name in self.only:
                    by_name.setdefault(variable.name, []).append(variable)
        return [ValueField(name, variables) for name, variables in by_name.items()]

    @property
    def is_free(self) -> bool:
        """Whether an agent takes whatever it is given, which no variable's name could be."""
        return self.only is None and any(asks_for(agent, "") for agent in self.agents)

    def orphans(self, values: Mapping[str, Any] | None) -> list[str]:
        return [name for name in values or () if not any(asks_for(agent, name) for agent in self.agents)]

    def typed(self, values: Any, read: Mapping[str, Any] | None = None) -> Any:
        """With the numbers and flags that were typed as such. What is as it was `read` stays so."""
        if not isinstance(values, dict):
            return values
        variables = {one.name: one.variables for one in self.fields}
        entered = {
            name: text for name, text in values.items() if isinstance(text, str) and text != (read or {}).get(name)
        }
        return values | {name: typed_value(variables.get(name, ()), text) for name, text in entered.items()}

    def check(self, document: Mapping[str, Any], *, enforce: bool = True) -> None:
        """Refuses the `values` with which no agent could be played."""
        values = document.get("values", {})
        if isinstance(values, dict):
            problems = {one.name: one.problem(values.get(one.name), enforce) for one in self.fields}
            refuse_any(FieldError.at(["values", name], problem) for name, problem in problems.items() if problem)
